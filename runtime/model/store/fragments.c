#include "model/store/fragments.h"

#include "model/store/internal.h"

#include <string.h>

static GHashTable *cached_index(WeftStore *store, GHashTable *indexes, uint32_t key) {
  if (store->indexed_revision != store->revision) {
    g_hash_table_remove_all(store->child_names);
    g_hash_table_remove_all(store->model_ids);
    store->indexed_revision = store->revision;
  }
  return g_hash_table_lookup(indexes, GUINT_TO_POINTER(key));
}

static WeftObject look_up(GHashTable *index, const char *key) {
  return GPOINTER_TO_UINT(g_hash_table_lookup(index, key));
}

/* By xmi:id, and failing that by ID attribute. */
static GHashTable *ids_of(WeftStore *store, WeftModel model) {
  GHashTable *ids = cached_index(store, store->model_ids, model);
  if (ids)
    return ids;
  ids = g_hash_table_new(g_str_hash, g_str_equal);
  g_hash_table_insert(store->model_ids, GUINT_TO_POINTER(model), ids);
  for (WeftObject object = WEFT_NONE; (object = weft_model_next(store, model, object));) {
    const char *attribute = weft_value_text(store, object, weft_object_class(store, object)->id_feature);
    if (attribute && !look_up(ids, attribute))
      g_hash_table_insert(ids, (char *)attribute, GUINT_TO_POINTER(object));
    if (weft_object_id(store, object))
      g_hash_table_insert(ids, (char *)weft_object_id(store, object), GUINT_TO_POINTER(object));
  }
  return ids;
}

/* Children by their unescaped segments: `name` or `%source%`, and `name.1` for the second of a name. */
static GHashTable *names_under(WeftStore *store, WeftObject parent) {
  GHashTable *names = cached_index(store, store->child_names, parent);
  if (names)
    return names;
  names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  g_hash_table_insert(store->child_names, GUINT_TO_POINTER(parent), names);
  g_autoptr(GHashTable) repeats = g_hash_table_new(NULL, NULL);
  g_autoptr(GArray) children = g_array_new(FALSE, FALSE, sizeof(WeftObject));
  weft_object_contents(store, parent, FALSE, children);
  for (guint i = 0; i < children->len; i++) {
    WeftObject child = g_array_index(children, WeftObject, i);
    const char *name = weft_value_text(store, child, weft_class_feature(weft_object_class(store, child), "name"));
    const char *source = weft_value_text(store, child, store->ecore.source);
    g_autofree char *segment = source ? g_strdup_printf("%%%s%%", source) : g_strdup(name);
    gpointer first = segment ? g_hash_table_lookup(names, segment) : NULL;
    if (first) {
      guint repeat = GPOINTER_TO_UINT(g_hash_table_lookup(repeats, first)) + 1;
      g_hash_table_insert(repeats, first, GUINT_TO_POINTER(repeat));
      g_hash_table_insert(names, g_strdup_printf("%s.%u", segment, repeat), GUINT_TO_POINTER(child));
    } else if (segment) {
      g_hash_table_insert(names, g_steal_pointer(&segment), GUINT_TO_POINTER(child));
    }
  }
  return names;
}

static uint32_t index_in(WeftStore *store, const WeftObject *list, uint32_t count, WeftObject object) {
  if (store->list_indexes->len < store->object_count)
    g_array_set_size(store->list_indexes, store->object_count);
  uint32_t *indexes = (uint32_t *)store->list_indexes->data;
  if (indexes[object] >= count || list[indexes[object]] != object)
    for (uint32_t i = 0; i < count; i++)
      indexes[list[i]] = i;
  return indexes[object];
}

static void append_number(GString *out, uint32_t number) {
  char digits[10], *first = digits + sizeof digits;
  do
    *--first = (char)('0' + number % 10);
  while (number /= 10);
  g_string_append_len(out, first, digits + sizeof digits - first);
}

static gboolean is_plain_name(const char *name) {
  for (const char *c = name; *c; c++)
    if (!g_ascii_isalnum(*c) && *c != '_' && *c != '-' && *c != '$' && !(*c & 0x80))
      return FALSE;
  return *name != '\0';
}

