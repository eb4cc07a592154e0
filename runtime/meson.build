sources = []
dependencies = [
  dependency('glib-2.0', version: '>= 2.74', include_type: 'system'),
  dependency('threads'),
  cc.find_library('m'),
]

# Linked statically into the command, which then starts sooner. NOTICE names each.
bundled = []

# NAME here makes require("weft.NAME") call weft_open_NAME().
lua_modules = ['host']

page = []

# Each folder adds to the lists above.
foreach folder : ['base', 'model', 'files', 'algorithms', 'rules', 'script', 'bindings', 'cli']
  subdir(folder)
endforeach
if get_option('explorer')
  subdir('explorer')
endif

declarations = ''
rows = ''
foreach name : lua_modules
  declarations += 'int weft_open_@0@(lua_State *L);\n'.format(name)
  rows += '{"weft.@0@", weft_open_@0@}, '.format(name)
endforeach
configure_file(
  input: 'lua_modules.h.in',
  output: 'lua_modules.h',
  configuration: {'declarations': declarations, 'rows': rows},
)

builtins = custom_target(
  output: ['builtins.c', 'builtins.blob'],
  depfile: 'builtins.d',
  command: [
    find_program('python3'), files('../tools/embed.py'), meson.project_source_root(), find_program('lua5.4'),
    '@OUTPUT@', '@DEPFILE@', page,
  ],
)

archives = []
headers = []
foreach name : bundled
  archives += dependency(name, static: true, include_type: 'system')
  headers += archives[-1].partial_dependency(compile_args: true)
endforeach

core = static_library('weft', sources, builtins[0], dependencies: [dependencies, headers], pic: true)
runtime = declare_dependency(link_with: core, include_directories: '.', dependencies: [dependencies, headers, archives])

subdir('library')
