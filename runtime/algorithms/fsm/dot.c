/* One pass, with one token of look-ahead. Every node becomes a state; start markers are taken out at the end,
 * because only then is it known that nothing else touches them. */
#include "algorithms/fsm/dot.h"

#include "algorithms/fsm/dot_label.h"
#include "base/error.h"

enum { MAX_NESTING = 100, MAX_ROWS = 1 << 26 };
enum { END = 256, WORD, QUOTED, HTML, ARROW, LINE }; /* any other token is its own character */

typedef struct {
  int kind;
  const char *text;
  size_t length;
  const char *place;
} Token;

typedef struct {
  Token label;
  bool final;
  bool initial;
  bool invisible;
} Attributes;

typedef struct {
  const char *text;
  const char *at;
  const char *end;
  const char *prefetched;
  Token token;
  WeftTable *table;
  GStringChunk *rewritten; /* strings that had escapes or were joined by + */
  WeftNumbers mentioned;   /* the nodes of the statements now open */
  WeftNumbers operands;    /* where each operand of their edges starts in `mentioned` */
  GArray *markers;         /* rows for the edges that may mark the start */
  WeftDotReport *report;
  GError **error;
} Reader;

static bool fail(Reader *reader, const char *place, const char *cause) {
  reader->report->error_offset = place - reader->text;
  return weft_fail(reader->error, "dot/syntax", "%s", cause);
}

static bool expected(Reader *reader, const char *what) {
  g_autofree char *cause =
      g_strdup_printf(reader->token.kind == END ? "the file ends where %s is expected" : "expected %s", what);
  return fail(reader, reader->token.place, cause);
}

