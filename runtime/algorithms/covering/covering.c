#include "algorithms/covering/covering.h"

#include "algorithms/covering/bound.h"
#include "algorithms/covering/clique.h"
#include "algorithms/covering/greedy.h"
#include "algorithms/covering/search.h"
#include "algorithms/covering/tally.h"
#include "base/parallel.h"

#include <string.h>

#define MAX_SEARCH_BYTES ((guint64)1 << 30)
#define ROUNDS 100
#define SHORT_LOAD 500000000
#define LONGEST_LOAD 4000000000

WeftCovering *weft_covering_new(WeftProblem *problem, guint listed, guint32 seed) {
  WeftCovering *covering = g_new0(WeftCovering, 1);
  covering->rows.width = problem->parameter_count;
  covering->live = g_new0(WeftWord, problem->words);
  covering->unseeded = g_array_new(FALSE, FALSE, sizeof(guint));
  if (!weft_greedy_build(covering, problem, listed, seed)) {
    weft_covering_free(covering);
    return NULL;
  }
  covering->lower_bound = covering->rows.count > 0 ? weft_lower_bound(problem, covering) : 0;
  return covering;
}

void weft_covering_free(WeftCovering *covering) {
  g_free(covering->rows.cells);
  g_free(covering->live);
  g_array_unref(covering->unseeded);
  g_free(covering);
}

static void adopt(WeftCovering *covering, const WeftRows *rows) {
  covering->rows.count = rows->count;
  memcpy(covering->rows.cells, rows->cells, (size_t)rows->count * rows->width * sizeof(guint));
}

static gboolean has_weights(const WeftProblem *problem) {
  for (guint cell = 0; cell < problem->cell_count; cell++)
    if (problem->weights[cell] != 1)
      return TRUE;
  return FALSE;
}

typedef struct {
  WeftCovering *covering;
  const WeftProblem *problem;
  const WeftEffort *effort;
  WeftSearch **searches;
  guint count;
  guint64 until; /* the work at which the round ends */
} Race;

static gboolean run_search(gpointer data, guint task, G_GNUC_UNUSED guint worker, G_GNUC_UNUSED GError **error) {
  const Race *race = data;
  weft_search_run(race->searches[task], race->until, race->effort->stop);
  return TRUE;
}

static gboolean is_over(const Race *race) {
  return race->covering->rows.count <= race->covering->lower_bound || g_atomic_int_get(race->effort->stop);
}

static void raise_bound(const Race *race, guint64 work) {
  if (race->problem->clauses->len + race->problem->seed_count > 0 && !is_over(race)) {
    guint bound = weft_clique_bound(race->problem, race->covering, work);
    race->covering->lower_bound = MAX(race->covering->lower_bound, bound);
  }
}

/* The searches meet after fixed amounts of work, so how they are scheduled changes nothing. When they stall, it may be
 * that no smaller array exists, so the bound gets a turn. */
static void run_rounds(Race *race, guint64 length) {
  const WeftEffort *effort = race->effort;
  guint64 last_gain = 0, wait = 2 * length;
  while (race->until < effort->work && race->until - last_gain < effort->patience && !is_over(race)) {
    race->until = MIN(race->until + length, effort->work);
    weft_parallel_for(race->count, run_search, race, NULL);
    for (guint i = 0; i < race->count; i++)
      if (weft_search_best(race->searches[i])->count < race->covering->rows.count) {
        adopt(race->covering, weft_search_best(race->searches[i]));
        last_gain = race->until;
      }
    if (race->until - last_gain >= wait) {
      raise_bound(race, wait);
      wait *= 4;
    }
    if (effort->progress)
      effort->progress(race->covering->rows.count, (double)race->until / (double)effort->work, effort->progress_data);
  }
  raise_bound(race, race->until / 8);
}

void weft_covering_shrink(WeftCovering *covering, const WeftProblem *problem, const WeftEffort *effort) {
  gboolean may_shrink = effort->work > 0 && covering->rows.count > covering->lower_bound;
  guint64 affordable = MAX_SEARCH_BYTES / (weft_tally_size(problem, covering->rows.count) + 1);
  guint count = MIN(may_shrink ? effort->searches : (guint)has_weights(problem), affordable);
  if (count == 0 || covering->rows.count == 0)
    return;
  guint64 load = weft_tally_load_work(problem, &covering->rows);
  if (load > CLAMP(effort->work, SHORT_LOAD, LONGEST_LOAD))
    return;
  g_autofree WeftSearch **searches = g_new(WeftSearch *, count);
  for (guint i = 0; i < count; i++)
    searches[i] = weft_search_new(problem, covering, effort->seed, i);
  /* A search that has fallen behind loads the best rows, and needs time to do something with them. */
  guint64 length = MAX(MIN(effort->work / ROUNDS, effort->patience / 8), count > 1 ? 4 * load : load) + 1;
  WeftEffort raised = *effort;
  raised.work = effort->work > 0 ? MAX(effort->work, 3 * load) : 0;
  raised.patience = MAX(effort->patience, 3 * load);
  run_rounds(&(Race){covering, problem, &raised, searches, count, 0}, length);
  if (has_weights(problem)) {
    weft_search_apply_weights(searches[0]);
    adopt(covering, weft_search_best(searches[0]));
  }
  for (guint i = 0; i < count; i++)
    weft_search_free(searches[i]);
}
