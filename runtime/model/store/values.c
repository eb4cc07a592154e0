/* Changes that keep containers and opposites in step. */
#include "model/store/internal.h"

static gboolean is_real(const WeftStore *store, WeftObject object) {
  return object > WEFT_NULL && !(store->tags[object].flags & WEFT_FLAG_PROXY);
}

/* A lenient load can leave a target whose class lacks the opposite. */
static gboolean has_opposite(const WeftStore *store, const WeftFeature *feature, WeftObject target) {
  return feature->opposite && is_real(store, target) &&
         weft_class_has(weft_object_class(store, target), feature->opposite);
}

static void orphan(WeftStore *store, WeftObject child) {
  WeftModel model = weft_object_model(store, child);
  weft_slot_release_child(store, child);
  weft_record_make_root(store, child, model);
}

void weft_value_remove(WeftStore *store, WeftObject object, const WeftFeature *feature, uint32_t index) {
  if (feature->container && weft_object_containing_feature(store, object) == feature->opposite) {
    orphan(store, object);
    return;
  }
  uint32_t count;
  WeftValue value = weft_values(store, object, feature, &count)[index];
  weft_slot_remove(store, object, feature, index);
  if (feature->containment && store->objects[value].container == object)
    weft_record_make_root(store, value, weft_object_model(store, object));
  else if (has_opposite(store, feature, value) && (value != object || feature->opposite != feature))
    weft_slot_remove_value(store, value, feature->opposite, object);
}

void weft_value_unset(WeftStore *store, WeftObject object, const WeftFeature *feature) {
  uint32_t count;
  weft_values(store, object, feature, &count);
  if (!count && !feature->many)
    return;
  GArray *roots =
      feature->containment && count > 1 ? weft_model_record(store, weft_object_model(store, object))->roots : NULL;
  guint first_orphan = roots ? roots->len : 0;
  while (count)
    weft_value_remove(store, object, feature, --count);
  if (feature->many)
    weft_slot_reset(store, object, feature, FALSE);
  /* They left last first, which is cheap, but become roots in their old order. */
  if (roots)
    weft_objects_reverse(roots, first_orphan);
}

static gboolean check_nesting(WeftStore *store, WeftObject parent, WeftObject child, GError **error) {
  int depth = 0;
  for (WeftObject above = parent; above; above = store->objects[above].container) {
    if (above == child) {
      g_autofree char *label = weft_object_describe(store, child);
      return weft_fail(error, "model/containment-cycle", "%s would contain itself", label);
    }
    if (++depth >= WEFT_DEPTH_LIMIT)
      return weft_fail(error, "limit/depth", "objects are nested deeper than the limit of %d", WEFT_DEPTH_LIMIT);
  }
  return TRUE;
}

static gboolean check_link(WeftStore *store, WeftObject object, WeftFeature *feature, WeftValue target,
                           GError **error) {
  if (feature->kind != WEFT_KIND_REFERENCE || !is_real(store, target))
    return TRUE;
  const WeftClass *wanted = weft_feature_class(store, feature);
  const WeftClass *given = weft_object_class(store, target);
  if (!weft_class_is_a(given, wanted)) {
    g_autofree char *label = weft_object_describe(store, target);
    const char *package = weft_value_text(store, given->package, store->ecore.name);
    gboolean foreign = given->package != wanted->package && package;
    return weft_fail(error, "model/wrong-type", "%s.%s takes %s, not %s%s%s", weft_object_class(store, object)->name,
                     feature->name, wanted->name, label, foreign ? " of package " : "", foreign ? package : "");
  }
  if (feature->containment)
    return check_nesting(store, object, target, error);
  return !feature->container || check_nesting(store, target, object, error);
}

static void adopt(WeftStore *store, WeftObject parent, const WeftFeature *feature, uint32_t index, WeftObject child) {
  WeftModel model = weft_object_model(store, parent);
  if (weft_object_model(store, child) != model)
    weft_record_note_arrival(store, child, model);
  weft_slot_release_child(store, child);
  store->objects[child].container = WEFT_NONE;
  /* The insertion purges the list, which must not yet take the child for its own. */
  weft_slot_insert(store, parent, feature, index, child);
  store->objects[child].container = parent;
  store->objects[child].place = weft_class_slot(weft_object_class(store, parent), feature);
}

