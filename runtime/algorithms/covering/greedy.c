/* A row starts from the first open tuple. Then each parameter in turn takes the cell that closes the most tuples with
 * the cells before it, and draws in further open tuples for the parameters that are still free. A valid row that holds
 * every choice so far, the witness, is kept all along, so no choice leads to a dead end.
 *
 * A tuple leaves the open set when a row holds it or when it is proved impossible, and in no other way. */
#include "algorithms/covering/greedy.h"

#include "algorithms/covering/exact.h"
#include "algorithms/covering/open.h"
#include "algorithms/covering/repair.h"

#include <string.h>

#define MAX_FAILED_DRAWS 32

typedef struct {
  WeftProblem *problem;
  WeftCovering *covering;
  GRand *random;
  WeftSat *sat;
  WeftDomains *domains;
  WeftOpen *open;
  WeftRepair *repair; /* within the domains */
  WeftRepair *probe;  /* within the live cells */
  guint *witness, *scratch_row;
  WeftWord *held; /* the cells of the row that is being closed */
  guint64 *gains;
  guint failed_draws, to_list, capacity;
} Builder;

static gboolean mend(WeftRepair *repair, guint *row, const guint *cells, guint count) {
  repair->row = row;
  weft_repair_begin(repair, cells, count);
  gboolean mended = weft_repair_mend(repair);
  weft_repair_end(repair, mended);
  return mended;
}

/* Whether any valid row holds the cells; if so, `row` becomes one. */
static gboolean decide(Builder *builder, guint *row, const guint *cells, guint count) {
  return mend(builder->probe, row, cells, count) || weft_exact_solve(builder->sat, builder->problem, cells, count, row);
}

/* The same for a tuple. If a part of it is to blame, a new clause lets propagation see so from now on. */
static gboolean decide_tuple(Builder *builder, guint *row, const WeftGroup *group, const guint *tuple) {
  if (decide(builder, row, tuple, group->strength))
    return TRUE;
  guint culprits[WEFT_MAX_STRENGTH], count = weft_exact_culprits(builder->sat, tuple, group->strength, culprits);
  if (count < group->strength || count == 2)
    weft_problem_add_clause(builder->problem, NULL, 0, culprits, count);
  weft_open_close(builder->open, group, tuple);
  return FALSE;
}

static void find_live_cells(Builder *builder) {
  const WeftProblem *problem = builder->problem;
  WeftWord *live = builder->covering->live;
  g_autofree WeftWord *seen = g_new0(WeftWord, problem->words);
  memcpy(live, builder->domains->possible, problem->words * sizeof(WeftWord));
  for (guint cell = 0; cell < problem->cell_count; cell++) {
    if (weft_has(seen, cell) || !weft_has(live, cell))
      continue;
    if (decide(builder, builder->witness, &cell, 1)) {
      for (guint p = 0; p < problem->parameter_count; p++)
        seen[builder->witness[p] / 64] |= weft_bit(builder->witness[p]);
    } else {
      weft_domains_exclude(builder->domains, cell);
      memcpy(live, builder->domains->possible, problem->words * sizeof(WeftWord));
    }
  }
}

/* Looks for a witness of all certain cells. */
static gboolean solve_certain(Builder *builder) {
  g_autofree guint *cells = g_new(guint, builder->problem->parameter_count);
  guint count = 0;
  for (guint word = 0; word < builder->problem->words; word++)
    for (WeftWord bits = builder->domains->certain[word]; bits;)
      cells[count++] = weft_take(&bits, word);
  return weft_exact_solve(builder->sat, builder->problem, cells, count, builder->witness);
}

static gboolean choose(Builder *builder, const guint *cells, guint count) {
  guint mark = weft_domains_mark(builder->domains);
  if (!weft_domains_choose(builder->domains, cells, count))
    return FALSE;
  if (mend(builder->repair, builder->witness, cells, count) || (builder->repair->gave_up && solve_certain(builder)))
    return TRUE;
  weft_domains_undo(builder->domains, mark);
  return FALSE;
}

