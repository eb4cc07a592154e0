/* Equivalence of states: they accept the same input words and answer them alike. */
#pragma once

#include "algorithms/fsm/machine.h"

typedef struct {
  const WeftMachine *machine;
  uint32_t block_count;
  uint32_t *block; /* by state; blocks are numbered in the order of their first states */

  /* The history of splits, from which shortest separating words are read. */
  uint32_t *part;   /* by state */
  uint32_t *parent; /* by part: the one it left */
  uint32_t *birth;  /* by part: the length of the words that split it off */
} WeftPartition;

WeftPartition *weft_partition_new(const WeftMachine *machine);
void weft_partition_free(WeftPartition *partition);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftPartition, weft_partition_free)

/* The length of the shortest word on which two states differ, or WEFT_FSM_NONE if they are equivalent. */
uint32_t weft_partition_distance(const WeftPartition *partition, uint32_t a, uint32_t b);

/* The sum over the states of a minimal machine of the longest such length: no identifiers are shorter in all. */
uint64_t weft_partition_effort(const WeftPartition *partition);

/* Appends such a word. Its last input has different outputs, or is defined in one of the two states only. */
void weft_partition_separate(const WeftPartition *partition, uint32_t a, uint32_t b, WeftNumbers *inputs);
