/* The grammar of Graphviz's DOT language, for directed graphs. The parser keeps no graph: it tells a reader of each
 * statement, and the reader keeps what it needs. Offsets count bytes from the start of the text. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

/* The graph's own braces are at depth 0. */
enum { WEFT_DOT_MAX_DEPTH = 100 };

/* A name or value, without its quotes or outer angle brackets. It lives as long as the parser and its text. */
typedef struct {
  const char *text;
  size_t length;
  size_t offset;
  bool is_html;
} WeftDotText;

typedef struct {
  WeftDotText name;
  WeftDotText value;
} WeftDotAttribute;

typedef enum {
  WEFT_DOT_GRAPH,         /* graph [...], or name = value */
  WEFT_DOT_NODE_DEFAULTS, /* node [...] */
  WEFT_DOT_EDGE_DEFAULTS, /* edge [...] */
  WEFT_DOT_NODES,         /* a, b [...] */
  WEFT_DOT_EDGES,         /* a -> {b c} -> d [...] */
} WeftDotKind;

typedef struct {
  WeftDotKind kind;
  unsigned depth;
  size_t offset;
  const WeftDotAttribute *attributes; /* as written, without defaults */
  size_t attribute_count;
} WeftDotStatement;

/* How a reader's messages speak of what it reads. */
typedef struct {
  const char *statement;  /* what is expected where a statement begins */
  const char *target;     /* what is expected after `->` */
  const char *undirected; /* the message for `--` */
  const char *trailing;   /* the message for text after the graph */
  bool tells_of_end;      /* say so if the file ends where more is expected */
} WeftDotWording;

/* Each function is given the `data` of weft_dot_parse(). One that returns false has called weft_dot_fail(). */
typedef struct {
  /* The graph or a subgraph begins. A subgraph inherits the defaults of the depth above, and its own end with it. */
  void (*open)(void *data, unsigned depth, size_t offset);
  /* A node is mentioned. Returns its number: the same for the same name, and counting from 0. */
  uint32_t (*node)(void *data, const WeftDotText *name, unsigned depth);
  /* A statement has been read. `declare` follows for each node of WEFT_DOT_NODES, `connect` for each of the EDGES. */
  void (*statement)(void *data, const WeftDotStatement *statement);
  bool (*declare)(void *data, const WeftDotStatement *statement, uint32_t node);
  bool (*connect)(void *data, const WeftDotStatement *statement, uint32_t from, uint32_t to);
  WeftDotWording wording;
} WeftDotReader;

typedef struct WeftDotParser WeftDotParser;

/* Borrows `text`, which ends with a zero byte at `length`. An error has no place but its offset.
 * The parser holds all memory of a parse, so a reader may leave it by longjmp. */
WeftDotParser *weft_dot_parser_new(const char *text, size_t length, size_t *error_offset, GError **error);
void weft_dot_parser_free(WeftDotParser *parser);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftDotParser, weft_dot_parser_free)

/* Reads the text, once. On failure, the `error` of weft_dot_parser_new() is set. */
bool weft_dot_parse(WeftDotParser *parser, const WeftDotReader *reader, void *data);

/* Sets that error, at the line and column of `offset`. Returns false. */
bool weft_dot_fail(WeftDotParser *parser, const char *id, size_t offset, const char *message);

/* Whether the text is this lower-case word, in any case. */
static inline bool weft_dot_spells(const WeftDotText *text, const char *word) {
  return text->length == strlen(word) && (text->text[0] | 0x20) == word[0] &&
         (memcmp(text->text, word, text->length) == 0 || g_ascii_strncasecmp(text->text, word, text->length) == 0);
}

/* Whether a name without quotes may hold it. */
static inline bool weft_dot_is_word_character(char c) {
  return g_ascii_isalnum(c) || c == '_' || c == '.' || (c & 0x80);
}
