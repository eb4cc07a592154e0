/* A suite under construction, and what an implementation that passes it must be like.
 *
 * A place is a set of test prefixes that are proved to reach equivalent states of the implementation, so whatever
 * was observed after one of them holds for all. Places 0 to n-1, the basis, hold the state cover. An edge is proved
 * once it leads from the basis back into it; below each other edge hangs a tree of further places.
 * Every test is open at its end: it waits at a place, and going on from there costs no reset. */
#pragma once

#include "algorithms/fsm/identifiers.h"

typedef struct {
  uint32_t edge;
  uint32_t parent;
  uint32_t child;
  uint32_t sibling;
  uint32_t waiting; /* the first test that ends here */
  bool observed;    /* false while it is only reserved */
} WeftPlace;

typedef struct {
  const WeftMachine *machine;
  const WeftGroups *incoming;
  const float *worth; /* by state: the steps that a test waiting there is expected to save */
  WeftPlace *places;
  size_t place_count;
  size_t place_capacity;
  WeftNumbers unused_places;
  uint32_t *below;      /* by edge: the place that it leads to from the basis */
  uint32_t *held;       /* by edge: how many tests wait in its tree */
  WeftNumbers holding;  /* edges that hold tests, and some that no longer do */
  WeftNumbers occupied; /* places of the basis at which tests wait, and some at which none does any more */
  bool *listed;         /* by state: whether it is in `occupied` */
  WeftTrails tests;     /* `last` by test; `owner` is the next test waiting at the same place */
  uint32_t *access;     /* by state: the step that ends its word in the state cover */
  uint64_t size;        /* inputs plus resets */
  uint64_t work;

  WeftNumbers route;
  WeftNumbers queue;
  uint32_t *onward;
  uint32_t *visited_in;
  uint32_t visit;
} WeftEvidence;

/* Only the edges of the spanning tree are proved at first. Borrows its arguments. */
WeftEvidence *weft_evidence_new(const WeftMachine *machine, const WeftGroups *incoming, const float *worth);
void weft_evidence_free(WeftEvidence *evidence);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftEvidence, weft_evidence_free)

static inline bool weft_evidence_in_basis(const WeftEvidence *evidence, uint32_t place) {
  return place < evidence->machine->state_count;
}

static inline uint32_t weft_evidence_state(const WeftEvidence *evidence, uint32_t place) {
  return weft_evidence_in_basis(evidence, place) ? place
                                                 : evidence->machine->edges[evidence->places[place].edge].target;
}

static inline bool weft_evidence_has_test(const WeftEvidence *evidence, uint32_t place) {
  return evidence->places[place].waiting != WEFT_FSM_NONE;
}

/* The place after `edge`, observed or not, or WEFT_FSM_NONE. */
static inline uint32_t weft_evidence_child(const WeftEvidence *evidence, uint32_t place, uint32_t edge) {
  if (weft_evidence_in_basis(evidence, place))
    return evidence->below[edge];
  uint32_t child = evidence->places[place].child;
  while (child != WEFT_FSM_NONE && evidence->places[child].edge != edge)
    child = evidence->places[child].sibling;
  return child;
}

/* The same if a test has been there. `place` may be WEFT_FSM_NONE. */
static inline uint32_t weft_evidence_after(const WeftEvidence *evidence, uint32_t place, uint32_t edge) {
  uint32_t child = place == WEFT_FSM_NONE ? place : weft_evidence_child(evidence, place, edge);
  return child != WEFT_FSM_NONE && evidence->places[child].observed ? child : WEFT_FSM_NONE;
}

/* The place after `edge`, which is made, but not observed, if it is new. */
uint32_t weft_evidence_reserve(WeftEvidence *evidence, uint32_t place, uint32_t edge);

/* What it costs to bring a test to `place`: in `now`, and in `later` once those that wait on the way are gone. */
void weft_evidence_reach(WeftEvidence *evidence, uint32_t place, float *now, float *later);

/* Makes sure that `length` inputs are observed after `place`, by the cheapest test. */
void weft_evidence_observe(WeftEvidence *evidence, uint32_t place, const uint32_t *inputs, size_t length);

/* Adds a whole word from the initial state as a test of its own. */
void weft_evidence_add_test(WeftEvidence *evidence, const uint32_t *word);

/* Folds the tree below `edge` into the place of its target. */
void weft_evidence_prove(WeftEvidence *evidence, uint32_t edge);

/* Appends every test as a word. */
void weft_evidence_spell(const WeftEvidence *evidence, WeftNumbers *words);
