#include "script/support.h"

#include <string.h>

G_STATIC_ASSERT(sizeof(void *) == 8);

typedef struct {
  void *pointer;
  GDestroyNotify release;
} Box;

static G_GNUC_NO_INLINE void collect_or_raise(lua_State *L, const WeftLimits *limits) {
  lua_gc(L, LUA_GCCOLLECT);
  GError *error = NULL;
  if (limits->memory_used > limits->memory && !weft_limits_fail_for_memory(limits, &error))
    weft_raise(L, error);
}

void weft_check_room(lua_State *L, WeftRoom room) {
  const WeftLimits *limits = &weft_session_of(L)->limits;
  if (G_UNLIKELY(limits->memory_used > limits->memory))
    collect_or_raise(L, limits);
  GError *error = NULL;
  if (!weft_store_reserve(weft_store_of(L), room, &error))
    weft_raise(L, error);
}

/* When it is refused memory, Lua collects but runs no finalizer, so garbage that has one would count against the limit.
 * This collects whenever the room has halved. */
static void keep_room(lua_State *L) {
  WeftHost *host = weft_host_of(L);
  const WeftLimits *limits = &host->session->limits;
  if (limits->memory == SIZE_MAX)
    return;
  size_t room = limits->memory - MIN(limits->memory_used, limits->memory);
  host->ample_room = MAX(host->ample_room, room);
  if (room < host->ample_room / 2) {
    lua_gc(L, LUA_GCCOLLECT);
    host->ample_room = 0;
  }
}

void *weft_push_closable(lua_State *L, const char *type, size_t size, const luaL_Reg *functions) {
  keep_room(L);
  void *box = memset(lua_newuserdatauv(L, size, 0), 0, size);
  if (luaL_getmetatable(L, type) == LUA_TNIL) {
    lua_pop(L, 1);
    lua_newtable(L);
    luaL_setfuncs(L, functions, 0);
    weft_set_string(L, "__name", type);
    lua_pushvalue(L, -1);
    lua_setfield(L, -2, "__index");
    /* Last, so that a lack of memory leaves no half of it. */
    lua_pushvalue(L, -1);
    lua_setfield(L, LUA_REGISTRYINDEX, type);
  }
  lua_setmetatable(L, -2);
  return box;
}

static int close_box(lua_State *L) {
  Box *box = lua_touserdata(L, 1);
  g_clear_pointer(&box->pointer, box->release);
  return 0;
}

void *weft_scoped(lua_State *L, void *pointer, GDestroyNotify release) {
  static const luaL_Reg functions[] = {{"__close", close_box}, {"__gc", close_box}, {NULL, NULL}};
  keep_room(L);
  /* An error here would lose `pointer`. */
  WeftLimits *limits = &weft_session_of(L)->limits;
  size_t memory = weft_limits_lift(limits);
  *(Box *)weft_push_closable(L, "weft.Box", sizeof(Box), functions) = (Box){pointer, release};
  lua_toclose(L, -1);
  limits->memory = memory;
  return pointer;
}

GArray *weft_scoped_values(lua_State *L) {
  return weft_scoped(L, g_array_new(FALSE, FALSE, sizeof(WeftValue)), (GDestroyNotify)g_array_unref);
}

void *weft_push_userdata(lua_State *L, const char *type, size_t size, int lender) {
  keep_room(L);
  void *box = memset(lua_newuserdatauv(L, size, 1), 0, size);
  luaL_setmetatable(L, type);
  if (lender) {
    lua_pushvalue(L, lender);
    lua_setiuservalue(L, -2, 1);
  }
  return box;
}

void weft_define_type(lua_State *L, const char *type, const luaL_Reg *methods, lua_CFunction release) {
  luaL_newmetatable(L, type);
  lua_pushcfunction(L, release);
  lua_setfield(L, -2, "__gc");
  lua_pushstring(L, type);
  lua_setfield(L, -2, "__metatable");
  if (methods) {
    lua_newtable(L);
    luaL_setfuncs(L, methods, 0);
    lua_setfield(L, -2, "__index");
  }
  lua_pop(L, 1);
}

/* Lua may refuse the copy, so the host holds the text meanwhile. That costs no allocation, as a box would. */
static int push_and_free(lua_State *L, char *text, size_t length) {
  WeftHost *host = weft_host_of(L);
  g_free(host->being_pushed);
  host->being_pushed = text;
  text ? (void)lua_pushlstring(L, text, length) : lua_pushnil(L);
  g_clear_pointer(&host->being_pushed, g_free);
  return 1;
}

