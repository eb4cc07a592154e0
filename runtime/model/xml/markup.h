/* Writing XML into a string. */
#pragma once

#include <glib.h>
#include <string.h>

/* Returns the end of the string, with room for `length` more bytes. weft_commit() takes the new end. */
static inline char *weft_reserve(GString *out, size_t length) {
  if (G_UNLIKELY(out->len + length >= out->allocated_len)) {
    size_t used = out->len;
    g_string_truncate(g_string_set_size(out, used + length), used);
  }
  return out->str + out->len;
}

static inline void weft_commit(GString *out, char *end) {
  *end = '\0';
  out->len = end - out->str;
}

/* g_string_append_len(), which GLib 2.74 does not inline, for code that calls it millions of times. */
static inline void weft_append_len(GString *out, const char *text, size_t length) {
  weft_commit(out, (char *)memcpy(weft_reserve(out, length), text, length) + length);
}

static inline void weft_append(GString *out, const char *text) {
  weft_append_len(out, text, strlen(text));
}

/* Appends text as content, or as the value of a double-quoted attribute, where white space needs protection too.
 * Returns the first character that XML cannot hold, or 0. */
gunichar weft_xml_append_text(GString *out, const char *text, size_t length, gboolean in_attribute);

/* Appends `prefix:name`, or `name` if `prefix` is NULL. */
void weft_xml_append_name(GString *out, const char *prefix, const char *name);

/* Appends ` prefix:name="value"`; returns as weft_xml_append_text() does. */
gunichar weft_xml_append_attribute(GString *out, const char *prefix, const char *name, const char *value,
                                   size_t length);
