/* The life of a store, and its texts. */
#include "model/store/internal.h"

#include <string.h>

static void clear_model(void *data) {
  WeftModelRecord *model = data;
  g_free(model->location);
  g_array_unref(model->roots);
  if (model->notes)
    model->release_notes(model->notes);
}

static GHashTable *table_of_tables(void) {
  return g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_hash_table_unref);
}

WeftStore *weft_store_new(WeftSession *session) {
  WeftStore *store = g_new(WeftStore, 1);
  *store = (WeftStore){
      .session = session,
      .objects = g_new0(WeftRecord, WEFT_NULL + 1),
      .tags = g_new0(WeftTag, WEFT_NULL + 1),
      .object_count = WEFT_NULL + 1,
      .object_room = WEFT_NULL + 1,
      .stamp = 1,
      .members = table_of_tables(),
      .listeners = g_array_new(FALSE, FALSE, sizeof(WeftListener)),
      .chunks = g_ptr_array_new(),
      .text_memory = g_ptr_array_new_with_free_func(g_free),
      .file_names = g_hash_table_new(g_str_hash, g_str_equal),
      .models = g_array_new(FALSE, TRUE, sizeof(WeftModelRecord)),
      .classes = g_ptr_array_new_with_free_func((GDestroyNotify)weft_class_free),
      .features = g_ptr_array_new_with_free_func(g_free),
      .compiled = g_hash_table_new(NULL, NULL),
      .packages = g_array_new(FALSE, FALSE, sizeof(WeftObject)),
      .packages_by_uri = g_hash_table_new(g_str_hash, g_str_equal),
      .package_classes = table_of_tables(),
      .list_indexes = g_array_new(FALSE, TRUE, sizeof(uint32_t)),
      .child_names = table_of_tables(),
      .model_ids = table_of_tables(),
  };
  g_array_set_clear_func(store->models, clear_model);

  /* Use up the indexes that stand for "none" and "null". */
  weft_cells_take(store, 1);
  weft_text_add(store, "-", 1);
  weft_model_new(store);
  g_ptr_array_add(store->features, NULL);

  store->booleans[FALSE] = weft_text_add(store, "false", strlen("false"));
  store->booleans[TRUE] = weft_text_add(store, "true", strlen("true"));
  weft_ecore_bootstrap(store);
  return store;
}

void weft_store_free(WeftStore *store) {
  weft_limits_charge(&store->session->limits, store->charged, 0);
  weft_referrers_free(store->referrers);
  GHashTable *tables[] = {store->members,         store->file_names,  store->compiled, store->packages_by_uri,
                          store->package_classes, store->child_names, store->model_ids};
  for (size_t i = 0; i < G_N_ELEMENTS(tables); i++)
    g_hash_table_unref(tables[i]);
  g_array_unref(store->models);
  g_array_unref(store->listeners);
  g_array_unref(store->packages);
  g_array_unref(store->list_indexes);
  g_ptr_array_unref(store->classes);
  g_ptr_array_unref(store->features);
  g_ptr_array_unref(store->chunks);
  g_ptr_array_unref(store->text_memory);
  g_free(store->objects);
  g_free(store->tags);
  g_free(store->cells);
  g_free(store);
}

WeftSession *weft_store_session(const WeftStore *store) {
  return store->session;
}

WeftText weft_text_add(WeftStore *store, const char *text, size_t length) {
  if (store->next_text + length + 1 > weft_text_room(store))
    weft_store_need(store, (WeftRoom){.text = length + 1});
  WeftText added = store->next_text;
  char *copy = (char *)store->chunks->pdata[added >> WEFT_CHUNK_BITS] + added % WEFT_CHUNK_SIZE;
  memcpy(copy, text, length);
  copy[length] = '\0';
  store->next_text += length + 1;
  return added;
}

const char *weft_text(const WeftStore *store, WeftText text) {
  return text > WEFT_NULL ? (char *)store->chunks->pdata[text >> WEFT_CHUNK_BITS] + text % WEFT_CHUNK_SIZE : NULL;
}

WeftText weft_text_boolean(const WeftStore *store, gboolean value) {
  return store->booleans[value != FALSE];
}
