/* Each state keeps a few identifiers: lists of words that separate it from all other states. Once an identifier's
 * words have been observed after the whole basis it is settled, and serves again with no look at the rivals. */
#include "algorithms/fsm/identification.h"

#include <float.h>

enum { KEPT = 8, WORD_OVERHEAD = 3 };

typedef struct {
  WeftNumbers words;
  float merit; /* its cost on a fresh place */
  bool settled;
} Identifier;

typedef struct {
  Identifier at[KEPT];
  uint32_t count;
} Shelf;

/* The way in which one word separates one rival. */
typedef struct {
  uint32_t length;
  float debt;
} Option;

/* Which words to observe after the place, and after whom else. */
typedef struct {
  WeftNumbers starts;  /* by word */
  WeftNumbers lengths; /* by word: how much of it is needed */
  WeftNumbers debts;   /* triples of a rival, a word and a length */
  const WeftNumbers *words;
  float cost;
} Quote;

struct WeftIdentification {
  WeftWordSearch *search;
  Shelf *shelves;
  WeftRivals rivals;
  WeftRivals scratch;
  Option *options; /* by rival, then word */
  size_t option_capacity;
  WeftNumbers found;
  WeftNumbers stack;
  Quote best;
  Quote trial;
};

WeftIdentification *weft_identification_new(WeftWordSearch *search) {
  WeftIdentification *self = g_new0(WeftIdentification, 1);
  self->search = search;
  self->shelves = g_new0(Shelf, search->separation->machine->state_count);
  return self;
}

static void clear_quote(Quote *quote) {
  weft_numbers_clear(&quote->starts);
  weft_numbers_clear(&quote->lengths);
  weft_numbers_clear(&quote->debts);
}

void weft_identification_free(WeftIdentification *self) {
  for (uint32_t state = 0; state < self->search->separation->machine->state_count; state++)
    for (uint32_t i = 0; i < KEPT; i++)
      weft_numbers_clear(&self->shelves[state].at[i].words);
  g_free(self->shelves);
  g_free(self->rivals.at);
  g_free(self->scratch.at);
  g_free(self->options);
  weft_numbers_clear(&self->found);
  weft_numbers_clear(&self->stack);
  clear_quote(&self->best);
  clear_quote(&self->trial);
  g_free(self);
}

void weft_identification_restart(WeftIdentification *self) {
  for (uint32_t state = 0; state < self->search->separation->machine->state_count; state++)
    for (uint32_t i = 0; i < KEPT; i++)
      self->shelves[state].at[i].settled = false;
}

/* Whether some word is observed after both places with different outputs. What lies below `place` must be a tree. */
static bool are_apart(WeftIdentification *self, uint32_t place, uint32_t rival) {
  WeftEvidence *evidence = self->search->evidence;
  const WeftMachine *machine = evidence->machine;
  WeftNumbers *pairs = &self->stack;
  pairs->count = 0;
  for (size_t next = 0;; place = pairs->at[next++], rival = pairs->at[next++]) {
    uint32_t state = weft_evidence_state(evidence, rival);
    bool in_basis = weft_evidence_in_basis(evidence, place);
    for (uint32_t at = in_basis ? machine->first[place] : evidence->places[place].child;
         in_basis ? at < machine->first[place + 1] : at != WEFT_FSM_NONE;
         at = in_basis ? at + 1 : evidence->places[at].sibling) {
      uint32_t child = in_basis ? evidence->below[at] : at, edge = in_basis ? at : evidence->places[at].edge;
      evidence->work++;
      if (child == WEFT_FSM_NONE || !evidence->places[child].observed)
        continue;
      uint32_t other = weft_machine_edge(machine, state, machine->edges[edge].input);
      uint32_t other_child = other == WEFT_FSM_NONE ? other : weft_evidence_after(evidence, rival, other);
      if (other_child == WEFT_FSM_NONE)
        continue;
      if (weft_machine_differ(machine, edge, other))
        return true;
      if (machine->edges[edge].target != machine->edges[other].target) {
        weft_numbers_push(pairs, child);
        weft_numbers_push(pairs, other_child);
      }
    }
    if (next == pairs->count)
      return false;
  }
}

