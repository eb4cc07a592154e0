/* Small blocks that Lua has freed, kept for its next requests. The collector frees thousands at a time, far more than
 * malloc's own cache holds, and most scripts make the same kinds of garbage over and over. */
#pragma once

#include <stdlib.h>

/* Sizes are rounded up as malloc would, to 8 short of a multiple of 16. */
enum { WEFT_CACHE_STEP = 16, WEFT_CACHE_OVERHEAD = 8, WEFT_CACHE_SIZES = 16 };

/* A memory checker must see every block freed. */
#ifdef WEFT_SANITIZED
enum { WEFT_CACHE_BYTES = 1 };
#else
enum { WEFT_CACHE_BYTES = 4 << 20 };
#endif

typedef struct {
  void *first[WEFT_CACHE_SIZES]; /* each block starts with the address of the next */
  size_t bytes;
} WeftBlockCache;

static inline size_t weft_block_steps(size_t size) {
  return (size + WEFT_CACHE_OVERHEAD + WEFT_CACHE_STEP - 1) / WEFT_CACHE_STEP;
}

/* What to ask of malloc or realloc for a block that may be cached later. */
static inline size_t weft_block_room(size_t size) {
#ifdef WEFT_SANITIZED
  return size;
#else
  return weft_block_steps(size) * WEFT_CACHE_STEP - WEFT_CACHE_OVERHEAD;
#endif
}

static inline void *weft_block_cache_take(WeftBlockCache *cache, size_t size) {
  size_t steps = weft_block_steps(size);
  void **block = steps < WEFT_CACHE_SIZES ? cache->first[steps] : NULL;
  if (!block)
    return malloc(weft_block_room(size));
  cache->first[steps] = *block;
  cache->bytes -= steps * WEFT_CACHE_STEP;
  return block;
}

static inline void weft_block_cache_give(WeftBlockCache *cache, void *block, size_t size) {
  size_t steps = weft_block_steps(size);
  if (!block || steps >= WEFT_CACHE_SIZES || cache->bytes + steps * WEFT_CACHE_STEP > WEFT_CACHE_BYTES) {
    free(block);
    return;
  }
  *(void **)block = cache->first[steps];
  cache->first[steps] = block;
  cache->bytes += steps * WEFT_CACHE_STEP;
}

static inline void weft_block_cache_clear(WeftBlockCache *cache) {
  for (size_t steps = 1; steps < WEFT_CACHE_SIZES; steps++)
    while (cache->first[steps])
      free(weft_block_cache_take(cache, steps * WEFT_CACHE_STEP - WEFT_CACHE_OVERHEAD));
}
