/* How objects and their features are spelt in XMI. */
#include "model/store/ecore.h"
#include "model/store/fragments.h"
#include "model/store/location.h"
#include "model/store/values.h"
#include "model/xmi/saver.h"
#include "model/xml/markup.h"

enum { INDENT_LIMIT = 64 };

static gboolean is_saved(const Saver *saver, WeftObject object, const WeftFeature *feature) {
  if (feature->container && weft_object_containing_feature(saver->store, object) == feature->opposite)
    return FALSE;
  if (feature->transient && !g_hash_table_contains(saver->notes->written_transients, feature))
    return FALSE;
  return !saver->inline_uris || !weft_ecore_is_erasure(saver->store, object, feature);
}

static gboolean is_local(const Saver *saver, WeftObject target) {
  if (weft_targets_is_local(saver->targets, target))
    return TRUE;
  const char *uri = weft_proxy_uri(saver->store, target), *origin = saver->notes->origin;
  return uri && origin && g_str_has_prefix(uri, origin) && uri[strlen(origin)] == '#';
}

static void fail(Saver *saver, const char *format, ...) G_GNUC_PRINTF(2, 3);
static void fail(Saver *saver, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *cause = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  g_autofree char *label = weft_object_describe(saver->store, saver->current);
  if (!saver->error)
    weft_fail_at(&saver->error, "xmi/unsavable", weft_object_position(saver->store, saver->current),
                 "cannot save %s: %s", label, cause);
}

static void check_character(Saver *saver, gunichar refused) {
  if (refused)
    fail(saver, "XML cannot hold the character U+%04X", refused);
}

static void write_attribute(Saver *saver, const char *prefix, const char *name, const char *value) {
  check_character(saver, weft_xml_append_attribute(saver->out, prefix, name, value, strlen(value)));
}

static void append_location(Saver *saver, const char *location, size_t length, GString *out) {
  g_autofree char *key = g_strndup(location, length);
  char *relative = g_hash_table_lookup(saver->relative, key);
  if (!relative) {
    relative = weft_location_relative(saver->location, key);
    g_hash_table_insert(saver->relative, g_steal_pointer(&key), relative);
  }
  weft_append(out, relative);
}

static void append_uri(Saver *saver, WeftObject target, gboolean with_hash) {
  WeftStore *store = saver->store;
  GString *out = saver->uris;
  if (weft_targets_is_local(saver->targets, target)) {
    weft_append(out, with_hash ? "#" : "");
    weft_append(out, weft_targets_fragment(saver->targets, target, &saver->cursor));
    return;
  }
  const char *uri = weft_proxy_uri(store, target);
  if (uri) {
    gboolean local = is_local(saver, target);
    const char *hash = strchrnul(uri, '#');
    if (!local)
      append_location(saver, uri, hash - uri, out);
    weft_append(out, hash + (local && !with_hash));
    return;
  }
  const char *location = g_hash_table_lookup(saver->notes->spellings, weft_xmi_link_key(saver->current, target));
  location = location ? location : weft_model_location(store, weft_object_model(store, target));
  if (!location) {
    g_autofree char *label = weft_object_describe(store, target);
    fail(saver, "it refers to %s, whose model has no file", label);
    return;
  }
  append_location(saver, location, strlen(location), out);
  weft_append(out, "#");
  weft_fragment_append(store, target, out);
}

static void append_class(Saver *saver, const WeftClass *class, GString *out) {
  const char *name = saver->xml_names && *class->xml_name ? class->xml_name : class->name;
  weft_xml_append_name(out, weft_prefix_of_package(saver->prefixes, class->package), name);
}

static const char *prefix_of_feature(Saver *saver, const WeftFeature *feature) {
  if (!saver->xml_names || !feature->xml_qualified)
    return NULL;
  WeftObject eclass = weft_object_container(saver->store, feature->object);
  return weft_prefix_of_package(saver->prefixes, weft_object_container(saver->store, eclass));
}

static const char *name_of_feature(const Saver *saver, const WeftFeature *feature) {
  return saver->xml_names ? feature->xml_name : feature->name;
}

static gboolean needs_type(Saver *saver, WeftFeature *feature, WeftObject target) {
  return weft_object_class(saver->store, target) != weft_feature_class(saver->store, feature) ||
         (feature->containment && weft_proxy_uri(saver->store, feature->type));
}

