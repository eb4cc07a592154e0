/* A method's Code attribute (JVMS 4.7.3, 6.5): the uses in its instructions, handlers, variables and frames. */
#include "algorithms/bytecode/parser.h"

typedef enum {
  LDC = 0x12,
  LDC_W,
  LDC2_W,
  IINC = 0x84,
  TABLESWITCH = 0xAA,
  LOOKUPSWITCH,
  GETSTATIC = 0xB2,
  PUTSTATIC,
  GETFIELD,
  PUTFIELD,
  INVOKEVIRTUAL,
  INVOKESPECIAL,
  INVOKESTATIC,
  INVOKEINTERFACE,
  INVOKEDYNAMIC,
  NEW,
  ANEWARRAY = 0xBD,
  CHECKCAST = 0xC0,
  INSTANCEOF,
  WIDE = 0xC4,
  MULTIANEWARRAY,
} Opcode;

/* Bytes of operands, sixteen opcodes a row. The switches and `wide` have more, which they measure themselves. */
static const char OPERAND_SIZES[] = "0000000000000000"
                                    "1212211111000000"
                                    "0000000000000000"
                                    "0000001111100000"
                                    "0000000000000000"
                                    "0000000000000000"
                                    "0000000000000000"
                                    "0000000000000000"
                                    "0000200000000000"
                                    "0000000002222222"
                                    "2222222221000000"
                                    "0022222224421200"
                                    "2200132244";

static const WeftUseKind ACCESS_KINDS[] = {
    WEFT_USE_STATIC_READ, WEFT_USE_STATIC_WRITE, WEFT_USE_READ,        WEFT_USE_WRITE,
    WEFT_USE_CALL,        WEFT_USE_CALL,         WEFT_USE_STATIC_CALL, WEFT_USE_CALL,
};

typedef struct {
  Parser *parser;
  Cursor instructions;
  guint length;   /* of `lines`, which is 0 if none are wanted */
  guint16 *lines; /* by offset in the instructions */
} Body;

static void locate(const Body *body, guint offset) {
  body->parser->line = offset < body->length ? weft_inlining_own_line(body->parser, body->lines[offset]) : 0;
}

static void skip_switch(const Body *body, Cursor *cursor, Opcode opcode) {
  Parser *parser = body->parser;
  gsize padding = (gsize)(body->instructions.at - cursor->at) & 3;
  parser_take(parser, cursor, padding + 4);
  gint64 first = (gint32)parser_number(parser, cursor, 4);
  gint64 size = opcode == LOOKUPSWITCH ? 8 * first : 4 * ((gint32)parser_number(parser, cursor, 4) - first + 1);
  parser_take(parser, cursor, (gsize)size);
}

static void read_instruction(const Body *body, Cursor *cursor) {
  Parser *parser = body->parser;
  guint opcode = *cursor->at++;
  if (opcode >= sizeof OPERAND_SIZES - 1) {
    parser_fail(parser, "it has an instruction of no known kind");
    return;
  }
  if (OPERAND_SIZES[opcode] == '0' && opcode != TABLESWITCH && opcode != LOOKUPSWITCH)
    return;
  Cursor operands = parser_take(parser, cursor, OPERAND_SIZES[opcode] - '0');
  if (opcode >= GETSTATIC && opcode <= INVOKEINTERFACE)
    weft_pool_use_member(parser, parser_u2(parser, &operands), ACCESS_KINDS[opcode - GETSTATIC]);
  else if (opcode == LDC || opcode == LDC_W || opcode == LDC2_W || opcode == INVOKEDYNAMIC)
    weft_pool_use_constant(parser, parser_number(parser, &operands, opcode == LDC ? 1 : 2), WEFT_USE_CLASS_LITERAL);
  else if (opcode == NEW)
    weft_pool_use_class(parser, parser_u2(parser, &operands), WEFT_USE_NEW);
  else if (opcode == ANEWARRAY || opcode == MULTIANEWARRAY)
    weft_pool_use_class(parser, parser_u2(parser, &operands), WEFT_USE_ARRAY);
  else if (opcode == CHECKCAST)
    weft_pool_use_class(parser, parser_u2(parser, &operands), WEFT_USE_CAST);
  else if (opcode == INSTANCEOF)
    weft_pool_use_class(parser, parser_u2(parser, &operands), WEFT_USE_INSTANCEOF);
  else if (opcode == TABLESWITCH || opcode == LOOKUPSWITCH)
    skip_switch(body, cursor, opcode);
  else if (opcode == WIDE)
    parser_take(parser, cursor, parser_u1(parser, &operands) == IINC ? 4 : 2);
}

