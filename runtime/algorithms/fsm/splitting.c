/* A node of the tree is a set of states that have answered one word alike, each with the state that the word led it
 * to. It is split by a further word whose last input draws different outputs. The word may merge states; those stay
 * together to a leaf, and there start a new round from where they began, which gives each of them one more word.
 * Any two states thus share the word up to the node that parts them: the identifiers are harmonised.
 *
 * The aim is the length of the suite. An input costs as often as its states are identified, and a new round costs
 * the way there as well. Candidate words are ranked by an estimate of that; while work allows, the best few are
 * judged by finishing their subtrees. */
#include "algorithms/fsm/splitting.h"

#include <float.h>

enum {
  CANDIDATES = 8,
  SEARCH_WORK = 40000,         /* members times inputs that the search for one word may visit */
  LOOKAHEAD_WORK = 6000000,    /* the same for all finished subtrees together */
  LOOKAHEAD_EDGE_LIMIT = 6000, /* larger machines would spend it all on their first nodes */
  FEW_MEMBERS = 8,
  PREFETCHED = 16,
};

#define INPUTS_PER_HALVING 0.7
#define ROUNDS_PER_HALVING 0.35

typedef struct {
  uint32_t state;
  uint32_t current;
  uint32_t output;
  float uses;
  float round_cost;
} Member;

typedef struct {
  uint32_t begin;
  uint32_t end;
  uint32_t trail;
  uint32_t round_size; /* of the set that began this round */
} Node;

/* A word that splits nothing yet. Its members' states are at currents[index * members]. */
typedef struct {
  uint32_t parent;
  uint32_t input;
  uint32_t length;
  double bound; /* no word that starts so costs less */
} Prefix;

typedef struct {
  double estimate;
  uint32_t prefix;
  uint32_t input;
} Candidate;

typedef struct {
  uint32_t size;
  double uses;
  double round_cost;
} Tally;

typedef struct {
  const WeftSeparation *separation;
  const WeftMachine *machine;
  uint64_t work;
  uint64_t lookahead_work;
  uint64_t recorded;
  Prefix *prefixes;
  size_t prefix_count;
  size_t prefix_capacity;
  WeftNumbers currents;
  WeftMap seen;
  WeftMap merged[32]; /* by the logarithm of a node's size, so that a small node stays in the cache */
  WeftNumbers outputs;
  WeftEdge *steps;  /* by member */
  Tally *by_output; /* the last is for an undefined input */
  Tally *by_target;
} Builder;

typedef struct {
  Node *at;
  size_t count;
  size_t capacity;
} Nodes;

static inline WeftEdge step(const WeftMachine *machine, uint32_t state, uint32_t input) {
  uint32_t edge = weft_machine_edge(machine, state, input);
  return edge == WEFT_FSM_NONE ? (WeftEdge){input, machine->output_count, state} : machine->edges[edge];
}

/* The first member whose step has the same output and target as that of member i, or WEFT_FSM_NONE. */
static uint32_t merged_with(Builder *builder, size_t count, uint32_t i) {
  const WeftEdge *steps = builder->steps;
  WeftMap *merged = &builder->merged[g_bit_storage(count) - 1];
  if (i + PREFETCHED < count)
    weft_map_prefetch(merged, weft_map_key(steps[i + PREFETCHED].output, steps[i + PREFETCHED].target));
  if (count > FEW_MEMBERS)
    return weft_map_add(merged, weft_map_key(steps[i].output, steps[i].target), i);
  for (uint32_t j = 0; j < i; j++)
    if (steps[j].target == steps[i].target && steps[j].output == steps[i].output)
      return j;
  return WEFT_FSM_NONE;
}

typedef struct {
  bool splits;
  bool defined;
  bool alive;       /* some members are still in different states */
  double merging;   /* the cost of the further rounds */
  double splitting; /* the cost of finishing this one */
} Outcome;

