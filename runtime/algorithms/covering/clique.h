/* A lower bound from the constraints: tuples of which no valid row can hold two need a row each. */
#pragma once

#include "algorithms/covering/covering.h"

/* The size of the largest such set that it finds in about this much work. */
guint weft_clique_bound(const WeftProblem *problem, const WeftCovering *covering, guint64 work);
