/* Between Lua values and the store's objects and texts. */
#include "base/suggest.h"
#include "bindings/store.h"
#include "model/store/ecore.h"
#include "model/store/literals.h"

#include <inttypes.h>
#include <string.h>

/* A text that does not fit its type reads as the string that it is. */
void weft_push_value(lua_State *L, const WeftFeature *feature, WeftValue value) {
  if (feature->kind == WEFT_KIND_REFERENCE || value <= WEFT_NULL) {
    weft_push_object(L, value);
    return;
  }
  WeftStore *store = weft_store_of(L);
  const char *text = weft_text(store, value);
  WeftObject literal = feature->kind == WEFT_KIND_ENUM ? weft_enum_find(store, feature->type, text, FALSE) : WEFT_NONE;
  gboolean truth;
  int64_t integer;
  double real;
  if (feature->kind == WEFT_KIND_BOOLEAN && weft_parse_boolean(text, &truth))
    lua_pushboolean(L, truth);
  else if (feature->kind == WEFT_KIND_INTEGER && weft_parse_integer(feature, text, &integer))
    lua_pushinteger(L, integer);
  else if (feature->kind == WEFT_KIND_REAL && weft_parse_real(text, &real))
    lua_pushnumber(L, real);
  else if (literal)
    lua_pushstring(L, weft_value_text(store, literal, weft_ecore(store)->name));
  else
    lua_pushlstring(L, text, strlen(text)); /* lua_pushstring would first try a cache that texts rarely hit */
}

void weft_push_feature(lua_State *L, WeftObject object, const WeftFeature *feature) {
  if (feature->many) {
    weft_push_list(L, object, feature);
    return;
  }
  WeftValue value = weft_value(weft_store_of(L), object, feature);
  weft_push_value(L, feature, value ? value : feature->default_value);
}

WeftFeature *weft_check_feature(lua_State *L, WeftObject object, int index) {
  const WeftClass *class = weft_object_class(weft_store_of(L), object);
  const char *name = luaL_checkstring(L, index);
  WeftFeature *feature = weft_class_feature(class, name);
  GError *error = NULL;
  if (!feature && !weft_class_fail_feature(class, name, NULL, &error))
    weft_raise(L, error);
  return feature;
}

static WeftText add_text(lua_State *L, const char *text, size_t length) {
  weft_check_room(L, (WeftRoom){.text = length + 1});
  return weft_text_add(weft_store_of(L), text, length);
}

WeftText weft_check_text(lua_State *L, int index) {
  size_t length;
  const char *text = luaL_checklstring(L, index, &length);
  if (length > WEFT_TEXT_LIMIT)
    weft_throw(L, "limit/text-size", "a text is longer than the limit of 256 MiB");
  if (!g_utf8_validate_len(text, length, NULL))
    weft_throw(L, "model/not-utf8", "a model holds UTF-8 text without NUL characters, and this is not");
  return add_text(L, text, length);
}

static WeftValue refuse(lua_State *L, int index, WeftObject holder, const WeftFeature *feature, const char *hint) {
  WeftObject unused;
  const char *given = "a list";
  if (lua_type(L, index) == LUA_TSTRING)
    given = lua_pushfstring(L, "the string '%s'", lua_tostring(L, index));
  else if (!lua_istable(L, index) && !weft_to_list(L, index, &unused))
    given = luaL_tolstring(L, index, NULL);
  return weft_throw(L, "model/wrong-type", "%s.%s takes %s, not %s%s",
                    weft_object_class(weft_store_of(L), holder)->name, feature->name, feature->type_name, given, hint);
}

static WeftValue enum_value(lua_State *L, int index, WeftObject holder, const WeftFeature *feature) {
  WeftStore *store = weft_store_of(L);
  WeftObject literal = weft_enum_find(store, feature->type, lua_tostring(L, index), TRUE);
  if (literal)
    return weft_enum_spelling(store, literal);
  uint32_t count;
  const WeftValue *literals = weft_values(store, feature->type, weft_ecore(store)->eLiterals, &count);
  GPtrArray *names = weft_scoped(L, g_ptr_array_new(), (GDestroyNotify)g_ptr_array_unref);
  for (uint32_t i = 0; i < count; i++) {
    const char *name = weft_value_text(store, literals[i], weft_ecore(store)->name);
    if (name)
      g_ptr_array_add(names, (char *)name);
  }
  return refuse(L, index, holder, feature, weft_scoped(L, weft_suggest(lua_tostring(L, index), names), g_free));
}

static gboolean is_in_range(const WeftFeature *feature, lua_Integer value) {
  if (value == (int8_t)value)
    return TRUE;
  return !g_str_has_prefix(feature->type_name, "EByte") &&
         (value == (int16_t)value || !g_str_has_prefix(feature->type_name, "EShort")) &&
         (value == (int32_t)value || !g_str_has_prefix(feature->type_name, "EInt"));
}

