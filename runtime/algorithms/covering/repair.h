/* Puts cells into a valid row and changes as little else as keeps it valid. It looks only at the clauses that a change
 * threatens, so its cost does not grow with the row. It gives up early on hard cases. */
#pragma once

#include "algorithms/covering/problem.h"

typedef struct {
  guint parameter, old_cell;
} WeftChange;

typedef struct {
  const WeftProblem *problem;
  GRand *random;
  const WeftWord *allowed; /* the cells that it may choose */

  /* Set before each use. */
  guint *row;
  const guint *seed;   /* or NULL: the cells that must stay */
  const gint64 *costs; /* or NULL: by parameter, what changing it costs */
  gint64 budget;       /* what the changes may cost together */

  WeftChange *changes; /* a cell that was asked for and is there already is among them */
  guint change_count;
  gint64 cost;
  guint64 work;
  gboolean gave_up; /* before it had tried everything */

  guint8 *settled;
  GArray *broken;
  guint dead_ends;
  guint64 last_work;
} WeftRepair;

/* Borrows all three. */
WeftRepair *weft_repair_new(const WeftProblem *problem, const WeftWord *allowed, GRand *random);
void weft_repair_free(WeftRepair *repair);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftRepair, weft_repair_free)

/* Puts the cells into the row, which may then be invalid. */
void weft_repair_begin(WeftRepair *repair, const guint *cells, guint count);

/* Whether it could make the row valid again. */
gboolean weft_repair_mend(WeftRepair *repair);

/* Ends a use: the row stays as it is, or goes back to what it was. */
void weft_repair_end(WeftRepair *repair, gboolean keep);
