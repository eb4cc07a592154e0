/* require("weft.trace"): the inner loops and the trace of one run of a transformation. Links and rules are numbers.
 * weft/transformation/run.lua decides what matches and what a body is. */
#include "rules/trace.h"

#include "lua_modules.h"
#include "model/store/values.h"
#include "script/support.h"

#define TRACE "weft.Trace"

enum { LAZY_QUEUE = 0, LOOKAHEAD = 8, PREFETCHED_FEATURES = 16 };

typedef struct {
  WeftModel model;
  WeftClass *class;
} End;

typedef struct {
  GArray *ends;
  gboolean lazy;
  GArray *waiting; /* links whose bodies have yet to run; those of all lazy rules wait at LAZY_QUEUE */
} Rule;

typedef struct {
  WeftTrace *trace;
  GArray *rules;
  WeftLink current;
} Run;

/* The metatable is an upvalue: looking it up by name would be a third of a call's cost. */
static Run *check_run(lua_State *L) {
  Run *run = lua_touserdata(L, 1);
  gboolean is_trace = run && lua_getmetatable(L, 1) && lua_rawequal(L, -1, lua_upvalueindex(1));
  luaL_argexpected(L, is_trace && run->trace, 1, TRACE);
  lua_pop(L, 1);
  return run;
}

static WeftLink check_link(lua_State *L, const Run *run) {
  lua_Integer link = luaL_checkinteger(L, 2);
  luaL_argcheck(L, link >= 1 && link <= weft_trace_size(run->trace), 2, "no such link");
  return link;
}

static Rule *check_rule(lua_State *L, const Run *run, lua_Integer number) {
  luaL_argcheck(L, number >= 0 && number < run->rules->len, 2, "no such rule");
  return &g_array_index(run->rules, Rule, number);
}

static int push_link(lua_State *L, WeftLink link) {
  if (link)
    lua_pushinteger(L, link);
  else
    lua_pushnil(L);
  return 1;
}

static void add_rule(Run *run, gboolean lazy) {
  Rule rule = {g_array_new(FALSE, FALSE, sizeof(End)), lazy, g_array_new(FALSE, FALSE, sizeof(WeftLink))};
  g_array_append_val(run->rules, rule);
}

/* (lazy, model, class, model, class...): the next rule, and the targets that it makes. */
static int trace_add_rule(lua_State *L) {
  Run *run = check_run(L);
  add_rule(run, lua_toboolean(L, 2));
  for (int i = 3; i < lua_gettop(L); i += 2) {
    End end = {weft_check_model(L, i), weft_check_class(L, i + 1)};
    g_array_append_val(check_rule(L, run, run->rules->len - 1)->ends, end);
  }
  return 0;
}

static void instantiate(lua_State *L, Run *run, lua_Integer number, WeftObject source) {
  WeftStore *store = weft_store_of(L);
  const Rule *rule = check_rule(L, run, number);
  WeftRoom room = {.objects = rule->ends->len};
  for (guint i = 0; i < rule->ends->len; i++)
    room.cells += weft_room_for_object(g_array_index(rule->ends, End, i).class).cells;
  weft_check_room(L, room);
  WeftLink link = weft_trace_add(run->trace, number, source);
  g_array_append_val((rule->lazy ? check_rule(L, run, LAZY_QUEUE) : rule)->waiting, link);
  for (guint i = 0; i < rule->ends->len; i++) {
    const End *end = &g_array_index(rule->ends, End, i);
    WeftObject target = weft_object_new(store, end->model, end->class);
    weft_object_set_position(store, target, weft_object_position(store, source));
    weft_trace_add_target(run->trace, link, target);
  }
}

/* (rule, source) */
static int trace_instantiate(lua_State *L) {
  instantiate(L, check_run(L), luaL_checkinteger(L, 2), weft_check_object(L, 3));
  return 0;
}

/* (model, plans): for each object that is no target, plans[its EClass] is the rule that always applies, a function to
 * call with the object, or false. */
static int trace_match(lua_State *L) {
  WeftStore *store = weft_store_of(L);
  Run *run = check_run(L);
  WeftModel model = weft_check_model(L, 2);
  lua_settop(L, 3);
  for (WeftObject source = WEFT_NONE; (source = weft_model_next(store, model, source)); lua_settop(L, 3)) {
    if (weft_trace_origin(run->trace, source))
      continue;
    weft_push_object(L, weft_object_class(store, source)->object);
    int type = lua_gettable(L, 3);
    if (type == LUA_TNUMBER) {
      instantiate(L, run, lua_tointeger(L, -1), source);
    } else if (type == LUA_TFUNCTION) {
      weft_push_object(L, source);
      lua_call(L, 1, 0);
    }
  }
  return 0;
}

