/* Recording uses within the parser's limits, and the types in descriptors (JVMS 4.3) and signatures (JVMS 4.7.9.1). */
#include "algorithms/bytecode/parser.h"

#include <string.h>

enum { DEPTH_LIMIT = 256, COST_OF_A_USE = 32 };

gboolean weft_parser_spend(Parser *parser, gint64 work) {
  parser->budget -= work;
  if (parser->budget < 0)
    parser_fail(parser, "it refers to more types than a class of its size can need");
  return parser_ok(parser);
}

gboolean weft_parser_enter(Parser *parser) {
  if (parser->depth >= DEPTH_LIMIT)
    parser_fail(parser, "its annotations, types or constants nest past the limit of 256 levels");
  parser->depth += parser_ok(parser);
  return parser_ok(parser);
}

void weft_parser_use(Parser *parser, WeftClassUse use) {
  use.member = parser->member;
  use.line = parser->line;
  GArray *uses = parser->file->uses;
  if (weft_parser_spend(parser, COST_OF_A_USE + use.target.length + use.target_descriptor.length))
    g_array_append_val(uses, use);
}

WeftClassText weft_types_use_descriptor(Parser *parser, WeftClassText descriptor, WeftUseKind kind,
                                        WeftUseKind result_kind) {
  WeftClassText type = {0};
  if (!weft_parser_spend(parser, descriptor.length))
    return type;
  for (const char *at = descriptor.text, *end = at + descriptor.length; at < end; at++) {
    if (*at == ')') {
      kind = result_kind;
    } else if (*at == 'L') {
      const char *stop = memchr(at, ';', end - at);
      if (!stop || stop == at + 1) {
        parser_fail(parser, "it has a malformed descriptor");
        break;
      }
      type = (WeftClassText){at + 1, stop - at - 1};
      weft_parser_use(parser, (WeftClassUse){.target = type, .kind = kind});
      at = stop;
    }
  }
  return type;
}

/* The JVM never looks at signatures, and obfuscators leave broken ones. So reading takes what it can and never fails.
 */
typedef struct {
  Parser *parser;
  const char *at;
  const char *end;
  WeftUseKind kind;
} Signature;

static gboolean accept(Signature *signature, char expected) {
  gboolean found = signature->at < signature->end && *signature->at == expected;
  signature->at += found;
  return found;
}

static gboolean more(const Signature *signature) {
  return signature->at < signature->end && parser_ok(signature->parser);
}

static WeftClassText read_identifier(Signature *signature) {
  const char *start = signature->at, *at = start;
  while (at < signature->end && *at != ';' && *at != '<' && *at != '.' && *at != ':')
    at++;
  signature->at = at;
  return (WeftClassText){start, at - start};
}

static WeftClassText join_nested(Parser *parser, WeftClassText outer, WeftClassText inner) {
  g_autoptr(GString) name = g_string_new_len(outer.text, outer.length);
  g_string_append_len(g_string_append_c(name, '$'), inner.text, inner.length);
  return (WeftClassText){g_string_chunk_insert_len(parser->file->joined, name->str, (gssize)name->len), name->len};
}

static void read_type(Signature *signature);

static void read_class_type(Signature *signature) {
  WeftClassText name = read_identifier(signature);
  while (name.length > 0 && more(signature)) {
    weft_parser_use(signature->parser, (WeftClassUse){.target = name, .kind = signature->kind});
    if (accept(signature, '<'))
      while (more(signature) && !accept(signature, '>'))
        read_type(signature);
    if (!accept(signature, '.'))
      break;
    name = join_nested(signature->parser, name, read_identifier(signature));
  }
  accept(signature, ';');
}

/* Reads one class type or type variable, or steps over one other character. */
static void read_type(Signature *signature) {
  char first = *signature->at++;
  if (first == 'T') {
    read_identifier(signature);
    accept(signature, ';');
  } else if (first == 'L' && weft_parser_enter(signature->parser)) {
    read_class_type(signature);
    signature->parser->depth--;
  }
}

static void read_type_parameters(Signature *signature) {
  while (more(signature) && !accept(signature, '>')) {
    read_identifier(signature);
    if (!accept(signature, ':'))
      return;
    do {
      while (accept(signature, '['))
        continue;
      if (more(signature) && *signature->at != ':')
        read_type(signature);
    } while (accept(signature, ':'));
  }
}

void weft_types_use_signature(Parser *parser, WeftClassText text, WeftUseKind kind) {
  if (!weft_parser_spend(parser, text.length))
    return;
  Signature signature = {parser, text.text, text.text + text.length, kind};
  if (accept(&signature, '<'))
    read_type_parameters(&signature);
  while (more(&signature))
    read_type(&signature);
}
