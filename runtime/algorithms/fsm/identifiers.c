/* Harmonised identifiers come from the splitting tree. Where that may leave states together, as in a partial machine,
 * the words go into a forest with a tree for each state, and every separable pair whose trees share no separating word
 * gets a shortest one in both. */
#include "algorithms/fsm/identifiers.h"

#include "algorithms/fsm/splitting.h"
#include "base/error.h"

void weft_family_clear(WeftFamily *family) {
  weft_numbers_clear(&family->symbols);
  g_clear_pointer(&family->start, g_free);
}

uint32_t weft_trails_step(WeftTrails *trails, uint32_t parent, uint32_t input) {
  weft_numbers_push(&trails->parent, parent);
  weft_numbers_push(&trails->input, input);
  return trails->input.count - 1;
}

void weft_trails_give(WeftTrails *trails, uint32_t state, uint32_t last) {
  weft_numbers_push(&trails->owner, state);
  weft_numbers_push(&trails->last, last);
}

void weft_trails_clear(WeftTrails *trails) {
  weft_numbers_clear(&trails->parent);
  weft_numbers_clear(&trails->input);
  weft_numbers_clear(&trails->owner);
  weft_numbers_clear(&trails->last);
}

void weft_trails_spell(const WeftTrails *trails, uint32_t last, WeftNumbers *symbols) {
  size_t start = symbols->count;
  g_assert(last == WEFT_FSM_NONE || trails->input.at != NULL);
  for (; last != WEFT_FSM_NONE; last = trails->parent.at[last])
    weft_numbers_push(symbols, trails->input.at[last]);
  weft_numbers_reverse(symbols, start);
  weft_numbers_push(symbols, WEFT_FSM_NONE);
}

static gboolean refuse_size(GError **error) {
  return weft_fail(error, "limit/machine",
                   "telling these states apart takes more than 100,000,000 inputs in all; "
                   "--method tour covers the transitions without that");
}

static gboolean spell_out(const WeftTrails *trails, uint32_t states, WeftFamily *family, GError **error) {
  g_auto(WeftGroups) by_owner = weft_groups_new(trails->owner.at, 1, trails->owner.count, states);
  weft_family_clear(family);
  family->start = g_new(uint32_t, states);
  for (uint32_t state = 0; state < states; state++) {
    if (family->symbols.count > WEFT_IDENTIFIER_LIMIT + trails->owner.count + states)
      return refuse_size(error);
    family->start[state] = family->symbols.count;
    for (uint32_t i = by_owner.first[state]; i < by_owner.first[state + 1]; i++)
      weft_trails_spell(trails, trails->last.at[by_owner.item[i]], &family->symbols);
    weft_numbers_push(&family->symbols, WEFT_FSM_NONE);
  }
  return TRUE;
}

WeftDemand weft_demand_new(const WeftMachine *machine, uint32_t extra_states) {
  uint32_t states = machine->state_count;
  WeftDemand demand = {g_new(double, states), g_new(double, states)};
  g_autofree double *paths = g_new(double, states), *length = g_new(double, states);
  for (uint32_t state = 0; state < states; state++) {
    demand.uses[state] = 1;
    demand.lead[state] = machine->depth[state];
  }
  /* Until the end, `lead` is the sum over all uses. */
  for (uint32_t level = 0; level <= extra_states; level++) {
    memset(paths, 0, states * sizeof *paths);
    memset(length, 0, states * sizeof *length);
    for (uint32_t edge = 0; edge < machine->edge_count; edge++) {
      uint32_t source = machine->source[edge], target = machine->edges[edge].target;
      if (level > 0 || machine->entry[target] != edge) {
        paths[target] += demand.uses[source];
        length[target] += demand.lead[source] + demand.uses[source];
      }
    }
    memcpy(demand.uses, paths, states * sizeof *paths);
    memcpy(demand.lead, length, states * sizeof *length);
  }
  for (uint32_t state = 0; state < states; state++)
    demand.lead[state] = demand.uses[state] > 0 ? demand.lead[state] / demand.uses[state] : machine->depth[state];
  return demand;
}

void weft_demand_clear(WeftDemand *demand) {
  g_clear_pointer(&demand->uses, g_free);
  g_clear_pointer(&demand->lead, g_free);
}

/* One tree of words for each state. Node s is the root of state s. */
typedef struct {
  uint32_t edge;
  uint32_t trail;
  uint32_t child;
  uint32_t sibling;
} Branch;

typedef struct {
  const WeftMachine *machine;
  WeftTrails *trails;
  Branch *branches;
  size_t count;
  size_t capacity;
  WeftNumbers stack;
} Forest;

static uint32_t find_child(const Forest *forest, uint32_t node, uint32_t input) {
  uint32_t child = forest->branches[node].child;
  while (child != WEFT_FSM_NONE && forest->machine->edges[forest->branches[child].edge].input != input)
    child = forest->branches[child].sibling;
  return child;
}

