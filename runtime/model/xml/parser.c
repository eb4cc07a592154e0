/* Runs libxml2 on a thread of its own, so that parsing overlaps with building. */
#include "model/xml/encoding.h"
#include "model/xml/events.h"

#include <libxml/SAX2.h>
#include <libxml/parser.h>
#include <libxml/parserInternals.h>
#include <string.h>

/* Enough to keep going while the reader resolves references. */
enum { BATCH_BYTES = 1 << 17, BATCH_LIMIT = 96 };

typedef struct {
  WeftXmlChannel *channel;
  xmlParserCtxt *parser;
  WeftXmlBatch *batch;
  guint batch_count;
  WeftPosition position;
  GError *error;
  guint depth;
} Source;

static void refuse(Source *source, const char *cause) {
  if (!source->error)
    weft_fail_at(&source->error, "xml/refused", source->position, "%s", cause);
  xmlStopParser(source->parser);
}

static void take_batch(Source *source, size_t least) {
  GAsyncQueue *empty = source->channel->empty;
  WeftXmlBatch *batch = source->batch_count < BATCH_LIMIT ? g_async_queue_try_pop(empty) : g_async_queue_pop(empty);
  source->batch_count += !batch;
  size_t room = MAX(least, BATCH_BYTES);
  if (!batch || batch->room != room) {
    g_free(batch);
    batch = g_malloc(sizeof(WeftXmlBatch) + room);
  }
  *batch = (WeftXmlBatch){.room = room};
  source->batch = batch;
}

/* Returns the room for the event's data. */
static void *add_event(Source *source, WeftXmlEventKind kind, size_t length) {
  size_t size = weft_xml_event_size(length);
  if (source->batch->used + size > source->batch->room) {
    g_async_queue_push(source->channel->full, source->batch);
    take_batch(source, size);
  }
  WeftXmlEvent *event = (WeftXmlEvent *)(source->batch->bytes + source->batch->used);
  __builtin_prefetch((char *)event + 1024, 1);
  *event = (WeftXmlEvent){kind, length};
  source->batch->used += size;
  return event + 1;
}

static unsigned characters(const xmlChar *start, const xmlChar *end) {
  unsigned count = 0;
  for (; start < end; start++)
    count += (*start & 0xC0) != 0x80;
  return count;
}

/* The parser stands at the end of the tag, but people look for its start. */
static void locate_tag(Source *source) {
  const xmlParserInput *input = source->parser->input;
  const xmlChar *start = memrchr(input->base, '<', input->cur - input->base);
  source->position.line = input->line;
  source->position.column = 1;
  if (!start)
    return;
  for (const xmlChar *at = start; (at = memchr(at, '\n', input->cur - at)); at++)
    source->position.line--;
  size_t reach = MIN(start - input->base, 256);
  const xmlChar *line_end = memrchr(start - reach, '\n', reach);
  if (line_end)
    source->position.column = characters(line_end, start);
  else if (source->position.line == (unsigned)input->line)
    source->position.column = MAX(input->col - (int)characters(start, input->cur), 1);
}

/* With entity substitution off, as it must be, libxml2 hands every ampersand of an attribute over as `&#38;`. */
static size_t copy_value(char *copy, const char *from, const char *end) {
  char *to = copy;
  for (const char *mark; (mark = memchr(from, '&', end - from));) {
    to = mempcpy(to, from, mark + 1 - from);
    from = mark + (end - mark >= 5 && memcmp(mark, "&#38;", 5) == 0 ? 5 : 1);
  }
  return (char *)mempcpy(to, from, end - from) - copy;
}

static void on_open(void *data, const xmlChar *name, const xmlChar *prefix, const xmlChar *uri, int namespace_count,
                    const xmlChar **namespaces, int attribute_count, int defaulted, const xmlChar **attributes) {
  (void)defaulted;
  Source *source = data;
  if (source->error)
    return;
  locate_tag(source);
  const char **fields = (const char **)attributes; /* five each: name, prefix, URI, value, its end */
  size_t length =
      sizeof(WeftXmlOpening) + attribute_count * sizeof(WeftXmlAttribute) + namespace_count * sizeof(WeftXmlNamespace);
  for (int i = 0; i < attribute_count; i++)
    length += fields[5 * i + 4] - fields[5 * i + 3];
  if (source->depth++ == WEFT_XML_DEPTH_LIMIT || length > G_MAXINT32) {
    refuse(source, length > G_MAXINT32 ? "a tag is longer than the limit of 2 GiB"
                                       : "elements are nested deeper than the limit of 10000");
    return;
  }
  WeftXmlOpening *opening = add_event(source, WEFT_XML_OPEN, length);
  *opening = (WeftXmlOpening){(const char *)name, (const char *)prefix,  (const char *)uri,      attribute_count,
                              namespace_count,    source->position.line, source->position.column};
  WeftXmlAttribute *attribute = (WeftXmlAttribute *)(opening + 1);
  WeftXmlNamespace *declared = (WeftXmlNamespace *)(attribute + attribute_count);
  for (; namespace_count--; namespaces += 2)
    *declared++ = (WeftXmlNamespace){(const char *)namespaces[0], (const char *)namespaces[1]};
  for (char *value = (char *)declared; attribute_count--; value += attribute++->length, fields += 5)
    *attribute = (WeftXmlAttribute){fields[0], fields[1], fields[2], value, copy_value(value, fields[3], fields[4])};
}

