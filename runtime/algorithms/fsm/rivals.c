/* A beam search, a level for each input. A rival is separated, still in play, or lost to this word because it has
 * merged with the place's own state or lacks the input. */
#include "algorithms/fsm/rivals.h"

#include <float.h>

enum {
  BEAM = 10,
  LEVEL_WORK = 100000, /* stems times inputs times rivals; the beam narrows to stay near it */
  MAX_LENGTH = 100,
};

typedef struct WeftStem {
  uint32_t parent;
  uint32_t edge;
  WeftWalk walk;
  uint32_t lost;
  float debt;
  float outlook;
  size_t first_rival;
  size_t rival_count;
} Stem;

typedef struct {
  WeftWordSearch *search;
  const WeftRivals *playing;
  Stem beam[BEAM];
  size_t beam_size;
  size_t beam_width;
  Stem best;
} Level;

static float further_words(const WeftWordSearch *search, size_t rivals) {
  return rivals ? (search->later + 1) * (1 + search->words_growth * (float)weft_numbers_log(rivals)) : 0;
}

static void admit(Level *level, const Stem *stem) {
  size_t at = level->beam_size;
  level->beam_size = MIN(level->beam_size + 1, level->beam_width);
  for (; at > 0 && stem->outlook < level->beam[at - 1].outlook; at--)
    if (at < level->beam_size)
      level->beam[at] = level->beam[at - 1];
  if (at < level->beam_size)
    level->beam[at] = *stem;
}

static void try_edge(Level *level, uint32_t parent, uint32_t edge) {
  WeftWordSearch *search = level->search;
  const WeftMachine *machine = search->evidence->machine;
  const Stem *from = &search->stems[parent];
  Stem stem = {parent, edge, weft_walk_step(search->evidence, from->walk, edge), from->lost, from->debt, 0, 0, 0};
  const uint8_t *distances = search->distances ? search->distances + stem.walk.state * machine->state_count : NULL;
  uint32_t input = machine->edges[edge].input, farthest = 1;
  uint64_t hash = weft_map_key(stem.walk.state, stem.walk.place);
  bool separates = false;
  search->evidence->work += from->rival_count + 4;
  for (const WeftRival *rival = level->playing->at + from->first_rival, *end = rival + from->rival_count; rival < end;
       rival++) {
    uint32_t other = weft_machine_edge(machine, rival->state, input);
    if (other != WEFT_FSM_NONE && weft_machine_differ(machine, edge, other)) {
      stem.debt += weft_rival_step(search, *rival, other).debt;
      separates = true;
    } else if (other == WEFT_FSM_NONE || machine->edges[other].target == stem.walk.state) {
      stem.lost++;
    } else {
      stem.rival_count++;
      hash += weft_numbers_mix(1, machine->edges[other].target);
      farthest = distances ? MAX(farthest, distances[machine->edges[other].target]) : 1;
    }
  }
  stem.outlook =
      weft_walk_price(search->evidence, stem.walk) + stem.debt + further_words(search, stem.lost + stem.rival_count);
  if (separates && stem.outlook < level->best.outlook)
    level->best = stem;
  float spent = (stem.walk.place == WEFT_FSM_NONE ? stem.walk.cost : 0) + stem.debt + further_words(search, stem.lost);
  if (stem.rival_count == 0 || spent + 1 - search->top_worth >= level->best.outlook ||
      weft_map_add(&search->seen, weft_numbers_mix(hash, stem.lost), 0) != WEFT_FSM_NONE)
    return;
  stem.outlook = stem.walk.cost + stem.debt + further_words(search, stem.lost) + 1.5F * (float)farthest +
                 (float)weft_numbers_log(stem.rival_count);
  admit(level, &stem);
}

