/* The memory and time that a script may take. */
#pragma once

#include "script/host.h"

/* A lua_Alloc whose data is the host. */
void *weft_limits_allocate(void *data, void *block, size_t old_size, size_t new_size);

/* For Lua: (script, seconds, bytes). Has no effect once confined. */
int weft_limits_set(lua_State *L);

/* Raises an error if the store has outgrown a limit. Call it after adding to the store. */
void weft_limits_check_store(lua_State *L);

/* The diagnostic for a failed allocation. */
GError *weft_limits_memory_error(const WeftHost *host);
