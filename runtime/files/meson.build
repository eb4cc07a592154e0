sources += files(
  'dot/parser.c',
)
sources += files(
  'zip/archive.c',
)
sources += files(
  'xlsx/workbook.c',
)
sources += files(
  'xslt/budget.c', 'xslt/documents.c', 'xslt/reports.c', 'xslt/transform.c',
)
foreach name : ['libzip', 'xlsxwriter', 'libexslt']
  dependencies += dependency(name, include_type: 'system')
endforeach
