/* require("weft.dot"): a graph with all its attributes, as plain tables. */
#include "files/dot/parser.h"
#include "lua_modules.h"
#include "script/support.h"

enum { MAX_EDGES = 5000000 };

/* Places on the Lua stack. NUMBERS has each node's number by its name. The last three hold attributes as an element
 * does: the defaults for nodes and for edges in an array by depth, and those of the edges now being added. */
enum { TEXT = 1, PATH, BOX, GRAPH, NODES, EDGES, NUMBERS, NODE_DEFAULTS, EDGE_DEFAULTS, CURRENT };

typedef struct {
  lua_State *L;
  WeftDotParser *parser;
  uint32_t node_count;
  uint32_t edge_count;
} Builder;

static void push_text(lua_State *L, const WeftDotText *text) {
  lua_pushlstring(L, text->text, text->length);
}

static void push_lower_case(lua_State *L, const WeftDotText *text) {
  luaL_Buffer buffer;
  char *lower = luaL_buffinitsize(L, &buffer, text->length);
  for (size_t i = 0; i < text->length; i++)
    lower[i] = g_ascii_tolower(text->text[i]);
  luaL_pushresultsize(&buffer, text->length);
}

/* Of the two elements on top, gives the upper a copy of the lower one's table `key`, if it has that. */
static void copy_field(lua_State *L, const char *key) {
  if (lua_getfield(L, -2, key) == LUA_TTABLE) {
    lua_newtable(L);
    for (lua_pushnil(L); lua_next(L, -3); lua_rawset(L, -4)) {
      lua_pushvalue(L, -2);
      lua_insert(L, -2);
    }
    lua_setfield(L, -3, key);
  }
  lua_pop(L, 1);
}

/* Pushes a new element with the attributes of defaults[depth]. */
static void push_element(lua_State *L, int defaults, unsigned depth) {
  lua_rawgeti(L, defaults, depth);
  lua_createtable(L, 0, 4);
  copy_field(L, "attributes");
  copy_field(L, "html");
  lua_remove(L, -2);
}

static void push_blank_element(lua_State *L) {
  lua_newtable(L);
  lua_newtable(L);
  lua_setfield(L, -2, "attributes");
}

/* Gives the statement's attributes to the element on top, and pops it. */
static void assign(lua_State *L, const WeftDotStatement *statement) {
  int element = lua_gettop(L), attributes = element + 1, html = element + 2;
  lua_getfield(L, element, "attributes");
  lua_getfield(L, element, "html");
  for (size_t i = 0; i < statement->attribute_count; i++) {
    const WeftDotAttribute *attribute = &statement->attributes[i];
    if (attribute->value.is_html && lua_isnil(L, html)) {
      luaL_getsubtable(L, element, "html");
      lua_replace(L, html);
    }
    push_lower_case(L, &attribute->name);
    if (!lua_isnil(L, html)) {
      lua_pushvalue(L, -1);
      attribute->value.is_html ? lua_pushboolean(L, true) : lua_pushnil(L);
      lua_rawset(L, html);
    }
    push_text(L, &attribute->value);
    lua_rawset(L, attributes);
  }
  lua_settop(L, element - 1);
}

static void set_offset(lua_State *L, size_t offset) {
  weft_set_integer(L, "offset", (lua_Integer)offset + 1);
}

static void open_graph(void *data, unsigned depth, size_t offset) {
  lua_State *L = ((Builder *)data)->L;
  for (int defaults = NODE_DEFAULTS; defaults <= EDGE_DEFAULTS; defaults++) {
    depth == 0 ? push_blank_element(L) : push_element(L, defaults, depth - 1);
    lua_rawseti(L, defaults, depth);
  }
  if (depth == 0) {
    lua_pushvalue(L, GRAPH);
    set_offset(L, offset);
    lua_pop(L, 1);
  }
}

