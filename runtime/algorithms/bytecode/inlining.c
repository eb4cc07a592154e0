/* Kotlin's inline functions. A call leaves a copy of the body, numbered with lines past the end of the file, and a
 * source map (JSR 45). Its stratum Kotlin tells the class that each line is from, and KotlinDebug the line of the call.
 *
 * An anonymous class in an inline function is copied too, under a name with `$inlined$`. There the roles are swapped:
 * the first file is the function's, and the caller's is one of the others. */
#include "algorithms/bytecode/parser.h"

enum { LINE_LIMIT = 1 << 16 };

typedef struct {
  WeftClassText class;
  guint id;
  guint first_call; /* a line of the caller */
  gboolean is_own;  /* the class being read is written in it */
  gboolean is_debug;
  gboolean accounted;
} SourceFile;

typedef struct {
  guint own;  /* the line in the class's own source; 0 if unknown */
  guint file; /* one more than the index of the file that the code is from */
} Line;

struct SourceMap {
  GArray *files;
  GArray *lines; /* by the line in the class file */
  gboolean is_copy;
  guint first_own; /* of a copy, the line that stands for all that has none */
};

static WeftClassText next_row(Cursor *cursor) {
  const guint8 *start = cursor->at, *stop = memchr(start, '\n', cursor->end - start);
  cursor->at = stop ? stop + 1 : cursor->end;
  return (WeftClassText){(const char *)start, (stop ? stop : cursor->end) - start};
}

/* The number after `mark`, which may be "", or else `fallback`. */
static guint take_number(WeftClassText *row, const char *mark, guint fallback) {
  gsize at = strlen(mark);
  if (!text_starts(*row, mark))
    return fallback;
  guint number = 0;
  for (; at < row->length && g_ascii_isdigit(row->text[at]); at++)
    number = MIN(10 * number + (row->text[at] - '0'), LINE_LIMIT);
  *row = (WeftClassText){row->text + at, row->length - at};
  return number;
}

static WeftClassText outermost(WeftClassText name) {
  const char *dollar = memchr(name.text, '$', name.length);
  return (WeftClassText){name.text, dollar ? dollar - name.text : name.length};
}

/* `+ 2 Web.kt`, and the class on the next row. */
static void read_file(Parser *parser, WeftClassText row, Cursor *cursor, gboolean is_debug) {
  SourceMap *map = parser->source_map;
  if (!text_starts(row, "+ "))
    return;
  SourceFile file = {.id = take_number(&row, "+ ", 0), .class = next_row(cursor), .is_debug = is_debug};
  file.is_own = (file.id == 1 && !map->is_copy) || texts_equal(outermost(file.class), outermost(parser->file->name));
  /* The compiler makes up one class for the lines that a debugger is to pass over. */
  gboolean is_made_up = file.class.length == 0 || text_is(file.class, "kotlin/jvm/internal/FakeKt");
  file.accounted = file.is_own || is_debug;
  if (!is_made_up)
    g_array_append_val(map->files, file);
}

static SourceFile *find_file(Parser *parser, guint id, gboolean is_debug) {
  GArray *files = parser->source_map->files;
  weft_parser_spend(parser, files->len);
  for (guint index = 0; index < files->len; index++) {
    SourceFile *file = &g_array_index(files, SourceFile, index);
    if (file->id == id && file->is_debug == is_debug)
      return file;
  }
  return NULL;
}

