#include "base/input.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

struct WeftInputs {
  WeftReach *reach;
  WeftScratchList *scratch;
  GHashTable *copies; /* pipe or substituted file -> its copy */
  char *encoding;
};

WeftInputs *weft_inputs_new(WeftReach *reach, WeftScratchList *scratch) {
  WeftInputs *inputs = g_new(WeftInputs, 1);
  *inputs = (WeftInputs){reach, scratch, g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free), NULL};
  return inputs;
}

void weft_inputs_free(WeftInputs *inputs) {
  g_hash_table_unref(inputs->copies);
  g_free(inputs->encoding);
  g_free(inputs);
}

static gboolean fail_to_read(const char *path, GError **error) {
  return weft_fail_at(error, "file/unreadable", (WeftPosition){.file = path}, "cannot read it: %s", g_strerror(errno));
}

static gboolean fail_as_too_large(const char *path, GError **error) {
  return weft_fail_at(error, "limit/file-size", (WeftPosition){.file = path}, "it is larger than the limit of 1 GiB");
}

static GString *read_stream(FILE *stream, const char *path, size_t limit, GError **error) {
  g_autoptr(GString) bytes = g_string_new(NULL);
  char block[1 << 16];
  for (size_t size; (size = fread(block, 1, MIN(sizeof block, limit - bytes->len), stream)) > 0;) {
    if (bytes->len + size > WEFT_INPUT_LIMIT) {
      fail_as_too_large(path, error);
      return NULL;
    }
    g_string_append_len(bytes, block, (gssize)size);
  }
  if (ferror(stream)) {
    fail_to_read(path, error);
    return NULL;
  }
  return g_steal_pointer(&bytes);
}

void weft_input_substitute(WeftInputs *inputs, const char *path, const char *copy) {
  g_hash_table_insert(inputs->copies, g_strdup(path), g_strdup(copy));
}

static const char *spool(WeftInputs *inputs, const char *path, GError **error) {
  FILE *pipe = strcmp(path, "-") == 0 ? stdin : fopen(path, "rbe");
  if (!pipe) {
    fail_to_read(path, error);
    return NULL;
  }
  g_autoptr(GString) bytes = read_stream(pipe, path, SIZE_MAX, error);
  if (pipe != stdin)
    fclose(pipe);
  const char *folder = bytes ? weft_scratch_folder(inputs->scratch, error) : NULL;
  if (!folder)
    return NULL;
  g_autofree char *copy = g_build_filename(folder, "input", NULL);
  if (!g_file_set_contents_full(copy, bytes->str, (gssize)bytes->len, G_FILE_SET_CONTENTS_NONE, 0600, error))
    return NULL;
  weft_input_substitute(inputs, path, copy);
  return g_hash_table_lookup(inputs->copies, path);
}

const char *weft_input_path(WeftInputs *inputs, const char *path, GError **error) {
  const char *copy = g_hash_table_lookup(inputs->copies, path);
  if (copy)
    return copy;
  if (strcmp(path, "-") == 0)
    return spool(inputs, path, error);
  if (!weft_access_check(inputs->reach, path, WEFT_ACCESS_READ, error))
    return NULL;
  struct stat status;
  int failed = stat(path, &status);
  if (failed || S_ISDIR(status.st_mode)) {
    errno = failed ? errno : EISDIR;
    fail_to_read(path, error);
    return NULL;
  }
  if (!S_ISREG(status.st_mode))
    return spool(inputs, path, error);
  weft_access_note(inputs->reach, path, WEFT_ACCESS_READ);
  return path;
}

FILE *weft_input_open(WeftInputs *inputs, const char *path, GError **error) {
  const char *regular = weft_input_path(inputs, path, error);
  FILE *stream = regular ? fopen(regular, "rbe") : NULL;
  if (regular && !stream)
    fail_to_read(path, error);
  return stream;
}

GString *weft_input_bytes(WeftInputs *inputs, const char *path, size_t limit, GError **error) {
  FILE *stream = weft_input_open(inputs, path, error);
  if (!stream)
    return NULL;
  struct stat status;
  GString *bytes = NULL;
  if (fstat(fileno(stream), &status) == 0 && MIN((size_t)status.st_size, limit) > WEFT_INPUT_LIMIT)
    fail_as_too_large(path, error);
  else
    bytes = read_stream(stream, path, limit, error);
  fclose(stream);
  return bytes;
}

gboolean weft_input_set_encoding(WeftInputs *inputs, const char *encoding, GError **error) {
  /* By Shift_JIS, Windows and browsers mean CP932; iconv's own would turn a backslash into a yen sign. */
  static const char *const meant[][2] = {
      {"Shift_JIS", "CP932"}, {"Shift-JIS", "CP932"}, {"SJIS", "CP932"}, {"Latin-1", "ISO-8859-1"}};
  for (size_t i = 0; encoding && i < G_N_ELEMENTS(meant); i++)
    if (g_ascii_strcasecmp(encoding, meant[i][0]) == 0)
      encoding = meant[i][1];
  GIConv decoder = encoding ? g_iconv_open("UTF-8", encoding) : NULL;
  if (decoder == (GIConv)-1)
    return weft_fail(error, "option/value", "--encoding: '%s' is not a known encoding", encoding);
  if (decoder)
    g_iconv_close(decoder);
  g_free(inputs->encoding);
  inputs->encoding = g_strdup(encoding);
  return TRUE;
}

const char *weft_input_encoding(const WeftInputs *inputs) {
  return inputs->encoding;
}

static gboolean decode(GString *text, const char *encoding, const char *path, GError **error) {
  gsize read = 0, written = 0;
  g_autofree char *utf8 = g_convert(text->str, (gssize)text->len, "UTF-8", encoding, &read, &written, NULL);
  if (!utf8 || read < text->len)
    return weft_fail_at(error, "file/encoding", weft_position_at(path, text->str, read),
                        "this is not %s text; check --encoding", encoding);
  g_string_append_len(g_string_truncate(text, 0), utf8, (gssize)written);
  return TRUE;
}

static void unify_line_ends(GString *text) {
  char *to = strchr(text->str, '\r');
  if (!to)
    return;
  for (const char *from = to; *from; from++)
    if (from[0] != '\r' || from[1] != '\n')
      *to++ = *from == '\r' ? '\n' : *from;
  g_string_truncate(text, to - text->str);
}

/* A run often reads UTF-8 files beside the one that needs --encoding. Escapes mark ISO 2022, which has seven bits. */
static gboolean is_utf8(const GString *text) {
  return g_utf8_validate_len(text->str, text->len, NULL) && !strchr(text->str, '\033');
}

GString *weft_input_text(WeftInputs *inputs, const char *path, GError **error) {
  g_autoptr(GString) text = weft_input_bytes(inputs, path, SIZE_MAX, error);
  if (!text || (inputs->encoding && !is_utf8(text) && !decode(text, inputs->encoding, path, error)))
    return NULL;
  const char *end;
  if (!g_utf8_validate_len(text->str, text->len, &end)) {
    weft_fail_at(error, "file/encoding", weft_position_at(path, text->str, end - text->str),
                 "this is not UTF-8 text; name its encoding with --encoding, such as windows-1252 or UTF-16");
    return NULL;
  }
  if (g_str_has_prefix(text->str, "\xEF\xBB\xBF"))
    g_string_erase(text, 0, 3);
  unify_line_ends(text);
  return g_steal_pointer(&text);
}
