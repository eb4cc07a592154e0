/* Recursive descent in one pass, with one token of look-ahead.
 *
 * The nodes of all statements now open lie on one stack, `mentioned`, and `operands` says where each side of their
 * arrows begins there. A statement in a subgraph leaves its nodes on the stack, so that when the subgraph ends, they
 * are one operand of the statement around it. */
#include "files/dot/parser.h"

#include "base/error.h"

enum { END = 256, WORD, QUOTED, HTML, ARROW, LINE }; /* any other token is its own character */

/* A GArray would cost a call for each element. */
#define STACK(Type)                                                                                                    \
  struct {                                                                                                             \
    Type *at;                                                                                                          \
    size_t count, capacity;                                                                                            \
  }
#define PUSH(stack, value)                                                                                             \
  do {                                                                                                                 \
    if (G_UNLIKELY((stack).count == (stack).capacity)) {                                                               \
      (stack).capacity = 2 * (stack).count + 8;                                                                        \
      (stack).at = g_realloc_n((stack).at, (stack).capacity, sizeof *(stack).at);                                      \
    }                                                                                                                  \
    (stack).at[(stack).count++] = (value);                                                                             \
  } while (0)

struct WeftDotParser {
  const char *text;
  const char *end;
  const char *at; /* after the token */
  int kind;       /* of the token */
  WeftDotText token;
  GStringChunk *rewritten; /* strings that had escapes or were joined by + */
  STACK(uint32_t) mentioned;
  STACK(size_t) operands;
  STACK(WeftDotAttribute) attributes; /* of the statement in hand */
  STACK(bool) is_met;                 /* by node; all false outside drop_repeats() */
  const WeftDotReader *reader;
  void *data;
  size_t *error_offset;
  GError **error;
};

bool weft_dot_fail(WeftDotParser *parser, const char *id, size_t offset, const char *message) {
  *parser->error_offset = offset;
  return weft_fail(parser->error, id, "%s", message);
}

static bool fail(WeftDotParser *parser, const char *place, const char *message) {
  return weft_dot_fail(parser, "dot/syntax", place - parser->text, message);
}

static bool fail_at_token(WeftDotParser *parser, const char *message) {
  return fail(parser, parser->text + parser->token.offset, message);
}

static bool is_cut_short(const WeftDotParser *parser) {
  return parser->kind == END && parser->reader->wording.tells_of_end;
}

static bool expected(WeftDotParser *parser, const char *what) {
  g_autofree char *message =
      g_strdup_printf(is_cut_short(parser) ? "the file ends where %s is expected" : "expected %s", what);
  return fail_at_token(parser, message);
}

static bool skip_blanks_and_comments(WeftDotParser *parser) {
  for (const char *at = parser->at;;) {
    if (g_ascii_isspace(*at)) {
      at++;
    } else if (at[0] == '\xC2' && at[1] == '\xA0') { /* a no-break space, as pasted from a web page */
      at += 2;
    } else if (*at == '#' || (at[0] == '/' && at[1] == '/')) {
      at = strchrnul(at, '\n');
    } else if (at[0] == '/' && at[1] == '*') {
      const char *close = strstr(at + 2, "*/");
      if (!close)
        return fail(parser, at, "this comment is never closed");
      at = close + 2;
    } else {
      parser->at = at;
      return true;
    }
  }
}

/* Most tokens have at most a space before them, and no call is made for that. */
static inline bool skip_blanks(WeftDotParser *parser) {
  const char *at = parser->at + (*parser->at == ' ');
  parser->at = at;
  return (*at > '/' && *at <= '~') || skip_blanks_and_comments(parser);
}

static void append_unescaped(GString *text, const char *at, const char *end) {
  for (; at < end; at++) {
    if (*at != '\\')
      g_string_append_c(text, *at);
    else if (*++at == '"')
      g_string_append_c(text, '"');
    else if (*at != '\n')
      g_string_append_len(text, at - 1, 2);
  }
}

static bool set_token(WeftDotParser *parser, int kind, const char *text, size_t length) {
  parser->kind = kind;
  parser->token.text = text;
  parser->token.length = length;
  return true;
}

G_GNUC_NO_INLINE static bool read_quoted(WeftDotParser *parser) {
  g_autoptr(GString) joined = NULL;
  for (bool more = true; more;) {
    const char *start = parser->at + 1, *at = start;
    bool escaped = false;
    for (; *at && *at != '"'; at++)
      if (*at == '\\' && at[1]) {
        escaped = true;
        at++;
      }
    if (!*at)
      return fail(parser, start - 1, "this string is never closed");
    parser->at = at + 1;
    if (!skip_blanks(parser))
      return false;
    more = *parser->at == '+';
    if (!more && !escaped && !joined)
      return set_token(parser, QUOTED, start, at - start);
    joined = joined ? joined : g_string_new(NULL);
    append_unescaped(joined, start, at);
    parser->at += more;
    if (!skip_blanks(parser))
      return false;
    if (more && *parser->at != '"')
      return fail(parser, parser->at, "expected a string after '+'");
  }
  return set_token(parser, QUOTED, g_string_chunk_insert(parser->rewritten, joined->str), joined->len);
}

