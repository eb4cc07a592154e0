/* Annotations on declarations, parameters and types, with their values (JVMS 4.7.16 to 4.7.22). */
#include "algorithms/bytecode/parser.h"

#include <string.h>

static WeftClassText use_type(Parser *parser, Cursor *cursor, WeftUseKind kind) {
  return weft_types_use_descriptor(parser, weft_pool_text(parser, parser_u2(parser, cursor)), kind, kind);
}

static WeftClassText read_annotation(Parser *parser, Cursor *cursor, WeftUseKind kind) {
  WeftClassText type = use_type(parser, cursor, kind);
  PARSER_EACH(parser, cursor, pairs) {
    parser_u2(parser, cursor);
    weft_annotations_read_value(parser, cursor);
  }
  return type;
}

void weft_annotations_read_value(Parser *parser, Cursor *cursor) {
  guint tag = parser_u1(parser, cursor);
  if (!weft_parser_enter(parser))
    return;
  if (tag == 'c') {
    use_type(parser, cursor, WEFT_USE_ANNOTATION_VALUE);
  } else if (tag == 'e') {
    use_type(parser, cursor, WEFT_USE_ANNOTATION_VALUE);
    parser_u2(parser, cursor);
  } else if (tag == '@') {
    read_annotation(parser, cursor, WEFT_USE_ANNOTATION_VALUE);
  } else if (tag == '[') {
    PARSER_EACH(parser, cursor, values) {
      weft_annotations_read_value(parser, cursor);
    }
  } else if (tag && strchr("BCDFIJSZs", (int)tag)) {
    parser_u2(parser, cursor);
  } else {
    parser_fail(parser, "it has an annotation value of no known kind");
  }
  parser->depth--;
}

void weft_annotations_read(Parser *parser, Cursor *cursor) {
  PARSER_EACH(parser, cursor, annotations) {
    WeftClassAnnotation annotation = {read_annotation(parser, cursor, WEFT_USE_ANNOTATION), parser->member};
    /* Deeper attributes belong to a record component. */
    if (annotation.type.text && parser->depth == 1)
      g_array_append_val(parser->file->annotations, annotation);
  }
}

void weft_annotations_read_parameters(Parser *parser, Cursor *cursor) {
  for (guint parameters = parser_u1(parser, cursor); parameters > 0; parameters--) {
    PARSER_EACH(parser, cursor, annotations) {
      read_annotation(parser, cursor, WEFT_USE_ANNOTATION);
    }
  }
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
    read_annotation(parser, cursor, WEFT_USE_ANNOTATION);
  }
}
