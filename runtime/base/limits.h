/* The memory and processor time that a user's program may take, whichever engine runs it.
 *
 * Memory is one account, to which each engine and the store charge what they hold. When the time is up, the engine
 * that is running is interrupted; it calls weft_limits_check() at its next safe point, and unwinds with that error.
 * Work that reaches no such point within half a second is abandoned. */
#pragma once

#include "base/alarm.h"
#include "base/error.h"

#include <signal.h>
#include <stdint.h>

typedef struct WeftSession WeftSession;

/* Asks an engine to come to a safe point. It is called in a signal handler, on the engine's own thread. */
typedef struct {
  void (*request)(void *engine);
  void *engine;
} WeftInterrupt;

typedef struct {
  size_t memory, memory_used;
  void *(*allocate)(void *block, size_t size); /* realloc() for the store, unless a test has it fail */
  char *program;                               /* the one that the limits were set for */
  WeftAlarm alarm;
  const WeftInterrupt *volatile interrupt;
  volatile sig_atomic_t time_is_up;
  char *time_message, *last_words;
} WeftLimits;

/* 0 is no limit. Only the first call counts. */
gboolean weft_limits_set(WeftSession *session, const char *program, double seconds, size_t bytes, GError **error);
void weft_limits_clear(WeftLimits *limits);

/* Makes `interrupt`, which is borrowed and may be NULL, that of the running engine. Returns the one before. */
const WeftInterrupt *weft_limits_swap_interrupt(WeftLimits *limits, const WeftInterrupt *interrupt);

/* Notes that something which held `before` bytes now holds `after`, whatever the limit. */
static inline void weft_limits_charge(WeftLimits *limits, size_t before, size_t after) {
  limits->memory_used += after - before;
}

static inline gboolean weft_limits_allow(const WeftLimits *limits, size_t before, size_t after) {
  return after <= before || limits->memory_used + (after - before) <= limits->memory;
}

/* Suspends the limit on memory, for the little that an error needs. Returns what to set `memory` back to. */
static inline size_t weft_limits_lift(WeftLimits *limits) {
  size_t memory = limits->memory;
  limits->memory = SIZE_MAX;
  return memory;
}

/* Fails if the time is up, or more memory has been charged than there is. */
gboolean weft_limits_check(const WeftLimits *limits, GError **error);

/* Sets the error for memory that was refused, and returns FALSE. */
gboolean weft_limits_fail_for_memory(const WeftLimits *limits, GError **error);