static void join(WeftStore *store, WeftObject object, const WeftFeature *feature, uint32_t index, WeftValue value) {
  gboolean is_one_way = !feature->many && !feature->containment && !feature->opposite;
  if (feature->kind != WEFT_KIND_REFERENCE || is_one_way) {
    weft_slot_insert(store, object, feature, index, value);
    return;
  }
  if ((feature->unique || !feature->many) && weft_values_contain(store, object, feature, value))
    return;
  if (feature->container && has_opposite(store, feature, value)) {
    join(store, value, feature->opposite, WEFT_AT_END, object);
    return;
  }
  if (!feature->many)
    weft_value_unset(store, object, feature);
  if (feature->containment && is_real(store, value)) {
    adopt(store, object, feature, index, value);
    return;
  }
  if (has_opposite(store, feature, value) && (value != object || feature->opposite != feature)) {
    if (!feature->opposite->many)
      weft_value_unset(store, value, feature->opposite);
    weft_slot_insert(store, value, feature->opposite, WEFT_AT_END, object);
  }
  weft_slot_insert(store, object, feature, index, value);
}

static size_t growth_of_opposite(const WeftStore *store, const WeftFeature *feature, WeftValue value) {
  return has_opposite(store, feature, value) ? weft_slot_growth(store, value, feature->opposite) : 0;
}

static gboolean reserve_cells(WeftStore *store, size_t cells, GError **error) {
  return !cells || weft_store_reserve(store, (WeftRoom){.cells = cells}, error);
}

gboolean weft_value_add(WeftStore *store, WeftObject object, WeftFeature *feature, uint32_t index, WeftValue value,
                        GError **error) {
  gboolean touches_list = feature->many || feature->opposite;
  size_t cells =
      touches_list ? weft_slot_growth(store, object, feature) + growth_of_opposite(store, feature, value) : 0;
  if (!check_link(store, object, feature, value, error) || !reserve_cells(store, cells, error))
    return FALSE;
  join(store, object, feature, index, value);
  return TRUE;
}

/* A link that stays keeps its place in the list at its other end. */
static void replace_links(WeftStore *store, WeftObject object, WeftFeature *feature, const WeftValue *values,
                          uint32_t count) {
  g_autoptr(GHashTable) wanted = g_hash_table_new(NULL, NULL), kept = g_hash_table_new(NULL, NULL);
  for (uint32_t i = 0; i < count; i++)
    g_hash_table_add(wanted, GUINT_TO_POINTER(values[i]));
  uint32_t left;
  for (const WeftValue *held; held = weft_values(store, object, feature, &left), left;) {
    gpointer last = GUINT_TO_POINTER(held[left - 1]);
    if (g_hash_table_contains(wanted, last)) {
      g_hash_table_add(kept, last);
      weft_slot_remove(store, object, feature, left - 1);
    } else {
      weft_value_remove(store, object, feature, left - 1);
    }
  }
  for (uint32_t i = 0; i < count; i++)
    if (g_hash_table_remove(kept, GUINT_TO_POINTER(values[i])))
      weft_slot_insert(store, object, feature, WEFT_AT_END, values[i]);
    else
      join(store, object, feature, WEFT_AT_END, values[i]);
}

gboolean weft_values_replace(WeftStore *store, WeftObject object, WeftFeature *feature, const WeftValue *values,
                             uint32_t count, GError **error) {
  size_t cells = feature->many ? weft_cells_for_list(count) : 0;
  for (uint32_t i = 0; i < count; i++) {
    if (!check_link(store, object, feature, values[i], error))
      return FALSE;
    cells += growth_of_opposite(store, feature, values[i]);
  }
  if (!reserve_cells(store, cells, error))
    return FALSE;
  if (count && feature->many && feature->opposite && !feature->containment && !feature->container &&
      weft_value_is_set(store, object, feature)) {
    replace_links(store, object, feature, values, count);
    return TRUE;
  }
  weft_value_unset(store, object, feature);
  if (feature->many && feature->unsettable)
    weft_slot_reset(store, object, feature, TRUE);
  for (uint32_t i = 0; i < count; i++)
    join(store, object, feature, WEFT_AT_END, values[i]);
  return TRUE;
}

gboolean weft_value_mirror(WeftStore *store, WeftObject object, const WeftFeature *feature, WeftObject target) {
  const WeftFeature *opposite = feature->opposite;
  if (feature->container || !has_opposite(store, feature, target) ||
      weft_values_contain(store, target, opposite, object))
    return TRUE;
  uint32_t count;
  const WeftValue *held = weft_values(store, target, opposite, &count);
  /* A proxy there may be this very link, still to be resolved from the other file. */
  if (count && weft_object_model(store, object) != weft_object_model(store, target))
    for (uint32_t i = 0; i < count; i++)
      if (!is_real(store, held[i]))
        return TRUE;
  if (count && !opposite->many)
    return FALSE;
  weft_slot_insert(store, target, opposite, WEFT_AT_END, object);
  return TRUE;
}