static Outcome try_input(Builder *builder, const Member *members, size_t count, const uint32_t *currents,
                         uint32_t input) {
  const WeftMachine *machine = builder->machine;
  builder->work += count;
  builder->outputs.count = 0;
  weft_map_empty(&builder->merged[g_bit_storage(count) - 1]);
  for (uint32_t i = 0; i < count; i++)
    builder->steps[i] = step(machine, currents[i], input);
  for (uint32_t i = 0; i < count; i++) {
    Tally *output = &builder->by_output[builder->steps[i].output];
    uint32_t first = merged_with(builder, count, i);
    builder->by_target[i] = (Tally){0};
    if (first == WEFT_FSM_NONE && output->size++ == 0)
      weft_numbers_push(&builder->outputs, builder->steps[i].output);
    Tally *target = &builder->by_target[first == WEFT_FSM_NONE ? i : first];
    output->uses += members[i].uses;
    output->round_cost += members[i].round_cost;
    target->size++;
    target->uses += members[i].uses;
    target->round_cost += members[i].round_cost;
  }
  Outcome outcome = {.defined = builder->by_output[machine->output_count].size == 0};
  outcome.splits = builder->outputs.count > (outcome.defined ? 1 : 2);
  for (uint32_t i = 0; i < count; i++) {
    const Tally *target = &builder->by_target[i];
    if (target->size > 1) {
      double halvings = weft_numbers_log(target->size);
      outcome.merging += target->round_cost * (1 + ROUNDS_PER_HALVING * (halvings - 1)) + target->uses * halvings;
    }
  }
  for (size_t i = 0; i < builder->outputs.count; i++) {
    Tally *output = &builder->by_output[builder->outputs.at[i]];
    if (output->size > 1) {
      outcome.alive = true;
      outcome.splitting += output->uses * (1 + INPUTS_PER_HALVING * (weft_numbers_log(output->size) - 1));
    }
    if (builder->outputs.at[i] == machine->output_count)
      outcome.splitting += 2 * output->round_cost;
    *output = (Tally){0};
  }
  return outcome;
}

/* Takes the members' states from builder->steps, unless another prefix leads to the same ones. */
static void add_prefix(Builder *builder, size_t count, Prefix prefix) {
  uint64_t hash = 0;
  for (size_t i = 0; i < count; i++)
    hash = weft_numbers_mix(hash + 1, builder->steps[i].target);
  if (weft_map_add(&builder->seen, hash, 0) != WEFT_FSM_NONE)
    return;
  for (size_t i = 0; i < count; i++)
    weft_numbers_push(&builder->currents, builder->steps[i].target);
  WEFT_RESERVE(builder->prefixes, builder->prefix_capacity, builder->prefix_count + 1);
  builder->prefixes[builder->prefix_count++] = prefix;
}

static void rank(Candidate *best, size_t wanted, Candidate candidate) {
  size_t at = wanted;
  for (; at > 0 && candidate.estimate < best[at - 1].estimate; at--)
    if (at < wanted)
      best[at] = best[at - 1];
  if (at < wanted)
    best[at] = candidate;
}

static uint32_t most_promising(const Builder *builder, double to_beat) {
  uint32_t found = WEFT_FSM_NONE;
  for (uint32_t i = 0; i < builder->prefix_count; i++)
    if (builder->prefixes[i].bound < to_beat) {
      to_beat = builder->prefixes[i].bound;
      found = i;
    }
  return found;
}

static void append_candidate(const Builder *builder, Candidate candidate, WeftNumbers *words) {
  size_t start = words->count;
  weft_numbers_push(words, candidate.input);
  for (uint32_t at = candidate.prefix; at != 0; at = builder->prefixes[at].parent)
    weft_numbers_push(words, builder->prefixes[at].input);
  weft_numbers_reverse(words, start);
  weft_numbers_push(words, WEFT_FSM_NONE);
}

/* In a fully specified machine some word always splits, though the search may not reach it. */
static void append_shortest_word(const Builder *builder, const Member *members, size_t count, WeftNumbers *words) {
  const WeftPartition *partition = builder->separation->partition;
  uint32_t nearest = WEFT_FSM_NONE, distance = WEFT_FSM_NONE;
  for (size_t i = 1; i < count; i++) {
    uint32_t length = weft_partition_distance(partition, members[0].current, members[i].current);
    if (length < distance) {
      distance = length;
      nearest = members[i].current;
    }
  }
  weft_partition_separate(partition, members[0].current, nearest, words);
  weft_numbers_push(words, WEFT_FSM_NONE);
}

