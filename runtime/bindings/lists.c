/* Live lists: indexing, and the methods that change one. The queries are in weft/lists.lua. */
#include "bindings/store.h"

#include <string.h>

enum { SHORT_LIST = 32 };

static const char list_methods_key; /* its address names the methods in the registry */

typedef struct {
  WeftStore *store;
  WeftObject holder;
  WeftFeature *feature;
  uint32_t count;
} List;

static List check_list(lua_State *L) {
  List list = {.store = weft_store_of(L)};
  list.feature = weft_to_list(L, 1, &list.holder);
  luaL_argexpected(L, list.feature, 1, "list");
  weft_values(list.store, list.holder, list.feature, &list.count);
  return list;
}

static List check_changeable(lua_State *L) {
  List list = check_list(L);
  weft_push_object(L, list.holder);
  weft_check_changeable(L, lua_gettop(L));
  lua_pop(L, 1);
  return list;
}

static uint32_t check_index(lua_State *L, const List *list, uint32_t highest) {
  lua_Integer index = luaL_checkinteger(L, 2);
  if (index < 1 || index > highest)
    luaL_error(L, "index %I is outside '%s', whose length is %d", index, list->feature->name, (int)list->count);
  return index - 1;
}

static void insert(lua_State *L, const List *list, uint32_t index, WeftValue value) {
  GError *error = NULL;
  if (!weft_value_add(list->store, list->holder, list->feature, index, value, &error))
    weft_raise(L, error);
  weft_check_room(L, (WeftRoom){0});
}

int weft_list_get(lua_State *L, WeftObject holder, WeftFeature *feature) {
  if (lua_type(L, 2) == LUA_TNUMBER) {
    uint32_t count;
    const WeftValue *values = weft_values(weft_store_of(L), holder, feature, &count);
    lua_Unsigned index = (lua_Unsigned)lua_tointeger(L, 2) - 1;
    if (index >= count)
      lua_pushnil(L);
    else if (values[index] == WEFT_NULL)
      lua_pushboolean(L, FALSE); /* nil would end an ipairs */
    else
      weft_push_value(L, feature, values[index]);
    return 1;
  }
  lua_rawgetp(L, LUA_REGISTRYINDEX, &list_methods_key);
  lua_pushvalue(L, 2);
  if (lua_rawget(L, -2) == LUA_TNIL) {
    weft_push_hook(L, "unknown_list_method");
    lua_pushvalue(L, 2);
    lua_pushstring(L, feature->name);
    lua_call(L, 2, 1);
  }
  return 1;
}

int weft_list_set(lua_State *L, WeftObject holder, WeftFeature *feature) {
  List list = check_changeable(L);
  uint32_t index = check_index(L, &list, list.count + 1);
  if (!lua_isnil(L, 3)) {
    WeftValue value = weft_check_value(L, 3, holder, feature);
    if (feature->kind == WEFT_KIND_REFERENCE && feature->unique &&
        weft_values_contain(list.store, holder, feature, value)) {
      if (index < list.count && weft_values(list.store, holder, feature, &list.count)[index] == value)
        return 0;
      return luaL_error(L, "'%s' already holds %s; use insert, removeAt or sortBy to reorder it", feature->name,
                        luaL_tolstring(L, 3, NULL));
    }
    insert(L, &list, index + 1, value);
  }
  if (index < list.count)
    weft_value_remove(list.store, holder, feature, index);
  return 0;
}

int weft_list_length(lua_State *L) {
  if (weft_to_object(L, 1))
    return luaL_error(L, "%s is one object, not a list", luaL_tolstring(L, 1, NULL));
  lua_pushinteger(L, check_list(L).count);
  return 1;
}

static int list_add(lua_State *L) {
  luaL_checkany(L, 2);
  List list = check_changeable(L);
  if (!lua_isnil(L, 2))
    insert(L, &list, WEFT_AT_END, weft_check_value(L, 2, list.holder, list.feature));
  lua_settop(L, 1);
  return 1;
}

static int list_insert(lua_State *L) {
  luaL_checkany(L, 3);
  List list = check_changeable(L);
  uint32_t index = check_index(L, &list, list.count + 1);
  insert(L, &list, index, weft_check_value(L, 3, list.holder, list.feature));
  lua_settop(L, 1);
  return 1;
}

static int list_remove_at(lua_State *L) {
  List list = check_changeable(L);
  uint32_t index = check_index(L, &list, list.count);
  lua_geti(L, 1, index + 1);
  weft_value_remove(list.store, list.holder, list.feature, index);
  return 1;
}

static int list_clear(lua_State *L) {
  List list = check_changeable(L);
  weft_value_unset(list.store, list.holder, list.feature);
  return 0;
}

static int list_assign(lua_State *L) {
  luaL_checktype(L, 2, LUA_TTABLE);
  List list = check_changeable(L);
  weft_assign_feature(L, list.holder, list.feature, 2);
  return 0;
}

