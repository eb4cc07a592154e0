/* Slots and list blocks, as internal.h lays them out. Nothing here knows of opposites. */
#include "model/store/internal.h"

#include <string.h>

enum { COUNT, HEADER, FIRST_VALUE };
enum { SIZE_BITS = 5, SIZE_MASK = (1 << SIZE_BITS) - 1, SMALLEST_SIZE = 2 };
enum { LONG_LIST = 64 }; /* from here on, membership is looked up in a set */

uint32_t weft_cells_take(WeftStore *store, size_t count) {
  if (store->cell_count + count > store->cell_room)
    weft_store_need(store, (WeftRoom){.cells = count});
  uint32_t first = store->cell_count;
  memset(store->cells + first, 0, count * sizeof(uint32_t));
  store->cell_count += count;
  return first;
}

static uint32_t take_block(WeftStore *store, uint32_t size) {
  uint32_t block = store->free_blocks[size];
  if (block)
    store->free_blocks[size] = store->cells[block];
  else
    block = weft_cells_take(store, (size_t)1 << size);
  store->cells[block + COUNT] = 0;
  store->cells[block + HEADER] = store->stamp << SIZE_BITS | size;
  return block;
}

static void return_block(WeftStore *store, uint32_t block) {
  uint32_t size = store->cells[block + HEADER] & SIZE_MASK;
  store->cells[block] = store->free_blocks[size];
  store->free_blocks[size] = block;
}

static uint32_t slot_of(const WeftStore *store, WeftObject object, const WeftFeature *feature) {
  return store->objects[object].slots + weft_class_slot(store->classes->pdata[store->tags[object].class_id], feature);
}

static void announce(WeftStore *store, WeftObject object, const WeftFeature *feature, WeftValue value, gboolean added) {
  store->revision++;
  for (guint i = 0; i < store->listeners->len; i++) {
    const WeftListener *listener = &g_array_index(store->listeners, WeftListener, i);
    listener->journal(listener->data, object, feature, value, added);
  }
}

void weft_store_add_journal(WeftStore *store, WeftJournal journal, void *data) {
  WeftListener listener = {journal, data};
  g_array_append_val(store->listeners, listener);
}

static gboolean has_lapsed(const WeftStore *store, WeftObject object, const WeftFeature *feature, WeftValue value) {
  const WeftTag *target = &store->tags[value];
  if (target->flags & WEFT_FLAG_DELETED)
    return TRUE;
  if (!feature->containment || value <= WEFT_NULL || target->flags & (WEFT_FLAG_PROXY | WEFT_FLAG_HELD_REMOTELY))
    return FALSE;
  return store->objects[value].container != object || weft_object_containing_feature(store, value) != feature;
}

/* The purged block of a list, or 0 if it has none. */
static uint32_t block_of(WeftStore *store, WeftObject object, const WeftFeature *feature, uint32_t slot) {
  uint32_t block = store->cells[slot];
  uint32_t *list = store->cells + block;
  if (!block || feature->kind != WEFT_KIND_REFERENCE || list[HEADER] >> SIZE_BITS == store->stamp)
    return block;
  uint32_t kept = 0;
  for (uint32_t i = 0; i < list[COUNT]; i++)
    if (!has_lapsed(store, object, feature, list[FIRST_VALUE + i]))
      list[FIRST_VALUE + kept++] = list[FIRST_VALUE + i];
  list[COUNT] = kept;
  list[HEADER] = store->stamp << SIZE_BITS | (list[HEADER] & SIZE_MASK);
  return block;
}

const WeftValue *weft_values(WeftStore *store, WeftObject object, const WeftFeature *feature, uint32_t *count) {
  if (G_UNLIKELY(feature->container) && weft_object_containing_feature(store, object) == feature->opposite) {
    *count = 1;
    return &store->objects[object].container;
  }
  uint32_t slot = slot_of(store, object, feature);
  if (feature->many) {
    uint32_t block = block_of(store, object, feature, slot);
    *count = store->cells[block + COUNT]; /* cell 0 stays zero */
    return store->cells + block + FIRST_VALUE;
  }
  WeftValue *value = store->cells + slot;
  if (store->stamp > 1 && feature->kind == WEFT_KIND_REFERENCE && weft_object_is_deleted(store, *value))
    *value = WEFT_NONE;
  *count = *value != WEFT_NONE;
  return value;
}

