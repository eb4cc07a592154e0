/* What the parts of the class-file parser share.
 *
 * The first fault is kept in `fault` and empties nothing but the cursor that met it. From then on every read gives
 * zero and every look-up an absent text, so callers go on without checking, and loops end because they test
 * `parser_ok`. */
#pragma once

#include "algorithms/bytecode/class_file.h"

#include <string.h>

typedef enum {
  POOL_UTF8 = 1,
  POOL_INTEGER = 3,
  POOL_FLOAT,
  POOL_LONG,
  POOL_DOUBLE,
  POOL_CLASS,
  POOL_STRING,
  POOL_FIELD,
  POOL_METHOD,
  POOL_INTERFACE_METHOD,
  POOL_NAME_AND_TYPE,
  POOL_METHOD_HANDLE = 15,
  POOL_METHOD_TYPE,
  POOL_DYNAMIC,
  POOL_INVOKE_DYNAMIC,
  POOL_MODULE,
  POOL_PACKAGE,
} PoolTag;

typedef struct {
  const guint8 *body;
  guint8 tag;
  gboolean accounted; /* a use of it has been recorded */
} PoolEntry;

typedef struct {
  const guint8 *at;
  const guint8 *end;
} Cursor;

typedef struct SourceMap SourceMap;

typedef struct {
  WeftClassFile *file;
  PoolEntry *pool;
  guint pool_count;
  Cursor *bootstraps;
  guint bootstrap_count;
  SourceMap *source_map;  /* of a Kotlin class that has inlined code */
  Cursor kotlin_metadata; /* at the elements of that annotation */
  gboolean narrow_code;   /* Java 1.0 betas gave the sizes of a method's code in fewer bytes */
  int member;             /* the place of the uses being recorded */
  guint line;
  guint depth;
  gint64 budget; /* work left, since a small file can repeat a long descriptor without end */
  const char *fault;
} Parser;

static inline gboolean parser_ok(const Parser *parser) {
  return parser->fault == NULL;
}

static inline gboolean parser_reads_all(const Parser *parser) {
  return parser->file->extent == WEFT_READ_ALL;
}

static inline gboolean text_is(WeftClassText text, const char *expected) {
  return text.text && text.length == strlen(expected) && memcmp(text.text, expected, text.length) == 0;
}

static inline gboolean text_starts(WeftClassText text, const char *start) {
  return text.text && text.length >= strlen(start) && memcmp(text.text, start, strlen(start)) == 0;
}

static inline gboolean texts_equal(WeftClassText left, WeftClassText right) {
  return left.length == right.length && (left.length == 0 || memcmp(left.text, right.text, left.length) == 0);
}

static inline void parser_fail(Parser *parser, const char *fault) {
  if (parser_ok(parser))
    parser->fault = fault;
}

static inline Cursor parser_take(Parser *parser, Cursor *cursor, gsize count) {
  if ((gsize)(cursor->end - cursor->at) < count) {
    parser_fail(parser, "it is cut short");
    cursor->at = cursor->end;
    return *cursor;
  }
  cursor->at += count;
  return (Cursor){cursor->at - count, cursor->at};
}

/* A big-endian number of `width` bytes. */
static inline guint32 parser_number(Parser *parser, Cursor *cursor, gsize width) {
  guint32 value = 0;
  for (Cursor bytes = parser_take(parser, cursor, width); bytes.at < bytes.end; bytes.at++)
    value = value << 8 | *bytes.at;
  return parser_ok(parser) ? value : 0;
}

static inline guint parser_u1(Parser *parser, Cursor *cursor) {
  return parser_number(parser, cursor, 1);
}

static inline guint parser_u2(Parser *parser, Cursor *cursor) {
  return parser_number(parser, cursor, 2);
}

/* Repeats its body as often as the next two bytes say. */
#define PARSER_EACH(parser, cursor, left)                                                                              \
  for (guint left = parser_u2(parser, cursor); (left) > 0 && parser_ok(parser); (left)--)

/* pool.c */
void weft_pool_read(Parser *parser, Cursor *cursor);
WeftClassText weft_pool_text(Parser *parser, guint index);
/* For what the JVM does not check: these give no text, or zero, for an entry of another kind. */
WeftClassText weft_pool_text_if_any(Parser *parser, guint index);
guint64 weft_pool_bits(Parser *parser, guint index);
/* The name in a class, module, package or name-and-type entry. */
WeftClassText weft_pool_name(Parser *parser, guint index, PoolTag tag);
/* The name of the class itself, which is no use of it. */
WeftClassText weft_pool_own_name(Parser *parser, guint index);
/* These record the types in an entry. Index 0 stands for no class. */
WeftClassText weft_pool_use_signature(Parser *parser, guint index, WeftUseKind kind);
WeftClassText weft_pool_use_class(Parser *parser, guint index, WeftUseKind kind);
void weft_pool_use_member(Parser *parser, guint index, WeftUseKind kind);
void weft_pool_use_constant(Parser *parser, guint index, WeftUseKind class_kind);
void weft_pool_use_rest(Parser *parser);

/* types.c */
/* Both fail the parser when it has worked or nested past its limit. The caller of a successful enter lowers `depth`. */
gboolean weft_parser_spend(Parser *parser, gint64 work);
gboolean weft_parser_enter(Parser *parser);
void weft_parser_use(Parser *parser, WeftClassUse use);
/* Records the types in a descriptor, those after its parameters as `result_kind`. Returns the last. */
WeftClassText weft_types_use_descriptor(Parser *parser, WeftClassText descriptor, WeftUseKind kind,
                                        WeftUseKind result_kind);
void weft_types_use_signature(Parser *parser, WeftClassText signature, WeftUseKind kind);

/* attributes.c */
typedef struct {
  WeftClassText name;
  Cursor body;
} Attribute;

Attribute weft_attribute_next(Parser *parser, Cursor *cursor);
gboolean weft_attribute_is(Attribute attribute, const char *name);
void weft_attributes_read(Parser *parser, Cursor *cursor);

/* annotations.c */
void weft_annotations_read(Parser *parser, Cursor *cursor);
void weft_annotations_read_parameters(Parser *parser, Cursor *cursor);
void weft_annotations_read_types(Parser *parser, Cursor *cursor);
void weft_annotations_read_default(Parser *parser, Cursor *cursor);

/* inlining.c */
void weft_inlining_read_map(Parser *parser, Cursor cursor);
void weft_inlining_free(SourceMap *map);
/* The line of the class's own source that a line of the class file stands for; 0 if none does. */
guint weft_inlining_own_line(const Parser *parser, guint line);
/* Records a call if the local variable, which starts on `line`, marks one. There must be a source map. */
void weft_inlining_use_variable(Parser *parser, WeftClassText name, guint line);
void weft_inlining_use_rest(Parser *parser);

/* kotlin_metadata.c */
void weft_kotlin_metadata_read(Parser *parser, Cursor cursor);

/* instructions.c */
void weft_instructions_read(Parser *parser, Cursor *cursor);
