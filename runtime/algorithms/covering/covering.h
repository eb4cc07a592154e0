/* Covering arrays under constraints: built greedily, then shrunk by local search. */
#pragma once

#include "algorithms/covering/problem.h"

typedef struct {
  guint count, width;
  guint *cells;
} WeftRows;

static inline guint *weft_row(const WeftRows *rows, guint index) {
  return rows->cells + (size_t)index * rows->width;
}

typedef struct {
  WeftRows rows;         /* the seeds first; none if no row is valid */
  WeftWord *live;        /* the cells that some valid row holds */
  guint64 tuples;        /* that some valid row could hold */
  guint64 seeded_tuples; /* that the seeds hold as they were given */
  GArray *unseeded;      /* some of the others: for each its length, then its cells */
  guint lower_bound;     /* no array has fewer rows */
} WeftCovering;

/* NULL if no valid row holds one of the seeds. Lists up to `listed` tuples that the seeds lack, and may add clauses to
 * the problem that follow from the others. */
WeftCovering *weft_covering_new(WeftProblem *problem, guint listed, guint32 seed);
void weft_covering_free(WeftCovering *covering);

typedef struct {
  guint32 seed;
  guint searches;   /* that run side by side and share their best; the result does not depend on the cores */
  guint64 work;     /* for each of them; a unit takes in the order of a nanosecond */
  guint64 patience; /* the work without a gain after which they give up */
  const gint *stop; /* ends the search when it is set, as by a signal */
  void (*progress)(guint rows, double done, gpointer data);
  gpointer progress_data;
} WeftEffort;

/* Replaces the rows by as few as it finds, and gives cells that coverage does not need to the weighted values. */
void weft_covering_shrink(WeftCovering *covering, const WeftProblem *problem, const WeftEffort *effort);
