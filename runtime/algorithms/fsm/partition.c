/* Moore's refinement at Hopcroft's cost. After round k, two states share a part exactly if no word of k inputs
 * separates them. A round looks only at the states with a successor that changed part in the round before. When a
 * part splits, its largest piece keeps the number, so a state changes part at most log n times.
 *
 * The states of part p are members[begin[p]] up to members[end[p]]. */
#include "algorithms/fsm/partition.h"

enum { PLAIN_ROUNDS = 3 };

typedef struct {
  uint64_t hash;
  uint32_t part;
  uint32_t state;
} Signature;

typedef struct {
  WeftPartition *result;
  uint32_t round;
  uint32_t part_count;
  uint32_t *members;
  uint32_t *position;
  uint32_t *begin;
  uint32_t *end;
  WeftNumbers moved;
} Refinement;

#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))

static int compare_signatures(const void *left, const void *right, void *data) {
  const Signature *a = left, *b = right;
  if (a->part != b->part || a->hash != b->hash)
    return a->part != b->part ? ORDER(a->part, b->part) : ORDER(a->hash, b->hash);
  const WeftPartition *partition = data;
  const WeftMachine *machine = partition->machine;
  uint32_t count = machine->first[a->state + 1] - machine->first[a->state];
  int order = ORDER(count, machine->first[b->state + 1] - machine->first[b->state]);
  const WeftEdge *x = machine->edges + machine->first[a->state], *y = machine->edges + machine->first[b->state];
  for (; order == 0 && count > 0; count--, x++, y++)
    order = x->input != y->input     ? ORDER(x->input, y->input)
            : x->output != y->output ? ORDER(x->output, y->output)
                                     : ORDER(partition->part[x->target], partition->part[y->target]);
  return order;
}

static Signature signature(const WeftPartition *partition, uint32_t state) {
  const WeftMachine *machine = partition->machine;
  uint64_t hash = 0;
  for (uint32_t i = machine->first[state]; i < machine->first[state + 1]; i++) {
    const WeftEdge *edge = &machine->edges[i];
    hash = weft_numbers_mix(hash + edge->input, weft_map_key(edge->output, partition->part[edge->target]));
  }
  return (Signature){hash, partition->part[state], state};
}

/* Splits one part among its sorted `touched` states and the rest. The new parts are not yet written to the states,
 * as the round's other comparisons need the old ones. */
static void split(Refinement *refinement, const Signature *touched, size_t count) {
  uint32_t part = touched->part, begin = refinement->begin[part], end = refinement->end[part];
  g_auto(WeftNumbers) cuts = {0};
  for (size_t i = 0; i < count; i++) {
    uint32_t state = touched[i].state, displaced = refinement->members[begin + i];
    refinement->members[refinement->position[state]] = displaced;
    refinement->position[displaced] = refinement->position[state];
    refinement->members[begin + i] = state;
    refinement->position[state] = begin + i;
    if (i == 0 || compare_signatures(&touched[i - 1], &touched[i], refinement->result) != 0)
      weft_numbers_push(&cuts, begin + i);
  }
  if (begin + count < end)
    weft_numbers_push(&cuts, begin + count);
  weft_numbers_push(&cuts, end);
  size_t largest = 0;
  for (size_t i = 1; i + 1 < cuts.count; i++)
    if (cuts.at[i + 1] - cuts.at[i] > cuts.at[largest + 1] - cuts.at[largest])
      largest = i;
  for (size_t i = 0; i + 1 < cuts.count; i++) {
    uint32_t piece = i == largest ? part : refinement->part_count++;
    refinement->begin[piece] = cuts.at[i];
    refinement->end[piece] = cuts.at[i + 1];
    if (i != largest) {
      refinement->result->parent[piece] = part;
      refinement->result->birth[piece] = refinement->round;
    }
  }
}

static void refine(Refinement *refinement, Signature *touched, size_t count) {
  uint32_t first_new = refinement->part_count;
  g_qsort_with_data(touched, count, sizeof *touched, compare_signatures, refinement->result);
  for (size_t start = 0, end = 0; start < count; start = end) {
    while (end < count && touched[end].part == touched[start].part)
      end++;
    split(refinement, touched + start, end - start);
  }
  refinement->moved.count = 0;
  for (uint32_t part = first_new; part < refinement->part_count; part++)
    for (uint32_t i = refinement->begin[part]; i < refinement->end[part]; i++) {
      refinement->result->part[refinement->members[i]] = part;
      weft_numbers_push(&refinement->moved, refinement->members[i]);
    }
}