/* Whether a list of references holds an object, in constant time. */
static int list_holds(lua_State *L) {
  List list = check_list(L);
  WeftObject object = weft_check_object(L, 2);
  lua_pushboolean(L, list.feature->kind == WEFT_KIND_REFERENCE && !weft_object_is_deleted(list.store, object) &&
                         weft_values_contain(list.store, list.holder, list.feature, object));
  return 1;
}

/* (list, name): true if the list is short, and its objects all have different texts in that attribute. False leaves the
 * question open. */
static int list_has_distinct_texts(lua_State *L) {
  List list = check_list(L);
  const char *name = luaL_checkstring(L, 2), *texts[SHORT_LIST];
  const WeftValue *objects = weft_values(list.store, list.holder, list.feature, &list.count);
  gboolean is_distinct = list.feature->kind == WEFT_KIND_REFERENCE && list.count <= SHORT_LIST;
  const WeftClass *class = NULL;
  const WeftFeature *feature = NULL;
  for (uint32_t i = 0; is_distinct && i < list.count; i++) {
    if (objects[i] > WEFT_NULL && weft_object_class(list.store, objects[i]) != class) {
      class = weft_object_class(list.store, objects[i]);
      feature = weft_class_feature(class, name);
    }
    gboolean is_text = objects[i] > WEFT_NULL && feature && feature->kind == WEFT_KIND_STRING && !feature->many &&
                       !feature->derived && !feature->transient;
    texts[i] = is_text ? weft_text(list.store, weft_value(list.store, objects[i], feature)) : NULL;
    is_distinct = texts[i] != NULL;
    for (uint32_t earlier = 0; is_distinct && earlier < i; earlier++)
      is_distinct = strcmp(texts[earlier], texts[i]) != 0;
  }
  lua_pushboolean(L, is_distinct);
  return 1;
}

/* Where a loop stands in a live list. */
typedef struct {
  uint32_t count;
  WeftValue current, next;
} Cursor;

/* How many items a loop has passed, after its body has removed some. */
static uint32_t passed_now(lua_State *L, const List *list, const Cursor *cursor, uint32_t passed) {
  uint32_t count, lost = cursor->count - list->count;
  const WeftValue *values = weft_values(list->store, list->holder, list->feature, &count);
  if (passed >= cursor->count || count == 0)
    return count;
  for (uint32_t at = passed - MIN(lost, passed); at <= MIN(passed, count); at++)
    if ((at < count && values[at] == cursor->next) || (at > 0 && values[at - 1] == cursor->current))
      return at;
  return luaL_error(L, "'%s' has lost the items at which this loop stood; loop over its :toArray()",
                    list->feature->name);
}

static int steady_step(lua_State *L) {
  Cursor *cursor = lua_touserdata(L, lua_upvalueindex(1));
  List list = check_list(L);
  uint32_t passed = (uint32_t)luaL_checkinteger(L, 2);
  if (passed > 0 && list.count < cursor->count)
    passed = passed_now(L, &list, cursor, passed);
  if (passed >= list.count)
    return 0;
  const WeftValue *values = weft_values(list.store, list.holder, list.feature, &list.count);
  *cursor = (Cursor){list.count, values[passed], passed + 1 < list.count ? values[passed + 1] : WEFT_NONE};
  lua_settop(L, 1);
  lua_pushinteger(L, passed + 1);
  return 1 + weft_list_get(L, list.holder, list.feature);
}

static int steady_start(lua_State *L) {
  WeftObject holder;
  luaL_checkany(L, 1);
  lua_settop(L, 1);
  if (!weft_to_list(L, 1, &holder)) {
    lua_pushvalue(L, lua_upvalueindex(1));
  } else {
    *(Cursor *)lua_newuserdatauv(L, sizeof(Cursor), 0) = (Cursor){0};
    lua_pushcclosure(L, steady_step, 1);
  }
  lua_insert(L, 1);
  lua_pushinteger(L, 0);
  return 3;
}

/* (ipairs): an ipairs that skips nothing when a loop removes items from a live list. */
static int steady_ipairs(lua_State *L) {
  lua_settop(L, 1);
  lua_newtable(L);
  lua_call(L, 1, 1);
  lua_pushcclosure(L, steady_start, 1);
  return 1;
}

static int is_list(lua_State *L) {
  WeftObject holder;
  lua_pushboolean(L, weft_to_list(L, 1, &holder) != NULL);
  return 1;
}

void weft_open_lists(lua_State *L) {
  static const luaL_Reg methods[] = {
      {"add", list_add}, {"insert", list_insert}, {"removeAt", list_remove_at}, {"clear", list_clear}, {NULL, NULL},
  };
  static const luaL_Reg functions[] = {
      {"is_list", is_list},
      {"steady_ipairs", steady_ipairs},
      {"list_assign", list_assign},
      {"list_holds", list_holds},
      {"list_has_distinct_texts", list_has_distinct_texts},
      {NULL, NULL},
  };
  luaL_setfuncs(L, functions, 0);
  lua_newtable(L);
  lua_pushvalue(L, -1);
  lua_rawsetp(L, LUA_REGISTRYINDEX, &list_methods_key);
  luaL_setfuncs(L, methods, 0);
  lua_setfield(L, -2, "list_methods");
}
