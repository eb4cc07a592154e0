sources = files(
  'base/access.c', 'base/dialogue.c', 'base/error.c', 'base/input.c', 'base/memory.c', 'base/output.c',
  'base/parallel.c', 'base/progress.c', 'base/scratch.c', 'base/suggest.c',
  'store/bootstrap.c', 'store/classes.c', 'store/copy.c', 'store/ecore.c', 'store/features.c', 'store/fragments.c',
  'store/literals.c', 'store/location.c', 'store/models.c', 'store/objects.c', 'store/packages.c',
  'store/referrers.c', 'store/slots.c', 'store/store.c', 'store/trace.c', 'store/values.c',
  'xml/encoding.c', 'xml/markup.c', 'xml/parser.c', 'xml/reader.c',
  'xmi/elements.c', 'xmi/foreign.c', 'xmi/load.c', 'xmi/names.c', 'xmi/notes.c', 'xmi/prefixes.c', 'xmi/references.c', 'xmi/save.c', 'xmi/targets.c',
  'script/diagnostics.c', 'script/host.c', 'script/limits.c', 'script/pairs.c', 'script/support.c',
  'cli/command.c',
  'bindings/buffer.c', 'bindings/conversion.c', 'bindings/files.c', 'bindings/json.c', 'bindings/lists.c', 'bindings/members.c',
  'bindings/methods.c', 'bindings/models.c', 'bindings/objects.c', 'bindings/store.c', 'bindings/streams.c',
  'bindings/system.c', 'bindings/trace.c', 'bindings/xmi.c', 'bindings/xml.c', 'bindings/yaml.c', 'bindings/dialogue.c',
  'bindings/commonmark.c',
)
dependencies = [
  dependency('glib-2.0', version: '>= 2.74', include_type: 'system'),
  dependency('libxml-2.0', include_type: 'system'),
  dependency('jansson', include_type: 'system'),
  dependency('threads'),
  cc.find_library('m'),
]

# Linked statically into the command, which then starts sooner. NOTICE names each.
bundled = ['lua5.4', 'lua5.4-lpeg', 'yaml-0.1', 'libcmark']

# Loaded by the command at their first call, for the same reason; see cli/on_use.c.
on_use = {}

# NAME here makes require("weft.NAME") call weft_open_NAME().
lua_modules = ['host', 'buffer', 'store', 'files', 'system', 'trace', 'json', 'xml', 'yaml', 'dialogue', 'commonmark']

# Each family adds to sources, dependencies, bundled, on_use and lua_modules.
foreach family : ['fsm', 'zip', 'bytecode', 'sat', 'xslt', 'xlsx', 'validation', 'covering', 'flow']
  subdir(family)
endforeach
if get_option('explorer')
  subdir('explore')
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

# The command loads each by the name that the linker would have recorded. All else links them.
sonames = {}
deferred = []
foreach macro, row : on_use
  lookup = ['-B' + row['dependency'].get_variable('libdir'), '-print-file-name=' + row['file']]
  path = run_command(cc.cmd_array(), lookup, check: true).stdout().strip()
  soname = run_command('objdump', '-p', path, check: true).stdout().split('SONAME')[1].split()[0]
  sonames += {macro: '"@0@"'.format(soname)}
  deferred += row['dependency']
  headers += deferred[-1].partial_dependency(compile_args: true)
endforeach
configure_file(output: 'sonames.h', configuration: sonames)

core = static_library('weft', sources, builtins[0], dependencies: [dependencies, headers], pic: true)
runtime = declare_dependency(link_with: core, include_directories: '.', dependencies: [dependencies, headers, archives])

subdir('library')
