/* The functions of the `weft` module that take an object. */
#include "bindings/store.h"
#include "model/store/ecore.h"
#include "model/store/fragments.h"
#include "model/store/location.h"

#include <string.h>

static int is_object(lua_State *L) {
  lua_pushboolean(L, weft_to_object(L, 1) != WEFT_NONE);
  return 1;
}

int weft_class_of_object(lua_State *L) {
  weft_push_object(L, weft_object_class(weft_store_of(L), weft_check_object(L, 1))->object);
  return 1;
}

static int class_name(lua_State *L) {
  WeftStore *store = weft_store_of(L);
  const WeftClass *class = weft_object_class(store, weft_check_object(L, 1));
  lua_pushstring(L, class->name);
  lua_pushstring(L, class->package ? weft_value_text(store, class->package, weft_ecore(store)->name) : NULL);
  return 2;
}

static int describe(lua_State *L) {
  return weft_push_owned(L, weft_object_describe(weft_store_of(L), weft_check_object(L, 1)));
}

static int position(lua_State *L) {
  weft_push_position(L, weft_object_position(weft_store_of(L), weft_check_object(L, 1)));
  return 1;
}

static int set_position(lua_State *L) {
  weft_object_set_position(weft_store_of(L), weft_check_object(L, 1), weft_to_position(L, 2));
  return 0;
}

static int id(lua_State *L) {
  lua_pushstring(L, weft_object_id(weft_store_of(L), weft_check_object(L, 1)));
  return 1;
}

static int set_id(lua_State *L) {
  WeftObject object = weft_check_changeable(L, 1);
  weft_object_set_id(weft_store_of(L), object, lua_isnoneornil(L, 2) ? WEFT_NONE : weft_check_text(L, 2));
  return 0;
}

static int fragment(lua_State *L) {
  WeftObject object = weft_check_object(L, 1);
  const char *uri = weft_proxy_uri(weft_store_of(L), object);
  GString *text = g_string_new(uri && strchr(uri, '#') ? strchr(uri, '#') + 1 : NULL);
  if (weft_object_model(weft_store_of(L), object))
    weft_fragment_append(weft_store_of(L), object, text);
  return weft_push_owned_string(L, text);
}

static int uri(lua_State *L) {
  WeftStore *store = weft_store_of(L);
  WeftObject object = weft_check_object(L, 1);
  const char *base_path = lua_isnoneornil(L, 2) ? "-" : weft_check_path(L, 2);
  const char *proxy_uri = weft_proxy_uri(store, object);
  WeftModel model = weft_object_model(store, object);
  const char *whole = model ? weft_model_location(store, model) : proxy_uri;
  size_t length = whole ? strcspn(whole, "#") : 0;
  char *location = g_strndup(whole ? whole : "", length), *base = weft_location_of_path(base_path);
  char *relative = weft_location_relative(base, location);
  GString *text = g_string_new(relative);
  g_free(location), g_free(base), g_free(relative);
  if (proxy_uri)
    g_string_append(text, proxy_uri + length);
  else if (model)
    weft_fragment_append(store, object, g_string_append_c(text, '#'));
  return weft_push_owned_string(L, text);
}

static int proxy(lua_State *L) {
  WeftClass *class = weft_check_class(L, 1);
  const char *uri = weft_check_path(L, 2);
  WeftRoom room = weft_room_for_object(class);
  room.text = strlen(uri) + 1;
  weft_check_room(L, room);
  weft_push_object(L, weft_proxy_new(weft_store_of(L), class, uri));
  return 1;
}

static int referrers(lua_State *L) {
  WeftObject target = weft_check_object(L, 1);
  const char *name = luaL_optstring(L, 2, NULL);
  GArray *found = weft_scoped_values(L);
  weft_object_referrers(weft_store_of(L), target, name, found);
  weft_push_objects(L, (WeftObject *)found->data, found->len);
  return 1;
}

static int copy(lua_State *L) {
  WeftObject object = weft_check_changeable(L, 1);
  GError *error = NULL;
  WeftObject copied = weft_object_copy(weft_store_of(L), object, weft_check_model(L, 2), &error);
  if (!copied)
    return weft_raise(L, error);
  weft_check_room(L, (WeftRoom){0});
  weft_push_object(L, copied);
  return 1;
}

static int delete_object(lua_State *L) {
  WeftStore *store = weft_store_of(L);
  if (!weft_object_is_deleted(store, weft_check_object(L, 1)))
    weft_object_delete(store, weft_check_changeable(L, 1));
  return 0;
}

static int is_deleted(lua_State *L) {
  lua_pushboolean(L, weft_object_is_deleted(weft_store_of(L), weft_check_object(L, 1)));
  return 1;
}

