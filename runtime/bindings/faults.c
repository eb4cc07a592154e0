/* require("weft.faults"): see runtime/lua/types/faults.lua. */
#include "model/validation/faults.h"
#include "lua_modules.h"
#include "script/support.h"

static void push_fault(lua_State *L, const WeftFault *fault) {
  static const char *const kinds[] = {"too_few", "too_many", "unresolved", "wrong_class", "unpaired"};
  lua_createtable(L, 0, 4);
  weft_set_string(L, "kind", kinds[fault->kind]);
  weft_set_string(L, "feature", fault->feature->name);
  weft_push_object(L, fault->object);
  lua_setfield(L, -2, "object");
  weft_push_object(L, fault->target);
  lua_setfield(L, -2, "target");
}

static int find(lua_State *L) {
  WeftModel model = weft_check_model(L, 1);
  GArray *faults = weft_scoped(L, g_array_new(FALSE, FALSE, sizeof(WeftFault)), (GDestroyNotify)g_array_unref);
  GArray *classes = weft_scoped_values(L);
  weft_faults_find(weft_store_of(L), model, faults, classes);
  lua_createtable(L, (int)faults->len, 0);
  for (guint i = 0; i < faults->len; i++) {
    push_fault(L, &g_array_index(faults, WeftFault, i));
    lua_rawseti(L, -2, i + 1);
  }
  weft_push_objects(L, (WeftObject *)classes->data, classes->len);
  return 2;
}

int weft_open_faults(lua_State *L) {
  static const luaL_Reg functions[] = {{"find", find}, {NULL, NULL}};
  luaL_newlib(L, functions);
  return 1;
}
