#include "algorithms/fsm/lines.h"

/* Appends a name and a comma. */
static inline void put_name(WeftLines *lines, const WeftNames *names, uint32_t name) {
  size_t length;
  const char *bytes = weft_names_get(names, name, &length);
  WEFT_RESERVE(lines->text, lines->capacity, lines->size + length + WEFT_NAME_SLACK);
  if (length < WEFT_NAME_SLACK)
    memcpy(lines->text + lines->size, bytes, WEFT_NAME_SLACK); /* a fixed size is one instruction */
  else
    memcpy(lines->text + lines->size, bytes, length);
  lines->size += length;
  lines->text[lines->size++] = ',';
}

static void put_piece(WeftLines *lines, uint32_t piece) {
  put_name(lines, &lines->pieces, piece);
  lines->size--;
}

/* Appends a number and a comma. */
static void put_number(WeftLines *lines, uint64_t number) {
  char digits[20];
  size_t count = 0;
  do
    digits[count++] = (char)('0' + number % 10);
  while (number /= 10);
  WEFT_RESERVE(lines->text, lines->capacity, lines->size + count + 1);
  while (count > 0)
    lines->text[lines->size++] = digits[--count];
  lines->text[lines->size++] = ',';
}

static void put_piece_for_comma(WeftLines *lines, uint32_t piece) {
  lines->size--;
  put_piece(lines, piece);
}

void weft_lines_append(WeftLines *lines, const WeftMachine *machine, uint64_t number, const WeftTest *test) {
  put_piece(lines, WEFT_PIECE_HEAD);
  put_number(lines, number);
  put_piece_for_comma(lines, WEFT_PIECE_MIDDLE);
  for (size_t i = 0; i < test->length; i++)
    put_name(lines, &lines->inputs, machine->symbol[machine->edges[test->edges[i]].input]);
  put_piece_for_comma(lines, WEFT_PIECE_DIVIDER);
  for (size_t i = 0; i < test->length; i++)
    put_name(lines, &lines->outputs, machine->edges[test->edges[i]].output);
  put_piece_for_comma(lines, WEFT_PIECE_TAIL);
}

void weft_lines_clear(WeftLines *lines) {
  weft_names_clear(&lines->pieces);
  weft_names_clear(&lines->inputs);
  weft_names_clear(&lines->outputs);
  g_free(lines->text);
  *lines = (WeftLines){0};
}
