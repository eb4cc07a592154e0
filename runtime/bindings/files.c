/* require("weft.files"): reading, paths, and what is in reach. */
#include "bindings/streams.h"
#include "lua_modules.h"
#include "model/store/location.h"
#include "script/support.h"

#include <string.h>

static const char *const access_names[] = {"sources", "read", "write", NULL};

static int push_content(lua_State *L, GString *content, GError *error) {
  return content ? weft_push_owned_string(L, content) : weft_raise(L, error);
}

static int read_text(lua_State *L) {
  GError *error = NULL;
  GString *text = weft_input_text(weft_session_of(L)->inputs, weft_check_path(L, 1), &error);
  return push_content(L, text, error);
}

static int read_bytes(lua_State *L) {
  GError *error = NULL;
  GString *bytes =
      weft_input_bytes(weft_session_of(L)->inputs, weft_check_path(L, 1), (size_t)luaL_optinteger(L, 2, -1), &error);
  return push_content(L, bytes, error);
}

static const char *check_reachable(lua_State *L, WeftAccess access) {
  const char *path = weft_check_path(L, 1);
  GError *error = NULL;
  if (!weft_access_check(weft_session_of(L)->reach, path, access, &error))
    weft_raise(L, error);
  return path;
}

/* The bytes of a regular file, which does not thereby count as an input; nil if there is none. */
static int peek(lua_State *L) {
  size_t limit = (size_t)luaL_optinteger(L, 2, -1);
  const char *path = check_reachable(L, WEFT_ACCESS_READ);
  if (!g_file_test(path, G_FILE_TEST_IS_REGULAR))
    return 0;
  GError *error = NULL;
  GMappedFile *file = g_mapped_file_new(path, FALSE, &error);
  if (!file)
    return weft_raise(L, weft_error_locate(error, (WeftPosition){.file = path}));
  weft_scoped(L, file, (GDestroyNotify)g_mapped_file_unref);
  lua_pushlstring(L, g_mapped_file_get_contents(file), MIN(g_mapped_file_get_length(file), limit));
  return 1;
}

/* What is out of a confined script's reach does not exist for it. */
static int file_kind(lua_State *L) {
  const char *path = weft_check_path(L, 1);
  gboolean is_folder = g_file_test(path, G_FILE_TEST_IS_DIR);
  if (!g_file_test(path, G_FILE_TEST_EXISTS) ||
      !weft_access_check(weft_session_of(L)->reach, path, WEFT_ACCESS_SOURCES, NULL)) {
    lua_pushnil(L);
    return 1;
  }
  lua_pushstring(L, is_folder ? "folder" : "file");
  if (!g_file_test(path, G_FILE_TEST_IS_SYMLINK))
    return 1;
  lua_pushboolean(L, TRUE);
  return 2;
}

static int compare_names(const void *a, const void *b) {
  return strcmp(*(char *const *)a, *(char *const *)b);
}

static void push_strings(lua_State *L, const GPtrArray *strings) {
  lua_createtable(L, (int)strings->len, 0);
  for (guint i = 0; i < strings->len; i++) {
    lua_pushstring(L, strings->pdata[i]);
    lua_rawseti(L, -2, i + 1);
  }
  luaL_setmetatable(L, WEFT_ARRAY);
}

static int list_folder(lua_State *L) {
  const char *path = check_reachable(L, WEFT_ACCESS_SOURCES);
  GError *error = NULL;
  GDir *folder = g_dir_open(path, 0, &error);
  if (!folder)
    return weft_raise(L, weft_error_locate(error, (WeftPosition){.file = path}));
  weft_scoped(L, folder, (GDestroyNotify)g_dir_close);
  GPtrArray *names = weft_scoped(L, g_ptr_array_new_with_free_func(g_free), (GDestroyNotify)g_ptr_array_unref);
  for (const char *name; (name = g_dir_read_name(folder));)
    g_ptr_array_add(names, g_strdup(name));
  g_ptr_array_sort(names, compare_names);
  push_strings(L, names);
  return 1;
}

static int temporary_folder(lua_State *L) {
  GError *error = NULL;
  const char *path = weft_scratch_folder(weft_session_of(L)->scratch, &error);
  if (!path)
    return weft_raise(L, error);
  weft_access_grant_scratch(weft_session_of(L)->reach, path);
  lua_pushstring(L, path);
  return 1;
}

static int absolute(lua_State *L) {
  return weft_push_owned(L, g_canonicalize_filename(weft_check_path(L, 1), NULL));
}

static int relative(lua_State *L) {
  const char *given_folder = lua_isnoneornil(L, 2) ? "." : weft_check_path(L, 2);
  const char *path = weft_scoped(L, g_canonicalize_filename(weft_check_path(L, 1), NULL), g_free);
  const char *folder = weft_scoped(L, g_canonicalize_filename(given_folder, NULL), g_free);
  return weft_push_owned(L, weft_path_relative(folder, path));
}

static int real_path(lua_State *L) {
  return weft_push_owned(L, weft_real_path(weft_check_path(L, 1)));
}

static int set_encoding(lua_State *L) {
  GError *error = NULL;
  return weft_input_set_encoding(weft_session_of(L)->inputs, luaL_optstring(L, 1, NULL), &error) ? 0
                                                                                                 : weft_raise(L, error);
}

static int encoding(lua_State *L) {
  lua_pushstring(L, weft_input_encoding(weft_session_of(L)->inputs));
  return 1;
}

static int grant(lua_State *L) {
  weft_access_grant(weft_session_of(L)->reach, weft_check_path(L, 1), luaL_checkoption(L, 2, NULL, access_names));
  return 0;
}

static int confine(lua_State *L) {
  weft_access_confine(weft_session_of(L)->reach);
  return 0;
}

/* ("read" or "write") */
static int record(lua_State *L) {
  push_strings(L, weft_access_record(weft_session_of(L)->reach, luaL_checkoption(L, 1, NULL, access_names)));
  return 1;
}

int weft_open_files(lua_State *L) {
  static const luaL_Reg functions[] = {
      {"read_text", read_text},       {"read_bytes", read_bytes},   {"peek", peek},
      {"file_kind", file_kind},       {"list_folder", list_folder}, {"temporary_folder", temporary_folder},
      {"absolute", absolute},         {"relative", relative},       {"real_path", real_path},
      {"set_encoding", set_encoding}, {"encoding", encoding},       {"grant", grant},
      {"confine", confine},           {"record", record},           {NULL, NULL},
  };
  lua_newtable(L);
  luaL_setfuncs(L, functions, 0);
  luaL_setfuncs(L, weft_stream_functions, 0);
  return 1;
}
