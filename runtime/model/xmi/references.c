/* References of a file being loaded. Each holds its place with a null until it is resolved: in a batch, which keeps
 * the lists on the way in the cache, or at the end of the file if it points ahead. One that leaves the file holds its
 * place with a proxy until it is linked. Opposite ends are filled in last, so that lists keep the file's order. */
#include "model/store/fragments.h"
#include "model/store/location.h"
#include "model/xmi/loader.h"
#include "model/xml/markup.h"

typedef struct {
  WeftObject holder;
  uint32_t index;
  WeftFeature *feature;
  WeftClass *type;
  const char *fragment;
} Reference;

typedef struct {
  WeftObject holder;
  const WeftFeature *feature;
} TwoWay;

enum { BATCH_SIZE = 1 << 15, LOOKAHEAD = 8 };
enum { ONLY_CHECK = G_MAXINT32 }; /* in place of an index: a container, which the nesting has already given */

void weft_loader_start_references(WeftLoader *loader) {
  loader->pending = g_array_new(FALSE, FALSE, sizeof(Reference));
  loader->batch = g_array_new(FALSE, FALSE, sizeof(Reference));
  loader->batch_text = g_string_chunk_new(1 << 16);
  loader->two_way = g_array_new(FALSE, FALSE, sizeof(TwoWay));
}

void weft_loader_note_id(WeftLoader *loader, WeftObject object, WeftText id, gboolean is_xmi_id) {
  char *text = (char *)weft_text(loader->store, id);
  if (!is_xmi_id && g_hash_table_contains(loader->ids, text))
    return;
  if (!g_hash_table_insert(loader->ids, text, GUINT_TO_POINTER(object)))
    weft_loader_warn(loader, WEFT_ODD, loader->position, "the id '%s' is used more than once", text);
}

static WeftXmiDependency *dependency_on(WeftLoader *loader, const char *written, WeftObject holder) {
  WeftXmiDependency *dependency = g_hash_table_lookup(loader->dependencies, written);
  if (dependency)
    return dependency;
  /* A namespace URI need not have a scheme, and then looks like a file's name. */
  gboolean is_namespace = weft_package_find(loader->store, written) != WEFT_NONE;
  dependency = g_new(WeftXmiDependency, 1);
  *dependency = (WeftXmiDependency){
      .location = is_namespace ? g_strdup(written) : weft_location_resolve(loader->notes->origin, written),
      .position = {weft_object_position(loader->store, holder).file, loader->position.line, loader->position.column},
      .references = g_array_new(FALSE, FALSE, sizeof(Reference)),
  };
  g_hash_table_insert(loader->dependencies, g_strdup(written), dependency);
  g_ptr_array_add(loader->notes->dependencies, dependency);
  return dependency;
}

static WeftObject proxy_for(WeftLoader *loader, const Reference *reference, const char *location) {
  WeftStore *store = loader->store;
  WeftClass *class = reference->type ? reference->type : weft_feature_class(store, reference->feature);
  g_autofree char *uri = g_strconcat(location, reference->fragment ? "#" : "", reference->fragment, NULL);
  WeftObject proxy = GPOINTER_TO_UINT(g_hash_table_lookup(loader->proxies, uri));
  if (!proxy || weft_object_class(store, proxy) != class) {
    proxy = weft_proxy_new(store, class, uri);
    g_hash_table_insert(loader->proxies, (char *)weft_proxy_uri(store, proxy), GUINT_TO_POINTER(proxy));
  }
  return proxy;
}

static void refer_outside(WeftLoader *loader, Reference reference, const char *uri, size_t length) {
  g_autofree char *written = g_strndup(uri, length);
  char *hash = strchr(written, '#');
  if (hash)
    *hash = '\0';
  reference.fragment = hash ? hash + 1 : NULL;
  WeftXmiDependency *dependency = dependency_on(loader, written, reference.holder);
  WeftObject proxy = proxy_for(loader, &reference, dependency->location);
  reference.index = weft_value_put(loader->store, reference.holder, reference.feature, proxy);
  reference.fragment = hash ? strchr(weft_proxy_uri(loader->store, proxy), '#') + 1 : "/";
  g_array_append_val(dependency->references, reference);
}

static WeftObject resolve_early(WeftLoader *loader, const char *fragment) {
  if (*fragment == '/')
    return weft_fragment_resolve_plain(loader->store, loader->model, fragment, strlen(fragment));
  return GPOINTER_TO_UINT(g_hash_table_lookup(loader->ids, fragment));
}