static void gather_rivals(WeftIdentification *self, uint32_t place, const uint32_t *others, size_t other_count) {
  WeftEvidence *evidence = self->search->evidence;
  uint32_t state = weft_evidence_state(evidence, place), states = evidence->machine->state_count;
  bool bare = !weft_evidence_in_basis(evidence, place) && evidence->places[place].child == WEFT_FSM_NONE;
  self->rivals.count = 0;
  evidence->work += states + other_count;
  for (uint32_t i = 0; i < states + other_count; i++) {
    uint32_t rival = i < states ? i : others[i - states], other = weft_evidence_state(evidence, rival);
    if (other != state && (bare || !are_apart(self, place, rival)))
      weft_rivals_push(&self->rivals, (WeftRival){rival, other, rival, 0});
  }
}

static void start_quote(Quote *quote, const WeftNumbers *words, bool whole) {
  quote->words = words;
  quote->cost = 0;
  quote->starts.count = quote->lengths.count = quote->debts.count = 0;
  for (size_t start = 0, end; start < words->count; start = end) {
    end = weft_word_next(words->at + start) - words->at;
    weft_numbers_push(&quote->starts, start);
    weft_numbers_push(&quote->lengths, whole ? end - start - 1 : 0);
  }
}

/* Adds the cost on the place's own side, and keeps the trial if it is the cheapest so far. */
static void finish_quote(WeftIdentification *self, uint32_t place) {
  const WeftWordSearch *search = self->search;
  WeftEvidence *evidence = search->evidence;
  Quote *quote = &self->trial;
  float reach = search->now;
  for (size_t word = 0; word < quote->starts.count; word++) {
    if (quote->lengths.at[word] == 0)
      continue;
    WeftWalk walk = {weft_evidence_state(evidence, place), place, reach};
    const uint32_t *inputs = quote->words->at + quote->starts.at[word];
    for (uint32_t i = 0; i < quote->lengths.at[word]; i++)
      walk = weft_walk_step(evidence, walk, weft_machine_edge(evidence->machine, walk.state, inputs[i]));
    evidence->work += quote->lengths.at[word];
    quote->cost += weft_walk_price(evidence, walk);
    reach = search->later;
  }
  if (quote->cost < self->best.cost) {
    Quote held = self->best;
    self->best = *quote;
    *quote = held;
  }
}

static void assign_rival(WeftIdentification *self, size_t rival) {
  Quote *quote = &self->trial;
  const Option *options = self->options + rival * quote->starts.count;
  uint32_t chosen = 0;
  float least = FLT_MAX;
  for (uint32_t word = 0; word < quote->starts.count; word++) {
    uint32_t needed = quote->lengths.at[word];
    float cost = options[word].debt + (needed ? 0 : self->search->later) +
                 (float)(options[word].length > needed ? options[word].length - needed : 0);
    if (options[word].length && cost < least) {
      least = cost;
      chosen = word;
    }
  }
  quote->lengths.at[chosen] = MAX(quote->lengths.at[chosen], options[chosen].length);
  quote->cost += options[chosen].debt;
  if (options[chosen].debt > 0) {
    weft_numbers_push(&quote->debts, self->rivals.at[rival].origin);
    weft_numbers_push(&quote->debts, chosen);
    weft_numbers_push(&quote->debts, options[chosen].length);
  }
}

/* Cuts `words` down to what the rivals need. Those that only one word separates choose first. */
static void quote_words(WeftIdentification *self, uint32_t place, const WeftNumbers *words) {
  uint32_t state = weft_evidence_state(self->search->evidence, place);
  start_quote(&self->trial, words, false);
  size_t count = self->trial.starts.count;
  WEFT_RESERVE(self->options, self->option_capacity, self->rivals.count * count);
  self->stack.count = 0;
  for (size_t i = 0; i < self->rivals.count; i++) {
    uint32_t ways = 0;
    for (size_t word = 0; word < count; word++) {
      WeftRival rival = self->rivals.at[i];
      uint32_t length = weft_rival_follow(self->search, state, &rival, words->at + self->trial.starts.at[word]);
      self->options[i * count + word] = (Option){length, rival.debt};
      ways += length > 0;
    }
    if (ways == 1)
      assign_rival(self, i);
    else
      weft_numbers_push(&self->stack, i);
  }
  for (size_t i = 0; i < self->stack.count; i++)
    assign_rival(self, self->stack.at[i]);
  finish_quote(self, place);
}

