/* Turns elements into objects. What is merely invalid gets a warning and is kept; what the metamodel has no place for
 * is an error, as it means the wrong metamodel. */
#include "model/store/literals.h"
#include "model/xmi/loader.h"
#include "model/xml/markup.h"

enum { WARNING_LIMIT = 10 };

typedef enum { IN_WRAPPER, IN_OBJECT, IN_VALUE, IN_REFERENCE } FrameKind;

typedef struct WeftLoaderFrame {
  FrameKind kind;
  WeftObject object;
  WeftFeature *feature;
} Frame;

/* The attributes that say what an element is, rather than what it holds. */
typedef struct {
  const WeftXmlAttribute *type, *href, *idref;
  gboolean nil;
} Markers;

void weft_loader_warn(WeftLoader *loader, WeftWarning kind, WeftPosition position, const char *format, ...) {
  if ((kind == WEFT_INVALID && loader->notes->to_validate) || loader->warnings++ >= WARNING_LIMIT)
    return;
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *cause = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  weft_session_warn(weft_store_session(loader->store), kind == WEFT_INVALID ? "model/invalid" : "xmi/odd", position,
                    "%s", cause);
}

static Frame *top(const WeftLoader *loader) {
  return loader->depth ? &loader->frames[loader->depth - 1] : NULL;
}

static gboolean push(WeftLoader *loader, FrameKind kind, WeftObject object, WeftFeature *feature) {
  loader->frames[loader->depth++] = (Frame){kind, object, feature};
  return TRUE;
}

static gboolean has_value(const WeftXmlAttribute *attribute, const char *value) {
  return attribute->length == strlen(value) && memcmp(attribute->value, value, attribute->length) == 0;
}

static Markers read_markers(WeftLoader *loader, const WeftXmlElement *element) {
  Markers markers = {0};
  for (size_t i = 0; i < element->attribute_count; i++) {
    const WeftXmlAttribute *attribute = &element->attributes[i];
    if (!attribute->uri) {
      if (*attribute->name == 'h' && strcmp(attribute->name, "href") == 0)
        markers.href = attribute;
    } else if (weft_loader_is_xsi(loader, attribute->uri)) {
      if (strcmp(attribute->name, "type") == 0)
        markers.type = attribute;
      else if (strcmp(attribute->name, "nil") == 0)
        markers.nil = has_value(attribute, "true") || has_value(attribute, "1");
    } else if (weft_loader_is_xmi(loader, attribute->prefix, attribute->uri)) {
      if (strcmp(attribute->name, "type") == 0) {
        markers.type = markers.type ? markers.type : attribute;
        loader->notes->uses_xmi_type = TRUE;
      } else if (strcmp(attribute->name, "idref") == 0) {
        markers.idref = attribute;
      }
    }
  }
  return markers;
}

static gboolean check_length(size_t length, GError **error) {
  return length <= WEFT_TEXT_LIMIT ||
         weft_fail(error, "limit/text-size", "a value is longer than the limit of 256 MiB");
}

static gboolean check_room(WeftLoader *loader, WeftObject object, const WeftFeature *feature, GError **error) {
  if (feature->many || !weft_value(loader->store, object, feature))
    return TRUE;
  return weft_fail(error, "model/too-many-values", "%s.%s holds one value, but is given several",
                   weft_object_class(loader->store, object)->name, feature->name);
}

static gboolean put_literal(WeftLoader *loader, WeftObject object, const WeftFeature *feature, const char *text,
                            size_t length, GError **error) {
  WeftStore *store = loader->store;
  if (!check_length(length, error))
    return FALSE;
  WeftText value = weft_text_add(store, text, length);
  if (feature->kind != WEFT_KIND_STRING && !weft_literal_fits(store, feature, weft_text(store, value)))
    weft_loader_warn(loader, feature->kind_by_name ? WEFT_ODD : WEFT_INVALID, loader->position,
                     "'%.80s' is not a valid %s for '%s'", weft_text(store, value), feature->type_name, feature->name);
  weft_value_put(store, object, feature, value);
  if (feature->is_id)
    weft_loader_note_id(loader, object, value, FALSE);
  return TRUE;
}

