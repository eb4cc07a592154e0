sources += files(
  'buffer.c', 'bytecode.c', 'class_declarations.c', 'commonmark.c', 'conversion.c', 'covering.c', 'decode.c', 'dialogue.c', 'dot.c',
  'faults.c', 'files.c', 'flow.c', 'fsm.c', 'fsm_machine.c', 'fsm_plan.c', 'javascript.c', 'json.c', 'libxslt.c',
  'lists.c', 'members.c', 'methods.c', 'models.c', 'objects.c', 'sat.c', 'store.c', 'streams.c', 'system.c',
  'trace.c', 'xlsx.c', 'xmi.c', 'xml.c', 'xsd.c', 'yaml.c', 'zip.c',
)
dependencies += dependency('jansson', include_type: 'system')
bundled += ['yaml-0.1', 'libcmark', 'libdeflate', 'mujs']
lua_modules += [
  'buffer', 'bytecode', 'commonmark', 'covering', 'decode', 'dialogue', 'dot', 'faults', 'files', 'flow', 'fsm',
  'javascript', 'json', 'libxslt', 'sat', 'store', 'system', 'trace', 'xlsx', 'xml', 'xsd', 'yaml', 'zip',
]
