#include "base/suggest.h"
#include "model/store/internal.h"

enum { INHERITANCE_LIMIT = 1000, EOBJECT_ID = 0 };

WeftClass *weft_class_new(WeftStore *store, const char *name) {
  WeftClass *class = g_new(WeftClass, 1);
  *class = (WeftClass){
      .id = store->classes->len,
      .name = name,
      .xml_name = name,
      .features = g_ptr_array_new(),
      .containments = g_ptr_array_new(),
      .ancestors = g_ptr_array_new(),
      .by_name = g_hash_table_new(g_str_hash, g_str_equal),
      .slots = g_hash_table_new(NULL, NULL),
      .extent = g_array_new(FALSE, FALSE, sizeof(WeftObject)),
  };
  g_ptr_array_add(class->ancestors, class);
  g_ptr_array_add(store->classes, class);
  return class;
}

void weft_class_free(WeftClass *class) {
  g_ptr_array_unref(class->features);
  g_ptr_array_unref(class->containments);
  g_ptr_array_unref(class->ancestors);
  g_hash_table_unref(class->by_name);
  g_hash_table_unref(class->slots);
  g_array_unref(class->extent);
  g_free(class);
}

void weft_class_add_feature(WeftClass *class, WeftFeature *feature) {
  if (weft_class_has(class, feature))
    return;
  if (feature->usual_slot == G_MAXUINT32)
    feature->usual_slot = class->features->len;
  g_ptr_array_add(class->features, feature);
  g_hash_table_insert(class->slots, feature, GUINT_TO_POINTER(class->features->len));
  if (!g_hash_table_contains(class->by_name, feature->name))
    g_hash_table_insert(class->by_name, (char *)feature->name, feature);
  if (feature->containment)
    g_ptr_array_add(class->containments, feature);
  if (feature->is_id && !class->id_feature)
    class->id_feature = feature;
  class->has_groups |= feature->grouped;
}

void weft_class_inherit(WeftClass *class, const WeftClass *base) {
  for (guint i = 0; i < base->ancestors->len; i++)
    if (!g_ptr_array_find(class->ancestors, base->ancestors->pdata[i], NULL))
      g_ptr_array_add(class->ancestors, base->ancestors->pdata[i]);
  for (guint i = 0; i < base->features->len; i++)
    weft_class_add_feature(class, base->features->pdata[i]);
  if (base->missing_base)
    class->missing_base = base->missing_base;
}

static WeftClass *derive(WeftStore *store, WeftObject eclass, const GPtrArray *bases) {
  const char *name = weft_value_text(store, eclass, store->ecore.name);
  WeftClass *class = weft_class_new(store, name ? name : "(unnamed class)");
  const char *xml_name = weft_ecore_xml_detail(store, eclass, "name");
  class->xml_name = xml_name ? xml_name : class->name;
  class->object = eclass;
  class->package = weft_object_container(store, eclass);
  class->abstract = weft_ecore_flag(store, eclass, "abstract") || weft_ecore_flag(store, eclass, "interface");
  for (guint i = 0; i < bases->len; i++)
    weft_class_inherit(class, bases->pdata[i]);
  uint32_t count;
  const WeftValue *features = weft_values(store, eclass, store->ecore.eStructuralFeatures, &count);
  for (uint32_t i = 0; i < count; i++)
    if (weft_class_is_a(weft_object_class(store, features[i]), store->ecore.EStructuralFeature))
      weft_class_add_feature(class, weft_feature_of(store, features[i]));
  g_hash_table_insert(store->compiled, GUINT_TO_POINTER(eclass), class);
  return class;
}

static WeftClass *class_of(WeftStore *store, WeftObject eclass, int depth, GError **error) {
  gboolean is_class = weft_class_is_a(weft_object_class(store, eclass), store->ecore.EClass);
  WeftClass *class = is_class ? g_hash_table_lookup(store->compiled, GUINT_TO_POINTER(eclass)) : NULL;
  if (class)
    return class;
  g_autofree char *label = weft_object_describe(store, eclass);
  WeftPosition position = weft_object_position(store, eclass);
  if (!is_class || weft_proxy_uri(store, eclass)) {
    weft_fail(error, "model/unknown-class", "%s is not a class", label);
    return NULL;
  }
  if (depth > INHERITANCE_LIMIT) {
    weft_fail_at(error, "metamodel/inheritance-cycle", position,
                 "%s inherits from itself, or through more than %d classes", label, INHERITANCE_LIMIT);
    return NULL;
  }
  g_autoptr(GPtrArray) bases = g_ptr_array_new();
  const char *missing_base = NULL;
  uint32_t count;
  const WeftValue *supertypes = weft_values(store, eclass, store->ecore.eSuperTypes, &count);
  for (uint32_t i = 0; i < count; i++) {
    if (weft_proxy_uri(store, supertypes[i])) {
      missing_base = weft_proxy_uri(store, supertypes[i]);
      continue;
    }
    WeftClass *base = class_of(store, supertypes[i], depth + 1, error);
    if (!base)
      return NULL;
    g_ptr_array_add(bases, base);
  }
  if (store->classes->len > G_MAXUINT16) {
    weft_fail_at(error, "limit/classes", position, "more classes are in use than the limit of %d", G_MAXUINT16);
    return NULL;
  }
  class = derive(store, eclass, bases);
  if (missing_base)
    class->missing_base = missing_base;
  return class;
}

WeftClass *weft_class_of(WeftStore *store, WeftObject eclass, GError **error) {
  return class_of(store, eclass, 0, error);
}

gboolean weft_class_is_a(const WeftClass *class, const WeftClass *ancestor) {
  for (guint i = 0; i < class->ancestors->len; i++)
    if (class->ancestors->pdata[i] == ancestor)
      return TRUE;
  return ancestor->id == EOBJECT_ID;
}

gboolean weft_class_has(const WeftClass *class, const WeftFeature *feature) {
  return weft_class_slot(class, feature) != G_MAXUINT32;
}

WeftFeature *weft_class_feature(const WeftClass *class, const char *name) {
  return g_hash_table_lookup(class->by_name, name);
}

gboolean weft_class_fail_feature(const WeftClass *class, const char *name, const char *const *other_names,
                                 GError **error) {
  if (class->missing_base)
    return weft_fail(error, "metamodel/not-found",
                     "class %s has no feature '%s', but its supertype %s was not found; give it with --map",
                     class->name, name, class->missing_base);
  g_autoptr(GPtrArray) names = g_ptr_array_new();
  for (guint i = 0; i < class->features->len; i++)
    g_ptr_array_add(names, (char *)((WeftFeature *)class->features->pdata[i])->name);
  for (; other_names && *other_names; other_names++)
    g_ptr_array_add(names, (char *)*other_names);
  g_autofree char *suggestion = weft_suggest(name, names);
  return weft_fail(error, "model/unknown-feature", "class %s has no feature '%s'%s", class->name, name, suggestion);
}
