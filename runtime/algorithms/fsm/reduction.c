#include "algorithms/fsm/reduction.h"

WeftReduction *weft_reduction_new(const WeftMachine *machine) {
  WeftReduction *reduction = g_new(WeftReduction, 1);
  WeftPartition *partition = weft_partition_new(machine);
  *reduction = (WeftReduction){.machine = machine, .partition = partition, .minimal = machine};
  if (partition->block_count < machine->state_count)
    reduction->minimal = reduction->quotient = weft_machine_quotient(machine, partition->block, partition->block_count);
  return reduction;
}

void weft_reduction_free(WeftReduction *reduction) {
  if (!reduction)
    return;
  weft_separation_free(reduction->separation);
  weft_partition_free(reduction->quotient_partition);
  weft_machine_free(reduction->quotient);
  weft_partition_free(reduction->partition);
  g_free(reduction);
}

const WeftSeparation *weft_reduction_separation(WeftReduction *reduction) {
  if (reduction->separation)
    return reduction->separation;
  if (reduction->quotient)
    reduction->quotient_partition = weft_partition_new(reduction->quotient);
  reduction->separation =
      weft_separation_new(reduction->quotient ? reduction->quotient_partition : reduction->partition);
  return reduction->separation;
}