/* Fills `words` with up to `wanted` words that split the members, the best estimate first. */
static void find_words(Builder *builder, const Member *members, size_t count, size_t wanted, WeftNumbers *words) {
  enum { MAX_PREFIXES = 256 };
  const WeftMachine *machine = builder->machine;
  double uses = 0;
  bool alive = false;
  words->count = builder->prefix_count = builder->currents.count = 0;
  for (size_t i = 0; i < count; i++) {
    builder->steps[i].target = members[i].current;
    uses += members[i].uses;
    alive |= members[i].current != members[0].current;
  }
  if (!alive)
    return;
  weft_map_empty(&builder->seen);
  add_prefix(builder, count, (Prefix){0});
  Candidate best[CANDIDATES];
  for (size_t i = 0; i < wanted; i++)
    best[i].estimate = DBL_MAX;
  uint64_t limit = builder->work + SEARCH_WORK;
  for (uint32_t at = 0; at != WEFT_FSM_NONE && builder->work < limit;
       at = most_promising(builder, best[wanted - 1].estimate)) {
    uint32_t length = builder->prefixes[at].length + 1;
    builder->prefixes[at].bound = DBL_MAX;
    for (uint32_t input = 0; input < machine->input_count; input++) {
      Outcome outcome = try_input(builder, members, count, builder->currents.at + at * count, input);
      double cost = uses * length + outcome.merging;
      if (outcome.splits)
        rank(best, wanted, (Candidate){cost + outcome.splitting, at, input});
      else if (outcome.defined && outcome.alive && builder->prefix_count < MAX_PREFIXES)
        add_prefix(builder, count, (Prefix){at, input, length, cost + uses});
      if (best[wanted - 1].estimate <= uses)
        break;
    }
  }
  for (size_t i = 0; i < wanted && best[i].estimate < DBL_MAX; i++)
    append_candidate(builder, best[i], words);
  if (words->count == 0 && builder->separation->partition)
    append_shortest_word(builder, members, count, words);
}

static int compare_outputs(const void *a, const void *b, void *unused G_GNUC_UNUSED) {
  uint32_t left = ((const Member *)a)->output, right = ((const Member *)b)->output;
  return (left > right) - (left < right);
}

static void push_node(Nodes *nodes, Node node) {
  WEFT_RESERVE(nodes->at, nodes->capacity, nodes->count + 1);
  nodes->at[nodes->count++] = node;
}

/* Applies `word` until it splits the node, and returns the cost. Without `trails` nothing is recorded. */
static double apply(Builder *builder, Member *members, Node node, const uint32_t *word, Nodes *open,
                    WeftTrails *trails) {
  const WeftMachine *machine = builder->machine;
  double cost = 0;
  uint32_t before = node.trail;
  for (bool split = false; !split; word++) {
    for (uint32_t i = node.begin; i < node.end; i++) {
      WeftEdge edge = step(machine, members[i].current, *word);
      members[i].current = edge.target;
      members[i].output = edge.output;
      cost += members[i].uses;
      split |= edge.output != members[node.begin].output;
    }
    before = node.trail;
    if (trails) {
      node.trail = weft_trails_step(trails, node.trail, *word);
      builder->recorded += node.end - node.begin;
    }
  }
  g_qsort_with_data(members + node.begin, node.end - node.begin, sizeof *members, compare_outputs, NULL);
  for (uint32_t begin = node.begin, end = begin; begin < node.end; begin = end) {
    while (end < node.end && members[end].output == members[begin].output)
      end++;
    push_node(open, (Node){begin, end, members[begin].output == machine->output_count ? before : node.trail,
                           node.round_size});
  }
  return cost;
}

/* Ends the members' word here, starts another if this one parted them from any others, and returns the cost. */
static double end_round(Member *members, Node node, Nodes *open, WeftTrails *trails) {
  uint32_t count = node.end - node.begin;
  bool again = count > 1 && count < node.round_size;
  double cost = 0;
  for (uint32_t i = node.begin; i < node.end; i++) {
    if (trails && node.trail != WEFT_FSM_NONE)
      weft_trails_give(trails, members[i].state, node.trail);
    members[i].current = members[i].state;
    cost += members[i].round_cost;
  }
  if (again)
    push_node(open, (Node){node.begin, node.end, WEFT_FSM_NONE, count});
  return count > 1 ? cost : 0;
}

