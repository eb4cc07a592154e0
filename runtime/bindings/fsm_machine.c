/* require("weft.fsm"): deterministic machines, and what can be asked of them. */
#include "algorithms/fsm/mutation.h"
#include "algorithms/fsm/plan.h"
#include "bindings/fsm.h"

#define SCRATCH "weft.fsm.Scratch"

/* What a call has allocated, so that a raised error still releases it. */
typedef struct {
  WeftNumbers words;
  WeftMutationScore score;
} Scratch;

static int scratch_release(lua_State *L) {
  Scratch *scratch = luaL_checkudata(L, 1, SCRATCH);
  weft_numbers_clear(&scratch->words);
  weft_mutation_score_clear(&scratch->score);
  return 0;
}

static WeftMachineBox *check_machine(lua_State *L) {
  return luaL_checkudata(L, 1, WEFT_FSM_MACHINE);
}

static int machine_release(lua_State *L) {
  WeftMachineBox *box = check_machine(L);
  g_clear_pointer(&box->reduction, weft_reduction_free);
  g_clear_pointer(&box->machine, weft_machine_free);
  return 0;
}

/* Pushes the machine of the table in argument 1 or, if two rows conflict, nil and their numbers. */
static WeftMachineBox *push_machine(lua_State *L, const uint32_t *starts, size_t start_count) {
  WeftTableBox *source = lua_touserdata(L, 1);
  WeftMachineBox *box = weft_push_userdata(L, WEFT_FSM_MACHINE, sizeof *box, 1);
  uint32_t conflict[2];
  source->frozen = true;
  box->table = &source->table;
  box->machine = weft_machine_new(box->table, starts, start_count, conflict);
  if (box->machine)
    return box;
  lua_pushnil(L);
  lua_pushinteger(L, conflict[0] + 1);
  lua_pushinteger(L, conflict[1] + 1);
  return NULL;
}

int weft_fsm_table_machine(lua_State *L) {
  const WeftTableBox *source = luaL_checkudata(L, 1, WEFT_FSM_TABLE);
  WeftMachineBox *box = push_machine(L, &source->table.initial, 1);
  if (!box)
    return 3;
  box->reduction = weft_reduction_new(box->machine);
  return 1;
}

static void push_inputs(lua_State *L, const WeftMachineBox *box, const WeftNumbers *inputs) {
  lua_createtable(L, (int)inputs->count, 0);
  for (size_t i = 0; i < inputs->count; i++) {
    weft_fsm_push_name(L, &box->table->inputs, box->machine->symbol[inputs->at[i]]);
    lua_rawseti(L, -2, (lua_Integer)i + 1);
  }
}

int weft_fsm_table_separate(lua_State *L) {
  const WeftTableBox *source = luaL_checkudata(L, 1, WEFT_FSM_TABLE);
  size_t states = source->table.states.ends.count;
  uint32_t starts[] = {weft_fsm_check_index(L, 2, states), weft_fsm_check_index(L, 3, states)};
  if (starts[0] == starts[1])
    return 0;
  Scratch *scratch = weft_push_userdata(L, SCRATCH, sizeof *scratch, 0);
  WeftMachineBox *box = push_machine(L, starts, 2);
  luaL_argcheck(L, box != NULL, 1, "the table is not deterministic");
  WeftPartition *partition = weft_partition_new(box->machine);
  if (partition->block[0] != partition->block[1])
    weft_partition_separate(partition, 0, 1, &scratch->words);
  weft_partition_free(partition);
  if (scratch->words.count == 0)
    return 0;
  push_inputs(L, box, &scratch->words);
  return 1;
}

