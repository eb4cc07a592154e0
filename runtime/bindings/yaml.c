/* require("weft.yaml"). An alias is the very table of its anchor, so a document cannot swell by repeating one. */
#include "base/error.h"
#include "lua_modules.h"
#include "script/support.h"

#include <string.h>
#include <yaml.h>

#define READER "weft.YamlReader"

enum { DEPTH_LIMIT = 256, MERGE_LIMIT = 1 << 22 };

/* Places on the Lua stack. */
enum { TEXT = 1, PATH, BOX, ANCHORS, LINES, TAGS };

typedef struct {
  yaml_parser_t parser;
  yaml_event_t event;
  guint merged; /* keys that `<<` has copied */
} Reader;

static void fail(lua_State *L, yaml_mark_t mark, const char *cause) {
  GError *error = NULL;
  weft_fail_at(&error, "yaml/malformed", (WeftPosition){lua_tostring(L, PATH), mark.line + 1, mark.column + 1}, "%s",
               cause);
  weft_raise(L, error);
}

static yaml_event_type_t advance(lua_State *L, Reader *reader) {
  yaml_event_delete(&reader->event);
  if (!yaml_parser_parse(&reader->parser, &reader->event))
    fail(L, reader->parser.problem_mark, lua_pushfstring(L, "not YAML: %s", reader->parser.problem));
  return reader->event.type;
}

static void push_scalar(lua_State *L, const yaml_event_t *event) {
  static const char *const NULLS[] = {"", "~", "null", "Null", "NULL", NULL};
  const char *text = (const char *)event->data.scalar.value;
  if (event->data.scalar.plain_implicit && g_strv_contains(NULLS, text))
    lua_pushboolean(L, FALSE);
  else
    lua_pushlstring(L, text, event->data.scalar.length);
}

/* Copies what the mapping on top has and the one at `map` lacks. A sequence of mappings gives each in turn. */
static void merge(lua_State *L, Reader *reader, int map, gboolean may_be_sequence) {
  int source = lua_gettop(L);
  for (lua_pushnil(L); lua_istable(L, source) && lua_next(L, source); lua_settop(L, source + 1)) {
    if (++reader->merged > MERGE_LIMIT)
      fail(L, reader->event.start_mark, "'<<' copies more than the limit of 4194304 keys");
    if (lua_type(L, -2) != LUA_TSTRING) {
      if (may_be_sequence)
        merge(L, reader, map, FALSE);
      continue;
    }
    lua_pushvalue(L, -2);
    if (lua_rawget(L, map) == LUA_TNIL) {
      lua_copy(L, -3, -1);
      lua_insert(L, -2);
      lua_rawset(L, map);
    }
  }
  lua_settop(L, source);
}

static void push_node(lua_State *L, Reader *reader, int depth);

/* Records the tag of the value that starts now, if it has one. Every kind of node has its tag after its anchor. */
static void note_tag(lua_State *L, const yaml_event_t *event, int map, int key) {
  if (event->type == YAML_ALIAS_EVENT || !event->data.scalar.tag)
    return;
  lua_pushvalue(L, map);
  if (lua_rawget(L, TAGS) == LUA_TNIL) {
    lua_pop(L, 1);
    lua_newtable(L);
    lua_pushvalue(L, map);
    lua_pushvalue(L, -2);
    lua_rawset(L, TAGS);
  }
  lua_pushstring(L, (const char *)event->data.scalar.tag);
  lua_setfield(L, -2, lua_tostring(L, key));
  lua_pop(L, 1);
}

/* Takes the lines on top as those of the collection below them. */
static void keep_lines(lua_State *L) {
  lua_pushvalue(L, -2);
  lua_insert(L, -2);
  lua_rawset(L, LINES);
}

