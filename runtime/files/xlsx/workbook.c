#include "files/xlsx/workbook.h"

#include "base/error.h"
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>
#include <xlsxwriter.h>

enum {
  HEADER_COLOUR = 0xE4EFFD,
  RULE_COLOUR = 0x8C959F,
  CELL_LIMIT = 32767,
  SMALL_PARTS = 1 << 18,  /* bytes enough for all but the rows */
  FIXED_DATE = 946684800, /* 2000-01-01: left unset, the date would be today's */
};

typedef struct {
  char *title;
  double width;
  GStrv choices;
} Column;

struct WeftWorkbook {
  lxw_workbook *book; /* NULL once closed */
  lxw_format *header, *plain, *ruled;
  lxw_worksheet *sheet;
  char *table_name;
  GArray *columns;
  unsigned sheets_of_table;
  lxw_row_t next_row;
  GString *text;
};

static void clear_column(gpointer data) {
  Column *column = data;
  g_free(column->title);
  g_strfreev(column->choices);
}

static gboolean check(lxw_error status, GError **error) {
  return status == LXW_NO_ERROR ||
         weft_fail(error, "file/unwritable", "cannot write the workbook: %s", lxw_strerror(status));
}

/* The library overlooks failed writes to its temporary files, and would pack what is left of them. Clear errno first.
 */
static gboolean check_room(GError **error) {
  gboolean is_full = errno == ENOSPC || errno == EDQUOT || errno == EFBIG;
  return !is_full || weft_fail(error, "file/unwritable", "cannot write the workbook's parts in %s: %s", g_get_tmp_dir(),
                               g_strerror(errno));
}

static lxw_format *add_cell_format(lxw_workbook *book) {
  lxw_format *format = workbook_add_format(book);
  format_set_align(format, LXW_ALIGN_VERTICAL_TOP);
  format_set_align(format, LXW_ALIGN_LEFT);
  format_set_text_wrap(format);
  return format;
}

WeftWorkbook *weft_workbook_new(const char *path, const char *scratch_folder, GError **error) {
  lxw_workbook_options options = {.constant_memory = LXW_TRUE, .tmpdir = (char *)scratch_folder};
  lxw_workbook *book = workbook_new_opt(path, &options);
  if (!book) {
    check(LXW_ERROR_CREATING_XLSX_FILE, error);
    return NULL;
  }
  workbook_set_properties(book, &(lxw_doc_properties){.created = FIXED_DATE});

  WeftWorkbook *workbook = g_new0(WeftWorkbook, 1);
  workbook->book = book;
  workbook->text = g_string_new(NULL);
  workbook->columns = g_array_new(FALSE, FALSE, sizeof(Column));
  g_array_set_clear_func(workbook->columns, clear_column);
  workbook->plain = add_cell_format(book);
  workbook->ruled = add_cell_format(book);
  format_set_top(workbook->ruled, LXW_BORDER_THIN);
  format_set_top_color(workbook->ruled, RULE_COLOUR);
  workbook->header = add_cell_format(book);
  format_set_bold(workbook->header);
  format_set_bg_color(workbook->header, HEADER_COLOUR);
  return workbook;
}

void weft_workbook_free(WeftWorkbook *workbook) {
  if (workbook->book)
    lxw_workbook_free(workbook->book);
  g_array_unref(workbook->columns);
  g_string_free(workbook->text, TRUE);
  g_free(workbook->table_name);
  g_free(workbook);
}

static gboolean looks_like_an_escape(const char *text) {
  if (text[0] != '_' || text[1] != 'x')
    return FALSE;
  return strspn(text + 2, "0123456789abcdefABCDEF") == 4 && text[6] == '_';
}

/* Spells as _xHHHH_ what the library would let through: a literal _xHHHH_, characters that XML lacks, and a leading
 * <r>, which it would copy into the sheet as markup. */
static const char *escape_text(GString *escaped, const char *text, size_t length) {
  g_autofree char *repaired = g_utf8_validate_len(text, length, NULL) ? NULL : g_utf8_make_valid(text, (gssize)length);
  const char *start = repaired ? repaired : text;
  const char *end = start + (repaired ? strlen(repaired) : length);
  g_string_truncate(escaped, 0);
  for (const char *at = start; at < end; at = g_utf8_next_char(at)) {
    gunichar character = (guchar)*at < 0x80 ? (gunichar)*at : g_utf8_get_char(at);
    gboolean markup = at == start && g_str_has_prefix(at, "<r>");
    if (markup || character == 0xFFFE || character == 0xFFFF || looks_like_an_escape(at))
      g_string_append_printf(escaped, "_x%04X_", character);
    else
      g_string_append_unichar(escaped, character);
  }
  return escaped->str;
}

static gboolean write_cell(WeftWorkbook *workbook, lxw_col_t column, WeftCell cell, lxw_format *format,
                           GError **error) {
  if (!cell.text)
    return check(worksheet_write_number(workbook->sheet, workbook->next_row, column, cell.number, format), error);
  const char *text = escape_text(workbook->text, cell.text, cell.length);
  if (g_utf8_strlen(text, -1) > CELL_LIMIT) {
    g_autofree char *opening = g_utf8_substring(text, 0, 30);
    return weft_fail(error, "limit/workbook", "a cell holds at most %d characters, too few for '%s...'", CELL_LIMIT,
                     opening);
  }
  return check(worksheet_write_string(workbook->sheet, workbook->next_row, column, text, format), error);
}

