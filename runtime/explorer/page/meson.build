# The packages are installed in the build folder, so that the sources stay clean.
packages = custom_target(
  input: ['package.json', 'package-lock.json'],
  output: 'packages.stamp',
  command: [find_program('python3'), files('bundle.py'), 'install', '@OUTDIR@', find_program('npm')],
)

page = custom_target(
  input: packages,
  output: ['index.html', 'main.js', 'main.css', 'layout.js'],
  depfile: 'page.d',
  command: [find_program('python3'), files('bundle.py'), 'bundle', '@OUTDIR@'],
).to_list()
