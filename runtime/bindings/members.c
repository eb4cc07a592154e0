/* `object.name`: the metatable of objects and live lists.
 *
 * What a name means for a class is worked out once and kept in MEMBERS[class id][name]: a feature's id, a method, or a
 * table that holds the function of a derived feature. DEFINITIONS has the same shape, for what scripts have defined.
 * In front of that, the host finds a stored feature by the address of its name, which is alive as a key of MEMBERS. */
#include "bindings/store.h"

#include <string.h>

#define MEMBERS lua_upvalueindex(1)
#define DEFINITIONS lua_upvalueindex(2)
#define METHODS lua_upvalueindex(3)

enum { OBJECT = 1, NAME, VALUE };
enum { INTERNED_LENGTH = 40 }; /* longer strings of one content may have several addresses */

static WeftRecentFeature *recent_feature(lua_State *L, const WeftClass *class, const void *name) {
  return &weft_host_of(L)->recent_features[((uintptr_t)name / 16 + class->id * 61) % WEFT_RECENT_FEATURES];
}

/* Pushes table[class id], which it makes if need be. */
static void push_class_table(lua_State *L, int table, const WeftClass *class) {
  if (lua_rawgeti(L, table, class->id + 1) != LUA_TNIL)
    return;
  lua_pop(L, 1);
  lua_newtable(L);
  lua_pushvalue(L, -1);
  lua_rawseti(L, table, class->id + 1);
}

static int push_entry(lua_State *L, int table, const WeftClass *class) {
  push_class_table(L, table, class);
  lua_pushvalue(L, NAME);
  int type = lua_rawget(L, -2);
  lua_remove(L, -2);
  return type;
}

/* Pushes the most specific definition, if there is one. */
static gboolean push_definition(lua_State *L, const WeftClass *class) {
  const WeftClass *best = NULL;
  for (guint i = 0; i < class->ancestors->len; i++) {
    const WeftClass *ancestor = class->ancestors->pdata[i];
    if (push_entry(L, DEFINITIONS, ancestor) != LUA_TNIL && (!best || weft_class_is_a(ancestor, best)))
      best = ancestor;
    lua_pop(L, 1);
  }
  return best && push_entry(L, DEFINITIONS, best) != LUA_TNIL;
}

static void supply_definitions(lua_State *L, const WeftClass *class) {
  for (guint i = 0; i < class->ancestors->len; i++) {
    weft_push_hook(L, "supply_definitions");
    weft_push_object(L, ((const WeftClass *)class->ancestors->pdata[i])->package);
    lua_call(L, 1, 0);
  }
}

static void add_keys(lua_State *L, int table, GPtrArray *names) {
  table = lua_absindex(L, table);
  for (lua_pushnil(L); lua_next(L, table); lua_pop(L, 1))
    g_ptr_array_add(names, (char *)lua_tostring(L, -2));
}

static int fail_unknown(lua_State *L, const WeftClass *class) {
  GPtrArray *names = weft_scoped(L, g_ptr_array_new(), (GDestroyNotify)g_ptr_array_unref);
  add_keys(L, METHODS, names);
  for (guint i = 0; i < class->ancestors->len; i++) {
    push_class_table(L, DEFINITIONS, class->ancestors->pdata[i]);
    add_keys(L, -1, names);
    lua_pop(L, 1);
  }
  g_ptr_array_add(names, NULL);
  GError *error = NULL;
  weft_class_fail_feature(class, lua_tostring(L, NAME), (const char *const *)names->pdata, &error);
  return weft_raise(L, error);
}

/* Metamodels mark some computed features as transient only. */
static gboolean can_be_defined(const WeftFeature *feature) {
  return feature->derived || (feature->transient && !feature->container);
}

static void push_new_member(lua_State *L, const WeftClass *class) {
  if (lua_type(L, NAME) != LUA_TSTRING)
    luaL_error(L, "%s is one object, not a list", luaL_tolstring(L, OBJECT, NULL));
  const WeftFeature *feature = weft_class_feature(class, lua_tostring(L, NAME));
  if (!feature) {
    lua_pushvalue(L, NAME);
    if (lua_rawget(L, METHODS) != LUA_TNIL)
      return;
    lua_pop(L, 1);
  }
  if (!feature || can_be_defined(feature)) {
    supply_definitions(L, class);
    if (push_definition(L, class))
      return;
  }
  if (feature)
    lua_pushinteger(L, feature->id);
  else
    fail_unknown(L, class);
}

static int push_member(lua_State *L, const WeftClass *class) {
  if (lua_rawgeti(L, MEMBERS, class->id + 1) != LUA_TNIL) {
    lua_pushvalue(L, NAME);
    int type = lua_rawget(L, -2);
    if (type != LUA_TNIL)
      return type;
  }
  push_new_member(L, class);
  push_class_table(L, MEMBERS, class);
  lua_pushvalue(L, NAME);
  lua_pushvalue(L, -3);
  lua_rawset(L, -3);
  lua_pop(L, 1);
  return lua_type(L, -1);
}

