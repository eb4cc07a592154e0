/* Streaming XML, guarded: no entity declarations, no external access, bounded depth. Text arrives as UTF-8. */
#pragma once

#include "base/error.h"

#include <stdio.h>

enum { WEFT_XML_DEPTH_LIMIT = 10000 };

/* Names are interned for one document, so equal names are one pointer. `prefix` and `uri` may be NULL. */
typedef struct {
  const char *name, *prefix, *uri;
  const char *value; /* not terminated */
  size_t length;
} WeftXmlAttribute;

typedef struct {
  const char *prefix, *uri; /* NULL prefix: the default namespace */
} WeftXmlNamespace;

typedef struct {
  const char *name, *prefix, *uri;
  const WeftXmlAttribute *attributes;
  size_t attribute_count;
  const WeftXmlNamespace *namespaces; /* all in scope, outermost first */
  size_t namespace_count;
  size_t inherited_count; /* those after these are declared here */
  WeftPosition position;
} WeftXmlElement;

/* A callback that fails ends the reading. An error without a place is put at the latest element. */
typedef struct {
  gboolean (*open)(void *data, const WeftXmlElement *element, GError **error);
  gboolean (*close)(void *data, GError **error);
  gboolean (*text)(void *data, const char *text, size_t length, GError **error); /* may come in pieces */
  void (*aside)(void *data, const char *markup); /* a comment or processing instruction; optional */
} WeftXmlHandler;

gboolean weft_xml_read(FILE *stream, const char *path, const WeftXmlHandler *handler, void *data, GError **error);

/* The URI of a prefix, given with its length, at `element`; length 0 asks for the default namespace. */
const char *weft_xml_namespace(const WeftXmlElement *element, const char *prefix, size_t length);
