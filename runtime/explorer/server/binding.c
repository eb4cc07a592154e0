/* require("weft.server"): the explorer's server and workers. runtime/lua/types/server.lua describes it. */
#include "explorer/server/server.h"

#include "explorer/server/guard.h"
#include "explorer/server/worker.h"
#include "lua_modules.h"
#include "script/support.h"

#include <errno.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

/* Calls the function under its arguments, and writes the string that it returns. */
static gboolean write_result(lua_State *L, int arguments, FILE *result) {
  if (!weft_protected_call(L, arguments, 1)) {
    weft_report(L);
    return FALSE;
  }
  size_t length = 0;
  const char *text = lua_tolstring(L, -1, &length);
  return !text || fwrite(text, 1, length, result) == length;
}

static gboolean answer_call(void *L, const WeftCall *call, FILE *result) {
  lua_getfield(L, 1, "answer");
  lua_pushstring(L, call->name);
  lua_pushlstring(L, call->body, call->length);
  lua_pushstring(L, call->folder);
  return write_result(L, 3, result);
}

static void add_pages(lua_State *L, WeftServer *server) {
  lua_getfield(L, 1, "pages");
  luaL_checktype(L, -1, LUA_TTABLE);
  for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 3)) {
    lua_getfield(L, -1, "type");
    lua_getfield(L, -2, "body");
    size_t length;
    const char *body = luaL_checklstring(L, -1, &length);
    weft_server_add_page(server, luaL_checkstring(L, -4), luaL_checkstring(L, -2), body, length);
  }
}

static int serve(lua_State *L) {
  luaL_checktype(L, 1, LUA_TTABLE);
  lua_getfield(L, 1, "port");
  lua_getfield(L, 1, "token");
  GError *error = NULL;
  WeftServer *server = weft_server_new((int)luaL_optinteger(L, -2, 0), luaL_checkstring(L, -1), &error);
  if (!server)
    return weft_raise(L, error);
  weft_scoped(L, server, (GDestroyNotify)weft_server_free);
  add_pages(L, server);
  lua_getfield(L, 1, "ready");
  lua_pushinteger(L, weft_server_port(server));
  lua_call(L, 1, 0);
  weft_server_run(server, answer_call, L);
  return 0;
}

static gboolean call_first_argument(void *L, FILE *result) {
  lua_pushvalue(L, 1);
  return write_result(L, 0, result);
}

static int isolated(lua_State *L) {
  GError *error = NULL;
  WeftWorker *worker = weft_worker_start(call_first_argument, L, &error);
  if (!worker)
    return weft_raise(L, error);
  weft_scoped(L, worker, (GDestroyNotify)weft_worker_free);
  weft_worker_poll(worker, TRUE);
  GString *result = weft_worker_result(worker);
  if (result)
    weft_push_owned_string(L, result);
  else
    lua_pushnil(L);
  return 1 + weft_push_owned_string(L, weft_worker_log(worker));
}

static int token(lua_State *L) {
  return weft_push_owned(L, weft_guard_token());
}

/* Ctrl-C in the terminal must not close the browser. */
static void leave_terminal(G_GNUC_UNUSED void *data) {
  setsid();
}

static int browse(lua_State *L) {
  const char *argv[] = {"xdg-open", luaL_checkstring(L, 1), NULL};
  GSpawnFlags flags = G_SPAWN_SEARCH_PATH | G_SPAWN_STDOUT_TO_DEV_NULL | G_SPAWN_STDERR_TO_DEV_NULL;
  lua_pushboolean(L, g_spawn_async(NULL, (char **)argv, NULL, flags, leave_terminal, NULL, NULL, NULL));
  return 1;
}

static int substitute(lua_State *L) {
  weft_input_substitute(weft_session_of(L)->inputs, weft_check_path(L, 1), weft_check_path(L, 2));
  return 0;
}

static int to_base64(lua_State *L) {
  size_t length;
  const char *bytes = luaL_checklstring(L, 1, &length);
  return weft_push_owned(L, g_base64_encode((const guchar *)bytes, length));
}

static int state_folder(lua_State *L) {
  const char *path = weft_scoped(L, g_build_filename(g_get_user_state_dir(), "weft", "explorer", NULL), g_free);
  if (g_mkdir_with_parents(path, S_IRWXU) != 0 || chmod(path, S_IRWXU) != 0)
    return weft_throw(L, "file/unwritable", "cannot make the folder %s: %s", path, g_strerror(errno));
  lua_pushstring(L, path);
  return 1;
}

static int age_and_size(lua_State *L) {
  struct stat status;
  gboolean exists = stat(weft_check_path(L, 1), &status) == 0;
  lua_pushinteger(L, exists ? time(NULL) - status.st_mtime : 0);
  lua_pushinteger(L, exists ? status.st_size : 0);
  return 2;
}

static int unless_confined(lua_State *L) {
  if (weft_is_confined(L))
    return weft_throw(L, "script/confined", "a script may not use weft.server, unless --unconfined");
  return lua_tocfunction(L, lua_upvalueindex(1))(L);
}

int weft_open_server(lua_State *L) {
  static const luaL_Reg functions[] = {
      {"serve", serve},
      {"isolated", isolated},
      {"token", token},
      {"browse", browse},
      {"substitute", substitute},
      {"to_base64", to_base64},
      {"state_folder", state_folder},
      {"age_and_size", age_and_size},
  };
  lua_newtable(L);
  for (size_t i = 0; i < G_N_ELEMENTS(functions); i++) {
    lua_pushcfunction(L, functions[i].func);
    lua_pushcclosure(L, unless_confined, 1);
    lua_setfield(L, -2, functions[i].name);
  }
  return 1;
}
