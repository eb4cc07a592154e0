/* A gap is a tuple that no row holds any more (see tally.h).
 * A step takes a gap at random and closes it in the row where that gains the most weight, less the weight lost. A gap
 * that cannot be closed at a gain grows heavier, so tuples that are hard to place push the easy ones aside. A cell that
 * has just changed is left alone for a few steps, its tenure. */
#include "algorithms/covering/search.h"

#include "algorithms/covering/repair.h"
#include "algorithms/covering/tally.h"

#include <string.h>

#define SHORTEST_TENURE 2
#define TENURES 3
#define HEAVIEST 30000

typedef struct {
  guint row, count;
  guint *cells;
  gint64 score;
  guint64 age;
} Move;

struct WeftSearch {
  const WeftProblem *problem;
  const WeftCovering *covering;
  WeftTally *tally;
  WeftRepair *repair;
  GRand *random;
  WeftRows best;
  guint64 step, work;
  guint64 *changed; /* by row and parameter: the step of its last change */
  guint tenure;
  Move move;
};

WeftSearch *weft_search_new(const WeftProblem *problem, const WeftCovering *covering, guint32 seed, guint number) {
  WeftSearch *search = g_new0(WeftSearch, 1);
  size_t cells = (size_t)covering->rows.count * problem->parameter_count;
  search->problem = problem;
  search->covering = covering;
  search->tally = weft_tally_new(problem, covering->rows.count);
  search->random = g_rand_new_with_seed_array((guint32[]){seed, number}, 2);
  search->repair = weft_repair_new(problem, covering->live, search->random);
  search->best = (WeftRows){G_MAXUINT, problem->parameter_count, g_new(guint, cells)};
  search->changed = g_new0(guint64, cells);
  search->step = SHORTEST_TENURE + TENURES;
  search->move.cells = g_new(guint, problem->parameter_count);
  return search;
}

void weft_search_free(WeftSearch *search) {
  weft_tally_free(search->tally);
  weft_repair_free(search->repair);
  g_rand_free(search->random);
  g_free(search->best.cells);
  g_free(search->changed);
  g_free(search->move.cells);
  g_free(search);
}

const WeftRows *weft_search_best(const WeftSearch *search) {
  return &search->best;
}

static void keep_as_best(WeftSearch *search) {
  const WeftRows *rows = &search->tally->rows;
  search->best.count = rows->count;
  memcpy(search->best.cells, rows->cells, (size_t)rows->count * rows->width * sizeof(guint));
  search->work += (size_t)rows->count * rows->width / 4;
}

static void drop_cheapest_row(WeftSearch *search) {
  WeftTally *tally = search->tally;
  guint cheapest = 0;
  gint64 least = G_MAXINT64;
  for (guint row = search->problem->seed_count; row < tally->rows.count; row++) {
    gint64 loss = 0;
    for (guint p = 0; p < tally->rows.width; p++)
      loss += weft_tally_losses(tally, row)[p];
    if (loss <= least) {
      least = loss;
      cheapest = row;
    }
  }
  search->work += (size_t)tally->rows.count * tally->rows.width / 2;
  weft_tally_drop(tally, cheapest);
}

static void aim_repair(WeftSearch *search, guint row) {
  search->repair->row = weft_row(&search->tally->rows, row);
  search->repair->costs = weft_tally_losses(search->tally, row);
  search->repair->seed = row < search->problem->seed_count ? weft_seed(search->problem, row) : NULL;
}

/* The weight of the gaps that the repair's changes from `first` on close, other than those that bear the mark. */
static gint64 gain_from(WeftSearch *search, guint first) {
  WeftTally *tally = search->tally;
  const WeftRepair *repair = search->repair;
  gint64 gain = 0;
  for (guint i = first; i < repair->change_count; i++) {
    guint cell = repair->row[repair->changes[i].parameter];
    const GPtrArray *gaps = tally->gaps_of[cell];
    if (cell == repair->changes[i].old_cell)
      continue;
    search->work += 4 + 4 * gaps->len;
    for (guint j = 0; j < gaps->len; j++) {
      WeftGap *gap = gaps->pdata[j];
      if (gap->mark != tally->marks && weft_gap_is_in(search->problem, gap, repair->row)) {
        gap->mark = tally->marks;
        gain += gap->weight;
      }
    }
  }
  return gain;
}

/* Makes the repair's changes the move, unless they touch a cell that has just changed, or the move is better. */
static void offer(WeftSearch *search, guint row, gint64 score) {
  const WeftRepair *repair = search->repair;
  const guint64 *changed = search->changed + (size_t)row * search->problem->parameter_count;
  Move *move = &search->move;
  guint64 age = G_MAXUINT64;
  for (guint i = 0; i < repair->change_count; i++)
    if (repair->row[repair->changes[i].parameter] != repair->changes[i].old_cell)
      age = MIN(age, search->step - changed[repair->changes[i].parameter]);
  if (age <= search->tenure || (move->count > 0 && (score < move->score || (score == move->score && age <= move->age))))
    return;
  *move = (Move){row, 0, move->cells, score, age};
  for (guint i = 0; i < repair->change_count; i++)
    if (repair->row[repair->changes[i].parameter] != repair->changes[i].old_cell)
      move->cells[move->count++] = repair->row[repair->changes[i].parameter];
}

