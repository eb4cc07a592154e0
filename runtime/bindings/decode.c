/* require("weft.decode"): the encodings in which one file holds another. */
#include "lua_modules.h"
#include "script/support.h"

#include <libdeflate.h>

static int base64(lua_State *L) {
  size_t length;
  const char *text = luaL_checklstring(L, 1, &length);
  luaL_Buffer buffer;
  guchar *bytes = (guchar *)luaL_buffinitsize(L, &buffer, length / 4 * 3 + 3);
  gint state = 0;
  guint pending = 0;
  luaL_pushresultsize(&buffer, g_base64_decode_step(text, length, bytes, &state, &pending));
  return 1;
}

static void free_inflater(void *inflater) {
  libdeflate_free_decompressor(inflater);
}

/* The stream does not tell its size, so the room for it grows until it fits. */
static int deflated(lua_State *L) {
  size_t length, size = 0;
  const char *packed = luaL_checklstring(L, 1, &length);
  lua_Integer limit = luaL_checkinteger(L, 2);
  luaL_argcheck(L, limit >= 0, 2, "the limit is negative");
  struct libdeflate_decompressor *inflater = weft_scoped(L, libdeflate_alloc_decompressor(), free_inflater);
  if (!inflater)
    return weft_throw(L, "limit/memory", "not enough memory");
  for (size_t room = MIN(8 * length + 64, (size_t)limit);; room = MIN(2 * room, (size_t)limit)) {
    char *bytes = lua_newuserdatauv(L, room, 0);
    enum libdeflate_result result = libdeflate_deflate_decompress(inflater, packed, length, bytes, room, &size);
    if (result == LIBDEFLATE_SUCCESS) {
      lua_pushlstring(L, bytes, size);
      return 1;
    }
    if (result != LIBDEFLATE_INSUFFICIENT_SPACE || room == (size_t)limit) {
      lua_pushnil(L);
      lua_pushstring(L, result == LIBDEFLATE_INSUFFICIENT_SPACE ? "limit" : "corrupt");
      return 2;
    }
    lua_pop(L, 1);
  }
}

static int recoded(lua_State *L) {
  size_t length;
  const char *bytes = luaL_checklstring(L, 1, &length), *from = luaL_checkstring(L, 2), *to = luaL_checkstring(L, 3);
  gsize size = 0;
  char *result = g_convert(bytes, (gssize)length, to, from, NULL, &size, NULL);
  if (!result)
    return 0;
  lua_pushlstring(L, weft_scoped(L, result, g_free), size);
  return 1;
}

int weft_open_decode(lua_State *L) {
  static const luaL_Reg functions[] = {{"base64", base64}, {"deflated", deflated}, {"recoded", recoded}, {NULL, NULL}};
  luaL_newlib(L, functions);
  return 1;
}