static gboolean fits(WeftStore *store, WeftFeature *feature, WeftObject target) {
  const WeftClass *class = weft_object_class(store, target);
  return weft_class_is_a(class, weft_feature_class(store, feature)) || class->missing_base;
}

static void resolve_batch(WeftLoader *loader) {
  Reference *batch = (Reference *)loader->batch->data;
  guint count = loader->batch->len;
  g_autofree WeftObject *targets = g_new0(WeftObject, count + LOOKAHEAD);
  for (guint i = 0; i < count; i++)
    if (!batch[i].feature->containment && !batch[i].feature->container)
      targets[i] = resolve_early(loader, batch[i].fragment);
  for (guint i = 0; i < count; i++) {
    weft_object_prefetch(loader->store, targets[i + LOOKAHEAD]);
    if (targets[i] && fits(loader->store, batch[i].feature, targets[i])) {
      weft_value_patch(loader->store, batch[i].holder, batch[i].feature, batch[i].index, targets[i]);
    } else {
      batch[i].fragment = g_string_chunk_insert(loader->pending_text, batch[i].fragment);
      g_array_append_val(loader->pending, batch[i]);
    }
  }
  g_array_set_size(loader->batch, 0);
  g_string_chunk_clear(loader->batch_text);
}

static void note_two_way(WeftLoader *loader, WeftObject holder, const WeftFeature *feature) {
  const TwoWay *last = loader->two_way->len ? &g_array_index(loader->two_way, TwoWay, loader->two_way->len - 1) : NULL;
  TwoWay link = {holder, feature};
  if (!last || last->holder != holder || last->feature != feature)
    g_array_append_val(loader->two_way, link);
}

void weft_loader_refer(WeftLoader *loader, WeftObject holder, WeftFeature *feature, WeftClass *type, const char *uri,
                       size_t length, gboolean is_href) {
  WeftStore *store = loader->store;
  Reference reference = {.holder = holder, .feature = feature, .type = type};
  const char *hash = memchr(uri, '#', length);
  if (hash ? hash > uri : is_href) {
    refer_outside(loader, reference, uri, length);
    return;
  }
  const char *fragment = hash ? uri + 1 : uri;
  length -= fragment - uri;
  if (feature->opposite && !feature->containment && !feature->container)
    note_two_way(loader, holder, feature);
  gboolean is_nested = feature->container && weft_object_containing_feature(store, holder) == feature->opposite;
  reference.index = is_nested ? ONLY_CHECK : weft_value_put(store, holder, feature, WEFT_NULL);
  reference.fragment = g_string_chunk_insert_len(loader->batch_text, fragment, (gssize)length);
  g_array_append_val(loader->batch, reference);
  if (loader->batch->len == BATCH_SIZE)
    resolve_batch(loader);
}

gboolean weft_loader_refer_to_all(WeftLoader *loader, const WeftXmlElement *element, WeftObject holder,
                                  WeftFeature *feature, const WeftXmlAttribute *attribute, GError **error) {
  WeftClass *type = NULL;
  guint count = 0;
  for (const char *word = attribute->value, *end = word + attribute->length, *stop; word < end; word = stop + 1) {
    stop = memchr(word, ' ', end - word);
    stop = stop ? stop : end;
    size_t length = stop - word;
    if (!length)
      continue;
    /* `prefix:Class` before a URI gives the class of its proxy. */
    const char *colon = stop < end && *word != '/' && !memchr(word, '#', length) ? memchr(word, ':', length) : NULL;
    if (colon && weft_xml_namespace(element, word, colon - word)) {
      type = weft_loader_type(loader, element, word, length, NULL, error);
      if (!type)
        return FALSE;
      continue;
    }
    if (count++ && !feature->many)
      return weft_fail(error, "model/too-many-values", "'%s' holds one reference, but is given several", feature->name);
    weft_loader_refer(loader, holder, feature, type, word, length, FALSE);
    type = NULL;
  }
  return TRUE;
}