static gboolean put_attribute(WeftLoader *loader, const WeftXmlElement *element, WeftObject object,
                              WeftFeature *feature, const WeftXmlAttribute *attribute, GError **error) {
  if (!attribute->length && feature->many)
    return weft_values_replace(loader->store, object, feature, NULL, 0, error);
  if (feature->kind == WEFT_KIND_REFERENCE)
    return weft_loader_refer_to_all(loader, element, object, feature, attribute, error);
  if (!feature->many)
    return put_literal(loader, object, feature, attribute->value, attribute->length, error);
  for (const char *word = attribute->value, *end = word + attribute->length, *stop; word < end; word = stop + 1) {
    stop = memchr(word, ' ', end - word);
    stop = stop ? stop : end;
    if (stop > word && !put_literal(loader, object, feature, word, stop - word, error))
      return FALSE;
  }
  return TRUE;
}

/* `object` is WEFT_NONE for the xmi:XMI element. */
static gboolean read_prefixed(WeftLoader *loader, const WeftXmlElement *element, WeftObject object,
                              const WeftXmlAttribute *attribute, GError **error) {
  const char *name = attribute->name;
  if (weft_loader_is_xsi(loader, attribute->uri))
    return TRUE;
  gboolean is_xmi = weft_loader_is_xmi(loader, attribute->prefix, attribute->uri);
  if (is_xmi && object && strcmp(name, "id") == 0) {
    if (!check_length(attribute->length, error))
      return FALSE;
    WeftText id = weft_text_add(loader->store, attribute->value, attribute->length);
    weft_object_set_id(loader->store, object, id);
    weft_loader_note_id(loader, object, id, TRUE);
  } else if (is_xmi && strcmp(name, "version") == 0) {
    if (!loader->notes->xmi_version)
      loader->notes->xmi_version = g_strndup(attribute->value, attribute->length);
  } else if (!is_xmi || strcmp(name, "type") != 0) {
    const WeftClass *class = object && !is_xmi ? weft_object_class(loader->store, object) : NULL;
    WeftFeature *feature = class ? weft_loader_feature(loader, class, name) : NULL;
    if (feature && feature->xml_qualified)
      return put_attribute(loader, element, object, feature, attribute, error);
    weft_loader_keep_attribute(loader, object, element, attribute);
  }
  return TRUE;
}

static gboolean enter_object(WeftLoader *loader, const WeftXmlElement *element, WeftObject object, GError **error) {
  WeftStore *store = loader->store;
  const WeftClass *class = weft_object_class(store, object);
  weft_object_set_position(store, object, loader->position);
  if (class->abstract)
    weft_loader_warn(loader, WEFT_INVALID, loader->position, "class %s is abstract; the element needs an xsi:type",
                     class->name);
  if (loader->asides->len)
    weft_loader_keep_asides(loader, weft_xmi_foreign(loader->notes, object)->before);
  for (size_t i = 0; i < element->attribute_count; i++) {
    const WeftXmlAttribute *attribute = &element->attributes[i];
    WeftFeature *feature = attribute->uri ? NULL : weft_loader_feature(loader, class, attribute->name);
    if (!attribute->uri && !feature)
      return weft_class_fail_feature(class, attribute->name, NULL, error);
    if (feature ? !put_attribute(loader, element, object, feature, attribute, error)
                : !read_prefixed(loader, element, object, attribute, error))
      return FALSE;
  }
  /* For the next element, unless that is a large one. */
  return weft_store_reserve(store, (WeftRoom){.objects = 16, .cells = 1024, .text = 1024}, error) &&
         push(loader, IN_OBJECT, object, NULL);
}

static gboolean enter_wrapper(WeftLoader *loader, const WeftXmlElement *element, GError **error) {
  loader->notes->wrapped = TRUE;
  if (loader->asides->len)
    weft_loader_keep_asides(loader, weft_xmi_foreign(loader->notes, WEFT_NONE)->before);
  for (size_t i = 0; i < element->attribute_count; i++)
    if (!read_prefixed(loader, element, WEFT_NONE, &element->attributes[i], error))
      return FALSE;
  return push(loader, IN_WRAPPER, WEFT_NONE, NULL);
}

