#include "algorithms/covering/tally.h"

#include <string.h>

#define MAX_WEIGHTED_WORDS (1 << 20)

typedef enum { LEAVING, ENTERING, COUNTING, VISITING } Occasion;

/* A pass over the tuples of a row that hold one cell, its focus. */
typedef struct {
  WeftTally *tally;
  const WeftGroup *group;
  Occasion occasion;
  guint row;
  guint chosen[WEFT_MAX_STRENGTH]; /* the focus, then other cells in falling order */
} Sweep;

guint64 weft_tally_size(const WeftProblem *problem, guint capacity) {
  guint64 weights = problem->tuple_words <= MAX_WEIGHTED_WORDS ? 64 * problem->tuple_words * sizeof(guint16) : 0;
  return weights +
         capacity * (problem->cell_count / 4 + 2 * (sizeof(gint64) + sizeof(guint)) * problem->parameter_count);
}

WeftTally *weft_tally_new(const WeftProblem *problem, guint capacity) {
  WeftTally *tally = g_new0(WeftTally, 1);
  size_t cells = (size_t)capacity * problem->parameter_count;
  tally->problem = problem;
  tally->rows = (WeftRows){0, problem->parameter_count, g_new(guint, cells)};
  tally->losses = g_new(gint64, cells);
  tally->gaps = g_ptr_array_new();
  tally->unused_gaps = g_ptr_array_new();
  tally->gaps_of = g_new(GPtrArray *, problem->cell_count);
  for (guint cell = 0; cell < problem->cell_count; cell++)
    tally->gaps_of[cell] = g_ptr_array_new();
  tally->capacity = capacity;
  tally->row_words = weft_words(capacity);
  tally->rows_of = g_new(WeftWord, (size_t)problem->cell_count * tally->row_words);
  tally->cells_of = g_new(WeftWord, (size_t)problem->words * capacity);
  tally->weights = problem->tuple_words <= MAX_WEIGHTED_WORDS ? g_new0(guint16, 64 * problem->tuple_words) : NULL;
  tally->scope = g_new(WeftWord, problem->words);
  tally->sharers = g_new(WeftWord, (size_t)problem->max_strength * tally->row_words);
  tally->partners = g_new(guint, capacity);
  return tally;
}

void weft_tally_free(WeftTally *tally) {
  g_ptr_array_extend_and_steal(tally->gaps, tally->unused_gaps);
  g_ptr_array_set_free_func(tally->gaps, g_free);
  g_ptr_array_unref(tally->gaps);
  for (guint cell = 0; cell < tally->problem->cell_count; cell++)
    g_ptr_array_unref(tally->gaps_of[cell]);
  g_free(tally->gaps_of);
  g_free(tally->rows.cells);
  g_free(tally->losses);
  g_free(tally->rows_of);
  g_free(tally->cells_of);
  g_free(tally->weights);
  g_free(tally->scope);
  g_free(tally->sharers);
  g_free(tally->partners);
  g_free(tally);
}

static void open_gap(WeftTally *tally, const guint *cells, guint strength, guint64 number, gint64 weight) {
  GPtrArray *unused = tally->unused_gaps;
  WeftGap *gap = unused->len > 0 ? unused->pdata[--unused->len]
                                 : g_malloc(sizeof(WeftGap) + tally->problem->max_strength * sizeof(WeftGapCell));
  *gap = (WeftGap){number, weight, 0, tally->gaps->len, strength};
  g_ptr_array_add(tally->gaps, gap);
  for (guint i = 0; i < strength; i++) {
    gap->cells[i] = (WeftGapCell){cells[i], tally->gaps_of[cells[i]]->len};
    g_ptr_array_add(tally->gaps_of[cells[i]], gap);
  }
  tally->work += 30 * strength;
}

static void close_gap(WeftTally *tally, WeftGap *gap) {
  if (tally->weights)
    tally->weights[gap->number] = (guint16)MIN(gap->weight - 1, G_MAXUINT16);
  WeftGap *moved = tally->gaps->pdata[gap->place] = tally->gaps->pdata[--tally->gaps->len];
  moved->place = gap->place;
  for (guint i = 0; i < gap->strength; i++) {
    WeftGapCell own = gap->cells[i];
    GPtrArray *gaps = tally->gaps_of[own.cell];
    moved = gaps->pdata[own.place] = gaps->pdata[--gaps->len];
    for (guint j = 0; j < moved->strength; j++)
      if (moved->cells[j].cell == own.cell)
        moved->cells[j].place = own.place;
  }
  g_ptr_array_add(tally->unused_gaps, gap);
}

/* The number of the tuple in `chosen`, of which only the focus is out of order. */
static inline guint64 number_of(const Sweep *sweep) {
  const WeftProblem *problem = sweep->tally->problem;
  const WeftGroup *group = sweep->group;
  guint focus = sweep->chosen[0], above = 0, strength = group->strength;
  guint64 word = group->first_word;
  for (guint i = 1; i < strength; i++) {
    guint is_above = sweep->chosen[i] > focus;
    above += is_above;
    word += weft_rank(problem, group, strength - 1 - i + is_above, sweep->chosen[i]);
  }
  word += weft_rank(problem, group, strength - 1 - above, focus);
  return 64 * word + MIN(focus, sweep->chosen[strength - 1]);
}

