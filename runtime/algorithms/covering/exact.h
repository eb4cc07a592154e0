/* The last word on whether a row can hold some cells, from the SAT solver. */
#pragma once

#include "algorithms/covering/problem.h"
#include "algorithms/sat/solver.h"

/* A solver of the problem's clauses, in which a cell's variable is its number plus one. */
WeftSat *weft_exact_new(const WeftProblem *problem);

/* Whether a valid row holds the cells; if so, `row` becomes one. */
gboolean weft_exact_solve(WeftSat *sat, const WeftProblem *problem, const guint *cells, guint count, guint *row);

/* After a failure, copies those of the cells that caused it to `culprits` and returns their number. */
guint weft_exact_culprits(const WeftSat *sat, const guint *cells, guint count, guint *culprits);
