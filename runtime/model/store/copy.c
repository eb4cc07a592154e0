/* Deep copies. */
#include "model/store/internal.h"

static WeftObject copy_of(GHashTable *copies, WeftObject original) {
  return GPOINTER_TO_UINT(g_hash_table_lookup(copies, GUINT_TO_POINTER(original)));
}

static void copy_feature(WeftStore *store, GHashTable *copies, WeftObject original, const WeftFeature *feature) {
  WeftObject copy = copy_of(copies, original);
  uint32_t count;
  weft_values(store, original, feature, &count);
  for (uint32_t i = 0; i < count; i++) {
    WeftValue value = weft_values(store, original, feature, &count)[i];
    WeftObject twin = feature->kind == WEFT_KIND_REFERENCE ? copy_of(copies, value) : WEFT_NONE;
    if (twin || !feature->opposite)
      weft_value_put(store, copy, feature, twin ? twin : value);
  }
}

static WeftRoom room_for_copies(WeftStore *store, const GArray *originals) {
  WeftRoom room = {.objects = originals->len};
  for (guint i = 0; i < originals->len; i++) {
    WeftObject original = g_array_index(originals, WeftObject, i);
    const GPtrArray *features = weft_object_class(store, original)->features;
    room.cells += features->len;
    for (guint f = 0; f < features->len; f++) {
      const WeftFeature *feature = features->pdata[f];
      uint32_t count = 0;
      if (feature->many)
        weft_values(store, original, feature, &count);
      room.cells += count ? weft_cells_for_list(count) : 0;
    }
  }
  return room;
}

WeftObject weft_object_copy(WeftStore *store, WeftObject object, WeftModel model, GError **error) {
  g_autoptr(GArray) originals = g_array_new(FALSE, FALSE, sizeof(WeftObject));
  g_array_append_val(originals, object);
  weft_object_contents(store, object, TRUE, originals);
  if (!weft_store_reserve(store, room_for_copies(store, originals), error))
    return WEFT_NONE;

  g_autoptr(GHashTable) copies = g_hash_table_new(NULL, NULL);
  for (guint i = 0; i < originals->len; i++) {
    WeftObject original = g_array_index(originals, WeftObject, i);
    WeftClass *class = weft_object_class(store, original);
    WeftObject copy = i == 0 ? weft_object_new(store, model, class)
                             : weft_value_put_child(store, copy_of(copies, weft_object_container(store, original)),
                                                    weft_object_containing_feature(store, original), class);
    weft_object_set_position(store, copy, weft_object_position(store, original));
    g_hash_table_insert(copies, GUINT_TO_POINTER(original), GUINT_TO_POINTER(copy));
  }
  for (guint i = 0; i < originals->len; i++) {
    WeftObject original = g_array_index(originals, WeftObject, i);
    const GPtrArray *features = weft_object_class(store, original)->features;
    for (guint f = 0; f < features->len; f++) {
      const WeftFeature *feature = features->pdata[f];
      if (!feature->containment && !feature->container)
        copy_feature(store, copies, original, feature);
    }
  }
  return copy_of(copies, object);
}