static void on_close(void *data, G_GNUC_UNUSED const xmlChar *name, G_GNUC_UNUSED const xmlChar *prefix,
                     G_GNUC_UNUSED const xmlChar *uri) {
  Source *source = data;
  if (source->error)
    return;
  source->depth--;
  add_event(source, WEFT_XML_CLOSE, 0);
}

static void on_text(void *data, const xmlChar *text, int length) {
  Source *source = data;
  if (!source->error)
    memcpy(add_event(source, WEFT_XML_TEXT, length), text, length);
}

static void pass_aside(Source *source, char *markup) {
  size_t size = strlen(markup) + 1;
  if (!source->error && !source->parser->inSubset)
    memcpy(add_event(source, WEFT_XML_ASIDE, size), markup, size);
  g_free(markup);
}

static void on_comment(void *data, const xmlChar *text) {
  pass_aside(data, g_strdup_printf("<!--%s-->", (const char *)text));
}

static void on_instruction(void *data, const xmlChar *target, const xmlChar *text) {
  pass_aside(data, g_strdup_printf("<?%s %s?>", (const char *)target, text ? (const char *)text : ""));
}

static void on_entity(void *data, G_GNUC_UNUSED const xmlChar *name, G_GNUC_UNUSED int type,
                      G_GNUC_UNUSED const xmlChar *public_id, G_GNUC_UNUSED const xmlChar *system_id,
                      G_GNUC_UNUSED xmlChar *content) {
  Source *source = data;
  locate_tag(source);
  refuse(source, "entity declarations are not allowed");
}

#if LIBXML_VERSION >= 21200
static void on_error(void *data, const xmlError *report) {
#else
static void on_error(void *data, xmlError *report) {
#endif
  Source *source = data;
  /* EMF takes any text for a namespace URI. */
  if (source->error || report->level < XML_ERR_ERROR || report->code == XML_WAR_NS_URI)
    return;
  WeftPosition position = {source->position.file, MAX(report->line, 1), report->int2};
  g_autofree char *message = g_utf8_make_valid(report->message ? report->message : "malformed XML", -1);
  g_strdelimit(g_strchomp(message), "\n", ' ');
  const xmlParserInput *input = source->parser ? source->parser->input : NULL;
  gboolean at_end = input && input->cur == input->end && source->depth;
  g_autofree char *fault = weft_xml_encoding_fault(source->parser, message);
  if (fault)
    weft_fail_at(&source->error, "xml/malformed", position, "%s", fault);
  else
    weft_fail_at(&source->error, "xml/malformed", position, "%s%s",
                 at_end ? "the file ends too early: " : "malformed XML: ", message);
}

/* Encoding failures are reported here and then again, with their place, as the end of the input. */
static void ignore_message(G_GNUC_UNUSED void *data, G_GNUC_UNUSED const char *format, ...) {}

static int read_stream(void *data, char *buffer, int size) {
  WeftXmlChannel *channel = data;
  size_t count = channel->cancelled ? 0 : fread_unlocked(buffer, 1, size, channel->stream);
  return count == 0 && ferror(channel->stream) ? -1 : (int)count;
}

static void *parse(void *data) {
  WeftXmlChannel *channel = data;
  xmlSAXHandler callbacks = {
      .initialized = XML_SAX2_MAGIC,
      .startElementNs = on_open,
      .endElementNs = on_close,
      .characters = on_text,
      .ignorableWhitespace = on_text,
      .cdataBlock = on_text,
      .comment = on_comment,
      .processingInstruction = on_instruction,
      .entityDecl = on_entity,
      .serror = on_error,
  };
  Source source = {.channel = channel, .position = {channel->path, 1, 1}};
  take_batch(&source, 0);
  xmlSetGenericErrorFunc(NULL, ignore_message);
  source.parser = xmlCreateIOParserCtxt(&callbacks, &source, read_stream, NULL, channel, XML_CHAR_ENCODING_NONE);
  char head[WEFT_XML_HEAD_LENGTH];
  const char *encoding = weft_xml_imposed_encoding(head, fread(head, 1, sizeof head, channel->stream));
  rewind(channel->stream);
  xmlCtxtUseOptions(source.parser, XML_PARSE_NONET | XML_PARSE_HUGE | (encoding ? XML_PARSE_IGNORE_ENC : 0));
  if (encoding)
    xmlSwitchToEncoding(source.parser, xmlFindCharEncodingHandler(encoding));
  if (xmlParseDocument(source.parser) != 0 && !source.error)
    weft_fail_at(&source.error, "xml/malformed", source.position, "malformed XML");
  channel->parser = source.parser;
  channel->error = source.error;
  source.batch->is_last = TRUE;
  g_async_queue_push(channel->full, source.batch);
  return NULL;
}

GThread *weft_xml_parser_start(WeftXmlChannel *channel) {
  xmlInitParser();
  return g_thread_new("xml", parse, channel);
}

void weft_xml_parser_finish(WeftXmlChannel *channel, GThread *thread) {
  g_thread_join(thread);
  xmlParserCtxt *parser = channel->parser;
  xmlFreeDoc(parser->myDoc); /* made even under SAX, for an entity declaration */
  xmlFreeParserCtxt(parser);
}
