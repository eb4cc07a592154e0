/* Short complete suites, by proving one transition after another and testing on from where earlier tests end. */
#pragma once

#include "algorithms/fsm/plan.h"

/* Appends the words of a complete suite for a minimal machine whose states can all be told apart.
 * The suite is held in memory; returns false past a limit of size. */
bool weft_shortest_design(const WeftSeparation *separation, const WeftDemand *demand, const WeftPlanOptions *options,
                          WeftNumbers *words);
