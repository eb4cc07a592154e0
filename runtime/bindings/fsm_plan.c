/* require("weft.fsm"): the design of a machine's suite (a WeftPlan), and passes over its tests. */
#include "algorithms/fsm/lines.h"
#include "algorithms/fsm/plan.h"
#include "bindings/fsm.h"

#define PLAN "weft.fsm.Plan"
#define PASS "weft.fsm.Pass"

enum { CHUNK_SIZE = 1 << 16 };

static const char *const METHODS[] = {"hsi", "shortest", "w", "wp", "tour", NULL};

typedef struct {
  const WeftTable *table;
  WeftNumbers given;
  WeftPlan *plan;
} PlanBox;

typedef struct {
  const WeftMachine *machine;
  WeftTraversal *traversal;
  WeftLines lines;
  uint64_t tests;
  uint64_t steps;
} Pass;

static int plan_release(lua_State *L) {
  PlanBox *box = luaL_checkudata(L, 1, PLAN);
  g_clear_pointer(&box->plan, weft_plan_free);
  weft_numbers_clear(&box->given);
  return 0;
}

static int pass_release(lua_State *L) {
  Pass *pass = luaL_checkudata(L, 1, PASS);
  g_clear_pointer(&pass->traversal, weft_traversal_free);
  weft_lines_clear(&pass->lines);
  return 0;
}

/* Calls the function on top of the stack. Its errors are dropped, as they must not jump over the search. */
static void report_progress(double done, void *data) {
  lua_State *L = data;
  lua_pushvalue(L, -1);
  lua_pushnumber(L, done);
  if (lua_pcall(L, 1, 0, 0) != LUA_OK)
    lua_pop(L, 1);
}

int weft_fsm_machine_plan(lua_State *L) {
  WeftMachineBox *source = luaL_checkudata(L, 1, WEFT_FSM_MACHINE);
  luaL_checktype(L, 3, LUA_TTABLE);
  lua_settop(L, 3);
  PlanBox *box = weft_push_userdata(L, PLAN, sizeof *box, 1);
  box->table = source->table;
  WeftPlanOptions options = {.method = luaL_checkoption(L, 2, NULL, METHODS),
                             .extra_states = weft_fsm_integer_field(L, 3, "extra_states", WEFT_EXTRA_STATE_LIMIT),
                             .counting_limit = weft_fsm_integer_field(L, 3, "counting_limit", LUA_MAXINTEGER),
                             .seed = weft_fsm_integer_field(L, 3, "seed", UINT32_MAX),
                             .given = &box->given,
                             .progress_data = L};
  if (lua_getfield(L, 3, "keep") != LUA_TNIL)
    weft_fsm_check_words(L, lua_gettop(L), source, &box->given);
  lua_getfield(L, 3, "to_final");
  options.finals = lua_toboolean(L, -1) ? &source->table->finals : NULL;
  options.progress = lua_getfield(L, 3, "progress") == LUA_TFUNCTION ? report_progress : NULL;
  GError *error = NULL;
  box->plan = weft_plan_new(source->reduction, &options, &error);
  lua_settop(L, 4);
  if (box->plan)
    return 1;
  weft_scoped(L, error, (GDestroyNotify)g_error_free);
  lua_pushnil(L);
  lua_pushstring(L, error->message);
  return 2;
}

static int plan_facts(lua_State *L) {
  const WeftPlan *plan = ((PlanBox *)luaL_checkudata(L, 1, PLAN))->plan;
  lua_newtable(L);
  lua_pushstring(L, METHODS[plan->method]);
  lua_setfield(L, -2, "method");
  lua_pushnumber(L, plan->estimate);
  lua_setfield(L, -2, "estimate");
  weft_set_string(L, "fallback", (const char *[]){NULL, "inseparable", "too large", "longer"}[plan->fallback]);
  weft_set_boolean(L, "complete", plan->complete);
  weft_set_boolean(L, "counting", plan->shape.counting != NULL);
  return 1;
}

static Pass *push_pass(lua_State *L) {
  const WeftPlan *plan = ((PlanBox *)luaL_checkudata(L, 1, PLAN))->plan;
  Pass *pass = weft_push_userdata(L, PASS, sizeof *pass, 1);
  pass->machine = plan->shape.machine;
  pass->traversal = weft_traversal_new(&plan->shape);
  return pass;
}

static int next_test(lua_State *L) {
  Pass *pass = lua_touserdata(L, lua_upvalueindex(1));
  WeftTest test;
  if (!weft_traversal_next(pass->traversal, &test))
    return 0;
  lua_createtable(L, (int)test.length, 0);
  for (size_t i = 0; i < test.length; i++) {
    lua_pushinteger(L, pass->machine->row[test.edges[i]] + 1);
    lua_rawseti(L, -2, (lua_Integer)i + 1);
  }
  if (test.given == WEFT_FSM_NONE)
    return 1;
  lua_pushinteger(L, test.given + 1);
  return 2;
}

static int plan_tests(lua_State *L) {
  push_pass(L);
  lua_pushcclosure(L, next_test, 1);
  return 1;
}

static bool is_wanted(lua_State *L, const WeftTest *test) {
  if (lua_isnil(L, lua_upvalueindex(2)))
    return true;
  lua_pushvalue(L, lua_upvalueindex(2));
  lua_pushinteger(L, (lua_Integer)test->length);
  lua_call(L, 1, 1);
  bool wanted = lua_toboolean(L, -1);
  lua_pop(L, 1);
  return wanted;
}

static int next_chunk(lua_State *L) {
  Pass *pass = lua_touserdata(L, lua_upvalueindex(1));
  uint64_t before = pass->tests;
  pass->lines.size = 0;
  for (WeftTest test; pass->lines.size < CHUNK_SIZE && weft_traversal_next(pass->traversal, &test);) {
    pass->tests++;
    pass->steps += test.length;
    size_t size = pass->lines.size;
    weft_lines_append(&pass->lines, pass->machine, pass->tests, &test);
    if (!is_wanted(L, &test))
      pass->lines.size = size;
  }
  if (pass->tests == before)
    return 0;
  lua_pushlstring(L, pass->lines.text, pass->lines.size);
  lua_pushinteger(L, (lua_Integer)pass->tests);
  lua_pushinteger(L, (lua_Integer)pass->steps);
  return 3;
}

static int plan_lines(lua_State *L) {
  lua_settop(L, 5);
  WeftLines *lines = &push_pass(L)->lines;
  const WeftTable *table = ((PlanBox *)lua_touserdata(L, 1))->table;
  weft_fsm_add_names(L, 2, &lines->pieces);
  weft_fsm_add_names(L, 3, &lines->inputs);
  weft_fsm_add_names(L, 4, &lines->outputs);
  luaL_argcheck(L, lines->pieces.ends.count == WEFT_PIECE_COUNT, 2, "four strings expected");
  luaL_argcheck(L, lines->inputs.ends.count == table->inputs.ends.count, 3, "a string for each input expected");
  luaL_argcheck(L, lines->outputs.ends.count == table->outputs.ends.count, 4, "a string for each output expected");
  lua_pushvalue(L, 5);
  lua_pushcclosure(L, next_chunk, 2);
  return 1;
}

void weft_fsm_define_plan(lua_State *L) {
  static const luaL_Reg methods[] = {{"facts", plan_facts}, {"tests", plan_tests}, {"lines", plan_lines}, {NULL, NULL}};
  weft_define_type(L, PLAN, methods, plan_release);
  weft_define_type(L, PASS, NULL, pass_release);
}
