#include "algorithms/fsm/evidence.h"

static const WeftPlace EMPTY = {WEFT_FSM_NONE, WEFT_FSM_NONE, WEFT_FSM_NONE, WEFT_FSM_NONE, WEFT_FSM_NONE, true};

WeftEvidence *weft_evidence_new(const WeftMachine *machine, const WeftGroups *incoming, const float *worth) {
  uint32_t states = machine->state_count;
  WeftEvidence *evidence = g_new(WeftEvidence, 1);
  *evidence = (WeftEvidence){.machine = machine,
                             .incoming = incoming,
                             .worth = worth,
                             .place_count = states,
                             .below = weft_numbers_none(machine->edge_count),
                             .held = g_new0(uint32_t, machine->edge_count + 1),
                             .listed = g_new0(bool, states),
                             .access = weft_numbers_none(states),
                             .onward = g_new(uint32_t, states),
                             .visited_in = g_new0(uint32_t, states)};
  WEFT_RESERVE(evidence->places, evidence->place_capacity, states);
  for (uint32_t state = 0; state < states; state++) {
    uint32_t edge = machine->entry[state];
    evidence->places[state] = EMPTY;
    if (edge == WEFT_FSM_NONE)
      continue;
    evidence->below[edge] = state;
    evidence->access[state] =
        weft_trails_step(&evidence->tests, evidence->access[machine->source[edge]], machine->edges[edge].input);
  }
  return evidence;
}

void weft_evidence_free(WeftEvidence *evidence) {
  if (!evidence)
    return;
  g_free(evidence->places);
  g_free(evidence->below);
  g_free(evidence->held);
  g_free(evidence->listed);
  g_free(evidence->access);
  g_free(evidence->onward);
  g_free(evidence->visited_in);
  weft_numbers_clear(&evidence->unused_places);
  weft_numbers_clear(&evidence->holding);
  weft_numbers_clear(&evidence->occupied);
  weft_numbers_clear(&evidence->route);
  weft_numbers_clear(&evidence->queue);
  weft_trails_clear(&evidence->tests);
  g_free(evidence);
}

static void attach(WeftEvidence *evidence, uint32_t child, uint32_t parent) {
  WeftPlace *place = &evidence->places[child];
  place->parent = parent;
  place->sibling = evidence->places[parent].child;
  if (weft_evidence_in_basis(evidence, parent))
    evidence->below[place->edge] = child;
  else
    evidence->places[parent].child = child;
}

uint32_t weft_evidence_reserve(WeftEvidence *evidence, uint32_t place, uint32_t edge) {
  uint32_t child = weft_evidence_child(evidence, place, edge);
  if (child != WEFT_FSM_NONE)
    return child;
  child = evidence->unused_places.count ? weft_numbers_pop(&evidence->unused_places) : evidence->place_count++;
  WEFT_RESERVE(evidence->places, evidence->place_capacity, evidence->place_count);
  evidence->places[child] = EMPTY;
  evidence->places[child].edge = edge;
  evidence->places[child].observed = false;
  attach(evidence, child, place);
  return child;
}

/* The edge from the basis that `place` hangs below, or WEFT_FSM_NONE. */
static uint32_t top_edge(const WeftEvidence *evidence, uint32_t place) {
  uint32_t edge = WEFT_FSM_NONE;
  for (; !weft_evidence_in_basis(evidence, place); place = evidence->places[place].parent)
    edge = evidence->places[place].edge;
  return edge;
}

static void leave_test(WeftEvidence *evidence, uint32_t test, uint32_t place) {
  uint32_t edge = top_edge(evidence, place);
  evidence->tests.owner.at[test] = evidence->places[place].waiting;
  evidence->places[place].waiting = test;
  if (edge != WEFT_FSM_NONE && evidence->held[edge]++ == 0)
    weft_numbers_push(&evidence->holding, edge);
  if (edge == WEFT_FSM_NONE && !evidence->listed[place]) {
    evidence->listed[place] = true;
    weft_numbers_push(&evidence->occupied, place);
  }
}

static uint32_t take_test(WeftEvidence *evidence, uint32_t place) {
  uint32_t test = evidence->places[place].waiting, edge = top_edge(evidence, place);
  evidence->places[place].waiting = evidence->tests.owner.at[test];
  if (edge != WEFT_FSM_NONE)
    evidence->held[edge]--;
  return test;
}

static uint32_t start_test(WeftEvidence *evidence, uint32_t state) {
  weft_trails_give(&evidence->tests, WEFT_FSM_NONE, evidence->access[state]);
  evidence->size += evidence->machine->depth[state] + 1;
  return evidence->tests.last.count - 1;
}

static void extend_test(WeftEvidence *evidence, uint32_t test, uint32_t edge) {
  uint32_t *last = &evidence->tests.last.at[test];
  *last = weft_trails_step(&evidence->tests, *last, evidence->machine->edges[edge].input);
  evidence->size++;
}

/* The state whose waiting test comes to `state` most cheaply, along `onward`, or WEFT_FSM_NONE if a reset is better.
 * A test that is taken from elsewhere also costs half of what it was worth there. */
