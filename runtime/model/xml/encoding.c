#include "model/xml/encoding.h"

#include <glib.h>
#include <string.h>

enum { MARK_LENGTH = 4 };

const char *weft_xml_imposed_encoding(const char *start, size_t length) {
  static const char *const marks[][2] = {
      {"\xFF\xFE\0\0", "UTF-32LE"}, {"<\0\0\0", "UTF-32LE"}, {"\0\0\xFE\xFF", "UTF-32BE"}, {"\0\0\0<", "UTF-32BE"}};
  for (size_t i = 0; length >= MARK_LENGTH && i < G_N_ELEMENTS(marks); i++)
    if (memcmp(start, marks[i][0], MARK_LENGTH) == 0)
      return marks[i][1];
  g_autofree char *head = g_ascii_strdown(length ? start : "", (gssize)MIN(length, WEFT_XML_HEAD_LENGTH));
  const char *name = g_str_has_prefix(head, "<?xml") ? strstr(head, "shift_jis") : NULL;
  return name && !memchr(head, '>', name - head) ? "CP932" : NULL;
}

char *weft_xml_encoding_fault(const xmlParserCtxt *parser, const char *message) {
  const xmlParserInput *input = parser ? parser->input : NULL;
  const xmlCharEncodingHandler *decoder = input && input->buf ? input->buf->encoder : NULL;
  /* A decoder stops at the first bad byte, which to the parser is the end of the file. */
  gboolean is_stuck = decoder && input->cur == input->end && input->buf->raw && xmlBufUse(input->buf->raw) > 0;
  if (!is_stuck && !strstr(message, "not proper UTF-8"))
    return NULL;
  return g_strdup_printf("this is not %s text; in place of --encoding, XML names its encoding in its first line, "
                         "such as <?xml version=\"1.0\" encoding=\"windows-1252\"?>",
                         is_stuck ? decoder->name : "UTF-8");
}
