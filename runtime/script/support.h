/* What bindings share. A Lua error unwinds by longjmp and skips g_autoptr, so memory that is held across a call that
 * may raise goes in weft_scoped(). Under a limit on memory, any call that allocates may raise, even lua_pushstring().
 *
 * An object is a light userdata that holds its index. A live list is the same, with its feature in the upper half. */
#pragma once

#include "model/store/classes.h"
#include "script/diagnostics.h"
#include "script/host.h"

#include <lauxlib.h>

/* Registry names: the metatable of arrays with list methods, and the models by handle. */
#define WEFT_ARRAY "weft.Array"
#define WEFT_MODELS "weft.models"

static inline WeftStore *weft_store_of(lua_State *L) {
  return weft_host_of(L)->store;
}

static inline WeftSession *weft_session_of(lua_State *L) {
  return weft_host_of(L)->session;
}

static inline gboolean weft_is_confined(lua_State *L) {
  return weft_access_is_confined(weft_session_of(L)->reach);
}

/* Reserves room in the store, and raises an error if there is none or the script is past its memory. */
void weft_check_room(lua_State *L, WeftRoom room);

/* Pushes a box that calls `release` on `pointer` when the running C function ends, by an error too. Leave the box
 * where it is on the stack. Returns `pointer`. If Lua cannot close the box, as in a coroutine that has failed or for
 * want of memory, the collector does. */
void *weft_scoped(lua_State *L, void *pointer, GDestroyNotify release);

/* An empty array of WeftValue, scoped likewise. */
GArray *weft_scoped_values(lua_State *L);

/* Pushes a zeroed userdata. Its metatable is made on first use: it holds `functions`, and is its own index. So scripts
 * can call its __close and __gc, which must bear that. */
void *weft_push_closable(lua_State *L, const char *type, size_t size, const luaL_Reg *functions);

/* A type of userdata whose metatable scripts cannot reach, so that `release` runs once. `methods` may be NULL. */
void weft_define_type(lua_State *L, const char *type, const luaL_Reg *methods, lua_CFunction release);

/* Pushes a zeroed userdata of a defined type. It keeps the value at the index `lender` alive, unless that is 0. */
void *weft_push_userdata(lua_State *L, const char *type, size_t size, int lender);

/* Each pushes the text, frees it, and returns 1. A NULL `text` is nil. */
int weft_push_owned(lua_State *L, char *text);
int weft_push_owned_string(lua_State *L, GString *text);

/* Set a field of the table on top. A NULL string sets nothing. */
void weft_set_string(lua_State *L, const char *key, const char *value);
void weft_set_integer(lua_State *L, const char *key, lua_Integer value);
void weft_set_boolean(lua_State *L, const char *key, gboolean value);

/* A field of an optional table of options. */
gboolean weft_option_flag(lua_State *L, int index, const char *key);

/* A string argument without NUL, fit for the file system. */
const char *weft_check_path(lua_State *L, int index);

/* nil for WEFT_NONE and WEFT_NULL. */
static inline void weft_push_object(lua_State *L, WeftObject object) {
  if (object > WEFT_NULL)
    lua_pushlightuserdata(L, GUINT_TO_POINTER(object));
  else
    lua_pushnil(L);
}

static inline void weft_push_list(lua_State *L, WeftObject holder, const WeftFeature *feature) {
  lua_pushlightuserdata(L, (void *)(((uintptr_t)feature->id + 1) << 32 | holder));
}

/* WEFT_NONE for any other value. */
static inline WeftObject weft_to_object(lua_State *L, int index) {
  uintptr_t bits = lua_islightuserdata(L, index) ? (uintptr_t)lua_touserdata(L, index) : 0;
  return bits >> 32 ? WEFT_NONE : (WeftObject)bits;
}

/* Splits a light userdata into its object and, for a list, its feature. */
static inline WeftFeature *weft_unpack(const WeftStore *store, const void *userdata, WeftObject *object) {
  uintptr_t bits = (uintptr_t)userdata;
  *object = (WeftObject)bits;
  return bits >> 32 ? weft_feature_by_id(store, (bits >> 32) - 1) : NULL;
}

/* The feature of a live list, or NULL for any other value. */
static inline WeftFeature *weft_to_list(lua_State *L, int index, WeftObject *holder) {
  return weft_unpack(weft_store_of(L), lua_islightuserdata(L, index) ? lua_touserdata(L, index) : NULL, holder);
}

WeftObject weft_check_object(lua_State *L, int index);

/* Refuses a deleted object and a proxy too. */
WeftObject weft_check_changeable(lua_State *L, int index);

/* The class that the EClass at `index` defines. */
WeftClass *weft_check_class(lua_State *L, int index);

/* A weft.Model. */
WeftModel weft_check_model(lua_State *L, int index);

/* Pushes an array with list methods. */
void weft_push_objects(lua_State *L, const WeftObject *objects, size_t count);

/* The place of an object, a {file, line, column} table or a path. Its file lives as long as that value. */
WeftPosition weft_to_position(lua_State *L, int index);

/* nil if it has no file. */
void weft_push_position(lua_State *L, WeftPosition position);
