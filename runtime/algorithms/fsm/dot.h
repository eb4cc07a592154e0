/* Reads a Mealy machine from Graphviz's DOT language. */
#pragma once

#include "algorithms/fsm/table.h"

typedef struct {
  size_t error_offset; /* where reading failed */
  bool start_marked;   /* otherwise the machine starts at the first edge's source */
} WeftDotReport;

/* Fills an empty table; each row's place is a byte offset. `text` ends with a zero byte at `length`. */
gboolean weft_dot_read(const char *text, size_t length, WeftTable *table, WeftDotReport *report, GError **error);