static void write_type(Saver *saver, WeftObject object) {
  weft_append(saver->out, " ");
  weft_xml_append_name(saver->out, saver->notes->uses_xmi_type ? saver->xmi : saver->xsi, "type=\"");
  append_class(saver, weft_object_class(saver->store, object), saver->out);
  weft_append(saver->out, "\"");
}

static void write_references(Saver *saver, WeftFeature *feature, const WeftValue *targets, uint32_t count) {
  GString *uris = saver->uris;
  uris->len = 0;
  for (uint32_t i = 0; i < count; i++) {
    if (i > 0)
      weft_append(uris, " ");
    if (saver->inline_uris && !is_local(saver, targets[i]) && needs_type(saver, feature, targets[i])) {
      append_class(saver, weft_object_class(saver->store, targets[i]), uris);
      weft_append(uris, " ");
    }
    append_uri(saver, targets[i], saver->inline_uris);
  }
  check_character(saver, weft_xml_append_attribute(saver->out, prefix_of_feature(saver, feature),
                                                   name_of_feature(saver, feature), uris->str, uris->len));
}

/* A list of literals, which XML Schema separates by spaces. */
static void write_words(Saver *saver, const WeftFeature *feature, const WeftValue *values, uint32_t count) {
  g_autoptr(GString) words = g_string_new(NULL);
  for (uint32_t i = 0; i < count; i++)
    g_string_append_printf(words, "%s%s", i ? " " : "", weft_text(saver->store, values[i]));
  write_attribute(saver, prefix_of_feature(saver, feature), name_of_feature(saver, feature), words->str);
}

static gboolean fits_attribute(const Saver *saver, const WeftFeature *feature, const WeftValue *values,
                               uint32_t count) {
  WeftXmlForm form = saver->xml_names ? feature->xml_form : WEFT_XML_UNSPECIFIED;
  gboolean is_reference = feature->kind == WEFT_KIND_REFERENCE;
  if (feature->containment || form == WEFT_XML_ELEMENT || (!is_reference && feature->many && !form))
    return FALSE;
  for (uint32_t i = 0; i < count; i++) {
    if (values[i] == WEFT_NULL)
      return FALSE;
    if (is_reference && weft_targets_is_local(saver->targets, values[i]))
      continue;
    if (is_reference && !saver->inline_uris && !form && !is_local(saver, values[i]))
      return FALSE;
    const char *text = is_reference ? weft_proxy_uri(saver->store, values[i]) : NULL;
    if (text && (strchr(text, ' ') || !strchr(text, '#')))
      return FALSE;
    text = !is_reference && feature->many ? weft_text(saver->store, values[i]) : NULL;
    if (text && (!*text || strchr(text, ' ')))
      return FALSE;
  }
  return TRUE;
}

static gboolean is_child(const Saver *saver, WeftObject object, const WeftFeature *feature, WeftValue value) {
  return feature->containment && weft_object_container(saver->store, value) == object &&
         weft_object_containing_feature(saver->store, value) == feature;
}

static void queue(Saver *saver, Step step, WeftValue value, WeftFeature *feature) {
  Element element = {step, value, feature};
  g_array_append_val(saver->stack, element);
}

/* Most features are one text, or one reference within the file, and need none of the general case's questions. */
static gboolean is_plain(const Saver *saver, const WeftFeature *feature, uint32_t cell) {
  if (saver->xml_names || saver->inline_uris || feature->many || feature->transient || cell == WEFT_NULL)
    return FALSE;
  return feature->kind != WEFT_KIND_REFERENCE ||
         (!feature->containment && !feature->container && weft_targets_is_local(saver->targets, cell));
}

static void write_plain(Saver *saver, const WeftFeature *feature, WeftValue value) {
  gboolean is_reference = feature->kind == WEFT_KIND_REFERENCE;
  write_attribute(saver, NULL, feature->name,
                  is_reference ? weft_targets_fragment(saver->targets, value, &saver->cursor)
                               : weft_text(saver->store, value));
}

