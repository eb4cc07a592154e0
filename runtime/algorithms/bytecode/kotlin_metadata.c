/* The types of Kotlin's declarations that no descriptor has: value classes, which are erased, and type aliases.
 *
 * In the annotation kotlin.Metadata, `d1` is a protocol buffer (Kotlin's metadata.proto), and `d2` its strings, where
 * a class reads like a descriptor. Every such string is a use. The buffer only tells which member makes it, so nothing
 * is lost where it cannot be followed, and reading never fails. */
#include "algorithms/bytecode/parser.h"

/* The messages that are followed, and what the fields of interest in them hold. */
typedef enum {
  NOTHING,
  CLASS,
  FILE_FACADE,
  CONSTRUCTOR,
  FUNCTION,
  PROPERTY,
  PARAMETER,
  TYPE_PARAMETER,
  TYPE,
  ARGUMENT,
  TYPE_NAME,
  SUBCLASSES,
} Role;

enum { NAME_FIELD = 2, SIGNATURE_FIELD = 100, SIGNATURE_NAME = 1, SIGNATURE_DESCRIPTOR = 2, GETTER = 3 };

static const guint8 ROLES[][17] = {
    [CLASS] = {[8] = CONSTRUCTOR, [9] = FUNCTION, [10] = PROPERTY, [16] = SUBCLASSES},
    [FILE_FACADE] = {[3] = FUNCTION, [4] = PROPERTY},
    [CONSTRUCTOR] = {[2] = PARAMETER},
    [FUNCTION] = {[3] = TYPE, [4] = TYPE_PARAMETER, [5] = TYPE, [6] = PARAMETER},
    [PROPERTY] = {[3] = TYPE, [4] = TYPE_PARAMETER, [5] = TYPE},
    [PARAMETER] = {[3] = TYPE},
    [TYPE_PARAMETER] = {[5] = TYPE},
    [TYPE] = {[2] = ARGUMENT, [6] = TYPE_NAME, [12] = TYPE_NAME, [13] = TYPE},
    [ARGUMENT] = {[2] = TYPE},
};

typedef struct {
  WeftClassText text;
  gboolean accounted;
} String;

typedef struct {
  Parser *parser;
  guint kind;
  GByteArray *buffer;
  GArray *strings;
} Metadata;

typedef struct {
  guint64 number;
  guint64 value; /* G_MAXUINT64 unless it is a number */
  Cursor body;
} Field;

static guint64 read_varint(Cursor *cursor) {
  guint64 value = 0;
  for (guint shift = 0; cursor->at < cursor->end && shift < 64; shift += 7) {
    value |= (guint64)(*cursor->at & 0x7F) << shift;
    if (*cursor->at++ < 0x80)
      break;
  }
  return value;
}

static Cursor take(Cursor *cursor, guint64 size) {
  const guint8 *start = cursor->at;
  cursor->at += MIN(size, (guint64)(cursor->end - start));
  return (Cursor){start, cursor->at};
}

static Field next_field(Cursor *cursor) {
  enum { VARINT, FIXED_64, DELIMITED };
  guint64 key = read_varint(cursor), form = key & 7;
  if (form == VARINT)
    return (Field){key >> 3, read_varint(cursor), {0}};
  guint64 size = form == DELIMITED ? read_varint(cursor) : form == FIXED_64 ? 8 : 4;
  return (Field){key >> 3, G_MAXUINT64, take(cursor, size)};
}

static Field find_field(Cursor message, guint number) {
  while (message.at != message.end) {
    Field field = next_field(&message);
    if (field.number == number)
      return field;
  }
  return (Field){.value = G_MAXUINT64};
}

static WeftClassText text_at(const Metadata *metadata, guint64 index) {
  return index < metadata->strings->len ? g_array_index(metadata->strings, String, index).text : (WeftClassText){0};
}

/* Takes the class that a string names, if any. Many of Kotlin's own types have none, so only its value classes count.
 */
static WeftClassText take_class(Metadata *metadata, guint64 index) {
  WeftClassText text = text_at(metadata, index);
  if (text.length < 3 || text.text[0] != 'L' || memchr(text.text, ';', text.length) != text.text + text.length - 1)
    return (WeftClassText){0};
  g_array_index(metadata->strings, String, index).accounted = TRUE;
  WeftClassText name = {text.text + 1, text.length - 2};
  gboolean is_value =
      text_is(name, "kotlin/Result") || text_starts(name, "kotlin/U") || text_starts(name, "kotlin/time/");
  return is_value || !text_starts(name, "kotlin/") ? name : (WeftClassText){0};
}

static const WeftClassMember *member_at(const Parser *parser, guint index) {
  return &g_array_index(parser->file->members, WeftClassMember, index);
}

/* The first member of that name and, if one is given, descriptor. */
static int find_member(Parser *parser, WeftClassText name, WeftClassText descriptor) {
  weft_parser_spend(parser, parser->file->members->len / 16);
  for (guint index = 0; name.text && index < parser->file->members->len; index++) {
    const WeftClassMember *member = member_at(parser, index);
    if (texts_equal(member->name, name) && (!descriptor.text || texts_equal(member->descriptor, descriptor)))
      return (int)index;
  }
  return WEFT_NO_MEMBER;
}

/* What a declaration is compiled to. Its signature is written only as far as it does not follow from the rest. */
static int member_for(Metadata *metadata, Role role, Cursor message) {
  Cursor signature = find_field(message, SIGNATURE_FIELD).body;
  if (role == PROPERTY)
    signature = find_field(signature, GETTER).body;
  WeftClassText name = text_at(metadata, find_field(signature, SIGNATURE_NAME).value);
  if (!name.text)
    name = role == CONSTRUCTOR ? (WeftClassText){"<init>", strlen("<init>")}
                               : text_at(metadata, find_field(message, NAME_FIELD).value);
  return find_member(metadata->parser, name, text_at(metadata, find_field(signature, SIGNATURE_DESCRIPTOR).value));
}