static uint32_t number_node(void *data, const WeftDotText *name, unsigned depth) {
  Builder *builder = data;
  lua_State *L = builder->L;
  push_text(L, name);
  bool is_known = lua_rawget(L, NUMBERS) != LUA_TNIL;
  uint32_t number = lua_tointeger(L, -1);
  lua_pop(L, 1);
  if (is_known)
    return number;
  push_text(L, name);
  lua_pushinteger(L, builder->node_count);
  lua_rawset(L, NUMBERS);
  push_element(L, NODE_DEFAULTS, depth);
  push_text(L, name);
  lua_setfield(L, -2, "name");
  set_offset(L, name->offset);
  lua_rawseti(L, NODES, builder->node_count + 1);
  return builder->node_count++;
}

static void read_statement(void *data, const WeftDotStatement *statement) {
  lua_State *L = ((Builder *)data)->L;
  if (statement->kind == WEFT_DOT_EDGES) {
    push_element(L, EDGE_DEFAULTS, statement->depth);
    lua_copy(L, -1, CURRENT);
  } else if (statement->kind == WEFT_DOT_NODE_DEFAULTS) {
    lua_rawgeti(L, NODE_DEFAULTS, statement->depth);
  } else if (statement->kind == WEFT_DOT_EDGE_DEFAULTS) {
    lua_rawgeti(L, EDGE_DEFAULTS, statement->depth);
  } else if (statement->kind == WEFT_DOT_GRAPH && statement->depth == 0) {
    lua_pushvalue(L, GRAPH);
  } else {
    return;
  }
  assign(L, statement);
}

static bool describe_node(void *data, const WeftDotStatement *statement, uint32_t node) {
  lua_State *L = ((Builder *)data)->L;
  if (statement->attribute_count > 0) {
    lua_rawgeti(L, NODES, node + 1);
    set_offset(L, statement->offset);
    assign(L, statement);
  }
  return true;
}

static bool add_edge(void *data, const WeftDotStatement *statement, uint32_t from, uint32_t to) {
  Builder *builder = data;
  lua_State *L = builder->L;
  if (builder->edge_count == MAX_EDGES)
    return weft_dot_fail(builder->parser, "limit/graph", statement->offset, "a graph may have at most 5,000,000 edges");
  lua_createtable(L, 0, 4);
  lua_rawgeti(L, NODES, from + 1);
  lua_setfield(L, -2, "from");
  lua_rawgeti(L, NODES, to + 1);
  lua_setfield(L, -2, "to");
  set_offset(L, statement->offset);
  lua_getfield(L, CURRENT, "attributes");
  lua_setfield(L, -2, "attributes");
  lua_getfield(L, CURRENT, "html");
  lua_setfield(L, -2, "html");
  lua_rawseti(L, EDGES, ++builder->edge_count);
  return true;
}

static int parse(lua_State *L) {
  static const WeftDotReader READER = {
      .open = open_graph,
      .node = number_node,
      .statement = read_statement,
      .declare = describe_node,
      .connect = add_edge,
      .wording = {.statement = "a node or '}'",
                  .target = "a node, or this edge dangles",
                  .undirected = "an action needs a directed edge, '->'",
                  .trailing = "text follows the graph; a file holds one"},
  };
  size_t length;
  const char *text = luaL_checklstring(L, TEXT, &length), *path = luaL_optstring(L, PATH, NULL);
  GError *error = NULL;
  size_t offset = 0;
  lua_settop(L, PATH);
  Builder builder = {.L = L, .parser = weft_dot_parser_new(text, length, &offset, &error)};
  weft_scoped(L, builder.parser, (GDestroyNotify)weft_dot_parser_free);
  push_blank_element(L);
  while (lua_gettop(L) < CURRENT)
    lua_newtable(L);
  if (!weft_dot_parse(builder.parser, &READER, &builder))
    return weft_raise(L, weft_error_locate(error, weft_position_at(path, text, offset)));
  lua_settop(L, EDGES);
  lua_setfield(L, GRAPH, "edges");
  lua_setfield(L, GRAPH, "nodes");
  return 1;
}

int weft_open_dot(lua_State *L) {
  static const luaL_Reg functions[] = {{"parse", parse}, {NULL, NULL}};
  luaL_newlib(L, functions);
  return 1;
}