/* The feature that holds the values of NAME; else NULL, with the member pushed. */
static WeftFeature *find_feature(lua_State *L, const WeftClass *class) {
  const void *name = lua_topointer(L, NAME);
  WeftRecentFeature *recent = recent_feature(L, class, name);
  if (recent->name == name && recent->class == class)
    return recent->feature;
  if (push_member(L, class) != LUA_TNUMBER)
    return NULL;
  WeftFeature *feature = weft_feature_by_id(weft_store_of(L), lua_tointeger(L, -1));
  if (lua_rawlen(L, NAME) <= INTERNED_LENGTH)
    *recent = (WeftRecentFeature){name, class, feature};
  return feature;
}

static int get_member(lua_State *L) {
  WeftStore *store = weft_store_of(L);
  WeftObject object;
  WeftFeature *feature = weft_unpack(store, lua_touserdata(L, OBJECT), &object);
  if (feature)
    return weft_list_get(L, object, feature);
  const WeftClass *class = weft_object_class(store, object);
  feature = find_feature(L, class);
  if (feature) {
    if (feature->derived && !feature->container && !weft_value_is_set(store, object, feature))
      return weft_throw(L, "model/undefined-feature", "%s.%s is derived, and nothing defines it; see weft.define",
                        class->name, feature->name);
    weft_push_feature(L, object, feature);
  } else if (lua_istable(L, -1)) {
    lua_rawgeti(L, -1, 1);
    lua_pushvalue(L, OBJECT);
    lua_call(L, 1, 1);
  }
  return 1;
}

static int set_member(lua_State *L) {
  WeftStore *store = weft_store_of(L);
  WeftObject object;
  WeftFeature *feature = weft_unpack(store, lua_touserdata(L, OBJECT), &object);
  if (feature)
    return weft_list_set(L, object, feature);
  if (!weft_object_is_live(store, object))
    weft_check_changeable(L, OBJECT);
  const WeftClass *class = weft_object_class(store, object);
  feature = find_feature(L, class);
  if (!feature)
    return luaL_error(L, "%s.%s is computed, so it cannot be set", class->name, lua_tostring(L, NAME));
  weft_assign_feature(L, object, feature, VALUE);
  return 0;
}

static int to_string(lua_State *L) {
  WeftObject object;
  const WeftFeature *feature = weft_to_list(L, OBJECT, &object);
  weft_push_owned(L, weft_object_describe(weft_store_of(L), object));
  if (feature)
    lua_pushfstring(L, "%s of %s", feature->name, lua_tostring(L, -1));
  return 1;
}

static int list_pairs(lua_State *L) {
  weft_list_length(L);
  lua_getglobal(L, "ipairs");
  lua_pushvalue(L, OBJECT);
  lua_call(L, 1, 3);
  return 3;
}

/* (class, name, member, keep): `keep` leaves an earlier definition in place. */
static int define(lua_State *L) {
  const WeftClass *class = weft_check_class(L, 1);
  luaL_checktype(L, NAME, LUA_TSTRING);
  luaL_argexpected(L, lua_isfunction(L, VALUE) || lua_istable(L, VALUE), VALUE, "function");
  const WeftFeature *feature = weft_class_feature(class, lua_tostring(L, NAME));
  gboolean is_stored = feature && !can_be_defined(feature);
  if (lua_toboolean(L, 4) && (is_stored || push_entry(L, DEFINITIONS, class) != LUA_TNIL))
    return 0;
  if (is_stored)
    return luaL_error(L, "%s.%s holds values of its own, so it cannot be defined", class->name, feature->name);
  push_class_table(L, DEFINITIONS, class);
  lua_pushvalue(L, NAME);
  lua_pushvalue(L, VALUE);
  lua_rawset(L, -3);
  memset(weft_host_of(L)->recent_features, 0, sizeof weft_host_of(L)->recent_features);
  for (lua_pushnil(L); lua_next(L, MEMBERS); lua_pop(L, 1)) {
    lua_pushvalue(L, NAME);
    lua_pushnil(L);
    lua_rawset(L, -3);
  }
  return 0;
}

void weft_open_members(lua_State *L) {
  static const luaL_Reg metamethods[] = {
      {"__index", get_member},
      {"__newindex", set_member},
      {"__len", weft_list_length},
      {"__tostring", to_string},
      {"__pairs", list_pairs},
      {"define", define},
      {NULL, NULL},
  };
  weft_push_object(L, WEFT_NULL + 1); /* any light userdata */
  lua_newtable(L);
  lua_newtable(L); /* MEMBERS */
  lua_newtable(L); /* DEFINITIONS */
  lua_newtable(L); /* METHODS */
  lua_newtable(L);
  luaL_setfuncs(L, weft_object_methods, 1);
  luaL_setfuncs(L, metamethods, 3);
  weft_set_string(L, "__metatable", "weft.Object");
  lua_getfield(L, -1, "define");
  lua_setfield(L, -4, "define");
  lua_setmetatable(L, -2);
  lua_pop(L, 1);
}