static bool skip_blanks(Reader *reader) {
  for (const char *at = reader->at;;) {
    if (g_ascii_isspace(*at)) {
      at++;
    } else if (at[0] == '\xC2' && at[1] == '\xA0') { /* a no-break space, as pasted from a web page */
      at += 2;
    } else if (*at == '#' || (at[0] == '/' && at[1] == '/')) {
      at = strchrnul(at, '\n');
    } else if (at[0] == '/' && at[1] == '*') {
      const char *close = strstr(at + 2, "*/");
      if (!close)
        return fail(reader, at, "this comment is never closed");
      at = close + 2;
    } else {
      reader->at = at;
      return true;
    }
  }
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

static bool read_quoted(Reader *reader, Token *token) {
  g_autoptr(GString) joined = NULL;
  for (bool more = true; more;) {
    const char *start = reader->at + 1, *at = start;
    bool escaped = false;
    for (; *at && *at != '"'; at++)
      if (*at == '\\' && at[1]) {
        escaped = true;
        at++;
      }
    if (!*at)
      return fail(reader, start - 1, "this string is never closed");
    reader->at = at + 1;
    if (!skip_blanks(reader))
      return false;
    more = *reader->at == '+';
    if (!more && !escaped && !joined) {
      *token = (Token){QUOTED, start, at - start, token->place};
      return true;
    }
    joined = joined ? joined : g_string_new(NULL);
    append_unescaped(joined, start, at);
    reader->at += more;
    if (!skip_blanks(reader))
      return false;
    if (more && *reader->at != '"')
      return fail(reader, reader->at, "expected a string after '+'");
  }
  *token = (Token){QUOTED, g_string_chunk_insert(reader->rewritten, joined->str), joined->len, token->place};
  return true;
}

static bool is_word_character(char c) {
  return g_ascii_isalnum(c) || c == '_' || c == '.' || (c & 0x80);
}

static bool advance(Reader *reader) {
  if (!skip_blanks(reader))
    return false;
  const char *start = reader->at, *at = start + 1;
  Token *token = &reader->token;
  *token = (Token){(unsigned char)*start, start, 1, start};
  if (start == reader->end) {
    token->kind = END;
    return true;
  }
  if (*start == '"')
    return read_quoted(reader, token);
  if (*start == '-' && (*at == '>' || *at == '-')) {
    token->kind = *at++ == '>' ? ARROW : LINE;
  } else if (is_word_character(*start) || (*start == '-' && is_word_character(*at))) {
    while (is_word_character(*at))
      at++;
    *token = (Token){WORD, start, at - start, start};
  } else if (*start == '<') {
    for (size_t depth = 1; depth > 0; at++) {
      if (!*at)
        return fail(reader, start, "this HTML label is never closed");
      depth += (*at == '<') - (*at == '>');
    }
    *token = (Token){HTML, start + 1, at - start - 2, start};
  }
  reader->at = at;
  return true;
}

static bool is_name(const Token *token) {
  return token->kind == WORD || token->kind == QUOTED || token->kind == HTML;
}

static inline bool spells(const Token *token, const char *word) {
  return token->length == strlen(word) && (token->text[0] | 0x20) == word[0] &&
         (memcmp(token->text, word, token->length) == 0 || g_ascii_strncasecmp(token->text, word, token->length) == 0);
}

static inline bool at_keyword(const Reader *reader, const char *word) {
  return reader->token.kind == WORD && spells(&reader->token, word);
}

static bool take_name(Reader *reader, Token *name, const char *what) {
  *name = reader->token;
  return is_name(name) ? advance(reader) : expected(reader, what);
}

static bool take(Reader *reader, int kind, const char *what) {
  return reader->token.kind == kind ? advance(reader) : expected(reader, what);
}

static bool read_attributes(Reader *reader, Attributes *attributes) {
  while (reader->token.kind == '[') {
    if (!advance(reader))
      return false;
    while (reader->token.kind != ']') {
      Token key, value;
      if (!take_name(reader, &key, "an attribute or ']'") || !take(reader, '=', "'='") ||
          !take_name(reader, &value, "a value"))
        return false;
      if (spells(&key, "label") || (spells(&key, "xlabel") && attributes->label.length == 0))
        attributes->label = value;
      else if (spells(&key, "shape"))
        attributes->final = spells(&value, "doublecircle");
      else if (spells(&key, "initial"))
        attributes->initial = spells(&value, "true");
      else if (spells(&key, "style"))
        attributes->invisible = spells(&value, "invis") || spells(&value, "invisible");
      if ((reader->token.kind == ',' || reader->token.kind == ';') && !advance(reader))
        return false;
    }
    if (!advance(reader))
      return false;
  }
  return true;
}

static bool is_named_as_marker(const Reader *reader, uint32_t node) {
  size_t length;
  const char *name = weft_names_get(&reader->table->states, node, &length);
  return name[0] == '_' && g_str_has_prefix(name, "__start");
}

/* An invisible edge only guides the layout. */
static bool add_edge(Reader *reader, WeftRow row, const Attributes *attributes) {
  const Token *label = &attributes->label;
  if (attributes->invisible && !is_named_as_marker(reader, row.source))
    return true;
  if (reader->table->row_count + reader->markers->len >= MAX_ROWS)
    return fail(reader, reader->text + row.place, "a machine may have at most 67,108,864 transitions");
  if (label->length == 0 || spells(label, "start") || is_named_as_marker(reader, row.source)) {
    g_array_append_val(reader->markers, row);
    return true;
  }
  return weft_dot_label_read(reader->table, row, label->text, label->length, label->kind == HTML) ||
         fail(reader, label->place,
              "this label is not of the form input/output; end it with / if there is no output, or use `weft paths`");
}

static bool set_initial(Reader *reader, uint32_t state, const char *place) {
  if (reader->report->start_marked && reader->table->initial != state)
    return fail(reader, place, "a second initial state is marked here");
  reader->report->start_marked = true;
  reader->table->initial = state;
  return true;
}

/* In a large file, looking up an edge's target misses the cache. This starts the look-up some lines early; where the
 * text is not one edge a line, it guesses wrong and does no harm. */
static void prefetch_target(Reader *reader) {
  enum { LARGE = 30000, AHEAD = 256, LINE_LENGTH = 64 };
  if (reader->table->states.ends.count < LARGE || reader->end - reader->at < AHEAD + LINE_LENGTH)
    return;
  for (const char *at = MAX(reader->prefetched, reader->at); at < reader->at + AHEAD; at = reader->prefetched) {
    const char *name = memchr(at, '>', LINE_LENGTH);
    reader->prefetched = at + LINE_LENGTH;
    if (!name)
      continue;
    do
      name++;
    while (*name == ' ' || *name == '"');
    for (reader->prefetched = name; is_word_character(*reader->prefetched);)
      reader->prefetched++;
    weft_names_prefetch(&reader->table->states, name, reader->prefetched - name);
  }
}

static bool read_block(Reader *reader, Attributes node_defaults, Attributes edge_defaults, int depth);

/* A node, a subgraph or, as a whole statement, `name = value`. */
static bool read_operand(Reader *reader, const Attributes *node_defaults, const Attributes *edge_defaults, int depth) {
  weft_numbers_push(&reader->operands, reader->mentioned.count);
  if (at_keyword(reader, "subgraph")) {
    if (!advance(reader) || (is_name(&reader->token) && !advance(reader)))
      return false;
    return read_block(reader, *node_defaults, *edge_defaults, depth + 1);
  }
  if (reader->token.kind == '{')
    return read_block(reader, *node_defaults, *edge_defaults, depth + 1);
  for (;;) {
    Token name;
    if (!take_name(reader, &name, "a node"))
      return false;
    if (reader->token.kind == '=') {
      Token value;
      bool read = advance(reader) && take_name(reader, &value, "a value");
      reader->table->bit_vectors |= read && spells(&name, "bitvectors") && spells(&value, "true");
      return read;
    }
    size_t known = reader->table->states.ends.count;
    uint32_t node = weft_names_intern(&reader->table->states, name.text, name.length);
    weft_numbers_push(&reader->mentioned, node);
    if (node == known && node_defaults->final)
      weft_numbers_push(&reader->table->finals, node);
    while (reader->token.kind == ':')
      if (!advance(reader) || !take_name(reader, &name, "a port"))
        return false;
    if (reader->token.kind != ',')
      return true;
    if (!advance(reader))
      return false;
  }
}

static bool read_statement(Reader *reader, Attributes *node_defaults, Attributes *edge_defaults, int depth) {
  Attributes attributes = {0};
  if (at_keyword(reader, "node"))
    return advance(reader) && read_attributes(reader, node_defaults);
  if (at_keyword(reader, "edge"))
    return advance(reader) && read_attributes(reader, edge_defaults);
  if (at_keyword(reader, "graph"))
    return advance(reader) && read_attributes(reader, &attributes);

  const char *place = reader->token.place;
  size_t first = reader->operands.count;
  prefetch_target(reader);
  if (!read_operand(reader, node_defaults, edge_defaults, depth))
    return false;
  while (reader->token.kind == ARROW) {
    attributes = *edge_defaults;
    if (!advance(reader) || !read_operand(reader, node_defaults, edge_defaults, depth))
      return false;
  }
  if (reader->token.kind == LINE)
    return fail(reader, reader->token.place, "a transition needs a directed edge, '->'");
  if (!read_attributes(reader, &attributes))
    return false;

  size_t count = reader->operands.count - first;
  weft_numbers_push(&reader->operands, reader->mentioned.count);
  const uint32_t *starts = reader->operands.at + first, *nodes = reader->mentioned.at;
  reader->operands.count = first;
  for (size_t i = starts[0]; count == 1 && i < starts[1]; i++) {
    if (attributes.final)
      weft_numbers_push(&reader->table->finals, nodes[i]);
    if (attributes.initial && !set_initial(reader, nodes[i], place))
      return false;
  }
  for (size_t operand = 0; operand + 1 < count; operand++)
    for (size_t from = starts[operand]; from < starts[operand + 1]; from++)
      for (size_t to = starts[operand + 1]; to < starts[operand + 2]; to++) {
        WeftRow row = {.source = nodes[from], .target = nodes[to], .place = place - reader->text};
        if (!add_edge(reader, row, &attributes))
          return false;
      }
  return true;
}

static bool read_block(Reader *reader, Attributes node_defaults, Attributes edge_defaults, int depth) {
  if (depth > MAX_NESTING)
    return fail(reader, reader->token.place, "subgraphs are nested more than 100 deep");
  if (!take(reader, '{', "'{'"))
    return false;
  while (reader->token.kind != '}') {
    if (reader->token.kind == END)
      return expected(reader, "'}'");
    if (!(reader->token.kind == ';' ? advance(reader) : read_statement(reader, &node_defaults, &edge_defaults, depth)))
      return false;
    if (depth == 0)
      reader->mentioned.count = 0;
  }
  return advance(reader);
}

/* Keeps the nodes whose `number` is not WEFT_FSM_NONE. */
static void renumber_states(WeftTable *table, uint32_t *number) {
  WeftNames kept = {0};
  for (uint32_t node = 0; node < table->states.ends.count; node++) {
    size_t length;
    const char *name = weft_names_get(&table->states, node, &length);
    if (number[node] != WEFT_FSM_NONE)
      number[node] = weft_names_add(&kept, name, length);
  }
  weft_names_clear(&table->states);
  table->states = kept;
  for (size_t i = 0; i < table->row_count; i++) {
    table->rows[i].source = number[table->rows[i].source];
    table->rows[i].target = number[table->rows[i].target];
  }
  size_t finals = 0;
  for (size_t i = 0; i < table->finals.count; i++)
    if (number[table->finals.at[i]] != WEFT_FSM_NONE)
      table->finals.at[finals++] = number[table->finals.at[i]];
  table->finals.count = finals;
  table->initial = number[table->initial];
}

static bool resolve_start(Reader *reader) {
  WeftTable *table = reader->table;
  g_autofree uint32_t *in_use = g_new0(uint32_t, table->states.ends.count + 1);
  for (size_t i = 0; i < table->row_count; i++)
    in_use[table->rows[i].source] = in_use[table->rows[i].target] = 1;
  const WeftRow *markers = (const WeftRow *)(void *)reader->markers->data;
  for (guint i = 0; i < reader->markers->len; i++)
    in_use[markers[i].target] = 1;
  if (reader->report->start_marked)
    in_use[table->initial] = 1;
  for (guint i = 0; i < reader->markers->len; i++) {
    const char *place = reader->text + markers[i].place;
    if (in_use[markers[i].source] == 1)
      return fail(reader, place, "this edge needs a label of the form input/output");
    if (!set_initial(reader, markers[i].target, place))
      return false;
    in_use[markers[i].source] = WEFT_FSM_NONE;
  }
  if (!reader->report->start_marked && table->row_count == 0)
    return fail(reader, reader->text, "the graph has no transitions");
  if (!reader->report->start_marked)
    table->initial = table->rows[0].source;
  for (uint32_t node = 0; node < table->states.ends.count; node++)
    if (in_use[node] == 0 && is_named_as_marker(reader, node))
      in_use[node] = WEFT_FSM_NONE;
  renumber_states(table, in_use);
  return true;
}

static bool read_graph(Reader *reader) {
  if (reader->end - reader->text >= INT32_MAX)
    return fail(reader, reader->text, "a DOT file may have at most 2 GiB");
  if (!advance(reader) || (at_keyword(reader, "strict") && !advance(reader)))
    return false;
  if (!at_keyword(reader, "digraph"))
    return expected(reader, "'digraph'");
  if (!advance(reader) || (is_name(&reader->token) && !advance(reader)) ||
      !read_block(reader, (Attributes){0}, (Attributes){0}, 0) || (reader->token.kind == ';' && !advance(reader)))
    return false;
  if (reader->token.kind != END)
    return fail(reader, reader->token.place, "text follows the graph; a file holds one machine");
  return resolve_start(reader);
}

gboolean weft_dot_read(const char *text, size_t length, WeftTable *table, WeftDotReport *report, GError **error) {
  g_autoptr(GStringChunk) rewritten = g_string_chunk_new(4096);
  g_autoptr(GArray) markers = g_array_new(FALSE, FALSE, sizeof(WeftRow));
  *report = (WeftDotReport){0};
  Reader reader = {.text = text,
                   .at = text,
                   .prefetched = text,
                   .end = text + length,
                   .table = table,
                   .rewritten = rewritten,
                   .markers = markers,
                   .report = report,
                   .error = error};
  bool done = read_graph(&reader);
  weft_numbers_clear(&reader.mentioned);
  weft_numbers_clear(&reader.operands);
  return done;
}
