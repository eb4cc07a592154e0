/* Annotations on declarations, parameters and types, with their values (JVMS 4.7.16 to 4.7.22). */
#include "algorithms/bytecode/parser.h"

#include <string.h>

/* Where an annotation stands. */
typedef struct {
  gboolean is_declared; /* on the class, a member or a parameter */
  guint parameter;
  WeftUseKind kind;
} Place;

static const Place INSIDE = {.kind = WEFT_USE_ANNOTATION_VALUE};

/* The class that a descriptor stands for, or the descriptor itself if it is of an array or a primitive type. */
static WeftClassText use_type(Parser *parser, Cursor *cursor, WeftUseKind kind) {
  WeftClassText descriptor = weft_pool_text(parser, parser_u2(parser, cursor));
  WeftClassText type = weft_types_use_descriptor(parser, descriptor, kind, kind);
  return type.text && descriptor.text[0] == 'L' ? type : descriptor;
}

static guint open_value(Parser *parser, WeftClassValue value) {
  GArray *values = parser->file->values;
  if (!parser_reads_all(parser))
    return 0;
  weft_parser_spend(parser, value.name.length + value.text.length);
  return g_array_append_val(values, value)->len - 1;
}

static void close_value(Parser *parser, guint index) {
  if (parser_reads_all(parser))
    g_array_index(parser->file->values, WeftClassValue, index).end = parser->file->values->len;
}

static void read_value(Parser *parser, Cursor *cursor, WeftClassText name, Place place);

static void read_annotation(Parser *parser, Cursor *cursor, WeftClassText name, Place place) {
  WeftClassText type = use_type(parser, cursor, place.kind);
  guint index = open_value(parser, (WeftClassValue){.tag = '@', .name = name, .text = type});
  WeftClassAnnotation annotation = {type, parser->member, place.parameter, index};
  if (place.is_declared && type.text)
    g_array_append_val(parser->file->annotations, annotation);
  if (place.is_declared && parser->member == WEFT_NO_MEMBER && text_is(type, "kotlin/Metadata"))
    parser->kotlin_metadata = *cursor;
  PARSER_EACH(parser, cursor, pairs) {
    WeftClassText element = weft_pool_text_if_any(parser, parser_u2(parser, cursor));
    /* An annotation that is written twice is compiled into the array `value` of a container. */
    gboolean is_array = cursor->at < cursor->end && *cursor->at == '[';
    gboolean repeats = is_array && place.kind == WEFT_USE_ANNOTATION && text_is(element, "value");
    read_value(parser, cursor, element, repeats ? (Place){place.is_declared, place.parameter, INSIDE.kind} : INSIDE);
  }
  close_value(parser, index);
}

static void set_number(WeftClassValue *value, guint64 bits) {
  union {
    guint32 bits;
    float real;
  } narrow = {(guint32)bits};
  if (value->tag == 'F')
    value->real = narrow.real;
  else /* a double is read back through the union */
    value->integer = value->tag == 'J' || value->tag == 'D' ? (gint64)bits : (gint32)bits;
}

static void read_constant(Parser *parser, Cursor *cursor, WeftClassValue value) {
  if (value.tag == 'c' || value.tag == 'e')
    value.text = use_type(parser, cursor, WEFT_USE_ANNOTATION_VALUE);
  if (value.tag == 's' || value.tag == 'e')
    value.text = weft_pool_text_if_any(parser, parser_u2(parser, cursor));
  else if (value.tag && strchr("BCDFIJSZ", value.tag))
    set_number(&value, weft_pool_bits(parser, parser_u2(parser, cursor)));
  else if (value.tag != 'c')
    parser_fail(parser, "it has an annotation value of no known kind");
  close_value(parser, open_value(parser, value));
}

static void read_value(Parser *parser, Cursor *cursor, WeftClassText name, Place place) {
  WeftClassValue value = {.tag = (char)parser_u1(parser, cursor), .name = name};
  if (!weft_parser_enter(parser))
    return;
  if (value.tag == '@') {
    read_annotation(parser, cursor, name, place);
  } else if (value.tag == '[') {
    guint index = open_value(parser, value);
    PARSER_EACH(parser, cursor, values) {
      read_value(parser, cursor, (WeftClassText){0}, place);
    }
    close_value(parser, index);
  } else {
    read_constant(parser, cursor, value);
  }
  parser->depth--;
}

void weft_annotations_read_default(Parser *parser, Cursor *cursor) {
  read_value(parser, cursor, (WeftClassText){0}, INSIDE);
}

static void read_annotations(Parser *parser, Cursor *cursor, gboolean is_declared, guint parameter) {
  PARSER_EACH(parser, cursor, annotations) {
    read_annotation(parser, cursor, (WeftClassText){0}, (Place){is_declared, parameter, WEFT_USE_ANNOTATION});
  }
}

void weft_annotations_read(Parser *parser, Cursor *cursor) {
  /* Deeper attributes belong to a record component. */
  read_annotations(parser, cursor, parser->depth == 1, 0);
}

void weft_annotations_read_parameters(Parser *parser, Cursor *cursor) {
  guint count = parser_u1(parser, cursor);
  gboolean of_method = parser->member != WEFT_NO_MEMBER &&
                       g_array_index(parser->file->members, WeftClassMember, parser->member).is_method;
  for (guint parameter = 1; parameter <= count; parameter++)
    read_annotations(parser, cursor, of_method, parameter);
}

static gsize target_size(Parser *parser, Cursor *cursor) {
  guint target = parser_u1(parser, cursor);
  if (target >= 0x13 && target <= 0x15)
    return 0;
  if (target <= 0x01 || target == 0x16)
    return 1;
  if ((target >= 0x10 && target <= 0x17) || (target >= 0x42 && target <= 0x46))
    return 2;
  if (target >= 0x47 && target <= 0x4B)
    return 3;
  if (target != 0x40 && target != 0x41)
    parser_fail(parser, "it has a type annotation on no known kind of target");
  return 6 * parser_u2(parser, cursor);
}

void weft_annotations_read_types(Parser *parser, Cursor *cursor) {
  PARSER_EACH(parser, cursor, annotations) {
    parser_take(parser, cursor, target_size(parser, cursor));
    parser_take(parser, cursor, 2 * parser_u1(parser, cursor));
    read_annotation(parser, cursor, (WeftClassText){0}, (Place){.kind = WEFT_USE_ANNOTATION});
  }
}
