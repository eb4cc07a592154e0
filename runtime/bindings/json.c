/* require("weft.json") */
#include "lua_modules.h"
#include "script/support.h"

#include <jansson.h>
#include <math.h>
#include <string.h>

#define ARRAY lua_upvalueindex(1)   /* the metatable of arrays */
#define ORDERED lua_upvalueindex(2) /* of objects that list their keys */
#define NULL_VALUE lua_upvalueindex(3)

enum { DEPTH_LIMIT = 2048, SHORT_DIGITS = 15, EXACT_DIGITS = 17 };

static void release(void *json) {
  json_decref(json);
}

static void push_json(lua_State *L, json_t *json, gboolean ordered);

static void push_members(lua_State *L, json_t *json, gboolean ordered) {
  const char *key;
  json_t *member;
  lua_Integer count = 0;
  lua_newtable(L);
  json_object_foreach(json, key, member) {
    push_json(L, member, ordered);
    lua_setfield(L, -2, key);
    if (ordered) {
      lua_pushstring(L, key);
      lua_rawseti(L, -2, ++count);
    }
  }
  if (ordered) {
    lua_pushvalue(L, ORDERED);
    lua_setmetatable(L, -2);
  }
}

static void push_json(lua_State *L, json_t *json, gboolean ordered) {
  luaL_checkstack(L, 3, NULL);
  if (json_is_object(json)) {
    push_members(L, json, ordered);
  } else if (json_is_array(json)) {
    lua_createtable(L, (int)json_array_size(json), 0);
    for (size_t i = 0; i < json_array_size(json); i++) {
      push_json(L, json_array_get(json, i), ordered);
      lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    lua_pushvalue(L, ARRAY);
    lua_setmetatable(L, -2);
  } else if (json_is_string(json)) {
    lua_pushlstring(L, json_string_value(json), json_string_length(json));
  } else if (json_is_integer(json)) {
    lua_pushinteger(L, json_integer_value(json));
  } else if (json_is_real(json)) {
    lua_pushnumber(L, json_real_value(json));
  } else if (json_is_boolean(json)) {
    lua_pushboolean(L, json_is_true(json));
  } else {
    lua_pushvalue(L, NULL_VALUE);
  }
}

static int decode(lua_State *L) {
  size_t length;
  const char *text = luaL_checklstring(L, 1, &length), *path = luaL_optstring(L, 2, NULL);
  gboolean ordered = weft_option_flag(L, 3, "ordered");
  json_error_t problem;
  size_t flags = JSON_DECODE_ANY | JSON_ALLOW_NUL | (weft_option_flag(L, 3, "unique") ? JSON_REJECT_DUPLICATES : 0);
  json_t *json = json_loadb(text, length, flags, &problem);
  GError *error = NULL;
  if (!json &&
      !weft_fail_at(&error, "json/malformed", (WeftPosition){path, MAX(problem.line, 1), MAX(problem.column, 1)},
                    "this is not JSON: %s", problem.text))
    return weft_raise(L, error);
  push_json(L, weft_scoped(L, json, release), ordered);
  return 1;
}

static gboolean has_metatable(lua_State *L, int index, int metatable) {
  if (!lua_getmetatable(L, index))
    return FALSE;
  gboolean same = lua_rawequal(L, -1, metatable);
  lua_pop(L, 1);
  return same;
}

static gboolean is_array(lua_State *L, int index) {
  if (lua_islightuserdata(L, index))
    return TRUE;
  if (has_metatable(L, index, ORDERED))
    return FALSE;
  lua_pushnil(L);
  if (!lua_next(L, index))
    return TRUE;
  lua_pop(L, 2);
  return lua_rawlen(L, index) > 0;
}

static json_t *new_string(lua_State *L, int index) {
  size_t length;
  const char *text = lua_tolstring(L, index, &length);
  json_t *json = json_stringn(text, length);
  g_autofree char *repaired = json ? NULL : g_utf8_make_valid(text, (gssize)length);
  return json ? json : json_string(repaired);
}

static json_t *new_number(lua_State *L, int index, int *digits) {
  char buffer[G_ASCII_DTOSTR_BUF_SIZE];
  double real = lua_tonumber(L, index);
  if (lua_isinteger(L, index))
    return json_integer(lua_tointeger(L, index));
  if (g_ascii_strtod(g_ascii_formatd(buffer, sizeof buffer, "%.15g", real), NULL) != real)
    *digits = EXACT_DIGITS;
  return isfinite(real) ? json_real(real) : json_null();
}

/* A scalar, or an empty container. */
static json_t *new_shell(lua_State *L, int index, int *digits) {
  int type = lua_type(L, index);
  if (type == LUA_TNIL || lua_rawequal(L, index, NULL_VALUE))
    return json_null();
  if (type == LUA_TSTRING)
    return new_string(L, index);
  if (type == LUA_TNUMBER)
    return new_number(L, index, digits);
  if (type == LUA_TBOOLEAN)
    return json_boolean(lua_toboolean(L, index));
  if ((type != LUA_TTABLE && type != LUA_TLIGHTUSERDATA) || weft_to_object(L, index))
    weft_throw(L, "json/unwritable", "JSON cannot hold %s", luaL_tolstring(L, index, NULL));
  return is_array(L, index) ? json_array() : json_object();
}

/* Pushes the keys of the object at `index`, in order. */
static void push_keys(lua_State *L, int index) {
  if (has_metatable(L, index, ORDERED)) {
    lua_pushvalue(L, index);
    return;
  }
  lua_newtable(L);
  lua_getglobal(L, "pairs");
  lua_pushvalue(L, index);
  lua_call(L, 1, 1);
  for (lua_Integer count = 1; lua_pushvalue(L, -1), lua_call(L, 0, 1), !lua_isnil(L, -1); count++)
    lua_rawseti(L, -3, count);
  lua_pop(L, 2);
}

/* Each part joins `json` before it is filled, so that an error leaves nothing unowned. */
static void fill(lua_State *L, int index, json_t *json, int depth, int *digits) {
  if (!json_is_array(json) && !json_is_object(json))
    return;
  if (depth > DEPTH_LIMIT)
    weft_throw(L, "limit/depth", "the value holds itself, or is nested deeper than %d", DEPTH_LIMIT);
  luaL_checkstack(L, 8, NULL);
  int top = lua_gettop(L);
  if (json_is_object(json))
    push_keys(L, index);
  else
    lua_pushvalue(L, index);
  for (lua_Integer i = 1, count = luaL_len(L, top + 1); i <= count; i++, lua_settop(L, top + 1)) {
    lua_geti(L, top + 1, i);
    const char *key = json_is_object(json) ? luaL_tolstring(L, top + 2, NULL) : NULL;
    if (key) {
      lua_pushvalue(L, top + 2);
      lua_rawget(L, index);
    }
    json_t *part = new_shell(L, lua_gettop(L), digits);
    if (key ? json_object_set_new(json, key, part) : json_array_append_new(json, part))
      weft_throw(L, "json/unwritable", "a JSON key must be UTF-8");
    fill(L, lua_gettop(L), part, depth + 1, digits);
  }
  lua_settop(L, top);
}

static int encode(lua_State *L) {
  lua_settop(L, 2);
  size_t flags = JSON_ENCODE_ANY | JSON_COMPACT;
  if (weft_option_flag(L, 2, "indent"))
    flags = JSON_ENCODE_ANY | JSON_INDENT(lua_getfield(L, 2, "indent") == LUA_TNUMBER ? lua_tointeger(L, -1) : 2);
  int digits = SHORT_DIGITS;
  json_t *json = new_shell(L, 1, &digits);
  if (lua_type(L, 1) == LUA_TSTRING) {
    char *text = json_dumps(json, flags);
    json_decref(json);
    return weft_push_owned(L, text);
  }
  fill(L, 1, weft_scoped(L, json, release), 0, &digits);
  return weft_push_owned(L, json_dumps(json, flags | JSON_REAL_PRECISION(digits)));
}

/* (key, value, ...): a nil value leaves its key out. */
static int object(lua_State *L) {
  int arguments = lua_gettop(L), count = 0;
  lua_newtable(L);
  for (int i = 1; i < arguments; i += 2) {
    const char *key = luaL_checkstring(L, i);
    if (lua_isnil(L, i + 1))
      continue;
    lua_pushvalue(L, i);
    lua_rawseti(L, -2, ++count);
    lua_pushvalue(L, i + 1);
    lua_setfield(L, -2, key);
  }
  lua_pushvalue(L, ORDERED);
  lua_setmetatable(L, -2);
  return 1;
}

int weft_open_json(lua_State *L) {
  static const luaL_Reg functions[] = {{"decode", decode}, {"encode", encode}, {"object", object}, {NULL, NULL}};
  lua_newtable(L);
  int module = lua_gettop(L);
  lua_newtable(L);
  lua_pushvalue(L, -1);
  lua_setfield(L, module, "array");
  lua_newtable(L);
  lua_newuserdatauv(L, 0, 0);
  lua_pushvalue(L, -1);
  lua_setfield(L, module, "null");
  luaL_setfuncs(L, functions, 3);
  return 1;
}
