/* From the names in a file to packages, classes and features. */
#include "base/suggest.h"
#include "model/store/ecore.h"
#include "model/store/location.h"
#include "model/xmi/loader.h"
#include "model/xml/markup.h"

/* Each version of XMI has its own URI, and EMF goes by the prefix alone. */
gboolean weft_loader_is_xmi(WeftLoader *loader, const char *prefix, const char *uri) {
  if (!uri || uri == loader->xsi_uri)
    return FALSE;
  if (uri != loader->xmi_uri && (g_strcmp0(prefix, "xmi") == 0 || (strstr(uri, "omg.org/") && strstr(uri, "/XMI"))))
    loader->xmi_uri = uri;
  return uri == loader->xmi_uri;
}

gboolean weft_loader_is_xsi(WeftLoader *loader, const char *uri) {
  if (uri && uri != loader->xsi_uri && uri != loader->xmi_uri && strcmp(uri, WEFT_XSI_URI) == 0)
    loader->xsi_uri = uri;
  return uri && uri == loader->xsi_uri;
}

void weft_loader_read_header(WeftLoader *loader, const WeftXmlElement *element) {
  WeftXmiNotes *notes = loader->notes;
  loader->outer_namespaces = element->namespace_count;
  for (const WeftXmlNamespace *space = element->namespaces; space < element->namespaces + element->namespace_count;
       space++) {
    if (!notes->xmi_uri && weft_loader_is_xmi(loader, space->prefix, space->uri))
      notes->xmi_uri = g_strdup(space->uri);
    if (space->prefix) {
      g_ptr_array_add(notes->namespaces, g_strdup(space->prefix));
      g_ptr_array_add(notes->namespaces, g_strdup(space->uri));
    }
  }
}

static void add_schema_location(WeftXmiNotes *notes, const char *uri, const char *reference) {
  const char *fragment = strchrnul(reference, '#');
  g_autofree char *file = g_strndup(reference, fragment - reference);
  g_autofree char *location = weft_location_resolve(notes->origin, file);
  g_ptr_array_add(notes->schema_locations, g_strdup(uri));
  g_ptr_array_add(notes->schema_locations, g_strconcat(location, fragment, NULL));
}

void weft_loader_read_schema_locations(WeftLoader *loader, const WeftXmlElement *element) {
  for (size_t i = 0; i < element->attribute_count; i++) {
    const WeftXmlAttribute *attribute = &element->attributes[i];
    if (!weft_loader_is_xsi(loader, attribute->uri) || !g_str_has_suffix(attribute->name, "chemaLocation"))
      continue;
    g_autofree char *value = g_strndup(attribute->value, attribute->length);
    char *rest;
    const char *uri = *attribute->name == 'n' ? "" : NULL; /* noNamespaceSchemaLocation */
    for (const char *word = strtok_r(value, " \t\r\n", &rest); word; word = strtok_r(NULL, " \t\r\n", &rest)) {
      if (uri)
        add_schema_location(loader->notes, uri, word);
      uri = uri ? NULL : word;
    }
  }
}

WeftObject weft_loader_package(WeftLoader *loader, const char *uri, const char *name, GError **error) {
  uri = uri ? uri : "";
  WeftObject package = GPOINTER_TO_UINT(g_hash_table_lookup(loader->packages, uri));
  if (package)
    return package;
  const GPtrArray *hints = loader->notes->schema_locations;
  const char *location = NULL;
  for (guint i = 0; i < hints->len; i += 2)
    if (strcmp(hints->pdata[i], uri) == 0)
      location = hints->pdata[i + 1];
  package = weft_package_find(loader->store, uri);
  if (!package)
    package = loader->find_package(loader->finder_data, uri, location, name, error);
  if (package) {
    g_hash_table_insert(loader->packages, g_strdup(uri), GUINT_TO_POINTER(package));
    g_hash_table_insert(loader->notes->package_uris, GUINT_TO_POINTER(package), g_strdup(uri));
  }
  return package;
}

