/* A mutant acts as the machine does until a test first takes the first edge of its path, so it is run only from
 * those steps on. Where it lacks an input that the machine has, it could do anything, and nothing more is concluded. */
#include "algorithms/fsm/mutation.h"

typedef struct {
  const WeftMachine *machine;
  const WeftMutationOptions *options;
  WeftMutationScore *score;
  uint32_t *steps;       /* the tests as edges */
  WeftGroups first_uses; /* by edge: the steps at which a test first takes it */
  WeftMutant mutant;
  GRand *random;
  WeftMap seen;
  WeftNumbers visits;
} Trial;

typedef enum { AGREES, DIFFERS, UNDEFINED } Verdict;

/* Moves the mutant from `*state` by the input of the machine's `edge`. */
static Verdict move(const Trial *trial, uint32_t *state, uint32_t edge) {
  const WeftMachine *machine = trial->machine;
  const WeftMutant *mutant = &trial->mutant;
  uint32_t position = *state < machine->state_count ? 0 : *state - machine->state_count + 1;
  uint32_t original = position ? machine->source[mutant->path.at[position]] : *state;
  uint32_t own = weft_machine_edge(machine, original, machine->edges[edge].input);
  if (own == WEFT_FSM_NONE)
    return UNDEFINED;
  if (own != mutant->path.at[position])
    *state = machine->edges[own].target;
  else if (position + 1 < mutant->path.count)
    *state = machine->state_count + position;
  else if (mutant->wrong_target != WEFT_FSM_NONE)
    *state = mutant->wrong_target;
  else
    return DIFFERS;
  return weft_machine_differ(machine, own, edge) ? DIFFERS : AGREES;
}

static bool is_killed(const Trial *trial) {
  uint32_t entry = trial->mutant.path.at[0];
  for (uint32_t i = trial->first_uses.first[entry]; i < trial->first_uses.first[entry + 1]; i++) {
    uint32_t state = trial->machine->source[entry];
    Verdict verdict = AGREES;
    for (size_t step = trial->first_uses.item[i]; verdict == AGREES && trial->steps[step] != WEFT_FSM_NONE; step++)
      verdict = move(trial, &state, trial->steps[step]);
    if (verdict == DIFFERS)
      return true;
  }
  return false;
}

/* Searches the pairs of states breadth first for a test that would kill the mutant. */
static bool find_witness(Trial *trial) {
  enum { EDGE, MUTANT_STATE, PARENT, FIELDS };
  const WeftMachine *machine = trial->machine;
  WeftNumbers *visits = &trial->visits, *witness = &trial->mutant.witness;
  uint32_t start = machine->source[trial->mutant.path.at[0]];
  weft_map_empty(&trial->seen);
  visits->count = witness->count = 0;
  for (uint32_t at = WEFT_FSM_NONE, state = start, other = start;;) {
    for (uint32_t edge = machine->first[state]; edge < machine->first[state + 1]; edge++) {
      uint32_t next = other, target = machine->edges[edge].target;
      Verdict verdict = move(trial, &next, edge);
      if (verdict == DIFFERS) {
        weft_machine_access(machine, start, witness);
        size_t length = witness->count;
        for (weft_numbers_push(witness, machine->edges[edge].input); at != WEFT_FSM_NONE; at = visits->at[at + PARENT])
          weft_numbers_push(witness, machine->edges[visits->at[at + EDGE]].input);
        weft_numbers_reverse(witness, length);
        return true;
      }
      /* Once both are in one state again, they can only part as they did before. */
      if (verdict == AGREES && next != target &&
          weft_map_add(&trial->seen, weft_map_key(target, next), 0) == WEFT_FSM_NONE) {
        weft_numbers_push(visits, edge);
        weft_numbers_push(visits, next);
        weft_numbers_push(visits, at);
      }
    }
    at = at == WEFT_FSM_NONE ? 0 : at + FIELDS;
    if (at == visits->count)
      return false;
    state = machine->edges[visits->at[at + EDGE]].target;
    other = visits->at[at + MUTANT_STATE];
  }
}

static void judge(Trial *trial, WeftFaultKind kind, uint32_t wrong_target) {
  WeftMutationScore *score = trial->score;
  trial->mutant.wrong_target = wrong_target;
  if (is_killed(trial)) {
    score->kinds[kind].killed++;
  } else if (!find_witness(trial)) {
    score->kinds[kind].equivalent++;
  } else if (score->kinds[kind].survived++ < trial->options->survivor_limit) {
    g_array_append_val(score->survivors, trial->mutant);
    trial->mutant = (WeftMutant){0};
  }
}

