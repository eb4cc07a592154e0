/* require("weft.xml"): a document as Lua tables. The open elements stand on the Lua stack. */
#include "lua_modules.h"
#include "model/xml/markup.h"
#include "model/xml/reader.h"
#include "script/support.h"

enum { BYTES = 1, PATH };

typedef enum { OPEN, CLOSE } EventKind;

/* Lua may raise an error, which must not unwind through the parser. So the parser's callbacks only record. */
typedef struct {
  EventKind kind;
  const char *name, *prefix, *uri;
  const char *text;      /* of a CLOSE */
  guint attribute_count; /* so many names and values come next in `attributes` */
  unsigned line, column;
} Event;

typedef struct {
  GStringChunk *strings;
  GArray *events;
  GPtrArray *attributes, *namespaces; /* both of pairs */
  GString *text;                      /* of the open elements, outermost first */
  GArray *text_starts;
} Recording;

static void recording_free(void *data) {
  Recording *recording = data;
  g_string_chunk_free(recording->strings);
  g_array_unref(recording->events);
  g_ptr_array_unref(recording->attributes);
  g_ptr_array_unref(recording->namespaces);
  g_string_free(recording->text, TRUE);
  g_array_unref(recording->text_starts);
  g_free(recording);
}

static char *keep(Recording *recording, const char *name) {
  return name ? g_string_chunk_insert_const(recording->strings, name) : NULL;
}

static gboolean on_open(void *data, const WeftXmlElement *element, GError **error) {
  (void)error;
  Recording *recording = data;
  Event event = {OPEN, keep(recording, element->name), keep(recording, element->prefix), keep(recording, element->uri),
                 NULL, element->attribute_count,       element->position.line,           element->position.column};
  g_array_append_val(recording->events, event);
  g_array_append_val(recording->text_starts, recording->text->len);
  g_autoptr(GString) name = g_string_new(NULL);
  for (size_t i = 0; i < element->attribute_count; i++) {
    const WeftXmlAttribute *attribute = &element->attributes[i];
    weft_xml_append_name(g_string_truncate(name, 0), attribute->prefix, attribute->name);
    g_ptr_array_add(recording->attributes, keep(recording, name->str));
    g_ptr_array_add(recording->attributes,
                    g_string_chunk_insert_len(recording->strings, attribute->value, (gssize)attribute->length));
  }
  for (size_t i = element->inherited_count; i < element->namespace_count; i++) {
    const WeftXmlNamespace *space = &element->namespaces[i];
    g_ptr_array_add(recording->namespaces, keep(recording, space->prefix ? space->prefix : ""));
    g_ptr_array_add(recording->namespaces, keep(recording, space->uri));
  }
  return TRUE;
}

static gboolean on_close(void *data, GError **error) {
  (void)error;
  Recording *recording = data;
  gsize start = g_array_index(recording->text_starts, gsize, recording->text_starts->len - 1);
  Event event = {.kind = CLOSE, .text = g_string_chunk_insert(recording->strings, recording->text->str + start)};
  g_array_append_val(recording->events, event);
  g_array_set_size(recording->text_starts, recording->text_starts->len - 1);
  g_string_truncate(recording->text, start);
  return TRUE;
}

static gboolean on_text(void *data, const char *text, size_t length, GError **error) {
  (void)error;
  weft_append_len(((Recording *)data)->text, text, length);
  return TRUE;
}

static void push_element(lua_State *L, const Event *event, char *const *attributes) {
  luaL_checkstack(L, 4, NULL);
  lua_createtable(L, 0, 8);
  weft_set_string(L, "name", event->name);
  weft_set_string(L, "prefix", event->prefix);
  weft_set_string(L, "namespace", event->uri);
  weft_set_integer(L, "line", event->line);
  weft_set_integer(L, "column", event->column);
  lua_pushvalue(L, PATH);
  lua_setfield(L, -2, "file");
  lua_createtable(L, 0, (int)event->attribute_count);
  for (guint i = 0; i < event->attribute_count; i++)
    weft_set_string(L, attributes[2 * i], attributes[2 * i + 1]);
  lua_setfield(L, -2, "attributes");
}

static void push_root(lua_State *L, const Recording *recording) {
  guint attribute = 0;
  for (guint i = 0; i < recording->events->len; i++) {
    const Event *event = &g_array_index(recording->events, Event, i);
    if (event->kind == OPEN) {
      push_element(L, event, event->attribute_count ? (char **)recording->attributes->pdata + attribute : NULL);
      attribute += 2 * event->attribute_count;
      continue;
    }
    weft_set_string(L, "text", event->text);
    if (i + 1 < recording->events->len)
      lua_rawseti(L, -2, (lua_Integer)lua_rawlen(L, -2) + 1);
  }
  lua_newtable(L);
  /* Last first, so that a prefix keeps its first declaration. */
  for (guint i = recording->namespaces->len; i > 0; i -= 2)
    weft_set_string(L, recording->namespaces->pdata[i - 2], recording->namespaces->pdata[i - 1]);
  lua_setfield(L, -2, "namespaces");
}

static int parse(lua_State *L) {
  static const WeftXmlHandler handler = {on_open, on_close, on_text, NULL};
  size_t length;
  const char *bytes = luaL_checklstring(L, BYTES, &length), *path = luaL_checkstring(L, PATH);
  Recording *recording = g_new(Recording, 1);
  *recording = (Recording){g_string_chunk_new(1 << 16), g_array_new(FALSE, FALSE, sizeof(Event)),
                           g_ptr_array_new(),           g_ptr_array_new(),
                           g_string_new(NULL),          g_array_new(FALSE, FALSE, sizeof(gsize))};
  weft_scoped(L, recording, recording_free);
  FILE *stream = fmemopen((char *)bytes, length, "r");
  if (!stream)
    return weft_throw(L, "limit/memory", "not enough memory");
  GError *error = NULL;
  gboolean is_read = weft_xml_read(stream, path, &handler, recording, &error);
  fclose(stream);
  if (!is_read)
    return weft_raise(L, error);
  push_root(L, recording);
  return 1;
}

int weft_open_xml(lua_State *L) {
  static const luaL_Reg functions[] = {{"parse", parse}, {NULL, NULL}};
  luaL_newlib(L, functions);
  return 1;
}