static WeftClass *class_in(WeftLoader *loader, WeftObject package, const char *name, GError **error) {
  WeftStore *store = loader->store;
  WeftObject eclass = weft_package_class(store, package, name);
  if (eclass) {
    WeftClass *class = weft_class_of(store, eclass, error);
    loader->notes->uses_xml_names |= class && strcmp(class->name, name) != 0;
    return class;
  }
  g_autoptr(GPtrArray) names = g_ptr_array_new();
  weft_package_class_names(store, package, names);
  g_autofree char *suggestion = weft_suggest(name, names);
  const char *file = weft_object_position(store, package).file;
  weft_fail(error, "model/unknown-class", "package %s%s%s has no class '%s'%s", weft_package_uri(store, package),
            file ? " in " : "", file ? file : "", name, suggestion);
  return NULL;
}

/* In plain XML the outermost element is named after a feature of the package's document root. */
WeftClass *weft_loader_root_class(WeftLoader *loader, WeftObject package, const char *name, GError **error) {
  WeftObject document = weft_package_class(loader->store, package, "");
  const WeftClass *document_class = document ? weft_class_of(loader->store, document, NULL) : NULL;
  gboolean is_xmi_class = loader->notes->xmi_uri && weft_package_class(loader->store, package, name);
  WeftFeature *element = document_class && !is_xmi_class ? weft_loader_feature(loader, document_class, name) : NULL;
  if (!element || !element->containment)
    return class_in(loader, package, name, error);
  loader->notes->root_element = element;
  loader->notes->uses_xml_names = TRUE;
  return weft_feature_class(loader->store, element);
}

WeftClass *weft_loader_type(WeftLoader *loader, const WeftXmlElement *element, const char *name, size_t length,
                            const WeftClass *expected, GError **error) {
  weft_append_len(g_string_truncate(loader->token, 0), name, length);
  gboolean cacheable = element->namespace_count == loader->outer_namespaces;
  WeftClass *class = cacheable ? g_hash_table_lookup(loader->types, loader->token->str) : NULL;
  if (class)
    return class;
  g_autofree char *qualified = g_strndup(name, length);
  const char *colon = strchr(qualified, ':');
  const char *local = colon ? colon + 1 : qualified;
  const char *uri = weft_xml_namespace(element, qualified, colon ? colon - qualified : 0);
  if (colon && !uri) {
    weft_fail(error, "xml/malformed", "the prefix of '%s' is not declared", qualified);
    return NULL;
  }
  gboolean guessed = !uri && expected && expected->package != weft_ecore(loader->store)->package;
  WeftObject package = guessed ? expected->package : weft_loader_package(loader, uri, local, error);
  class = package ? class_in(loader, package, local, error) : NULL;
  if (class && cacheable && !guessed)
    g_hash_table_insert(loader->types, g_steal_pointer(&qualified), class);
  return class;
}

static WeftFeature *find_feature(WeftLoader *loader, const WeftClass *class, const char *name) {
  WeftFeature *named = weft_class_feature(class, name);
  if (named && (loader->notes->xmi_uri || strcmp(named->xml_name, name) == 0))
    return named;
  for (guint i = 0; i < class->features->len; i++) {
    WeftFeature *feature = class->features->pdata[i];
    if (strcmp(feature->xml_name, name) == 0) {
      loader->notes->uses_xml_names = TRUE;
      return feature;
    }
  }
  return named;
}

WeftFeature *weft_loader_feature(WeftLoader *loader, const WeftClass *class, const char *name) {
  WeftFeatureCacheEntry *entry = &loader->features[((uintptr_t)name + class->id * 37) % WEFT_NAME_CACHE_SIZE];
  if (entry->class != class || entry->name != name) {
    *entry = (WeftFeatureCacheEntry){class, name, find_feature(loader, class, name)};
    if (entry->feature && entry->feature->transient)
      g_hash_table_add(loader->notes->written_transients, entry->feature);
  }
  return entry->feature;
}
