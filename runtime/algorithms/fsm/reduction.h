/* A machine's minimal form, and which of its states can be told apart. */
#pragma once

#include "algorithms/fsm/separation.h"

typedef struct {
  const WeftMachine *machine;
  WeftPartition *partition; /* its blocks are the states of `minimal` */
  const WeftMachine *minimal;

  WeftMachine *quotient; /* NULL if the machine is minimal */
  WeftPartition *quotient_partition;
  WeftSeparation *separation;
} WeftReduction;

/* Borrows `machine`, which has one initial state. */
WeftReduction *weft_reduction_new(const WeftMachine *machine);
void weft_reduction_free(WeftReduction *reduction);

/* Of the minimal machine; worked out on first use. */
const WeftSeparation *weft_reduction_separation(WeftReduction *reduction);
