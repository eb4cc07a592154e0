/* Streams a suite as the leaves of a tree that is never built, so no test repeats or is a prefix of another, and
 * memory follows the length of one test. */
#pragma once

#include "algorithms/fsm/counting.h"
#include "algorithms/fsm/identifiers.h"

/* What the tree holds. A list of words is a run of inputs in which WEFT_FSM_NONE ends each word. */
typedef struct {
  const WeftMachine *machine;
  const WeftNumbers *given; /* words to keep */
  const WeftNumbers *made;  /* further words */

  /* If `entry` is set, also: the spanning tree, every edge, and every path of up to `extra_states` + 1 inputs from
   * the first state of each block, with an identifier after each of their prefixes. */
  const uint32_t *entry; /* by state: its edge in the spanning tree */
  const uint32_t *block; /* by state: its state in the minimal machine, which the families and sets speak of */
  const bool *in_cover;  /* by state: whether it is the first of its block */
  uint32_t extra_states;
  const WeftCounting *counting; /* if set, decides the length of those paths instead */
  const WeftFamily *inner;
  const WeftFamily *last; /* the identifiers at the ends of the paths */

  const uint32_t *exit; /* if set, by state: the edge by which a test goes on, or WEFT_FSM_NONE to end there */
} WeftSuiteShape;

typedef struct {
  const uint32_t *edges; /* valid until the next test */
  size_t length;
  uint32_t given; /* the end in `given` of the first word that no earlier test holds, or WEFT_FSM_NONE */
} WeftTest;

typedef struct WeftTraversal WeftTraversal;

/* Borrows `shape`. */
WeftTraversal *weft_traversal_new(const WeftSuiteShape *shape);
void weft_traversal_free(WeftTraversal *traversal);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftTraversal, weft_traversal_free)

bool weft_traversal_next(WeftTraversal *traversal, WeftTest *test);
