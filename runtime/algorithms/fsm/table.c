#include "algorithms/fsm/table.h"

/* A name of up to seven bytes is its own key, so that most look-ups never touch the text. */
enum { SHORT_NAME = 7 };

static uint64_t name_key(const char *text, size_t length) {
  uint64_t key = 0;
  if (length <= SHORT_NAME) {
    for (size_t i = 0; i < length; i++)
      key = key << 8 | (unsigned char)text[i];
    return key << 8 | (length + 1);
  }
  for (size_t i = 0; i < length; i++)
    key = weft_numbers_mix(key, (unsigned char)text[i]);
  return key | 0xff;
}

static size_t home_slot(const WeftNames *names, uint64_t key) {
  return weft_numbers_mix(key >> 32, key) & names->mask;
}

static struct WeftNameSlot *find_slot(const WeftNames *names, uint64_t key, const char *text, size_t length) {
  for (size_t at = home_slot(names, key);; at = (at + 1) & names->mask) {
    struct WeftNameSlot *slot = &names->slots[at];
    if (slot->key == 0 || (slot->key == key && length <= SHORT_NAME))
      return slot;
    if (slot->key == key) {
      size_t known_length;
      const char *known = weft_names_get(names, slot->name, &known_length);
      if (known_length == length && memcmp(known, text, length) == 0)
        return slot;
    }
  }
}

static void grow(WeftNames *names) {
  g_autofree struct WeftNameSlot *old = names->slots;
  size_t old_size = old ? names->mask + 1 : 0;
  names->mask = old ? 2 * old_size - 1 : 63;
  names->slots = g_new0(struct WeftNameSlot, names->mask + 1);
  for (size_t i = 0; i < old_size; i++) {
    if (old[i].key == 0)
      continue;
    size_t at = home_slot(names, old[i].key);
    while (names->slots[at].key != 0)
      at = (at + 1) & names->mask;
    names->slots[at] = old[i];
  }
}

uint32_t weft_names_add(WeftNames *names, const char *text, size_t length) {
  WEFT_RESERVE(names->text, names->capacity, names->size + length + WEFT_NAME_SLACK);
  memcpy(names->text + names->size, text, length);
  names->size += length;
  names->text[names->size++] = '\0';
  weft_numbers_push(&names->ends, names->size);
  return names->ends.count - 1;
}

uint32_t weft_names_intern(WeftNames *names, const char *text, size_t length) {
  if (!names->slots || 2 * names->ends.count > names->mask)
    grow(names);
  uint64_t key = name_key(text, length);
  struct WeftNameSlot *slot = find_slot(names, key, text, length);
  if (slot->key == 0)
    *slot = (struct WeftNameSlot){key, weft_names_add(names, text, length)};
  return slot->name;
}

void weft_names_prefetch(const WeftNames *names, const char *text, size_t length) {
  if (names->slots)
    __builtin_prefetch(&names->slots[home_slot(names, name_key(text, length))]);
}

uint32_t weft_names_find(const WeftNames *names, const char *text, size_t length) {
  if (!names->slots)
    return WEFT_FSM_NONE;
  const struct WeftNameSlot *slot = find_slot(names, name_key(text, length), text, length);
  return slot->key ? slot->name : WEFT_FSM_NONE;
}

void weft_names_clear(WeftNames *names) {
  g_free(names->text);
  g_free(names->slots);
  weft_numbers_clear(&names->ends);
  *names = (WeftNames){0};
}

void weft_table_add(WeftTable *table, WeftRow row) {
  WEFT_RESERVE(table->rows, table->row_capacity, table->row_count + 1);
  table->rows[table->row_count++] = row;
}

void weft_table_clear(WeftTable *table) {
  weft_names_clear(&table->states);
  weft_names_clear(&table->inputs);
  weft_names_clear(&table->outputs);
  weft_numbers_clear(&table->finals);
  g_free(table->rows);
  *table = (WeftTable){0};
}