/* Writes the feature if it fits in the tag, else queues its elements. Returns the element's text, if it is that. */
static const char *write_feature(Saver *saver, WeftObject object, WeftFeature *feature, uint32_t cell) {
  WeftStore *store = saver->store;
  if (is_plain(saver, feature, cell)) {
    write_plain(saver, feature, cell);
    return NULL;
  }
  uint32_t count;
  const WeftValue *values = weft_values(store, object, feature, &count);
  if ((!count && !(feature->unsettable && weft_value_is_set(store, object, feature))) ||
      !is_saved(saver, object, feature))
    return NULL;
  gboolean is_reference = feature->kind == WEFT_KIND_REFERENCE;
  if (count && !fits_attribute(saver, feature, values, count)) {
    for (uint32_t i = 0; i < count; i++) {
      Step step = is_reference && values[i] != WEFT_NULL ? REFERENCE : LITERAL;
      queue(saver, is_child(saver, object, feature, values[i]) ? OBJECT : step, values[i], feature);
    }
  } else if (is_reference) {
    write_references(saver, feature, values, count);
  } else if (feature->many) {
    write_words(saver, feature, values, count);
  } else if (saver->xml_names && feature->xml_form == WEFT_XML_CONTENT) {
    return weft_text(store, values[0]);
  } else {
    write_attribute(saver, prefix_of_feature(saver, feature), name_of_feature(saver, feature),
                    weft_text(store, values[0]));
  }
  return NULL;
}

static gboolean is_grouped_child(const Element *element) {
  return element->step == OBJECT && element->feature->grouped;
}

static int compare_elements(const void *a, const void *b) {
  return weft_objects_compare(&((const Element *)a)->value, &((const Element *)b)->value);
}

/* Children of a group interleave in creation order, which is their file's, unless a list has been reordered. */
static void interleave_groups(Element *elements, guint count) {
  g_autoptr(GArray) grouped = g_array_new(FALSE, FALSE, sizeof(Element));
  for (guint i = 0; i < count; i++) {
    if (!is_grouped_child(&elements[i]))
      continue;
    if (i > 0 && elements[i - 1].feature == elements[i].feature && elements[i - 1].value > elements[i].value)
      return;
    g_array_append_val(grouped, elements[i]);
  }
  g_array_sort(grouped, compare_elements);
  for (guint i = 0, next = 0; i < count; i++)
    if (is_grouped_child(&elements[i]))
      elements[i] = g_array_index(grouped, Element, next++);
}

static void reverse(Element *elements, guint count) {
  for (guint low = 0, high = count; low + 1 < high; low++, high--) {
    Element swapped = elements[low];
    elements[low] = elements[high - 1];
    elements[high - 1] = swapped;
  }
}

static void indent(Saver *saver) {
  size_t width = 2 * MIN(saver->depth, INDENT_LIMIT);
  memset(weft_reserve(saver->out, width), ' ', width);
  weft_commit(saver->out, saver->out->str + saver->out->len + width);
}

static const WeftForeign *foreign_of(const Saver *saver, WeftObject object) {
  GHashTable *foreign = saver->notes->foreign;
  return saver->has_foreign ? g_hash_table_lookup(foreign, GUINT_TO_POINTER(object)) : NULL;
}

static void write_foreign(Saver *saver, const GString *markup) {
  if (markup->len) {
    indent(saver);
    weft_append_len(saver->out, markup->str, markup->len);
  }
}

static void write_schema_locations(Saver *saver) {
  const GPtrArray *hints = saver->notes->schema_locations;
  g_autoptr(GString) pairs = g_string_new(NULL);
  g_autoptr(GString) unqualified = g_string_new(NULL);
  for (guint i = 0; i < hints->len; i += 2) {
    const char *uri = hints->pdata[i], *location = hints->pdata[i + 1], *hash = strchrnul(location, '#');
    GString *out = *uri ? pairs : g_string_truncate(unqualified, 0);
    if (*uri)
      g_string_append_printf(out, "%s%s ", out->len ? " " : "", uri);
    append_location(saver, location, hash - location, out);
    g_string_append(out, hash);
  }
  if (pairs->len)
    write_attribute(saver, saver->xsi, "schemaLocation", pairs->str);
  if (unqualified->len)
    write_attribute(saver, saver->xsi, "noNamespaceSchemaLocation", unqualified->str);
}

static void write_header(Saver *saver) {
  const WeftXmiNotes *notes = saver->notes;
  if (saver->is_xmi && (notes->xmi_version || !notes->xmi_uri))
    write_attribute(saver, saver->xmi, "version", notes->xmi_version ? notes->xmi_version : "2.0");
  weft_prefixes_declare(saver->prefixes, saver->out);
  write_schema_locations(saver);
}

