# tests/runtime/test_units.py builds and runs these.
foreach name, source : {'store_test': 'runtime/model/store_test.c', 'session_test': 'runtime/base/session_test.c'}
  executable(name, source, dependencies: runtime, build_by_default: false)
endforeach
subdir('fuzz')