const uint32_t *weft_object_cells(const WeftStore *store, WeftObject object) {
  return store->cells + store->objects[object].slots;
}

WeftValue weft_value(WeftStore *store, WeftObject object, const WeftFeature *feature) {
  uint32_t count;
  const WeftValue *values = weft_values(store, object, feature, &count);
  return count ? values[0] : WEFT_NONE;
}

const char *weft_value_text(WeftStore *store, WeftObject object, const WeftFeature *feature) {
  if (!feature || feature->kind == WEFT_KIND_REFERENCE || !weft_class_has(weft_object_class(store, object), feature))
    return NULL;
  return weft_text(store, weft_value(store, object, feature));
}

gboolean weft_value_is_set(WeftStore *store, WeftObject object, const WeftFeature *feature) {
  uint32_t count;
  weft_values(store, object, feature, &count);
  return count || (feature->unsettable && store->cells[slot_of(store, object, feature)]);
}

/* Where `value` is, searching from the end; `count` if nowhere. */
static uint32_t last_index(const WeftValue *values, uint32_t count, WeftValue value) {
  for (uint32_t i = count; i-- > 0;)
    if (values[i] == value)
      return i;
  return count;
}

static GHashTable *members_of(const WeftStore *store, uint32_t slot) {
  return g_hash_table_size(store->members) ? g_hash_table_lookup(store->members, GUINT_TO_POINTER(slot)) : NULL;
}

static void forget_members(WeftStore *store, uint32_t slot) {
  if (members_of(store, slot))
    g_hash_table_remove(store->members, GUINT_TO_POINTER(slot));
}

gboolean weft_values_contain(WeftStore *store, WeftObject object, const WeftFeature *feature, WeftValue value) {
  if (feature->containment && !(store->tags[value].flags & (WEFT_FLAG_PROXY | WEFT_FLAG_HELD_REMOTELY)))
    return !has_lapsed(store, object, feature, value);
  uint32_t count;
  const WeftValue *values = weft_values(store, object, feature, &count);
  if (count < LONG_LIST || feature->containment)
    return last_index(values, count, value) < count;
  uint32_t slot = slot_of(store, object, feature);
  GHashTable *members = members_of(store, slot);
  if (!members) {
    members = g_hash_table_new(NULL, NULL);
    for (uint32_t i = 0; i < count; i++)
      g_hash_table_add(members, GUINT_TO_POINTER(values[i]));
    g_hash_table_insert(store->members, GUINT_TO_POINTER(slot), members);
  }
  return g_hash_table_contains(members, GUINT_TO_POINTER(value));
}

/* At most what a list takes while it grows to `count` values, through blocks that each double the last. */
size_t weft_cells_for_list(size_t count) {
  return (size_t)2 << MAX(g_bit_storage(FIRST_VALUE + count - 1), SMALLEST_SIZE);
}

/* At most what one more value takes. */
size_t weft_slot_growth(const WeftStore *store, WeftObject object, const WeftFeature *feature) {
  if (!feature->many)
    return 0;
  uint32_t block = store->cells[slot_of(store, object, feature)];
  if (!block)
    return 1 << SMALLEST_SIZE;
  size_t cells = (size_t)1 << (store->cells[block + HEADER] & SIZE_MASK);
  return FIRST_VALUE + store->cells[block + COUNT] < cells ? 0 : 2 * cells;
}

static uint32_t block_with_room(WeftStore *store, WeftObject object, const WeftFeature *feature, uint32_t slot) {
  uint32_t block = block_of(store, object, feature, slot);
  uint32_t count = store->cells[block + COUNT];
  uint32_t size = block ? store->cells[block + HEADER] & SIZE_MASK : SMALLEST_SIZE - 1;
  if (block && FIRST_VALUE + count < 1U << size)
    return block;
  uint32_t larger = take_block(store, size + 1);
  store->cells[larger + COUNT] = count;
  if (block) {
    memcpy(store->cells + larger + FIRST_VALUE, store->cells + block + FIRST_VALUE, count * sizeof(WeftValue));
    return_block(store, block);
  }
  store->cells[slot] = larger;
  return larger;
}