/* Stereotype applications, say, whose profile is not at hand. They fail the load only if nothing else is read. */
static void keep_unknown_root(WeftLoader *loader, const WeftXmlElement *element, GError *cause) {
  if (cause) {
    g_hash_table_insert(loader->unknown_roots, g_strdup(element->uri ? element->uri : ""), NULL);
    g_ptr_array_add(loader->unknown_root_errors, weft_error_locate(cause, loader->position));
  }
  weft_loader_keep_element(loader, WEFT_NONE, element);
}

static gboolean enter_root(WeftLoader *loader, const WeftXmlElement *element, GError **error) {
  gboolean is_outermost = loader->depth == 0;
  if (is_outermost)
    weft_loader_read_header(loader, element);
  weft_loader_read_schema_locations(loader, element);
  gboolean is_xmi = weft_loader_is_xmi(loader, element->prefix, element->uri);
  if (is_outermost && strcmp(element->name, "XMI") == 0 && (is_xmi || !element->uri))
    return enter_wrapper(loader, element, error);
  if (!is_outermost && (is_xmi || g_hash_table_contains(loader->unknown_roots, element->uri ? element->uri : ""))) {
    keep_unknown_root(loader, element, NULL);
    return TRUE;
  }
  GError *cause = NULL;
  WeftObject package = weft_loader_package(loader, element->uri, element->name, is_outermost ? error : &cause);
  if (!package) {
    if (!is_outermost)
      keep_unknown_root(loader, element, cause);
    return !is_outermost;
  }
  WeftClass *class = weft_loader_root_class(loader, package, element->name, error);
  const WeftXmlAttribute *type = read_markers(loader, element).type;
  if (class && type)
    class = weft_loader_type(loader, element, type->value, type->length, class, error);
  return class && enter_object(loader, element, weft_object_new(loader->store, loader->model, class), error);
}

static gboolean enter_target(WeftLoader *loader, const WeftXmlElement *element, WeftObject parent, WeftFeature *feature,
                             Markers markers, GError **error) {
  WeftStore *store = loader->store;
  WeftClass *expected = weft_feature_class(store, feature), *class = expected;
  if (markers.type)
    class = weft_loader_type(loader, element, markers.type->value, markers.type->length, expected, error);
  if (!class)
    return FALSE;
  if (markers.href && feature->containment && weft_class_feature(class, "href"))
    markers.href = NULL;
  const WeftXmlAttribute *reference = markers.href ? markers.href : markers.idref;
  if (reference) {
    weft_loader_refer(loader, parent, feature, class, reference->value, reference->length, reference == markers.href);
    return push(loader, IN_REFERENCE, parent, feature);
  }
  if (!feature->containment) {
    if (element->attribute_count > (markers.type != NULL))
      return weft_fail(error, "xmi/structure", "'%s' is no containment, so its element needs an href or xmi:idref",
                       feature->name);
    return push(loader, IN_VALUE, parent, feature);
  }
  if (!markers.type && feature->type && weft_proxy_uri(store, feature->type))
    return weft_fail(error, "metamodel/not-found", "the type of '%s', %s, was not found; give it with --map",
                     feature->name, weft_proxy_uri(store, feature->type));
  if (class != expected && !weft_class_is_a(class, expected) && !class->missing_base)
    weft_loader_warn(loader, WEFT_INVALID, loader->position, "'%s' takes %s, not %s", feature->name, expected->name,
                     class->name);
  return enter_object(loader, element, weft_value_put_child(store, parent, feature, class), error);
}

static gboolean enter_feature(WeftLoader *loader, const WeftXmlElement *element, WeftObject parent, GError **error) {
  const WeftClass *class = weft_object_class(loader->store, parent);
  gboolean is_xmi = element->prefix && weft_loader_is_xmi(loader, element->prefix, element->uri);
  WeftFeature *feature = is_xmi ? NULL : weft_loader_feature(loader, class, element->name);
  if (!feature) {
    if (!element->prefix || g_hash_table_contains(loader->packages, element->uri))
      return weft_class_fail_feature(class, element->name, NULL, error);
    weft_loader_keep_element(loader, parent, element);
    return TRUE;
  }
  if (!feature->container && !check_room(loader, parent, feature, error))
    return FALSE;
  Markers markers = read_markers(loader, element);
  if (markers.nil) {
    if (feature->kind != WEFT_KIND_REFERENCE || !feature->many)
      weft_value_put(loader->store, parent, feature, WEFT_NULL);
    return push(loader, IN_REFERENCE, parent, feature);
  }
  if (feature->kind == WEFT_KIND_REFERENCE)
    return enter_target(loader, element, parent, feature, markers, error);
  return push(loader, IN_VALUE, parent, feature);
}

