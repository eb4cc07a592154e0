/* A transition tour: tests that take every edge at least once. */
#pragma once

#include "algorithms/fsm/machine.h"

/* Appends to `made` words for the edges that neither it nor `given` takes yet. Each goes on to the nearest untaken
 * edge, unless a reset is cheaper and `avoid_resets` is false. The tour is short, but not always the shortest. */
void weft_tour_complete(const WeftMachine *machine, const WeftNumbers *given, bool avoid_resets, WeftNumbers *made);
