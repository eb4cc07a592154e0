#include "algorithms/fsm/machine.h"

enum { ROW_STRIDE = sizeof(WeftRow) / sizeof(uint32_t), EDGE_STRIDE = sizeof(WeftEdge) / sizeof(uint32_t) };

static WeftMachine *allocate(size_t states, size_t edges) {
  WeftMachine *machine = g_new0(WeftMachine, 1);
  machine->first = g_new0(uint32_t, states + 1);
  machine->edges = g_new0(WeftEdge, edges + 1);
  machine->source = g_new(uint32_t, edges + 1);
  machine->row = g_new(uint32_t, edges + 1);
  machine->name = g_new0(uint32_t, states + 1);
  machine->entry = weft_numbers_none(states);
  machine->depth = g_new0(uint32_t, states + 1);
  return machine;
}

/* Edges come in the order of their sources. */
static void add_edge(WeftMachine *machine, uint32_t source, WeftEdge edge, uint32_t row) {
  if (edge.target == machine->state_count) {
    machine->entry[edge.target] = machine->edge_count;
    machine->depth[machine->state_count++] = machine->depth[source] + 1;
  }
  machine->source[machine->edge_count] = source;
  machine->row[machine->edge_count] = row;
  machine->edges[machine->edge_count++] = edge;
}

static int compare_inputs(const void *a, const void *b, void *data) {
  const WeftRow *rows = data;
  uint32_t left = rows[*(const uint32_t *)a].input, right = rows[*(const uint32_t *)b].input;
  return (left > right) - (left < right);
}

/* Sorts each state's rows by input, and finds two that disagree. */
static bool sort_rows(const WeftTable *table, WeftGroups *by_source, uint32_t conflict[2]) {
  const WeftRow *rows = table->rows;
  for (size_t state = 0; state < table->states.ends.count; state++) {
    uint32_t *own = by_source->item + by_source->first[state];
    size_t count = by_source->first[state + 1] - by_source->first[state], rising = 1;
    while (rising < count && rows[own[rising - 1]].input < rows[own[rising]].input)
      rising++;
    if (rising >= count)
      continue;
    g_qsort_with_data(own, count, sizeof *own, compare_inputs, table->rows);
    for (size_t i = 1; i < count; i++) {
      const WeftRow *a = &rows[own[i - 1]], *b = &rows[own[i]];
      if (a->input == b->input && (a->output != b->output || a->target != b->target)) {
        conflict[0] = own[i - 1];
        conflict[1] = own[i];
        return false;
      }
    }
  }
  return true;
}

static void number_inputs(WeftMachine *machine, size_t symbols) {
  machine->input = weft_numbers_none(symbols);
  machine->symbol = g_new(uint32_t, symbols + 1);
  for (uint32_t edge = 0; edge < machine->edge_count; edge++)
    machine->input[machine->edges[edge].input] = 0;
  for (uint32_t symbol = 0; symbol < symbols; symbol++)
    if (machine->input[symbol] == 0) {
      machine->input[symbol] = machine->input_count;
      machine->symbol[machine->input_count++] = symbol;
    }
  for (uint32_t edge = 0; machine->input_count < symbols && edge < machine->edge_count; edge++)
    machine->edges[edge].input = machine->input[machine->edges[edge].input];
}

/* The search meets states in no order of memory, so it asks for the rows of those that are soon due. */
static void prefetch_rows(const WeftMachine *machine, uint32_t state, const WeftTable *table,
                          const WeftGroups *by_source) {
  enum { AHEAD = 4, CACHE_LINE = 64 };
  if (state + 3 * AHEAD >= machine->state_count)
    return;
  const uint32_t *due = machine->name + state, *first = by_source->first;
  __builtin_prefetch(&first[due[3 * AHEAD]]);
  __builtin_prefetch(&by_source->item[first[due[2 * AHEAD]]]);
  for (uint32_t i = first[due[AHEAD]]; i < first[due[AHEAD] + 1]; i += CACHE_LINE / sizeof(WeftRow))
    __builtin_prefetch(&table->rows[by_source->item[i]]);
}

