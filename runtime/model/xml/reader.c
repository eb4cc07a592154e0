#include "model/xml/reader.h"

#include "model/xml/events.h"

#include <string.h>

typedef struct {
  const WeftXmlHandler *handler;
  void *data;
  WeftPosition position;
  GArray *namespaces;
  guint depth;
  guint inherited[WEFT_XML_DEPTH_LIMIT];
} Reader;

static gboolean open_element(Reader *reader, const WeftXmlOpening *opening, GError **error) {
  const WeftXmlAttribute *attributes = (const WeftXmlAttribute *)(opening + 1);
  guint inherited = reader->inherited[reader->depth++] = reader->namespaces->len;
  if (opening->namespace_count)
    g_array_append_vals(reader->namespaces, attributes + opening->attribute_count, opening->namespace_count);
  reader->position.line = opening->line;
  reader->position.column = opening->column;
  WeftXmlElement element = {
      .name = opening->name,
      .prefix = opening->prefix,
      .uri = opening->uri,
      .attributes = attributes,
      .attribute_count = opening->attribute_count,
      .namespaces = (const WeftXmlNamespace *)reader->namespaces->data,
      .namespace_count = reader->namespaces->len,
      .inherited_count = inherited,
      .position = {reader->position.file, opening->line, opening->column},
  };
  return reader->handler->open(reader->data, &element, error);
}

static gboolean deliver(Reader *reader, const WeftXmlEvent *event, GError **error) {
  const void *data = event + 1;
  switch (event->kind) {
  case WEFT_XML_OPEN:
    return open_element(reader, data, error);
  case WEFT_XML_CLOSE:
    if (reader->inherited[--reader->depth] != reader->namespaces->len)
      g_array_set_size(reader->namespaces, reader->inherited[reader->depth]);
    return reader->handler->close(reader->data, error);
  case WEFT_XML_TEXT:
    return reader->handler->text(reader->data, data, event->length, error);
  default:
    if (reader->handler->aside)
      reader->handler->aside(reader->data, data);
    return TRUE;
  }
}

static gboolean deliver_batch(Reader *reader, const WeftXmlBatch *batch, GError **error) {
  for (const char *at = batch->bytes, *end = at + batch->used; at < end;) {
    const WeftXmlEvent *event = (const WeftXmlEvent *)at;
    __builtin_prefetch(at + 512); /* it was written on another core */
    if (!deliver(reader, event, error))
      return FALSE;
    at += weft_xml_event_size(event->length);
  }
  return TRUE;
}

gboolean weft_xml_read(FILE *stream, const char *path, const WeftXmlHandler *handler, void *data, GError **error) {
  g_autoptr(GArray) namespaces =
      g_array_sized_new(FALSE, FALSE, sizeof(WeftXmlNamespace), 1); /* its data is not NULL */
  g_autoptr(GAsyncQueue) full = g_async_queue_new();
  g_autoptr(GAsyncQueue) empty = g_async_queue_new_full(g_free);
  g_autofree Reader *reader = g_new(Reader, 1);
  *reader = (Reader){.handler = handler, .data = data, .position = {path, 1, 1}, .namespaces = namespaces};
  WeftXmlChannel channel = {.stream = stream, .path = path, .full = full, .empty = empty};
  GThread *thread = weft_xml_parser_start(&channel);
  GError *cause = NULL;
  for (gboolean is_last = FALSE; !is_last;) {
    WeftXmlBatch *batch = g_async_queue_pop(full);
    if (!cause && !deliver_batch(reader, batch, &cause))
      channel.cancelled = TRUE;
    is_last = batch->is_last;
    g_async_queue_push(empty, batch);
  }
  weft_xml_parser_finish(&channel, thread);
  if (!cause && !channel.error)
    return TRUE;
  g_propagate_error(error, cause ? weft_error_locate(cause, reader->position) : g_steal_pointer(&channel.error));
  g_clear_error(&channel.error);
  return FALSE;
}

const char *weft_xml_namespace(const WeftXmlElement *element, const char *prefix, size_t length) {
  for (size_t i = element->namespace_count; i-- > 0;) {
    const char *declared = element->namespaces[i].prefix ? element->namespaces[i].prefix : "";
    if (strncmp(declared, prefix, length) == 0 && !declared[length])
      return element->namespaces[i].uri;
  }
  return NULL;
}