static void number_blocks(WeftPartition *partition) {
  uint32_t states = partition->machine->state_count;
  g_autofree uint32_t *number = weft_numbers_none(states);
  for (uint32_t state = 0; state < states; state++) {
    if (number[partition->part[state]] == WEFT_FSM_NONE)
      number[partition->part[state]] = partition->block_count++;
    partition->block[state] = number[partition->part[state]];
  }
}

WeftPartition *weft_partition_new(const WeftMachine *machine) {
  uint32_t states = machine->state_count;
  WeftPartition *partition = g_new(WeftPartition, 1);
  *partition = (WeftPartition){.machine = machine,
                               .block = g_new(uint32_t, states),
                               .part = g_new0(uint32_t, states),
                               .parent = g_new0(uint32_t, states),
                               .birth = g_new0(uint32_t, states)};
  g_autofree uint32_t *members = g_new(uint32_t, states), *position = g_new(uint32_t, states);
  g_autofree uint32_t *begin = g_new0(uint32_t, states), *end = g_new0(uint32_t, states);
  g_autofree uint32_t *touched_in = g_new0(uint32_t, states);
  g_autofree Signature *touched = g_new(Signature, states);
  g_auto(WeftGroups) incoming = {0};
  Refinement refinement = {partition, 1, 1, members, position, begin, end, {0}};
  end[0] = states;
  for (uint32_t state = 0; state < states; state++) {
    members[state] = position[state] = state;
    touched[state] = signature(partition, state);
  }
  refine(&refinement, touched, states);
  while (refinement.moved.count > 0 && refinement.part_count < states) {
    size_t count = 0;
    /* Most machines are done in a few rounds, which are cheaper than listing the edges by target. */
    if (++refinement.round <= PLAIN_ROUNDS) {
      for (uint32_t state = 0; state < states; state++)
        if (end[partition->part[state]] - begin[partition->part[state]] > 1)
          touched[count++] = signature(partition, state);
      refine(&refinement, touched, count);
      continue;
    }
    if (!incoming.first)
      incoming = weft_machine_incoming(machine);
    for (size_t i = 0; i < refinement.moved.count; i++)
      for (uint32_t at = incoming.first[refinement.moved.at[i]]; at < incoming.first[refinement.moved.at[i] + 1];
           at++) {
        uint32_t state = machine->source[incoming.item[at]], part = partition->part[state];
        if (end[part] - begin[part] > 1 && touched_in[state] != refinement.round) {
          touched_in[state] = refinement.round;
          touched[count++] = signature(partition, state);
        }
      }
    refine(&refinement, touched, count);
  }
  weft_numbers_clear(&refinement.moved);
  number_blocks(partition);
  return partition;
}

void weft_partition_free(WeftPartition *partition) {
  if (!partition)
    return;
  g_free(partition->block);
  g_free(partition->part);
  g_free(partition->parent);
  g_free(partition->birth);
  g_free(partition);
}

uint32_t weft_partition_distance(const WeftPartition *partition, uint32_t a, uint32_t b) {
  uint32_t distance = WEFT_FSM_NONE;
  for (uint32_t x = partition->part[a], y = partition->part[b]; x != y;) {
    uint32_t *younger = x > y ? &x : &y;
    distance = partition->birth[*younger];
    *younger = partition->parent[*younger];
  }
  return distance;
}

uint64_t weft_partition_effort(const WeftPartition *partition) {
  g_autofree uint32_t *last_split = g_memdup2(partition->birth, partition->block_count * sizeof *last_split);
  for (uint32_t part = 1; part < partition->block_count; part++)
    last_split[partition->parent[part]] = partition->birth[part];
  uint64_t effort = 0;
  for (uint32_t part = 0; part < partition->block_count; part++)
    effort += last_split[part];
  return effort;
}

void weft_partition_separate(const WeftPartition *partition, uint32_t a, uint32_t b, WeftNumbers *inputs) {
  const WeftMachine *machine = partition->machine;
  for (uint32_t left = weft_partition_distance(partition, a, b);; left--) {
    for (uint32_t i = machine->first[a], j = machine->first[b];; i++, j++) {
      uint32_t input = i < machine->first[a + 1] ? machine->edges[i].input : WEFT_FSM_NONE;
      uint32_t other = j < machine->first[b + 1] ? machine->edges[j].input : WEFT_FSM_NONE;
      if (input != other || machine->edges[i].output != machine->edges[j].output) {
        weft_numbers_push(inputs, MIN(input, other));
        return;
      }
      if (weft_partition_distance(partition, machine->edges[i].target, machine->edges[j].target) < left) {
        weft_numbers_push(inputs, input);
        a = machine->edges[i].target;
        b = machine->edges[j].target;
        break;
      }
    }
  }
}
