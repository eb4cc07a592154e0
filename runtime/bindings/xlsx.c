/* require("weft.xlsx"): workbooks of tables. */
#include "bindings/streams.h"
#include "files/xlsx/workbook.h"
#include "lua_modules.h"
#include "script/support.h"

#define WORKBOOK "weft.Workbook"

enum { DEFAULT_WIDTH = 12 };

typedef struct {
  WeftWorkbook *workbook; /* NULL once written or discarded */
  char *path;
  GArray *cells; /* of the current row */
} Handle;

static Handle *check_open(lua_State *L) {
  Handle *handle = luaL_checkudata(L, 1, WORKBOOK);
  luaL_argcheck(L, handle->workbook, 1, "the workbook is closed");
  return handle;
}

/* Pushes the field, whose place on the stack keeps its text alive. */
static int push_raw_field(lua_State *L, int table, const char *key) {
  lua_pushstring(L, key);
  return lua_rawget(L, table);
}

static const char *const *check_choices(lua_State *L, int table) {
  lua_Integer count = (lua_Integer)lua_rawlen(L, table);
  const char **choices = lua_newuserdatauv(L, (count + 1) * sizeof *choices, 0);
  for (lua_Integer i = 0; i < count; i++) {
    luaL_checkstack(L, 1, "too many choices");
    luaL_argcheck(L, lua_rawgeti(L, table, i + 1) == LUA_TSTRING, 3, "a choice must be a string");
    choices[i] = lua_tostring(L, -1);
  }
  choices[count] = NULL;
  return choices;
}

static WeftColumn check_column(lua_State *L, int table) {
  luaL_argcheck(L, push_raw_field(L, table, "title") == LUA_TSTRING, 3, "a column needs a title");
  WeftColumn column = {.title = lua_tostring(L, -1)};
  column.width = push_raw_field(L, table, "width") == LUA_TNUMBER ? lua_tonumber(L, -1) : DEFAULT_WIDTH;
  column.choices = push_raw_field(L, table, "choices") == LUA_TTABLE ? check_choices(L, lua_gettop(L)) : NULL;
  return column;
}

static int add_sheet(lua_State *L) {
  const char *name = luaL_checkstring(L, 2);
  luaL_checktype(L, 3, LUA_TTABLE);
  size_t count = lua_rawlen(L, 3);
  WeftColumn *columns = lua_newuserdatauv(L, count * sizeof *columns, 0);
  for (size_t i = 0; i < count; i++) {
    luaL_checkstack(L, LUA_MINSTACK, "too many columns");
    luaL_argcheck(L, lua_rawgeti(L, 3, (lua_Integer)i + 1) == LUA_TTABLE, 3, "a column must be a table");
    columns[i] = check_column(L, lua_gettop(L));
  }
  GError *error = NULL;
  return weft_workbook_add_sheet(check_open(L)->workbook, name, columns, count, &error) ? 0 : weft_raise(L, error);
}

static int add_row(lua_State *L) {
  const Handle *handle = check_open(L);
  luaL_checktype(L, 2, LUA_TTABLE);
  GArray *cells = g_array_set_size(handle->cells, 0);
  for (lua_Integer i = 1, count = (lua_Integer)lua_rawlen(L, 2); i <= count; i++) {
    WeftCell cell = {0};
    int type = lua_rawgeti(L, 2, i);
    luaL_argcheck(L, type == LUA_TSTRING || type == LUA_TNUMBER, 2, "a cell must be a string or a number");
    if (type == LUA_TSTRING)
      cell.text = lua_tolstring(L, -1, &cell.length);
    else
      cell.number = lua_tonumber(L, -1);
    g_array_append_val(cells, cell);
    lua_pop(L, 1);
  }
  GError *error = NULL;
  if (!weft_workbook_add_row(handle->workbook, (WeftCell *)cells->data, cells->len, lua_toboolean(L, 3), &error))
    return weft_raise(L, error);
  return 0;
}

static int discard(lua_State *L) {
  Handle *handle = luaL_checkudata(L, 1, WORKBOOK);
  g_clear_pointer(&handle->workbook, weft_workbook_free);
  g_clear_pointer(&handle->path, g_free);
  g_clear_pointer(&handle->cells, g_array_unref);
  return 0;
}

static int write_workbook(lua_State *L) {
  const Handle *handle = check_open(L);
  FILE *stream = weft_check_stream(L, 2);
  GError *error = NULL;
  gboolean closed = weft_workbook_close(handle->workbook, &error);
  GMappedFile *file = closed ? g_mapped_file_new(handle->path, FALSE, &error) : NULL;
  discard(L);
  if (!file)
    return weft_raise(L, error);
  fwrite(g_mapped_file_get_contents(file), 1, g_mapped_file_get_length(file), stream);
  g_mapped_file_unref(file);
  return 0;
}

static int new_workbook(lua_State *L) {
  static const luaL_Reg methods[] = {
      {"sheet", add_sheet}, {"row", add_row},     {"write", write_workbook},
      {"__gc", discard},    {"__close", discard}, {NULL, NULL},
  };
  Handle *handle = weft_push_closable(L, WORKBOOK, sizeof *handle, methods);
  GError *error = NULL;
  const char *folder = weft_scratch_folder(weft_session_of(L)->scratch, &error);
  if (!folder)
    return weft_raise(L, error);
  handle->path = g_build_filename(folder, "workbook.xlsx", NULL);
  handle->cells = g_array_new(FALSE, FALSE, sizeof(WeftCell));
  handle->workbook = weft_workbook_new(handle->path, folder, &error);
  return handle->workbook ? 1 : weft_raise(L, error);
}

int weft_open_xlsx(lua_State *L) {
  static const luaL_Reg functions[] = {{"workbook", new_workbook}, {NULL, NULL}};
  luaL_newlib(L, functions);
  return 1;
}
