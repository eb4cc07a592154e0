#include "model/xmi/notes.h"

static guint hash_link(gconstpointer link) {
  return (guint)((uintptr_t)link >> 32) * 2654435761U + (guint)(uintptr_t)link;
}

static void free_foreign(void *data) {
  WeftForeign *foreign = data;
  g_string_free(foreign->attributes, TRUE);
  g_string_free(foreign->before, TRUE);
  g_string_free(foreign->inside, TRUE);
  g_free(foreign);
}

static void free_dependency(void *data) {
  WeftXmiDependency *dependency = data;
  g_free(dependency->location);
  g_array_unref(dependency->references);
  g_free(dependency);
}

static void free_notes(void *data) {
  WeftXmiNotes *notes = data;
  g_free(notes->origin);
  g_free(notes->xmi_uri);
  g_free(notes->xmi_version);
  g_ptr_array_unref(notes->namespaces);
  g_ptr_array_unref(notes->schema_locations);
  g_ptr_array_unref(notes->dependencies);
  g_hash_table_unref(notes->package_uris);
  g_hash_table_unref(notes->foreign);
  g_hash_table_unref(notes->written_transients);
  g_hash_table_unref(notes->spellings);
  g_string_free(notes->trailer, TRUE);
  g_free(notes);
}

WeftXmiNotes *weft_xmi_notes(WeftStore *store, WeftModel model) {
  WeftXmiNotes *notes = weft_model_notes(store, model);
  if (notes)
    return notes;
  notes = g_new(WeftXmiNotes, 1);
  *notes = (WeftXmiNotes){
      .namespaces = g_ptr_array_new_with_free_func(g_free),
      .schema_locations = g_ptr_array_new_with_free_func(g_free),
      .dependencies = g_ptr_array_new_with_free_func(free_dependency),
      .package_uris = g_hash_table_new_full(NULL, NULL, NULL, g_free),
      .foreign = g_hash_table_new_full(NULL, NULL, NULL, free_foreign),
      .written_transients = g_hash_table_new(NULL, NULL),
      .spellings = g_hash_table_new(hash_link, NULL),
      .trailer = g_string_new(NULL),
  };
  weft_model_set_notes(store, model, notes, free_notes);
  return notes;
}

WeftForeign *weft_xmi_foreign(WeftXmiNotes *notes, WeftObject object) {
  WeftForeign *foreign = g_hash_table_lookup(notes->foreign, GUINT_TO_POINTER(object));
  if (!foreign) {
    foreign = g_new(WeftForeign, 1);
    *foreign = (WeftForeign){g_string_new(NULL), g_string_new(NULL), g_string_new(NULL)};
    g_hash_table_insert(notes->foreign, GUINT_TO_POINTER(object), foreign);
  }
  return foreign;
}

gboolean weft_xmi_has_foreign_markup(WeftStore *store, WeftModel model) {
  const WeftXmiNotes *notes = weft_model_notes(store, model);
  return notes && (g_hash_table_size(notes->foreign) || notes->trailer->len);
}

const GPtrArray *weft_xmi_dependencies(WeftStore *store, WeftModel model) {
  return weft_xmi_notes(store, model)->dependencies;
}
