/* Depth-first search with undo. `changes` is the trail, on which a parameter stands at most once: it is then settled.
 * `broken` lists every clause that the row breaks, and some that have been mended since. */
#include "algorithms/covering/repair.h"

#define MAX_DEAD_ENDS 24
#define MAX_DEPTH 2000
#define MAX_WORK 100000
#define CELLS_COMPARED 6

WeftRepair *weft_repair_new(const WeftProblem *problem, const WeftWord *allowed, GRand *random) {
  WeftRepair *repair = g_new(WeftRepair, 1);
  *repair = (WeftRepair){.problem = problem,
                         .random = random,
                         .allowed = allowed,
                         .budget = G_MAXINT64,
                         .changes = g_new(WeftChange, problem->parameter_count),
                         .settled = g_new0(guint8, problem->parameter_count),
                         .broken = g_array_new(FALSE, FALSE, sizeof(guint))};
  return repair;
}

void weft_repair_free(WeftRepair *repair) {
  g_free(repair->changes);
  g_free(repair->settled);
  g_array_unref(repair->broken);
  g_free(repair);
}

static inline gint64 cost_of(const WeftRepair *repair, guint parameter) {
  return repair->costs ? repair->costs[parameter] : 0;
}

static inline void settle(WeftRepair *repair, guint cell) {
  guint parameter = repair->problem->parameter_of[cell];
  repair->changes[repair->change_count++] = (WeftChange){parameter, repair->row[parameter]};
  repair->cost += repair->row[parameter] == cell ? 0 : cost_of(repair, parameter);
  repair->row[parameter] = cell;
  repair->settled[parameter] = TRUE;
}

static void take_back(WeftRepair *repair, guint change_count) {
  while (repair->change_count > change_count) {
    WeftChange change = repair->changes[--repair->change_count];
    repair->cost -= repair->row[change.parameter] == change.old_cell ? 0 : cost_of(repair, change.parameter);
    repair->row[change.parameter] = change.old_cell;
    repair->settled[change.parameter] = FALSE;
  }
}

static inline gboolean holds(const WeftRepair *repair, guint clause) {
  guint count = 0;
  const WeftTerm *terms = weft_terms(repair->problem, clause, &count);
  for (guint i = 0; i < count; i++)
    if (weft_term_has(repair->problem, &terms[i], repair->row[terms[i].parameter]))
      return TRUE;
  return FALSE;
}

/* Lists the clauses that a cell, which is in the row, breaks. */
static void note_broken(WeftRepair *repair, guint cell) {
  const GArray *threats = repair->problem->threats[cell];
  repair->work += 4 + 7 * threats->len;
  for (guint i = 0; i < threats->len; i++)
    if (!holds(repair, g_array_index(threats, guint, i)))
      g_array_append_val(repair->broken, g_array_index(threats, guint, i));
}

static inline gboolean may_change(const WeftRepair *repair, guint parameter) {
  return !repair->settled[parameter] && (repair->seed == NULL || repair->seed[parameter] == WEFT_NO_CELL);
}

static inline gboolean mends(const WeftRepair *repair, const WeftTerm *term, guint cell) {
  return weft_term_has(repair->problem, term, cell) && weft_has(repair->allowed, cell);
}

/* How many cells could mend the clause, counted up to two. */
static guint count_ways(WeftRepair *repair, guint clause, guint *way) {
  const WeftProblem *problem = repair->problem;
  guint count = 0, ways = 0;
  const WeftTerm *terms = weft_terms(problem, clause, &count);
  for (guint i = 0; i < count && ways < 2; i++) {
    guint parameter = terms[i].parameter, end = may_change(repair, parameter) ? problem->first[parameter + 1] : 0;
    for (guint word = problem->first[parameter] / 64; word < weft_words(end); word++)
      for (WeftWord bits = weft_term_word(problem, &terms[i], word) & repair->allowed[word]; bits && ways < 2; ways++)
        *way = weft_take(&bits, word);
  }
  repair->work += 16;
  return ways;
}

