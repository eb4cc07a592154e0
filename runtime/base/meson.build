sources += files(
  'access.c', 'dialogue.c', 'error.c', 'input.c', 'alarm.c', 'limits.c', 'output.c', 'parallel.c', 'session.c', 'scratch.c',
  'suggest.c',
)
dependencies += dependency('jansson', include_type: 'system')
