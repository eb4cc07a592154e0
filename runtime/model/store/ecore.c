/* Reading the objects of a metamodel. */
#include "model/store/fragments.h"
#include "model/store/internal.h"

#include <string.h>

enum { BOUND_LIMIT = 100 }; /* type parameters may bound each other in a circle */

static const char *const extended_meta_data = "http:///org/eclipse/emf/ecore/util/ExtendedMetaData";

/* Each generic feature, and the plain one that holds its erasure. */
static const char *const erasures[][2] = {
    {"eGenericType", "eType"}, {"eGenericSuperTypes", "eSuperTypes"}, {"eGenericExceptions", "eExceptions"}};

const WeftEcore *weft_ecore(const WeftStore *store) {
  return &store->ecore;
}

WeftValue weft_ecore_value(WeftStore *store, WeftObject element, const char *name) {
  const WeftFeature *feature = weft_class_feature(weft_object_class(store, element), name);
  if (!feature)
    return WEFT_NONE;
  WeftValue value = weft_value(store, element, feature);
  return value > WEFT_NULL ? value : feature->default_value;
}

const char *weft_ecore_text(WeftStore *store, WeftObject element, const char *name) {
  return weft_text(store, weft_ecore_value(store, element, name));
}

gboolean weft_ecore_flag(WeftStore *store, WeftObject element, const char *name) {
  const char *text = weft_ecore_text(store, element, name);
  return text && g_ascii_strcasecmp(text, "true") == 0;
}

const char *weft_ecore_xml_detail(WeftStore *store, WeftObject element, const char *key) {
  const WeftEcore *ecore = &store->ecore;
  uint32_t annotation_count, detail_count;
  const WeftValue *annotations = weft_values(store, element, ecore->eAnnotations, &annotation_count);
  for (uint32_t a = 0; a < annotation_count; a++) {
    if (g_strcmp0(weft_value_text(store, annotations[a], ecore->source), extended_meta_data) != 0)
      continue;
    const WeftValue *details = weft_values(store, annotations[a], ecore->details, &detail_count);
    for (uint32_t d = 0; d < detail_count; d++)
      if (g_strcmp0(weft_value_text(store, details[d], ecore->key), key) == 0)
        return weft_value_text(store, details[d], ecore->value);
  }
  return NULL;
}

static WeftObject erase(WeftStore *store, WeftObject generic, gboolean needs_class) {
  for (int step = 0; generic && step < BOUND_LIMIT; step++) {
    WeftObject classifier = weft_ecore_value(store, generic, "eClassifier");
    if (classifier)
      return classifier;
    WeftObject parameter = weft_ecore_value(store, generic, "eTypeParameter");
    generic = parameter ? weft_ecore_value(store, parameter, "eBounds") : WEFT_NONE;
  }
  return needs_class ? store->ecore.EObject->object : weft_fragment_resolve(store, store->ecore.model, "//EJavaObject");
}

void weft_ecore_erase_generics(WeftStore *store, WeftModel model) {
  g_autoptr(GArray) generics = g_array_new(FALSE, FALSE, sizeof(WeftObject));
  weft_model_instances(store, model, store->ecore.EGenericType, TRUE, generics);
  for (guint i = 0; i < generics->len; i++) {
    WeftObject generic = g_array_index(generics, WeftObject, i);
    WeftObject owner = weft_object_container(store, generic);
    for (size_t e = 0; owner && e < G_N_ELEMENTS(erasures); e++) {
      const WeftClass *class = weft_object_class(store, owner);
      if (strcmp(weft_object_containing_feature(store, generic)->name, erasures[e][0]) != 0 ||
          class->package != store->ecore.package)
        continue;
      gboolean needs_class = class == store->ecore.EReference || class == store->ecore.EClass;
      weft_value_add(store, owner, weft_class_feature(class, erasures[e][1]), WEFT_AT_END,
                     erase(store, generic, needs_class), NULL);
    }
  }
}

gboolean weft_ecore_is_erasure(WeftStore *store, WeftObject element, const WeftFeature *feature) {
  const WeftClass *class = weft_object_class(store, element);
  for (size_t e = 0; class->package == store->ecore.package && e < G_N_ELEMENTS(erasures); e++)
    if (strcmp(feature->name, erasures[e][1]) == 0) {
      uint32_t plain, generic;
      weft_values(store, element, feature, &plain);
      weft_values(store, element, weft_class_feature(class, erasures[e][0]), &generic);
      return generic >= plain;
    }
  return FALSE;
}