/* Text directly inside an object's element. */
static gboolean take_content(WeftLoader *loader, const Frame *frame, GError **error) {
  g_autoptr(GString) text = loader->text;
  loader->text = g_string_new(NULL);
  const GPtrArray *features =
      frame->kind == IN_OBJECT ? weft_object_class(loader->store, frame->object)->features : NULL;
  for (guint i = 0; features && i < features->len; i++) {
    const WeftFeature *feature = features->pdata[i];
    if (feature->xml_form == WEFT_XML_CONTENT && feature->kind != WEFT_KIND_REFERENCE) {
      loader->notes->uses_xml_names = TRUE;
      return check_room(loader, frame->object, feature, error) &&
             put_literal(loader, frame->object, feature, text->str, text->len, error);
    }
  }
  weft_loader_warn(loader, WEFT_ODD, loader->position,
                   "text that belongs to no feature is kept, after the element's children");
  GString *inside = weft_xmi_foreign(loader->notes, frame->object)->inside;
  g_strstrip(text->str);
  weft_xml_append_text(inside, text->str, strlen(text->str), FALSE);
  g_string_append_c(inside, '\n');
  return TRUE;
}

static gboolean on_open(void *data, const WeftXmlElement *element, GError **error) {
  WeftLoader *loader = data;
  const Frame *frame = top(loader);
  if (loader->foreign) {
    weft_loader_open_foreign(loader, element);
    return TRUE;
  }
  loader->position.line = element->position.line;
  loader->position.column = element->position.column;
  if (frame && frame->kind == IN_VALUE)
    return weft_fail(error, "xmi/structure", "'%s' holds text, but has the element '%s' inside", frame->feature->name,
                     element->name);
  if (frame && loader->text->len && !take_content(loader, frame, error))
    return FALSE;
  loader->blanks->len = 0;
  if (!frame || frame->kind == IN_WRAPPER)
    return enter_root(loader, element, error);
  if (frame->kind == IN_OBJECT)
    return enter_feature(loader, element, frame->object, error);
  if (!weft_loader_is_xmi(loader, element->prefix, element->uri))
    return weft_fail(error, "xmi/structure", "the reference '%s' has the element '%s' inside", frame->feature->name,
                     element->name);
  weft_loader_keep_element(loader, frame->object, element);
  return TRUE;
}

static gboolean take_value(WeftLoader *loader, const Frame *frame, GError **error) {
  GString *text = loader->text;
  gboolean done = TRUE;
  if (frame->feature->kind != WEFT_KIND_REFERENCE)
    done = put_literal(loader, frame->object, frame->feature, text->str, text->len, error);
  else if (*g_strstrip(text->str))
    weft_loader_refer(loader, frame->object, frame->feature, NULL, text->str, strlen(text->str), FALSE);
  g_string_truncate(text, 0);
  return done;
}

static gboolean on_close(void *data, GError **error) {
  WeftLoader *loader = data;
  if (loader->foreign) {
    weft_loader_close_foreign(loader);
    return TRUE;
  }
  const Frame *frame = &loader->frames[--loader->depth];
  if (frame->kind == IN_VALUE)
    return take_value(loader, frame, error);
  if (loader->asides->len)
    weft_loader_keep_asides(loader, weft_xmi_foreign(loader->notes, frame->object)->inside);
  loader->blanks->len = 0;
  return !loader->text->len || take_content(loader, frame, error);
}

static gboolean is_blank(const char *text, size_t length) {
  while (length && (guchar)text[length - 1] <= ' ')
    length--;
  return !length;
}

static gboolean on_text(void *data, const char *text, size_t length, GError **error) {
  WeftLoader *loader = data;
  const Frame *frame = top(loader);
  if (loader->foreign) {
    weft_xml_append_text(loader->foreign, text, length, FALSE);
  } else if (frame && (frame->kind == IN_VALUE || loader->text->len)) {
    weft_append_len(loader->text, text, length);
  } else if (frame) {
    /* White space is indentation until other text follows it. */
    weft_append_len(loader->blanks, text, length);
    if (!is_blank(text, length))
      weft_append_len(loader->text, loader->blanks->str, loader->blanks->len);
  }
  return check_length(loader->text->len + loader->blanks->len, error);
}