/* The feature of the package's document root that names a plain XML file's outermost element. */
static WeftFeature *root_element(Saver *saver, WeftObject root) {
  const WeftClass *class = weft_object_class(saver->store, root);
  WeftObject document = saver->is_xmi ? WEFT_NONE : weft_package_class(saver->store, class->package, "");
  const WeftClass *document_class = document ? weft_class_of(saver->store, document, NULL) : NULL;
  WeftFeature *found = NULL;
  for (guint i = 0; document_class && i < document_class->containments->len; i++) {
    WeftFeature *element = document_class->containments->pdata[i];
    if (weft_class_is_a(class, weft_feature_class(saver->store, element)) &&
        (!found || element == saver->notes->root_element))
      found = element;
  }
  return found;
}

static void write_name(Saver *saver, const Element *element) {
  if (element->feature)
    weft_xml_append_name(saver->out, prefix_of_feature(saver, element->feature),
                         name_of_feature(saver, element->feature));
  else
    append_class(saver, weft_object_class(saver->store, element->value), saver->out);
}

static void open_tag(Saver *saver, const Element *element) {
  indent(saver);
  weft_append(saver->out, "<");
  write_name(saver, element);
}

static void close_tag(Saver *saver, const Element *element) {
  weft_append(saver->out, "</");
  write_name(saver, element);
  weft_append(saver->out, ">\n");
}

static void write_object(Saver *saver, const Element *element) {
  WeftObject object = saver->current = element->value;
  const WeftClass *class = weft_object_class(saver->store, object);
  const WeftForeign *foreign = foreign_of(saver, object);
  if (foreign)
    write_foreign(saver, foreign->before);
  open_tag(saver, element);
  if (saver->depth == 0)
    write_header(saver);
  if (element->feature && needs_type(saver, element->feature, object))
    write_type(saver, object);
  if (weft_object_id(saver->store, object))
    write_attribute(saver, saver->xmi, "id", weft_object_id(saver->store, object));

  guint start = saver->stack->len;
  const char *content = NULL;
  const uint32_t *cells = weft_object_cells(saver->store, object);
  for (guint i = 0; i < class->features->len; i++) {
    const char *text = cells[i] ? write_feature(saver, object, class->features->pdata[i], cells[i]) : NULL;
    content = text ? text : content;
  }
  if (foreign)
    weft_append(saver->out, foreign->attributes->str);
  guint children = saver->stack->len - start;
  gboolean is_empty = !children && !(foreign && foreign->inside->len);
  weft_append(saver->out, content ? ">" : is_empty ? "/>\n" : ">\n");
  if (content)
    check_character(saver, weft_xml_append_text(saver->out, content, strlen(content), FALSE));
  if (is_empty) {
    if (content)
      close_tag(saver, element);
    saver->current = weft_object_container(saver->store, object);
    return;
  }
  queue(saver, END_OF_OBJECT, object, element->feature);
  if (class->has_groups)
    interleave_groups(&g_array_index(saver->stack, Element, start), children);
  reverse(&g_array_index(saver->stack, Element, start), children + 1);
  if (++saver->depth >= WEFT_DEPTH_LIMIT)
    fail(saver, "it is nested deeper than the limit of %d", WEFT_DEPTH_LIMIT);
}

static void end_object(Saver *saver, const Element *element) {
  if (foreign_of(saver, element->value))
    write_foreign(saver, foreign_of(saver, element->value)->inside);
  saver->depth--;
  indent(saver);
  close_tag(saver, element);
  saver->current = weft_object_container(saver->store, element->value);
}

static void write_text_element(Saver *saver, const Element *element, const char *text) {
  weft_append(saver->out, ">");
  check_character(saver, weft_xml_append_text(saver->out, text, strlen(text), FALSE));
  close_tag(saver, element);
}

static void write_reference(Saver *saver, const Element *element) {
  gboolean as_text =
      saver->xml_names && element->feature->xml_form == WEFT_XML_ELEMENT && !element->feature->containment;
  open_tag(saver, element);
  g_string_truncate(saver->uris, 0);
  append_uri(saver, element->value, !as_text);
  if (as_text) {
    write_text_element(saver, element, saver->uris->str);
    return;
  }
  if (needs_type(saver, element->feature, element->value))
    write_type(saver, element->value);
  write_attribute(saver, NULL, "href", saver->uris->str);
  weft_append(saver->out, "/>\n");
}

static void write_literal(Saver *saver, const Element *element) {
  open_tag(saver, element);
  if (element->value != WEFT_NULL) {
    write_text_element(saver, element, weft_text(saver->store, element->value));
    return;
  }
  write_attribute(saver, saver->xsi, "nil", "true");
  weft_append(saver->out, "/>\n");
}

