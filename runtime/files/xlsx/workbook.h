/* An Excel workbook of tables, written row by row: only the current row is in memory. Text is always stored as
 * text, never as a formula, and the same calls give the same bytes. */
#pragma once

#include <glib.h>

typedef struct WeftWorkbook WeftWorkbook;

typedef struct {
  const char *title;
  double width;               /* in characters */
  const char *const *choices; /* NULL, or a NULL-terminated list that cells offer as a menu */
} WeftColumn;

/* A number if `text` is NULL. */
typedef struct {
  const char *text;
  size_t length;
  double number;
} WeftCell;

/* The file at `path` is complete after weft_workbook_close(). Rows wait in temporary files in `scratch_folder`. */
WeftWorkbook *weft_workbook_new(const char *path, const char *scratch_folder, GError **error);
void weft_workbook_free(WeftWorkbook *workbook);

/* Starts a table with a fixed, filterable header. One that outgrows its sheet goes on in "NAME 2", "NAME 3"... */
gboolean weft_workbook_add_sheet(WeftWorkbook *workbook, const char *name, const WeftColumn *columns, size_t count,
                                 GError **error);

/* `ruled` draws a line above the row. Fails on a text longer than a cell can hold. */
gboolean weft_workbook_add_row(WeftWorkbook *workbook, const WeftCell *cells, size_t count, gboolean ruled,
                               GError **error);

gboolean weft_workbook_close(WeftWorkbook *workbook, GError **error);
