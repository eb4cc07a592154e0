/* Objects: making and deleting them, and all that they have besides features. */
#include "model/store/internal.h"

#include <string.h>

enum { LABEL_LENGTH = 60 };

WeftObject weft_record_new(WeftStore *store, WeftClass *class) {
  if (store->object_count == store->object_room)
    weft_store_need(store, (WeftRoom){.objects = 1});
  WeftObject object = store->object_count++;
  store->objects[object] = (WeftRecord){.slots = weft_cells_take(store, class->features->len)};
  store->tags[object] = (WeftTag){.class_id = class->id};
  g_array_append_val(class->extent, object);
  store->revision++;
  return object;
}

void weft_record_make_root(WeftStore *store, WeftObject object, WeftModel model) {
  store->objects[object].container = WEFT_NONE;
  store->objects[object].place = model;
  g_array_append_val(weft_model_record(store, model)->roots, object);
}

static void widen(WeftModelRecord *model, WeftObject object) {
  model->first = MIN(model->first, object);
  model->last = MAX(model->last, object);
}

/* Before `object` and its contents enter `model` from another. */
void weft_record_note_arrival(WeftStore *store, WeftObject object, WeftModel model) {
  const WeftModelRecord *from = weft_model_record(store, weft_object_model(store, object));
  widen(weft_model_record(store, model), from->first);
  widen(weft_model_record(store, model), from->last);
  store->has_moves_between_models = TRUE;
}

static void settle_newborn(WeftStore *store, WeftObject object, WeftModel model) {
  store->tags[object].made_in = model <= G_MAXUINT8 ? model : 0;
  widen(weft_model_record(store, model), object);
}

WeftObject weft_object_new(WeftStore *store, WeftModel model, WeftClass *class) {
  WeftObject object = weft_record_new(store, class);
  weft_record_make_root(store, object, model);
  settle_newborn(store, object, model);
  return object;
}

WeftObject weft_value_put_child(WeftStore *store, WeftObject object, const WeftFeature *feature, WeftClass *class) {
  WeftObject child = weft_record_new(store, class);
  store->objects[child].container = object;
  store->objects[child].place = weft_class_slot(weft_object_class(store, object), feature);
  weft_slot_insert(store, object, feature, WEFT_AT_END, child);
  settle_newborn(store, child, weft_object_model(store, object));
  return child;
}

WeftObject weft_proxy_new(WeftStore *store, WeftClass *class, const char *uri) {
  WeftObject proxy = weft_record_new(store, class);
  store->tags[proxy].flags = WEFT_FLAG_PROXY;
  store->objects[proxy].id = weft_text_add(store, uri, strlen(uri));
  return proxy;
}

const char *weft_proxy_uri(const WeftStore *store, WeftObject object) {
  return store->tags[object].flags & WEFT_FLAG_PROXY ? weft_text(store, store->objects[object].id) : NULL;
}

void weft_object_delete(WeftStore *store, WeftObject object) {
  g_autoptr(GArray) doomed = g_array_new(FALSE, FALSE, sizeof(WeftObject));
  g_array_append_val(doomed, object);
  weft_object_contents(store, object, TRUE, doomed);
  weft_slot_release_child(store, object);
  store->objects[object].container = WEFT_NONE;
  store->objects[object].place = WEFT_NONE;
  for (guint i = 0; i < doomed->len; i++)
    store->tags[g_array_index(doomed, WeftObject, i)].flags |= WEFT_FLAG_DELETED;
  store->stamp++;
}

gboolean weft_object_is_deleted(const WeftStore *store, WeftObject object) {
  return (store->tags[object].flags & WEFT_FLAG_DELETED) != 0;
}

gboolean weft_object_is_live(const WeftStore *store, WeftObject object) {
  return !(store->tags[object].flags & (WEFT_FLAG_DELETED | WEFT_FLAG_PROXY));
}

void weft_object_prefetch(const WeftStore *store, WeftObject object) {
  __builtin_prefetch(&store->tags[object]);
}

WeftClass *weft_object_class(const WeftStore *store, WeftObject object) {
  return store->classes->pdata[store->tags[object].class_id];
}

WeftModel weft_object_model(const WeftStore *store, WeftObject object) {
  const WeftTag *tag = &store->tags[object];
  if (tag->made_in && !store->has_moves_between_models && !(tag->flags & WEFT_FLAG_DELETED))
    return tag->made_in;
  while (store->objects[object].container)
    object = store->objects[object].container;
  return store->objects[object].place;
}