/* Adds the weight of each tuple that ends in one of `cells` to the losses of a row, or takes it off. */
static inline void charge(Sweep *sweep, guint row, guint word, WeftWord cells, int sign, gboolean opens) {
  WeftTally *tally = sweep->tally;
  const guint *parameter_of = tally->problem->parameter_of;
  guint last = sweep->group->strength - 1;
  gint64 *losses = weft_tally_losses(tally, row), total = 0;
  while (cells) {
    sweep->chosen[last] = weft_take(&cells, word);
    guint64 number = number_of(sweep);
    gint64 weight = 1 + (tally->weights ? tally->weights[number] : 0);
    losses[parameter_of[sweep->chosen[last]]] += sign * weight;
    total += weight;
    tally->work += 12;
    if (opens)
      open_gap(tally, sweep->chosen, last + 1, number, weight);
  }
  for (guint i = 0; i < last; i++)
    losses[parameter_of[sweep->chosen[i]]] += sign * total;
}

/* Completes the chosen cells with each cell of the scope below `limit`. `sharers` are the other rows that hold them. */
static void sweep_last(Sweep *sweep, const WeftWord *sharers, guint limit) {
  WeftTally *tally = sweep->tally;
  guint *partners = tally->partners, count = 0, listed_words = 0;
  guint64 work = 10 + tally->row_words;
  int sign = sweep->occasion == LEAVING ? -1 : 1;
  for (guint word = 0; word < weft_words(limit); word++) {
    WeftWord wanted = tally->scope[word] & weft_below(word, limit), once = 0, twice = ~wanted;
    const WeftWord *cells_of = tally->cells_of + (size_t)word * tally->capacity;
    guint seen = 0;
    for (;; listed_words++) {
      for (; seen < count && ~twice; seen++) {
        twice |= once & cells_of[partners[seen]];
        once |= cells_of[partners[seen]];
      }
      if (!~twice || listed_words == tally->row_words)
        break;
      for (WeftWord bits = sharers[listed_words]; bits;)
        partners[count++] = weft_take(&bits, listed_words);
    }
    work += 6 + seen;
    for (WeftWord own = sweep->occasion == VISITING ? wanted & ~once : 0; own;) {
      sweep->chosen[sweep->group->strength - 1] = weft_take(&own, word);
      tally->visit(sweep->chosen, sweep->group->strength, tally->visit_data);
    }
    if (sweep->occasion != VISITING && wanted & ~once)
      charge(sweep, sweep->row, word, wanted & ~once, sign, sweep->occasion == LEAVING);
    WeftWord single = sweep->occasion == LEAVING || sweep->occasion == ENTERING ? once & ~twice : 0;
    for (guint i = 0; single; i++, work++)
      if (single & cells_of[partners[i]]) {
        charge(sweep, partners[i], word, single & cells_of[partners[i]], -sign, FALSE);
        single &= ~cells_of[partners[i]];
      }
  }
  tally->work += work + count + 2 * listed_words;
}

static void sweep_from(Sweep *sweep, guint depth, guint limit) {
  WeftTally *tally = sweep->tally;
  WeftWord *sharers = tally->sharers + (size_t)(depth - 1) * tally->row_words, *next = sharers + tally->row_words;
  if (depth + 1 == sweep->group->strength) {
    sweep_last(sweep, sharers, limit);
    return;
  }
  guint skipped = 0, needed_below = sweep->group->strength - depth - 1;
  for (guint word = 0; word < weft_words(limit); word++)
    for (WeftWord bits = tally->scope[word] & weft_below(word, limit); bits;) {
      guint cell = sweep->chosen[depth] = weft_take(&bits, word);
      if (skipped++ < needed_below)
        continue;
      const WeftWord *holders = weft_tally_rows_of(tally, cell);
      for (guint i = 0; i < tally->row_words; i++)
        next[i] = sharers[i] & holders[i];
      sweep_from(sweep, depth + 1, cell);
    }
}

/* Accounts for the tuples that the focus makes with the row's cells below `limit`. */
static void sweep_cell(WeftTally *tally, guint row, guint focus, guint limit, Occasion occasion) {
  const WeftProblem *problem = tally->problem;
  Sweep sweep;
  sweep.tally = tally;
  sweep.occasion = occasion;
  sweep.row = row;
  sweep.chosen[0] = focus;
  memcpy(tally->sharers, weft_tally_rows_of(tally, focus), tally->row_words * sizeof(WeftWord));
  tally->sharers[row / 64] &= ~weft_bit(row);
  for (guint index = 0; index < problem->groups->len; index++) {
    sweep.group = weft_group(problem, index);
    if (!weft_has(sweep.group->cells, focus))
      continue;
    gboolean is_alone = sweep.group->strength == 1;
    for (guint word = 0; word < problem->words; word++)
      tally->scope[word] =
          is_alone ? 0 : tally->cells_of[(size_t)word * tally->capacity + row] & sweep.group->cells[word];
    if (is_alone) {
      tally->scope[focus / 64] = weft_bit(focus);
      sweep_last(&sweep, tally->sharers, focus + 1);
    } else {
      sweep_from(&sweep, 1, limit);
    }
  }
  tally->work += 20 + problem->groups->len + 2 * problem->words;
}