static void append_segment(WeftStore *store, WeftObject object, GString *out) {
  WeftObject parent = weft_object_container(store, object);
  g_string_append_c(out, '/');
  uint32_t count;
  if (!parent) {
    const WeftObject *roots = weft_model_roots(store, store->objects[object].place, &count);
    if (count > 1)
      append_number(out, index_in(store, roots, count, object));
    return;
  }
  if (weft_object_class(store, parent)->package == store->ecore.package) {
    const char *name = weft_value_text(store, object, store->ecore.name);
    if (name && is_plain_name(name) && look_up(names_under(store, parent), name) == object) {
      g_string_append(out, name);
      return;
    }
  }
  const WeftFeature *feature = weft_object_containing_feature(store, object);
  g_string_append_c(out, '@');
  g_string_append(out, feature->name);
  if (feature->many) {
    const WeftValue *siblings = weft_values(store, parent, feature, &count);
    g_string_append_c(out, '.');
    append_number(out, index_in(store, siblings, count, object));
  }
}

/* In a list of references, these characters would make an id read as a type, a URI, a path or two ids. */
static gboolean is_usable_id(const char *id) {
  return id && *id && *id != '/' && !strpbrk(id, " \t\r\n#:?");
}

void weft_fragment_append(WeftStore *store, WeftObject object, GString *out) {
  const char *id = weft_object_id(store, object);
  if (!id) {
    id = weft_value_text(store, object, weft_object_class(store, object)->id_feature);
    if (id && look_up(ids_of(store, weft_object_model(store, object)), id) != object)
      id = NULL;
  }
  if (is_usable_id(id)) {
    g_string_append(out, id);
    return;
  }
  size_t depth = 0;
  for (WeftObject above = object; above; above = weft_object_container(store, above))
    depth++;
  WeftObject few[32];
  g_autofree WeftObject *many = depth > G_N_ELEMENTS(few) ? g_new(WeftObject, depth) : NULL;
  WeftObject *path = many ? many : few;
  for (size_t i = 0; i < depth; i++, object = weft_object_container(store, object))
    path[i] = object;
  while (depth)
    append_segment(store, path[--depth], out);
}

static gboolean parse_index(const char *start, const char *end, uint32_t *index) {
  *index = 0;
  for (const char *c = start; c < end; c++) {
    if (!g_ascii_isdigit(*c))
      return FALSE;
    *index = *index * 10 + (*c - '0');
  }
  return start < end && end - start < 10;
}

static const WeftValue *targets_of(WeftStore *store, WeftObject object, const char *name, size_t length,
                                   uint32_t *count) {
  const GPtrArray *features = weft_object_class(store, object)->features;
  for (guint i = features->len; i-- > 0;) {
    const WeftFeature *feature = features->pdata[i];
    if (feature->kind == WEFT_KIND_REFERENCE && strncmp(feature->name, name, length) == 0 && !feature->name[length])
      return weft_values(store, object, feature, count);
  }
  *count = 0;
  return NULL;
}

static char *unescape(const char *start, const char *end) {
  char *text = g_uri_unescape_segment(start, end, NULL);
  return text ? text : g_strndup(start, end - start);
}

/* One `key='value'` or `key=null` at `*at`, which moves past it and its comma. */
static gboolean parse_key(const char **at, const char *end, GPtrArray *keys) {
  const char *equals = memchr(*at, '=', end - *at);
  if (!equals || equals + 1 == end)
    return FALSE;
  const char *value = equals + 1;
  gboolean quoted = *value == '\'' || *value == '"';
  const char *stop = memchr(value + 1, quoted ? *value : ',', end - value - 1);
  if (quoted && !stop)
    return FALSE;
  g_ptr_array_add(keys, g_strndup(*at, equals - *at));
  g_ptr_array_add(keys, quoted ? unescape(value + 1, stop) : NULL);
  *at = stop ? stop + 1 + quoted : end;
  return TRUE;
}

/* The keys of an object as one text, or with `object` absent, the values that `keys` asks for. */
static char *key_text(WeftStore *store, const GPtrArray *keys, WeftObject object) {
  GString *text = g_string_new("\n");
  for (guint k = 0; k < keys->len; k += 2) {
    const char *value = keys->pdata[k + 1];
    if (object) {
      const WeftFeature *feature = weft_class_feature(weft_object_class(store, object), keys->pdata[k]);
      value = weft_value_text(store, object, feature);
      value = value || !feature ? value : weft_text(store, feature->default_value);
    }
    g_string_append_printf(text, "%s%s\n", value ? "=" : "", value ? value : "");
  }
  return g_string_free(text, FALSE);
}

