/* Runs a Lua file that can have memory run out at any allocation. ../test_units.py runs it under each build. */
#include "script/support.h"

typedef struct {
  lua_Alloc allocate;
  WeftHost *host;
  lua_Integer left;
} Countdown;

static void *count_down(void *data, void *block, size_t old_size, size_t new_size) {
  Countdown *countdown = data;
  WeftLimits *limits = &countdown->host->session->limits;
  gboolean is_lifted = limits->memory == SIZE_MAX;
  if (new_size > (block ? old_size : 0) && !is_lifted && countdown->left-- == 0)
    limits->memory = 0;
  return countdown->allocate(countdown->host, block, old_size, new_size);
}

/* (allocations, job). Returns whether the job wanted more than so many, whether it succeeded, and what it gave. */
static int ration(lua_State *L) {
  WeftLimits *limits = &weft_session_of(L)->limits;
  size_t memory = limits->memory;
  Countdown countdown = {lua_getallocf(L, NULL), weft_host_of(L), luaL_checkinteger(L, 1)};
  lua_setallocf(L, count_down, &countdown);
  gboolean succeeded = weft_protected_call(L, 0, 1);
  lua_setallocf(L, countdown.allocate, countdown.host);
  limits->memory = memory;
  lua_pushboolean(L, countdown.left < 0);
  lua_pushboolean(L, succeeded);
  lua_pushvalue(L, -3);
  return 3;
}

static int run_file(lua_State *L) {
  const char *path = lua_touserdata(L, 1);
  weft_limits_set(weft_session_of(L), path, 0, 1 << 30, NULL);
  if (luaL_loadfile(L, path) != LUA_OK)
    return lua_error(L);
  lua_pushcfunction(L, ration);
  lua_call(L, 1, 0);
  return 0;
}

int main(G_GNUC_UNUSED int argc, char **argv) {
  g_autoptr(WeftSession) session = weft_session_new((WeftFrontEnd){0});
  g_autoptr(WeftHost) host = weft_host_new(session);
  return weft_host_run(host, run_file, argv[1]);
}
