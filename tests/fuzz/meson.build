# `make fuzz` builds this, with clang.
executable('fuzzer', 'fuzzer.c', 'mutator.c',
  dependencies: runtime,
  link_args: '-fsanitize=fuzzer',
  build_by_default: false,
)