static gboolean mentions(WeftClassText types, WeftClassText class) {
  for (gsize at = 1; at + class.length < types.length; at++) {
    char after = types.text[at + class.length];
    if (types.text[at - 1] == 'L' && (after == ';' || after == '<') &&
        !memcmp(types.text + at, class.text, class.length))
      return TRUE;
  }
  return FALSE;
}

static void use_in_member(Parser *parser, WeftClassText class) {
  const WeftClassMember *member = member_at(parser, parser->member);
  weft_parser_spend(parser, member->descriptor.length + member->signature.length);
  if (class.text && !mentions(member->descriptor, class) && !mentions(member->signature, class))
    weft_parser_use(parser, (WeftClassUse){.target = class, .kind = WEFT_USE_DECLARED_TYPE});
}

static void walk(Metadata *metadata, Role role, Cursor message);

static void walk_member(Metadata *metadata, Role role, Cursor message) {
  Parser *parser = metadata->parser;
  parser->member = parser_reads_all(parser) ? member_for(metadata, role, message) : WEFT_NO_MEMBER;
  if (parser->member != WEFT_NO_MEMBER)
    walk(metadata, role, message);
  parser->member = WEFT_NO_MEMBER;
}

static void walk(Metadata *metadata, Role role, Cursor message) {
  Parser *parser = metadata->parser;
  if (!weft_parser_enter(parser))
    return;
  while (message.at != message.end && parser_ok(parser)) {
    Field field = next_field(&message);
    Role inner = field.number < G_N_ELEMENTS(ROLES[role]) ? ROLES[role][field.number] : NOTHING;
    if (inner == TYPE_NAME) {
      use_in_member(parser, take_class(metadata, field.value));
    } else if (inner == SUBCLASSES) {
      /* The source of a sealed class does not name them. */
      while (field.body.at != field.body.end)
        take_class(metadata, read_varint(&field.body));
    } else if (inner >= CONSTRUCTOR && inner <= PROPERTY) {
      walk_member(metadata, inner, field.body);
    } else if (inner != NOTHING) {
      walk(metadata, inner, field.body);
    }
  }
  parser->depth--;
}

static gboolean is_used(Parser *parser, WeftClassText class) {
  const GArray *uses = parser->file->uses;
  weft_parser_spend(parser, uses->len / 16);
  for (guint index = 0; index < uses->len; index++) {
    const WeftClassUse *use = &g_array_index(uses, WeftClassUse, index);
    if (use->kind != WEFT_USE_NESTING && texts_equal(use->target, class))
      return TRUE;
  }
  return FALSE;
}

static void use_rest(Metadata *metadata) {
  Parser *parser = metadata->parser;
  for (guint index = 0; index < metadata->strings->len && parser_ok(parser); index++) {
    if (g_array_index(metadata->strings, String, index).accounted)
      continue;
    WeftClassText class = take_class(metadata, index);
    if (class.text && !(parser_reads_all(parser) && is_used(parser, class)))
      weft_parser_use(parser, (WeftClassUse){.target = class, .kind = WEFT_USE_DECLARED_TYPE});
  }
}

/* Each character of `d1` is one byte. */
static void append_bytes(GByteArray *buffer, WeftClassText text) {
  for (guint at = 0; at < text.length; at++) {
    guint8 byte = text.text[at];
    if (byte >= 0xC0 && at + 1 < text.length)
      byte = (guint8)(byte << 6 | (text.text[++at] & 0x3F));
    g_byte_array_append(buffer, &byte, 1);
  }
}

/* The elements are numbers, strings, and arrays of these. */
static void read_element(Metadata *metadata, Cursor *cursor) {
  Parser *parser = metadata->parser;
  WeftClassText name = weft_pool_text_if_any(parser, parser_u2(parser, cursor));
  gboolean is_array = parser_u1(parser, cursor) == '[';
  for (guint left = is_array ? parser_u2(parser, cursor) : 1; left > 0 && parser_ok(parser); left--) {
    parser_take(parser, cursor, is_array);
    guint index = parser_u2(parser, cursor);
    String string = {.text = weft_pool_text_if_any(parser, index)};
    weft_parser_spend(parser, 16 * (gint64)string.text.length);
    if (text_is(name, "k"))
      metadata->kind = weft_pool_bits(parser, index);
    else if (text_is(name, "d1"))
      append_bytes(metadata->buffer, string.text);
    else if (text_is(name, "d2"))
      g_array_append_val(metadata->strings, string);
  }
}

void weft_kotlin_metadata_read(Parser *parser, Cursor cursor) {
  enum { OF_CLASS = 1, OF_FILE, OF_FILE_PART = 5 };
  g_autoptr(GByteArray) buffer = g_byte_array_new();
  g_autoptr(GArray) strings = g_array_new(FALSE, FALSE, sizeof(String));
  Metadata metadata = {parser, OF_CLASS, buffer, strings};
  PARSER_EACH(parser, &cursor, elements) {
    read_element(&metadata, &cursor);
  }
  /* A zero marks this encoding. A table about the strings comes first. */
  if (buffer->len > 0 && buffer->data[0] == 0) {
    Cursor message = {buffer->data + 1, buffer->data + buffer->len};
    take(&message, read_varint(&message));
    if (metadata.kind == OF_CLASS || metadata.kind == OF_FILE || metadata.kind == OF_FILE_PART)
      walk(&metadata, metadata.kind == OF_CLASS ? CLASS : FILE_FACADE, message);
  }
  use_rest(&metadata);
}