WeftMachine *weft_machine_new(const WeftTable *table, const uint32_t *starts, size_t start_count,
                              uint32_t conflict[2]) {
  size_t states = table->states.ends.count;
  g_auto(WeftGroups) by_source =
      weft_groups_new(table->rows ? &table->rows->source : NULL, ROW_STRIDE, table->row_count, states);
  if (!sort_rows(table, &by_source, conflict))
    return NULL;
  WeftMachine *machine = allocate(states, table->row_count);
  g_autofree uint32_t *number = weft_numbers_none(states);
  for (size_t i = 0; i < start_count; i++) {
    number[starts[i]] = machine->state_count;
    machine->name[machine->state_count++] = starts[i];
  }
  for (uint32_t state = 0; state < machine->state_count; state++) {
    uint32_t name = machine->name[state], previous = WEFT_FSM_NONE;
    prefetch_rows(machine, state, table, &by_source);
    for (uint32_t i = by_source.first[name]; i < by_source.first[name + 1]; i++) {
      const WeftRow *row = &table->rows[by_source.item[i]];
      if (row->input == previous)
        continue;
      previous = row->input;
      if (number[row->target] == WEFT_FSM_NONE) {
        number[row->target] = machine->state_count;
        machine->name[machine->state_count] = row->target;
      }
      add_edge(machine, state, (WeftEdge){row->input, row->output, number[row->target]}, by_source.item[i]);
    }
    machine->first[state + 1] = machine->edge_count;
  }
  number_inputs(machine, table->inputs.ends.count);
  machine->output_count = table->outputs.ends.count;
  machine->complete = (uint64_t)machine->state_count * machine->input_count == machine->edge_count;
  if (table->bit_vectors && table->outputs.text && memchr(table->outputs.text, '-', table->outputs.size))
    machine->patterns = &table->outputs;
  return machine;
}

WeftMachine *weft_machine_quotient(const WeftMachine *machine, const uint32_t *block, uint32_t block_count) {
  WeftMachine *quotient = allocate(block_count, machine->edge_count);
  quotient->state_count = 1;
  quotient->input_count = machine->input_count;
  quotient->output_count = machine->output_count;
  quotient->complete = machine->complete;
  quotient->patterns = machine->patterns;
  for (uint32_t state = 0, next = 0; state < machine->state_count; state++) {
    if (block[state] != next)
      continue;
    quotient->name[next] = machine->name[state];
    for (uint32_t edge = machine->first[state]; edge < machine->first[state + 1]; edge++) {
      WeftEdge copy = machine->edges[edge];
      copy.target = block[copy.target];
      add_edge(quotient, next, copy, machine->row[edge]);
    }
    quotient->first[++next] = quotient->edge_count;
  }
  return quotient;
}

void weft_machine_free(WeftMachine *machine) {
  if (!machine)
    return;
  g_free(machine->first);
  g_free(machine->edges);
  g_free(machine->source);
  g_free(machine->row);
  g_free(machine->name);
  g_free(machine->symbol);
  g_free(machine->input);
  g_free(machine->entry);
  g_free(machine->depth);
  g_free(machine);
}

WeftGroups weft_machine_incoming(const WeftMachine *machine) {
  return weft_groups_new(&machine->edges->target, EDGE_STRIDE, machine->edge_count, machine->state_count);
}

void weft_machine_access(const WeftMachine *machine, uint32_t state, WeftNumbers *inputs) {
  size_t start = inputs->count;
  for (; machine->entry[state] != WEFT_FSM_NONE; state = machine->source[machine->entry[state]])
    weft_numbers_push(inputs, machine->edges[machine->entry[state]].input);
  weft_numbers_reverse(inputs, start);
}

bool weft_machine_count_paths(const WeftMachine *machine, double *paths, double *steps) {
  if (machine->complete && machine->edge_count > 0)
    return false;
  g_autofree uint32_t *waiting = g_new0(uint32_t, machine->state_count);
  g_autofree double *paths_to = g_new0(double, machine->state_count), *steps_to = g_new0(double, machine->state_count);
  g_auto(WeftNumbers) order = {0};
  for (uint32_t edge = 0; edge < machine->edge_count; edge++)
    waiting[machine->edges[edge].target]++;
  if (waiting[0] == 0)
    weft_numbers_push(&order, 0);
  *paths = *steps = 0;
  paths_to[0] = 1;
  for (size_t next = 0; next < order.count; next++) {
    uint32_t state = order.at[next];
    if (machine->first[state] == machine->first[state + 1]) {
      *paths += paths_to[state];
      *steps += steps_to[state];
    }
    for (uint32_t edge = machine->first[state]; edge < machine->first[state + 1]; edge++) {
      uint32_t target = machine->edges[edge].target;
      paths_to[target] += paths_to[state];
      steps_to[target] += steps_to[state] + paths_to[state];
      if (--waiting[target] == 0)
        weft_numbers_push(&order, target);
    }
  }
  return order.count == machine->state_count;
}

bool weft_patterns_conflict(const WeftNames *patterns, uint32_t a, uint32_t b) {
  size_t length, other_length;
  const char *left = weft_names_get(patterns, a, &length), *right = weft_names_get(patterns, b, &other_length);
  for (size_t i = 0; i < length && i < other_length; i++)
    if (left[i] != right[i] && left[i] != '-' && right[i] != '-')
      return true;
  return length != other_length;
}
