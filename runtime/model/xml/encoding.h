/* What libxml2 leaves undone about encodings: it overlooks UTF-32, takes Shift_JIS for less than the CP932 that
 * files of that name hold, and misnames bytes that do not decode. */
#pragma once

#include <libxml/parser.h>

enum { WEFT_XML_HEAD_LENGTH = 64 };

/* The encoding to impose on a document that starts with these bytes, or NULL to leave it to libxml2. */
const char *weft_xml_imposed_encoding(const char *start, size_t length);

/* The cause of an error if it lies in the encoding, else NULL. Free it with g_free(). */
char *weft_xml_encoding_fault(const xmlParserCtxt *parser, const char *message);