static int machine_facts(lua_State *L) {
  const WeftMachineBox *box = check_machine(L);
  lua_newtable(L);
  weft_set_integer(L, "states", box->machine->state_count);
  weft_set_integer(L, "inputs", box->machine->input_count);
  weft_set_integer(L, "transitions", box->machine->edge_count);
  weft_set_integer(L, "minimal_states", box->reduction->minimal->state_count);
  weft_set_boolean(L, "complete", box->machine->complete);
  weft_set_boolean(L, "dont_cares", box->machine->patterns != NULL);
  double paths, steps;
  if (weft_machine_count_paths(box->machine, &paths, &steps)) {
    lua_pushnumber(L, paths);
    lua_setfield(L, -2, "paths");
    lua_pushnumber(L, steps);
    lua_setfield(L, -2, "path_steps");
  }
  return 1;
}

static int machine_representatives(lua_State *L) {
  const WeftMachineBox *box = check_machine(L);
  const WeftMachine *machine = box->machine;
  lua_createtable(L, (int)box->table->states.ends.count, 0);
  for (uint32_t state = 0; state < machine->state_count; state++) {
    lua_pushinteger(L, box->reduction->minimal->name[box->reduction->partition->block[state]] + 1);
    lua_rawseti(L, -2, machine->name[state] + 1);
  }
  return 1;
}

static int machine_rows(lua_State *L) {
  const WeftMachine *machine = check_machine(L)->machine;
  lua_createtable(L, (int)machine->edge_count, 0);
  for (uint32_t edge = 0; edge < machine->edge_count; edge++) {
    lua_pushinteger(L, machine->row[edge] + 1);
    lua_rawseti(L, -2, edge + 1);
  }
  return 1;
}

static int machine_inseparable(lua_State *L) {
  const WeftSeparation *separation = weft_reduction_separation(check_machine(L)->reduction);
  const WeftMachine *minimal = separation->machine;
  uint64_t limit = luaL_checkinteger(L, 2), listed = 0;
  if (!separation->known)
    return 0;
  uint64_t missing = weft_separation_missing(separation);
  lua_pushinteger(L, (lua_Integer)missing);
  lua_newtable(L);
  for (uint32_t b = 1; listed < MIN(limit, missing); b++)
    for (uint32_t a = 0; a < b && listed < limit; a++) {
      if (weft_separation_holds(separation, a, b))
        continue;
      lua_createtable(L, 2, 0);
      lua_pushinteger(L, minimal->name[a] + 1);
      lua_rawseti(L, -2, 1);
      lua_pushinteger(L, minimal->name[b] + 1);
      lua_rawseti(L, -2, 2);
      lua_rawseti(L, -2, (lua_Integer)++listed);
    }
  return 2;
}

static uint32_t edge_for_symbol(const WeftMachine *machine, uint32_t state, uint32_t symbol) {
  uint32_t input = symbol == WEFT_FSM_NONE ? symbol : machine->input[symbol];
  return input == WEFT_FSM_NONE ? input : weft_machine_edge(machine, state, input);
}

static int machine_follow(lua_State *L) {
  const WeftMachineBox *box = check_machine(L);
  luaL_checktype(L, 2, LUA_TTABLE);
  lua_settop(L, 2);
  lua_createtable(L, (int)lua_rawlen(L, 2), 0);
  uint32_t state = 0;
  for (lua_Integer i = 1; lua_rawgeti(L, 2, i) == LUA_TSTRING; i++) {
    size_t length;
    const char *name = lua_tolstring(L, -1, &length);
    uint32_t edge = edge_for_symbol(box->machine, state, weft_names_find(&box->table->inputs, name, length));
    if (edge == WEFT_FSM_NONE)
      break;
    state = box->machine->edges[edge].target;
    lua_pushinteger(L, box->machine->row[edge] + 1);
    lua_rawseti(L, 3, i);
    lua_pop(L, 1);
  }
  lua_settop(L, 3);
  return 1;
}

