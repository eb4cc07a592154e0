/* A transition table as its author wrote it: named, in any order, perhaps nondeterministic or partly unreachable. */
#pragma once

#include "algorithms/fsm/numbers.h"

/* This many bytes can be read from the start of any name. */
#define WEFT_NAME_SLACK 16

/* Strings by number, packed into one buffer. */
typedef struct {
  char *text;
  size_t size;
  size_t capacity;
  WeftNumbers ends;
  struct WeftNameSlot {
    uint64_t key;
    uint32_t name;
  } * slots;
  size_t mask;
} WeftNames;

/* Always a new number; such names are not found by weft_names_intern(). */
uint32_t weft_names_add(WeftNames *names, const char *text, size_t length);
uint32_t weft_names_intern(WeftNames *names, const char *text, size_t length);

/* Starts loading what weft_names_intern() will need for this name. */
void weft_names_prefetch(const WeftNames *names, const char *text, size_t length);

/* The number of an interned name, or WEFT_FSM_NONE. */
uint32_t weft_names_find(const WeftNames *names, const char *text, size_t length);
void weft_names_clear(WeftNames *names);

/* Ends with a zero byte that `length` leaves out. Valid until a name is added. */
static inline const char *weft_names_get(const WeftNames *names, uint32_t name, size_t *length) {
  uint32_t start = name ? names->ends.at[name - 1] : 0;
  *length = names->ends.at[name] - start - 1;
  return names->text + start;
}

typedef struct {
  uint32_t source;
  uint32_t input;
  uint32_t output;
  uint32_t target;
  uint32_t place; /* the caller's, for messages */
} WeftRow;

typedef struct {
  WeftNames states;
  WeftNames inputs;
  WeftNames outputs;
  WeftNumbers finals;
  WeftRow *rows;
  size_t row_count;
  size_t row_capacity;
  uint32_t initial;
  bool bit_vectors; /* a `-` in an output agrees with any character */
} WeftTable;

void weft_table_add(WeftTable *table, WeftRow row);
void weft_table_clear(WeftTable *table);
