/* State counting: how far tests must go from the state cover when some states cannot be told apart.
 *
 * Take a set R of states that can all be told from one another. The state cover reaches |R| distinct states of the
 * implementation for them. A shortest way from the cover to a fault meets no state of the implementation twice in the
 * same state of the machine, so once it has visited R more than m - |R| times, it has seen more than m states.
 * If R holds every state, that is the familiar depth m - n + 1. */
#pragma once

#include "algorithms/fsm/separation.h"

#define WEFT_COUNTING_STATE_LIMIT 500

typedef struct {
  uint32_t set_count;
  WeftNumbers allowance; /* by set: the visits after which a test may stop */
  bool *member;          /* by state, then set */
} WeftCounting;

/* Maximal sets that together hold every state, for implementations of at most `bound` states. */
WeftCounting *weft_counting_new(const WeftSeparation *separation, uint32_t bound);
void weft_counting_free(WeftCounting *counting);
