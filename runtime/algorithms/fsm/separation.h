/* Which states of a minimal machine a tester can tell apart: those with a word that is defined in both and gives
 * conflicting outputs. In a fully specified machine that is every pair. Otherwise it is no equivalence, and the
 * separable pairs are listed, which for a sparse machine are few. */
#pragma once

#include "algorithms/fsm/partition.h"

typedef struct {
  uint32_t a;
  uint32_t b;
  uint32_t input; /* the first of a shortest separating word */
} WeftStatePair;

typedef struct {
  const WeftMachine *machine;
  const WeftPartition *partition; /* of a fully specified machine, else NULL */
  bool known;                     /* false if there were too many pairs to list */
  WeftStatePair *pairs;           /* by rising length of their words */
  size_t pair_count;
  size_t pair_capacity;
  WeftMap index;
} WeftSeparation;

/* Borrows the partition of a minimal machine. */
WeftSeparation *weft_separation_new(const WeftPartition *partition);
void weft_separation_free(WeftSeparation *separation);

bool weft_separation_holds(const WeftSeparation *separation, uint32_t a, uint32_t b);
uint64_t weft_separation_missing(const WeftSeparation *separation);

/* Appends a shortest word that separates two separable states. */
void weft_separation_word(const WeftSeparation *separation, uint32_t a, uint32_t b, WeftNumbers *inputs);

/* Whether states times inputs is within a small factor of the number of edges. */
bool weft_machine_is_dense(const WeftMachine *machine);
