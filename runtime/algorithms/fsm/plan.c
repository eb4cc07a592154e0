#include "algorithms/fsm/plan.h"

#include "algorithms/fsm/shortest.h"
#include "algorithms/fsm/tour.h"

/* A spanning tree of the edges by which the given words first reach each state, so that those words stand in for as
 * many tests as possible. A state that they miss keeps the last edge of its shortest path. */
static uint32_t *spanning_tree(const WeftMachine *machine, const WeftNumbers *given) {
  uint32_t *entry = weft_numbers_none(machine->state_count), state = 0;
  for (size_t i = 0; i < given->count; i++) {
    uint32_t edge = given->at[i] == WEFT_FSM_NONE ? WEFT_FSM_NONE : weft_machine_edge(machine, state, given->at[i]);
    state = edge == WEFT_FSM_NONE ? 0 : machine->edges[edge].target;
    if (state != 0 && entry[state] == WEFT_FSM_NONE)
      entry[state] = edge;
  }
  for (state = 1; state < machine->state_count; state++)
    if (entry[state] == WEFT_FSM_NONE)
      entry[state] = machine->entry[state];
  return entry;
}

static uint32_t *ways_to_finals(const WeftMachine *machine, const WeftNumbers *finals) {
  uint32_t *exit = weft_numbers_none(machine->state_count);
  g_autofree bool *reached = g_new0(bool, machine->state_count);
  g_auto(WeftGroups) incoming = weft_machine_incoming(machine);
  g_auto(WeftNumbers) queue = {0};
  g_auto(WeftMap) is_final = {0};
  for (size_t i = 0; i < finals->count; i++)
    weft_map_add(&is_final, finals->at[i], 0);
  for (uint32_t state = 0; state < machine->state_count; state++)
    if (weft_map_get(&is_final, machine->name[state]) != WEFT_FSM_NONE) {
      reached[state] = true;
      weft_numbers_push(&queue, state);
    }
  for (size_t next = 0; next < queue.count; next++)
    for (uint32_t i = incoming.first[queue.at[next]]; i < incoming.first[queue.at[next] + 1]; i++) {
      uint32_t source = machine->source[incoming.item[i]];
      if (!reached[source]) {
        reached[source] = true;
        exit[source] = incoming.item[i];
        weft_numbers_push(&queue, source);
      }
    }
  return exit;
}

static double estimate_size(const WeftFamily *family, const WeftDemand *demand, uint32_t states) {
  double size = 0, words = 0, inputs = 0;
  for (uint32_t state = 0; state < states; state++) {
    if (state == 0 || family->start[state] != family->start[state - 1]) {
      const uint32_t *first = weft_family_words(family, state), *word = first;
      for (words = 0; *word != WEFT_FSM_NONE; word = weft_word_next(word))
        words++;
      inputs = (double)(word - first) - words;
    }
    size += demand->uses[state] * (MAX(words, 1) * (demand->lead[state] + 1) + inputs);
  }
  return size;
}

/* The suite's inputs plus resets, or some number above `limit`. */
static uint64_t measure(const WeftPlan *plan, uint64_t limit) {
  g_autoptr(WeftTraversal) traversal = weft_traversal_new(&plan->shape);
  uint64_t size = 0;
  for (WeftTest test; size <= limit && weft_traversal_next(traversal, &test);)
    size += test.length + 1;
  return size;
}

static void try_state_counting(WeftPlan *plan, const WeftSeparation *separation, const WeftPlanOptions *options) {
  uint32_t states = separation->machine->state_count;
  if (options->counting_limit == 0 || !separation->known || states > WEFT_COUNTING_STATE_LIMIT)
    return;
  plan->shape.counting = plan->counting = weft_counting_new(separation, states + options->extra_states);
  uint64_t size = measure(plan, options->counting_limit);
  plan->complete = size <= options->counting_limit;
  if (plan->complete)
    plan->estimate = (double)size;
  else
    plan->shape.counting = NULL;
}

