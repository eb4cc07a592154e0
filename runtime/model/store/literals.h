/* How attribute values are spelt. The parsers accept what Java's and XML Schema's do. */
#pragma once

#include "model/store/classes.h"

gboolean weft_parse_boolean(const char *text, gboolean *value);
gboolean weft_parse_integer(const WeftFeature *feature, const char *text, int64_t *value);
gboolean weft_parse_real(const char *text, double *value);

/* The shortest spelling that reads back as `value`, in Java's form. */
const char *weft_format_real(double value, char buffer[G_ASCII_DTOSTR_BUF_SIZE]);

/* The EEnumLiteral with that spelling or name, or WEFT_NONE. `prefer_name` settles which is tried first. */
WeftObject weft_enum_find(WeftStore *store, WeftObject type, const char *text, gboolean prefer_name);
WeftText weft_enum_spelling(WeftStore *store, WeftObject literal);

gboolean weft_literal_fits(WeftStore *store, const WeftFeature *feature, const char *text);
