/* require("weft.flow") */
#include "algorithms/circulation/circulation.h"
#include "lua_modules.h"

#include <lauxlib.h>

enum { MAX_COUNT = 1 << 26, MAX_LEAST = 1 << 20 };
#define MAX_COST ((lua_Integer)1 << 35)

static lua_Integer check_entry(lua_State *L, int argument, uint32_t arc, lua_Integer low, lua_Integer high) {
  int is_integer = 0;
  lua_rawgeti(L, argument, (lua_Integer)arc + 1);
  lua_Integer value = lua_tointegerx(L, -1, &is_integer);
  lua_pop(L, 1);
  luaL_argcheck(L, is_integer && value >= low && value <= high, argument, "an entry is missing or out of range");
  return value;
}

static int circulate(lua_State *L) {
  lua_Integer node_count = luaL_checkinteger(L, 1);
  for (int argument = 2; argument <= 5; argument++)
    luaL_checktype(L, argument, LUA_TTABLE);
  luaL_argcheck(L, node_count >= 0 && node_count <= MAX_COUNT, 1, "out of range");
  luaL_argcheck(L, lua_rawlen(L, 2) <= MAX_COUNT, 2, "too many arcs");
  uint32_t count = lua_rawlen(L, 2);
  WeftCirculationArc *arcs = lua_newuserdatauv(L, count * sizeof(WeftCirculationArc), 0);
  for (uint32_t i = 0; i < count; i++)
    arcs[i] = (WeftCirculationArc){.from = check_entry(L, 2, i, 1, node_count) - 1,
                                   .to = check_entry(L, 3, i, 1, node_count) - 1,
                                   .cost = check_entry(L, 4, i, 0, MAX_COST),
                                   .least = check_entry(L, 5, i, 0, MAX_LEAST)};
  if (!weft_circulation_solve(arcs, count, node_count))
    return 0;
  lua_createtable(L, (int)count, 0);
  for (uint32_t i = 0; i < count; i++) {
    lua_pushinteger(L, arcs[i].flow);
    lua_rawseti(L, -2, (lua_Integer)i + 1);
  }
  return 1;
}

int weft_open_flow(lua_State *L) {
  static const luaL_Reg functions[] = {{"circulate", circulate}, {NULL, NULL}};
  luaL_newlib(L, functions);
  return 1;
}