/* The cost of a node's subtree if it starts with `word`, or with a new round if that is NULL, and goes on by estimates.
 */
static double finish(Builder *builder, const Member *originals, Node node, const uint32_t *word) {
  uint64_t before = builder->work;
  g_autofree Member *members = g_memdup2(originals + node.begin, (node.end - node.begin) * sizeof *members);
  g_auto(WeftNumbers) words = {0};
  Nodes open = {0};
  node.end -= node.begin;
  node.begin = 0;
  double cost = word ? apply(builder, members, node, word, &open, NULL) : end_round(members, node, &open, NULL);
  while (open.count > 0) {
    if (builder->work - before > LOOKAHEAD_WORK / 4) {
      cost = DBL_MAX;
      break;
    }
    node = open.at[--open.count];
    find_words(builder, members + node.begin, node.end - node.begin, 1, &words);
    cost += words.count ? apply(builder, members, node, words.at, &open, NULL) : end_round(members, node, &open, NULL);
  }
  g_free(open.at);
  builder->lookahead_work += builder->work - before;
  return cost;
}

/* The word to split a node by, or NULL to end its round. */
static const uint32_t *choose(Builder *builder, const Member *members, Node node, WeftNumbers *words) {
  uint32_t count = node.end - node.begin;
  bool look_ahead = builder->machine->edge_count <= LOOKAHEAD_EDGE_LIMIT && builder->lookahead_work < LOOKAHEAD_WORK;
  find_words(builder, members + node.begin, count, look_ahead && count > 2 ? CANDIDATES : 1, words);
  const uint32_t *best = words->count ? words->at : NULL;
  if (!best || !look_ahead)
    return best;
  double least = DBL_MAX;
  for (const uint32_t *word = best; word < words->at + words->count; word = weft_word_next(word)) {
    double cost = finish(builder, members, node, word);
    if (cost < least) {
      least = cost;
      best = word;
    }
  }
  return count < node.round_size && finish(builder, members, node, NULL) < least ? NULL : best;
}

bool weft_splitting_identify(const WeftSeparation *separation, const WeftDemand *demand, WeftTrails *trails) {
  const WeftMachine *machine = separation->machine;
  uint32_t states = machine->state_count;
  g_autofree Member *members = g_new(Member, states);
  g_autofree WeftEdge *steps = g_new(WeftEdge, states);
  g_autofree Tally *by_output = g_new0(Tally, machine->output_count + 1), *by_target = g_new(Tally, states);
  g_auto(WeftNumbers) words = {0};
  Builder builder = {
      .separation = separation, .machine = machine, .steps = steps, .by_output = by_output, .by_target = by_target};
  double all_uses = 1;
  for (uint32_t state = 0; state < states; state++)
    all_uses += demand->uses[state];
  for (uint32_t state = 0; state < states; state++) {
    /* Even a state that only the state cover reaches is identified once. */
    double uses = demand->uses[state] / all_uses + 0.5 / (machine->edge_count + 1);
    members[state] = (Member){state, state, 0, (float)uses, (float)(uses * (demand->lead[state] + 1))};
  }
  Nodes open = {0};
  push_node(&open, (Node){0, states, WEFT_FSM_NONE, states});
  while (open.count > 0 && builder.recorded <= WEFT_IDENTIFIER_LIMIT) {
    Node node = open.at[--open.count];
    const uint32_t *word = choose(&builder, members, node, &words);
    if (word)
      apply(&builder, members, node, word, &open, trails);
    else
      end_round(members, node, &open, trails);
  }
  g_free(open.at);
  g_free(builder.prefixes);
  weft_numbers_clear(&builder.currents);
  weft_numbers_clear(&builder.outputs);
  weft_map_clear(&builder.seen);
  for (size_t i = 0; i < G_N_ELEMENTS(builder.merged); i++)
    weft_map_clear(&builder.merged[i]);
  return builder.recorded <= WEFT_IDENTIFIER_LIMIT;
}