static void survey_feature(Saver *saver, WeftObject object, WeftFeature *feature) {
  prefix_of_feature(saver, feature);
  uint32_t count;
  const WeftValue *values = weft_values(saver->store, object, feature, &count);
  gboolean has_targets = count && feature->kind == WEFT_KIND_REFERENCE && is_saved(saver, object, feature);
  gboolean has_elements = has_targets && (saver->inline_uris || !fits_attribute(saver, feature, values, count));
  for (uint32_t i = 0; i < count; i++) {
    saver->needs_xsi |= values[i] == WEFT_NULL;
    if (!has_targets || values[i] == WEFT_NULL)
      continue;
    if (weft_targets_is_local(saver->targets, values[i]) && !is_child(saver, object, feature, values[i]))
      weft_targets_expect(saver->targets, object, values[i]);
    saver->is_closed &= weft_targets_is_local(saver->targets, values[i]);
    if (has_elements && needs_type(saver, feature, values[i])) {
      weft_prefix_of_package(saver->prefixes, weft_object_class(saver->store, values[i])->package);
      saver->needs_xsi |= !saver->notes->uses_xmi_type;
    }
  }
}

void weft_saver_survey(Saver *saver, const WeftObject *roots, uint32_t root_count) {
  WeftStore *store = saver->store;
  const WeftXmiNotes *notes = saver->notes;
  const char *xmi_uri = notes->xmi_uri ? notes->xmi_uri : WEFT_XMI_URI;
  if (saver->is_xmi)
    saver->xmi = weft_prefix_of_uri(saver->prefixes, xmi_uri, "xmi");
  for (uint32_t i = 0; i < root_count; i++) {
    WeftFeature *element = root_element(saver, roots[i]);
    saver->needs_xsi |= element && needs_type(saver, element, roots[i]);
    if (element)
      prefix_of_feature(saver, element);
    weft_prefix_of_package(saver->prefixes, weft_object_class(store, roots[i])->package);
  }
  for (WeftObject object = WEFT_NONE; (object = weft_model_next(store, saver->model, object));) {
    const GPtrArray *features = weft_object_class(store, object)->features;
    const uint32_t *cells = weft_object_cells(store, object);
    for (guint i = 0; i < features->len; i++) {
      WeftFeature *feature = features->pdata[i];
      if (cells[i] && !is_plain(saver, feature, cells[i]))
        survey_feature(saver, object, feature);
      else if (cells[i] && feature->kind == WEFT_KIND_REFERENCE)
        weft_targets_expect(saver->targets, object, cells[i]);
    }
    saver->needs_xmi = saver->needs_xmi || weft_object_id(store, object);
  }
  if (saver->needs_xmi || notes->uses_xmi_type)
    saver->xmi = weft_prefix_of_uri(saver->prefixes, xmi_uri, "xmi");
  if (saver->needs_xsi || notes->schema_locations->len)
    saver->xsi = weft_prefix_of_uri(saver->prefixes, WEFT_XSI_URI, "xsi");
}

void weft_saver_write_next(Saver *saver) {
  Element element = g_array_index(saver->stack, Element, --saver->stack->len);
  if (element.step == OBJECT)
    write_object(saver, &element);
  else if (element.step == END_OF_OBJECT)
    end_object(saver, &element);
  else if (element.step == REFERENCE)
    write_reference(saver, &element);
  else
    write_literal(saver, &element);
}

void weft_saver_queue_root(Saver *saver, WeftObject root) {
  queue(saver, OBJECT, root, root_element(saver, root));
}

void weft_saver_open_wrapper(Saver *saver) {
  const WeftForeign *foreign = foreign_of(saver, WEFT_NONE);
  if (foreign)
    write_foreign(saver, foreign->before);
  g_string_append_printf(saver->out, "<%s:XMI", saver->xmi);
  write_header(saver);
  g_string_append_printf(saver->out, "%s>\n", foreign ? foreign->attributes->str : "");
  saver->depth = 1;
}

void weft_saver_close_wrapper(Saver *saver) {
  const WeftForeign *foreign = foreign_of(saver, WEFT_NONE);
  if (foreign)
    write_foreign(saver, foreign->inside);
  g_string_append_printf(saver->out, "</%s:XMI>\n", saver->xmi);
}
