#include "model/validation/faults.h"

#include "model/store/ecore.h"
#include "model/store/values.h"

typedef struct {
  WeftStore *store;
  GArray *faults;
  WeftObject object;
} Search;

static void note(const Search *search, WeftFaultKind kind, const WeftFeature *feature, WeftObject target) {
  WeftFault fault = {kind, search->object, feature, target};
  g_array_append_val(search->faults, fault);
}

/* As in EMF, a default satisfies a required feature unless that is unsettable. */
static gboolean is_missing(const Search *search, const WeftFeature *feature) {
  WeftValue value = weft_value(search->store, search->object, feature);
  if (feature->unsettable)
    return value == WEFT_NONE;
  return (value ? value : feature->default_value) <= WEFT_NULL;
}

static void check_count(const Search *search, const WeftFeature *feature) {
  uint32_t count;
  weft_values(search->store, search->object, feature, &count);
  if (feature->many ? (int64_t)count < feature->lower : feature->lower > 0 && is_missing(search, feature))
    note(search, WEFT_FAULT_TOO_FEW, feature, WEFT_NONE);
  else if (feature->upper > 1 && (int64_t)count > feature->upper)
    note(search, WEFT_FAULT_TOO_MANY, feature, WEFT_NONE);
}

static void check_target(const Search *search, WeftFeature *feature, WeftObject target) {
  WeftStore *store = search->store;
  const WeftClass *class = weft_object_class(store, target);
  const WeftFeature *opposite = feature->containment || feature->container ? NULL : feature->opposite;
  if (weft_proxy_uri(store, target))
    note(search, WEFT_FAULT_UNRESOLVED, feature, target);
  else if (!weft_class_is_a(class, weft_feature_class(store, feature)) && !class->missing_base)
    note(search, WEFT_FAULT_WRONG_CLASS, feature, target);
  else if (opposite && weft_class_has(class, opposite) && !weft_values_contain(store, target, opposite, search->object))
    note(search, WEFT_FAULT_UNPAIRED, feature, target);
}

static void check_targets(const Search *search, WeftFeature *feature) {
  uint32_t count;
  const WeftValue *targets = weft_values(search->store, search->object, feature, &count);
  for (uint32_t i = 0; i < count; i++)
    if (targets[i] > WEFT_NULL)
      check_target(search, feature, targets[i]);
}

/* EMF fills in Ecore's own transient features, such as a package's factory. */
static gboolean is_stored(WeftStore *store, const WeftClass *class, const WeftFeature *feature) {
  return !feature->derived && !(feature->transient && weft_class_is_a(class, weft_ecore(store)->EModelElement) &&
                                weft_object_model(store, feature->object) == weft_ecore(store)->model);
}

void weft_faults_find(WeftStore *store, WeftModel model, GArray *faults, GArray *classes) {
  g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
  Search search = {store, faults, WEFT_NONE};
  const WeftClass *previous = NULL;
  while ((search.object = weft_model_next(store, model, search.object))) {
    WeftClass *class = weft_object_class(store, search.object);
    if ((!previous || class != previous) && g_hash_table_add(seen, class))
      g_array_append_val(classes, class->object);
    previous = class;
    for (guint i = 0; i < class->features->len; i++) {
      WeftFeature *feature = class->features->pdata[i];
      if (!is_stored(store, class, feature))
        continue;
      if (feature->lower > 0 || feature->upper > 1)
        check_count(&search, feature);
      if (feature->kind == WEFT_KIND_REFERENCE)
        check_targets(&search, feature);
    }
  }
}
