/* Tries a suite on mutants of a minimal machine. */
#pragma once

#include "algorithms/fsm/machine.h"

/* A mutant follows `path` through fresh copies of the states on it, and has one fault on the path's last edge.
 * A path of one edge thus adds no state. Copy i has the number state_count + i. */
typedef struct {
  WeftNumbers path;
  uint32_t wrong_target; /* WEFT_FSM_NONE if the fault is a wrong output */
  WeftNumbers witness;   /* the inputs of a test that kills it */
} WeftMutant;

typedef enum { WEFT_FAULT_OUTPUT, WEFT_FAULT_TARGET, WEFT_FAULT_EXTRA_STATE, WEFT_FAULT_KINDS } WeftFaultKind;

typedef struct {
  uint64_t sample; /* a kind with more mutants than this is sampled */
  uint32_t extra_states;
  uint32_t survivor_limit;
  uint32_t seed;
} WeftMutationOptions;

typedef struct {
  struct {
    uint64_t killed;
    uint64_t survived;
    uint64_t equivalent; /* no test that the machine defines could kill these */
    bool sampled;
  } kinds[WEFT_FAULT_KINDS];
  GArray *survivors; /* of WeftMutant */
} WeftMutationScore;

/* `words` lists the tests, each defined from the initial state and ended by WEFT_FSM_NONE. */
void weft_mutation_score(const WeftMachine *machine, const WeftNumbers *words, const WeftMutationOptions *options,
                         WeftMutationScore *score);
void weft_mutation_score_clear(WeftMutationScore *score);
