/* A breadth-first search backwards from the pairs that one input separates. */
#include "algorithms/fsm/separation.h"

enum { DENSE_PAIR_LIMIT = 4000000, SPARSE_PAIR_LIMIT = 200000, SPARSE_PAIRS_PER_EDGE = 16, WORK_PER_PAIR = 64 };

typedef struct {
  WeftSeparation *result;
  size_t pair_limit;
  int64_t work_left;
} Search;

bool weft_machine_is_dense(const WeftMachine *machine) {
  return (uint64_t)machine->state_count * machine->input_count <= 4 * (uint64_t)machine->edge_count;
}

static uint64_t pair_key(uint32_t a, uint32_t b) {
  return weft_map_key(MIN(a, b), MAX(a, b));
}

static bool within_limits(const Search *search) {
  return search->result->pair_count <= search->pair_limit && search->work_left >= 0;
}

static void add_sources(Search *search, uint32_t edge, uint32_t other) {
  WeftSeparation *separation = search->result;
  const WeftMachine *machine = separation->machine;
  WeftStatePair pair = {machine->source[edge], machine->source[other], machine->edges[edge].input};
  search->work_left--;
  if (weft_map_add(&separation->index, pair_key(pair.a, pair.b), separation->pair_count) != WEFT_FSM_NONE)
    return;
  WEFT_RESERVE(separation->pairs, separation->pair_capacity, separation->pair_count + 1);
  separation->pairs[separation->pair_count++] = pair;
}

static int compare_labels(const void *a, const void *b, void *data) {
  const WeftEdge *edges = data, *x = &edges[*(const uint32_t *)a], *y = &edges[*(const uint32_t *)b];
  uint64_t left = weft_map_key(x->input, x->output), right = weft_map_key(y->input, y->output);
  return (left > right) - (left < right);
}

static void add_direct_pairs(Search *search) {
  const WeftMachine *machine = search->result->machine;
  const WeftEdge *edges = machine->edges;
  uint32_t count = machine->edge_count;
  g_autofree uint32_t *sorted = g_new(uint32_t, count + 1);
  for (uint32_t edge = 0; edge < count; edge++)
    sorted[edge] = edge;
  g_qsort_with_data(sorted, count, sizeof *sorted, compare_labels, machine->edges);
  for (uint32_t i = 0, next_label = 0; i < count && within_limits(search); i++) {
    while (next_label < count && compare_labels(&sorted[i], &sorted[next_label], machine->edges) >= 0)
      next_label++;
    for (uint32_t j = next_label; j < count && edges[sorted[j]].input == edges[sorted[i]].input; j++) {
      if (weft_machine_differ(machine, sorted[i], sorted[j]))
        add_sources(search, sorted[i], sorted[j]);
      else
        search->work_left--;
    }
  }
}

static void add_earlier_pairs(Search *search) {
  WeftSeparation *separation = search->result;
  const WeftMachine *machine = separation->machine;
  const WeftEdge *edges = machine->edges;
  g_auto(WeftGroups) incoming = weft_machine_incoming(machine);
  const uint32_t *first = incoming.first, *item = incoming.item;
  for (uint32_t state = 0; state < machine->state_count; state++)
    g_qsort_with_data(incoming.item + first[state], first[state + 1] - first[state], sizeof *item, compare_labels,
                      machine->edges);
  for (size_t next = 0; next < separation->pair_count && within_limits(search); next++) {
    if (weft_separation_missing(separation) == 0)
      return;
    WeftStatePair pair = separation->pairs[next];
    uint32_t start = first[pair.b], end = first[pair.b + 1];
    for (uint32_t i = first[pair.a]; i < first[pair.a + 1] && within_limits(search); i++) {
      while (start < end && edges[item[start]].input < edges[item[i]].input)
        start++;
      for (uint32_t j = start; j < end && edges[item[j]].input == edges[item[i]].input; j++)
        add_sources(search, item[i], item[j]);
    }
  }
}

WeftSeparation *weft_separation_new(const WeftPartition *partition) {
  const WeftMachine *machine = partition->machine;
  WeftSeparation *separation = g_new(WeftSeparation, 1);
  *separation = (WeftSeparation){.machine = machine, .known = true};
  if (weft_machine_is_fully_specified(machine)) {
    separation->partition = partition;
    return separation;
  }
  size_t sparse_limit = SPARSE_PAIR_LIMIT + (size_t)SPARSE_PAIRS_PER_EDGE * machine->edge_count;
  bool all_pairs_fit = weft_separation_missing(separation) <= DENSE_PAIR_LIMIT;
  size_t limit =
      weft_machine_is_dense(machine) && all_pairs_fit ? DENSE_PAIR_LIMIT : MIN(sparse_limit, DENSE_PAIR_LIMIT);
  Search search = {separation, limit, (int64_t)limit * WORK_PER_PAIR};
  add_direct_pairs(&search);
  add_earlier_pairs(&search);
  if (!within_limits(&search)) {
    separation->known = false;
    separation->pair_count = 0;
    weft_map_clear(&separation->index);
  }
  return separation;
}

void weft_separation_free(WeftSeparation *separation) {
  if (!separation)
    return;
  g_free(separation->pairs);
  weft_map_clear(&separation->index);
  g_free(separation);
}

bool weft_separation_holds(const WeftSeparation *separation, uint32_t a, uint32_t b) {
  return separation->partition ? a != b : weft_map_get(&separation->index, pair_key(a, b)) != WEFT_FSM_NONE;
}

uint64_t weft_separation_missing(const WeftSeparation *separation) {
  uint64_t states = separation->machine->state_count;
  return separation->partition ? 0 : states * (states - 1) / 2 - separation->pair_count;
}

void weft_separation_word(const WeftSeparation *separation, uint32_t a, uint32_t b, WeftNumbers *inputs) {
  const WeftMachine *machine = separation->machine;
  if (separation->partition) {
    weft_partition_separate(separation->partition, a, b, inputs);
    return;
  }
  for (;;) {
    uint32_t input = separation->pairs[weft_map_get(&separation->index, pair_key(a, b))].input;
    uint32_t edge = weft_machine_edge(machine, a, input), other = weft_machine_edge(machine, b, input);
    weft_numbers_push(inputs, input);
    if (weft_machine_differ(machine, edge, other))
      return;
    a = machine->edges[edge].target;
    b = machine->edges[other].target;
  }
}