/* `feature[key='value',...]`. A list is entered in its parent's names when it is first searched by those keys. */
static WeftObject follow_keys(WeftStore *store, WeftObject object, const char *start, const char *end) {
  const char *bracket = memchr(start, '[', end - start);
  g_autoptr(GPtrArray) keys = g_ptr_array_new_with_free_func(g_free);
  for (const char *at = bracket ? bracket + 1 : end; at < end - 1;)
    if (!parse_key(&at, end - 1, keys))
      return WEFT_NONE;
  if (!keys->len)
    return WEFT_NONE;
  g_autoptr(GString) search = g_string_prepend_c(g_string_new_len(start, bracket - start), '\n');
  for (guint k = 0; k < keys->len; k += 2)
    g_string_append_printf(search, " %s", (char *)keys->pdata[k]);
  GHashTable *names = names_under(store, object);
  if (!look_up(names, search->str)) {
    g_hash_table_insert(names, g_strdup(search->str), GUINT_TO_POINTER(object));
    uint32_t count;
    const WeftValue *targets = targets_of(store, object, start, bracket - start, &count);
    while (count--) {
      g_autofree char *values = key_text(store, keys, targets[count]);
      g_hash_table_insert(names, g_strconcat(search->str, values, NULL), GUINT_TO_POINTER(targets[count]));
    }
  }
  g_autofree char *wanted = key_text(store, keys, WEFT_NONE);
  return look_up(names, g_string_append(search, wanted)->str);
}

static WeftObject follow_name(WeftStore *store, WeftObject object, const char *start, const char *end) {
  const char *last_percent = *start == '%' ? memrchr(start + 1, '%', end - start - 1) : NULL;
  if (last_percent && (last_percent + 1 == end || last_percent[1] == '.')) {
    g_autofree char *source = unescape(start + 1, last_percent);
    g_autofree char *segment = g_strdup_printf("%%%s%.*s", source, (int)(end - last_percent), last_percent);
    return look_up(names_under(store, object), segment);
  }
  g_autofree char *name = unescape(start, end);
  return look_up(names_under(store, object), name);
}

static WeftObject follow(WeftStore *store, WeftObject object, const char *start, const char *end, gboolean plain) {
  if (start == end)
    return WEFT_NONE;
  if (*start != '@')
    return plain ? WEFT_NONE : follow_name(store, object, start, end);
  if (end[-1] == ']')
    return plain ? WEFT_NONE : follow_keys(store, object, start + 1, end);
  uint32_t index, count;
  const char *dot = memrchr(start, '.', end - start);
  if (!dot || !parse_index(dot + 1, end, &index)) {
    dot = end;
    index = 0;
  }
  const WeftValue *targets = targets_of(store, object, start + 1, dot - start - 1, &count);
  return index < count && targets[index] > WEFT_NULL ? targets[index] : WEFT_NONE;
}

static const char *end_of_segment(const char *start, const char *end) {
  const char *slash = memchr(start, '/', end - start);
  return slash ? slash : end;
}

static WeftObject follow_path(WeftStore *store, WeftModel model, const char *path, const char *end, gboolean plain) {
  const char *stop = end_of_segment(path + 1, end);
  uint32_t index = 0, count;
  const WeftObject *roots = weft_model_roots(store, model, &count);
  if ((stop > path + 1 && !parse_index(path + 1, stop, &index)) || index >= count)
    return WEFT_NONE;
  WeftObject object = roots[index];
  while (object && stop < end) {
    const char *start = stop + 1;
    stop = end_of_segment(start, end);
    object = follow(store, object, start, stop, plain);
  }
  return object;
}

WeftObject weft_fragment_resolve_plain(WeftStore *store, WeftModel model, const char *fragment, size_t length) {
  return length && *fragment == '/' ? follow_path(store, model, fragment, fragment + length, TRUE) : WEFT_NONE;
}

WeftObject weft_fragment_resolve(WeftStore *store, WeftModel model, const char *fragment) {
  /* `id?hint?` is how UML2 and GMF decorate an id. */
  size_t length = strlen(fragment);
  const char *hint = length > 1 && fragment[length - 1] == '?' ? memrchr(fragment, '?', length - 1) : NULL;
  g_autofree char *bare = g_strndup(fragment, hint ? (size_t)(hint - fragment) : length);
  if (*bare == '/')
    return follow_path(store, model, bare, bare + strlen(bare), FALSE);
  g_autofree char *unescaped = unescape(bare, bare + strlen(bare));
  GHashTable *ids = ids_of(store, model);
  return look_up(ids, bare) ? look_up(ids, bare) : look_up(ids, unescaped);
}