/* Adds what must cover the sheet's rows, now that their number is known. */
static gboolean finish_sheet(WeftWorkbook *workbook, GError **error) {
  lxw_worksheet *sheet = g_steal_pointer(&workbook->sheet);
  if (!sheet || workbook->next_row < 2)
    return TRUE;
  lxw_row_t last_row = workbook->next_row - 1;
  for (guint index = 0; index < workbook->columns->len; index++) {
    lxw_data_validation menu = {
        .validate = LXW_VALIDATION_TYPE_LIST,
        .value_list = g_array_index(workbook->columns, Column, index).choices,
    };
    if (menu.value_list && !check(worksheet_data_validation_range(sheet, 1, index, last_row, index, &menu), error))
      return FALSE;
  }
  return check(worksheet_autofilter(sheet, 0, 0, last_row, workbook->columns->len - 1), error);
}

static gboolean start_sheet(WeftWorkbook *workbook, GError **error) {
  workbook->sheets_of_table++;
  g_autofree char *name = workbook->sheets_of_table == 1
                              ? g_strdup(workbook->table_name)
                              : g_strdup_printf("%s %u", workbook->table_name, workbook->sheets_of_table);
  if (!check(workbook_validate_sheet_name(workbook->book, name), error))
    return FALSE;
  workbook->sheet = workbook_add_worksheet(workbook->book, name);
  if (!workbook->sheet)
    return check(LXW_ERROR_CREATING_TMPFILE, error);
  worksheet_freeze_panes(workbook->sheet, 1, 0);
  worksheet_repeat_rows(workbook->sheet, 0, 0);
  worksheet_set_landscape(workbook->sheet);
  worksheet_fit_to_pages(workbook->sheet, 1, 0);
  workbook->next_row = 0;
  for (guint index = 0; index < workbook->columns->len; index++) {
    const Column *column = &g_array_index(workbook->columns, Column, index);
    worksheet_set_column(workbook->sheet, index, index, column->width, NULL);
    WeftCell title = {.text = column->title, .length = strlen(column->title)};
    if (!write_cell(workbook, index, title, workbook->header, error))
      return FALSE;
  }
  workbook->next_row = 1;
  return TRUE;
}

gboolean weft_workbook_add_sheet(WeftWorkbook *workbook, const char *name, const WeftColumn *columns, size_t count,
                                 GError **error) {
  if (count == 0 || count > LXW_COL_MAX)
    return weft_fail(error, "limit/workbook", "a sheet has 1 to %d columns", LXW_COL_MAX);
  if (!*name || !g_utf8_validate(name, -1, NULL))
    return weft_fail(error, "script/error", "a sheet needs a name in UTF-8");
  if (!finish_sheet(workbook, error))
    return FALSE;
  g_array_set_size(workbook->columns, 0);
  for (size_t index = 0; index < count; index++) {
    Column column = {g_strdup(columns[index].title), columns[index].width, g_strdupv((char **)columns[index].choices)};
    g_array_append_val(workbook->columns, column);
  }
  g_free(workbook->table_name);
  workbook->table_name = g_strdup(name);
  workbook->sheets_of_table = 0;
  return start_sheet(workbook, error);
}

gboolean weft_workbook_add_row(WeftWorkbook *workbook, const WeftCell *cells, size_t count, gboolean ruled,
                               GError **error) {
  if (!workbook->sheet || count > workbook->columns->len)
    return weft_fail(error, "script/error", "a row needs a sheet with a column for each of its cells");
  errno = 0;
  if (workbook->next_row == LXW_ROW_MAX && !(finish_sheet(workbook, error) && start_sheet(workbook, error)))
    return FALSE;
  for (size_t index = 0; index < count; index++) {
    if (!write_cell(workbook, index, cells[index], ruled ? workbook->ruled : workbook->plain, error))
      return FALSE;
  }
  workbook->next_row++;
  return check_room(error);
}

/* Closing copies each sheet's rows and then packs them, and overwrites errno on the way. So the room is tried first. */
static gboolean check_room_to_close(lxw_workbook *book, GError **error) {
  errno = 0;
  guint64 needed = SMALL_PARTS;
  lxw_worksheet *sheet;
  LXW_FOREACH_WORKSHEET(sheet, book) {
    if (fflush(sheet->optimize_tmpfile) == 0)
      needed += 2 * (guint64)ftello(sheet->optimize_tmpfile);
  }
  int trial = errno ? -1 : creat(book->filename, 0600);
  if (trial >= 0) {
    int cause = posix_fallocate(trial, 0, (off_t)needed);
    unlink(book->filename);
    close(trial);
    errno = cause;
  }
  return check_room(error);
}

gboolean weft_workbook_close(WeftWorkbook *workbook, GError **error) {
  if (!finish_sheet(workbook, error) || !check_room_to_close(workbook->book, error))
    return FALSE;
  lxw_error status = workbook_close(g_steal_pointer(&workbook->book));
  return check_room(error) && check(status, error);
}
