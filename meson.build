project('weft', 'c',
  version: '0.1.0',
  license: 'MIT',
  meson_version: '>= 1.0.0',
  default_options: ['c_std=c11', 'warning_level=3', 'buildtype=release', 'b_lto=true'],
)

cc = meson.get_compiler('c')
add_project_arguments(
  '-D_GNU_SOURCE',
  '-DWEFT_VERSION="@0@"'.format(meson.project_version()),
  cc.get_supported_arguments('-Wshadow', '-Wstrict-prototypes', '-Wmissing-prototypes', '-Wvla', '-Wformat-security'),
  language: 'c',
)
if get_option('b_sanitize') != 'none'
  add_project_arguments('-DWEFT_SANITIZED', language: 'c')
endif

subdir('runtime')

weft = executable('weft', 'runtime/cli/main.c',
  dependencies: runtime,
  # For the native modules of an unconfined script.
  link_args: cc.get_supported_link_arguments('-Wl,--export-dynamic-symbol=lua*'),
  install: true,
)
meson.override_find_program('weft', weft)

subdir('tools/packaging')
subdir('tests')
