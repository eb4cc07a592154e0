#include "base/error.h"

typedef struct {
  const char *id; /* interned */
  char *file;
  unsigned line, column;
} WeftErrorPrivate;

static void weft_error_private_init(WeftErrorPrivate *details) {
  *details = (WeftErrorPrivate){0};
}

static void weft_error_private_copy(const WeftErrorPrivate *from, WeftErrorPrivate *to) {
  *to = (WeftErrorPrivate){from->id, g_strdup(from->file), from->line, from->column};
}

static void weft_error_private_clear(WeftErrorPrivate *details) {
  g_free(details->file);
}

G_DEFINE_EXTENDED_ERROR(WeftError, weft_error)

WeftPosition weft_position_at(const char *path, const char *text, size_t offset) {
  WeftPosition position = {path, 1, 1};
  for (size_t i = 0; i < offset; i++) {
    if (text[i] == '\n')
      position = (WeftPosition){path, position.line + 1, 1};
    else if ((text[i] & 0xC0) != 0x80)
      position.column++;
  }
  return position;
}

char *weft_diagnostic_text(const WeftDiagnostic *diagnostic) {
  WeftPosition position = diagnostic->position;
  const char *severity = diagnostic->is_warning ? "warning" : "error";
  /* The name of a file, or of an archive's entry, may hold a line end. */
  g_autofree char *file = g_strdelimit(g_strdup(position.file ? position.file : "weft"), "\r\n", '?');
  if (!position.file || !position.line)
    return g_strdup_printf("%s: %s: %s", file, severity, diagnostic->message);
  return g_strdup_printf("%s:%u:%u: %s: %s", file, position.line, MAX(position.column, 1), severity,
                         diagnostic->message);
}

static gboolean fail_with(GError **error, GError *made, const char *id, WeftPosition position) {
  *weft_error_get_private(made) =
      (WeftErrorPrivate){g_intern_string(id), g_strdup(position.file), position.line, position.column};
  g_propagate_error(error, made);
  return FALSE;
}

gboolean weft_fail(GError **error, const char *id, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  GError *made = g_error_new_valist(WEFT_ERROR, 0, format, arguments);
  va_end(arguments);
  return fail_with(error, made, id, (WeftPosition){0});
}

gboolean weft_fail_at(GError **error, const char *id, WeftPosition position, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  GError *made = g_error_new_valist(WEFT_ERROR, 0, format, arguments);
  va_end(arguments);
  return fail_with(error, made, id, position);
}

static const char *id_of_foreign(const GError *error) {
  if (error->domain == G_OPTION_ERROR)
    return error->code == G_OPTION_ERROR_UNKNOWN_OPTION ? "option/unknown" : "option/value";
  return error->domain == G_SPAWN_ERROR ? "program/not-started" : "system/failure";
}

WeftDiagnostic weft_error_diagnostic(const GError *error) {
  if (error->domain != WEFT_ERROR)
    return (WeftDiagnostic){.id = id_of_foreign(error), .message = error->message};
  const WeftErrorPrivate *details = weft_error_get_private(error);
  return (WeftDiagnostic){details->id, FALSE, {details->file, details->line, details->column}, error->message};
}

GError *weft_error_locate(GError *error, WeftPosition position) {
  WeftDiagnostic diagnostic = weft_error_diagnostic(error);
  if (diagnostic.position.file)
    return error;
  GError *located = NULL;
  weft_fail_at(&located, diagnostic.id, position, "%s", diagnostic.message);
  g_error_free(error);
  return located;
}