WeftObject weft_object_container(const WeftStore *store, WeftObject object) {
  return store->objects[object].container;
}

WeftFeature *weft_object_containing_feature(const WeftStore *store, WeftObject object) {
  const WeftRecord *record = &store->objects[object];
  return record->container ? weft_object_class(store, record->container)->features->pdata[record->place] : NULL;
}

void weft_objects_reverse(GArray *objects, guint start) {
  WeftObject *items = (WeftObject *)objects->data;
  for (guint low = start, high = objects->len; low + 1 < high; low++, high--) {
    WeftObject swapped = items[low];
    items[low] = items[high - 1];
    items[high - 1] = swapped;
  }
}

int weft_objects_compare(const void *a, const void *b) {
  WeftObject left = *(const WeftObject *)a, right = *(const WeftObject *)b;
  return (left > right) - (left < right);
}

static void append_children(WeftStore *store, WeftObject object, GArray *found) {
  const GPtrArray *containments = weft_object_class(store, object)->containments;
  for (guint f = 0; f < containments->len; f++) {
    uint32_t count;
    const WeftValue *children = weft_values(store, object, containments->pdata[f], &count);
    for (uint32_t i = 0; i < count; i++)
      if (store->objects[children[i]].container == object)
        g_array_append_val(found, children[i]);
  }
}

void weft_object_contents(WeftStore *store, WeftObject object, gboolean deep, GArray *found) {
  if (!deep) {
    append_children(store, object, found);
    return;
  }
  g_autoptr(GArray) stack = g_array_new(FALSE, FALSE, sizeof(WeftObject));
  for (;;) {
    guint start = stack->len;
    append_children(store, object, stack);
    weft_objects_reverse(stack, start);
    if (!stack->len)
      return;
    object = g_array_index(stack, WeftObject, stack->len - 1);
    g_array_set_size(stack, stack->len - 1);
    g_array_append_val(found, object);
  }
}

const char *weft_object_id(const WeftStore *store, WeftObject object) {
  return store->tags[object].flags & WEFT_FLAG_PROXY ? NULL : weft_text(store, store->objects[object].id);
}

void weft_object_set_id(WeftStore *store, WeftObject object, WeftText id) {
  store->objects[object].id = id;
  store->revision++;
}

WeftPosition weft_object_position(const WeftStore *store, WeftObject object) {
  const WeftRecord *record = &store->objects[object];
  return (WeftPosition){weft_text(store, record->file), record->line, record->column};
}

static WeftText intern_file(WeftStore *store, const char *name) {
  const char *last = weft_text(store, store->last_file);
  if (last && (last == name || strcmp(last, name) == 0))
    return store->last_file;
  store->last_file = GPOINTER_TO_UINT(g_hash_table_lookup(store->file_names, name));
  if (!store->last_file) {
    store->last_file = weft_text_add(store, name, strlen(name));
    g_hash_table_insert(store->file_names, (char *)weft_text(store, store->last_file),
                        GUINT_TO_POINTER(store->last_file));
  }
  return store->last_file;
}

void weft_object_set_position(WeftStore *store, WeftObject object, WeftPosition position) {
  WeftRecord *record = &store->objects[object];
  record->file = position.file ? intern_file(store, position.file) : WEFT_NONE;
  record->line = position.line;
  record->column = position.column;
}

char *weft_object_describe(WeftStore *store, WeftObject object) {
  const WeftClass *class = weft_object_class(store, object);
  if (weft_proxy_uri(store, object))
    return g_strdup_printf("unresolved %s %s", class->name, weft_proxy_uri(store, object));
  const char *label = weft_value_text(store, object, weft_class_feature(class, "name"));
  if (!label)
    label = weft_value_text(store, object, class->id_feature);
  if (!label)
    label = weft_object_id(store, object);
  if (!label)
    return g_strdup(class->name);
  gboolean cut = g_utf8_strlen(label, -1) > LABEL_LENGTH;
  g_autofree char *shown = cut ? g_utf8_substring(label, 0, LABEL_LENGTH) : g_strdup(label);
  return g_strdup_printf("%s '%s%s'", class->name, g_strdelimit(shown, "\r\n", ' '), cut ? "..." : "");
}