/* A body will likely ask for the equivalents of its source's references, and then use them: two cache misses each.
 * The first stage fetches their places in the trace, and the second the equivalents. */
static void prefetch(WeftStore *store, const WeftTrace *trace, WeftLink link, gboolean is_second_stage) {
  WeftObject source = weft_trace_source(trace, link);
  const GPtrArray *features = weft_object_class(store, source)->features;
  const uint32_t *cells = weft_object_cells(store, source);
  for (guint i = 0; i < MIN(features->len, PREFETCHED_FEATURES); i++) {
    const WeftFeature *feature = features->pdata[i];
    if (!cells[i] || feature->kind != WEFT_KIND_REFERENCE || feature->containment)
      continue;
    WeftObject target = feature->many ? weft_value(store, source, feature) : cells[i];
    if (is_second_stage)
      weft_object_prefetch(store, weft_trace_equivalent(trace, target));
    else
      weft_trace_prefetch(trace, target);
  }
  __asm__ volatile(""); /* GCC drops the calls to a function that only prefetches */
}

/* (queue, bodies, argument): calls bodies[rule](source, first target or source, argument) for each waiting link. */
static int trace_fill(lua_State *L) {
  Run *run = check_run(L);
  GArray *waiting = check_rule(L, run, luaL_checkinteger(L, 2))->waiting;
  luaL_checktype(L, 3, LUA_TTABLE);
  for (guint i = 0; i < waiting->len; i++) {
    if (i + 2 * LOOKAHEAD < waiting->len) {
      prefetch(weft_store_of(L), run->trace, g_array_index(waiting, WeftLink, i + 2 * LOOKAHEAD), FALSE);
      prefetch(weft_store_of(L), run->trace, g_array_index(waiting, WeftLink, i + LOOKAHEAD), TRUE);
    }
    WeftLink link = run->current = g_array_index(waiting, WeftLink, i);
    WeftObject source = weft_trace_source(run->trace, link), target = weft_trace_first_target(run->trace, link);
    lua_rawgeti(L, 3, weft_trace_rule(run->trace, link));
    weft_push_object(L, source);
    weft_push_object(L, target ? target : source);
    lua_pushvalue(L, 4);
    lua_call(L, 3, 0);
  }
  g_array_set_size(waiting, 0);
  run->current = WEFT_NONE;
  return 0;
}

/* The link whose body is running. */
static int trace_current(lua_State *L) {
  return push_link(L, check_run(L)->current);
}

/* (link, target) */
static int trace_add_target(lua_State *L) {
  const Run *run = check_run(L);
  WeftObject target = weft_check_object(L, 3);
  luaL_argcheck(L, !weft_trace_origin(run->trace, target), 3, "it is a target already");
  weft_trace_add_target(run->trace, check_link(L, run), target);
  return 0;
}

/* The rule, source and first target of a link; nothing past the last link. */
static int trace_link(lua_State *L) {
  const Run *run = check_run(L);
  if (luaL_checkinteger(L, 2) > weft_trace_size(run->trace))
    return 0;
  WeftLink link = check_link(L, run);
  lua_pushinteger(L, weft_trace_rule(run->trace, link));
  weft_push_object(L, weft_trace_source(run->trace, link));
  weft_push_object(L, weft_trace_first_target(run->trace, link));
  return 3;
}

static int trace_targets(lua_State *L) {
  const Run *run = check_run(L);
  WeftObject target = weft_trace_first_target(run->trace, check_link(L, run));
  weft_push_objects(L, NULL, 0);
  for (lua_Integer count = 0; target; target = weft_trace_next_target(run->trace, target)) {
    weft_push_object(L, target);
    lua_rawseti(L, -2, ++count);
  }
  return 1;
}

static int trace_first_link(lua_State *L) {
  return push_link(L, weft_trace_first_link(check_run(L)->trace, weft_check_object(L, 2)));
}

static int trace_next_link(lua_State *L) {
  const Run *run = check_run(L);
  return push_link(L, weft_trace_next_link(run->trace, check_link(L, run)));
}

static int trace_origin(lua_State *L) {
  return push_link(L, weft_trace_origin(check_run(L)->trace, weft_check_object(L, 2)));
}

static int trace_target(lua_State *L) {
  weft_push_object(L, weft_trace_equivalent(check_run(L)->trace, weft_check_object(L, 2)));
  return 1;
}

