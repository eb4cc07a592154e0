#include "algorithms/bytecode/class_file.h"

#include "algorithms/bytecode/parser.h"
#include "base/error.h"

/* Work allowed for a class, in bytes looked at: far above what compilers need, and linear in the file. */
enum { BUDGET_BASE = 1 << 20, BUDGET_PER_BYTE = 512 };

WeftClassFile *weft_class_file_new(void) {
  WeftClassFile *file = g_new0(WeftClassFile, 1);
  file->interfaces = g_array_new(FALSE, FALSE, sizeof(WeftClassText));
  file->members = g_array_new(FALSE, FALSE, sizeof(WeftClassMember));
  file->annotations = g_array_new(FALSE, FALSE, sizeof(WeftClassAnnotation));
  file->values = g_array_new(FALSE, FALSE, sizeof(WeftClassValue));
  file->provisions = g_array_new(FALSE, FALSE, sizeof(WeftClassProvision));
  file->uses = g_array_new(FALSE, FALSE, sizeof(WeftClassUse));
  file->joined = g_string_chunk_new(256);
  return file;
}

void weft_class_file_free(WeftClassFile *file) {
  if (!file)
    return;
  g_array_unref(file->interfaces);
  g_array_unref(file->members);
  g_array_unref(file->annotations);
  g_array_unref(file->values);
  g_array_unref(file->provisions);
  g_array_unref(file->uses);
  g_string_chunk_free(file->joined);
  g_free(file);
}

static void clear(WeftClassFile *file) {
  g_string_chunk_clear(file->joined);
  *file = (WeftClassFile){
      .extent = file->extent,
      .interfaces = g_array_set_size(file->interfaces, 0),
      .members = g_array_set_size(file->members, 0),
      .annotations = g_array_set_size(file->annotations, 0),
      .values = g_array_set_size(file->values, 0),
      .provisions = g_array_set_size(file->provisions, 0),
      .uses = g_array_set_size(file->uses, 0),
      .joined = file->joined,
  };
}

static void skip_members(Parser *parser, Cursor *cursor) {
  PARSER_EACH(parser, cursor, members) {
    parser_take(parser, cursor, 6);
    PARSER_EACH(parser, cursor, attributes) {
      weft_attribute_next(parser, cursor);
    }
  }
}

static void read_bootstraps(Parser *parser, Cursor cursor) {
  parser->bootstrap_count = parser_u2(parser, &cursor);
  parser->bootstraps = g_new(Cursor, parser->bootstrap_count);
  for (guint index = 0; index < parser->bootstrap_count; index++) {
    parser->bootstraps[index] = cursor;
    parser_u2(parser, &cursor);
    parser_take(parser, &cursor, 2 * parser_u2(parser, &cursor));
  }
}

/* Instructions need the bootstrap methods and the source map, which come after them. `cursor` stands at the fields. */
static void read_ahead(Parser *parser, Cursor cursor) {
  skip_members(parser, &cursor);
  skip_members(parser, &cursor);
  PARSER_EACH(parser, &cursor, attributes) {
    Attribute attribute = weft_attribute_next(parser, &cursor);
    if (!parser->bootstraps && weft_attribute_is(attribute, "BootstrapMethods"))
      read_bootstraps(parser, attribute.body);
    else if (weft_attribute_is(attribute, "SourceDebugExtension"))
      weft_inlining_read_map(parser, attribute.body);
  }
}

static void read_members(Parser *parser, Cursor *cursor, gboolean are_methods) {
  if (parser->file->extent == WEFT_READ_HEADER) {
    skip_members(parser, cursor);
    return;
  }
  GArray *members = parser->file->members;
  PARSER_EACH(parser, cursor, left) {
    WeftClassMember member = {.flags = parser_u2(parser, cursor), .is_method = are_methods};
    member.name = weft_pool_text(parser, parser_u2(parser, cursor));
    member.descriptor = weft_pool_text(parser, parser_u2(parser, cursor));
    parser->member = (int)members->len;
    g_array_append_val(members, member);
    weft_types_use_descriptor(parser, member.descriptor, are_methods ? WEFT_USE_PARAMETER : WEFT_USE_FIELD_TYPE,
                              WEFT_USE_RETURN);
    weft_attributes_read(parser, cursor);
  }
  parser->member = WEFT_NO_MEMBER;
}

static void read_class(Parser *parser, Cursor *cursor) {
  WeftClassFile *file = parser->file;
  if (parser_number(parser, cursor, 4) != 0xCAFEBABE)
    parser_fail(parser, "it does not start as a class file does");
  guint minor_version = parser_u2(parser, cursor);
  file->version = parser_u2(parser, cursor);
  parser->narrow_code = file->version == 45 && minor_version <= 2;
  weft_pool_read(parser, cursor);
  file->flags = parser_u2(parser, cursor);
  file->name = weft_pool_own_name(parser, parser_u2(parser, cursor));
  file->super = weft_pool_use_class(parser, parser_u2(parser, cursor), WEFT_USE_EXTENDS);
  PARSER_EACH(parser, cursor, interfaces) {
    WeftClassText interface = weft_pool_use_class(parser, parser_u2(parser, cursor), WEFT_USE_IMPLEMENTS);
    if (interface.text)
      g_array_append_val(file->interfaces, interface);
  }
  if (file->extent != WEFT_READ_HEADER)
    read_ahead(parser, *cursor);
  read_members(parser, cursor, FALSE);
  read_members(parser, cursor, TRUE);
  weft_attributes_read(parser, cursor);
  if (cursor->at != cursor->end)
    parser_fail(parser, "it has bytes past its end");
  if (file->extent == WEFT_READ_HEADER)
    return;
  weft_pool_use_rest(parser);
  weft_inlining_use_rest(parser);
  if (parser->kotlin_metadata.at)
    weft_kotlin_metadata_read(parser, parser->kotlin_metadata);
}

