/* Models and the registry of packages. weft/models.lua wraps these. */
#include "bindings/store.h"
#include "model/store/ecore.h"
#include "model/store/fragments.h"
#include "model/store/location.h"

static int new_model(lua_State *L) {
  lua_pushinteger(L, weft_model_new(weft_store_of(L)));
  return 1;
}

static int ecore(lua_State *L) {
  lua_pushinteger(L, weft_ecore(weft_store_of(L))->model);
  return 1;
}

static int set_location(lua_State *L) {
  weft_model_set_location(weft_store_of(L), weft_check_model(L, 1), luaL_checkstring(L, 2));
  return 0;
}

static int location_of_path(lua_State *L) {
  return weft_push_owned(L, weft_location_of_path(weft_check_path(L, 1)));
}

static int path_of_location(lua_State *L) {
  return weft_push_owned(L, weft_location_path(luaL_checkstring(L, 1)));
}

static int resolve_location(lua_State *L) {
  return weft_push_owned(L, weft_location_resolve(luaL_checkstring(L, 1), luaL_checkstring(L, 2)));
}

/* In the class's order, since the table's own differs from run to run. */
static void assign_all(lua_State *L, WeftObject object, const WeftClass *class, int table) {
  luaL_checktype(L, table, LUA_TTABLE);
  guint left = 0;
  for (lua_pushnil(L); lua_next(L, table); lua_pop(L, 1))
    left++;
  for (guint i = 0; left && i < class->features->len; i++) {
    WeftFeature *feature = class->features->pdata[i];
    if (lua_getfield(L, table, feature->name) != LUA_TNIL) {
      weft_assign_feature(L, object, feature, -1);
      left--;
    }
    lua_pop(L, 1);
  }
  for (lua_pushnil(L); left && lua_next(L, table); lua_pop(L, 2)) {
    lua_pushvalue(L, -2);
    weft_check_feature(L, object, lua_gettop(L));
  }
}

/* (model, class, features?, where?) */
static int create(lua_State *L) {
  WeftStore *store = weft_store_of(L);
  WeftModel model = weft_check_model(L, 1);
  WeftClass *class = weft_check_class(L, 2);
  if (class->abstract)
    return weft_throw(L, "model/abstract-class", "class %s is abstract, so it has no objects of its own", class->name);
  weft_check_room(L, weft_room_for_object(class));
  WeftObject object = weft_object_new(store, model, class);
  if (!lua_isnoneornil(L, 4))
    weft_object_set_position(store, object, weft_to_position(L, 4));
  if (!lua_isnoneornil(L, 3))
    assign_all(L, object, class, 3);
  weft_push_object(L, object);
  return 1;
}

/* (model, class, exact) */
static int instances(lua_State *L) {
  WeftModel model = weft_check_model(L, 1);
  const WeftClass *class = weft_check_class(L, 2);
  gboolean exact = lua_toboolean(L, 3);
  GArray *found = weft_scoped_values(L);
  weft_model_instances(weft_store_of(L), model, class, exact, found);
  weft_push_objects(L, (WeftObject *)found->data, found->len);
  return 1;
}

/* The instances stay outside Lua's heap. As an array they would make it so large that the collector ran seldom, and
 * the garbage of a loop over them would no longer fit the processor's cache. */
typedef struct {
  GArray *found;
  guint next;
} Cursor;

#define CURSOR "weft.Cursor"

static int close_cursor(lua_State *L) {
  g_clear_pointer(&((Cursor *)luaL_checkudata(L, 1, CURSOR))->found, g_array_unref);
  return 0;
}

static int next_instance(lua_State *L) {
  Cursor *cursor = lua_touserdata(L, lua_upvalueindex(1));
  gboolean has_next = cursor->found && cursor->next < cursor->found->len;
  weft_push_object(L, has_next ? g_array_index(cursor->found, WeftObject, cursor->next++) : WEFT_NONE);
  return 1;
}