uint32_t weft_slot_insert(WeftStore *store, WeftObject object, const WeftFeature *feature, uint32_t index,
                          WeftValue value) {
  uint32_t slot = slot_of(store, object, feature);
  if (!feature->many) {
    if (store->cells[slot])
      announce(store, object, feature, store->cells[slot], FALSE);
    store->cells[slot] = value;
    announce(store, object, feature, value, TRUE);
    return 0;
  }
  uint32_t block = block_with_room(store, object, feature, slot);
  uint32_t *list = store->cells + block;
  index = MIN(index, list[COUNT]);
  if (index < list[COUNT])
    memmove(list + FIRST_VALUE + index + 1, list + FIRST_VALUE + index, (list[COUNT] - index) * sizeof(WeftValue));
  list[FIRST_VALUE + index] = value;
  list[COUNT]++;
  GHashTable *members = members_of(store, slot);
  if (members)
    g_hash_table_add(members, GUINT_TO_POINTER(value));
  announce(store, object, feature, value, TRUE);
  return index;
}

void weft_slot_remove(WeftStore *store, WeftObject object, const WeftFeature *feature, uint32_t index) {
  uint32_t slot = slot_of(store, object, feature);
  WeftValue removed = store->cells[slot];
  if (feature->many) {
    uint32_t *list = store->cells + block_of(store, object, feature, slot);
    removed = list[FIRST_VALUE + index];
    list[COUNT]--;
    memmove(list + FIRST_VALUE + index, list + FIRST_VALUE + index + 1, (list[COUNT] - index) * sizeof(WeftValue));
    if (feature->unique && members_of(store, slot))
      g_hash_table_remove(members_of(store, slot), GUINT_TO_POINTER(removed));
    else
      forget_members(store, slot);
  } else {
    store->cells[slot] = WEFT_NONE;
  }
  announce(store, object, feature, removed, FALSE);
}

void weft_slot_remove_value(WeftStore *store, WeftObject object, const WeftFeature *feature, WeftValue value) {
  uint32_t count;
  const WeftValue *values = weft_values(store, object, feature, &count);
  uint32_t index = count && values[0] == value ? 0 : last_index(values, count, value);
  if (index < count)
    weft_slot_remove(store, object, feature, index);
}

/* For an empty list: whether it counts as set. */
void weft_slot_reset(WeftStore *store, WeftObject object, const WeftFeature *feature, gboolean stays_set) {
  uint32_t slot = slot_of(store, object, feature);
  if (store->cells[slot])
    return_block(store, store->cells[slot]);
  uint32_t block = stays_set ? take_block(store, SMALLEST_SIZE) : 0;
  store->cells[slot] = block;
  forget_members(store, slot);
}

/* Takes `child` out of its container or its model's roots. The caller gives it a new place before any other call. */
void weft_slot_release_child(WeftStore *store, WeftObject child) {
  const WeftRecord *record = &store->objects[child];
  store->revision++;
  if (!record->container) {
    weft_model_record(store, record->place)->roots_stale = TRUE;
    return;
  }
  const WeftFeature *feature = weft_object_containing_feature(store, child);
  uint32_t slot = slot_of(store, record->container, feature);
  if (feature->many)
    store->cells[store->cells[slot] + HEADER] &= SIZE_MASK;
  else
    store->cells[slot] = WEFT_NONE;
  announce(store, record->container, feature, child, FALSE);
}

uint32_t weft_value_put(WeftStore *store, WeftObject object, const WeftFeature *feature, WeftValue value) {
  return weft_slot_insert(store, object, feature, WEFT_AT_END, value);
}

void weft_value_patch(WeftStore *store, WeftObject object, const WeftFeature *feature, uint32_t index,
                      WeftValue value) {
  uint32_t slot = slot_of(store, object, feature);
  uint32_t cell = feature->many ? store->cells[slot] + FIRST_VALUE + index : slot;
  announce(store, object, feature, store->cells[cell], FALSE);
  store->cells[cell] = value;
  forget_members(store, slot);
  if (feature->containment && !weft_proxy_uri(store, value))
    store->tags[value].flags |= WEFT_FLAG_HELD_REMOTELY;
  announce(store, object, feature, value, TRUE);
}
