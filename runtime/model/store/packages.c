/* The registry of packages. */
#include "model/store/internal.h"

const char *weft_package_uri(WeftStore *store, WeftObject package) {
  const char *uri = weft_value_text(store, package, store->ecore.nsURI);
  return uri && *uri ? uri : weft_value_text(store, package, store->ecore.name);
}

void weft_packages_register(WeftStore *store, WeftModel model) {
  weft_ecore_erase_generics(store, model);
  g_autoptr(GArray) packages = g_array_new(FALSE, FALSE, sizeof(WeftObject));
  weft_model_instances(store, model, store->ecore.EPackage, FALSE, packages);
  for (guint i = 0; i < packages->len; i++) {
    WeftObject package = g_array_index(packages, WeftObject, i);
    const char *uri = weft_package_uri(store, package);
    if (uri && !weft_package_find(store, uri)) {
      g_hash_table_insert(store->packages_by_uri, (char *)uri, GUINT_TO_POINTER(package));
      g_array_append_val(store->packages, package);
    }
  }
}

const GArray *weft_packages(const WeftStore *store) {
  return store->packages;
}

WeftObject weft_package_find(const WeftStore *store, const char *uri) {
  return GPOINTER_TO_UINT(g_hash_table_lookup(store->packages_by_uri, uri));
}

static void index_class(GHashTable *classes, const char *name, WeftObject eclass) {
  if (name && !g_hash_table_contains(classes, name))
    g_hash_table_insert(classes, (char *)name, GUINT_TO_POINTER(eclass));
}

WeftObject weft_package_class(WeftStore *store, WeftObject package, const char *name) {
  GHashTable *classes = g_hash_table_lookup(store->package_classes, GUINT_TO_POINTER(package));
  if (!classes) {
    classes = g_hash_table_new(g_str_hash, g_str_equal);
    g_hash_table_insert(store->package_classes, GUINT_TO_POINTER(package), classes);
    uint32_t count;
    const WeftValue *classifiers = weft_values(store, package, store->ecore.eClassifiers, &count);
    for (uint32_t i = 0; i < count; i++)
      if (weft_object_class(store, classifiers[i]) == store->ecore.EClass)
        index_class(classes, weft_value_text(store, classifiers[i], store->ecore.name), classifiers[i]);
    for (uint32_t i = 0; i < count; i++)
      if (weft_object_class(store, classifiers[i]) == store->ecore.EClass)
        index_class(classes, weft_ecore_xml_detail(store, classifiers[i], "name"), classifiers[i]);
  }
  return GPOINTER_TO_UINT(g_hash_table_lookup(classes, name));
}

void weft_package_class_names(WeftStore *store, WeftObject package, GPtrArray *names) {
  uint32_t count;
  const WeftValue *classifiers = weft_values(store, package, store->ecore.eClassifiers, &count);
  for (uint32_t i = 0; i < count; i++) {
    const char *name = weft_value_text(store, classifiers[i], store->ecore.name);
    if (name && weft_object_class(store, classifiers[i]) == store->ecore.EClass)
      g_ptr_array_add(names, (char *)name);
  }
}
