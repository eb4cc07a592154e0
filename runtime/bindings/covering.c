/* require("weft.covering"): see runtime/lua/types/covering.lua. */
#include "algorithms/covering/covering.h"
#include "lua_modules.h"
#include "script/support.h"

#define MAX_CELLS 1000000
#define MAX_TUPLE_WORDS ((guint64)1 << 28)
#define MAX_SEARCHES 256

static lua_Integer bounded_field(lua_State *L, const char *key, lua_Integer least, lua_Integer most) {
  lua_Integer value = lua_getfield(L, 1, key) == LUA_TNIL ? least : lua_tointeger(L, -1);
  if (value < least || value > most)
    luaL_error(L, "%s must be a whole number from %I to %I", key, least, most);
  lua_pop(L, 1);
  return value;
}

/* Pushes a list of the request, and returns its length. */
static lua_Integer push_list(lua_State *L, const char *key) {
  if (lua_getfield(L, 1, key) == LUA_TNIL)
    return 0;
  if (!lua_istable(L, -1))
    luaL_error(L, "%s must be an array", key);
  return (lua_Integer)lua_rawlen(L, -1);
}

/* The array of numbers from 1 to `most` on top. With `negated`, those below zero go there without their sign. */
static void read_numbers(lua_State *L, lua_Integer most, GArray *numbers, GArray *negated) {
  if (!lua_istable(L, -1))
    luaL_error(L, "an array of numbers is expected, not %s", luaL_typename(L, -1));
  g_array_set_size(numbers, 0);
  if (negated)
    g_array_set_size(negated, 0);
  for (lua_Integer i = 1, count = (lua_Integer)lua_rawlen(L, -1); i <= count; i++) {
    lua_rawgeti(L, -1, i);
    lua_Integer number = lua_tointeger(L, -1);
    if (number == 0 || number > most || number < (negated ? -most : 0))
      luaL_error(L, "a whole number from 1 to %I is expected, not %s", most, luaL_tolstring(L, -1, NULL));
    guint size = (guint)ABS(number);
    g_array_append_val(number > 0 ? numbers : negated, size);
    lua_pop(L, 1);
  }
}

static const guint *to_cells(const WeftProblem *problem, GArray *numbers) {
  for (guint i = 0; i < numbers->len; i++)
    g_array_index(numbers, guint, i) = problem->cell_of[g_array_index(numbers, guint, i) - 1];
  return (const guint *)numbers->data;
}

static GArray *scoped_numbers(lua_State *L) {
  return weft_scoped(L, g_array_new(FALSE, FALSE, sizeof(guint)), (GDestroyNotify)g_array_unref);
}

static WeftProblem *read_parameters(lua_State *L, GArray *numbers) {
  push_list(L, "sizes");
  read_numbers(L, MAX_CELLS, numbers, NULL);
  guint64 cells = 0;
  for (guint i = 0; i < numbers->len; i++)
    cells += g_array_index(numbers, guint, i);
  if (cells == 0 || cells > MAX_CELLS)
    weft_throw(L, "limit/combinations", "the parameters must have from 1 to %d values in all", MAX_CELLS);
  WeftProblem *problem =
      weft_scoped(L, weft_problem_new((const guint *)numbers->data, numbers->len), (GDestroyNotify)weft_problem_free);
  if (push_list(L, "weights") > 0) {
    read_numbers(L, G_MAXINT32, numbers, NULL);
    for (guint i = 0; i < MIN(numbers->len, problem->cell_count); i++)
      problem->weights[problem->cell_of[i]] = g_array_index(numbers, guint, i);
  }
  return problem;
}

static void read_groups(lua_State *L, WeftProblem *problem, GArray *numbers) {
  for (lua_Integer i = 1, count = push_list(L, "groups"); i <= count; i++, lua_pop(L, 2)) {
    lua_rawgeti(L, -1, i);
    read_numbers(L, problem->cell_count, numbers, NULL);
    lua_getfield(L, -1, "strength");
    lua_Integer strength = lua_tointeger(L, -1);
    if (strength < 1 || strength > WEFT_MAX_STRENGTH)
      luaL_error(L, "a group's strength must be from 1 to %d", WEFT_MAX_STRENGTH);
    weft_problem_add_group(problem, to_cells(problem, numbers), numbers->len, (guint)strength);
    if (problem->tuple_words > MAX_TUPLE_WORDS) {
      lua_pushliteral(L, "the table of tuples would take more than 2 GiB; lower the strength");
      lua_error(L);
    }
  }
}

static WeftProblem *read_problem(lua_State *L) {
  GArray *numbers = scoped_numbers(L), *negated = scoped_numbers(L);
  WeftProblem *problem = read_parameters(L, numbers);
  for (lua_Integer i = 1, count = push_list(L, "clauses"); i <= count; i++, lua_pop(L, 1)) {
    lua_rawgeti(L, -1, i);
    read_numbers(L, problem->cell_count, numbers, negated);
    weft_problem_add_clause(problem, to_cells(problem, numbers), numbers->len, to_cells(problem, negated),
                            negated->len);
  }
  for (lua_Integer i = 1, count = push_list(L, "seeds"); i <= count; i++, lua_pop(L, 1)) {
    lua_rawgeti(L, -1, i);
    read_numbers(L, problem->cell_count, numbers, NULL);
    weft_problem_add_seed(problem, to_cells(problem, numbers), numbers->len);
  }
  read_groups(L, problem, numbers);
  return problem;
}