void weft_fsm_check_words(lua_State *L, int index, const WeftMachineBox *box, WeftNumbers *words) {
  luaL_checktype(L, index, LUA_TTABLE);
  uint32_t state = 0, input = WEFT_FSM_NONE;
  for (size_t i = 1, count = lua_rawlen(L, index); i <= count; i++) {
    lua_rawgeti(L, index, (lua_Integer)i);
    if (lua_tointeger(L, -1) == 0) {
      state = 0;
      input = WEFT_FSM_NONE;
    } else {
      uint32_t symbol = box->table->rows[weft_fsm_check_index(L, -1, box->table->row_count)].input;
      uint32_t edge = edge_for_symbol(box->machine, state, symbol);
      if (edge == WEFT_FSM_NONE)
        luaL_error(L, "a test takes a row that does not leave the state it is in");
      state = box->machine->edges[edge].target;
      input = box->machine->edges[edge].input;
    }
    weft_numbers_push(words, input);
    lua_pop(L, 1);
  }
  if (input != WEFT_FSM_NONE)
    luaL_error(L, "the last test does not end with 0");
}

static void push_mutant(lua_State *L, const WeftMachineBox *box, const WeftMutant *mutant) {
  const WeftMachine *minimal = box->reduction->minimal;
  lua_newtable(L);
  for (size_t i = 0; i < mutant->path.count; i++) {
    lua_pushinteger(L, minimal->row[mutant->path.at[i]] + 1);
    lua_rawseti(L, -2, (lua_Integer)i + 1);
  }
  if (mutant->wrong_target < minimal->state_count)
    weft_set_integer(L, "target", minimal->name[mutant->wrong_target] + 1);
  else if (mutant->wrong_target != WEFT_FSM_NONE)
    weft_set_integer(L, "copy", mutant->wrong_target - minimal->state_count + 1);
  push_inputs(L, box, &mutant->witness);
  lua_setfield(L, -2, "witness");
}

static int machine_score(lua_State *L) {
  static const char *const kinds[WEFT_FAULT_KINDS] = {"output", "target", "extra_state"};
  const WeftMachineBox *box = check_machine(L);
  luaL_checktype(L, 3, LUA_TTABLE);
  WeftMutationOptions options = {.sample = weft_fsm_integer_field(L, 3, "sample", LUA_MAXINTEGER),
                                 .extra_states = weft_fsm_integer_field(L, 3, "extra_states", WEFT_EXTRA_STATE_LIMIT),
                                 .survivor_limit = weft_fsm_integer_field(L, 3, "survivors", UINT32_MAX),
                                 .seed = weft_fsm_integer_field(L, 3, "seed", UINT32_MAX)};
  Scratch *scratch = weft_push_userdata(L, SCRATCH, sizeof *scratch, 0);
  const WeftMutationScore *score = &scratch->score;
  weft_fsm_check_words(L, 2, box, &scratch->words);
  weft_mutation_score(box->reduction->minimal, &scratch->words, &options, &scratch->score);
  lua_newtable(L);
  for (int kind = 0; kind < WEFT_FAULT_KINDS; kind++) {
    lua_newtable(L);
    weft_set_integer(L, "killed", score->kinds[kind].killed);
    weft_set_integer(L, "survived", score->kinds[kind].survived);
    weft_set_integer(L, "equivalent", score->kinds[kind].equivalent);
    weft_set_boolean(L, "sampled", score->kinds[kind].sampled);
    lua_setfield(L, -2, kinds[kind]);
  }
  lua_newtable(L);
  for (guint i = 0; i < score->survivors->len; i++) {
    push_mutant(L, box, &g_array_index(score->survivors, WeftMutant, i));
    lua_rawseti(L, -2, i + 1);
  }
  return 2;
}

void weft_fsm_define_machine(lua_State *L) {
  static const luaL_Reg methods[] = {{"facts", machine_facts},        {"representatives", machine_representatives},
                                     {"rows", machine_rows},          {"inseparable", machine_inseparable},
                                     {"follow", machine_follow},      {"score", machine_score},
                                     {"plan", weft_fsm_machine_plan}, {NULL, NULL}};
  weft_define_type(L, WEFT_FSM_MACHINE, methods, machine_release);
  weft_define_type(L, SCRATCH, NULL, scratch_release);
}