static void start_path(Trial *trial, uint32_t edge) {
  trial->mutant.path.count = 0;
  weft_numbers_push(&trial->mutant.path, edge);
}

static uint32_t draw(Trial *trial, uint32_t count) {
  return g_rand_int_range(trial->random, 0, (int32_t)count);
}

/* The `index`th state other than the edge's target. */
static uint32_t other_state(const WeftMachine *machine, uint32_t edge, uint32_t index) {
  return index + (index >= machine->edges[edge].target);
}

static void try_single_faults(Trial *trial) {
  const WeftMachine *machine = trial->machine;
  for (uint32_t edge = 0; edge < machine->edge_count; edge++) {
    start_path(trial, edge);
    judge(trial, WEFT_FAULT_OUTPUT, WEFT_FSM_NONE);
  }
  uint32_t others = machine->state_count - 1;
  uint64_t all = (uint64_t)machine->edge_count * others;
  bool sampled = trial->score->kinds[WEFT_FAULT_TARGET].sampled = all > trial->options->sample;
  for (uint64_t i = 0; i < MIN(all, trial->options->sample); i++) {
    uint32_t edge = sampled ? draw(trial, machine->edge_count) : i / others;
    start_path(trial, edge);
    judge(trial, WEFT_FAULT_TARGET, other_state(machine, edge, sampled ? draw(trial, others) : i % others));
  }
}

static void try_extra_states(Trial *trial) {
  const WeftMachine *machine = trial->machine;
  trial->score->kinds[WEFT_FAULT_EXTRA_STATE].sampled = true;
  for (uint64_t i = 0; i < trial->options->sample; i++) {
    uint32_t edge = draw(trial, machine->edge_count), copies = 0;
    start_path(trial, edge);
    for (uint32_t wanted = 1 + draw(trial, trial->options->extra_states); copies < wanted; copies++) {
      const uint32_t *edges = &machine->first[machine->edges[edge].target];
      if (edges[0] == edges[1])
        break;
      edge = edges[0] + draw(trial, edges[1] - edges[0]);
      weft_numbers_push(&trial->mutant.path, edge);
    }
    uint32_t others = machine->state_count + copies - 1;
    if (copies > 0)
      judge(trial, WEFT_FAULT_EXTRA_STATE,
            draw(trial, 4) ? other_state(machine, edge, draw(trial, others)) : WEFT_FSM_NONE);
  }
}

static void index_tests(Trial *trial, const WeftNumbers *words) {
  const WeftMachine *machine = trial->machine;
  g_autofree uint32_t *last_test = weft_numbers_none(machine->edge_count), *keys = g_new(uint32_t, words->count + 1);
  uint32_t state = 0, test = 0;
  for (size_t i = 0; i < words->count; i++) {
    uint32_t edge = words->at[i] == WEFT_FSM_NONE ? WEFT_FSM_NONE : weft_machine_edge(machine, state, words->at[i]);
    trial->steps[i] = edge;
    keys[i] = machine->edge_count;
    if (edge == WEFT_FSM_NONE) {
      state = 0;
      test++;
      continue;
    }
    if (last_test[edge] != test)
      keys[i] = edge;
    last_test[edge] = test;
    state = machine->edges[edge].target;
  }
  trial->first_uses = weft_groups_new(keys, 1, words->count, machine->edge_count + 1);
}

static void clear_mutant(void *data) {
  WeftMutant *mutant = data;
  weft_numbers_clear(&mutant->path);
  weft_numbers_clear(&mutant->witness);
}

void weft_mutation_score(const WeftMachine *machine, const WeftNumbers *words, const WeftMutationOptions *options,
                         WeftMutationScore *score) {
  g_autoptr(GRand) random = g_rand_new_with_seed(options->seed);
  *score = (WeftMutationScore){.survivors = g_array_new(FALSE, FALSE, sizeof(WeftMutant))};
  g_array_set_clear_func(score->survivors, clear_mutant);
  g_autofree uint32_t *steps = weft_numbers_none(words->count);
  Trial trial = {.machine = machine, .steps = steps, .options = options, .score = score, .random = random};
  index_tests(&trial, words);
  try_single_faults(&trial);
  if (options->extra_states > 0 && machine->edge_count > 0)
    try_extra_states(&trial);
  clear_mutant(&trial.mutant);
  weft_numbers_clear(&trial.visits);
  weft_groups_clear(&trial.first_uses);
  weft_map_clear(&trial.seen);
}

void weft_mutation_score_clear(WeftMutationScore *score) {
  g_clear_pointer(&score->survivors, g_array_unref);
}
