#include "files/xslt/documents.h"

#include "model/xml/encoding.h"

#include <libxml/SAX2.h>
#include <libxml/parser.h>
#include <libxml/parserInternals.h>
#include <string.h>

enum { PARSE_OPTIONS = XML_PARSE_NOENT | XML_PARSE_DTDATTR | XML_PARSE_NOCDATA | XML_PARSE_NONET | XML_PARSE_COMPACT };

typedef struct {
  const char *path;
  xmlParserCtxt *parser;
  GError *error;
} Parse;

static char *uri_of(const char *path) {
  return g_uri_escape_string(path, "/", FALSE);
}

char *weft_xslt_path_of(const char *uri, GError **error) {
  char *path = g_uri_peek_scheme(uri) ? g_filename_from_uri(uri, NULL, NULL) : g_uri_unescape_string(uri, NULL);
  if (!path)
    weft_fail(error, "xslt/unsupported", "%s is not a local file, and a stylesheet reaches nothing else", uri);
  return path;
}

WeftPosition weft_xslt_position(const xmlNode *node, char **file) {
  *file = node && node->doc && node->doc->URL ? weft_xslt_path_of((const char *)node->doc->URL, NULL) : NULL;
  return (WeftPosition){*file, node ? MAX(xmlGetLineNo(node), 0) : 0, 1};
}

/* An entity's text has a parser of its own, so the place is taken from the document's. */
static WeftPosition position_in(const Parse *parse) {
  const xmlParserInput *input = parse->parser->inputNr > 0 ? parse->parser->inputTab[0] : NULL;
  return (WeftPosition){parse->path, input ? input->line : 1, input ? input->col : 1};
}

static void on_entity(void *context, const xmlChar *name, int type, const xmlChar *public_id, const xmlChar *system_id,
                      xmlChar *content) {
  if (type == XML_INTERNAL_GENERAL_ENTITY) {
    xmlSAX2EntityDecl(context, name, type, public_id, system_id, content);
    return;
  }
  Parse *parse = ((xmlParserCtxt *)context)->_private;
  if (!parse->error)
    weft_fail_at(&parse->error, "xml/refused", position_in(parse),
                 "entity '%s' is not allowed: only internal general entities are", (const char *)name);
  xmlStopParser(context);
}

#if LIBXML_VERSION >= 21200
static void on_error(void *context, const xmlError *report) {
#else
static void on_error(void *context, xmlError *report) {
#endif
  Parse *parse = ((xmlParserCtxt *)context)->_private;
  /* EMF takes any text for a namespace URI. */
  if (parse->error || report->level < XML_ERR_ERROR || report->code == XML_WAR_NS_URI)
    return;
  g_autofree char *message = g_utf8_make_valid(report->message ? report->message : "no cause is given", -1);
  g_strdelimit(g_strchomp(message), "\n", ' ');
  g_autofree char *fault = weft_xml_encoding_fault(parse->parser, message);
  if (fault)
    weft_fail_at(&parse->error, "xml/malformed", position_in(parse), "%s", fault);
  else if (g_str_has_prefix(message, "Excessive depth"))
    weft_fail_at(&parse->error, "limit/depth", position_in(parse),
                 "elements are nested deeper than XSLT's limit of 256");
  else if (strstr(message, "huge text node") || strstr(message, "too long"))
    weft_fail_at(&parse->error, "limit/text-size", position_in(parse),
                 "a text or name is too long: XSLT's limit for a text is 10 MB");
  else
    weft_fail_at(&parse->error, "xml/malformed", position_in(parse), "malformed XML: %s", message);
}

static GBytes *read_file(WeftInputs *inputs, const char *path, GError **error) {
  GString *content = weft_input_bytes(inputs, path, SIZE_MAX, error);
  return content ? g_string_free_to_bytes(content) : NULL;
}

xmlDoc *weft_xslt_parse(WeftInputs *inputs, const char *path, GBytes *bytes, xmlDict *names, GError **error) {
  g_autoptr(GBytes) content = bytes ? g_bytes_ref(bytes) : read_file(inputs, path, error);
  if (!content)
    return NULL;
  gsize size = 0;
  const char *start = g_bytes_get_data(content, &size);
  if (size == 0 || size > WEFT_INPUT_LIMIT) {
    weft_fail_at(error, size ? "limit/file-size" : "file/empty", (WeftPosition){.file = path},
                 size ? "it is larger than the limit of 1 GiB" : "the file is empty");
    return NULL;
  }
  Parse parse = {.path = path, .parser = xmlNewParserCtxt()};
  if (names) {
    xmlDictFree(parse.parser->dict);
    parse.parser->dict = names;
    xmlDictReference(names);
  }
  parse.parser->_private = &parse;
  parse.parser->sax->entityDecl = on_entity;
  parse.parser->sax->externalSubset = NULL;
  parse.parser->sax->serror = on_error;
  g_autofree char *uri = uri_of(path);
  const char *encoding = weft_xml_imposed_encoding(start, size);
  g_autofree char *utf8 = encoding ? g_convert(start, (gssize)size, "UTF-8", encoding, NULL, NULL, NULL) : NULL;
  int options = PARSE_OPTIONS | (utf8 ? XML_PARSE_IGNORE_ENC : 0);
  xmlDoc *document =
      xmlCtxtReadMemory(parse.parser, utf8 ? utf8 : start, (int)(utf8 ? strlen(utf8) : size), uri, NULL, options);
  if (!document && !parse.error)
    weft_fail_at(&parse.error, "xml/malformed", position_in(&parse), "malformed XML");
  xmlFreeParserCtxt(parse.parser);
  if (!parse.error)
    return document;
  xmlFreeDoc(document);
  g_propagate_error(error, parse.error);
  return NULL;
}