/* An error in the callback must not unwind through the search. */
static void report_progress(guint rows, double done, gpointer data) {
  lua_State *L = data;
  int top = lua_gettop(L);
  lua_pushvalue(L, top);
  lua_pushinteger(L, rows);
  lua_pushnumber(L, MIN(done, 1));
  lua_pcall(L, 2, 0, 0);
  lua_settop(L, top);
}

static void shrink(lua_State *L, WeftCovering *covering, const WeftProblem *problem, WeftEffort *effort) {
  WeftSession *session = weft_session_of(L);
  effort->progress = lua_getfield(L, 1, "progress") == LUA_TFUNCTION ? report_progress : NULL;
  g_atomic_int_set(&session->wants_best_so_far, FALSE);
  if (session->front_end.offer_early_stop)
    session->front_end.offer_early_stop(TRUE);
  weft_covering_shrink(covering, problem, effort);
  if (session->front_end.offer_early_stop)
    session->front_end.offer_early_stop(FALSE);
}

static void push_rows(lua_State *L, const WeftProblem *problem, const WeftRows *rows) {
  guint *places = lua_newuserdatauv(L, rows->width * sizeof(guint), 0);
  for (guint given = 0, place = 0; given < problem->cell_count; given++)
    if (problem->cell_of[given] == weft_start(problem, problem->cell_of[given]))
      places[place++] = problem->parameter_of[problem->cell_of[given]];
  lua_createtable(L, (int)rows->count, 0);
  for (guint row = 0; row < rows->count; row++) {
    lua_createtable(L, (int)rows->width, 0);
    for (guint place = 0; place < rows->width; place++) {
      lua_pushinteger(L, weft_row(rows, row)[places[place]] - problem->first[places[place]] + 1);
      lua_rawseti(L, -2, place + 1);
    }
    lua_rawseti(L, -2, row + 1);
  }
  lua_remove(L, -2);
}

static void push_unseeded(lua_State *L, const WeftProblem *problem, const GArray *list) {
  lua_newtable(L);
  for (guint at = 0, count = 0; at < list->len;) {
    guint strength = g_array_index(list, guint, at++);
    lua_createtable(L, (int)strength, 0);
    for (guint i = 0; i < strength; i++) {
      lua_pushinteger(L, problem->given_of[g_array_index(list, guint, at++)] + 1);
      lua_rawseti(L, -2, i + 1);
    }
    lua_rawseti(L, -2, ++count);
  }
}

static void push_live(lua_State *L, const WeftProblem *problem, const WeftWord *live) {
  lua_createtable(L, (int)problem->cell_count, 0);
  for (guint given = 0; given < problem->cell_count; given++) {
    lua_pushboolean(L, weft_has(live, problem->cell_of[given]));
    lua_rawseti(L, -2, given + 1);
  }
}

static int generate(lua_State *L) {
  luaL_checktype(L, 1, LUA_TTABLE);
  WeftEffort effort = {.seed = (guint32)bounded_field(L, "seed", 0, G_MAXUINT32),
                       .searches = (guint)bounded_field(L, "searches", 1, MAX_SEARCHES),
                       .work = bounded_field(L, "work", 0, G_MAXINT64),
                       .patience = bounded_field(L, "patience", 0, G_MAXINT64),
                       .stop = &weft_session_of(L)->wants_best_so_far,
                       .progress_data = L};
  guint listed = (guint)bounded_field(L, "listed", 0, G_MAXINT32);
  WeftProblem *problem = read_problem(L);
  WeftCovering *covering = weft_covering_new(problem, listed, effort.seed);
  if (covering == NULL)
    return luaL_error(L, "no valid row holds one of the seeds");
  weft_scoped(L, covering, (GDestroyNotify)weft_covering_free);
  shrink(L, covering, problem, &effort);

  lua_newtable(L);
  push_rows(L, problem, &covering->rows);
  lua_setfield(L, -2, "rows");
  push_live(L, problem, covering->live);
  lua_setfield(L, -2, "live");
  push_unseeded(L, problem, covering->unseeded);
  lua_setfield(L, -2, "unseeded");
  weft_set_integer(L, "tuples", (lua_Integer)covering->tuples);
  weft_set_integer(L, "seeded_tuples", (lua_Integer)covering->seeded_tuples);
  weft_set_integer(L, "lower_bound", covering->lower_bound);
  weft_set_boolean(L, "interrupted", g_atomic_int_get(effort.stop));
  return 1;
}

int weft_open_covering(lua_State *L) {
  static const luaL_Reg functions[] = {{"generate", generate}, {NULL, NULL}};
  luaL_newlib(L, functions);
  return 1;
}