/* `most` is no less than what the tuple's own cells can gain. */
static void consider(WeftSearch *search, guint row, const guint *tuple, guint strength, const gint64 *most) {
  const WeftProblem *problem = search->problem;
  WeftRepair *repair = search->repair;
  const Move *move = &search->move;
  const guint64 *changed = search->changed + (size_t)row * problem->parameter_count;
  aim_repair(search, row);
  gint64 hope = 0;
  search->work += 4 * strength;
  for (guint i = 0; i < strength; i++) {
    guint p = problem->parameter_of[tuple[i]];
    if (repair->row[p] == tuple[i])
      continue;
    if (search->step - changed[p] <= search->tenure || (repair->seed && repair->seed[p] != WEFT_NO_CELL))
      return;
    hope += most[i] - repair->costs[p];
  }
  if (move->count > 0 && hope < move->score)
    return;
  weft_repair_begin(repair, tuple, strength);
  search->tally->marks++;
  search->work += 30;
  gint64 gain = gain_from(search, 0);
  repair->budget = move->count > 0 ? gain - move->score : G_MAXINT64;
  if (repair->cost <= repair->budget && weft_repair_mend(repair))
    offer(search, row, gain + gain_from(search, strength) - repair->cost);
  weft_repair_end(repair, FALSE);
}

/* The rows that lack just one of the tuple's cells, in one word of a set. */
static WeftWord near_rows(const WeftTally *tally, const guint *tuple, guint strength, guint word) {
  WeftWord lack_none = weft_below(word, tally->rows.count), lack_one = 0;
  for (guint i = 0; i < strength; i++) {
    WeftWord holders = weft_tally_rows_of(tally, tuple[i])[word];
    lack_one = (lack_one & holders) | (lack_none & ~holders);
    lack_none &= holders;
  }
  return lack_one;
}

static void step(WeftSearch *search) {
  WeftTally *tally = search->tally;
  WeftGap *gap = tally->gaps->pdata[g_rand_int(search->random) % tally->gaps->len];
  guint tuple[WEFT_MAX_STRENGTH], strength = gap->strength;
  gint64 most[WEFT_MAX_STRENGTH];
  for (guint i = 0; i < strength; i++) {
    const GPtrArray *gaps = tally->gaps_of[tuple[i] = gap->cells[i].cell];
    most[i] = 0;
    for (guint j = 0; j < gaps->len; j++)
      most[i] += ((const WeftGap *)gaps->pdata[j])->weight;
    search->work += gaps->len;
  }
  search->step++;
  search->work += 100;
  search->tenure = SHORTEST_TENURE + g_rand_int(search->random) % TENURES;
  Move *move = &search->move;
  move->count = 0;
  for (guint word = 0; word < weft_words(tally->rows.count); word++)
    for (WeftWord rows = near_rows(tally, tuple, strength, word); rows;)
      consider(search, weft_take(&rows, word), tuple, strength, most);
  if (move->count == 0)
    for (guint word = 0; word < weft_words(tally->rows.count); word++)
      for (WeftWord rows = weft_below(word, tally->rows.count) & ~near_rows(tally, tuple, strength, word); rows;)
        consider(search, weft_take(&rows, word), tuple, strength, most);
  if (move->count == 0 || move->score <= 0)
    gap->weight++;
  gboolean is_heavy = gap->weight > HEAVIEST;
  weft_tally_change(tally, move->row, move->cells, move->count);
  for (guint i = 0; i < move->count; i++)
    search->changed[(size_t)move->row * tally->rows.width + search->problem->parameter_of[move->cells[i]]] =
        search->step;
  if (is_heavy)
    weft_tally_halve_weights(tally);
}

void weft_search_run(WeftSearch *search, guint64 until, const gint *stop) {
  WeftTally *tally = search->tally;
  if (search->covering->rows.count < search->best.count) {
    weft_tally_load(tally, &search->covering->rows);
    keep_as_best(search);
  }
  while (search->best.count > search->covering->lower_bound && !g_atomic_int_get(stop) &&
         search->work + tally->work + search->repair->work < until) {
    if (tally->gaps->len == 0)
      drop_cheapest_row(search);
    else
      step(search);
    if (tally->gaps->len == 0)
      keep_as_best(search);
  }
}

void weft_search_apply_weights(WeftSearch *search) {
  const WeftProblem *problem = search->problem;
  WeftTally *tally = search->tally;
  WeftRepair *repair = search->repair;
  weft_tally_load(tally, &search->covering->rows);
  for (guint row = 0; row < tally->rows.count; row++)
    for (guint p = 0; p < problem->parameter_count; p++) {
      aim_repair(search, row);
      guint cell = weft_problem_draw(problem, p, search->random);
      if (repair->costs[p] > 0 || cell == repair->row[p] || (repair->seed && repair->seed[p] != WEFT_NO_CELL))
        continue;
      weft_repair_begin(repair, &cell, 1);
      repair->budget = 0;
      search->move.count = search->tenure = 0;
      search->step++;
      if (weft_repair_mend(repair))
        offer(search, row, 0);
      weft_repair_end(repair, FALSE);
      weft_tally_change(tally, row, search->move.cells, search->move.count);
    }
  keep_as_best(search);
}
