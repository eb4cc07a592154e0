/* Each state keeps a few known identifiers: lists of words that separate it from all other states. To identify a place,
 * each of these, and perhaps newly searched words, is cut down to what the place's lookalikes need and priced as a
 * proposal. The cheapest proposal is observed.
 *
 * Once an identifier's words have been observed after the whole basis it is settled: it then sets any fresh place of
 * its state apart from the basis, with no look at the lookalikes. */
#include "algorithms/fsm/identification.h"

#include <float.h>

enum { KEPT = 8, WORD_OVERHEAD = 3 };

typedef struct {
  WeftNumbers words;
  float fresh_cost; /* its cost on a fresh place */
  bool settled;
} Identifier;

typedef struct {
  Identifier at[KEPT];
  uint32_t count;
} Known;

/* The way in which one word separates one lookalike. */
typedef struct {
  uint32_t length;
  float extra_cost;
} Option;

/* Which words to observe after the place, and after whom else. */
typedef struct {
  WeftNumbers starts;  /* by word */
  WeftNumbers lengths; /* by word: how much of it is needed */
  WeftNumbers extras;  /* what to observe after lookalikes: triples of one, a word and a length */
  const WeftNumbers *words;
  float cost;
} Proposal;

struct WeftIdentification {
  WeftWordSearch *search;
  Known *known;
  WeftLookalikes lookalikes;
  WeftLookalikes scratch;
  Option *options; /* by lookalike, then word */
  size_t option_capacity;
  WeftNumbers found;
  WeftNumbers stack;
  Proposal best;
  Proposal trial;
};

WeftIdentification *weft_identification_new(WeftWordSearch *search) {
  WeftIdentification *self = g_new0(WeftIdentification, 1);
  self->search = search;
  self->known = g_new0(Known, search->separation->machine->state_count);
  return self;
}

static void clear_proposal(Proposal *proposal) {
  weft_numbers_clear(&proposal->starts);
  weft_numbers_clear(&proposal->lengths);
  weft_numbers_clear(&proposal->extras);
}

void weft_identification_free(WeftIdentification *self) {
  for (uint32_t state = 0; state < self->search->separation->machine->state_count; state++)
    for (uint32_t i = 0; i < KEPT; i++)
      weft_numbers_clear(&self->known[state].at[i].words);
  g_free(self->known);
  g_free(self->lookalikes.at);
  g_free(self->scratch.at);
  g_free(self->options);
  weft_numbers_clear(&self->found);
  weft_numbers_clear(&self->stack);
  clear_proposal(&self->best);
  clear_proposal(&self->trial);
  g_free(self);
}

void weft_identification_restart(WeftIdentification *self) {
  for (uint32_t state = 0; state < self->search->separation->machine->state_count; state++)
    for (uint32_t i = 0; i < KEPT; i++)
      self->known[state].at[i].settled = false;
}

