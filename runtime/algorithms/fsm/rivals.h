/* The search for one word that tells a place from as many of its rivals as it cheaply can. A rival is a place of
 * another state; the two are apart once one word, observed after both, has drawn different outputs. */
#pragma once

#include "algorithms/fsm/evidence.h"

/* A rival part of the way along a word. */
typedef struct {
  uint32_t origin; /* the rival itself */
  uint32_t state;
  uint32_t place; /* WEFT_FSM_NONE where the word has not been observed after it */
  float debt;     /* what observing it would cost */
} WeftRival;

typedef struct {
  WeftRival *at;
  size_t count;
  size_t capacity;
} WeftRivals;

static inline void weft_rivals_push(WeftRivals *rivals, WeftRival rival) {
  WEFT_RESERVE(rivals->at, rivals->capacity, rivals->count + 1);
  rivals->at[rivals->count++] = rival;
}

typedef struct {
  WeftEvidence *evidence;
  const WeftSeparation *separation;
  const uint8_t *distances; /* by pair of states: the length of a separating word; may be NULL */
  float debt_share;         /* what is observed after the basis serves again, so only this share of it counts */
  float words_growth;       /* the further words expected for each doubling of the rivals left */
  float top_worth;
  float now; /* the cost of bringing a test to the place in question */
  float later;

  struct WeftStem *stems;
  size_t stem_capacity;
  WeftRivals levels[2];
  WeftMap seen;
} WeftWordSearch;

static inline WeftRival weft_rival_step(const WeftWordSearch *search, WeftRival rival, uint32_t edge) {
  const WeftEvidence *evidence = search->evidence;
  uint32_t place = weft_evidence_after(evidence, rival.place, edge);
  if (place == WEFT_FSM_NONE) {
    bool branches = rival.place != WEFT_FSM_NONE && !weft_evidence_has_test(evidence, rival.place);
    float cost = branches ? (float)evidence->machine->depth[rival.state] + 2 : 1;
    rival.debt += weft_evidence_in_basis(evidence, rival.origin) ? cost * search->debt_share : cost;
  }
  rival.place = place;
  rival.state = evidence->machine->edges[edge].target;
  return rival;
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

/* Appends to `words` a word that separates `place` from at least one of `rivals`, and drops those that it separates. */
void weft_word_search(WeftWordSearch *search, uint32_t place, WeftRivals *rivals, WeftNumbers *words);
void weft_word_search_clear(WeftWordSearch *search);

/* Follows `word` from `state` and from the rival. Returns how many inputs separate them, or 0 if it never does. */
uint32_t weft_rival_follow(const WeftWordSearch *search, uint32_t state, WeftRival *rival, const uint32_t *word);
