/* require("weft.dialogue") */
#include "base/dialogue.h"

#include "lua_modules.h"
#include "script/support.h"

#include <sys/wait.h>

#define DIALOGUE "weft.Dialogue"

typedef struct {
  WeftDialogue *dialogue;
  GString *answer;
} Box;

static Box *check_running(lua_State *L) {
  Box *box = luaL_checkudata(L, 1, DIALOGUE);
  luaL_argcheck(L, box->dialogue != NULL, 1, "the dialogue has ended");
  return box;
}

static double check_seconds(lua_State *L, int index) {
  double seconds = luaL_checknumber(L, index);
  luaL_argcheck(L, seconds >= 0 && seconds <= 1e9, index, "not a number of seconds");
  return seconds;
}

static int dialogue_ask(lua_State *L) {
  static const char *const causes[] = {
      [WEFT_REPLY_SILENCE] = "silence", [WEFT_REPLY_END] = "end", [WEFT_REPLY_TOO_LONG] = "too long"};
  Box *box = check_running(L);
  size_t length;
  const char *text = luaL_checklstring(L, 2, &length);
  WeftReply reply = weft_dialogue_ask(box->dialogue, text, length, check_seconds(L, 3), box->answer);
  if (reply != WEFT_REPLY_LINE) {
    lua_pushnil(L);
    lua_pushstring(L, causes[reply]);
    return 2;
  }
  char *valid = g_utf8_make_valid(box->answer->str, (gssize)box->answer->len);
  g_string_assign(box->answer, valid);
  g_free(valid);
  lua_pushstring(L, box->answer->str);
  return 1;
}

static int dialogue_finish(lua_State *L) {
  Box *box = check_running(L);
  double seconds = check_seconds(L, 2);
  int status = weft_dialogue_end(g_steal_pointer(&box->dialogue), seconds);
  lua_pushstring(L, WIFEXITED(status) ? "exit" : "signal");
  lua_pushinteger(L, WIFEXITED(status) ? WEXITSTATUS(status) : WTERMSIG(status));
  return 2;
}

static int dialogue_release(lua_State *L) {
  Box *box = luaL_checkudata(L, 1, DIALOGUE);
  if (box->dialogue)
    weft_dialogue_end(g_steal_pointer(&box->dialogue), 0);
  g_string_free(box->answer, TRUE);
  return 0;
}

static int start(lua_State *L) {
  luaL_checktype(L, 1, LUA_TTABLE);
  size_t count = lua_rawlen(L, 1);
  luaL_argcheck(L, count > 0, 1, "no program is named");
  if (weft_is_confined(L))
    return weft_throw(L, "script/confined", "a confined script cannot start programs");
  const char **argv = lua_newuserdatauv(L, (count + 1) * sizeof *argv, 0);
  for (size_t i = 0; i < count; i++) {
    luaL_argcheck(L, lua_rawgeti(L, 1, (lua_Integer)i + 1) == LUA_TSTRING, 1, "an array of strings expected");
    argv[i] = lua_tostring(L, -1);
    lua_pop(L, 1);
  }
  argv[count] = NULL;
  Box *box = weft_push_userdata(L, DIALOGUE, sizeof *box, 0);
  GError *error = NULL;
  box->answer = g_string_new(NULL);
  box->dialogue = weft_dialogue_start((char **)argv, &error);
  if (box->dialogue)
    return 1;
  weft_scoped(L, error, (GDestroyNotify)g_error_free);
  lua_pushnil(L);
  lua_pushstring(L, error->message);
  return 2;
}

int weft_open_dialogue(lua_State *L) {
  static const luaL_Reg methods[] = {{"ask", dialogue_ask}, {"finish", dialogue_finish}, {NULL, NULL}};
  static const luaL_Reg functions[] = {{"start", start}, {NULL, NULL}};
  weft_define_type(L, DIALOGUE, methods, dialogue_release);
  luaL_newlib(L, functions);
  return 1;
}