static gboolean push_equivalents(lua_State *L, const WeftTrace *trace, WeftObject holder, const WeftFeature *feature) {
  uint32_t count;
  weft_values(weft_store_of(L), holder, feature, &count);
  lua_createtable(L, (int)count, 0);
  const WeftValue *sources = weft_values(weft_store_of(L), holder, feature, &count);
  for (uint32_t i = 0; i < count; i++) {
    WeftObject target = weft_trace_equivalent(trace, sources[i]);
    if (!target)
      return FALSE;
    weft_push_object(L, target);
    lua_rawseti(L, -2, i + 1);
  }
  lua_pushvalue(L, lua_upvalueindex(3));
  lua_setmetatable(L, -2);
  return TRUE;
}

/* run:equivalent() where every source has a target; the rest goes to the general function. */
static int quick_equivalent(lua_State *L) {
  const Run *run = lua_touserdata(L, lua_upvalueindex(1));
  int arguments = lua_gettop(L);
  WeftObject source = WEFT_NONE;
  const WeftFeature *feature = arguments == 2 ? weft_to_list(L, 2, &source) : NULL;
  WeftObject target = feature ? WEFT_NONE : weft_trace_equivalent(run->trace, source);
  if (target)
    weft_push_object(L, target);
  if (target || (feature && feature->kind == WEFT_KIND_REFERENCE && push_equivalents(L, run->trace, source, feature)))
    return 1;
  lua_settop(L, arguments);
  lua_pushvalue(L, lua_upvalueindex(2));
  lua_insert(L, 1);
  lua_call(L, arguments, 1);
  return 1;
}

/* (general) */
static int trace_equivalent_function(lua_State *L) {
  check_run(L);
  lua_settop(L, 2);
  luaL_getmetatable(L, WEFT_ARRAY);
  lua_pushcclosure(L, quick_equivalent, 3);
  return 1;
}

static int compare_sources(const void *a, const void *b, void *trace) {
  WeftObject left = weft_trace_source(trace, weft_trace_origin(trace, *(const WeftObject *)a));
  WeftObject right = weft_trace_source(trace, weft_trace_origin(trace, *(const WeftObject *)b));
  return left == right ? weft_objects_compare(a, b) : weft_objects_compare(&left, &right);
}

/* Puts a model's traced roots in their sources' order. Its other roots keep their places. */
static int trace_order_roots(lua_State *L) {
  WeftTrace *trace = check_run(L)->trace;
  WeftModel model = weft_check_model(L, 2);
  GArray *roots = weft_scoped_values(L), *traced = weft_scoped_values(L);
  uint32_t count;
  const WeftObject *lent = weft_model_roots(weft_store_of(L), model, &count);
  for (uint32_t i = 0; i < count; i++)
    if (weft_trace_origin(trace, lent[i]))
      g_array_append_val(traced, lent[i]);
  g_array_sort_with_data(traced, compare_sources, trace);
  for (uint32_t i = 0, next = 0; i < count; i++)
    g_array_append_vals(roots, weft_trace_origin(trace, lent[i]) ? (WeftObject *)traced->data + next++ : lent + i, 1);
  weft_model_set_roots(weft_store_of(L), model, (WeftObject *)roots->data, count);
  return 0;
}

static void clear_rule(void *data) {
  g_array_unref(((Rule *)data)->ends);
  g_array_unref(((Rule *)data)->waiting);
}

static int trace_free(lua_State *L) {
  Run *run = check_run(L);
  g_clear_pointer(&run->trace, weft_trace_free);
  g_array_unref(run->rules);
  return 0;
}

static int trace_new(lua_State *L) {
  Run *run = weft_push_userdata(L, TRACE, sizeof *run, 0);
  *run = (Run){.trace = weft_trace_new(), .rules = g_array_new(FALSE, FALSE, sizeof(Rule))};
  g_array_set_clear_func(run->rules, clear_rule);
  add_rule(run, TRUE);
  return 1;
}

int weft_open_trace(lua_State *L) {
  static const luaL_Reg methods[] = {
      {"add_rule", trace_add_rule},
      {"instantiate", trace_instantiate},
      {"match", trace_match},
      {"fill", trace_fill},
      {"current", trace_current},
      {"add_target", trace_add_target},
      {"link", trace_link},
      {"targets", trace_targets},
      {"first_link", trace_first_link},
      {"next_link", trace_next_link},
      {"origin", trace_origin},
      {"target", trace_target},
      {"equivalent_function", trace_equivalent_function},
      {"order_roots", trace_order_roots},
      {NULL, NULL},
  };
  luaL_newmetatable(L, TRACE);
  weft_set_string(L, "__metatable", TRACE);
  lua_pushvalue(L, -1);
  lua_pushcclosure(L, trace_free, 1);
  lua_setfield(L, -2, "__gc");
  lua_newtable(L);
  lua_pushvalue(L, -2);
  luaL_setfuncs(L, methods, 1);
  lua_setfield(L, -2, "__index");
  lua_pushcfunction(L, trace_new);
  return 1;
}
