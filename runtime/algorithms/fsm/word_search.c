/* A beam search over the prefixes of words, a level for each input. After a prefix, each lookalike is separated,
 * undecided, or lost to this word because it has merged with the place's own state or lacks the input.
 *
 * The prefixes form a tree in one array, each after its parent. The undecided lookalikes of a level's prefixes lie
 * in one list, a run for each prefix; two such lists take turns. */
#include "algorithms/fsm/word_search.h"

#include <float.h>

enum {
  BEAM = 10,
  LEVEL_WORK = 100000, /* prefixes times inputs times lookalikes; the beam narrows to stay near it */
  MAX_LENGTH = 100,
};

typedef struct WeftPrefix {
  uint32_t parent;
  uint32_t edge;
  WeftWalk walk;
  uint32_t lost;
  float extra_cost;
  float estimate;
  size_t first_lookalike;
  size_t lookalike_count;
} Prefix;

typedef struct {
  WeftWordSearch *search;
  const WeftLookalikes *undecided;
  Prefix beam[BEAM];
  size_t beam_size;
  size_t beam_width;
  Prefix best;
} Level;

static float further_words(const WeftWordSearch *search, size_t lookalikes) {
  return lookalikes ? (search->later + 1) * (1 + search->words_growth * (float)weft_numbers_log(lookalikes)) : 0;
}

static void admit(Level *level, const Prefix *prefix) {
  size_t at = level->beam_size;
  level->beam_size = MIN(level->beam_size + 1, level->beam_width);
  for (; at > 0 && prefix->estimate < level->beam[at - 1].estimate; at--)
    if (at < level->beam_size)
      level->beam[at] = level->beam[at - 1];
  if (at < level->beam_size)
    level->beam[at] = *prefix;
}

static void try_edge(Level *level, uint32_t parent, uint32_t edge) {
  WeftWordSearch *search = level->search;
  const WeftMachine *machine = search->evidence->machine;
  const Prefix *from = &search->prefixes[parent];
  Prefix prefix = {parent, edge, weft_walk_step(search->evidence, from->walk, edge), from->lost, from->extra_cost, 0,
                   0,      0};
  const uint8_t *distances = search->distances ? search->distances + prefix.walk.state * machine->state_count : NULL;
  uint32_t input = machine->edges[edge].input, farthest = 1;
  uint64_t hash = weft_map_key(prefix.walk.state, prefix.walk.place);
  bool separates = false;
  search->evidence->work += from->lookalike_count + 4;
  for (const WeftLookalike *lookalike = level->undecided->at + from->first_lookalike,
                           *end = lookalike + from->lookalike_count;
       lookalike < end; lookalike++) {
    uint32_t other = weft_machine_edge(machine, lookalike->state, input);
    if (other != WEFT_FSM_NONE && weft_machine_differ(machine, edge, other)) {
      prefix.extra_cost += weft_lookalike_step(search, *lookalike, other).extra_cost;
      separates = true;
    } else if (other == WEFT_FSM_NONE || machine->edges[other].target == prefix.walk.state) {
      prefix.lost++;
    } else {
      prefix.lookalike_count++;
      hash += weft_numbers_mix(1, machine->edges[other].target);
      farthest = distances ? MAX(farthest, distances[machine->edges[other].target]) : 1;
    }
  }
  prefix.estimate = weft_walk_price(search->evidence, prefix.walk) + prefix.extra_cost +
                    further_words(search, prefix.lost + prefix.lookalike_count);
  if (separates && prefix.estimate < level->best.estimate)
    level->best = prefix;
  float spent = (prefix.walk.place == WEFT_FSM_NONE ? prefix.walk.cost : 0) + prefix.extra_cost +
                further_words(search, prefix.lost);
  if (prefix.lookalike_count == 0 || spent + 1 - search->top_worth >= level->best.estimate ||
      weft_map_add(&search->seen, weft_numbers_mix(hash, prefix.lost), 0) != WEFT_FSM_NONE)
    return;
  prefix.estimate = prefix.walk.cost + prefix.extra_cost + further_words(search, prefix.lost) + 1.5F * (float)farthest +
                    (float)weft_numbers_log(prefix.lookalike_count);
  admit(level, &prefix);
}

