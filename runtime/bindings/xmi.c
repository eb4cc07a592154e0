/* XMI for weft/xmi.lua, which finds the metamodels and the other files that a model needs. */
#include "model/xmi/xmi.h"

#include "bindings/store.h"
#include "bindings/streams.h"
#include "model/store/ecore.h"
#include "script/diagnostics.h"

enum { MODEL = 1, PATH, FINDER, TEXT, TO_VALIDATE };

/* (finder, its three arguments as C strings). The finder returns a package, or nil and the cause. */
static int call_finder(lua_State *L) {
  const char *const *arguments = lua_touserdata(L, 2);
  lua_pop(L, 1);
  for (int i = 0; i < 3; i++)
    lua_pushstring(L, arguments[i]);
  lua_call(L, 3, 2);
  return 2;
}

/* An error must not unwind through the parser, and even pushing a string can raise one. */
static WeftObject find_package(void *data, const char *uri, const char *location, const char *name, GError **error) {
  lua_State *L = data;
  int top = lua_gettop(L);
  lua_pushcfunction(L, call_finder);
  lua_pushvalue(L, FINDER);
  lua_pushlightuserdata(L, (const char *[]){uri, location, name});
  gboolean succeeded = weft_protected_call(L, 2, 2);
  WeftObject package = succeeded ? weft_to_object(L, -2) : WEFT_NONE;
  WeftStore *store = weft_store_of(L);
  if (package && !weft_class_is_a(weft_object_class(store, package), weft_ecore(store)->EPackage))
    package = WEFT_NONE;
  if (!succeeded) {
    WeftDiagnostic raised = weft_check_diagnostic(L, -1);
    weft_fail_at(error, raised.id, raised.position, "%s", raised.message);
  } else if (!package) {
    weft_fail(error, "metamodel/not-found", "%s", lua_isstring(L, -1) ? lua_tostring(L, -1) : "no package was found");
  }
  lua_settop(L, top);
  return package;
}

/* (model, path, finder, text?, to_validate?): `text` stands in for the file's content. */
static int load_xmi(lua_State *L) {
  WeftStore *store = weft_store_of(L);
  WeftModel model = weft_check_model(L, MODEL);
  const char *path = weft_check_path(L, PATH);
  size_t length;
  const char *text = luaL_optlstring(L, TEXT, NULL, &length);
  luaL_argcheck(L, weft_model_location(store, model) && !weft_model_notes(store, model), MODEL, "not a new model");
  GError *error = NULL;
  FILE *stream = text ? fmemopen((char *)text, length, "r") : weft_input_open(weft_session_of(L)->inputs, path, &error);
  if (!stream)
    return error ? weft_raise(L, error) : weft_throw(L, "limit/memory", "not enough memory");
  gboolean loaded = weft_xmi_load(store, model, stream, path, lua_toboolean(L, TO_VALIDATE), find_package, L, &error);
  fclose(stream);
  return loaded ? 0 : weft_raise(L, error);
}

static const GPtrArray *check_dependencies(lua_State *L) {
  WeftModel model = weft_check_model(L, MODEL);
  luaL_argcheck(L, weft_model_notes(weft_store_of(L), model), MODEL, "not read from XMI");
  return weft_xmi_dependencies(weft_store_of(L), model);
}

/* Gives the position of the first reference to each, with its `location`. */
static int dependencies(lua_State *L) {
  const GPtrArray *all = check_dependencies(L);
  lua_newtable(L);
  for (guint i = 0; i < all->len; i++) {
    const WeftXmiDependency *dependency = all->pdata[i];
    weft_push_position(L, dependency->position);
    weft_set_string(L, "location", dependency->location);
    lua_rawseti(L, -2, i + 1);
  }
  return 1;
}

/* (model, dependency, target, one_way?) */
static int link_dependency(lua_State *L) {
  lua_Integer index = luaL_checkinteger(L, 2);
  luaL_argcheck(L, index >= 1 && index <= check_dependencies(L)->len, 2, "no such dependency");
  weft_xmi_link(weft_store_of(L), weft_check_model(L, MODEL), index - 1, weft_check_model(L, 3), lua_toboolean(L, 4));
  return 0;
}

static int erase_generics(lua_State *L) {
  weft_ecore_erase_generics(weft_store_of(L), weft_check_model(L, MODEL));
  return 0;
}

static int has_foreign_markup(lua_State *L) {
  lua_pushboolean(L, weft_xmi_has_foreign_markup(weft_store_of(L), weft_check_model(L, MODEL)));
  return 1;
}

/* (model, stream, location, plain_xml) */
static int save_xmi(lua_State *L) {
  WeftXmiSaveOptions options = {luaL_checkstring(L, 3), lua_toboolean(L, 4)};
  GError *error = NULL;
  if (!weft_xmi_save(weft_store_of(L), weft_check_model(L, MODEL), weft_check_stream(L, 2), options, &error))
    return weft_raise(L, error);
  return 0;
}

const luaL_Reg weft_xmi_functions[] = {
    {"load_xmi", load_xmi},
    {"dependencies", dependencies},
    {"link", link_dependency},
    {"erase_generics", erase_generics},
    {"has_foreign_markup", has_foreign_markup},
    {"save_xmi", save_xmi},
    {NULL, NULL},
};
