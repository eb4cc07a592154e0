/* A deterministic Mealy machine, perhaps partial, in compressed rows: the edges of state s are first[s] up to
 * first[s + 1], sorted by input. Memory follows the number of edges, never states times inputs.
 * All states are reachable and numbered breadth first, so state 0 is the initial one.
 *
 * Terms of this folder: a word is a sequence of inputs. It separates two states if they answer it differently. The
 * state cover is a shortest word to each state, and an identifier is a set of words that separates one state from all
 * others. A test is a word from the initial state, and a suite's size is its inputs plus one reset for each test. */
#pragma once

#include "algorithms/fsm/table.h"

typedef struct {
  uint32_t input;
  uint32_t output;
  uint32_t target;
} WeftEdge;

typedef struct {
  uint32_t state_count;
  uint32_t input_count;
  uint32_t output_count;
  uint32_t edge_count;
  bool complete;             /* every state has an edge for every input */
  const WeftNames *patterns; /* the outputs, if any has a don't-care bit */
  uint32_t *first;
  WeftEdge *edges;
  uint32_t *source; /* by edge */
  uint32_t *row;    /* by edge: its row in the table */
  uint32_t *name;   /* by state: its number in the table */
  uint32_t *symbol; /* by input: its number in the table; inputs of unreachable rows are left out */
  uint32_t *input;  /* the inverse of `symbol` */
  uint32_t *entry;  /* by state: the last edge of a shortest path to it */
  uint32_t *depth;  /* by state: the length of that path */
} WeftMachine;

/* The part of `table` that is reachable from the distinct states `starts`, which become states 0, 1...
 * Borrows the table. Returns NULL if two rows disagree on a state and input, and names them in `conflict`. */
WeftMachine *weft_machine_new(const WeftTable *table, const uint32_t *starts, size_t start_count, uint32_t conflict[2]);

/* One state for each block, where blocks are numbered in the order of their first states. */
WeftMachine *weft_machine_quotient(const WeftMachine *machine, const uint32_t *block, uint32_t block_count);
void weft_machine_free(WeftMachine *machine);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftMachine, weft_machine_free)

/* The edges by target. */
WeftGroups weft_machine_incoming(const WeftMachine *machine);

/* Appends the inputs of a shortest path to `state`. */
void weft_machine_access(const WeftMachine *machine, uint32_t state, WeftNumbers *inputs);

/* Counts the paths from the initial state to a state without edges, and their steps in all. Large counts are
 * approximate. Returns false if there is a cycle. */
bool weft_machine_count_paths(const WeftMachine *machine, double *paths, double *steps);

/* The edge of `state` for `input`, or WEFT_FSM_NONE. */
static inline uint32_t weft_machine_edge(const WeftMachine *machine, uint32_t state, uint32_t input) {
  if (machine->complete)
    return state * machine->input_count + input;
  for (uint32_t low = machine->first[state], high = machine->first[state + 1]; low < high;) {
    uint32_t middle = low + (high - low) / 2;
    if (machine->edges[middle].input == input)
      return middle;
    if (machine->edges[middle].input < input)
      low = middle + 1;
    else
      high = middle;
  }
  return WEFT_FSM_NONE;
}

bool weft_patterns_conflict(const WeftNames *patterns, uint32_t a, uint32_t b);

/* Whether no observed output could satisfy both edges. */
static inline bool weft_machine_differ(const WeftMachine *machine, uint32_t edge, uint32_t other) {
  uint32_t a = machine->edges[edge].output, b = machine->edges[other].output;
  return a != b && (!machine->patterns || weft_patterns_conflict(machine->patterns, a, b));
}

/* Whether states can be told apart exactly when they are not equivalent. */
static inline bool weft_machine_is_fully_specified(const WeftMachine *machine) {
  return machine->complete && !machine->patterns;
}
