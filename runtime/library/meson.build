# Debian's static Lua and MuJS are not position-independent, so the library links what the command bundles.
unbundled = []
foreach name : bundled
  unbundled += dependency(name, include_type: 'system')
endforeach

libweft = shared_library('weft', 'weft.c',
  link_with: core,
  include_directories: include_directories('..'),
  dependencies: [dependencies, unbundled],
  link_args: '-Wl,--version-script=' + meson.current_source_dir() / 'weft.map',
  link_depends: 'weft.map',
  version: meson.project_version(),
  install: true,
)
install_headers('weft.h')

# Named by its flags, since users of a shared library need none of what it links.
import('pkgconfig').generate(
  name: 'weft',
  description: 'Model transformation and model-based test generation',
  version: meson.project_version(),
  libraries: ['-L${libdir}', '-lweft'],
)

meson.override_dependency('weft', declare_dependency(link_with: libweft, include_directories: '.'))
