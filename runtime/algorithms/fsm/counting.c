/* Each state seeds one set, which grows greedily, trying first the states that can be told from the most others. */
#include "algorithms/fsm/counting.h"

/* Grows a set from `seed`, trying the states in `order`. */
static uint32_t grow_set(const bool *separable, uint32_t states, const uint32_t *order, uint32_t seed, bool *set) {
  g_autofree bool *allowed = g_memdup2(separable + seed * states, states);
  uint32_t size = 1;
  set[seed] = true;
  for (uint32_t i = 0; i < states; i++) {
    if (!allowed[order[i]])
      continue;
    set[order[i]] = true;
    size++;
    for (uint32_t other = 0; other < states; other++)
      allowed[other] &= separable[order[i] * states + other];
  }
  return size;
}

WeftCounting *weft_counting_new(const WeftSeparation *separation, uint32_t bound) {
  uint32_t states = separation->machine->state_count;
  g_autofree bool *separable = g_new(bool, states *states), *sets = g_new0(bool, states *states);
  g_autofree uint32_t *inseparable = g_new0(uint32_t, states);
  for (uint32_t a = 0; a < states; a++)
    for (uint32_t b = 0; b < states; b++) {
      separable[a * states + b] = weft_separation_holds(separation, a, b);
      inseparable[a] += !separable[a * states + b];
    }
  g_auto(WeftGroups) order = weft_groups_new(inseparable, 1, states, states + 1);
  WeftCounting *counting = g_new0(WeftCounting, 1);
  for (uint32_t seed = 0; seed < states; seed++) {
    bool *set = sets + counting->set_count * states;
    uint32_t size = grow_set(separable, states, order.item, seed, set), same = 0;
    while (memcmp(sets + same * states, set, states) != 0)
      same++;
    if (same < counting->set_count) {
      memset(set, 0, states);
      continue;
    }
    weft_numbers_push(&counting->allowance, bound - size + 1);
    counting->set_count++;
  }
  counting->member = g_new(bool, states * counting->set_count);
  for (uint32_t state = 0; state < states; state++)
    for (uint32_t set = 0; set < counting->set_count; set++)
      counting->member[state * counting->set_count + set] = sets[set * states + state];
  return counting;
}

void weft_counting_free(WeftCounting *counting) {
  if (!counting)
    return;
  weft_numbers_clear(&counting->allowance);
  g_free(counting->member);
  g_free(counting);
}
