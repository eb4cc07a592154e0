/* A plan for a suite: the method, all that traversal.h needs to stream its tests, and what they guarantee.
 * It has nothing to do with the test plans of `weft plan`. */
#pragma once

#include "algorithms/fsm/reduction.h"
#include "algorithms/fsm/traversal.h"

#define WEFT_EXTRA_STATE_LIMIT 20

typedef enum { WEFT_METHOD_HSI, WEFT_METHOD_SHORTEST, WEFT_METHOD_W, WEFT_METHOD_WP, WEFT_METHOD_TOUR } WeftMethod;

/* Why `shortest` gave way to `hsi`. */
typedef enum {
  WEFT_FALLBACK_NONE,
  WEFT_FALLBACK_INSEPARABLE,
  WEFT_FALLBACK_TOO_LARGE,
  WEFT_FALLBACK_LONGER
} WeftFallback;

typedef struct {
  WeftMethod method;
  uint32_t extra_states;
  uint64_t counting_limit;   /* the most inputs plus resets that state counting may take */
  const WeftNumbers *finals; /* if set, tests run on to one of these states of the table where they can */
  const WeftNumbers *given;  /* words to keep, each defined from the initial state */
  uint32_t seed;
  void (*progress)(double done, void *data); /* optional; called now and then during a long search */
  void *progress_data;
} WeftPlanOptions;

typedef struct {
  WeftMethod method;
  WeftFallback fallback;
  bool complete;   /* for implementations with the states of the minimal machine plus the extra ones */
  double estimate; /* of inputs plus resets */
  WeftSuiteShape shape;

  /* What `shape` points at. */
  WeftCounting *counting;
  WeftFamily own;
  WeftFamily all;
  WeftNumbers given;
  WeftNumbers made;
  uint32_t *entry;
  uint32_t *exit;
  bool *in_cover;
} WeftPlan;

/* Borrows `reduction`. Fails if the method would pass a limit of size. */
WeftPlan *weft_plan_new(WeftReduction *reduction, const WeftPlanOptions *options, GError **error);
void weft_plan_free(WeftPlan *plan);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftPlan, weft_plan_free)
