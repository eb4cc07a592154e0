/* Local search for a smaller array: drop a row, then move its tuples into the others, again and again. */
#pragma once

#include "algorithms/covering/covering.h"

typedef struct WeftSearch WeftSearch;

/* Borrows both. The covering's rows may shrink meanwhile, but not during a call. */
WeftSearch *weft_search_new(const WeftProblem *problem, const WeftCovering *covering, guint32 seed, guint number);
void weft_search_free(WeftSearch *search);

/* Goes on until its work in all reaches `until`, from the covering's rows if they are fewer than its own best. */
void weft_search_run(WeftSearch *search, guint64 until, const gint *stop);

/* The smallest complete array that it has had. */
const WeftRows *weft_search_best(const WeftSearch *search);

/* Makes the covering's rows its best, with a draw by weight for each cell that coverage does not need. */
void weft_search_apply_weights(WeftSearch *search);
