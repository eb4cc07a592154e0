/* require("weft.javascript"). MuJS gives a script no files, processes or network; this bounds its memory and time. */
#include "lua_modules.h"
#include "script/support.h"

#include <glib.h>
#include <lauxlib.h>
#include <malloc.h>
#include <mujs.h>

#define ENGINE "weft.JavaScript"

enum { MAX_BYTES = 64 << 20, MAX_SECONDS = 2, MAX_ARGUMENTS = 16 };

typedef struct {
  js_State *state;
  size_t bytes;
  WeftSession *session;
  WeftAlarm alarm;
  const char *last_words;
} Engine;

/* MuJS cannot be interrupted. */
static void give_up(void *data) {
  const Engine *engine = data;
  weft_session_abandon(engine->session, engine->last_words);
}

/* 0 seconds switch it off. */
static void set_alarm(Engine *engine, double seconds, const char *last_words) {
  engine->last_words = last_words;
  weft_alarm_set(&engine->alarm, seconds, 0);
}

static void *allocate(void *context, void *block, int size) {
  Engine *engine = context;
  size_t others = engine->bytes - malloc_usable_size(block);
  WeftLimits *limits = &engine->session->limits;
  if (size < 0 || (size > 0 && others + size > MAX_BYTES) || !weft_limits_allow(limits, engine->bytes, others + size))
    return NULL;
  block = g_realloc(block, size);
  weft_limits_charge(limits, engine->bytes, others + malloc_usable_size(block));
  engine->bytes = others + malloc_usable_size(block);
  return block;
}

static void host_evaluate(js_State *J) {
  js_loadstring(J, "script", js_tostring(J, 1));
  js_pushundefined(J);
  js_call(J, 0);
}

static void host_represent(js_State *J) {
  js_repr(J, 1);
}

static js_State *check_state(lua_State *L) {
  const Engine *engine = luaL_checkudata(L, 1, ENGINE);
  luaL_argcheck(L, engine->state != NULL, 1, "the engine is closed");
  return engine->state;
}

/* Moves the text of a result or an error from one stack to the other. */
static int push_outcome(lua_State *L, js_State *J, int failed) {
  char *text = g_strdup(js_trystring(J, -1, "an error without a text"));
  js_pop(J, 1);
  set_alarm(lua_touserdata(L, 1), 0, NULL);
  lua_pushboolean(L, !failed);
  return 1 + weft_push_owned(L, text);
}

static int engine_parses(lua_State *L) {
  js_State *J = check_state(L);
  return push_outcome(L, J, js_ploadstring(J, "script", luaL_checkstring(L, 2)));
}

static int call_driver(lua_State *L, js_State *J, int count) {
  if (js_try(J))
    return 1;
  js_getregistry(J, "driver");
  js_pushundefined(J);
  for (int i = 0; i < count; i++)
    js_pushstring(J, lua_tostring(L, 3 + i));
  js_call(J, count);
  js_endtry(J);
  return 0;
}

static int engine_call(lua_State *L) {
  js_State *J = check_state(L);
  int count = lua_gettop(L) - 2;
  luaL_argcheck(L, count <= MAX_ARGUMENTS, 3, "too many arguments");
  for (int i = 0; i < count; i++)
    luaL_checkstring(L, 3 + i);
  /* MuJS collects by the number of objects, whatever their size. */
  if (((const Engine *)lua_touserdata(L, 1))->bytes > MAX_BYTES / 2)
    js_gc(J, 0);
  set_alarm(lua_touserdata(L, 1), MAX_SECONDS, luaL_checkstring(L, 2));
  return push_outcome(L, J, call_driver(L, J, count));
}

static int engine_free(lua_State *L) {
  Engine *engine = luaL_checkudata(L, 1, ENGINE);
  g_clear_pointer(&engine->state, js_freestate);
  weft_alarm_clear(&engine->alarm);
  return 0;
}

static int install_driver(js_State *J, const char *source) {
  if (js_try(J))
    return 1;
  js_loadstring(J, "driver", source);
  js_pushundefined(J);
  js_call(J, 0);
  js_pushglobal(J);
  js_newcfunction(J, host_evaluate, "evaluate", 1);
  js_newcfunction(J, host_represent, "represent", 1);
  js_call(J, 2);
  js_setregistry(J, "driver");
  js_endtry(J);
  return 0;
}

static int engine_new(lua_State *L) {
  const char *source = luaL_checkstring(L, 1);
  Engine *engine = weft_push_userdata(L, ENGINE, sizeof *engine, 0);
  engine->session = weft_session_of(L);
  GError *error = NULL;
  if (!weft_alarm_init(&engine->alarm, give_up, engine, &error))
    return weft_raise(L, error);
  engine->state = js_newstate(allocate, engine, 0);
  if (!engine->state)
    return weft_throw(L, "limit/memory", "JavaScript cannot be started");
  WeftDiagnostic endless = {.id = "limit/time", .message = "the JavaScript driver does not end"};
  weft_push_owned(L, weft_session_render(engine->session, &endless));
  set_alarm(engine, MAX_SECONDS, lua_tostring(L, -1));
  const char *cause = install_driver(engine->state, source) ? js_trystring(engine->state, -1, "an error") : NULL;
  set_alarm(engine, 0, NULL);
  lua_pop(L, 1);
  return cause ? luaL_error(L, "%s", cause) : 1;
}

int weft_open_javascript(lua_State *L) {
  static const luaL_Reg methods[] = {{"parses", engine_parses}, {"call", engine_call}, {NULL, NULL}};
  static const luaL_Reg functions[] = {{"engine", engine_new}, {NULL, NULL}};
  weft_define_type(L, ENGINE, methods, engine_free);
  luaL_newlib(L, functions);
  return 1;
}