static void settle(WeftLoader *loader, const Reference *reference, WeftObject target) {
  WeftStore *store = loader->store;
  WeftPosition position = weft_object_position(store, reference->holder);
  const char *name = reference->feature->name;
  if (reference->index == ONLY_CHECK) {
    if (target != weft_object_container(store, reference->holder))
      weft_loader_warn(loader, WEFT_ODD, position, "'%s' is ignored: it contradicts where the element stands", name);
    return;
  }
  if (!target) {
    weft_loader_warn(loader, WEFT_INVALID, position, "'%s' refers to '%s', which is not in this file", name,
                     reference->fragment);
    target = proxy_for(loader, reference, loader->notes->origin);
  } else if (!fits(store, reference->feature, target)) {
    g_autofree char *label = weft_object_describe(store, target);
    weft_loader_warn(loader, WEFT_INVALID, position, "'%s' takes %s, not %s", name, reference->feature->type_name,
                     label);
  }
  weft_value_patch(store, reference->holder, reference->feature, reference->index, target);
}

static void mirror(WeftLoader *loader, const TwoWay *link) {
  WeftStore *store = loader->store;
  uint32_t count;
  weft_values(store, link->holder, link->feature, &count);
  for (uint32_t i = 0; i < count; i++)
    if (!weft_value_mirror(store, link->holder, link->feature,
                           weft_values(store, link->holder, link->feature, &count)[i]))
      weft_loader_warn(loader, WEFT_ODD, weft_object_position(store, link->holder),
                       "'%s' and its opposite '%s' disagree", link->feature->name, link->feature->opposite->name);
}

/* A root that names its container belongs inside it. */
static void nest(WeftStore *store, const Reference *reference, WeftObject container) {
  WeftObject holder = reference->holder;
  if (!container || !reference->feature->container || weft_object_container(store, holder))
    return;
  weft_value_unset(store, holder, reference->feature);
  if (!weft_value_add(store, holder, reference->feature, WEFT_AT_END, container, NULL))
    weft_value_put(store, holder, reference->feature, container);
}

void weft_loader_finish_references(WeftLoader *loader) {
  resolve_batch(loader);
  const Reference *pending = (const Reference *)loader->pending->data;
  /* All are looked up before any is filled in, since a change would discard the store's indexes. */
  g_autofree WeftObject *targets = g_new0(WeftObject, loader->pending->len);
  for (guint i = 0; i < loader->pending->len; i++) {
    targets[i] = resolve_early(loader, pending[i].fragment);
    if (!targets[i])
      targets[i] = weft_fragment_resolve(loader->store, loader->model, pending[i].fragment);
  }
  for (guint i = 0; i < loader->pending->len; i++)
    settle(loader, &pending[i], targets[i]);
  for (guint i = 0; i < loader->pending->len; i++)
    nest(loader->store, &pending[i], targets[i]);
  for (guint i = 0; i < loader->two_way->len; i++)
    mirror(loader, &g_array_index(loader->two_way, TwoWay, i));
}

void weft_xmi_link(WeftStore *store, WeftModel model, guint index, WeftModel target_model, gboolean one_way) {
  WeftXmiNotes *notes = weft_xmi_notes(store, model);
  const WeftXmiDependency *dependency = notes->dependencies->pdata[index];
  const Reference *references = (const Reference *)dependency->references->data;
  guint count = dependency->references->len, missing = 0;
  g_autofree WeftObject *targets = g_new(WeftObject, count);
  for (guint i = 0; i < count; i++)
    targets[i] = weft_fragment_resolve(store, target_model, references[i].fragment);

  gboolean is_alias = g_strcmp0(dependency->location, weft_model_location(store, target_model)) != 0;
  for (guint i = 0; i < count; i++) {
    const Reference *reference = &references[i];
    if (!targets[i]) {
      if (!notes->to_validate && !missing++)
        weft_session_warn(weft_store_session(store), "model/unresolved-reference",
                          weft_object_position(store, reference->holder), "'%s' refers to '%s', which is not in %s",
                          reference->feature->name, reference->fragment, dependency->location);
      continue;
    }
    weft_value_patch(store, reference->holder, reference->feature, reference->index, targets[i]);
    if (is_alias && target_model != model)
      g_hash_table_insert(notes->spellings, weft_xmi_link_key(reference->holder, targets[i]), dependency->location);
  }
  if (missing > 1)
    weft_session_warn(weft_store_session(store), "model/unresolved-reference", dependency->position,
                      "%u more references into %s are unresolved", missing - 1, dependency->location);
  for (guint i = 0; i < count && !one_way; i++)
    if (targets[i] && !references[i].feature->containment)
      weft_value_mirror(store, references[i].holder, references[i].feature, targets[i]);
  g_array_set_size(dependency->references, 0);
}
