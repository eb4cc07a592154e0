/* A parsed class as the tables of runtime/lua/types/bytecode.lua. `scratch` is overwritten. */
#pragma once

#include "algorithms/bytecode/class_file.h"
#include "script/support.h"

void weft_push_class_header(lua_State *L, const WeftClassFile *file, GString *scratch);
void weft_push_class_declarations(lua_State *L, const WeftClassFile *file, GString *scratch);

static inline void set_text(lua_State *L, GString *scratch, const char *key, WeftClassText text) {
  weft_set_string(L, key, text.text ? weft_class_text_decode(text, scratch) : NULL);
}

static inline void set_line(lua_State *L, guint line) {
  if (line > 0)
    weft_set_integer(L, "line", line);
}

/* Pops a value onto the end of the array under it. */
static inline void append(lua_State *L) {
  lua_rawseti(L, -2, (lua_Integer)lua_rawlen(L, -2) + 1);
}