static uint32_t find_test(WeftEvidence *evidence, uint32_t state, float *cost) {
  enum { EDGE_LIMIT = 20000 };
  const WeftMachine *machine = evidence->machine;
  const WeftGroups *incoming = evidence->incoming;
  *cost = 0;
  if (weft_evidence_has_test(evidence, state))
    return state;
  *cost = (float)machine->depth[state] + 1;
  uint32_t best = WEFT_FSM_NONE;
  uint64_t limit = evidence->work + EDGE_LIMIT;
  evidence->queue.count = 0;
  evidence->visited_in[state] = ++evidence->visit;
  weft_numbers_push(&evidence->queue, state);
  float distance = 0;
  for (size_t next = 0, level_end = 0; next < evidence->queue.count && evidence->work < limit; next++) {
    if (next == level_end) {
      level_end = evidence->queue.count;
      distance++;
    }
    if (distance >= *cost)
      break;
    uint32_t target = evidence->queue.at[next];
    evidence->work += incoming->first[target + 1] - incoming->first[target];
    for (uint32_t i = incoming->first[target]; i < incoming->first[target + 1]; i++) {
      uint32_t edge = incoming->item[i], source = machine->source[edge];
      if (evidence->below[edge] != target || evidence->visited_in[source] == evidence->visit)
        continue;
      evidence->visited_in[source] = evidence->visit;
      evidence->onward[source] = edge;
      weft_numbers_push(&evidence->queue, source);
      float price = distance + evidence->worth[source] / 2;
      if (weft_evidence_has_test(evidence, source) && price < *cost) {
        *cost = price;
        best = source;
      }
    }
  }
  return best;
}

static uint32_t fetch_test(WeftEvidence *evidence, uint32_t state) {
  float cost;
  uint32_t at = find_test(evidence, state, &cost);
  if (at == WEFT_FSM_NONE)
    return start_test(evidence, state);
  uint32_t test = take_test(evidence, at);
  for (; at != state; at = evidence->machine->edges[evidence->onward[at]].target)
    extend_test(evidence, test, evidence->onward[at]);
  return test;
}

void weft_evidence_reach(WeftEvidence *evidence, uint32_t place, float *now, float *later) {
  float steps = 0;
  *now = -1;
  for (; !weft_evidence_in_basis(evidence, place); place = evidence->places[place].parent) {
    if (*now < 0 && weft_evidence_has_test(evidence, place))
      *now = steps;
    steps++;
  }
  if (*now < 0) {
    find_test(evidence, place, now);
    *now += steps;
  }
  *later = (float)evidence->machine->depth[place] + 1 + steps;
}

void weft_evidence_observe(WeftEvidence *evidence, uint32_t place, const uint32_t *inputs, size_t length) {
  for (size_t i = 0; i < length; i++)
    place = weft_evidence_reserve(
        evidence, place, weft_machine_edge(evidence->machine, weft_evidence_state(evidence, place), inputs[i]));
  if (evidence->places[place].observed)
    return;
  uint32_t at = place;
  evidence->route.count = 0;
  for (; !weft_evidence_in_basis(evidence, at) && !weft_evidence_has_test(evidence, at);
       at = evidence->places[at].parent) {
    evidence->places[at].observed = true;
    weft_numbers_push(&evidence->route, evidence->places[at].edge);
  }
  uint32_t test = weft_evidence_in_basis(evidence, at) ? fetch_test(evidence, at) : take_test(evidence, at);
  evidence->work += 8 * evidence->route.count;
  while (evidence->route.count > 0)
    extend_test(evidence, test, weft_numbers_pop(&evidence->route));
  leave_test(evidence, test, place);
}

void weft_evidence_add_test(WeftEvidence *evidence, const uint32_t *word) {
  uint32_t test = start_test(evidence, 0), place = 0;
  for (; *word != WEFT_FSM_NONE; word++) {
    uint32_t edge = weft_machine_edge(evidence->machine, weft_evidence_state(evidence, place), *word);
    place = weft_evidence_reserve(evidence, place, edge);
    evidence->places[place].observed = true;
    extend_test(evidence, test, edge);
  }
  leave_test(evidence, test, place);
}

void weft_evidence_prove(WeftEvidence *evidence, uint32_t edge) {
  WeftNumbers *merges = &evidence->queue;
  merges->count = 0;
  weft_numbers_push(merges, evidence->machine->edges[edge].target);
  weft_numbers_push(merges, evidence->below[edge]);
  evidence->below[edge] = evidence->machine->edges[edge].target;
  evidence->held[edge] = 0;
  while (merges->count > 0) {
    uint32_t from = weft_numbers_pop(merges), into = weft_numbers_pop(merges);
    WeftPlace old = evidence->places[from];
    evidence->places[into].observed |= old.observed;
    evidence->work += 8;
    for (uint32_t test = old.waiting, next; test != WEFT_FSM_NONE; test = next) {
      next = evidence->tests.owner.at[test];
      leave_test(evidence, test, into);
    }
    for (uint32_t child = old.child; child != WEFT_FSM_NONE; child = evidence->places[child].sibling) {
      weft_numbers_push(merges, weft_evidence_reserve(evidence, into, evidence->places[child].edge));
      weft_numbers_push(merges, child);
    }
    weft_numbers_push(&evidence->unused_places, from);
  }
}

void weft_evidence_spell(const WeftEvidence *evidence, WeftNumbers *words) {
  for (size_t test = 0; test < evidence->tests.last.count; test++)
    weft_trails_spell(&evidence->tests, evidence->tests.last.at[test], words);
}