/* WEFT_NONE if the number does not suit the feature. */
static WeftValue number_value(lua_State *L, int index, const WeftFeature *feature) {
  char buffer[G_ASCII_DTOSTR_BUF_SIZE];
  const char *text = buffer;
  int is_integer;
  lua_Integer integer = lua_tointegerx(L, index, &is_integer);
  /* Big numbers, and other types that Lua sees as strings, take numbers too. */
  gboolean is_open = feature->kind == WEFT_KIND_STRING && !g_str_has_suffix(feature->type_name, "String");
  if (feature->kind == WEFT_KIND_INTEGER ? is_integer && is_in_range(feature, integer)
                                         : is_open && lua_isinteger(L, index))
    snprintf(buffer, sizeof buffer, "%" PRId64, (int64_t)integer);
  else if (feature->kind == WEFT_KIND_REAL || is_open)
    text = weft_format_real(lua_tonumber(L, index), buffer);
  else
    return WEFT_NONE;
  return add_text(L, text, strlen(text));
}

WeftValue weft_check_value(lua_State *L, int index, WeftObject holder, const WeftFeature *feature) {
  WeftStore *store = weft_store_of(L);
  index = index < 0 ? lua_absindex(L, index) : index;
  int type = lua_type(L, index);
  WeftValue value = WEFT_NONE;
  if (feature->kind == WEFT_KIND_REFERENCE) {
    value = weft_to_object(L, index);
    if (value && weft_object_is_deleted(store, value))
      return refuse(L, index, holder, feature, ", which was deleted");
  } else if (type == LUA_TSTRING && feature->kind == WEFT_KIND_STRING) {
    value = weft_check_text(L, index);
  } else if (type == LUA_TSTRING && feature->kind == WEFT_KIND_ENUM) {
    value = enum_value(L, index, holder, feature);
  } else if (type == LUA_TBOOLEAN && feature->kind == WEFT_KIND_BOOLEAN) {
    value = weft_text_boolean(store, lua_toboolean(L, index));
  } else if (type == LUA_TNUMBER) {
    value = number_value(L, index, feature);
  }
  return value ? value : refuse(L, index, holder, feature, "");
}

static void assign_many(lua_State *L, WeftObject object, WeftFeature *feature, int index) {
  WeftObject holder;
  if (!lua_istable(L, index) && !weft_to_list(L, index, &holder))
    luaL_error(L, "%s.%s holds many values: assign a list, or use :add()",
               weft_object_class(weft_store_of(L), object)->name, feature->name);
  lua_Integer count = luaL_len(L, index);
  luaL_argcheck(L, count >= 0 && count < G_MAXINT32, index, "the list is too long");
  WeftValue few[32];
  gboolean is_short = count <= (lua_Integer)G_N_ELEMENTS(few);
  WeftValue *values = is_short ? few : lua_newuserdatauv(L, count * sizeof(WeftValue), 0);
  uint32_t kept = 0;
  for (lua_Integer i = 1; i <= count; i++) {
    if (lua_geti(L, index, i) != LUA_TNIL)
      values[kept++] = weft_check_value(L, -1, object, feature);
    lua_pop(L, 1);
  }
  GError *error = NULL;
  if (!weft_values_replace(weft_store_of(L), object, feature, values, kept, &error))
    weft_raise(L, error);
  lua_pop(L, !is_short);
}

/* As in EMF, a value that equals the default does not count as set. */
static gboolean is_default(const WeftStore *store, const WeftFeature *feature, WeftValue value) {
  if (feature->unsettable || !feature->default_value)
    return FALSE;
  if (value == feature->default_value)
    return TRUE;
  const char *text = weft_text(store, value), *usual = weft_text(store, feature->default_value);
  return strcmp(text, usual) == 0 || (feature->kind == WEFT_KIND_REAL && !strcmp(text, "0.0") && !strcmp(usual, "0"));
}

void weft_assign_feature(lua_State *L, WeftObject object, WeftFeature *feature, int index) {
  WeftStore *store = weft_store_of(L);
  index = index < 0 ? lua_absindex(L, index) : index;
  gboolean is_nil = lua_isnil(L, index);
  if (feature->derived && feature->transient)
    luaL_error(L, "%s.%s is derived, so it cannot be set", weft_object_class(store, object)->name, feature->name);
  if (feature->many && !is_nil) {
    assign_many(L, object, feature, index);
    return;
  }
  WeftValue value = is_nil ? WEFT_NONE : weft_check_value(L, index, object, feature);
  GError *error = NULL;
  if (!value || is_default(store, feature, value))
    weft_value_unset(store, object, feature);
  else if (!weft_value_add(store, object, feature, WEFT_AT_END, value, &error))
    weft_raise(L, error);
}
