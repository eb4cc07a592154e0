/* A first covering array, a row at a time. */
#pragma once

#include "algorithms/covering/covering.h"

/* Fills in all but the lower bound. FALSE if no valid row holds one of the seeds. */
gboolean weft_greedy_build(WeftCovering *covering, WeftProblem *problem, guint listed, guint32 seed);
