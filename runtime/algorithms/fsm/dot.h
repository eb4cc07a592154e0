/* Reads a Mealy machine from Graphviz's DOT language. */
#pragma once

#include "algorithms/fsm/table.h"

/* Fills an empty table; each row's place is a byte offset. `text` ends with a zero byte at `length`. */
bool weft_dot_read_machine(const char *text, size_t length, WeftTable *table, bool *start_marked, size_t *error_offset,
                           GError **error);