static void search_words(WeftIdentification *self, uint32_t place) {
  WeftWordSearch *search = self->search;
  float now = search->now;
  self->found.count = self->scratch.count = 0;
  for (size_t i = 0; i < self->rivals.count; i++)
    weft_rivals_push(&self->scratch, self->rivals.at[i]);
  for (; self->scratch.count > 0; search->now = search->later)
    weft_word_search(search, place, &self->scratch, &self->found);
  search->now = now;
  quote_words(self, place, &self->found);
}

/* Keeps the best quote's words, which have just been observed against the whole basis. */
static void shelve(WeftIdentification *self, Shelf *shelf) {
  const Quote *quote = &self->best;
  g_auto(WeftNumbers) words = {0};
  float merit = 0;
  for (size_t word = 0; word < quote->starts.count; word++) {
    for (uint32_t i = 0; i < quote->lengths.at[word]; i++)
      weft_numbers_push(&words, quote->words->at[quote->starts.at[word] + i]);
    if (quote->lengths.at[word] > 0) {
      weft_numbers_push(&words, WEFT_FSM_NONE);
      merit += (float)quote->lengths.at[word] + WORD_OVERHEAD;
    }
  }
  g_assert(words.at != NULL);
  Identifier *slot = shelf->at;
  for (Identifier *kept = shelf->at; kept < shelf->at + shelf->count; kept++) {
    if (kept->words.count == words.count && memcmp(kept->words.at, words.at, words.count * sizeof *words.at) == 0) {
      kept->settled = true;
      return;
    }
    slot = kept->merit > slot->merit ? kept : slot;
  }
  slot = shelf->count < KEPT ? &shelf->at[shelf->count++] : slot;
  WeftNumbers replaced = slot->words;
  *slot = (Identifier){words, merit, true};
  words = replaced;
}

static void observe_best(WeftIdentification *self, uint32_t place) {
  WeftEvidence *evidence = self->search->evidence;
  const Quote *quote = &self->best;
  for (size_t word = 0; word < quote->starts.count; word++)
    if (quote->lengths.at[word] > 0)
      weft_evidence_observe(evidence, place, quote->words->at + quote->starts.at[word], quote->lengths.at[word]);
  for (const uint32_t *debt = quote->debts.at; debt && debt < quote->debts.at + quote->debts.count; debt += 3)
    weft_evidence_observe(evidence, debt[0], quote->words->at + quote->starts.at[debt[1]], debt[2]);
}

void weft_identify(WeftIdentification *self, uint32_t place, const uint32_t *others, size_t other_count,
                   bool may_search) {
  WeftWordSearch *search = self->search;
  WeftEvidence *evidence = search->evidence;
  Shelf *shelf = &self->shelves[weft_evidence_state(evidence, place)];
  bool bare = !weft_evidence_in_basis(evidence, place) && evidence->places[place].child == WEFT_FSM_NONE;
  bool plain = bare && other_count == 0, any_settled = false;
  for (uint32_t i = 0; i < shelf->count; i++)
    any_settled |= shelf->at[i].settled;
  bool from_shelf = plain && any_settled && !may_search;
  if (!from_shelf) {
    gather_rivals(self, place, others, other_count);
    if (self->rivals.count == 0) {
      weft_evidence_observe(evidence, place, NULL, 0);
      return;
    }
  }
  weft_evidence_reach(evidence, place, &search->now, &search->later);
  self->best.cost = FLT_MAX;
  for (const Identifier *kept = shelf->at; kept < shelf->at + shelf->count; kept++) {
    if (plain && kept->settled) {
      start_quote(&self->trial, &kept->words, true);
      finish_quote(self, place);
    } else if (!from_shelf) {
      quote_words(self, place, &kept->words);
    }
  }
  if (may_search || shelf->count == 0)
    search_words(self, place);
  observe_best(self, place);
  if (plain && !from_shelf)
    shelve(self, shelf);
}
