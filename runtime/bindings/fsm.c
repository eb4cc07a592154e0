/* require("weft.fsm"): transition tables. */
#include "bindings/fsm.h"

#include "algorithms/fsm/dot.h"
#include "lua_modules.h"

uint32_t weft_fsm_check_index(lua_State *L, int index, size_t count) {
  lua_Integer value = lua_tointeger(L, index);
  if (value < 1 || (size_t)value > count)
    luaL_error(L, "%s is not the number of a state or row", luaL_tolstring(L, index, NULL));
  return value - 1;
}

lua_Integer weft_fsm_integer_field(lua_State *L, int index, const char *name, lua_Integer most) {
  lua_getfield(L, index, name);
  lua_Integer value = lua_tointeger(L, -1);
  if (value < 0 || value > most)
    luaL_error(L, "%s must lie between 0 and %I", name, most);
  lua_pop(L, 1);
  return value;
}

void weft_fsm_push_name(lua_State *L, const WeftNames *names, uint32_t name) {
  size_t length;
  const char *text = weft_names_get(names, name, &length);
  lua_pushlstring(L, text, length);
}

void weft_fsm_add_names(lua_State *L, int index, WeftNames *names) {
  luaL_checktype(L, index, LUA_TTABLE);
  for (lua_Integer i = 1; lua_rawgeti(L, index, i) == LUA_TSTRING; i++) {
    size_t length;
    const char *text = lua_tolstring(L, -1, &length);
    weft_names_add(names, text, length);
    lua_pop(L, 1);
  }
  lua_pop(L, 1);
}

static WeftTable *check_table(lua_State *L) {
  return &((WeftTableBox *)luaL_checkudata(L, 1, WEFT_FSM_TABLE))->table;
}

static int table_add(lua_State *L) {
  WeftTableBox *box = luaL_checkudata(L, 1, WEFT_FSM_TABLE);
  WeftTable *table = &box->table;
  luaL_argcheck(L, !box->frozen, 1, "a machine has been made from this table");
  size_t input_length, output_length, states = table->states.ends.count;
  const char *input = luaL_checklstring(L, 3, &input_length), *output = luaL_checklstring(L, 4, &output_length);
  WeftRow row = {.source = weft_fsm_check_index(L, 2, states),
                 .target = weft_fsm_check_index(L, 5, states),
                 .place = luaL_optinteger(L, 6, 0)};
  row.input = weft_names_intern(&table->inputs, input, input_length);
  row.output = weft_names_intern(&table->outputs, output, output_length);
  weft_table_add(table, row);
  return 0;
}

static int table_row(lua_State *L) {
  const WeftTable *table = check_table(L);
  const WeftRow *row = &table->rows[weft_fsm_check_index(L, 2, table->row_count)];
  lua_pushinteger(L, row->source + 1);
  weft_fsm_push_name(L, &table->inputs, row->input);
  weft_fsm_push_name(L, &table->outputs, row->output);
  lua_pushinteger(L, row->target + 1);
  lua_pushinteger(L, row->place);
  return 5;
}

static int table_state(lua_State *L) {
  const WeftNames *states = &check_table(L)->states;
  weft_fsm_push_name(L, states, weft_fsm_check_index(L, 2, states->ends.count));
  return 1;
}

static int table_names(lua_State *L) {
  const WeftTable *table = check_table(L);
  const WeftNames *kinds[] = {&table->states, &table->inputs, &table->outputs};
  const WeftNames *names = kinds[luaL_checkoption(L, 2, NULL, (const char *[]){"states", "inputs", "outputs", NULL})];
  lua_createtable(L, (int)names->ends.count, 0);
  for (uint32_t name = 0; name < names->ends.count; name++) {
    weft_fsm_push_name(L, names, name);
    lua_rawseti(L, -2, name + 1);
  }
  return 1;
}

static int table_facts(lua_State *L) {
  const WeftTable *table = check_table(L);
  lua_newtable(L);
  weft_set_integer(L, "states", table->states.ends.count);
  weft_set_integer(L, "rows", table->row_count);
  weft_set_integer(L, "initial", table->initial + 1);
  weft_set_boolean(L, "bit_vectors", table->bit_vectors);
  lua_newtable(L);
  for (size_t i = 0; i < table->finals.count; i++) {
    lua_pushboolean(L, true);
    lua_rawseti(L, -2, table->finals.at[i] + 1);
  }
  lua_setfield(L, -2, "final");
  return 1;
}

static int table_release(lua_State *L) {
  weft_table_clear(check_table(L));
  return 0;
}

static WeftTable *push_table(lua_State *L) {
  return &((WeftTableBox *)weft_push_userdata(L, WEFT_FSM_TABLE, sizeof(WeftTableBox), 0))->table;
}

static int new_table(lua_State *L) {
  luaL_checktype(L, 2, LUA_TTABLE);
  WeftTable *table = push_table(L);
  weft_fsm_add_names(L, 1, &table->states);
  lua_getfield(L, 2, "initial");
  table->initial = weft_fsm_check_index(L, -1, table->states.ends.count);
  lua_getfield(L, 2, "bit_vectors");
  table->bit_vectors = lua_toboolean(L, -1);
  bool has_finals = lua_getfield(L, 2, "final") == LUA_TTABLE;
  for (uint32_t state = 0; has_finals && state < table->states.ends.count; state++) {
    lua_rawgeti(L, -1, state + 1);
    if (lua_toboolean(L, -1))
      weft_numbers_push(&table->finals, state);
    lua_pop(L, 1);
  }
  lua_pop(L, 3);
  return 1;
}

static int read_dot(lua_State *L) {
  size_t length;
  const char *text = luaL_checklstring(L, 1, &length);
  bool start_marked;
  size_t offset = 0;
  GError *error = NULL;
  if (weft_dot_read_machine(text, length, push_table(L), &start_marked, &offset, &error)) {
    lua_pushboolean(L, start_marked);
    return 2;
  }
  weft_scoped(L, error, (GDestroyNotify)g_error_free);
  lua_pushnil(L);
  lua_pushstring(L, error->message);
  lua_pushinteger(L, (lua_Integer)offset);
  lua_pushstring(L, weft_error_diagnostic(error).id);
  return 4;
}

int weft_open_fsm(lua_State *L) {
  static const luaL_Reg methods[] = {{"add", table_add},
                                     {"row", table_row},
                                     {"state", table_state},
                                     {"names", table_names},
                                     {"facts", table_facts},
                                     {"machine", weft_fsm_table_machine},
                                     {"separate", weft_fsm_table_separate},
                                     {NULL, NULL}};
  static const luaL_Reg functions[] = {{"table", new_table}, {"read_dot", read_dot}, {NULL, NULL}};
  weft_define_type(L, WEFT_FSM_TABLE, methods, table_release);
  weft_fsm_define_machine(L);
  weft_fsm_define_plan(L);
  luaL_newlib(L, functions);
  return 1;
}
