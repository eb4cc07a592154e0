#include "model/xml/markup.h"

static const char *escape_of(char c, gboolean in_attribute) {
  switch (c) {
  case '&':
    return "&amp;";
  case '<':
    return "&lt;";
  case '\r':
    return "&#xD;";
  case '>':
    return in_attribute ? ">" : "&gt;";
  case '"':
    return in_attribute ? "&quot;" : "\"";
  case '\n':
    return in_attribute ? "&#xA;" : "\n";
  case '\t':
    return in_attribute ? "&#x9;" : "\t";
  default:
    return NULL;
  }
}

enum { LANES = 16 };
typedef signed char Lanes __attribute__((vector_size(LANES)));

/* Whether a text of at least 16 bytes is ASCII that needs no escape. It looks at the last bytes perhaps twice. */
static gboolean is_plain(const char *text, size_t length) {
  Lanes special = {0}, bytes;
  for (size_t at = 0; at < length; at += LANES) {
    memcpy(&bytes, text + MIN(at, length - LANES), LANES);
    special |= (bytes < ' ') | (bytes == '&') | (bytes == '<') | (bytes == '>') | (bytes == '"');
  }
  guint64 halves[2];
  memcpy(halves, &special, sizeof halves);
  return !(halves[0] | halves[1]);
}

gunichar weft_xml_append_text(GString *out, const char *text, size_t length, gboolean in_attribute) {
  static const guint64 special = 0xFFFFFFFFULL | 1ULL << '&' | 1ULL << '<' | 1ULL << '>' | 1ULL << '"';
  const char *plain = text, *end = text + length;
  for (const char *at = length >= LANES && is_plain(text, length) ? end : text; at < end; at++) {
    guchar c = *at;
    if (G_UNLIKELY(c == 0xEF) && (g_utf8_get_char(at) | 1) == 0xFFFF)
      return g_utf8_get_char(at);
    if (G_LIKELY(c > '>' || !(special >> c & 1)))
      continue;
    const char *escape = escape_of(*at, in_attribute);
    if (!escape)
      return c;
    weft_append_len(out, plain, at - plain);
    weft_append(out, escape);
    plain = at + 1;
  }
  weft_append_len(out, plain, end - plain);
  return 0;
}

void weft_xml_append_name(GString *out, const char *prefix, const char *name) {
  if (prefix) {
    weft_append(out, prefix);
    weft_append(out, ":");
  }
  weft_append(out, name);
}

gunichar weft_xml_append_attribute(GString *out, const char *prefix, const char *name, const char *value,
                                   size_t length) {
  weft_append(out, " ");
  if (prefix)
    weft_xml_append_name(out, prefix, "");
  weft_append(out, name);
  weft_append(out, "=\"");
  gunichar refused = weft_xml_append_text(out, value, length, TRUE);
  weft_append(out, "\"");
  return refused;
}
