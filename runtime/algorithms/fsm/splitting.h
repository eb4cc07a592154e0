/* Short harmonised identifiers from an adaptive splitting tree. */
#pragma once

#include "algorithms/fsm/identifiers.h"

/* Adds words that separate all states of a fully specified machine, and most of a partial one.
 * Returns false, unfinished, past WEFT_IDENTIFIER_LIMIT. */
bool weft_splitting_identify(const WeftSeparation *separation, const WeftDemand *demand, WeftTrails *trails);
