sources += files(
  'bytecode/annotations.c', 'bytecode/attributes.c', 'bytecode/class_file.c', 'bytecode/class_path.c',
  'bytecode/inlining.c', 'bytecode/instructions.c', 'bytecode/kotlin_metadata.c', 'bytecode/pool.c',
  'bytecode/runtime_image.c', 'bytecode/summaries.c', 'bytecode/types.c',
)
sources += files(
  'circulation/circulation.c',
)
sources += files(
  'covering/bound.c', 'covering/clique.c', 'covering/covering.c', 'covering/domains.c', 'covering/exact.c',
  'covering/greedy.c', 'covering/open.c', 'covering/problem.c', 'covering/repair.c', 'covering/search.c',
  'covering/tally.c',
)
sources += files(
  'fsm/counting.c', 'fsm/dot.c', 'fsm/dot_label.c', 'fsm/evidence.c', 'fsm/identification.c', 'fsm/identifiers.c',
  'fsm/lines.c', 'fsm/machine.c', 'fsm/mutation.c', 'fsm/numbers.c', 'fsm/partition.c', 'fsm/plan.c',
  'fsm/reduction.c', 'fsm/separation.c', 'fsm/shortest.c', 'fsm/splitting.c', 'fsm/table.c', 'fsm/tour.c',
  'fsm/traversal.c', 'fsm/word_search.c',
)
sources += files(
  'sat/solver.c',
)
dependencies += [cc.find_library('cadical'), cc.find_library('stdc++')]
