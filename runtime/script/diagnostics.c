#include "script/diagnostics.h"

#include "base/suggest.h"
#include "script/support.h"

#include <string.h>

#define DIAGNOSTIC "weft.Diagnostic"
#define RAISED "weft.raised"
#define RAISED_TEXT "weft.raised_text"

enum { LEVELS_SEARCHED = 200 };

static gboolean is_users(const char *source) {
  return *source == '@';
}

static gboolean is_outside_library(const char *source) {
  return is_users(source) || (*source == '=' && !g_str_has_prefix(source, "=runtime/lua/"));
}

static gboolean find_frame(lua_State *L, int level, gboolean (*wanted)(const char *source), lua_Debug *frame) {
  for (; level < LEVELS_SEARCHED && lua_getstack(L, level, frame); level++)
    if (lua_getinfo(L, "Sl", frame) && frame->currentline > 0 && wanted(frame->source))
      return TRUE;
  return FALSE;
}

static WeftPosition position_of(const lua_Debug *frame) {
  return (WeftPosition){frame->source + 1, frame->currentline, 1};
}

WeftPosition weft_script_position(lua_State *L, int level) {
  lua_Debug frame;
  return find_frame(L, level, is_users, &frame) ? position_of(&frame) : (WeftPosition){0};
}

/* What follows the `chunk:line: ` that Lua puts before a message, if the chunk is this frame's. */
static const char *after_lua_prefix(const char *message, const lua_Debug *frame, unsigned *line) {
  size_t length = strlen(frame->short_src);
  if (strncmp(message, frame->short_src, length) != 0 || message[length] != ':')
    return NULL;
  char *end;
  unsigned number = g_ascii_strtoull(message + length + 1, &end, 10);
  if (!number || !g_str_has_prefix(end, ": "))
    return NULL;
  *line = number;
  return end + 2;
}

static const char *string_field(lua_State *L, int index, const char *key) {
  index = lua_absindex(L, index);
  lua_pushstring(L, key);
  const char *text = lua_rawget(L, index) == LUA_TSTRING ? lua_tostring(L, -1) : "";
  lua_pop(L, 1);
  return text;
}

static gboolean is_diagnostic(lua_State *L, int index) {
  if (!lua_getmetatable(L, index))
    return FALSE;
  luaL_getmetatable(L, DIAGNOSTIC);
  gboolean is_one = lua_rawequal(L, -1, -2);
  lua_pop(L, 2);
  return is_one && lua_istable(L, index);
}

WeftDiagnostic weft_check_diagnostic(lua_State *L, int index) {
  luaL_argexpected(L, is_diagnostic(L, index), index, "diagnostic");
  /* Naming a field may allocate, and this is called where no error can be raised. */
  WeftLimits *limits = &weft_session_of(L)->limits;
  size_t memory = weft_limits_lift(limits);
  WeftDiagnostic diagnostic = {string_field(L, index, "id"), g_str_equal(string_field(L, index, "severity"), "warning"),
                               weft_to_position(L, index), string_field(L, index, "message")};
  limits->memory = memory;
  return diagnostic;
}

void weft_report(lua_State *L) {
  WeftDiagnostic diagnostic = weft_check_diagnostic(L, -1);
  weft_session_report(weft_session_of(L), &diagnostic);
}

static int diagnostic_text(lua_State *L) {
  WeftDiagnostic diagnostic = weft_check_diagnostic(L, 1);
  return weft_push_owned(L, weft_diagnostic_text(&diagnostic));
}

void weft_define_diagnostic(lua_State *L) {
  luaL_newmetatable(L, DIAGNOSTIC);
  lua_pushcfunction(L, diagnostic_text);
  lua_setfield(L, -2, "__tostring");
  lua_pop(L, 1);
}

static int push_diagnostic(lua_State *L, WeftDiagnostic diagnostic) {
  if (diagnostic.position.file)
    weft_push_position(L, diagnostic.position);
  else
    lua_newtable(L);
  weft_set_string(L, "id", diagnostic.id);
  weft_set_string(L, "severity", diagnostic.is_warning ? "warning" : "error");
  weft_set_string(L, "message", diagnostic.message);
  luaL_setmetatable(L, DIAGNOSTIC);
  return 1;
}

/* Pushes the text of the diagnostic on top, and notes that the two belong together. */
static void push_raised_text(lua_State *L) {
  lua_pushvalue(L, -1);
  lua_setfield(L, LUA_REGISTRYINDEX, RAISED);
  luaL_tolstring(L, -1, NULL);
  lua_pushvalue(L, -1);
  lua_setfield(L, LUA_REGISTRYINDEX, RAISED_TEXT);
}

int weft_raise_again(lua_State *L) {
  push_raised_text(L);
  return lua_error(L);
}

