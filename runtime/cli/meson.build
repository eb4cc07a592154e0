sources += files(
  'command.c', 'process.c', 'progress.c',
)