static uint32_t add_branch(Forest *forest, Branch branch) {
  WEFT_RESERVE(forest->branches, forest->capacity, forest->count + 1);
  forest->branches[forest->count] = branch;
  return forest->count++;
}

static void plant(Forest *forest, uint32_t state, const uint32_t *word) {
  for (uint32_t node = state; *word != WEFT_FSM_NONE; word++) {
    uint32_t child = find_child(forest, node, *word), edge = weft_machine_edge(forest->machine, state, *word);
    if (child == WEFT_FSM_NONE) {
      uint32_t trail = weft_trails_step(forest->trails, forest->branches[node].trail, *word);
      child = add_branch(forest, (Branch){edge, trail, WEFT_FSM_NONE, forest->branches[node].child});
      forest->branches[node].child = child;
    }
    node = child;
    state = forest->machine->edges[edge].target;
  }
}

static bool share_separating_word(Forest *forest, uint32_t a, uint32_t b) {
  const Branch *branches = forest->branches;
  g_assert(branches != NULL);
  for (forest->stack.count = 0;; b = weft_numbers_pop(&forest->stack), a = weft_numbers_pop(&forest->stack)) {
    for (uint32_t child = branches[a].child; child != WEFT_FSM_NONE; child = branches[child].sibling) {
      uint32_t other = find_child(forest, b, forest->machine->edges[branches[child].edge].input);
      if (other == WEFT_FSM_NONE)
        continue;
      if (weft_machine_differ(forest->machine, branches[child].edge, branches[other].edge))
        return true;
      weft_numbers_push(&forest->stack, child);
      weft_numbers_push(&forest->stack, other);
    }
    if (forest->stack.count == 0)
      return false;
  }
}

/* Adds to `family` a word for each separable pair that it does not yet separate. */
static gboolean complete_pairs(const WeftSeparation *separation, WeftFamily *family, GError **error) {
  uint32_t states = separation->machine->state_count;
  g_auto(WeftTrails) trails = {0};
  g_auto(WeftNumbers) word = {0};
  Forest forest = {.machine = separation->machine, .trails = &trails};
  for (uint32_t state = 0; state < states; state++)
    add_branch(&forest, (Branch){WEFT_FSM_NONE, WEFT_FSM_NONE, WEFT_FSM_NONE, WEFT_FSM_NONE});
  for (uint32_t state = 0; state < states; state++)
    for (const uint32_t *at = weft_family_words(family, state); *at != WEFT_FSM_NONE; at = weft_word_next(at))
      plant(&forest, state, at);
  /* Long words go first, as they separate other pairs on their way. */
  for (size_t i = separation->pair_count; i-- > 0;) {
    WeftStatePair pair = separation->pairs[i];
    if (share_separating_word(&forest, pair.a, pair.b))
      continue;
    word.count = 0;
    weft_separation_word(separation, pair.a, pair.b, &word);
    weft_numbers_push(&word, WEFT_FSM_NONE);
    plant(&forest, pair.a, word.at);
    plant(&forest, pair.b, word.at);
  }
  for (uint32_t state = 0; state < states; state++) {
    forest.stack.count = 0;
    weft_numbers_push(&forest.stack, state);
    while (forest.stack.count > 0) {
      const Branch *branch = &forest.branches[weft_numbers_pop(&forest.stack)];
      if (branch->child == WEFT_FSM_NONE && branch->trail != WEFT_FSM_NONE)
        weft_trails_give(&trails, state, branch->trail);
      for (uint32_t child = branch->child; child != WEFT_FSM_NONE; child = forest.branches[child].sibling)
        weft_numbers_push(&forest.stack, child);
    }
  }
  g_free(forest.branches);
  weft_numbers_clear(&forest.stack);
  return spell_out(&trails, states, family, error);
}

/* All that can be had in linear time: each input whose output is not the same in every state. */
static void give_telling_inputs(const WeftMachine *machine, WeftTrails *trails) {
  g_autofree uint32_t *sample = weft_numbers_none(machine->input_count);
  g_autofree bool *telling = g_new0(bool, machine->input_count + 1);
  for (uint32_t edge = 0; edge < machine->edge_count; edge++) {
    uint32_t input = machine->edges[edge].input;
    if (sample[input] == WEFT_FSM_NONE)
      sample[input] = edge;
    telling[input] |= weft_machine_differ(machine, edge, sample[input]);
  }
  for (uint32_t edge = 0; edge < machine->edge_count; edge++)
    if (telling[machine->edges[edge].input])
      weft_trails_give(trails, machine->source[edge],
                       weft_trails_step(trails, WEFT_FSM_NONE, machine->edges[edge].input));
}

