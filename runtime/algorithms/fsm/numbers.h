/* A growing array of indexes. It stands in for GArray where a call for each element would dominate. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

/* No state, edge or input; also ends a word. */
#define WEFT_FSM_NONE UINT32_MAX

typedef struct {
  uint32_t *at;
  size_t count;
  size_t capacity;
} WeftNumbers;

/* Makes room for `needed` elements in any array with a capacity beside it. */
#define WEFT_RESERVE(array, capacity, needed)                                                                          \
  do {                                                                                                                 \
    if (G_UNLIKELY((needed) > (capacity))) {                                                                           \
      (capacity) = 2 * (size_t)(needed) + 8;                                                                           \
      (array) = g_realloc_n((array), (capacity), sizeof *(array));                                                     \
    }                                                                                                                  \
  } while (0)

static inline void weft_numbers_push(WeftNumbers *numbers, uint32_t value) {
  WEFT_RESERVE(numbers->at, numbers->capacity, numbers->count + 1);
  numbers->at[numbers->count++] = value;
}

static inline uint32_t weft_numbers_pop(WeftNumbers *numbers) {
  return numbers->at[--numbers->count];
}

/* Reverses the elements from `start` on. */
static inline void weft_numbers_reverse(WeftNumbers *numbers, size_t start) {
  for (size_t end = numbers->count; start + 1 < end; start++, end--) {
    uint32_t held = numbers->at[start];
    numbers->at[start] = numbers->at[end - 1];
    numbers->at[end - 1] = held;
  }
}

static inline void weft_numbers_clear(WeftNumbers *numbers) {
  g_free(numbers->at);
  *numbers = (WeftNumbers){0};
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(WeftNumbers, weft_numbers_clear)

/* `count` indexes, all WEFT_FSM_NONE. */
static inline uint32_t *weft_numbers_none(size_t count) {
  return memset(g_new(uint32_t, count + 1), 0xff, (count + 1) * sizeof(uint32_t));
}

static inline uint64_t weft_numbers_mix(uint64_t hash, uint64_t value) {
  hash = (hash ^ value) * 0x9e3779b97f4a7c15U;
  return hash ^ (hash >> 29);
}

/* Close to log2, and unlike the C library's the same on every machine. */
static inline double weft_numbers_log(uint32_t value) {
  int whole = 31 - __builtin_clz(value);
  return whole - 1 + (double)value / (double)(1U << whole);
}

/* Items sorted by a small key: those with key k are item[first[k]] up to item[first[k + 1]], in rising order. */
typedef struct {
  uint32_t *first;
  uint32_t *item;
} WeftGroups;

/* Item i has the key keys[i * stride], which is below `key_count`. */
WeftGroups weft_groups_new(const uint32_t *keys, size_t stride, size_t count, size_t key_count);
void weft_groups_clear(WeftGroups *groups);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(WeftGroups, weft_groups_clear)

/* A map from 64-bit keys to indexes that can be emptied in constant time. */
typedef struct {
  struct WeftMapSlot {
    uint64_t key;
    uint32_t value;
    uint32_t epoch;
  } * slots;
  size_t mask;
  size_t count;
  uint32_t epoch;
} WeftMap;

/* The value of `key`, or WEFT_FSM_NONE. */
uint32_t weft_map_get(const WeftMap *map, uint64_t key);

/* The value of `key`; if it has none, gives it `value` and returns WEFT_FSM_NONE. */
uint32_t weft_map_add(WeftMap *map, uint64_t key, uint32_t value);
void weft_map_empty(WeftMap *map);
void weft_map_clear(WeftMap *map);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(WeftMap, weft_map_clear)

static inline size_t weft_map_home(const WeftMap *map, uint64_t key) {
  return weft_numbers_mix(key >> 32, key) & map->mask;
}

static inline void weft_map_prefetch(const WeftMap *map, uint64_t key) {
  if (map->slots)
    __builtin_prefetch(&map->slots[weft_map_home(map, key)]);
}

static inline uint64_t weft_map_key(uint32_t high, uint32_t low) {
  return (uint64_t)high << 32 | low;
}
