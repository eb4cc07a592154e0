/* State identifiers: for each state of a minimal machine, words that tell it from the others. */
#pragma once

#include "algorithms/fsm/separation.h"

/* The words of state s start at symbols.at[start[s]]. Each ends with WEFT_FSM_NONE, and an empty one ends the list. */
typedef struct {
  WeftNumbers symbols;
  uint32_t *start;
} WeftFamily;

void weft_family_clear(WeftFamily *family);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(WeftFamily, weft_family_clear)

static inline const uint32_t *weft_family_words(const WeftFamily *family, uint32_t state) {
  return family->symbols.at + family->start[state];
}

static inline const uint32_t *weft_word_next(const uint32_t *word) {
  while (*word++ != WEFT_FSM_NONE) {
  }
  return word;
}

/* Words that share their beginnings: step i is `input` after the step `parent`, or first if that is WEFT_FSM_NONE. */
typedef struct {
  WeftNumbers parent;
  WeftNumbers input;
  WeftNumbers owner; /* word i belongs to the state owner[i]... */
  WeftNumbers last;  /* ...and ends with the step last[i] */
} WeftTrails;

uint32_t weft_trails_step(WeftTrails *trails, uint32_t parent, uint32_t input);
void weft_trails_give(WeftTrails *trails, uint32_t state, uint32_t last);

/* Appends the word that ends with the step `last`. */
void weft_trails_spell(const WeftTrails *trails, uint32_t last, WeftNumbers *symbols);
void weft_trails_clear(WeftTrails *trails);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(WeftTrails, weft_trails_clear)

/* How a suite uses identifiers: state s is identified uses[s] times, after tests of mean length lead[s]. */
typedef struct {
  double *uses;
  double *lead;
} WeftDemand;

WeftDemand weft_demand_new(const WeftMachine *machine, uint32_t extra_states);
void weft_demand_clear(WeftDemand *demand);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(WeftDemand, weft_demand_clear)

/* Identifiers are held in memory; past this many inputs in all, the functions below fail. */
#define WEFT_IDENTIFIER_LIMIT 100000000

/* Harmonised identifiers: the words of any two separable states have a common prefix that separates them. */
gboolean weft_identifiers_harmonised(const WeftSeparation *separation, const WeftDemand *demand, WeftFamily *family,
                                     GError **error);

/* A characterising set as the words of every state in `all`, and each state's share of it in `own`. */
gboolean weft_identifiers_characterising(const WeftSeparation *separation, const WeftDemand *demand, WeftFamily *all,
                                         WeftFamily *own, GError **error);
