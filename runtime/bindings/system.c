/* require("weft.system"): programs, the clock, the terminal and digests. */
#include "lua_modules.h"
#include "script/support.h"

#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { SIGNAL_STATUS = 128 };

static void close_file(void *file) {
  fclose(file);
}

/* The program's three streams are files in memory, so no pipe can fill and block. */
static FILE *scoped_memory_file(lua_State *L) {
  FILE *file = fdopen(memfd_create("weft", MFD_CLOEXEC), "w+");
  if (!file)
    weft_throw(L, "system/failure", "too many files are open");
  return weft_scoped(L, file, close_file);
}

static void push_file(lua_State *L, FILE *file) {
  luaL_Buffer text;
  luaL_buffinit(L, &text);
  rewind(file);
  for (size_t size; (size = fread(luaL_prepbuffer(&text), 1, LUAL_BUFFERSIZE, file)) > 0;)
    luaL_addsize(&text, size);
  luaL_pushresult(&text);
}

static void note_waiting(lua_State *L, gboolean begins) {
  const WeftFrontEnd *front_end = &weft_session_of(L)->front_end;
  if (front_end->wait_for_program)
    front_end->wait_for_program(begins);
}

/* Pushes the exit status, the output and the errors. */
static int run_program(lua_State *L, const char *const *argv, const char *folder, const char *input, size_t length) {
  FILE *in = scoped_memory_file(L), *out = scoped_memory_file(L), *errors = scoped_memory_file(L);
  fwrite(input, 1, length, in);
  rewind(in);
  GPid child;
  g_autoptr(GError) error = NULL;
  if (!g_spawn_async_with_fds(folder, (char **)argv, NULL, G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD, NULL, NULL,
                              &child, fileno(in), fileno(out), fileno(errors), &error))
    return weft_raise(L, g_steal_pointer(&error));
  int status = 0;
  note_waiting(L, TRUE);
  waitpid(child, &status, 0);
  note_waiting(L, FALSE);
  lua_pushinteger(L, WIFEXITED(status) ? WEXITSTATUS(status) : SIGNAL_STATUS + WTERMSIG(status));
  push_file(L, out);
  push_file(L, errors);
  return 3;
}

static int spawn(lua_State *L) {
  if (weft_is_confined(L))
    return weft_throw(L, "script/confined", "a script may not start programs, unless --unconfined");
  lua_Integer count = luaL_len(L, 1);
  luaL_argcheck(L, count > 0, 1, "no program is named");
  lua_settop(L, 2);
  size_t length = 0;
  const char *input = lua_istable(L, 2) && lua_getfield(L, 2, "input") ? luaL_checklstring(L, -1, &length) : "";
  const char *folder = lua_istable(L, 2) && lua_getfield(L, 2, "folder") ? weft_check_path(L, -1) : NULL;
  GPtrArray *argv = weft_scoped(L, g_ptr_array_new_with_free_func(g_free), (GDestroyNotify)g_ptr_array_unref);
  for (lua_Integer i = 1; i <= count; i++) {
    lua_geti(L, 1, i);
    g_ptr_array_add(argv, g_strdup(weft_check_path(L, -1)));
    lua_pop(L, 1);
  }
  g_ptr_array_add(argv, NULL);
  return run_program(L, (const char *const *)argv->pdata, folder, input, length);
}

static int graphviz(lua_State *L) {
  static const char *const formats[] = {"svg", "png", "pdf", "plain", "json", NULL};
  size_t length;
  const char *dot = luaL_checklstring(L, 1, &length);
  const char *format = formats[luaL_checkoption(L, 2, "svg", formats)];
  if (weft_is_confined(L))
    return weft_throw(L, "script/confined",
                      "drawing starts Graphviz, and a script may not start programs, unless --unconfined");
  const char *program = weft_scoped(L, g_find_program_in_path("dot"), g_free);
  if (!program) {
    lua_pushliteral(L, "drawing needs Graphviz's 'dot', which is not installed");
    return lua_error(L);
  }
  run_program(L, (const char *const[]){program, "-T", format, NULL}, NULL, dot, length);
  if (lua_tointeger(L, -3) != 0) {
    lua_pushfstring(L, "Graphviz failed: %s", lua_tostring(L, -1));
    return lua_error(L);
  }
  lua_pop(L, 1);
  return 1;
}

static int digest(lua_State *L) {
  size_t length;
  const char *text = luaL_checklstring(L, 1, &length);
  return weft_push_owned(L, g_compute_checksum_for_data(G_CHECKSUM_SHA256, (const guchar *)text, length));
}

static int clock_seconds(lua_State *L) {
  lua_pushnumber(L, (double)g_get_monotonic_time() / G_USEC_PER_SEC);
  return 1;
}

static int columns(lua_State *L) {
  struct winsize size;
  if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col)
    lua_pushinteger(L, size.ws_col);
  else
    lua_pushnil(L);
  return 1;
}

static int width(lua_State *L) {
  size_t length;
  const char *text = luaL_checklstring(L, 1, &length), *end = text + length;
  lua_Integer cells = 0;
  while (text < end) {
    gunichar character = (guchar)*text < 0x80 ? (gunichar)*text : g_utf8_get_char_validated(text, end - text);
    gboolean is_one_byte = character < 0x80 || !g_unichar_validate(character);
    cells += is_one_byte ? 1 : g_unichar_iszerowidth(character) ? 0 : 1 + g_unichar_iswide(character);
    text = is_one_byte ? text + 1 : g_utf8_next_char(text);
  }
  lua_pushinteger(L, cells);
  return 1;
}

static int casefold(lua_State *L) {
  char *valid = g_utf8_make_valid(luaL_checkstring(L, 1), -1), *folded = g_utf8_casefold(valid, -1);
  g_free(valid);
  return weft_push_owned(L, folded);
}

int weft_open_system(lua_State *L) {
  static const luaL_Reg functions[] = {
      {"spawn", spawn},     {"graphviz", graphviz}, {"digest", digest},     {"clock", clock_seconds},
      {"columns", columns}, {"width", width},       {"casefold", casefold}, {NULL, NULL},
  };
  luaL_newlib(L, functions);
  return 1;
}
