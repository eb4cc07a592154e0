/* The store's large arrays grow here and nowhere else, ahead of a change, so that a failure leaves none half made. */
#include "model/store/internal.h"

enum { LEAST_OBJECTS = 1024, LEAST_CELLS = 4096 };

static gboolean resize(const WeftStore *store, void **array, size_t bytes) {
  void *resized = store->session->limits.allocate(*array, bytes);
  if (resized)
    *array = resized;
  return resized != NULL;
}

static gboolean grow_objects(WeftStore *store, size_t wanted) {
  size_t room = MAX((size_t)store->object_room * 2, store->object_count + wanted + LEAST_OBJECTS);
  if (!resize(store, (void **)&store->objects, room * sizeof(WeftRecord)) ||
      !resize(store, (void **)&store->tags, room * sizeof(WeftTag)))
    return FALSE;
  store->object_room = room;
  return TRUE;
}

static gboolean grow_cells(WeftStore *store, size_t wanted) {
  size_t room = MAX(store->cell_room * 2, store->cell_count + wanted + LEAST_CELLS);
  if (!resize(store, (void **)&store->cells, room * sizeof(uint32_t)))
    return FALSE;
  store->cell_room = room;
  return TRUE;
}

/* Texts never move, so what is left of the last chunk is given up. */
static gboolean grow_texts(WeftStore *store, size_t wanted) {
  size_t chunks = wanted / WEFT_CHUNK_SIZE + 1;
  char *memory = store->session->limits.allocate(NULL, chunks * WEFT_CHUNK_SIZE);
  if (!memory)
    return FALSE;
  g_ptr_array_add(store->text_memory, memory);
  store->next_text = store->chunks->len * WEFT_CHUNK_SIZE;
  for (size_t i = 0; i < chunks; i++)
    g_ptr_array_add(store->chunks, memory + i * WEFT_CHUNK_SIZE);
  return TRUE;
}

static gboolean grow(WeftStore *store, WeftRoom room) {
  if (store->object_count + room.objects > store->object_room && !grow_objects(store, room.objects))
    return FALSE;
  if (store->cell_count + room.cells > store->cell_room && !grow_cells(store, room.cells))
    return FALSE;
  return store->next_text + room.text <= weft_text_room(store) || grow_texts(store, room.text);
}

static size_t bytes_of(WeftRoom room) {
  return room.objects * (sizeof(WeftRecord) + sizeof(WeftTag)) + room.cells * sizeof(uint32_t) + room.text;
}

static G_GNUC_NO_INLINE gboolean grow_or_fail(WeftStore *store, const WeftRoom *room, size_t size, GError **error) {
  if (size > WEFT_STORE_LIMIT)
    return weft_fail(error, "limit/memory", "the models need more memory than the limit of 3 GiB");
  return grow(store, *room) || weft_fail(error, "limit/memory", "out of memory");
}

/* Called for each object and text, so the rare work is kept out of it. */
gboolean weft_store_reserve(WeftStore *store, WeftRoom room, GError **error) {
  WeftRoom all = {store->object_count + room.objects, store->cell_count + room.cells, store->next_text + room.text};
  size_t size = bytes_of(all);
  gboolean fits =
      all.objects <= store->object_room && all.cells <= store->cell_room && all.text <= weft_text_room(store);
  if (G_UNLIKELY(!fits || size > WEFT_STORE_LIMIT) && !grow_or_fail(store, &room, size, error))
    return FALSE;
  weft_limits_charge(&store->session->limits, store->charged, size);
  store->charged = size;
  return TRUE;
}

G_GNUC_NO_INLINE void weft_store_need(WeftStore *store, WeftRoom room) {
  if (!grow(store, room))
    weft_session_abandon_for_memory(store->session);
}

WeftRoom weft_room_for_object(const WeftClass *class) {
  return (WeftRoom){.objects = 1, .cells = class->features->len};
}