/* Fills `lines` and returns the least. */
static guint read_lines(const Body *body, Cursor attributes) {
  Parser *parser = body->parser;
  guint least = 0;
  PARSER_EACH(parser, &attributes, left) {
    Attribute attribute = weft_attribute_next(parser, &attributes);
    if (!weft_attribute_is(attribute, "LineNumberTable"))
      continue;
    PARSER_EACH(parser, &attribute.body, rows) {
      guint offset = parser_u2(parser, &attribute.body);
      guint line = parser_u2(parser, &attribute.body);
      if (offset < body->length)
        body->lines[offset] = line;
      guint own = weft_inlining_own_line(parser, line);
      least = least && (!own || least < own) ? least : own;
    }
  }
  for (guint offset = 1; offset < body->length; offset++)
    if (!body->lines[offset])
      body->lines[offset] = body->lines[offset - 1];
  return least;
}

static void read_handlers(const Body *body, Cursor cursor) {
  while (cursor.at < cursor.end) {
    parser_take(body->parser, &cursor, 4);
    locate(body, parser_u2(body->parser, &cursor));
    weft_pool_use_class(body->parser, parser_u2(body->parser, &cursor), WEFT_USE_CATCH);
  }
}

static void read_variables(const Body *body, Cursor cursor) {
  Parser *parser = body->parser;
  PARSER_EACH(parser, &cursor, variables) {
    /* A variable's range starts just after the instruction that first stores it. */
    guint start = parser_u2(parser, &cursor);
    parser_u2(parser, &cursor);
    guint name = parser_u2(parser, &cursor);
    if (parser->source_map && start < body->length)
      weft_inlining_use_variable(parser, weft_pool_text_if_any(parser, name), body->lines[start]);
    locate(body, start - (start > 0));
    /* A descriptor is a signature too. */
    weft_pool_use_signature(parser, parser_u2(parser, &cursor), WEFT_USE_LOCAL_VARIABLE);
    parser_u2(parser, &cursor);
  }
}

static void read_frame_types(Parser *parser, Cursor *cursor, guint count) {
  enum { OBJECT = 7, UNINITIALIZED };
  for (; count > 0 && parser_ok(parser); count--) {
    guint tag = parser_u1(parser, cursor);
    guint index = tag == OBJECT || tag == UNINITIALIZED ? parser_u2(parser, cursor) : 0;
    if (tag == OBJECT)
      weft_pool_use_class(parser, index, WEFT_USE_LOCAL_VARIABLE);
  }
}

static void read_frames(const Body *body, Cursor cursor) {
  enum { ONE_ON_STACK = 64, RESERVED = 128, ONE_ON_STACK_EXTENDED = 247, SAME_EXTENDED = 251, FULL = 255 };
  Parser *parser = body->parser;
  guint offset = G_MAXUINT;
  PARSER_EACH(parser, &cursor, frames) {
    guint type = parser_u1(parser, &cursor);
    offset += 1 + (type < RESERVED ? type % ONE_ON_STACK : parser_u2(parser, &cursor));
    locate(body, offset);
    if (type == FULL) {
      read_frame_types(parser, &cursor, parser_u2(parser, &cursor));
      read_frame_types(parser, &cursor, parser_u2(parser, &cursor));
    } else if (type > SAME_EXTENDED) {
      read_frame_types(parser, &cursor, type - SAME_EXTENDED);
    } else if ((type >= ONE_ON_STACK && type < RESERVED) || type == ONE_ON_STACK_EXTENDED) {
      read_frame_types(parser, &cursor, 1);
    }
  }
}

static void read_code_attributes(const Body *body, Cursor *cursor) {
  Parser *parser = body->parser;
  PARSER_EACH(parser, cursor, attributes) {
    Attribute attribute = weft_attribute_next(parser, cursor);
    parser->line = 0;
    if (weft_attribute_is(attribute, "LocalVariableTable") || weft_attribute_is(attribute, "LocalVariableTypeTable"))
      read_variables(body, attribute.body);
    else if (weft_attribute_is(attribute, "StackMapTable"))
      read_frames(body, attribute.body);
    else if (weft_attribute_is(attribute, "RuntimeVisibleTypeAnnotations") ||
             weft_attribute_is(attribute, "RuntimeInvisibleTypeAnnotations"))
      weft_annotations_read_types(parser, &attribute.body);
  }
}

void weft_instructions_read(Parser *parser, Cursor *cursor) {
  if (parser->member == WEFT_NO_MEMBER)
    return;
  parser_take(parser, cursor, parser->narrow_code ? 2 : 4);
  Cursor instructions = parser_take(parser, cursor, parser_number(parser, cursor, parser->narrow_code ? 2 : 4));
  Cursor handlers = parser_take(parser, cursor, 8 * parser_u2(parser, cursor));
  guint length = parser_reads_all(parser) ? instructions.end - instructions.at : 0;
  g_autofree guint16 *lines = g_new0(guint16, length);
  Body body = {parser, instructions, length, lines};
  if (lines)
    g_array_index(parser->file->members, WeftClassMember, parser->member).line = read_lines(&body, *cursor);
  while (instructions.at < instructions.end && parser_ok(parser)) {
    locate(&body, instructions.at - body.instructions.at);
    read_instruction(&body, &instructions);
  }
  read_handlers(&body, handlers);
  read_code_attributes(&body, cursor);
  parser->line = 0;
}
