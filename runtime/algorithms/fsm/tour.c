/* Greedy: take an untaken edge where the test stands, else search breadth first for the nearest one. `next_edge` only
 * moves forwards, so looking for untaken edges costs one pass in all. */
#include "algorithms/fsm/tour.h"

typedef struct {
  const WeftMachine *machine;
  bool *taken;
  uint32_t *next_edge; /* by state: no edge before it is untaken */
  uint32_t *reached_by;
  uint32_t *reached_in; /* by state: the last search that reached it */
  uint32_t search;
  WeftNumbers queue;
} Tour;

static void mark_taken(const WeftMachine *machine, const WeftNumbers *words, bool *taken) {
  uint32_t state = 0;
  for (size_t i = 0; i < words->count; i++) {
    if (words->at[i] == WEFT_FSM_NONE) {
      state = 0;
      continue;
    }
    uint32_t edge = weft_machine_edge(machine, state, words->at[i]);
    taken[edge] = true;
    state = machine->edges[edge].target;
  }
}

static bool has_untaken(Tour *tour, uint32_t state) {
  uint32_t *edge = &tour->next_edge[state];
  while (*edge < tour->machine->first[state + 1] && tour->taken[*edge])
    ++*edge;
  return *edge < tour->machine->first[state + 1];
}

/* An untaken edge of `state`, if possible one that leads to more of them. */
static uint32_t choose_edge(Tour *tour, uint32_t state) {
  enum { CONSIDERED = 64 };
  const WeftMachine *machine = tour->machine;
  uint32_t best = tour->next_edge[state], end = MIN(machine->first[state + 1], best + CONSIDERED);
  for (uint32_t edge = end; edge-- > tour->next_edge[state];) {
    if (tour->taken[edge])
      continue;
    if (machine->edges[edge].target == state)
      return edge;
    if (has_untaken(tour, machine->edges[edge].target))
      best = edge;
  }
  return best;
}

/* Appends a shortest way, of at most `limit` inputs, to a state with an untaken edge, and returns that state. */
static uint32_t go_to_nearest(Tour *tour, uint32_t from, uint32_t limit, WeftNumbers *made) {
  const WeftMachine *machine = tour->machine;
  tour->queue.count = 0;
  tour->reached_in[from] = ++tour->search;
  weft_numbers_push(&tour->queue, from);
  for (size_t next = 0, level_end = 1; next < tour->queue.count; next++) {
    if (next == level_end) {
      level_end = tour->queue.count;
      if (--limit == 0)
        break;
    }
    uint32_t state = tour->queue.at[next];
    for (uint32_t edge = machine->first[state]; edge < machine->first[state + 1]; edge++) {
      uint32_t target = machine->edges[edge].target;
      if (tour->reached_in[target] == tour->search)
        continue;
      tour->reached_in[target] = tour->search;
      tour->reached_by[target] = edge;
      weft_numbers_push(&tour->queue, target);
      if (!has_untaken(tour, target))
        continue;
      size_t start = made->count;
      for (uint32_t at = target; at != from; at = machine->source[tour->reached_by[at]])
        weft_numbers_push(made, machine->edges[tour->reached_by[at]].input);
      weft_numbers_reverse(made, start);
      return target;
    }
  }
  return WEFT_FSM_NONE;
}

void weft_tour_complete(const WeftMachine *machine, const WeftNumbers *given, bool avoid_resets, WeftNumbers *made) {
  uint32_t states = machine->state_count;
  g_autofree bool *taken = g_new0(bool, machine->edge_count + 1);
  g_autofree uint32_t *next_edge = g_memdup2(machine->first, states * sizeof *next_edge);
  g_autofree uint32_t *reached_by = g_new(uint32_t, states), *reached_in = g_new0(uint32_t, states);
  Tour tour = {machine, taken, next_edge, reached_by, reached_in, 0, {0}};
  mark_taken(machine, given, taken);
  mark_taken(machine, made, taken);
  /* States are numbered breadth first, so after a reset `shallowest` is nearest, and the way there is all taken. */
  for (uint32_t shallowest = 0, state = WEFT_FSM_NONE;;) {
    while (shallowest < states && !has_untaken(&tour, shallowest))
      shallowest++;
    if (state != WEFT_FSM_NONE && !has_untaken(&tour, state)) {
      state = shallowest == states
                  ? WEFT_FSM_NONE
                  : go_to_nearest(&tour, state, avoid_resets ? states : machine->depth[shallowest] + 1, made);
      if (state == WEFT_FSM_NONE)
        weft_numbers_push(made, WEFT_FSM_NONE);
    }
    if (shallowest == states)
      break;
    if (state == WEFT_FSM_NONE) {
      state = shallowest;
      weft_machine_access(machine, state, made);
    }
    uint32_t edge = choose_edge(&tour, state);
    taken[edge] = true;
    weft_numbers_push(made, machine->edges[edge].input);
    state = machine->edges[edge].target;
  }
  weft_numbers_clear(&tour.queue);
}