gboolean weft_identifiers_harmonised(const WeftSeparation *separation, const WeftDemand *demand, WeftFamily *family,
                                     GError **error) {
  const WeftMachine *machine = separation->machine;
  g_auto(WeftTrails) trails = {0};
  if (separation->partition && weft_partition_effort(separation->partition) > WEFT_IDENTIFIER_LIMIT)
    return refuse_size(error);
  if (weft_machine_is_dense(machine) && !machine->patterns) {
    if (!weft_splitting_identify(separation, demand, &trails))
      return refuse_size(error);
  } else if (!separation->known) {
    give_telling_inputs(machine, &trails);
  }
  return spell_out(&trails, machine->state_count, family, error) &&
         (separation->pair_count == 0 || complete_pairs(separation, family, error));
}

/* Splits every block by the answers to `word`, and gives each state as much of it as took part in that. */
static void refine_by_word(const WeftMachine *machine, const WeftNumbers *word, uint32_t *block, WeftTrails *trails) {
  uint32_t states = machine->state_count, trail = WEFT_FSM_NONE;
  g_autofree uint32_t *current = g_new(uint32_t, states), *needed = weft_numbers_none(states);
  g_autofree uint32_t *old = g_new(uint32_t, states), *split_at = weft_numbers_none(states);
  g_auto(WeftMap) firsts = {0};
  for (uint32_t state = 0; state < states; state++)
    current[state] = state;
  for (size_t i = 0; i < word->count; i++) {
    trail = weft_trails_step(trails, trail, word->at[i]);
    weft_map_empty(&firsts);
    for (uint32_t state = 0; state < states; state++) {
      const WeftEdge *edge = &machine->edges[weft_machine_edge(machine, current[state], word->at[i])];
      uint32_t first = weft_map_add(&firsts, weft_map_key(block[state], edge->output), state);
      current[state] = edge->target;
      old[state] = block[state];
      block[state] = first == WEFT_FSM_NONE ? state : first;
      if (block[state] != old[state])
        split_at[old[state]] = trail;
    }
    for (uint32_t state = 0; state < states; state++)
      if (split_at[old[state]] == trail)
        needed[state] = trail;
  }
  for (uint32_t state = 0; state < states; state++)
    if (needed[state] != WEFT_FSM_NONE)
      weft_trails_give(trails, state, needed[state]);
}

/* Each step takes the longest of the words that separate a state from the first of its block. */
static bool find_characterising_set(const WeftPartition *partition, WeftTrails *trails) {
  const WeftMachine *machine = partition->machine;
  g_autofree uint32_t *block = g_new0(uint32_t, machine->state_count); /* named by its first state */
  g_auto(WeftNumbers) word = {0};
  for (uint64_t size = 0;; word.count = 0) {
    uint32_t hardest = 0, longest = 0;
    for (uint32_t state = 0; state < machine->state_count; state++) {
      uint32_t length = block[state] == state ? 0 : weft_partition_distance(partition, state, block[state]);
      if (length > longest) {
        longest = length;
        hardest = state;
      }
    }
    size += (uint64_t)longest * machine->state_count;
    if (longest == 0 || size > WEFT_IDENTIFIER_LIMIT)
      return longest == 0;
    weft_partition_separate(partition, hardest, block[hardest], &word);
    refine_by_word(machine, &word, block, trails);
  }
}

/* Gives every state the words of all states, less those that are a prefix of another. */
static void unite(const WeftFamily *own, uint32_t states, WeftFamily *all) {
  g_auto(WeftTrails) trails = {0};
  g_auto(WeftMap) steps = {0};
  for (uint32_t state = 0; state < states; state++)
    for (const uint32_t *at = weft_family_words(own, state); *at != WEFT_FSM_NONE; at++)
      for (uint32_t trail = WEFT_FSM_NONE; *at != WEFT_FSM_NONE; at++) {
        uint32_t known = weft_map_add(&steps, weft_map_key(trail, *at), trails.input.count);
        trail = known == WEFT_FSM_NONE ? weft_trails_step(&trails, trail, *at) : known;
      }
  g_autofree bool *continued = g_new0(bool, trails.input.count + 1);
  for (size_t trail = trails.input.count; trail-- > 0;) {
    if (!continued[trail])
      weft_trails_spell(&trails, trail, &all->symbols);
    if (trails.parent.at[trail] != WEFT_FSM_NONE)
      continued[trails.parent.at[trail]] = true;
  }
  weft_numbers_push(&all->symbols, WEFT_FSM_NONE);
  all->start = g_new0(uint32_t, states + 1);
}

gboolean weft_identifiers_characterising(const WeftSeparation *separation, const WeftDemand *demand, WeftFamily *all,
                                         WeftFamily *own, GError **error) {
  uint32_t states = separation->machine->state_count;
  g_auto(WeftTrails) trails = {0};
  if (separation->partition && !find_characterising_set(separation->partition, &trails))
    return refuse_size(error);
  if (!(separation->partition ? spell_out(&trails, states, own, error)
                              : weft_identifiers_harmonised(separation, demand, own, error)))
    return FALSE;
  unite(own, states, all);
  return TRUE;
}
