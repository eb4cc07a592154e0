/* require("weft.libxslt"): what weft/xslt.lua stands on. */
#include "files/xslt/transform.h"
#include "lua_modules.h"
#include "script/support.h"

enum { STYLESHEET_PATH = 1, STYLESHEET_BYTES, INPUT_PATH, INPUT_BYTES, PARAMETERS, OUTPUT };

static WeftXsltDocument check_document(lua_State *L, int path_index, int bytes_index) {
  size_t length = 0;
  const char *path = weft_check_path(L, path_index), *text = luaL_optlstring(L, bytes_index, NULL, &length);
  GBytes *bytes = text ? weft_scoped(L, g_bytes_new_static(text, length), (GDestroyNotify)g_bytes_unref) : NULL;
  return (WeftXsltDocument){path, bytes};
}

static const char **check_parameters(lua_State *L) {
  luaL_checktype(L, PARAMETERS, LUA_TTABLE);
  lua_Integer count = (lua_Integer)lua_rawlen(L, PARAMETERS);
  luaL_argcheck(L, count % 2 == 0, PARAMETERS, "a name lacks its value");
  GPtrArray *words = weft_scoped(L, g_ptr_array_new_with_free_func(g_free), (GDestroyNotify)g_ptr_array_unref);
  for (lua_Integer i = 1; i <= count; i++) {
    lua_rawgeti(L, PARAMETERS, i);
    g_ptr_array_add(words, g_utf8_make_valid(luaL_checkstring(L, -1), -1));
    lua_pop(L, 1);
  }
  g_ptr_array_add(words, NULL);
  return (const char **)words->pdata;
}

static int transform(lua_State *L) {
  lua_settop(L, OUTPUT);
  WeftXsltJob job = {
      .output = lua_isnil(L, OUTPUT) ? NULL : weft_check_path(L, OUTPUT),
      .session = weft_session_of(L),
  };
  job.stylesheet = check_document(L, STYLESHEET_PATH, STYLESHEET_BYTES);
  job.input = check_document(L, INPUT_PATH, INPUT_BYTES);
  job.parameters = check_parameters(L);
  GError *error = NULL;
  GBytes *result = weft_xslt_transform(&job, &error);
  if (!result)
    return weft_raise(L, error);
  weft_scoped(L, result, (GDestroyNotify)g_bytes_unref);
  lua_pushlstring(L, g_bytes_get_data(result, NULL), g_bytes_get_size(result));
  return 1;
}

int weft_open_libxslt(lua_State *L) {
  static const luaL_Reg functions[] = {{"transform", transform}, {NULL, NULL}};
  luaL_newlib(L, functions);
  return 1;
}