int weft_push_owned(lua_State *L, char *text) {
  return push_and_free(L, text, text ? strlen(text) : 0);
}

int weft_push_owned_string(lua_State *L, GString *text) {
  size_t length = text->len;
  return push_and_free(L, g_string_free(text, FALSE), length);
}

void weft_set_string(lua_State *L, const char *key, const char *value) {
  lua_pushstring(L, value);
  lua_setfield(L, -2, key);
}

void weft_set_integer(lua_State *L, const char *key, lua_Integer value) {
  lua_pushinteger(L, value);
  lua_setfield(L, -2, key);
}

void weft_set_boolean(lua_State *L, const char *key, gboolean value) {
  lua_pushboolean(L, value);
  lua_setfield(L, -2, key);
}

gboolean weft_option_flag(lua_State *L, int index, const char *key) {
  if (!lua_istable(L, index))
    return FALSE;
  lua_getfield(L, index, key);
  gboolean flag = lua_toboolean(L, -1);
  lua_pop(L, 1);
  return flag;
}

const char *weft_check_path(lua_State *L, int index) {
  size_t length;
  const char *path = luaL_checklstring(L, index, &length);
  luaL_argcheck(L, strlen(path) == length, index, "a path cannot hold a NUL character");
  return path;
}

WeftObject weft_check_object(lua_State *L, int index) {
  WeftObject object = weft_to_object(L, index);
  if (!object)
    luaL_argerror(L, index,
                  lua_pushfstring(L, "object expected, got %s",
                                  lua_islightuserdata(L, index) ? "a list" : luaL_typename(L, index)));
  return object;
}

WeftObject weft_check_changeable(lua_State *L, int index) {
  WeftObject object = weft_check_object(L, index);
  WeftStore *store = weft_store_of(L);
  gboolean deleted = weft_object_is_deleted(store, object);
  if (deleted || weft_proxy_uri(store, object))
    luaL_error(L, "%s %s", luaL_tolstring(L, index, NULL), deleted ? "was deleted" : "cannot be changed");
  return object;
}

WeftClass *weft_check_class(lua_State *L, int index) {
  GError *error = NULL;
  WeftClass *class = weft_class_of(weft_store_of(L), weft_check_object(L, index), &error);
  if (!class)
    weft_raise(L, error);
  return class;
}

static lua_Integer raw_integer(lua_State *L, int table, const char *key) {
  lua_pushstring(L, key);
  lua_rawget(L, table);
  lua_Integer value = lua_tointeger(L, -1);
  lua_pop(L, 1);
  return value;
}

WeftModel weft_check_model(lua_State *L, int index) {
  WeftModel model = lua_istable(L, index) ? raw_integer(L, lua_absindex(L, index), "handle") : WEFT_NONE;
  luaL_argexpected(L, weft_model_exists(weft_store_of(L), model), index, "model");
  return model;
}

void weft_push_objects(lua_State *L, const WeftObject *objects, size_t count) {
  lua_createtable(L, (int)count, 0);
  for (size_t i = 0; i < count; i++) {
    weft_push_object(L, objects[i]);
    lua_rawseti(L, -2, (lua_Integer)i + 1);
  }
  luaL_setmetatable(L, WEFT_ARRAY);
}

WeftPosition weft_to_position(lua_State *L, int index) {
  index = lua_absindex(L, index);
  WeftObject object = weft_to_object(L, index);
  if (object)
    return weft_object_position(weft_store_of(L), object);
  if (!lua_istable(L, index))
    return (WeftPosition){.file = lua_type(L, index) == LUA_TSTRING ? lua_tostring(L, index) : NULL};
  lua_pushliteral(L, "file");
  const char *file = lua_rawget(L, index) == LUA_TSTRING ? lua_tostring(L, -1) : NULL;
  lua_pop(L, 1);
  return (WeftPosition){file, raw_integer(L, index, "line"), raw_integer(L, index, "column")};
}

void weft_push_position(lua_State *L, WeftPosition position) {
  if (!position.file) {
    lua_pushnil(L);
    return;
  }
  lua_createtable(L, 0, 3);
  weft_set_string(L, "file", position.file);
  if (position.line) {
    weft_set_integer(L, "line", position.line);
    weft_set_integer(L, "column", MAX(position.column, 1));
  }
}
