#include "algorithms/fsm/numbers.h"

WeftGroups weft_groups_new(const uint32_t *keys, size_t stride, size_t count, size_t key_count) {
  WeftGroups groups = {g_new0(uint32_t, key_count + 2), g_new0(uint32_t, count + 1)};
  for (size_t i = 0; i < count; i++)
    groups.first[keys[i * stride] + 2]++;
  for (size_t key = 0; key < key_count; key++)
    groups.first[key + 2] += groups.first[key + 1];
  for (size_t i = 0; i < count; i++)
    groups.item[groups.first[keys[i * stride] + 1]++] = i;
  return groups;
}

void weft_groups_clear(WeftGroups *groups) {
  g_clear_pointer(&groups->first, g_free);
  g_clear_pointer(&groups->item, g_free);
}

static struct WeftMapSlot *find_slot(const WeftMap *map, uint64_t key) {
  size_t at = weft_map_home(map, key);
  while (map->slots[at].epoch == map->epoch && map->slots[at].key != key)
    at = (at + 1) & map->mask;
  return &map->slots[at];
}

static void grow(WeftMap *map) {
  size_t size = map->slots ? 2 * (map->mask + 1) : 64;
  WeftMap larger = {g_new0(struct WeftMapSlot, size), size - 1, map->count, 1};
  for (size_t at = 0; map->slots && at <= map->mask; at++)
    if (map->slots[at].epoch == map->epoch)
      *find_slot(&larger, map->slots[at].key) = (struct WeftMapSlot){map->slots[at].key, map->slots[at].value, 1};
  g_free(map->slots);
  *map = larger;
}

uint32_t weft_map_get(const WeftMap *map, uint64_t key) {
  if (!map->slots)
    return WEFT_FSM_NONE;
  const struct WeftMapSlot *slot = find_slot(map, key);
  return slot->epoch == map->epoch ? slot->value : WEFT_FSM_NONE;
}

uint32_t weft_map_add(WeftMap *map, uint64_t key, uint32_t value) {
  if (!map->slots || 2 * map->count > map->mask)
    grow(map);
  struct WeftMapSlot *slot = find_slot(map, key);
  if (slot->epoch == map->epoch)
    return slot->value;
  *slot = (struct WeftMapSlot){key, value, map->epoch};
  map->count++;
  return WEFT_FSM_NONE;
}

void weft_map_empty(WeftMap *map) {
  map->count = 0;
  if (++map->epoch == 0)
    weft_map_clear(map);
}

void weft_map_clear(WeftMap *map) {
  g_free(map->slots);
  *map = (WeftMap){0};
}
