/* Writes tests as lines, so that a large suite need not pass through Lua a step at a time. It knows no format: the
 * caller spells every label and the pieces between them, and this adds only the test's number and the commas. */
#pragma once

#include "algorithms/fsm/traversal.h"

/* A line is: head, the test's number, middle, its inputs, divider, its outputs, tail. */
enum { WEFT_PIECE_HEAD, WEFT_PIECE_MIDDLE, WEFT_PIECE_DIVIDER, WEFT_PIECE_TAIL, WEFT_PIECE_COUNT };

typedef struct {
  WeftNames pieces;
  WeftNames inputs; /* numbered as in the table */
  WeftNames outputs;
  char *text;
  size_t size;
  size_t capacity;
} WeftLines;

void weft_lines_append(WeftLines *lines, const WeftMachine *machine, uint64_t number, const WeftTest *test);
void weft_lines_clear(WeftLines *lines);