static gboolean plan_traversal(WeftPlan *plan, const WeftSeparation *separation, const WeftPlanOptions *options,
                               const WeftDemand *demand, GError **error) {
  WeftSuiteShape *shape = &plan->shape;
  const WeftMachine *machine = shape->machine;
  if (!(plan->method == WEFT_METHOD_HSI
            ? weft_identifiers_harmonised(separation, demand, &plan->own, error)
            : weft_identifiers_characterising(separation, demand, &plan->all, &plan->own, error)))
    return FALSE;
  shape->inner = plan->method == WEFT_METHOD_HSI ? &plan->own : &plan->all;
  shape->last = plan->method == WEFT_METHOD_W ? &plan->all : &plan->own;
  shape->entry = plan->entry = spanning_tree(machine, &plan->given);
  shape->in_cover = plan->in_cover = g_new(bool, machine->state_count);
  shape->extra_states = options->extra_states;
  for (uint32_t state = 0, blocks = 0; state < machine->state_count; state++) {
    plan->in_cover[state] = shape->block[state] == blocks;
    blocks += plan->in_cover[state];
  }
  plan->estimate = estimate_size(shape->last, demand, separation->machine->state_count);
  if (!plan->complete)
    try_state_counting(plan, separation, options);
  return TRUE;
}

static bool all_separable(const WeftSeparation *separation) {
  return separation->known && weft_separation_missing(separation) == 0;
}

static gboolean plan_checks(WeftPlan *plan, const WeftSeparation *separation, const WeftPlanOptions *options,
                            GError **error) {
  plan->complete = all_separable(separation);
  g_auto(WeftDemand) demand = weft_demand_new(separation->machine, options->extra_states);
  if (plan->method != WEFT_METHOD_SHORTEST)
    return plan_traversal(plan, separation, options, &demand, error);
  return weft_shortest_design(separation, &demand, options, &plan->made);
}

/* `shortest` fails without an error. */
static WeftPlan *plan_by(WeftMethod method, WeftReduction *reduction, const WeftPlanOptions *options, GError **error) {
  const WeftMachine *machine = reduction->machine;
  g_autoptr(WeftPlan) plan = g_new0(WeftPlan, 1);
  plan->method = method;
  for (size_t i = 0; i < options->given->count; i++)
    weft_numbers_push(&plan->given, options->given->at[i]);
  if (options->finals)
    plan->exit = ways_to_finals(machine, options->finals);
  plan->shape = (WeftSuiteShape){.machine = machine,
                                 .given = &plan->given,
                                 .made = &plan->made,
                                 .block = reduction->partition->block,
                                 .exit = plan->exit};
  if (plan->method != WEFT_METHOD_TOUR && !plan_checks(plan, weft_reduction_separation(reduction), options, error))
    return NULL;
  if (!plan->shape.entry) {
    /* After `shortest`, this takes the edges of states that were merged away. */
    weft_tour_complete(machine, &plan->given, options->finals != NULL, &plan->made);
    plan->estimate = (double)(plan->made.count + plan->given.count);
  }
  return g_steal_pointer(&plan);
}

WeftPlan *weft_plan_new(WeftReduction *reduction, const WeftPlanOptions *options, GError **error) {
  if (options->method != WEFT_METHOD_SHORTEST)
    return plan_by(options->method, reduction, options, error);
  g_autoptr(WeftPlan) standard = plan_by(WEFT_METHOD_HSI, reduction, options, error);
  if (!standard)
    return NULL;
  standard->fallback = WEFT_FALLBACK_INSEPARABLE;
  if (all_separable(weft_reduction_separation(reduction))) {
    g_autoptr(WeftPlan) designed = plan_by(WEFT_METHOD_SHORTEST, reduction, options, NULL);
    uint64_t size = designed ? measure(designed, UINT64_MAX) : 0;
    if (designed && measure(standard, size) >= size)
      return g_steal_pointer(&designed);
    standard->fallback = designed ? WEFT_FALLBACK_LONGER : WEFT_FALLBACK_TOO_LARGE;
  }
  return g_steal_pointer(&standard);
}

void weft_plan_free(WeftPlan *plan) {
  if (!plan)
    return;
  weft_counting_free(plan->counting);
  weft_family_clear(&plan->own);
  weft_family_clear(&plan->all);
  weft_numbers_clear(&plan->given);
  weft_numbers_clear(&plan->made);
  g_free(plan->entry);
  g_free(plan->exit);
  g_free(plan->in_cover);
  g_free(plan);
}