static inline void flip(WeftTally *tally, guint row, guint cell) {
  tally->rows_of[(size_t)cell * tally->row_words + row / 64] ^= weft_bit(row);
  tally->cells_of[(size_t)(cell / 64) * tally->capacity + row] ^= weft_bit(cell);
}

static void take_out(WeftTally *tally, guint row, guint parameter) {
  guint *place = weft_row(&tally->rows, row) + parameter;
  flip(tally, row, *place);
  sweep_cell(tally, row, *place, tally->problem->cell_count, LEAVING);
  *place = WEFT_NO_CELL;
}

static void put_in(WeftTally *tally, guint row, guint cell) {
  guint *cells = weft_row(&tally->rows, row);
  GPtrArray *gaps = tally->gaps_of[cell];
  cells[tally->problem->parameter_of[cell]] = cell;
  tally->work += 5 * gaps->len;
  for (guint i = gaps->len; i-- > 0;)
    if (weft_gap_is_in(tally->problem, gaps->pdata[i], cells))
      close_gap(tally, gaps->pdata[i]);
  sweep_cell(tally, row, cell, tally->problem->cell_count, ENTERING);
  flip(tally, row, cell);
}

static void sweep_row(WeftTally *tally, guint row, Occasion occasion) {
  for (guint p = 0; p < tally->rows.width; p++)
    sweep_cell(tally, row, weft_row(&tally->rows, row)[p], tally->problem->first[p], occasion);
}

void weft_tally_visit_own(WeftTally *tally, guint row, WeftOwnVisitor visit, gpointer data) {
  tally->visit = visit;
  tally->visit_data = data;
  sweep_row(tally, row, VISITING);
}

static void count_losses(WeftTally *tally) {
  memset(tally->losses, 0, (size_t)tally->rows.count * tally->rows.width * sizeof(gint64));
  for (guint row = 0; row < tally->rows.count; row++)
    sweep_row(tally, row, COUNTING);
}

static void take_rows(WeftTally *tally, const WeftRows *rows) {
  const WeftProblem *problem = tally->problem;
  tally->rows.count = rows->count;
  memcpy(tally->rows.cells, rows->cells, (size_t)rows->count * rows->width * sizeof(guint));
  memset(tally->rows_of, 0, (size_t)problem->cell_count * tally->row_words * sizeof(WeftWord));
  memset(tally->cells_of, 0, (size_t)problem->words * tally->capacity * sizeof(WeftWord));
  for (guint row = 0; row < rows->count; row++)
    for (guint p = 0; p < rows->width; p++)
      flip(tally, row, weft_row(rows, row)[p]);
}

guint64 weft_tally_load_work(const WeftProblem *problem, const WeftRows *rows) {
  g_autoptr(WeftTally) tally = weft_tally_new(problem, rows->count);
  take_rows(tally, rows);
  memset(weft_tally_losses(tally, rows->count / 2), 0, rows->width * sizeof(gint64));
  sweep_row(tally, rows->count / 2, COUNTING);
  return tally->work * rows->count;
}

void weft_tally_load(WeftTally *tally, const WeftRows *rows) {
  while (tally->gaps->len > 0)
    close_gap(tally, tally->gaps->pdata[0]);
  take_rows(tally, rows);
  count_losses(tally);
}

void weft_tally_halve_weights(WeftTally *tally) {
  for (guint i = 0; i < tally->gaps->len; i++) {
    WeftGap *gap = tally->gaps->pdata[i];
    gap->weight = (gap->weight + 1) / 2;
  }
  for (guint64 number = 0; tally->weights && number < 64 * tally->problem->tuple_words; number++)
    tally->weights[number] /= 2;
  count_losses(tally);
}

/* All cells leave before any enters, so that the row never holds an impossible tuple. */
void weft_tally_change(WeftTally *tally, guint row, const guint *cells, guint count) {
  for (guint i = 0; i < count; i++)
    take_out(tally, row, tally->problem->parameter_of[cells[i]]);
  for (guint i = 0; i < count; i++)
    put_in(tally, row, cells[i]);
}

void weft_tally_drop(WeftTally *tally, guint row) {
  guint last = --tally->rows.count, width = tally->rows.width;
  for (guint p = width; p-- > 0;)
    take_out(tally, row, p);
  for (guint p = 0; row != last && p < width; p++) {
    guint cell = weft_row(&tally->rows, row)[p] = weft_row(&tally->rows, last)[p];
    flip(tally, last, cell);
    flip(tally, row, cell);
    weft_tally_losses(tally, row)[p] = weft_tally_losses(tally, last)[p];
  }
}