static void carry_lookalikes(const WeftWordSearch *search, Prefix *prefix, const WeftLookalikes *undecided,
                             WeftLookalikes *next) {
  const WeftMachine *machine = search->evidence->machine;
  const Prefix *from = &search->prefixes[prefix->parent];
  prefix->first_lookalike = next->count;
  for (size_t i = from->first_lookalike; i < from->first_lookalike + from->lookalike_count; i++) {
    uint32_t other = weft_machine_edge(machine, undecided->at[i].state, machine->edges[prefix->edge].input);
    if (other != WEFT_FSM_NONE && !weft_machine_differ(machine, prefix->edge, other) &&
        machine->edges[other].target != prefix->walk.state)
      weft_lookalikes_push(next, weft_lookalike_step(search, undecided->at[i], other));
  }
}

static Prefix find_best(WeftWordSearch *search, uint32_t place, const WeftLookalikes *lookalikes) {
  const WeftMachine *machine = search->evidence->machine;
  Level level = {.search = search, .undecided = lookalikes, .best.estimate = FLT_MAX};
  WEFT_RESERVE(search->prefixes, search->prefix_capacity, MAX_LENGTH * BEAM + 1);
  search->prefixes[0] = (Prefix){.walk = {weft_evidence_state(search->evidence, place), place, search->now},
                                 .lookalike_count = lookalikes->count};
  weft_map_empty(&search->seen);
  for (size_t length = 0, begin = 0, end = 1; length < MAX_LENGTH && begin < end; length++) {
    size_t prefix_work = search->prefixes[begin].lookalike_count * (machine->edge_count / machine->state_count) + 1;
    level.beam_width = CLAMP(LEVEL_WORK / prefix_work, 1, BEAM);
    level.beam_size = 0;
    for (; begin < end; begin++) {
      uint32_t state = search->prefixes[begin].walk.state;
      for (uint32_t edge = machine->first[state]; edge < machine->first[state + 1]; edge++)
        try_edge(&level, begin, edge);
    }
    WeftLookalikes *next = &search->levels[length % 2];
    next->count = 0;
    for (size_t i = 0; i < level.beam_size; i++) {
      if (level.beam[i].estimate >= level.best.estimate + search->top_worth)
        break;
      carry_lookalikes(search, &level.beam[i], level.undecided, next);
      search->prefixes[end++] = level.beam[i];
    }
    level.undecided = next;
  }
  return level.best;
}

uint32_t weft_lookalike_follow(const WeftWordSearch *search, uint32_t state, WeftLookalike *lookalike,
                               const uint32_t *word) {
  const WeftMachine *machine = search->evidence->machine;
  for (uint32_t length = 0; word[length] != WEFT_FSM_NONE && lookalike->state != state;) {
    uint32_t edge = weft_machine_edge(machine, state, word[length]);
    uint32_t other = weft_machine_edge(machine, lookalike->state, word[length++]);
    if (other == WEFT_FSM_NONE)
      break;
    search->evidence->work++;
    *lookalike = weft_lookalike_step(search, *lookalike, other);
    if (weft_machine_differ(machine, edge, other))
      return length;
    state = machine->edges[edge].target;
  }
  return 0;
}

void weft_word_search(WeftWordSearch *search, uint32_t place, WeftLookalikes *lookalikes, WeftNumbers *words) {
  const WeftMachine *machine = search->evidence->machine;
  uint32_t state = weft_evidence_state(search->evidence, place);
  size_t start = words->count, left = 0;
  Prefix prefix = find_best(search, place, lookalikes);
  if (prefix.estimate == FLT_MAX) {
    weft_separation_word(search->separation, state, lookalikes->at[0].state, words);
  } else {
    for (weft_numbers_push(words, machine->edges[prefix.edge].input); prefix.parent != 0;) {
      prefix = search->prefixes[prefix.parent];
      weft_numbers_push(words, machine->edges[prefix.edge].input);
    }
    weft_numbers_reverse(words, start);
  }
  weft_numbers_push(words, WEFT_FSM_NONE);
  for (size_t i = 0; i < lookalikes->count; i++) {
    WeftLookalike lookalike = lookalikes->at[i];
    if (weft_lookalike_follow(search, state, &lookalike, words->at + start) == 0)
      lookalikes->at[left++] = lookalikes->at[i];
  }
  lookalikes->count = left;
}

void weft_word_search_clear(WeftWordSearch *search) {
  g_free(search->prefixes);
  g_free(search->levels[0].at);
  g_free(search->levels[1].at);
  weft_map_clear(&search->seen);
}