static bool read_html(WeftDotParser *parser) {
  const char *start = parser->at++;
  for (size_t depth = 1; depth > 0; parser->at++) {
    if (!*parser->at)
      return fail(parser, start, "this HTML label is never closed");
    depth += (*parser->at == '<') - (*parser->at == '>');
  }
  return set_token(parser, HTML, start + 1, parser->at - start - 2);
}

static bool advance(WeftDotParser *parser) {
  if (!skip_blanks(parser))
    return false;
  const char *start = parser->at, *at = start + 1;
  int kind = (unsigned char)*start;
  parser->token.offset = start - parser->text;
  if (start == parser->end)
    return set_token(parser, END, start, 0);
  if (*start == '"')
    return read_quoted(parser);
  if (*start == '<')
    return read_html(parser);
  if (*start == '-' && (*at == '>' || *at == '-')) {
    kind = *at++ == '>' ? ARROW : LINE;
  } else if (weft_dot_is_word_character(*start == '-' ? *at : *start)) {
    kind = WORD;
    while (weft_dot_is_word_character(*at))
      at++;
  }
  parser->at = at;
  return set_token(parser, kind, start, at - start);
}

static bool at_name(const WeftDotParser *parser) {
  return parser->kind == WORD || parser->kind == QUOTED || parser->kind == HTML;
}

static inline bool at_keyword(const WeftDotParser *parser, const char *word) {
  return parser->kind == WORD && weft_dot_spells(&parser->token, word);
}

static inline bool take_name(WeftDotParser *parser, WeftDotText *name, const char *what) {
  *name = (WeftDotText){parser->token.text, parser->token.length, parser->token.offset, parser->kind == HTML};
  return at_name(parser) ? advance(parser) : expected(parser, what);
}

static bool take(WeftDotParser *parser, int kind, const char *what) {
  return parser->kind == kind ? advance(parser) : expected(parser, what);
}

static bool skip_if(WeftDotParser *parser, bool is_there) {
  return !is_there || advance(parser);
}

/* Reads the lists in brackets that end a statement, and hands the statement to the reader. */
static bool finish_statement(WeftDotParser *parser, WeftDotStatement *statement) {
  parser->attributes.count = 0;
  while (parser->kind == '[') {
    if (!advance(parser))
      return false;
    while (parser->kind != ']') {
      PUSH(parser->attributes, (WeftDotAttribute){0});
      WeftDotAttribute *attribute = &parser->attributes.at[parser->attributes.count - 1];
      if (!take_name(parser, &attribute->name, "an attribute or ']'") || !take(parser, '=', "'='"))
        return false;
      if (!take_name(parser, &attribute->value, "a value") ||
          !skip_if(parser, parser->kind == ',' || parser->kind == ';'))
        return false;
    }
    if (!advance(parser))
      return false;
  }
  statement->attributes = parser->attributes.at;
  statement->attribute_count = parser->attributes.count;
  parser->reader->statement(parser->data, statement);
  return true;
}

/* The rest of `name = value`. */
static bool read_assignment(WeftDotParser *parser, WeftDotText name, unsigned depth) {
  WeftDotAttribute attribute = {.name = name};
  if (!advance(parser) || !take_name(parser, &attribute.value, "a value"))
    return false;
  parser->reader->statement(parser->data, &(WeftDotStatement){WEFT_DOT_GRAPH, depth, name.offset, &attribute, 1});
  return true;
}

/* A subgraph is a set of nodes, however often it mentions each. */
static void drop_repeats(WeftDotParser *parser, size_t first) {
  size_t kept = first;
  for (size_t i = first; i < parser->mentioned.count; i++) {
    uint32_t node = parser->mentioned.at[i];
    while (parser->is_met.count <= node)
      PUSH(parser->is_met, false);
    if (!parser->is_met.at[node])
      parser->mentioned.at[kept++] = node;
    parser->is_met.at[node] = true;
  }
  parser->mentioned.count = kept;
  for (size_t i = first; i < kept; i++)
    parser->is_met.at[parser->mentioned.at[i]] = false;
}

static bool read_block(WeftDotParser *parser, unsigned depth, size_t offset);

static bool read_subgraph(WeftDotParser *parser, unsigned depth) {
  size_t first = parser->mentioned.count, offset = parser->token.offset;
  if (parser->kind != '{' && (!advance(parser) || !skip_if(parser, at_name(parser))))
    return false;
  if (!read_block(parser, depth + 1, offset))
    return false;
  drop_repeats(parser, first);
  return true;
}

