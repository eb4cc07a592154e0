sources += files(
  'access.c', 'dialogue.c', 'error.c', 'input.c', 'memory.c', 'output.c', 'parallel.c', 'progress.c', 'scratch.c',
  'suggest.c',
)
