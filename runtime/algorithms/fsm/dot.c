/* Every node becomes a state, and every labelled edge one row or more. An edge without a label may mark the start, if
 * nothing else touches its source. That is known only at the end, so such edges wait in `markers`, and their sources
 * are taken out then. */
#include "algorithms/fsm/dot.h"

#include "algorithms/fsm/dot_label.h"
#include "files/dot/parser.h"

enum { MAX_ROWS = 1 << 26 };

/* All that a machine needs of a node's or an edge's attributes. */
typedef struct {
  WeftDotText label;
  bool final;
  bool initial;
  bool invisible;
} Attributes;

typedef struct {
  Attributes node;
  Attributes edge;
} Defaults;

typedef struct {
  WeftDotParser *parser;
  const char *text;
  const char *end;
  const char *prefetched;
  WeftTable *table;
  Defaults defaults[WEFT_DOT_MAX_DEPTH + 1]; /* by depth */
  Attributes current;                        /* of the statement in hand */
  GArray *markers;                           /* of WeftRow */
  bool start_marked;
} Reader;

static void open_graph(void *data, unsigned depth, G_GNUC_UNUSED size_t offset) {
  Reader *reader = data;
  if (depth > 0)
    reader->defaults[depth] = reader->defaults[depth - 1];
}

static uint32_t number_node(void *data, const WeftDotText *name, unsigned depth) {
  Reader *reader = data;
  size_t known = reader->table->states.ends.count;
  uint32_t node = weft_names_intern(&reader->table->states, name->text, name->length);
  if (node == known && reader->defaults[depth].node.final)
    weft_numbers_push(&reader->table->finals, node);
  return node;
}

/* In a large file, looking up an edge's target misses the cache. This starts the look-up some lines early; where the
 * text is not one edge a line, it guesses wrong and does no harm. */
static void prefetch_targets(Reader *reader, const char *here) {
  enum { LARGE = 30000, AHEAD = 320, LINE_LENGTH = 64 };
  if (reader->table->states.ends.count < LARGE || reader->end - here < AHEAD + LINE_LENGTH)
    return;
  for (const char *at = MAX(reader->prefetched, here); at < here + AHEAD; at = reader->prefetched) {
    const char *name = memchr(at, '>', LINE_LENGTH);
    reader->prefetched = at + LINE_LENGTH;
    if (!name)
      continue;
    do
      name++;
    while (*name == ' ' || *name == '"');
    for (reader->prefetched = name; weft_dot_is_word_character(*reader->prefetched);)
      reader->prefetched++;
    weft_names_prefetch(&reader->table->states, name, reader->prefetched - name);
  }
}

static void apply(Attributes *attributes, const WeftDotStatement *statement) {
  for (size_t i = 0; i < statement->attribute_count; i++) {
    const WeftDotText *name = &statement->attributes[i].name, *value = &statement->attributes[i].value;
    if (weft_dot_spells(name, "label") || (weft_dot_spells(name, "xlabel") && attributes->label.length == 0))
      attributes->label = *value;
    else if (weft_dot_spells(name, "shape"))
      attributes->final = weft_dot_spells(value, "doublecircle");
    else if (weft_dot_spells(name, "initial"))
      attributes->initial = weft_dot_spells(value, "true");
    else if (weft_dot_spells(name, "style"))
      attributes->invisible = weft_dot_spells(value, "invis") || weft_dot_spells(value, "invisible");
  }
}

static void read_statement(void *data, const WeftDotStatement *statement) {
  Reader *reader = data;
  Defaults *defaults = &reader->defaults[statement->depth];
  switch (statement->kind) {
  case WEFT_DOT_GRAPH:
    for (size_t i = 0; statement->depth == 0 && i < statement->attribute_count; i++)
      if (weft_dot_spells(&statement->attributes[i].name, "bitvectors"))
        reader->table->bit_vectors = weft_dot_spells(&statement->attributes[i].value, "true");
    break;
  case WEFT_DOT_NODE_DEFAULTS:
    apply(&defaults->node, statement);
    break;
  case WEFT_DOT_EDGE_DEFAULTS:
    apply(&defaults->edge, statement);
    break;
  case WEFT_DOT_NODES:
  case WEFT_DOT_EDGES:
    reader->current = statement->kind == WEFT_DOT_EDGES ? defaults->edge : (Attributes){0};
    apply(&reader->current, statement);
    prefetch_targets(reader, reader->text + statement->offset);
  }
}

