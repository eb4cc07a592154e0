#include "algorithms/fsm/dot_label.h"

#include <libxml/HTMLparser.h>

typedef struct {
  const char *start;
  const char *end;
} Span;

static Span trim(Span span) {
  while (span.start < span.end && g_ascii_isspace(*span.start))
    span.start++;
  while (span.start < span.end && g_ascii_isspace(span.end[-1]))
    span.end--;
  return span;
}

static const char *find(Span span, char wanted) {
  return memchr(span.start, wanted, span.end - span.start);
}

static bool add_row(WeftTable *table, WeftRow row, Span input, Span output) {
  input = trim(input);
  output = trim(output);
  if (input.start == input.end)
    return false;
  row.input = weft_names_intern(&table->inputs, input.start, input.end - input.start);
  row.output = weft_names_intern(&table->outputs, output.start, output.end - output.start);
  weft_table_add(table, row);
  return true;
}

/* The first slash, unless that begins a path, as in "GET /a/b / 200". */
static const char *find_divider(Span text) {
  const char *slash = find(text, '/');
  bool begins_path = slash && slash > text.start && slash[-1] == ' ' && slash + 1 < text.end && slash[1] != ' ';
  const char *spaced = begins_path ? g_strstr_len(slash, text.end - slash, " / ") : NULL;
  return spaced ? spaced + 1 : slash;
}

static bool add_at_slash(WeftTable *table, WeftRow row, Span text) {
  const char *slash = find_divider(text);
  return slash && add_row(table, row, (Span){text.start, slash}, (Span){slash + 1, text.end});
}

/* Takes the next line off `rest`. Lines end at a line feed or at Graphviz's \n, \l and \r. */
static Span take_line(Span *rest) {
  Span line = {rest->start, rest->start};
  for (; line.end < rest->end; line.end++) {
    bool escape = *line.end == '\\' && line.end + 1 < rest->end;
    if (*line.end == '\n' || (escape && strchr("nlr", line.end[1]))) {
      rest->start = line.end + 1 + escape;
      return trim(line);
    }
    line.end += escape;
  }
  rest->start = rest->end;
  return trim(line);
}

/* "in/out", or several such lines. */
static bool read_plain(WeftTable *table, WeftRow row, Span label) {
  Span rest = label;
  Span first = take_line(&rest);
  if (rest.start == rest.end)
    return add_at_slash(table, row, first);
  for (rest = label; rest.start < rest.end;) {
    Span line = take_line(&rest);
    if (line.start < line.end && (!find(line, '/') || *line.start == '/'))
      return add_at_slash(table, row, label);
  }
  size_t before = table->row_count;
  for (rest = label; rest.start < rest.end;)
    add_at_slash(table, row, take_line(&rest));
  return table->row_count > before;
}

static gunichar entity_value(Span name) {
  g_autofree char *text = g_strndup(name.start, name.end - name.start);
  if (text[0] == '#') {
    bool hexadecimal = g_ascii_tolower(text[1]) == 'x';
    guint64 value = 0;
    g_ascii_string_to_unsigned(text + 1 + hexadecimal, hexadecimal ? 16 : 10, 1, 0x10ffff, &value, NULL);
    return g_unichar_validate(value) ? value : 0;
  }
  const htmlEntityDesc *entity = htmlEntityLookup((const xmlChar *)text);
  return entity ? entity->value : 0;
}

/* What markup shows: no tags, and entities decoded. */
static Span shown_text(Span markup, GString *text) {
  enum { LONGEST_ENTITY = 12 };
  g_string_truncate(text, 0);
  for (const char *at = markup.start; at < markup.end; at++) {
    const char *end = NULL;
    gunichar value = 0;
    if (*at == '<')
      end = find((Span){at, markup.end}, '>');
    else if (*at == '&' && (end = find((Span){at, at + MIN(markup.end - at, LONGEST_ENTITY)}, ';')))
      value = entity_value((Span){at + 1, end});
    if (value)
      g_string_append_unichar(text, value);
    if (end && (value || *at == '<'))
      at = end;
    else
      g_string_append_c(text, *at);
  }
  return (Span){text->str, text->str + text->len};
}

/* The first tag called `name`; an empty span at the end if there is none. */
static Span find_tag(Span markup, const char *name) {
  size_t length = strlen(name);
  for (const char *at = markup.start; (at = find((Span){at, markup.end}, '<')); at++) {
    const char *end = find((Span){at, markup.end}, '>');
    if (end && at + length < end && g_ascii_strncasecmp(at + 1, name, length) == 0 && !g_ascii_isalnum(at[length + 1]))
      return (Span){at, end + 1};
  }
  return (Span){markup.end, markup.end};
}

/* A table row, divided at a later cell that holds only a slash or else at the first slash. */
static bool read_table_row(WeftTable *table, WeftRow row, Span markup, GString *input, GString *output) {
  for (const char *cell = markup.start; cell < markup.end;) {
    const char *next = find_tag((Span){cell, markup.end}, "/td").end;
    Span text = trim(shown_text((Span){cell, next}, input));
    if (cell > markup.start && text.end - text.start == 1 && *text.start == '/')
      return add_row(table, row, shown_text((Span){markup.start, cell}, input),
                     shown_text((Span){next, markup.end}, output));
    cell = next;
  }
  Span text = trim(shown_text(markup, input));
  return text.start == text.end || add_at_slash(table, row, text);
}

/* <in | in<br/>out>, or a table with a row for each input. */
static bool read_html(WeftTable *table, WeftRow row, Span label) {
  g_autoptr(GString) input = g_string_new(NULL);
  g_autoptr(GString) output = g_string_new(NULL);
  size_t before = table->row_count;
  Span line_break = find_tag(label, "br");
  if (line_break.start < label.end && find_tag(label, "table").start == label.end) {
    Span shown = shown_text((Span){line_break.end, label.end}, output);
    for (const char *start = label.start; start <= line_break.start;) {
      const char *bar = find((Span){start, line_break.start}, '|');
      const char *end = bar ? bar : line_break.start;
      if (!add_row(table, row, shown_text((Span){start, end}, input), shown))
        return false;
      start = end + 1;
    }
    return true;
  }
  while (label.start < label.end) {
    const char *next = find_tag(label, "/tr").end;
    if (!read_table_row(table, row, (Span){label.start, next}, input, output))
      return false;
    label.start = next;
  }
  return table->row_count > before;
}

bool weft_dot_label_read(WeftTable *table, WeftRow row, const char *label, size_t length, bool html) {
  return (html ? read_html : read_plain)(table, row, (Span){label, label + length});
}
