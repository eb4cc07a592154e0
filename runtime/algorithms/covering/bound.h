/* How many rows any covering array of a problem needs. */
#pragma once

#include "algorithms/covering/covering.h"

/* `covering` is complete, so the tuples in its rows are the possible ones. */
guint weft_lower_bound(const WeftProblem *problem, const WeftCovering *covering);
