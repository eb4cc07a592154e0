sources += files(
  'store/bootstrap.c', 'store/classes.c', 'store/copy.c', 'store/ecore.c', 'store/features.c', 'store/fragments.c',
  'store/literals.c', 'store/location.c', 'store/models.c', 'store/objects.c', 'store/packages.c',
  'store/referrers.c', 'store/room.c', 'store/slots.c', 'store/store.c', 'store/values.c',
)
sources += files(
  'xml/encoding.c', 'xml/markup.c', 'xml/parser.c', 'xml/reader.c',
)
sources += files(
  'xmi/elements.c', 'xmi/foreign.c', 'xmi/load.c', 'xmi/names.c', 'xmi/notes.c', 'xmi/prefixes.c', 'xmi/references.c',
  'xmi/save.c', 'xmi/targets.c',
)
sources += files(
  'validation/faults.c',
)
dependencies += dependency('libxml-2.0', include_type: 'system')