static bool set_initial(Reader *reader, uint32_t state, size_t offset) {
  if (reader->start_marked && reader->table->initial != state)
    return weft_dot_fail(reader->parser, "machine/initial-state", offset, "a second initial state is marked here");
  reader->start_marked = true;
  reader->table->initial = state;
  return true;
}

static bool mark_state(void *data, const WeftDotStatement *statement, uint32_t node) {
  Reader *reader = data;
  if (reader->current.final)
    weft_numbers_push(&reader->table->finals, node);
  return !reader->current.initial || set_initial(reader, node, statement->offset);
}

static bool is_named_as_marker(const Reader *reader, uint32_t node) {
  size_t length;
  const char *name = weft_names_get(&reader->table->states, node, &length);
  return name[0] == '_' && g_str_has_prefix(name, "__start");
}

/* An invisible edge only guides the layout. */
static bool add_edge(void *data, const WeftDotStatement *statement, uint32_t from, uint32_t to) {
  Reader *reader = data;
  const WeftDotText *label = &reader->current.label;
  WeftRow row = {.source = from, .target = to, .place = statement->offset};
  if (reader->current.invisible && !is_named_as_marker(reader, from))
    return true;
  if (reader->table->row_count + reader->markers->len >= MAX_ROWS)
    return weft_dot_fail(reader->parser, "limit/machine", row.place,
                         "a machine may have at most 67,108,864 transitions");
  if (label->length == 0 || weft_dot_spells(label, "start") || is_named_as_marker(reader, from)) {
    g_array_append_val(reader->markers, row);
    return true;
  }
  return weft_dot_label_read(reader->table, row, label->text, label->length, label->is_html) ||
         weft_dot_fail(
             reader->parser, "machine/label", label->offset,
             "this label is not of the form input/output; end it with / if there is no output, or use `weft paths`");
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
  if (reader->start_marked)
    in_use[table->initial] = 1;
  for (guint i = 0; i < reader->markers->len; i++) {
    if (in_use[markers[i].source] == 1)
      return weft_dot_fail(reader->parser, "machine/no-label", markers[i].place,
                           "this edge needs a label of the form input/output");
    if (!set_initial(reader, markers[i].target, markers[i].place))
      return false;
    in_use[markers[i].source] = WEFT_FSM_NONE;
  }
  if (!reader->start_marked && table->row_count == 0)
    return weft_dot_fail(reader->parser, "machine/empty", 0, "the graph has no transitions");
  if (!reader->start_marked)
    table->initial = table->rows[0].source;
  for (uint32_t node = 0; node < table->states.ends.count; node++)
    if (in_use[node] == 0 && is_named_as_marker(reader, node))
      in_use[node] = WEFT_FSM_NONE;
  renumber_states(table, in_use);
  return true;
}

bool weft_dot_read_machine(const char *text, size_t length, WeftTable *table, bool *start_marked, size_t *error_offset,
                           GError **error) {
  static const WeftDotReader MEALY = {
      .open = open_graph,
      .node = number_node,
      .statement = read_statement,
      .declare = mark_state,
      .connect = add_edge,
      .wording = {.statement = "a node",
                  .target = "a node",
                  .undirected = "a transition needs a directed edge, '->'",
                  .trailing = "text follows the graph; a file holds one machine",
                  .tells_of_end = true},
  };
  g_autoptr(WeftDotParser) parser = weft_dot_parser_new(text, length, error_offset, error);
  if (length >= INT32_MAX)
    return weft_dot_fail(parser, "limit/file-size", 0, "a DOT file may have at most 2 GiB");
  g_autoptr(GArray) markers = g_array_new(FALSE, FALSE, sizeof(WeftRow));
  Reader reader = {
      .parser = parser, .text = text, .end = text + length, .prefetched = text, .table = table, .markers = markers};
  bool done = weft_dot_parse(parser, &MEALY, &reader) && resolve_start(&reader);
  *start_marked = reader.start_marked;
  return done;
}