/* `SOURCE#FILE,COUNT:TARGET,STEP` maps each of COUNT lines to STEP lines. `*id` is the file of the row before. */
static void read_range(Parser *parser, WeftClassText row, gboolean is_debug, guint *id) {
  SourceMap *map = parser->source_map;
  guint source = take_number(&row, "", 0);
  *id = take_number(&row, "#", *id);
  guint64 count = take_number(&row, ",", 1), target = take_number(&row, ":", 0), step = take_number(&row, ",", 1);
  guint64 end = MIN(target + count * step, LINE_LIMIT);
  const SourceFile *file = find_file(parser, *id, is_debug);
  if (!file || end <= target || !weft_parser_spend(parser, (gint64)(end - target)))
    return;
  g_array_set_size(map->lines, MAX(map->lines->len, end));
  for (guint64 number = target; number < end; number++) {
    Line *line = &g_array_index(map->lines, Line, number);
    if (!is_debug)
      line->file = file - (const SourceFile *)map->files->data + 1;
    if (file->is_own)
      line->own = source + (number - target) / step;
  }
  if (map->is_copy && file->is_own && !map->first_own)
    map->first_own = source;
}

void weft_inlining_read_map(Parser *parser, Cursor cursor) {
  WeftClassText name = parser->file->name;
  gboolean is_map = text_is(next_row(&cursor), "SMAP");
  next_row(&cursor);
  if (parser->source_map || !parser_ok(parser) || !is_map || !text_is(next_row(&cursor), "Kotlin"))
    return;
  parser->source_map = g_new(SourceMap, 1);
  *parser->source_map = (SourceMap){.files = g_array_new(FALSE, FALSE, sizeof(SourceFile)),
                                    .lines = g_array_new(FALSE, TRUE, sizeof(Line)),
                                    .is_copy = g_strstr_len(name.text, name.length, "$inlined$") != NULL};
  gboolean is_debug = FALSE;
  char section = 0;
  for (guint id = 0; cursor.at < cursor.end && parser_ok(parser);) {
    WeftClassText row = next_row(&cursor);
    if (row.length > 1 && row.text[0] == '*') {
      section = row.text[1];
      is_debug = section == 'S' ? !text_is(row, "*S Kotlin") : is_debug;
    } else if (section == 'F') {
      read_file(parser, row, &cursor, is_debug);
    } else if (section == 'L' && parser_reads_all(parser)) {
      read_range(parser, row, is_debug, &id);
    }
  }
}

void weft_inlining_free(SourceMap *map) {
  if (!map)
    return;
  g_array_unref(map->files);
  g_array_unref(map->lines);
  g_free(map);
}

static Line line_at(const SourceMap *map, guint line) {
  return line < map->lines->len ? g_array_index(map->lines, Line, line) : (Line){0};
}

guint weft_inlining_own_line(const Parser *parser, guint line) {
  const SourceMap *map = parser->source_map;
  if (!map)
    return line;
  return line_at(map, line).own ? line_at(map, line).own : map->first_own;
}

void weft_inlining_use_variable(Parser *parser, WeftClassText name, guint line) {
  static const char MARK[] = "$i$f$";
  guint number = line_at(parser->source_map, line).file;
  if (!number || !text_starts(name, MARK))
    return;
  SourceFile *file = &g_array_index(parser->source_map->files, SourceFile, number - 1);
  /* The function's own definition has the variable too. */
  if (file->id == 1)
    return;
  file->accounted = TRUE;
  parser->line = weft_inlining_own_line(parser, line);
  WeftClassText function = {name.text + strlen(MARK), name.length - strlen(MARK)};
  weft_parser_use(parser, (WeftClassUse){.target = file->class, .target_member = function, .kind = WEFT_USE_INLINE});
}

void weft_inlining_use_rest(Parser *parser) {
  const SourceMap *map = parser->source_map;
  if (!map)
    return;
  for (guint line = map->lines->len; line-- > 0;)
    if (line_at(map, line).file)
      g_array_index(map->files, SourceFile, line_at(map, line).file - 1).first_call =
          weft_inlining_own_line(parser, line);
  for (guint index = 0; index < map->files->len; index++) {
    const SourceFile *file = &g_array_index(map->files, SourceFile, index);
    parser->line = file->first_call;
    if (!file->accounted)
      weft_parser_use(parser, (WeftClassUse){.target = file->class, .kind = WEFT_USE_INLINE});
  }
  parser->line = 0;
}
