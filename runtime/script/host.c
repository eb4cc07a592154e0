#include "script/host.h"

#include "base/access.h"
#include "lua_modules.h"
#include "script/builtins.h"
#include "script/diagnostics.h"
#include "script/limits.h"
#include "script/pairs.h"
#include "script/support.h"

#include <lualib.h>
#include <stdlib.h>
#include <string.h>

int luaopen_lpeg(lua_State *L);

static int compare_builtin(const void *name, const void *builtin) {
  return strcmp(name, ((const WeftBuiltin *)builtin)->name);
}

static const WeftBuiltin *find_builtin(const char *name) {
  return bsearch(name, weft_builtins, weft_builtin_count, sizeof(WeftBuiltin), compare_builtin);
}

static int host_builtin(lua_State *L) {
  const WeftBuiltin *builtin = find_builtin(luaL_checkstring(L, 1));
  if (!builtin)
    return 0;
  lua_pushlstring(L, builtin->text, builtin->length);
  return 1;
}

/* Pushes the main function of a built-in Lua file, if there is one. */
static int push_builtin_chunk(lua_State *L, const char *name) {
  const WeftBuiltin *builtin = find_builtin(name);
  if (!builtin || !builtin->bytecode_length)
    return 0;
  return luaL_loadbufferx(L, builtin->bytecode, builtin->bytecode_length, name, "b") == LUA_OK ? 1 : lua_error(L);
}

static int host_builtin_chunk(lua_State *L) {
  return push_builtin_chunk(L, luaL_checkstring(L, 1));
}

static int host_builtins(lua_State *L) {
  lua_createtable(L, (int)weft_builtin_count, 0);
  for (size_t i = 0; i < weft_builtin_count; i++) {
    lua_pushstring(L, weft_builtins[i].name);
    lua_rawseti(L, -2, (lua_Integer)i + 1);
  }
  return 1;
}

/* Returns the standard libraries that a confined script must not have. */
static int host_system_libraries(lua_State *L) {
  static const luaL_Reg libraries[] = {{"io", luaopen_io}, {"os", luaopen_os}, {"package", luaopen_package}};
  if (weft_access_is_confined())
    return weft_throw(L, "script/confined", "the script is confined");
  lua_newtable(L);
  for (size_t i = 0; i < G_N_ELEMENTS(libraries); i++) {
    luaL_requiref(L, libraries[i].name, libraries[i].func, 0);
    lua_setfield(L, -2, libraries[i].name);
  }
  return 1;
}

int weft_open_host(lua_State *L) {
  static const luaL_Reg functions[] = {
      {"builtin", host_builtin},       {"builtin_chunk", host_builtin_chunk},
      {"builtins", host_builtins},     {"system_libraries", host_system_libraries},
      {"set_limits", weft_limits_set}, {NULL, NULL},
  };
  lua_newtable(L);
  luaL_setfuncs(L, functions, 0);
  luaL_setfuncs(L, weft_diagnostic_functions, 0);
  weft_set_string(L, "version", WEFT_VERSION);
  return 1;
}

static void open_libraries(lua_State *L) {
  static const luaL_Reg libraries[] = {
      {LUA_GNAME, luaopen_base},  {"coroutine", luaopen_coroutine}, {"table", luaopen_table},
      {"string", luaopen_string}, {"math", luaopen_math},           {"utf8", luaopen_utf8},
  };
  for (size_t i = 0; i < G_N_ELEMENTS(libraries); i++) {
    luaL_requiref(L, libraries[i].name, libraries[i].func, 1);
    lua_pop(L, 1);
  }
  lua_register(L, "pairs", weft_ordered_pairs);
}

static int start(lua_State *L) {
  static const luaL_Reg modules[] = {WEFT_LUA_MODULES{"lpeg", luaopen_lpeg}, {NULL, NULL}};
  open_libraries(L);
  push_builtin_chunk(L, "runtime/lua/weft/environment.lua");
  lua_newtable(L);
  luaL_setfuncs(L, modules, 0);
  lua_call(L, 1, 0);
  lua_call(L, 1, 1); /* entry(data) */
  return 1;
}

WeftHost *weft_host_new(void) {
  WeftHost *host = g_new(WeftHost, 1);
  *host = (WeftHost){.store = weft_store_new(), .memory_limit = SIZE_MAX};
  host->state = lua_newstate(weft_limits_allocate, host);
  if (!host->state)
    g_error("out of memory");
  *(WeftHost **)lua_getextraspace(host->state) = host;
  return host;
}

void weft_host_free(WeftHost *host) {
  lua_close(host->state);
  weft_spares_clear(&host->spares);
  weft_store_free(host->store);
  g_free(host->script);
  g_free(host);
}

int weft_host_run(WeftHost *host, lua_CFunction entry, void *data) {
  lua_State *L = host->state;
  lua_pushcfunction(L, start);
  lua_pushcfunction(L, entry);
  lua_pushlightuserdata(L, data);
  if (weft_protected_call(L, 2, 1))
    return (int)lua_tointeger(L, -1);
  WeftDiagnostic diagnostic = weft_check_diagnostic(L, -1);
  weft_report(&diagnostic);
  return WEFT_STATUS_ERROR;
}