/* The offset among its parameter's cells of one that makes the term true and, if such is near, breaks nothing. */
static guint gentlest_offset(WeftRepair *repair, const WeftTerm *term) {
  const WeftProblem *problem = repair->problem;
  guint first = problem->first[term->parameter], size = problem->first[term->parameter + 1] - first;
  guint start = size > 2 ? g_rand_int(repair->random) % size : 0, old_cell = repair->row[term->parameter];
  guint best = start, least = G_MAXUINT, listed = repair->broken->len;
  for (guint i = 0, compared = 0; size > 2 && i < size && least > 0 && compared < CELLS_COMPARED; i++) {
    guint offset = (start + i) % size;
    if (!mends(repair, term, first + offset))
      continue;
    compared++;
    repair->row[term->parameter] = first + offset;
    note_broken(repair, first + offset);
    if (repair->broken->len - listed < least) {
      least = repair->broken->len - listed;
      best = offset;
    }
    repair->broken->len = listed;
  }
  repair->row[term->parameter] = old_cell;
  return best;
}

static guint cheapest_term(WeftRepair *repair, const WeftTerm *terms, guint count) {
  guint start = g_rand_int(repair->random) % count, best = start;
  gint64 least = G_MAXINT64;
  for (guint i = 0; i < count; i++) {
    guint index = (start + i) % count, parameter = terms[index].parameter;
    if (may_change(repair, parameter) && cost_of(repair, parameter) < least) {
      least = cost_of(repair, parameter);
      best = index;
    }
  }
  repair->work += 16 + 4 * count;
  return best;
}

static gboolean mend_from(WeftRepair *repair, guint next, guint depth);

static gboolean branch(WeftRepair *repair, guint next, guint depth) {
  const WeftProblem *problem = repair->problem;
  guint count = 0, changes = repair->change_count, listed = repair->broken->len;
  const WeftTerm *terms = weft_terms(problem, g_array_index(repair->broken, guint, next), &count);
  guint cheapest = cheapest_term(repair, terms, count);
  for (guint i = 0; i < count; i++) {
    const WeftTerm *term = &terms[(cheapest + i) % count];
    if (!may_change(repair, term->parameter) || repair->cost + cost_of(repair, term->parameter) > repair->budget)
      continue;
    guint first = problem->first[term->parameter], size = problem->first[term->parameter + 1] - first;
    for (guint j = 0, start = gentlest_offset(repair, term); j < size; j++) {
      guint cell = first + (start + j) % size;
      if (!mends(repair, term, cell))
        continue;
      settle(repair, cell);
      note_broken(repair, cell);
      if (mend_from(repair, next + 1, depth + 1))
        return TRUE;
      take_back(repair, changes);
      repair->broken->len = listed;
      repair->gave_up |= ++repair->dead_ends > MAX_DEAD_ENDS;
      if (repair->gave_up)
        return FALSE;
    }
  }
  return FALSE;
}

/* Mends the listed clauses from `next` on: first all that leave no choice, then the first that does. A clause that
 * breaks again is listed again. */
static gboolean mend_from(WeftRepair *repair, guint next, guint depth) {
  for (guint i = next; i < repair->broken->len; i++) {
    guint clause = g_array_index(repair->broken, guint, i), way = 0;
    guint ways = holds(repair, clause) ? 2 : count_ways(repair, clause, &way);
    if (ways == 1) {
      settle(repair, way);
      note_broken(repair, way);
    }
    repair->gave_up |= repair->work > repair->last_work || depth > MAX_DEPTH;
    if (ways == 0 || repair->cost > repair->budget || repair->gave_up)
      return FALSE;
  }
  repair->work += 4 * (repair->broken->len - next);
  while (next < repair->broken->len && holds(repair, g_array_index(repair->broken, guint, next)))
    next++;
  return next == repair->broken->len || branch(repair, next, depth);
}

void weft_repair_begin(WeftRepair *repair, const guint *cells, guint count) {
  repair->cost = 0;
  for (guint i = 0; i < count; i++)
    settle(repair, cells[i]);
}

gboolean weft_repair_mend(WeftRepair *repair) {
  repair->broken->len = repair->dead_ends = 0;
  repair->gave_up = FALSE;
  repair->last_work = repair->work + MAX_WORK;
  for (guint i = 0; i < repair->change_count; i++)
    if (repair->row[repair->changes[i].parameter] != repair->changes[i].old_cell)
      note_broken(repair, repair->row[repair->changes[i].parameter]);
  return mend_from(repair, 0, 0);
}

void weft_repair_end(WeftRepair *repair, gboolean keep) {
  for (guint i = 0; keep && i < repair->change_count; i++)
    repair->settled[repair->changes[i].parameter] = FALSE;
  take_back(repair, keep ? repair->change_count : 0);
  repair->change_count = 0;
}
