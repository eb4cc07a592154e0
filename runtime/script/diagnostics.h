/* Diagnostics in Lua, where one is a table: {id, severity, file, line, column, message}.
 *
 * What is raised is its text, as with Lua's own errors, so that pcall and error work as they do anywhere. The record of
 * the latest is kept beside it, and weft_protected_call() finds it again.
 *
 * A chunk of the user's is named `@path`, a built-in one `=path`. Only the first kind is ever blamed. */
#pragma once

#include "base/error.h"

#include <lauxlib.h>

/* Comes before all else here. */
void weft_define_diagnostic(lua_State *L);

/* Frees `error` and raises it. If it has no place, it gets the line of the user's script that is running. */
int weft_raise(lua_State *L, GError *error);

/* The same in one call. For a mistake in the use of the API, luaL_error() will do. */
int weft_throw(lua_State *L, const char *id, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* As lua_pcall(), but any error is left on the stack as a diagnostic. */
gboolean weft_protected_call(lua_State *L, int arguments, int results);

/* Lent by the diagnostic at `index`. */
WeftDiagnostic weft_check_diagnostic(lua_State *L, int index);

/* Prints the diagnostic on top. */
void weft_report(lua_State *L);

/* Raises the diagnostic on top. */
int weft_raise_again(lua_State *L);

/* The innermost running line of a user's script, from stack level `level` outwards; no file if there is none. */
WeftPosition weft_script_position(lua_State *L, int level);

extern const luaL_Reg weft_diagnostic_functions[];