static void push_sequence(lua_State *L, Reader *reader, int depth) {
  lua_newtable(L);
  lua_newtable(L);
  for (lua_Integer index = 1; advance(L, reader) != YAML_SEQUENCE_END_EVENT; index++) {
    lua_pushinteger(L, (lua_Integer)reader->event.start_mark.line + 1);
    lua_rawseti(L, -2, index);
    push_node(L, reader, depth + 1);
    lua_rawseti(L, -3, index);
  }
  keep_lines(L);
}

static void push_mapping(lua_State *L, Reader *reader, int depth) {
  lua_newtable(L);
  int map = lua_gettop(L), lines = map + 1, key = map + 2;
  lua_newtable(L);
  for (; advance(L, reader) != YAML_MAPPING_END_EVENT; lua_settop(L, lines)) {
    yaml_mark_t mark = reader->event.start_mark;
    push_node(L, reader, depth + 1);
    if (lua_type(L, key) != LUA_TSTRING)
      fail(L, mark, "a key must be text; a template has to be expanded first");
    advance(L, reader);
    note_tag(L, &reader->event, map, key);
    push_node(L, reader, depth + 1);
    if (strcmp(lua_tostring(L, key), "<<") == 0) {
      merge(L, reader, map, TRUE);
      continue;
    }
    lua_setfield(L, map, lua_tostring(L, key));
    lua_pushinteger(L, (lua_Integer)mark.line + 1);
    lua_rawset(L, lines);
  }
  keep_lines(L);
}

static void push_node(lua_State *L, Reader *reader, int depth) {
  const yaml_event_t *event = &reader->event;
  if (depth > DEPTH_LIMIT)
    fail(L, event->start_mark, "it nests past the limit of 256 levels");
  luaL_checkstack(L, 16, NULL);
  if (event->type == YAML_ALIAS_EVENT) {
    if (lua_getfield(L, ANCHORS, (const char *)event->data.alias.anchor) == LUA_TNIL)
      fail(L, event->start_mark, "this alias has no anchor before it");
    return;
  }
  /* Every kind of node has its anchor first. */
  lua_pushstring(L, (const char *)event->data.scalar.anchor);
  if (event->type == YAML_SCALAR_EVENT) {
    push_scalar(L, event);
  } else if (event->type == YAML_MAPPING_START_EVENT) {
    push_mapping(L, reader, depth);
  } else {
    push_sequence(L, reader, depth);
  }
  if (!lua_isnil(L, -2)) {
    lua_pushvalue(L, -1);
    lua_setfield(L, ANCHORS, lua_tostring(L, -3));
  }
  lua_remove(L, -2);
}

static int reader_free(lua_State *L) {
  Reader *reader = luaL_checkudata(L, 1, READER);
  yaml_event_delete(&reader->event);
  yaml_parser_delete(&reader->parser);
  return 0;
}

static int decode(lua_State *L) {
  size_t size;
  const char *text = luaL_checklstring(L, TEXT, &size);
  luaL_checkstring(L, PATH);
  lua_settop(L, PATH);
  Reader *reader = weft_push_userdata(L, READER, sizeof *reader, 0);
  yaml_parser_initialize(&reader->parser);
  yaml_parser_set_input_string(&reader->parser, (const unsigned char *)text, size);
  lua_newtable(L);
  lua_newtable(L);
  lua_newtable(L);
  lua_newtable(L);
  for (lua_Integer count = 0; advance(L, reader) != YAML_STREAM_END_EVENT;) {
    if (reader->event.type == YAML_DOCUMENT_START_EVENT) {
      advance(L, reader);
      push_node(L, reader, 1);
      lua_rawseti(L, -2, ++count);
    }
  }
  lua_pushvalue(L, LINES);
  lua_pushvalue(L, TAGS);
  return 3;
}

int weft_open_yaml(lua_State *L) {
  static const luaL_Reg functions[] = {{"decode", decode}, {NULL, NULL}};
  weft_define_type(L, READER, NULL, reader_free);
  luaL_newlib(L, functions);
  return 1;
}