gboolean weft_class_file_parse(WeftClassFile *file, GBytes *bytes, GError **error) {
  gsize size;
  const guint8 *data = g_bytes_get_data(bytes, &size);
  if (size == 0)
    return weft_fail(error, "class-file/corrupt", "corrupt class file: it is empty");
  clear(file);
  Parser parser = {.file = file, .member = WEFT_NO_MEMBER, .budget = BUDGET_BASE + BUDGET_PER_BYTE * (gint64)size};
  parser.budget = MIN(parser.budget, (gint64)1 << 28);
  read_class(&parser, &(Cursor){data, data + size});
  g_free(parser.pool);
  g_free(parser.bootstraps);
  weft_inlining_free(parser.source_map);
  return parser_ok(&parser) || weft_fail(error, "class-file/corrupt", "corrupt class file: %s", parser.fault);
}

const char *weft_use_kind_name(WeftUseKind kind) {
  static const char *const NAMES[] = {
      [WEFT_USE_EXTENDS] = "extends",
      [WEFT_USE_IMPLEMENTS] = "implements",
      [WEFT_USE_FIELD_TYPE] = "field-type",
      [WEFT_USE_PARAMETER] = "parameter",
      [WEFT_USE_RETURN] = "return",
      [WEFT_USE_THROWS] = "throws",
      [WEFT_USE_GENERIC] = "generic",
      [WEFT_USE_ANNOTATION] = "annotation",
      [WEFT_USE_ANNOTATION_VALUE] = "annotation-value",
      [WEFT_USE_RECORD_COMPONENT] = "record-component",
      [WEFT_USE_PERMITS] = "permits",
      [WEFT_USE_CALL] = "call",
      [WEFT_USE_STATIC_CALL] = "static-call",
      [WEFT_USE_NEW] = "new",
      [WEFT_USE_READ] = "read",
      [WEFT_USE_WRITE] = "write",
      [WEFT_USE_STATIC_READ] = "static-read",
      [WEFT_USE_STATIC_WRITE] = "static-write",
      [WEFT_USE_METHOD_REFERENCE] = "method-reference",
      [WEFT_USE_LAMBDA] = "lambda",
      [WEFT_USE_CAST] = "cast",
      [WEFT_USE_INSTANCEOF] = "instanceof",
      [WEFT_USE_CLASS_LITERAL] = "class-literal",
      [WEFT_USE_ARRAY] = "array",
      [WEFT_USE_CATCH] = "catch",
      [WEFT_USE_DESCRIPTOR] = "descriptor",
      [WEFT_USE_LOCAL_VARIABLE] = "local-variable",
      [WEFT_USE_NESTING] = "nesting",
      [WEFT_USE_SERVICE] = "service",
      [WEFT_USE_CONSTANT] = "constant",
      [WEFT_USE_INLINE] = "inline",
      [WEFT_USE_DECLARED_TYPE] = "declared-type",
  };
  return NAMES[kind];
}

/* Modified UTF-8 spells a character beyond U+FFFF as two surrogates of three bytes each. */
static gunichar surrogate_pair(const guint8 *at, gsize left) {
  if (left < 6 || at[0] != 0xED || (at[1] & 0xF0) != 0xA0 || at[3] != 0xED || (at[4] & 0xF0) != 0xB0)
    return 0;
  return 0x10000 + ((at[1] & 0x0F) << 16 | (at[2] & 0x3F) << 10 | (at[4] & 0x0F) << 6 | (at[5] & 0x3F));
}

static gsize decode_character(const char *at, gsize left, GString *out) {
  gunichar character = surrogate_pair((const guint8 *)at, left);
  if (character) {
    g_string_append_unichar(out, character);
    return 6;
  }
  character = g_utf8_get_char_validated(at, (gssize)left);
  gboolean printable = g_unichar_validate(character) && !g_unichar_iscntrl(character);
  g_string_append_unichar(out, printable ? character : 0xFFFD);
  return printable ? (gsize)(g_utf8_next_char(at) - at) : 1;
}

const char *weft_class_text_decode(WeftClassText text, GString *out) {
  g_string_truncate(out, 0);
  for (gsize at = 0; at < text.length;) {
    guint8 byte = text.text[at];
    if (byte >= ' ' && byte <= '~') {
      g_string_append_c(out, byte == '/' ? '.' : byte);
      at++;
    } else {
      at += decode_character(text.text + at, text.length - at, out);
    }
  }
  return out->str;
}

void weft_class_string_decode(WeftClassText text, GString *out) {
  g_string_truncate(out, 0);
  for (gsize at = 0; at < text.length;) {
    guint8 byte = text.text[at];
    gboolean is_nul = byte == 0xC0 && at + 1 < text.length && (guint8)text.text[at + 1] == 0x80;
    if (byte < 0x80 || is_nul) {
      g_string_append_c(out, is_nul ? '\0' : byte);
      at += is_nul ? 2 : 1;
    } else {
      at += decode_character(text.text + at, text.length - at, out);
    }
  }
}
