/* require("weft.sat") */
#include "algorithms/sat/solver.h"
#include "lua_modules.h"
#include "script/support.h"

#include <lauxlib.h>

#define SOLVER "weft.Solver"

static WeftSat *check_solver(lua_State *L) {
  WeftSat **box = luaL_checkudata(L, 1, SOLVER);
  luaL_argcheck(L, *box != NULL, 1, "the solver is closed");
  return *box;
}

static int check_literal(lua_State *L, const WeftSat *sat, int index) {
  lua_Integer literal = lua_tointeger(L, index);
  luaL_argcheck(L, weft_sat_knows(sat, literal), 2, "not a literal of this solver");
  return (int)literal;
}

/* The array in argument 2, copied to memory that Lua owns. */
static const int *check_literals(lua_State *L, const WeftSat *sat, size_t *count) {
  luaL_checktype(L, 2, LUA_TTABLE);
  *count = lua_rawlen(L, 2);
  int *literals = lua_newuserdatauv(L, *count * sizeof(int), 0);
  for (size_t i = 0; i < *count; i++) {
    lua_rawgeti(L, 2, (lua_Integer)i + 1);
    literals[i] = check_literal(L, sat, -1);
    lua_pop(L, 1);
  }
  return literals;
}

static int solver_variable(lua_State *L) {
  lua_pushinteger(L, weft_sat_variable(check_solver(L)));
  return 1;
}

static int solver_add(lua_State *L) {
  WeftSat *sat = check_solver(L);
  size_t count = 0;
  const int *literals = check_literals(L, sat, &count);
  weft_sat_add(sat, literals, count);
  return 0;
}

static int solver_solve(lua_State *L) {
  WeftSat *sat = check_solver(L);
  size_t count = 0;
  const int *assumptions = lua_isnoneornil(L, 2) ? NULL : check_literals(L, sat, &count);
  lua_pushboolean(L, weft_sat_solve(sat, assumptions, count));
  return 1;
}

static int solver_holds(lua_State *L) {
  const WeftSat *sat = check_solver(L);
  lua_pushboolean(L, weft_sat_holds(sat, check_literal(L, sat, 2)));
  return 1;
}

static int solver_failed(lua_State *L) {
  const WeftSat *sat = check_solver(L);
  lua_pushboolean(L, weft_sat_failed(sat, check_literal(L, sat, 2)));
  return 1;
}

static int solver_free(lua_State *L) {
  WeftSat **box = luaL_checkudata(L, 1, SOLVER);
  g_clear_pointer(box, weft_sat_free);
  return 0;
}

static int solver_new(lua_State *L) {
  WeftSat **box = weft_push_userdata(L, SOLVER, sizeof(WeftSat *), 0);
  *box = weft_sat_new();
  return 1;
}

int weft_open_sat(lua_State *L) {
  static const luaL_Reg methods[] = {
      {"variable", solver_variable}, {"add", solver_add},       {"solve", solver_solve},
      {"holds", solver_holds},       {"failed", solver_failed}, {NULL, NULL},
  };
  static const luaL_Reg functions[] = {{"solver", solver_new}, {NULL, NULL}};
  weft_define_type(L, SOLVER, methods, solver_free);
  luaL_newlib(L, functions);
  return 1;
}
