/* Diagnostics, and the GErrors that carry them. Code branches on a diagnostic's id, never on its message.
 * diagnostics.tsv lists every id. */
#pragma once

#include <glib.h>

#define WEFT_ERROR (weft_error_quark())
GQuark weft_error_quark(void);

enum { WEFT_STATUS_ERROR = 2 };

/* A place in a file. Lines and columns count from 1; line 0 means the file as a whole. */
typedef struct {
  const char *file;
  unsigned line;
  unsigned column;
} WeftPosition;

/* The place of a byte in UTF-8 text. */
WeftPosition weft_position_at(const char *path, const char *text, size_t offset);

/* It borrows its strings. */
typedef struct {
  const char *id;
  gboolean is_warning;
  WeftPosition position;
  const char *message;
} WeftDiagnostic;

/* `file:line:column: severity: message`, to be freed by the caller. */
char *weft_diagnostic_text(const WeftDiagnostic *diagnostic);

/* Both return FALSE, so that a caller can `return weft_fail(...)`. The first leaves the place to its caller. */
gboolean weft_fail(GError **error, const char *id, const char *format, ...) G_GNUC_PRINTF(3, 4);
gboolean weft_fail_at(GError **error, const char *id, WeftPosition position, const char *format, ...)
    G_GNUC_PRINTF(4, 5);

/* Gives `error` a place unless it has one, and returns it. */
GError *weft_error_locate(GError *error, WeftPosition position);

/* Lent by `error`, which may be one of GLib's own. */
WeftDiagnostic weft_error_diagnostic(const GError *error);