/* A subgraph, nodes with commas between them or, as a whole statement, `name = value`. */
static bool read_operand(WeftDotParser *parser, unsigned depth, const char *what, bool may_assign) {
  PUSH(parser->operands, parser->mentioned.count);
  if (parser->kind == '{' || at_keyword(parser, "subgraph"))
    return read_subgraph(parser, depth);
  for (;; may_assign = false) {
    WeftDotText name;
    if (!take_name(parser, &name, what))
      return false;
    if (parser->kind == '=')
      return may_assign ? read_assignment(parser, name, depth)
                        : fail_at_token(parser, "a node cannot be given a value with '='");
    uint32_t node = parser->reader->node(parser->data, &name, depth);
    PUSH(parser->mentioned, node);
    while (parser->kind == ':')
      if (!advance(parser) || !take_name(parser, &name, "a port"))
        return false;
    if (parser->kind != ',')
      return true;
    if (!advance(parser))
      return false;
  }
}

/* Tells the reader of the nodes or edges of a statement, whose operands are those from `first` on. */
static bool expand(WeftDotParser *parser, const WeftDotStatement *statement, size_t first) {
  size_t count = parser->operands.count - first;
  PUSH(parser->operands, parser->mentioned.count);
  parser->operands.count = first;
  const size_t *starts = parser->operands.at + first;
  const uint32_t *nodes = parser->mentioned.at;
  for (size_t i = starts[0]; statement->kind == WEFT_DOT_NODES && i < starts[1]; i++)
    if (!parser->reader->declare(parser->data, statement, nodes[i]))
      return false;
  for (size_t operand = 0; operand + 1 < count; operand++)
    for (size_t from = starts[operand]; from < starts[operand + 1]; from++)
      for (size_t to = starts[operand + 1]; to < starts[operand + 2]; to++)
        if (!parser->reader->connect(parser->data, statement, nodes[from], nodes[to]))
          return false;
  return true;
}

static WeftDotKind kind_by_keyword(const WeftDotParser *parser) {
  if (at_keyword(parser, "node"))
    return WEFT_DOT_NODE_DEFAULTS;
  if (at_keyword(parser, "edge"))
    return WEFT_DOT_EDGE_DEFAULTS;
  return at_keyword(parser, "graph") ? WEFT_DOT_GRAPH : WEFT_DOT_NODES;
}

static bool read_statement(WeftDotParser *parser, unsigned depth) {
  const WeftDotWording *wording = &parser->reader->wording;
  WeftDotStatement statement = {.kind = kind_by_keyword(parser), .depth = depth, .offset = parser->token.offset};
  if (statement.kind != WEFT_DOT_NODES)
    return advance(parser) && finish_statement(parser, &statement);
  size_t first = parser->operands.count;
  if (!read_operand(parser, depth, wording->statement, true))
    return false;
  while (parser->kind == ARROW) {
    statement.kind = WEFT_DOT_EDGES;
    if (!advance(parser) || !read_operand(parser, depth, wording->target, false))
      return false;
  }
  if (parser->kind == LINE)
    return fail_at_token(parser, wording->undirected);
  return finish_statement(parser, &statement) && expand(parser, &statement, first);
}

static bool read_block(WeftDotParser *parser, unsigned depth, size_t offset) {
  if (depth > WEFT_DOT_MAX_DEPTH)
    return weft_dot_fail(parser, "limit/depth", parser->token.offset, "subgraphs are nested more than 100 deep");
  if (!take(parser, '{', "'{'"))
    return false;
  parser->reader->open(parser->data, depth, offset);
  while (parser->kind != '}') {
    if (is_cut_short(parser))
      return expected(parser, "'}'");
    if (!(parser->kind == ';' ? advance(parser) : read_statement(parser, depth)))
      return false;
    if (depth == 0)
      parser->mentioned.count = 0;
  }
  return advance(parser);
}

bool weft_dot_parse(WeftDotParser *parser, const WeftDotReader *reader, void *data) {
  parser->reader = reader;
  parser->data = data;
  if (!advance(parser) || !skip_if(parser, at_keyword(parser, "strict")))
    return false;
  if (!at_keyword(parser, "digraph"))
    return expected(parser, "'digraph'");
  size_t offset = parser->token.offset;
  if (!advance(parser) || !skip_if(parser, at_name(parser)))
    return false;
  if (!read_block(parser, 0, offset) || !skip_if(parser, parser->kind == ';'))
    return false;
  return parser->kind == END || fail_at_token(parser, reader->wording.trailing);
}

WeftDotParser *weft_dot_parser_new(const char *text, size_t length, size_t *error_offset, GError **error) {
  WeftDotParser *parser = g_new(WeftDotParser, 1);
  *parser = (WeftDotParser){.text = text, .end = text + length, .at = text, .error = error};
  parser->error_offset = error_offset;
  parser->rewritten = g_string_chunk_new(4096);
  return parser;
}

void weft_dot_parser_free(WeftDotParser *parser) {
  g_string_chunk_free(parser->rewritten);
  g_free(parser->mentioned.at);
  g_free(parser->operands.at);
  g_free(parser->attributes.at);
  g_free(parser->is_met.at);
  g_free(parser);
}
