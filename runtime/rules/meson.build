sources += files(
  'trace.c',
)
