/* Models: their roots and the objects under them. */
#include "model/store/internal.h"

enum { SWEEP_DENSITY = 32 };

WeftModel weft_model_new(WeftStore *store) {
  WeftModelRecord model = {.roots = g_array_new(FALSE, FALSE, sizeof(WeftObject)), .first = G_MAXUINT32};
  g_array_append_val(store->models, model);
  return store->models->len - 1;
}

gboolean weft_model_exists(const WeftStore *store, WeftModel model) {
  return model != WEFT_NONE && model < store->models->len;
}

const char *weft_model_location(const WeftStore *store, WeftModel model) {
  return weft_model_record(store, model)->location;
}

void weft_model_set_location(WeftStore *store, WeftModel model, const char *location) {
  g_free(weft_model_record(store, model)->location);
  weft_model_record(store, model)->location = g_strdup(location);
}

void *weft_model_notes(const WeftStore *store, WeftModel model) {
  return weft_model_record(store, model)->notes;
}

void weft_model_set_notes(WeftStore *store, WeftModel model, void *notes, GDestroyNotify release) {
  weft_model_record(store, model)->notes = notes;
  weft_model_record(store, model)->release_notes = release;
}

const WeftObject *weft_model_roots(WeftStore *store, WeftModel model, uint32_t *count) {
  WeftModelRecord *record = weft_model_record(store, model);
  WeftObject *roots = (WeftObject *)record->roots->data;
  if (record->roots_stale) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < record->roots->len; i++) {
      const WeftRecord *root = &store->objects[roots[i]];
      WeftTag *tag = &store->tags[roots[i]];
      if (!root->container && root->place == model && !(tag->flags & (WEFT_FLAG_DELETED | WEFT_FLAG_MARK))) {
        tag->flags |= WEFT_FLAG_MARK;
        roots[kept++] = roots[i];
      }
    }
    for (uint32_t i = 0; i < kept; i++)
      store->tags[roots[i]].flags &= ~WEFT_FLAG_MARK;
    g_array_set_size(record->roots, kept);
    record->roots_stale = FALSE;
  }
  *count = record->roots->len;
  return roots;
}

void weft_model_set_roots(WeftStore *store, WeftModel model, const WeftObject *objects, uint32_t count) {
  for (uint32_t i = 0; i < count; i++) {
    if (weft_object_model(store, objects[i]) != model)
      weft_record_note_arrival(store, objects[i], model);
    weft_slot_release_child(store, objects[i]);
    weft_record_make_root(store, objects[i], model);
  }
  g_array_prepend_vals(weft_model_record(store, model)->roots, objects, count);
  weft_model_record(store, model)->roots_stale = TRUE;
}

static gboolean holds(const WeftStore *store, WeftModel model, WeftObject object) {
  return !(store->tags[object].flags & WEFT_FLAG_DELETED) && weft_object_model(store, object) == model;
}

guint weft_objects_lower_bound(const GArray *sorted, WeftObject object) {
  guint low = 0, high = sorted->len;
  while (low < high) {
    guint middle = low + (high - low) / 2;
    if (g_array_index(sorted, WeftObject, middle) < object)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

/* Puts the objects of several extents in order, by marking them and sweeping their range if they fill enough of it. */
static void merge_extents(WeftStore *store, const WeftModelRecord *record, GArray *found) {
  WeftObject *objects = (WeftObject *)found->data;
  if (!found->len || found->len < (record->last - record->first) / SWEEP_DENSITY) {
    g_array_sort(found, weft_objects_compare);
    return;
  }
  for (guint i = 0; i < found->len; i++)
    store->tags[objects[i]].flags |= WEFT_FLAG_MARK;
  for (WeftObject object = record->first; object <= record->last; object++)
    if (store->tags[object].flags & WEFT_FLAG_MARK) {
      store->tags[object].flags &= ~WEFT_FLAG_MARK;
      *objects++ = object;
    }
}

void weft_model_instances(WeftStore *store, WeftModel model, const WeftClass *class, gboolean exact, GArray *found) {
  const WeftModelRecord *record = weft_model_record(store, model);
  guint extents_used = 0;
  for (guint c = 0; c < store->classes->len; c++) {
    const WeftClass *candidate = store->classes->pdata[c];
    if (!candidate->extent->len || (exact ? candidate != class : !weft_class_is_a(candidate, class)))
      continue;
    extents_used++;
    const WeftObject *extent = (const WeftObject *)candidate->extent->data;
    for (guint i = weft_objects_lower_bound(candidate->extent, record->first); i < candidate->extent->len; i++) {
      if (extent[i] > record->last)
        break;
      if (holds(store, model, extent[i]))
        g_array_append_val(found, extent[i]);
    }
  }
  if (extents_used > 1)
    merge_extents(store, record, found);
}

WeftObject weft_model_next(const WeftStore *store, WeftModel model, WeftObject previous) {
  const WeftModelRecord *record = weft_model_record(store, model);
  for (WeftObject object = MAX(previous + 1, record->first); object <= record->last; object++)
    if (holds(store, model, object))
      return object;
  return WEFT_NONE;
}

/* EMF takes any contained element with an href for a proxy, even where the metamodel declares that attribute. */
static gboolean is_stub(WeftStore *store, WeftObject object, const WeftClass *class) {
  return store->objects[object].container && weft_value_text(store, object, weft_class_feature(class, "href"));
}

uint32_t weft_model_count(WeftStore *store, WeftModel model) {
  uint32_t count = 0;
  for (WeftObject object = WEFT_NONE; (object = weft_model_next(store, model, object));) {
    const WeftClass *class = weft_object_class(store, object);
    count += class != store->ecore.EGenericType && *class->xml_name && !is_stub(store, object, class);
  }
  return count;
}
