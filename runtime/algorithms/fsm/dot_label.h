/* The ways in which tools write inputs and outputs on a DOT edge. */
#pragma once

#include "algorithms/fsm/table.h"

/* Adds a copy of `row` for each input of the label, given without its quotes or outer angle brackets.
 * Returns false if the label is not input/output. */
bool weft_dot_label_read(WeftTable *table, WeftRow row, const char *label, size_t length, bool html);