static void on_aside(void *data, const char *markup) {
  WeftLoader *loader = data;
  if (loader->foreign)
    g_string_append(loader->foreign, markup);
  else
    g_string_append_printf(loader->asides, "%s\n", markup);
}

static gboolean finish(WeftLoader *loader, GError **error) {
  uint32_t root_count;
  weft_model_roots(loader->store, loader->model, &root_count);
  GPtrArray *unknown = loader->unknown_root_errors;
  if (!root_count && unknown->len) {
    g_propagate_error(error, g_ptr_array_steal_index(unknown, 0));
    return FALSE;
  }
  GHashTableIter each;
  g_hash_table_iter_init(&each, loader->unknown_roots);
  for (gpointer uri; g_hash_table_iter_next(&each, &uri, NULL);)
    weft_loader_warn(loader, WEFT_ODD, (WeftPosition){.file = loader->position.file},
                     "no metamodel for '%s': its elements are not read, but an XMI save keeps them", (char *)uri);
  weft_loader_keep_asides(loader, loader->notes->trailer);
  weft_loader_finish_references(loader);
  if (loader->warnings > WARNING_LIMIT)
    weft_session_warn(weft_store_session(loader->store), "model/more-warnings",
                      (WeftPosition){.file = loader->position.file}, "%u more warnings are not shown",
                      loader->warnings - WARNING_LIMIT);
  return TRUE;
}

static WeftLoader *loader_new(WeftStore *store, WeftModel model, const char *path) {
  WeftLoader *loader = g_new(WeftLoader, 1);
  *loader = (WeftLoader){
      .store = store,
      .model = model,
      .notes = weft_xmi_notes(store, model),
      .position = {.file = path},
      .packages = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
      .types = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
      .ids = g_hash_table_new(g_str_hash, g_str_equal),
      .pending_text = g_string_chunk_new(1 << 16),
      .dependencies = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
      .proxies = g_hash_table_new(g_str_hash, g_str_equal),
      .frames = g_new(Frame, WEFT_XML_DEPTH_LIMIT),
      .text = g_string_new(NULL),
      .blanks = g_string_new(NULL),
      .token = g_string_new(NULL),
      .asides = g_string_new(NULL),
      .open_names = g_ptr_array_new_with_free_func(g_free),
      .unknown_roots = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
      .unknown_root_errors = g_ptr_array_new_with_free_func((GDestroyNotify)g_error_free),
  };
  loader->notes->origin = g_strdup(weft_model_location(store, model));
  weft_loader_start_references(loader);
  return loader;
}

static void loader_free(WeftLoader *loader) {
  GHashTable *tables[] = {loader->packages,     loader->types,   loader->ids,
                          loader->dependencies, loader->proxies, loader->unknown_roots};
  for (size_t i = 0; i < G_N_ELEMENTS(tables); i++)
    g_hash_table_unref(tables[i]);
  GString *strings[] = {loader->text, loader->blanks, loader->token, loader->asides};
  for (size_t i = 0; i < G_N_ELEMENTS(strings); i++)
    g_string_free(strings[i], TRUE);
  g_array_unref(loader->batch);
  g_string_chunk_free(loader->batch_text);
  g_array_unref(loader->pending);
  g_array_unref(loader->two_way);
  g_string_chunk_free(loader->pending_text);
  g_ptr_array_unref(loader->open_names);
  g_ptr_array_unref(loader->unknown_root_errors);
  g_free(loader->frames);
  g_free(loader);
}

gboolean weft_xmi_load(WeftStore *store, WeftModel model, FILE *stream, const char *path, gboolean to_validate,
                       WeftPackageFinder find_package, void *data, GError **error) {
  weft_xmi_notes(store, model)->to_validate = to_validate;
  static const WeftXmlHandler handler = {on_open, on_close, on_text, on_aside};
  WeftLoader *loader = loader_new(store, model, path);
  loader->find_package = find_package;
  loader->finder_data = data;
  gboolean done = weft_xml_read(stream, path, &handler, loader, error) && finish(loader, error);
  loader_free(loader);
  return done;
}
