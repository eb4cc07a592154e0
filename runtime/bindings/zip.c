/* require("weft.zip") */
#include "base/error.h"
#include "files/zip/archive.h"
#include "lua_modules.h"
#include "script/support.h"

#define ARCHIVE "weft.Archive"

/* Its user value is the Lua string that holds its bytes. */
typedef struct {
  WeftArchive *archive;
  char *path;
  GBytes *content; /* of the entry last read */
  guint64 unpacked;
} Archive;

static Archive *check_archive(lua_State *L) {
  Archive *self = luaL_checkudata(L, 1, ARCHIVE);
  luaL_argcheck(L, self->archive != NULL, 1, "the archive is closed");
  return self;
}

static int archive_names(lua_State *L) {
  const WeftArchive *archive = check_archive(L)->archive;
  int count = (int)weft_archive_count(archive);
  lua_createtable(L, count, 0);
  for (int entry = 0; entry < count; entry++) {
    lua_pushstring(L, weft_archive_name(archive, entry));
    lua_rawseti(L, -2, entry + 1);
  }
  return 1;
}

static int archive_read(lua_State *L) {
  Archive *self = check_archive(L);
  const char *name = luaL_checkstring(L, 2);
  guint entry;
  if (!weft_archive_find(self->archive, name, &entry))
    return 0;
  WeftPosition position = {.file = lua_pushfstring(L, "%s!/%s", self->path, name)};
  GError *error = NULL;
  self->unpacked += MIN(weft_archive_size(self->archive, entry), WEFT_ARCHIVE_ENTRY_LIMIT);
  if (self->unpacked > WEFT_UNPACKED_LIMIT)
    weft_fail(&error, "limit/archive", "with this entry the archive unpacks past the limit of %u MiB",
              (guint)(WEFT_UNPACKED_LIMIT >> 20));
  g_bytes_unref(self->content);
  self->content = error ? NULL : weft_archive_read(self->archive, entry, WEFT_ARCHIVE_ENTRY_LIMIT, &error);
  if (!self->content)
    return weft_raise(L, weft_error_locate(error, position));
  lua_pushlstring(L, g_bytes_get_data(self->content, NULL), g_bytes_get_size(self->content));
  g_clear_pointer(&self->content, g_bytes_unref);
  return 1;
}

static int archive_free(lua_State *L) {
  Archive *self = luaL_checkudata(L, 1, ARCHIVE);
  g_clear_pointer(&self->archive, weft_archive_free);
  g_clear_pointer(&self->path, g_free);
  g_clear_pointer(&self->content, g_bytes_unref);
  return 0;
}

static int archive_open(lua_State *L) {
  size_t size;
  const char *data = luaL_checklstring(L, 1, &size), *path = luaL_checkstring(L, 2);
  Archive *self = weft_push_userdata(L, ARCHIVE, sizeof *self, 1);
  self->path = g_strdup(path);
  GError *error = NULL;
  GBytes *bytes = g_bytes_new_static(data, size);
  self->archive = weft_archive_open(bytes, &error);
  g_bytes_unref(bytes);
  return self->archive ? 1 : weft_raise(L, weft_error_locate(error, (WeftPosition){.file = path}));
}

static int archive_pack(lua_State *L) {
  luaL_checktype(L, 1, LUA_TTABLE);
  size_t count = lua_rawlen(L, 1);
  luaL_argcheck(L, count > 0, 1, "an archive needs a file");
  WeftArchiveFile *files = weft_scoped(L, g_new(WeftArchiveFile, count), g_free);
  for (size_t index = 0; index < count; index++) {
    /* Read raw, and never converted, so that the argument keeps each string alive. */
    luaL_argcheck(L, lua_rawgeti(L, 1, (lua_Integer)index + 1) == LUA_TTABLE, 1, "a file is {name, content}");
    luaL_argcheck(L, lua_rawgeti(L, -1, 1) == LUA_TSTRING && lua_rawgeti(L, -2, 2) == LUA_TSTRING, 1,
                  "a file is {name, content}");
    files[index].name = lua_tostring(L, -2);
    files[index].content = lua_tolstring(L, -1, &files[index].size);
    lua_pop(L, 3);
  }
  GError *error = NULL;
  GString *bytes = weft_archive_pack(files, count, &error);
  return bytes ? weft_push_owned_string(L, bytes) : weft_raise(L, error);
}

int weft_open_zip(lua_State *L) {
  static const luaL_Reg methods[] = {{"names", archive_names}, {"read", archive_read}, {NULL, NULL}};
  static const luaL_Reg functions[] = {{"open", archive_open}, {"pack", archive_pack}, {NULL, NULL}};
  weft_define_type(L, ARCHIVE, methods, archive_free);
  luaL_newlib(L, functions);
  return 1;
}
