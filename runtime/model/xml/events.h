/* How the parsing thread hands a document to the reading one: batches of events, each followed by its data.
 * Names stay in the parser's dictionary, so the parser lives until the reader has had the last event. */
#pragma once

#include "model/xml/reader.h"

#include <stdatomic.h>
#include <stdint.h>

typedef enum { WEFT_XML_OPEN, WEFT_XML_CLOSE, WEFT_XML_TEXT, WEFT_XML_ASIDE } WeftXmlEventKind;

typedef struct {
  WeftXmlEventKind kind;
  uint32_t length; /* of the data that follows, before padding */
} WeftXmlEvent;

/* The data of an opening: this, its attributes, the namespaces that it declares, and the attributes' values. */
typedef struct {
  const char *name, *prefix, *uri;
  uint32_t attribute_count, namespace_count;
  uint32_t line, column;
} WeftXmlOpening;

typedef struct {
  size_t used, room;
  gboolean is_last;
  _Alignas(void *) char bytes[];
} WeftXmlBatch;

static inline size_t weft_xml_event_size(size_t length) {
  return sizeof(WeftXmlEvent) + (length + sizeof(void *) - 1) / sizeof(void *) * sizeof(void *);
}

typedef struct {
  FILE *stream;
  const char *path;
  GAsyncQueue *full, *empty; /* batches; a limited number go round, so the parser cannot run far ahead */
  atomic_bool cancelled;
  GError *error; /* of the parser; set before the last batch is sent */
  void *parser;
} WeftXmlChannel;

/* Starts the thread. Its channel gets batches until one `is_last`, even once cancelled. */
GThread *weft_xml_parser_start(WeftXmlChannel *channel);

/* Waits for the thread, and frees the parser and with it the names. */
void weft_xml_parser_finish(WeftXmlChannel *channel, GThread *thread);