/* (model, class); the fourth result frees the cursor when the loop ends. */
static int each_instance(lua_State *L) {
  static const luaL_Reg functions[] = {{"__close", close_cursor}, {"__gc", close_cursor}, {NULL, NULL}};
  WeftModel model = weft_check_model(L, 1);
  const WeftClass *class = weft_check_class(L, 2);
  Cursor *cursor = weft_push_closable(L, CURSOR, sizeof *cursor, functions);
  cursor->found = g_array_new(FALSE, FALSE, sizeof(WeftObject));
  weft_model_instances(weft_store_of(L), model, class, FALSE, cursor->found);
  lua_pushvalue(L, -1);
  lua_pushcclosure(L, next_instance, 1);
  lua_pushnil(L);
  lua_pushnil(L);
  lua_pushvalue(L, -4);
  return 4;
}

/* An iterator function: gives the next object and its EClass. */
static int next_object(lua_State *L) {
  WeftStore *store = weft_store_of(L);
  WeftObject object = weft_model_next(store, lua_tointeger(L, lua_upvalueindex(1)), weft_to_object(L, 2));
  weft_push_object(L, object);
  weft_push_object(L, object ? weft_object_class(store, object)->object : WEFT_NONE);
  return 2;
}

static int objects(lua_State *L) {
  lua_pushinteger(L, weft_check_model(L, 1));
  lua_pushcclosure(L, next_object, 1);
  return 1;
}

static int roots(lua_State *L) {
  uint32_t count;
  const WeftObject *lent = weft_model_roots(weft_store_of(L), weft_check_model(L, 1), &count);
  GArray *copy = g_array_append_vals(weft_scoped_values(L), lent, count);
  weft_push_objects(L, (WeftObject *)copy->data, count);
  return 1;
}

static int root(lua_State *L) {
  uint32_t count;
  const WeftObject *all = weft_model_roots(weft_store_of(L), weft_check_model(L, 1), &count);
  weft_push_object(L, count ? all[0] : WEFT_NONE);
  return 1;
}

static int set_roots(lua_State *L) {
  WeftModel model = weft_check_model(L, 1);
  lua_Integer count = luaL_len(L, 2);
  GArray *given = weft_scoped_values(L);
  for (lua_Integer i = 1; i <= count; i++) {
    lua_geti(L, 2, i);
    WeftObject object = weft_check_changeable(L, lua_gettop(L));
    g_array_append_val(given, object);
    lua_pop(L, 1);
  }
  weft_model_set_roots(weft_store_of(L), model, (WeftObject *)given->data, given->len);
  return 0;
}

static int find(lua_State *L) {
  weft_push_object(L, weft_fragment_resolve(weft_store_of(L), weft_check_model(L, 1), luaL_checkstring(L, 2)));
  return 1;
}

static int count_objects(lua_State *L) {
  lua_pushinteger(L, weft_model_count(weft_store_of(L), weft_check_model(L, 1)));
  return 1;
}

static int register_packages(lua_State *L) {
  weft_packages_register(weft_store_of(L), weft_check_model(L, 1));
  return 0;
}

static int packages(lua_State *L) {
  const GArray *all = weft_packages(weft_store_of(L));
  weft_push_objects(L, (WeftObject *)all->data, all->len);
  return 1;
}

static int package_with_uri(lua_State *L) {
  weft_push_object(L, weft_package_find(weft_store_of(L), luaL_checkstring(L, 1)));
  return 1;
}

const luaL_Reg weft_model_functions[] = {
    {"new_model", new_model},
    {"ecore", ecore},
    {"set_location", set_location},
    {"location_of_path", location_of_path},
    {"path_of_location", path_of_location},
    {"resolve_location", resolve_location},
    {"create", create},
    {"instances", instances},
    {"each", each_instance},
    {"objects", objects},
    {"roots", roots},
    {"root", root},
    {"set_roots", set_roots},
    {"find", find},
    {"count", count_objects},
    {"register", register_packages},
    {"packages", packages},
    {"package_with_uri", package_with_uri},
    {NULL, NULL},
};