static WeftDiagnostic placed(lua_State *L, WeftDiagnostic diagnostic) {
  if (!diagnostic.position.file)
    diagnostic.position = weft_script_position(L, 0);
  return diagnostic;
}

int weft_raise(lua_State *L, GError *error) {
  weft_scoped(L, error, (GDestroyNotify)g_error_free);
  push_diagnostic(L, placed(L, weft_error_diagnostic(error)));
  return weft_raise_again(L);
}

int weft_throw(lua_State *L, const char *id, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  char *message = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  weft_push_owned(L, message);
  push_diagnostic(L, placed(L, (WeftDiagnostic){.id = id, .message = lua_tostring(L, -1)}));
  return weft_raise_again(L);
}

/* A fault in built-in code has a line of its own, which would tell a user nothing. */
static int push_fault_in_frame(lua_State *L, int level, const lua_Debug *frame, unsigned line, const char *cause) {
  WeftPosition position = {frame->source + 1, line, 1};
  if (!is_users(frame->source))
    position = weft_script_position(L, level);
  if (is_users(frame->source) || (position.file && !is_outside_library(frame->source)))
    return push_diagnostic(L, (WeftDiagnostic){"script/error", FALSE, position, cause});
  const char *message = lua_pushfstring(L, "Weft did not expect this: %s; WEFT_TRACEBACK=1 shows where", cause);
  return push_diagnostic(L, (WeftDiagnostic){"internal/fault", FALSE, position, message});
}

/* A script may raise an earlier diagnostic again by its text alone, which is not to get a second place. */
static int push_from_text(lua_State *L, const char *text) {
  enum { FILE_NAME = 1, LINE, COLUMN, MESSAGE };
  char **parts = g_regex_split_simple("^([^\\n]*?)(?::(\\d+):(\\d+))?: error: (.*)", text, G_REGEX_RAW | G_REGEX_DOTALL,
                                      G_REGEX_MATCH_DEFAULT);
  WeftDiagnostic diagnostic = placed(L, (WeftDiagnostic){.id = "script/error", .message = text});
  if (g_strv_length(parts) > MESSAGE) {
    diagnostic.position = (WeftPosition){parts[FILE_NAME], g_ascii_strtoull(parts[LINE], NULL, 10),
                                         g_ascii_strtoull(parts[COLUMN], NULL, 10)};
    diagnostic.message = parts[MESSAGE];
  }
  weft_scoped(L, parts, (GDestroyNotify)g_strfreev);
  return push_diagnostic(L, diagnostic);
}

/* Pushes the diagnostic for the error at index 1. */
static int push_for_error(lua_State *L) {
  if (is_diagnostic(L, 1))
    return push_diagnostic(L, weft_check_diagnostic(L, 1));
  const char *text = luaL_tolstring(L, 1, NULL);
  const char *latest = string_field(L, LUA_REGISTRYINDEX, RAISED_TEXT);
  if (*latest && g_str_equal(text, latest))
    return lua_getfield(L, LUA_REGISTRYINDEX, RAISED);
  lua_Debug frame;
  for (int level = 0; level < LEVELS_SEARCHED && lua_getstack(L, level, &frame); level++) {
    lua_getinfo(L, "Sl", &frame);
    unsigned line;
    const char *cause = after_lua_prefix(text, &frame, &line);
    /* On its way out of a coroutine, a text gets a place put in front. */
    if (cause && *latest && g_str_equal(cause, latest))
      return lua_getfield(L, LUA_REGISTRYINDEX, RAISED);
    if (cause)
      return push_fault_in_frame(L, level, &frame, line, cause);
  }
  return push_from_text(L, text);
}

static int handle_error(lua_State *L) {
  push_for_error(L);
  const char *message = string_field(L, -1, "message");
  if (g_getenv("WEFT_TRACEBACK") && !strstr(message, "\nstack traceback:")) {
    luaL_traceback(L, L, message, 1);
    lua_setfield(L, -2, "message");
  }
  return 1;
}

gboolean weft_protected_call(lua_State *L, int arguments, int results) {
  int handler = lua_gettop(L) - arguments;
  lua_pushcfunction(L, handle_error);
  lua_insert(L, handler);
  int status = lua_pcall(L, arguments, results, handler);
  lua_remove(L, handler);
  if (status == LUA_OK || status == LUA_ERRRUN)
    return status == LUA_OK;
  WeftLimits *limits = &weft_session_of(L)->limits;
  g_autoptr(GError) error = NULL;
  if (status == LUA_ERRMEM)
    weft_limits_fail_for_memory(limits, &error);
  else
    weft_fail(&error, "script/error", "%s", lua_tostring(L, -1));
  size_t memory = weft_limits_lift(limits);
  lua_pop(L, 1);
  push_diagnostic(L, weft_error_diagnostic(error));
  limits->memory = memory;
  return FALSE;
}