static gboolean draw_in(const WeftGroup *group, const guint *tuple, gpointer data) {
  Builder *builder = data;
  gboolean is_new = FALSE;
  for (guint i = 0; i < group->strength; i++) {
    if (!weft_has(builder->domains->possible, tuple[i]))
      return weft_has(builder->domains->possible, tuple[group->strength - 1]);
    is_new |= !weft_has(builder->domains->certain, tuple[i]);
  }
  if (!is_new || choose(builder, tuple, group->strength))
    return TRUE;
  /* An impossible tuple would otherwise be tried for every row. */
  decide_tuple(builder, builder->scratch_row, group, tuple);
  return ++builder->failed_draws < MAX_FAILED_DRAWS;
}

static gboolean has_free_cells(const Builder *builder, guint limit) {
  for (guint word = 0; word < weft_words(limit); word++)
    if (builder->domains->possible[word] & ~builder->domains->certain[word] & weft_below(word, limit))
      return TRUE;
  return FALSE;
}

static gboolean is_chosen(const Builder *builder, guint parameter) {
  return weft_has(builder->domains->certain, builder->witness[parameter]);
}

/* Tries the parameter's cells from the best down: by the tuples that they close, then by those that wait for them. */
static void choose_best(Builder *builder, guint parameter) {
  const WeftProblem *problem = builder->problem;
  guint first = problem->first[parameter], size = problem->first[parameter + 1] - first;
  guint start = g_rand_int(builder->random) % size;
  for (guint cell = first; cell < first + size; cell++) {
    guint64 waiting = weft_has(builder->domains->possible, cell) ? weft_open_remaining(builder->open, cell) : 0;
    builder->gains[cell] = waiting ? weft_open_count(builder->open, cell, builder->domains->certain) << 32 : 0;
    builder->gains[cell] += MIN(waiting, G_MAXUINT32);
  }
  while (!is_chosen(builder, parameter)) {
    guint best = first + start;
    for (guint offset = start, i = 0; i < size; i++, offset = offset + 1 < size ? offset + 1 : 0)
      best = builder->gains[first + offset] > builder->gains[best] ? first + offset : best;
    if (builder->gains[best] >> 32 > 0)
      choose(builder, &best, 1);
    else if (builder->gains[best] > 0 && has_free_cells(builder, first))
      weft_open_visit(builder->open, best, builder->domains->possible, draw_in, builder);
    else
      return;
    builder->gains[best] = 0;
  }
}

static gboolean list_tuple(const WeftGroup *group, const guint *tuple, gpointer data) {
  Builder *builder = data;
  g_array_append_val(builder->covering->unseeded, group->strength);
  g_array_append_vals(builder->covering->unseeded, tuple, group->strength);
  return --builder->to_list > 0;
}

/* Closes the tuples of a row, which may have gaps, and returns their number. */
static guint64 close_row(Builder *builder, const guint *row, gboolean listing) {
  const WeftProblem *problem = builder->problem;
  guint64 closed = 0;
  memset(builder->held, 0, problem->words * sizeof(WeftWord));
  for (guint p = 0; p < problem->parameter_count; p++) {
    if (row[p] == WEFT_NO_CELL)
      continue;
    if (listing && builder->to_list > 0)
      weft_open_visit(builder->open, row[p], builder->held, list_tuple, builder);
    closed += weft_open_close_all(builder->open, row[p], builder->held);
    builder->held[row[p] / 64] |= weft_bit(row[p]);
  }
  builder->covering->tuples += closed;
  return closed;
}

static gboolean is_grouped(const WeftProblem *problem, guint cell) {
  for (guint index = 0; index < problem->groups->len; index++)
    if (weft_has(weft_group(problem, index)->cells, cell))
      return TRUE;
  return FALSE;
}

