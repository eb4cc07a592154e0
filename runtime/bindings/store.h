/* The parts of require("weft.store"), which the `weft` module builds on. */
#pragma once

#include "model/store/values.h"
#include "script/support.h"

/* conversion.c: between Lua values and the store's. */
void weft_push_value(lua_State *L, const WeftFeature *feature, WeftValue value);
void weft_push_feature(lua_State *L, WeftObject object, const WeftFeature *feature);
WeftValue weft_check_value(lua_State *L, int index, WeftObject holder, const WeftFeature *feature);
WeftText weft_check_text(lua_State *L, int index);
void weft_assign_feature(lua_State *L, WeftObject object, WeftFeature *feature, int index);

/* The feature named by the string at `index`. */
WeftFeature *weft_check_feature(lua_State *L, WeftObject object, int index);

/* lists.c: the metamethods of a live list at index 1. */
int weft_list_get(lua_State *L, WeftObject holder, WeftFeature *feature);
int weft_list_set(lua_State *L, WeftObject holder, WeftFeature *feature);
int weft_list_length(lua_State *L);

/* Each adds functions to the module table on top. */
void weft_open_lists(lua_State *L);
void weft_open_members(lua_State *L);
extern const luaL_Reg weft_object_functions[], weft_model_functions[], weft_xmi_functions[];

/* objects.c: weft.class_of, which is the method eClass too. */
int weft_class_of_object(lua_State *L);

/* methods.c: what every object answers to. */
extern const luaL_Reg weft_object_methods[];

/* Pushes a function that the `weft` module has put in the module's `hooks`. */
void weft_push_hook(lua_State *L, const char *name);
