/* The search for one word that tells a place (see evidence.h) from as many of its lookalikes as it cheaply can.
 *
 * Two places are apart once one word, observed after both, has drawn different outputs. A lookalike is a place of
 * another state that is not yet apart from this one. So a word has two costs, in steps of the suite: that of observing
 * it after the place itself, and the extra cost of observing it after each lookalike that has not had it yet. */
#pragma once

#include "algorithms/fsm/evidence.h"

/* A lookalike part of the way along a word. */
typedef struct {
  uint32_t origin; /* the lookalike itself */
  uint32_t state;
  uint32_t place;   /* WEFT_FSM_NONE where the word has not been observed after it */
  float extra_cost; /* of observing the word so far after it */
} WeftLookalike;

typedef struct {
  WeftLookalike *at;
  size_t count;
  size_t capacity;
} WeftLookalikes;

static inline void weft_lookalikes_push(WeftLookalikes *lookalikes, WeftLookalike lookalike) {
  WEFT_RESERVE(lookalikes->at, lookalikes->capacity, lookalikes->count + 1);
  lookalikes->at[lookalikes->count++] = lookalike;
}

typedef struct {
  WeftEvidence *evidence;
  const WeftSeparation *separation;
  const uint8_t *distances; /* by pair of states: the length of a separating word; may be NULL */
  float basis_share;        /* what is observed after the basis serves again, so only this share of it counts */
  float words_growth;       /* the further words expected for each doubling of the lookalikes left */
  float top_worth;          /* the most that a waiting test is worth in any state */
  float now;                /* the cost of bringing a test to the place in question */
  float later;              /* and of bringing each further one */

  struct WeftPrefix *prefixes;
  size_t prefix_capacity;
  WeftLookalikes levels[2];
  WeftMap seen;
} WeftWordSearch;

static inline WeftLookalike weft_lookalike_step(const WeftWordSearch *search, WeftLookalike lookalike, uint32_t edge) {
  const WeftEvidence *evidence = search->evidence;
  uint32_t place = weft_evidence_after(evidence, lookalike.place, edge);
  if (place == WEFT_FSM_NONE) {
    bool branches = lookalike.place != WEFT_FSM_NONE && !weft_evidence_has_test(evidence, lookalike.place);
    float cost = branches ? (float)evidence->machine->depth[lookalike.state] + 2 : 1;
    lookalike.extra_cost += weft_evidence_in_basis(evidence, lookalike.origin) ? cost * search->basis_share : cost;
  }
  lookalike.place = place;
  lookalike.state = evidence->machine->edges[edge].target;
  return lookalike;
}

/* The place's own way along a word. */
typedef struct {
  uint32_t state;
  uint32_t place;
  float cost; /* of bringing a test this far */
} WeftWalk;

static inline WeftWalk weft_walk_step(const WeftEvidence *evidence, WeftWalk walk, uint32_t edge) {
  uint32_t place = weft_evidence_after(evidence, walk.place, edge);
  bool waiting = place != WEFT_FSM_NONE && weft_evidence_has_test(evidence, place);
  return (WeftWalk){evidence->machine->edges[edge].target, place, waiting ? 0 : walk.cost + 1};
}

/* What the word costs if it ends here, less what its test is then worth. */
static inline float weft_walk_price(const WeftEvidence *evidence, WeftWalk walk) {
  return walk.place != WEFT_FSM_NONE ? 0 : walk.cost - evidence->worth[walk.state];
}

/* Appends to `words` a word that separates `place` from at least one of `lookalikes`, and drops those that it
 * separates. */
void weft_word_search(WeftWordSearch *search, uint32_t place, WeftLookalikes *lookalikes, WeftNumbers *words);
void weft_word_search_clear(WeftWordSearch *search);

/* Follows `word` from `state` and from the lookalike. Returns how many inputs separate them, or 0 if it never does. */
uint32_t weft_lookalike_follow(const WeftWordSearch *search, uint32_t state, WeftLookalike *lookalike,
                               const uint32_t *word);
