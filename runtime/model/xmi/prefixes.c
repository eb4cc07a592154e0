#include "model/xmi/prefixes.h"

#include "model/store/ecore.h"
#include "model/store/values.h"
#include "model/xml/markup.h"

#include <libxml/tree.h>

struct WeftPrefixes {
  WeftStore *store;
  const WeftXmiNotes *notes;
  GPtrArray *declared;    /* prefix, URI, prefix, URI... */
  GHashTable *by_package; /* lends from `declared` */
};

WeftPrefixes *weft_prefixes_new(WeftStore *store, const WeftXmiNotes *notes) {
  WeftPrefixes *prefixes = g_new(WeftPrefixes, 1);
  *prefixes = (WeftPrefixes){store, notes, g_ptr_array_new_with_free_func(g_free), g_hash_table_new(NULL, NULL)};
  for (guint i = 0; i < notes->namespaces->len; i++)
    g_ptr_array_add(prefixes->declared, g_strdup(notes->namespaces->pdata[i]));
  return prefixes;
}

void weft_prefixes_free(WeftPrefixes *prefixes) {
  g_ptr_array_unref(prefixes->declared);
  g_hash_table_unref(prefixes->by_package);
  g_free(prefixes);
}

static const char *find(const GPtrArray *declared, guint field, const char *wanted) {
  for (guint i = 0; i < declared->len; i += 2)
    if (g_strcmp0(declared->pdata[i + field], wanted) == 0)
      return declared->pdata[i];
  return NULL;
}

const char *weft_prefix_of_uri(WeftPrefixes *prefixes, const char *uri, const char *preferred) {
  const char *known = find(prefixes->declared, 1, uri);
  if (known)
    return known;
  char *prefix = g_strdup(preferred);
  for (guint number = 1; find(prefixes->declared, 0, prefix); number++) {
    g_free(prefix);
    prefix = g_strdup_printf("%s_%u", preferred, number);
  }
  g_ptr_array_add(prefixes->declared, prefix);
  g_ptr_array_add(prefixes->declared, g_strdup(uri));
  return prefix;
}

static gboolean is_usable(const char *prefix) {
  static const char *const reserved[] = {"xml", "xmlns", "xmi", "xsi", NULL};
  return prefix && xmlValidateNCName((const xmlChar *)prefix, 0) == 0 && !g_strv_contains(reserved, prefix);
}

const char *weft_prefix_of_package(WeftPrefixes *prefixes, WeftObject package) {
  gpointer known;
  if (g_hash_table_lookup_extended(prefixes->by_package, GUINT_TO_POINTER(package), NULL, &known))
    return known;
  WeftStore *store = prefixes->store;
  const char *uri = g_hash_table_lookup(prefixes->notes->package_uris, GUINT_TO_POINTER(package));
  if (!uri && package)
    uri = weft_package_uri(store, package);
  const char *preferred = weft_value_text(store, package, weft_ecore(store)->nsPrefix);
  if (!is_usable(preferred))
    preferred = weft_value_text(store, package, weft_ecore(store)->name);
  const char *prefix = uri && *uri ? weft_prefix_of_uri(prefixes, uri, is_usable(preferred) ? preferred : "ns") : NULL;
  g_hash_table_insert(prefixes->by_package, GUINT_TO_POINTER(package), (char *)prefix);
  return prefix;
}

void weft_prefixes_declare(const WeftPrefixes *prefixes, GString *out) {
  for (guint i = 0; i < prefixes->declared->len; i += 2) {
    const char *uri = prefixes->declared->pdata[i + 1];
    weft_xml_append_attribute(out, "xmlns", prefixes->declared->pdata[i], uri, strlen(uri));
  }
}