static void carry_rivals(const WeftWordSearch *search, Stem *stem, const WeftRivals *playing, WeftRivals *next) {
  const WeftMachine *machine = search->evidence->machine;
  const Stem *from = &search->stems[stem->parent];
  stem->first_rival = next->count;
  for (size_t i = from->first_rival; i < from->first_rival + from->rival_count; i++) {
    uint32_t other = weft_machine_edge(machine, playing->at[i].state, machine->edges[stem->edge].input);
    if (other != WEFT_FSM_NONE && !weft_machine_differ(machine, stem->edge, other) &&
        machine->edges[other].target != stem->walk.state)
      weft_rivals_push(next, weft_rival_step(search, playing->at[i], other));
  }
}

static Stem find_best(WeftWordSearch *search, uint32_t place, const WeftRivals *rivals) {
  const WeftMachine *machine = search->evidence->machine;
  Level level = {.search = search, .playing = rivals, .best.outlook = FLT_MAX};
  WEFT_RESERVE(search->stems, search->stem_capacity, MAX_LENGTH * BEAM + 1);
  search->stems[0] =
      (Stem){.walk = {weft_evidence_state(search->evidence, place), place, search->now}, .rival_count = rivals->count};
  weft_map_empty(&search->seen);
  for (size_t length = 0, begin = 0, end = 1; length < MAX_LENGTH && begin < end; length++) {
    size_t stem_work = search->stems[begin].rival_count * (machine->edge_count / machine->state_count) + 1;
    level.beam_width = CLAMP(LEVEL_WORK / stem_work, 1, BEAM);
    level.beam_size = 0;
    for (; begin < end; begin++) {
      uint32_t state = search->stems[begin].walk.state;
      for (uint32_t edge = machine->first[state]; edge < machine->first[state + 1]; edge++)
        try_edge(&level, begin, edge);
    }
    WeftRivals *next = &search->levels[length % 2];
    next->count = 0;
    for (size_t i = 0; i < level.beam_size; i++) {
      if (level.beam[i].outlook >= level.best.outlook + search->top_worth)
        break;
      carry_rivals(search, &level.beam[i], level.playing, next);
      search->stems[end++] = level.beam[i];
    }
    level.playing = next;
  }
  return level.best;
}

uint32_t weft_rival_follow(const WeftWordSearch *search, uint32_t state, WeftRival *rival, const uint32_t *word) {
  const WeftMachine *machine = search->evidence->machine;
  for (uint32_t length = 0; word[length] != WEFT_FSM_NONE && rival->state != state;) {
    uint32_t edge = weft_machine_edge(machine, state, word[length]);
    uint32_t other = weft_machine_edge(machine, rival->state, word[length++]);
    if (other == WEFT_FSM_NONE)
      break;
    search->evidence->work++;
    *rival = weft_rival_step(search, *rival, other);
    if (weft_machine_differ(machine, edge, other))
      return length;
    state = machine->edges[edge].target;
  }
  return 0;
}

void weft_word_search(WeftWordSearch *search, uint32_t place, WeftRivals *rivals, WeftNumbers *words) {
  const WeftMachine *machine = search->evidence->machine;
  uint32_t state = weft_evidence_state(search->evidence, place);
  size_t start = words->count, left = 0;
  Stem stem = find_best(search, place, rivals);
  if (stem.outlook == FLT_MAX) {
    weft_separation_word(search->separation, state, rivals->at[0].state, words);
  } else {
    for (weft_numbers_push(words, machine->edges[stem.edge].input); stem.parent != 0;) {
      stem = search->stems[stem.parent];
      weft_numbers_push(words, machine->edges[stem.edge].input);
    }
    weft_numbers_reverse(words, start);
  }
  weft_numbers_push(words, WEFT_FSM_NONE);
  for (size_t i = 0; i < rivals->count; i++) {
    WeftRival rival = rivals->at[i];
    if (weft_rival_follow(search, state, &rival, words->at + start) == 0)
      rivals->at[left++] = rivals->at[i];
  }
  rivals->count = left;
}

void weft_word_search_clear(WeftWordSearch *search) {
  g_free(search->stems);
  g_free(search->levels[0].at);
  g_free(search->levels[1].at);
  weft_map_clear(&search->seen);
}