/* Completes the row that the domains and the witness have begun, and adds it. */
static void finish_row(Builder *builder, guint mark) {
  const WeftProblem *problem = builder->problem;
  for (guint p = 0; p < problem->parameter_count; p++) {
    builder->failed_draws = 0;
    if (!is_chosen(builder, p))
      choose_best(builder, p);
    if (is_chosen(builder, p) && has_free_cells(builder, problem->first[p]))
      weft_open_visit(builder->open, builder->witness[p], builder->domains->possible, draw_in, builder);
  }
  for (guint p = 0; p < problem->parameter_count; p++)
    if (!is_chosen(builder, p) && is_grouped(problem, builder->witness[p]))
      choose(builder, (guint[]){weft_problem_draw(problem, p, builder->random)}, 1);
  weft_domains_undo(builder->domains, mark);

  WeftRows *rows = &builder->covering->rows;
  if (rows->count == builder->capacity) {
    builder->capacity = 2 * builder->capacity + 16;
    rows->cells = g_renew(guint, rows->cells, (size_t)builder->capacity * rows->width);
  }
  memcpy(weft_row(rows, rows->count++), builder->witness, rows->width * sizeof(guint));
  close_row(builder, builder->witness, TRUE);
}

static gboolean add_seeds(Builder *builder) {
  const WeftProblem *problem = builder->problem;
  g_autofree guint *cells = g_new(guint, problem->parameter_count);
  for (guint index = 0; index < problem->seed_count; index++)
    builder->covering->seeded_tuples += close_row(builder, weft_seed(problem, index), FALSE);
  for (guint index = 0; index < problem->seed_count; index++) {
    guint count = 0, mark = weft_domains_mark(builder->domains);
    for (guint p = 0; p < problem->parameter_count; p++)
      if (weft_seed(problem, index)[p] != WEFT_NO_CELL)
        cells[count++] = weft_seed(problem, index)[p];
    if (!weft_domains_choose(builder->domains, cells, count) || !decide(builder, builder->witness, cells, count))
      return FALSE;
    finish_row(builder, mark);
  }
  return TRUE;
}

static void add_rows(Builder *builder) {
  guint tuple[WEFT_MAX_STRENGTH], mark = weft_domains_mark(builder->domains);
  for (const WeftGroup *group; (group = weft_open_first(builder->open, tuple));) {
    if (!weft_domains_choose(builder->domains, tuple, group->strength))
      weft_open_close(builder->open, group, tuple);
    else if (decide_tuple(builder, builder->witness, group, tuple))
      finish_row(builder, mark);
    else
      weft_domains_undo(builder->domains, mark);
  }
}

gboolean weft_greedy_build(WeftCovering *covering, WeftProblem *problem, guint listed, guint32 seed) {
  g_autoptr(WeftSat) sat = weft_exact_new(problem);
  g_autofree guint *witness = g_new(guint, problem->parameter_count);
  if (!weft_exact_solve(sat, problem, NULL, 0, witness))
    return problem->seed_count == 0;

  g_autoptr(GRand) random = g_rand_new_with_seed(seed);
  g_autoptr(WeftDomains) domains = weft_domains_new(problem);
  g_autoptr(WeftRepair) repair = weft_repair_new(problem, domains->possible, random);
  g_autoptr(WeftRepair) probe = weft_repair_new(problem, covering->live, random);
  g_autofree guint *scratch_row = g_memdup2(witness, problem->parameter_count * sizeof(guint));
  g_autofree WeftWord *held = g_new(WeftWord, problem->words);
  g_autofree guint64 *gains = g_new(guint64, problem->cell_count);
  Builder builder = {problem, covering,    random, sat,   domains,          NULL, repair, probe,
                     witness, scratch_row, held,   gains, .to_list = listed};
  find_live_cells(&builder);
  builder.open = weft_open_new(domains);
  gboolean seeded = add_seeds(&builder);
  if (seeded)
    add_rows(&builder);
  weft_open_free(builder.open);
  return seeded;
}
