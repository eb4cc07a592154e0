sources += files(
  'diagnostics.c', 'host.c', 'pairs.c', 'support.c',
)
bundled += ['lua5.4', 'lua5.4-lpeg']
