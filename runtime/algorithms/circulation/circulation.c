/* Primal-dual. Every arc starts at its lower bound, which leaves some nodes with excess and others short. Potentials
 * keep the reduced cost of every residual arc from being negative, so the flow is always the cheapest for its
 * balances. Each round raises them by the distances from all excess, then sends a maximum flow over the arcs whose
 * reduced cost is zero. With small costs there are few rounds.
 *
 * Side 2i is arc i forwards, and side 2i+1 takes back what it carries above its bound. */
#include "algorithms/circulation/circulation.h"

#include <glib.h>

#define UNREACHED INT64_MAX

typedef struct {
  int64_t excess;
  int64_t potential;
  int64_t distance; /* by reduced cost, or in levels */
  uint32_t first;   /* of its sides */
  uint32_t next;    /* the first side that may still lead to a shortage */
} Node;

typedef struct {
  WeftCirculationArc *arcs;
  Node *nodes; /* and one more, whose `first` ends the sides */
  uint32_t node_count;
  uint32_t *sides;
  uint32_t *trail; /* a queue of nodes, or a path of sides */
} Network;

typedef struct {
  int64_t distance;
  uint32_t node;
} Entry;

static uint32_t head(const Network *network, uint32_t side) {
  return side & 1 ? network->arcs[side / 2].from : network->arcs[side / 2].to;
}

static int64_t room(const Network *network, uint32_t side) {
  return side & 1 ? network->arcs[side / 2].flow - network->arcs[side / 2].least : INT64_MAX;
}

static int64_t reduced_cost(const Network *network, uint32_t side) {
  const WeftCirculationArc *arc = &network->arcs[side / 2];
  int64_t cost = arc->cost + network->nodes[arc->from].potential - network->nodes[arc->to].potential;
  return side & 1 ? -cost : cost;
}

static bool is_free(const Network *network, uint32_t side) {
  return room(network, side) > 0 && reduced_cost(network, side) == 0;
}

static void heap_push(GArray *heap, Entry entry) {
  g_array_append_val(heap, entry);
  Entry *entries = &g_array_index(heap, Entry, 0);
  size_t at = heap->len - 1;
  for (; at > 0 && entries[(at - 1) / 2].distance > entry.distance; at = (at - 1) / 2)
    entries[at] = entries[(at - 1) / 2];
  entries[at] = entry;
}

static Entry heap_pop(GArray *heap) {
  Entry *entries = &g_array_index(heap, Entry, 0);
  size_t count = heap->len - 1, at = 0;
  Entry least = entries[0], last = entries[count];
  for (size_t child = 1; child < count; at = child, child = 2 * at + 1) {
    child += child + 1 < count && entries[child + 1].distance < entries[child].distance;
    if (entries[child].distance >= last.distance)
      break;
    entries[at] = entries[child];
  }
  entries[at] = last;
  g_array_set_size(heap, count);
  return least;
}

/* False if no shortage can be reached. */
static bool raise_potentials(Network *network) {
  g_autoptr(GArray) heap = g_array_new(FALSE, FALSE, sizeof(Entry));
  Node *nodes = network->nodes;
  for (uint32_t node = 0; node < network->node_count; node++) {
    nodes[node].distance = nodes[node].excess > 0 ? 0 : UNREACHED;
    if (nodes[node].excess > 0)
      heap_push(heap, (Entry){0, node});
  }
  int64_t farthest = -1;
  while (heap->len > 0) {
    Entry entry = heap_pop(heap);
    if (entry.distance > nodes[entry.node].distance)
      continue;
    if (nodes[entry.node].excess < 0)
      farthest = entry.distance;
    for (uint32_t i = nodes[entry.node].first; i < nodes[entry.node + 1].first; i++) {
      uint32_t side = network->sides[i], to = head(network, side);
      int64_t distance = entry.distance + reduced_cost(network, side);
      if (room(network, side) > 0 && distance < nodes[to].distance) {
        nodes[to].distance = distance;
        heap_push(heap, (Entry){distance, to});
      }
    }
  }
  for (uint32_t node = 0; node < network->node_count; node++)
    nodes[node].potential += MIN(nodes[node].distance, farthest);
  return farthest >= 0;
}

/* False if free sides lead to no shortage. */
static bool assign_levels(Network *network) {
  Node *nodes = network->nodes;
  uint32_t count = 0;
  for (uint32_t node = 0; node < network->node_count; node++) {
    nodes[node].next = nodes[node].first;
    nodes[node].distance = nodes[node].excess > 0 ? 0 : UNREACHED;
    if (nodes[node].excess > 0)
      network->trail[count++] = node;
  }
  bool found = false;
  for (uint32_t taken = 0; taken < count; taken++) {
    const Node *node = &nodes[network->trail[taken]];
    found |= node->excess < 0;
    for (uint32_t i = node->first; i < node[1].first; i++) {
      uint32_t to = head(network, network->sides[i]);
      if (nodes[to].distance == UNREACHED && is_free(network, network->sides[i])) {
        nodes[to].distance = node->distance + 1;
        network->trail[count++] = to;
      }
    }
  }
  return found;
}

static void send_along_trail(Network *network, Node *source, Node *sink, uint32_t length) {
  int64_t amount = MIN(source->excess, -sink->excess);
  for (uint32_t i = 0; i < length; i++)
    amount = MIN(amount, room(network, network->trail[i]));
  for (uint32_t i = 0; i < length; i++)
    network->arcs[network->trail[i] / 2].flow += network->trail[i] & 1 ? -amount : amount;
  source->excess -= amount;
  sink->excess += amount;
}

static void drain(Network *network, Node *source) {
  uint32_t length = 0;
  while (source->excess > 0 && source->next < source[1].first) {
    Node *node = length > 0 ? &network->nodes[head(network, network->trail[length - 1])] : source;
    if (node->excess < 0) {
      send_along_trail(network, source, node, length);
      length = 0;
    } else if (node->next == node[1].first) {
      node->distance = UNREACHED;
      length--;
    } else {
      uint32_t side = network->sides[node->next];
      if (network->nodes[head(network, side)].distance == node->distance + 1 && is_free(network, side))
        network->trail[length++] = side;
      else
        node->next++;
    }
  }
}

static bool is_balanced(const Network *network) {
  for (uint32_t node = 0; node < network->node_count; node++)
    if (network->nodes[node].excess != 0)
      return false;
  return true;
}

bool weft_circulation_solve(WeftCirculationArc *arcs, uint32_t arc_count, uint32_t node_count) {
  g_autofree Node *nodes = g_new0(Node, (size_t)node_count + 1);
  g_autofree uint32_t *sides = g_new0(uint32_t, 2 * (size_t)arc_count + 1);
  g_autofree uint32_t *trail = g_new0(uint32_t, (size_t)node_count + 1);
  Network network = {arcs, nodes, node_count, sides, trail};
  for (WeftCirculationArc *arc = arcs; arc < arcs + arc_count; arc++) {
    arc->flow = arc->least;
    nodes[arc->from].excess -= arc->least;
    nodes[arc->to].excess += arc->least;
    nodes[arc->from].first++;
    nodes[arc->to].first++;
  }
  for (uint32_t node = 0; node < node_count; node++)
    nodes[node + 1].first += nodes[node].first;
  for (uint32_t side = 2 * arc_count; side-- > 0;)
    sides[--nodes[head(&network, side ^ 1)].first] = side;

  while (!is_balanced(&network)) {
    if (!raise_potentials(&network))
      return false;
    while (assign_levels(&network))
      for (uint32_t node = 0; node < node_count; node++)
        drain(&network, &nodes[node]);
  }
  return true;
}
