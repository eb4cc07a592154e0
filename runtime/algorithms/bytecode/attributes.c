/* The attributes that name types (JVMS 4.7). Any other is stepped over, so that later versions of Java still read. */
#include "algorithms/bytecode/parser.h"

static WeftClassText next_text(Parser *parser, Cursor *cursor) {
  return weft_pool_text(parser, parser_u2(parser, cursor));
}

static WeftClassText use_next_class(Parser *parser, Cursor *cursor, WeftUseKind kind) {
  return weft_pool_use_class(parser, parser_u2(parser, cursor), kind);
}

static void use_classes(Parser *parser, Cursor *cursor, WeftUseKind kind) {
  PARSER_EACH(parser, cursor, classes) {
    use_next_class(parser, cursor, kind);
  }
}

static void read_signature(Parser *parser, Cursor *cursor) {
  WeftClassText signature = weft_pool_use_signature(parser, parser_u2(parser, cursor), WEFT_USE_GENERIC);
  if (parser->member != WEFT_NO_MEMBER)
    g_array_index(parser->file->members, WeftClassMember, parser->member).signature = signature;
  else if (parser->depth == 1) /* deeper, it is a record component's */
    parser->file->signature = signature;
}

static void read_source_file(Parser *parser, Cursor *cursor) {
  parser->file->source_file = next_text(parser, cursor);
}

static void read_exceptions(Parser *parser, Cursor *cursor) {
  use_classes(parser, cursor, WEFT_USE_THROWS);
}

static void read_permitted(Parser *parser, Cursor *cursor) {
  use_classes(parser, cursor, WEFT_USE_PERMITS);
}

static void read_nest_members(Parser *parser, Cursor *cursor) {
  use_classes(parser, cursor, WEFT_USE_NESTING);
}

static void read_nest_host(Parser *parser, Cursor *cursor) {
  use_next_class(parser, cursor, WEFT_USE_NESTING);
}

static void read_enclosing_method(Parser *parser, Cursor *cursor) {
  parser->file->enclosing = use_next_class(parser, cursor, WEFT_USE_NESTING);
  guint method = parser_u2(parser, cursor);
  if (method) {
    weft_pool_use_constant(parser, method, WEFT_USE_NESTING);
    parser->file->enclosing_method = weft_pool_name(parser, method, POOL_NAME_AND_TYPE);
  }
}

static void read_inner_classes(Parser *parser, Cursor *cursor) {
  PARSER_EACH(parser, cursor, classes) {
    use_next_class(parser, cursor, WEFT_USE_NESTING);
    use_next_class(parser, cursor, WEFT_USE_NESTING);
    parser_take(parser, cursor, 4);
  }
}

static void read_record(Parser *parser, Cursor *cursor) {
  PARSER_EACH(parser, cursor, components) {
    parser_u2(parser, cursor);
    weft_types_use_descriptor(parser, next_text(parser, cursor), WEFT_USE_RECORD_COMPONENT, WEFT_USE_RECORD_COMPONENT);
    weft_attributes_read(parser, cursor);
  }
}

static void skip_exports(Parser *parser, Cursor *cursor) {
  PARSER_EACH(parser, cursor, packages) {
    parser_take(parser, cursor, 4);
    parser_take(parser, cursor, 2 * parser_u2(parser, cursor));
  }
}

static void read_module(Parser *parser, Cursor *cursor) {
  parser->file->module = weft_pool_name(parser, parser_u2(parser, cursor), POOL_MODULE);
  parser_take(parser, cursor, 4);
  parser_take(parser, cursor, 6 * parser_u2(parser, cursor));
  skip_exports(parser, cursor);
  skip_exports(parser, cursor); /* "opens" has the same form */
  use_classes(parser, cursor, WEFT_USE_SERVICE);
  PARSER_EACH(parser, cursor, services) {
    WeftClassText service = use_next_class(parser, cursor, WEFT_USE_SERVICE);
    PARSER_EACH(parser, cursor, providers) {
      WeftClassProvision provision = {service, use_next_class(parser, cursor, WEFT_USE_SERVICE)};
      g_array_append_val(parser->file->provisions, provision);
    }
  }
}

static const struct {
  const char *name;
  void (*read)(Parser *parser, Cursor *cursor);
} READERS[] = {
    {"Code", weft_instructions_read},
    {"Signature", read_signature},
    {"Exceptions", read_exceptions},
    {"SourceFile", read_source_file},
    {"InnerClasses", read_inner_classes},
    {"EnclosingMethod", read_enclosing_method},
    {"NestHost", read_nest_host},
    {"NestMembers", read_nest_members},
    {"PermittedSubclasses", read_permitted},
    {"Record", read_record},
    {"Module", read_module},
    {"AnnotationDefault", weft_annotations_read_default},
    {"RuntimeVisibleAnnotations", weft_annotations_read},
    {"RuntimeInvisibleAnnotations", weft_annotations_read},
    {"RuntimeVisibleParameterAnnotations", weft_annotations_read_parameters},
    {"RuntimeInvisibleParameterAnnotations", weft_annotations_read_parameters},
    {"RuntimeVisibleTypeAnnotations", weft_annotations_read_types},
    {"RuntimeInvisibleTypeAnnotations", weft_annotations_read_types},
};

Attribute weft_attribute_next(Parser *parser, Cursor *cursor) {
  WeftClassText name = next_text(parser, cursor);
  return (Attribute){name, parser_take(parser, cursor, parser_number(parser, cursor, 4))};
}

gboolean weft_attribute_is(Attribute attribute, const char *name) {
  return text_is(attribute.name, name);
}

void weft_attributes_read(Parser *parser, Cursor *cursor) {
  if (!weft_parser_enter(parser))
    return;
  PARSER_EACH(parser, cursor, attributes) {
    Attribute attribute = weft_attribute_next(parser, cursor);
    for (gsize row = 0; row < G_N_ELEMENTS(READERS); row++) {
      if (weft_attribute_is(attribute, READERS[row].name)) {
        READERS[row].read(parser, &attribute.body);
        break;
      }
    }
  }
  parser->depth--;
}
