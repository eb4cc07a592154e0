# tests/runtime/test_units.py builds and runs these.
foreach source : ['model/store_test', 'base/session_test', 'script/refusal_test']
  executable(source.split('/')[1], 'runtime/' + source + '.c', dependencies: runtime, build_by_default: false)
endforeach
subdir('fuzz')
