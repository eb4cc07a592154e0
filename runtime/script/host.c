#include "script/host.h"

#include "lua_modules.h"
#include "script/builtins.h"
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
  if (weft_is_confined(L))
    return weft_throw(L, "script/confined", "the script is confined");
  lua_newtable(L);
  for (size_t i = 0; i < G_N_ELEMENTS(libraries); i++) {
    luaL_requiref(L, libraries[i].name, libraries[i].func, 0);
    lua_setfield(L, -2, libraries[i].name);
  }
  return 1;
}

/* (script, seconds, bytes). Has no effect once confined. */
static int host_set_limits(lua_State *L) {
  const char *script = luaL_checkstring(L, 1);
  double seconds = luaL_checknumber(L, 2);
  lua_Integer bytes = luaL_checkinteger(L, 3);
  GError *error = NULL;
  if (weft_is_confined(L) || weft_limits_set(weft_session_of(L), script, seconds, (size_t)MAX(bytes, 0), &error))
    return 0;
  return weft_raise(L, error);
}

static int host_set_diagnostic_style(lua_State *L) {
  static const char *const names[] = {
      [WEFT_STYLE_TEXT] = "text", [WEFT_STYLE_IDS] = "ids", [WEFT_STYLE_JSON] = "json", NULL};
  weft_session_of(L)->style = luaL_checkoption(L, 1, NULL, names);
  return 0;
}

int weft_open_host(lua_State *L) {
  static const luaL_Reg functions[] = {
      {"builtin", host_builtin},
      {"builtin_chunk", host_builtin_chunk},
      {"builtins", host_builtins},
      {"system_libraries", host_system_libraries},
      {"set_limits", host_set_limits},
      {"set_diagnostic_style", host_set_diagnostic_style},
      {NULL, NULL},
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
  weft_define_diagnostic(L);
  open_libraries(L);
  push_builtin_chunk(L, "runtime/lua/weft/environment.lua");
  lua_newtable(L);
  luaL_setfuncs(L, modules, 0);
  lua_call(L, 1, 0);
  lua_call(L, 1, 1); /* entry(data) */
  return 1;
}

static void *allocate(void *data, void *block, size_t old_size, size_t new_size) {
  WeftHost *host = data;
  WeftLimits *limits = &host->session->limits;
  size_t held = block ? old_size : 0;
  if (!weft_limits_allow(limits, held, new_size))
    return NULL;
  void *resized = NULL;
  if (new_size)
    resized = block ? realloc(block, weft_block_room(new_size)) : weft_block_cache_take(&host->blocks, new_size);
  else
    weft_block_cache_give(&host->blocks, block, old_size);
  if (resized || !new_size)
    weft_limits_charge(limits, held, new_size);
  return resized;
}

/* The hook stays, so a script that catches the error gets it again at its next instruction. */
static void stop_script(lua_State *L, G_GNUC_UNUSED lua_Debug *event) {
  WeftHost *host = weft_host_of(L);
  const WeftLimits *limits = &host->session->limits;
  WeftPosition line = weft_script_position(L, 0);
  if (!host->stop)
    weft_fail_at(&host->stop, "limit/time", line.file ? line : (WeftPosition){.file = limits->program}, "%s",
                 limits->time_message);
  weft_raise(L, g_error_copy(host->stop));
}

static void interrupt_script(void *state) {
  lua_sethook(state, stop_script, LUA_MASKCOUNT, 1);
}

WeftHost *weft_host_new(WeftSession *session) {
  WeftHost *host = g_new(WeftHost, 1);
  *host = (WeftHost){.session = session, .store = weft_store_new(session)};
  host->state = lua_newstate(allocate, host);
  if (!host->state)
    g_error("out of memory");
  *(WeftHost **)lua_getextraspace(host->state) = host;
  host->interrupt = (WeftInterrupt){interrupt_script, host->state};
  weft_limits_swap_interrupt(&session->limits, &host->interrupt);
  return host;
}

void weft_host_free(WeftHost *host) {
  weft_limits_swap_interrupt(&host->session->limits, NULL);
  lua_close(host->state);
  weft_block_cache_clear(&host->blocks);
  weft_store_free(host->store);
  g_clear_error(&host->stop);
  g_free(host->being_pushed);
  g_free(host);
}

int weft_host_run(WeftHost *host, lua_CFunction entry, void *data) {
  lua_State *L = host->state;
  lua_pushcfunction(L, start);
  lua_pushcfunction(L, entry);
  lua_pushlightuserdata(L, data);
  if (weft_protected_call(L, 2, 1))
    return (int)lua_tointeger(L, -1);
  weft_report(L);
  /* All that is left is to free, and the limit is not to be reported twice. */
  if (host->session->limits.time_is_up)
    *host->session->limits.last_words = '\0';
  return WEFT_STATUS_ERROR;
}