static void push_feature_record(lua_State *L, const WeftFeature *feature) {
  static const char *const kinds[] = {"reference", "string", "boolean", "integer", "real", "enum"};
  lua_createtable(L, 0, 16);
  weft_set_string(L, "name", feature->name);
  weft_set_string(L, "type_name", feature->type_name);
  weft_set_string(L, "kind", kinds[feature->kind]);
  weft_set_integer(L, "lower", feature->lower);
  weft_set_integer(L, "upper", feature->upper);
  weft_set_boolean(L, "many", feature->many);
  weft_set_boolean(L, "containment", feature->containment);
  weft_set_boolean(L, "container", feature->container);
  weft_set_boolean(L, "derived", feature->derived);
  weft_set_boolean(L, "transient", feature->transient);
  weft_set_boolean(L, "unique", feature->unique);
  weft_set_boolean(L, "id", feature->is_id);
  weft_set_boolean(L, "saved", !feature->transient && !feature->container);
  weft_push_object(L, feature->object);
  lua_setfield(L, -2, "object");
  weft_push_object(L, feature->type);
  lua_setfield(L, -2, "type");
  weft_push_object(L, feature->opposite ? feature->opposite->object : WEFT_NONE);
  lua_setfield(L, -2, "opposite");
}

static int features(lua_State *L) {
  const GPtrArray *all = weft_check_class(L, 1)->features;
  lua_createtable(L, (int)all->len, 0);
  for (guint i = 0; i < all->len; i++) {
    push_feature_record(L, all->pdata[i]);
    lua_rawseti(L, -2, i + 1);
  }
  luaL_setmetatable(L, WEFT_ARRAY);
  return 1;
}

/* (class, ancestor) */
static int inherits(lua_State *L) {
  const WeftClass *class = weft_check_class(L, 1);
  lua_pushboolean(L, weft_class_is_a(class, weft_check_class(L, 2)));
  return 1;
}

static WeftFeature *check_attribute(lua_State *L, WeftObject object) {
  WeftFeature *feature = weft_check_feature(L, object, 2);
  luaL_argcheck(L, feature->kind != WEFT_KIND_REFERENCE, 2, "a reference has no literal");
  return feature;
}

static void push_literal(lua_State *L, WeftValue value) {
  if (value == WEFT_NULL)
    lua_pushboolean(L, FALSE);
  else
    lua_pushstring(L, weft_text(weft_store_of(L), value));
}

static int literal(lua_State *L) {
  WeftStore *store = weft_store_of(L);
  WeftObject object = weft_check_object(L, 1);
  const WeftFeature *feature = check_attribute(L, object);
  if (!feature->many) {
    push_literal(L, weft_value(store, object, feature));
    return 1;
  }
  lua_newtable(L);
  luaL_setmetatable(L, WEFT_ARRAY);
  uint32_t count;
  weft_values(store, object, feature, &count);
  for (uint32_t i = 0; i < count; i++) {
    push_literal(L, weft_values(store, object, feature, &count)[i]);
    lua_rawseti(L, -2, i + 1);
  }
  return 1;
}

static int set_literal(lua_State *L) {
  WeftObject object = weft_check_changeable(L, 1);
  WeftFeature *feature = check_attribute(L, object);
  lua_settop(L, 3);
  gboolean is_array = feature->many && lua_istable(L, 3);
  lua_Integer count = is_array ? luaL_len(L, 3) : !lua_isnil(L, 3);
  luaL_argcheck(L, count >= 0 && count < G_MAXINT32, 3, "the list is too long");
  WeftValue one, *values = is_array ? lua_newuserdatauv(L, count * sizeof(WeftValue), 0) : &one;
  for (lua_Integer i = 0; i < count; i++) {
    if (is_array)
      lua_geti(L, 3, i + 1);
    values[i] = lua_isboolean(L, -1) && !lua_toboolean(L, -1) ? WEFT_NULL : weft_check_text(L, lua_gettop(L));
    lua_pop(L, is_array);
  }
  GError *error = NULL;
  if (lua_isnil(L, 3))
    weft_value_unset(weft_store_of(L), object, feature);
  else if (!weft_values_replace(weft_store_of(L), object, feature, values, count, &error))
    return weft_raise(L, error);
  return 0;
}

const luaL_Reg weft_object_functions[] = {
    {"is_object", is_object},
    {"class_of", weft_class_of_object},
    {"class_name", class_name},
    {"describe", describe},
    {"position", position},
    {"set_position", set_position},
    {"id", id},
    {"set_id", set_id},
    {"fragment", fragment},
    {"uri", uri},
    {"proxy", proxy},
    {"referrers", referrers},
    {"copy", copy},
    {"delete", delete_object},
    {"is_deleted", is_deleted},
    {"features", features},
    {"inherits", inherits},
    {"literal", literal},
    {"set_literal", set_literal},
    {NULL, NULL},
};
