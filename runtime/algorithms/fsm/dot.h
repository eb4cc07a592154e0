/* Reads a Mealy machine from Graphviz's DOT language. */
#pragma once

#include "algorithms/fsm/table.h"

/* Fills an empty table; each row's place is a byte offset. `text` ends with a zero byte at `length`, and `path` is for
 * messages. If no start is marked, the machine starts at the first edge's source. */
bool weft_dot_read_machine(const char *text, size_t length, const char *path, WeftTable *table, bool *start_marked,
                           GError **error);
