#include "model/store/literals.h"

#include "model/store/internal.h"

#include <errno.h>
#include <math.h>
#include <string.h>

gboolean weft_parse_boolean(const char *text, gboolean *value) {
  if (strcmp(text, "false") == 0) {
    *value = FALSE;
    return TRUE;
  }
  *value = g_ascii_strcasecmp(text, "true") == 0 || strcmp(text, "1") == 0;
  return *value || g_ascii_strcasecmp(text, "false") == 0 || strcmp(text, "0") == 0;
}

static gboolean is_blank(const char *text) {
  return text[strspn(text, " \t\r\n")] == '\0';
}

gboolean weft_parse_integer(const WeftFeature *feature, const char *text, int64_t *value) {
  if (feature->unlimited && strcmp(text, "*") == 0) {
    *value = -1;
    return TRUE;
  }
  char *end;
  errno = 0;
  *value = g_ascii_strtoll(text, &end, 10);
  return end != text && is_blank(end) && errno == 0;
}

gboolean weft_parse_real(const char *text, double *value) {
  char *end;
  *value = g_ascii_strtod(text, &end);
  return end != text && is_blank(end + (*end && strchr("dDfF", *end)));
}

const char *weft_format_real(double value, char buffer[G_ASCII_DTOSTR_BUF_SIZE]) {
  if (isnan(value))
    return "NaN";
  if (isinf(value))
    return value > 0 ? "Infinity" : "-Infinity";
  static const char *const formats[] = {"%.15g", "%.16g", "%.17g"};
  for (size_t i = 0; i < G_N_ELEMENTS(formats); i++)
    if (g_ascii_strtod(g_ascii_formatd(buffer, G_ASCII_DTOSTR_BUF_SIZE, formats[i], value), NULL) == value)
      break;
  if (!strpbrk(buffer, ".e"))
    g_strlcat(buffer, ".0", G_ASCII_DTOSTR_BUF_SIZE);
  return buffer;
}

WeftText weft_enum_spelling(WeftStore *store, WeftObject literal) {
  WeftText spelling = weft_value(store, literal, store->ecore.literal);
  return spelling > WEFT_NULL ? spelling : weft_value(store, literal, store->ecore.name);
}

WeftObject weft_enum_find(WeftStore *store, WeftObject type, const char *text, gboolean prefer_name) {
  uint32_t count;
  const WeftValue *literals = weft_values(store, type, store->ecore.eLiterals, &count);
  for (int pass = 0; pass < 2; pass++)
    for (uint32_t i = 0; i < count; i++) {
      if (!weft_class_has(weft_object_class(store, literals[i]), store->ecore.literal))
        continue;
      gboolean by_name = prefer_name == (pass == 0);
      WeftText label =
          by_name ? weft_value(store, literals[i], store->ecore.name) : weft_enum_spelling(store, literals[i]);
      if (g_strcmp0(weft_text(store, label), text) == 0)
        return literals[i];
    }
  return WEFT_NONE;
}

gboolean weft_literal_fits(WeftStore *store, const WeftFeature *feature, const char *text) {
  switch (feature->kind) {
  case WEFT_KIND_BOOLEAN:
    return weft_parse_boolean(text, &(gboolean){0});
  case WEFT_KIND_INTEGER:
    return weft_parse_integer(feature, text, &(int64_t){0});
  case WEFT_KIND_REAL:
    return weft_parse_real(text, &(double){0});
  case WEFT_KIND_ENUM:
    return weft_enum_find(store, feature->type, text, FALSE) != WEFT_NONE;
  default:
    return TRUE;
  }
}