/* Whether some word is observed after both places with different outputs. What lies below `place` must be a tree. */
static bool are_apart(WeftIdentification *self, uint32_t place, uint32_t lookalike) {
  WeftEvidence *evidence = self->search->evidence;
  const WeftMachine *machine = evidence->machine;
  WeftNumbers *pairs = &self->stack;
  pairs->count = 0;
  for (size_t next = 0;; place = pairs->at[next++], lookalike = pairs->at[next++]) {
    uint32_t state = weft_evidence_state(evidence, lookalike);
    bool in_basis = weft_evidence_in_basis(evidence, place);
    for (uint32_t at = in_basis ? machine->first[place] : evidence->places[place].child;
         in_basis ? at < machine->first[place + 1] : at != WEFT_FSM_NONE;
         at = in_basis ? at + 1 : evidence->places[at].sibling) {
      uint32_t child = in_basis ? evidence->below[at] : at, edge = in_basis ? at : evidence->places[at].edge;
      evidence->work++;
      if (child == WEFT_FSM_NONE || !evidence->places[child].observed)
        continue;
      uint32_t other = weft_machine_edge(machine, state, machine->edges[edge].input);
      uint32_t other_child = other == WEFT_FSM_NONE ? other : weft_evidence_after(evidence, lookalike, other);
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

static void gather_lookalikes(WeftIdentification *self, uint32_t place, const uint32_t *others, size_t other_count) {
  WeftEvidence *evidence = self->search->evidence;
  uint32_t state = weft_evidence_state(evidence, place), states = evidence->machine->state_count;
  bool bare = !weft_evidence_in_basis(evidence, place) && evidence->places[place].child == WEFT_FSM_NONE;
  self->lookalikes.count = 0;
  evidence->work += states + other_count;
  for (uint32_t i = 0; i < states + other_count; i++) {
    uint32_t lookalike = i < states ? i : others[i - states], other = weft_evidence_state(evidence, lookalike);
    if (other != state && (bare || !are_apart(self, place, lookalike)))
      weft_lookalikes_push(&self->lookalikes, (WeftLookalike){lookalike, other, lookalike, 0});
  }
}

static void start_proposal(Proposal *proposal, const WeftNumbers *words, bool whole) {
  proposal->words = words;
  proposal->cost = 0;
  proposal->starts.count = proposal->lengths.count = proposal->extras.count = 0;
  for (size_t start = 0, end; start < words->count; start = end) {
    end = weft_word_next(words->at + start) - words->at;
    weft_numbers_push(&proposal->starts, start);
    weft_numbers_push(&proposal->lengths, whole ? end - start - 1 : 0);
  }
}

/* Adds the cost on the place's own side, and keeps the trial if it is the cheapest so far. */
static void finish_proposal(WeftIdentification *self, uint32_t place) {
  const WeftWordSearch *search = self->search;
  WeftEvidence *evidence = search->evidence;
  Proposal *proposal = &self->trial;
  float reach = search->now;
  for (size_t word = 0; word < proposal->starts.count; word++) {
    if (proposal->lengths.at[word] == 0)
      continue;
    WeftWalk walk = {weft_evidence_state(evidence, place), place, reach};
    const uint32_t *inputs = proposal->words->at + proposal->starts.at[word];
    for (uint32_t i = 0; i < proposal->lengths.at[word]; i++)
      walk = weft_walk_step(evidence, walk, weft_machine_edge(evidence->machine, walk.state, inputs[i]));
    evidence->work += proposal->lengths.at[word];
    proposal->cost += weft_walk_price(evidence, walk);
    reach = search->later;
  }
  if (proposal->cost < self->best.cost) {
    Proposal held = self->best;
    self->best = *proposal;
    *proposal = held;
  }
}

static void assign_lookalike(WeftIdentification *self, size_t lookalike) {
  Proposal *proposal = &self->trial;
  const Option *options = self->options + lookalike * proposal->starts.count;
  uint32_t chosen = 0;
  float least = FLT_MAX;
  for (uint32_t word = 0; word < proposal->starts.count; word++) {
    uint32_t needed = proposal->lengths.at[word];
    float cost = options[word].extra_cost + (needed ? 0 : self->search->later) +
                 (float)(options[word].length > needed ? options[word].length - needed : 0);
    if (options[word].length && cost < least) {
      least = cost;
      chosen = word;
    }
  }
  proposal->lengths.at[chosen] = MAX(proposal->lengths.at[chosen], options[chosen].length);
  proposal->cost += options[chosen].extra_cost;
  if (options[chosen].extra_cost > 0) {
    weft_numbers_push(&proposal->extras, self->lookalikes.at[lookalike].origin);
    weft_numbers_push(&proposal->extras, chosen);
    weft_numbers_push(&proposal->extras, options[chosen].length);
  }
}

/* Cuts `words` down to what the lookalikes need. Those that only one word separates choose first. */
static void propose_words(WeftIdentification *self, uint32_t place, const WeftNumbers *words) {
  uint32_t state = weft_evidence_state(self->search->evidence, place);
  start_proposal(&self->trial, words, false);
  size_t count = self->trial.starts.count;
  WEFT_RESERVE(self->options, self->option_capacity, self->lookalikes.count * count);
  self->stack.count = 0;
  for (size_t i = 0; i < self->lookalikes.count; i++) {
    uint32_t ways = 0;
    for (size_t word = 0; word < count; word++) {
      WeftLookalike lookalike = self->lookalikes.at[i];
      uint32_t length = weft_lookalike_follow(self->search, state, &lookalike, words->at + self->trial.starts.at[word]);
      self->options[i * count + word] = (Option){length, lookalike.extra_cost};
      ways += length > 0;
    }
    if (ways == 1)
      assign_lookalike(self, i);
    else
      weft_numbers_push(&self->stack, i);
  }
  for (size_t i = 0; i < self->stack.count; i++)
    assign_lookalike(self, self->stack.at[i]);
  finish_proposal(self, place);
}

static void search_words(WeftIdentification *self, uint32_t place) {
  WeftWordSearch *search = self->search;
  float now = search->now;
  self->found.count = self->scratch.count = 0;
  for (size_t i = 0; i < self->lookalikes.count; i++)
    weft_lookalikes_push(&self->scratch, self->lookalikes.at[i]);
  for (; self->scratch.count > 0; search->now = search->later)
    weft_word_search(search, place, &self->scratch, &self->found);
  search->now = now;
  propose_words(self, place, &self->found);
}

/* Keeps the best proposal's words, which have just been observed against the whole basis. */
static void remember(WeftIdentification *self, Known *known) {
  const Proposal *proposal = &self->best;
  g_auto(WeftNumbers) words = {0};
  float fresh_cost = 0;
  for (size_t word = 0; word < proposal->starts.count; word++) {
    for (uint32_t i = 0; i < proposal->lengths.at[word]; i++)
      weft_numbers_push(&words, proposal->words->at[proposal->starts.at[word] + i]);
    if (proposal->lengths.at[word] > 0) {
      weft_numbers_push(&words, WEFT_FSM_NONE);
      fresh_cost += (float)proposal->lengths.at[word] + WORD_OVERHEAD;
    }
  }
  g_assert(words.at != NULL);
  Identifier *slot = known->at;
  for (Identifier *kept = known->at; kept < known->at + known->count; kept++) {
    if (kept->words.count == words.count && memcmp(kept->words.at, words.at, words.count * sizeof *words.at) == 0) {
      kept->settled = true;
      return;
    }
    slot = kept->fresh_cost > slot->fresh_cost ? kept : slot;
  }
  slot = known->count < KEPT ? &known->at[known->count++] : slot;
  WeftNumbers replaced = slot->words;
  *slot = (Identifier){words, fresh_cost, true};
  words = replaced;
}

static void observe_best(WeftIdentification *self, uint32_t place) {
  WeftEvidence *evidence = self->search->evidence;
  const Proposal *proposal = &self->best;
  for (size_t word = 0; word < proposal->starts.count; word++)
    if (proposal->lengths.at[word] > 0)
      weft_evidence_observe(evidence, place, proposal->words->at + proposal->starts.at[word],
                            proposal->lengths.at[word]);
  for (const uint32_t *extra = proposal->extras.at; extra && extra < proposal->extras.at + proposal->extras.count;
       extra += 3)
    weft_evidence_observe(evidence, extra[0], proposal->words->at + proposal->starts.at[extra[1]], extra[2]);
}

void weft_identify(WeftIdentification *self, uint32_t place, const uint32_t *others, size_t other_count,
                   bool may_search) {
  WeftWordSearch *search = self->search;
  WeftEvidence *evidence = search->evidence;
  Known *known = &self->known[weft_evidence_state(evidence, place)];
  bool bare = !weft_evidence_in_basis(evidence, place) && evidence->places[place].child == WEFT_FSM_NONE;
  bool plain = bare && other_count == 0, any_settled = false;
  for (uint32_t i = 0; i < known->count; i++)
    any_settled |= known->at[i].settled;
  bool from_known = plain && any_settled && !may_search;
  if (!from_known) {
    gather_lookalikes(self, place, others, other_count);
    if (self->lookalikes.count == 0) {
      weft_evidence_observe(evidence, place, NULL, 0);
      return;
    }
  }
  weft_evidence_reach(evidence, place, &search->now, &search->later);
  self->best.cost = FLT_MAX;
  for (const Identifier *kept = known->at; kept < known->at + known->count; kept++) {
    if (plain && kept->settled) {
      start_proposal(&self->trial, &kept->words, true);
      finish_proposal(self, place);
    } else if (!from_known) {
      propose_words(self, place, &kept->words);
    }
  }
  if (may_search || known->count == 0)
    search_words(self, place);
  observe_best(self, place);
  if (plain && !from_known)
    remember(self, known);
}
