/* An array under change, and what each change would cost.
 *
 * No tuple has a counter. The array is kept as bits both ways, the rows of each cell and the cells of each row, and
 * from those one pass finds the tuples of a cell that no other row holds, or just one, 64 at a time. Only these matter:
 * a tuple that loses its last row becomes a gap, and the weight of a tuple with one row is part of the loss of each of
 * its cells in that row. Every gap is possible, since a valid row has held it. */
#pragma once

#include "algorithms/covering/covering.h"

typedef struct {
  guint cell, place; /* its place among the cell's gaps */
} WeftGapCell;

typedef struct {
  guint64 number; /* of its tuple, among those of all groups */
  gint64 weight;
  guint64 mark;
  guint place, strength;
  WeftGapCell cells[];
} WeftGap;

typedef void (*WeftOwnVisitor)(const guint *cells, guint strength, gpointer data);

typedef struct {
  const WeftProblem *problem;
  WeftRows rows;
  gint64 *losses;      /* by row and parameter */
  GPtrArray *gaps;     /* of WeftGap */
  GPtrArray **gaps_of; /* by cell */
  guint64 work;

  guint capacity, row_words;
  WeftWord *rows_of;  /* by cell */
  WeftWord *cells_of; /* by word and row */
  guint16 *weights;   /* by tuple, less one; NULL if they are too many, and then all weigh the same */
  GPtrArray *unused_gaps;
  guint64 marks;
  WeftWord *scope, *sharers;
  guint *partners;
  WeftOwnVisitor visit;
  gpointer visit_data;
} WeftTally;

/* For arrays of up to `capacity` rows. */
WeftTally *weft_tally_new(const WeftProblem *problem, guint capacity);
void weft_tally_free(WeftTally *tally);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftTally, weft_tally_free)

/* About the bytes that a tally and a search on it take. */
guint64 weft_tally_size(const WeftProblem *problem, guint capacity);

/* About the work of loading these rows. */
guint64 weft_tally_load_work(const WeftProblem *problem, const WeftRows *rows);

/* Starts again from a complete array. */
void weft_tally_load(WeftTally *tally, const WeftRows *rows);

void weft_tally_halve_weights(WeftTally *tally);

/* Puts cells into a row, which must be valid afterwards. */
void weft_tally_change(WeftTally *tally, guint row, const guint *cells, guint count);

/* Removes a row. The last one takes its place. */
void weft_tally_drop(WeftTally *tally, guint row);

/* Tells of each tuple that no other row holds. */
void weft_tally_visit_own(WeftTally *tally, guint row, WeftOwnVisitor visit, gpointer data);

static inline const WeftWord *weft_tally_rows_of(const WeftTally *tally, guint cell) {
  return tally->rows_of + (size_t)cell * tally->row_words;
}

static inline gint64 *weft_tally_losses(const WeftTally *tally, guint row) {
  return tally->losses + (size_t)row * tally->rows.width;
}

static inline gboolean weft_gap_is_in(const WeftProblem *problem, const WeftGap *gap, const guint *row) {
  for (guint i = 0; i < gap->strength; i++)
    if (row[problem->parameter_of[gap->cells[i].cell]] != gap->cells[i].cell)
      return FALSE;
  return TRUE;
}