/* Formats the arguments from `first` on as string.format does; a format alone is taken as it stands. */
static const char *format_arguments(lua_State *L, int first) {
  luaL_checkstring(L, first);
  if (lua_gettop(L) > first) {
    lua_getfield(L, first, "format");
    lua_insert(L, first);
    lua_call(L, lua_gettop(L) - first, 1);
  }
  return luaL_checkstring(L, first);
}

/* Pushes the diagnostic of the arguments: (id, where, format, ...), or one that is made already. */
static int push_from_arguments(lua_State *L, gboolean is_warning) {
  if (is_diagnostic(L, 1))
    return push_diagnostic(L, weft_check_diagnostic(L, 1));
  const char *id = luaL_checkstring(L, 1), *message = format_arguments(L, 3);
  return push_diagnostic(L, placed(L, (WeftDiagnostic){id, is_warning, weft_to_position(L, 2), message}));
}

static int script_diagnostic(lua_State *L) {
  return push_from_arguments(L, FALSE);
}

static int script_raise(lua_State *L) {
  push_from_arguments(L, FALSE);
  return weft_raise_again(L);
}

static int script_report(lua_State *L) {
  push_from_arguments(L, TRUE);
  weft_report(L);
  return 0;
}

static int script_diagnostic_line(lua_State *L) {
  WeftDiagnostic diagnostic = weft_check_diagnostic(L, 1);
  return weft_push_owned(L, weft_session_render(weft_session_of(L), &diagnostic));
}

static int call_with_id(lua_State *L, lua_CFunction function, const char *id) {
  luaL_checkstring(L, 2);
  lua_pushstring(L, id);
  lua_insert(L, 1);
  return function(L);
}

static int script_fail(lua_State *L) {
  return call_with_id(L, script_raise, "script/failure");
}

static int script_warn(lua_State *L) {
  return call_with_id(L, script_report, "script/warning");
}

static int script_log(lua_State *L) {
  const char *line = format_arguments(L, 1);
  fflush(stdout);
  fprintf(stderr, "%s\n", line);
  return 0;
}

static int script_progress(lua_State *L) {
  const WeftFrontEnd *front_end = &weft_session_of(L)->front_end;
  if (front_end->show_progress)
    front_end->show_progress(luaL_optstring(L, 1, ""));
  return 0;
}

static int script_catch(lua_State *L) {
  luaL_checkany(L, 1);
  gboolean succeeded = weft_protected_call(L, lua_gettop(L) - 1, LUA_MULTRET);
  luaL_checkstack(L, 3, NULL);
  lua_pushboolean(L, succeeded);
  lua_insert(L, 1);
  return lua_gettop(L);
}

/* As `catch`, with no warning reported meanwhile. */
static int script_quietly(lua_State *L) {
  luaL_checkany(L, 1);
  WeftSession *session = weft_session_of(L);
  gboolean was_quiet = session->is_quiet;
  session->is_quiet = TRUE;
  gboolean succeeded = weft_protected_call(L, lua_gettop(L) - 1, 1);
  session->is_quiet = was_quiet;
  lua_pushboolean(L, succeeded);
  lua_insert(L, 1);
  return 2;
}

static int script_try(lua_State *L) {
  script_catch(L);
  if (!lua_toboolean(L, 1)) {
    push_raised_text(L);
    lua_replace(L, 2);
  }
  return lua_gettop(L);
}

static int script_caller(lua_State *L) {
  lua_Debug frame;
  if (!find_frame(L, 1, is_outside_library, &frame))
    return 0;
  weft_push_position(L, position_of(&frame));
  lua_pushboolean(L, !is_users(frame.source));
  lua_setfield(L, -2, "built_in");
  return 1;
}

static int script_suggest(lua_State *L) {
  const char *name = luaL_checkstring(L, 1);
  lua_Integer count = luaL_len(L, 2);
  GPtrArray *candidates = weft_scoped(L, g_ptr_array_new_with_free_func(g_free), (GDestroyNotify)g_ptr_array_unref);
  for (lua_Integer i = 1; i <= count; i++) {
    if (lua_geti(L, 2, i) == LUA_TSTRING)
      g_ptr_array_add(candidates, g_strdup(lua_tostring(L, -1)));
    lua_pop(L, 1);
  }
  return weft_push_owned(L, weft_suggest(name, candidates));
}

const luaL_Reg weft_diagnostic_functions[] = {
    {"diagnostic", script_diagnostic},
    {"diagnostic_line", script_diagnostic_line},
    {"raise", script_raise},
    {"report", script_report},
    {"fail", script_fail},
    {"warn", script_warn},
    {"log", script_log},
    {"progress", script_progress},
    {"catch", script_catch},
    {"quietly", script_quietly},
    {"try", script_try},
    {"caller", script_caller},
    {"suggest", script_suggest},
    {NULL, NULL},
};
