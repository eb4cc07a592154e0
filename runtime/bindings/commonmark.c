/* require("weft.commonmark"): the blocks of a Markdown text, out of the lists and quotations that hold them. */
#include "lua_modules.h"
#include "script/support.h"

#include <cmark.h>

static const char *kind_of(cmark_node *node) {
  switch (cmark_node_get_type(node)) {
  case CMARK_NODE_CODE_BLOCK:
    return "code";
  case CMARK_NODE_HTML_BLOCK:
    return "html";
  case CMARK_NODE_HEADING:
    return "heading";
  case CMARK_NODE_PARAGRAPH:
    return "paragraph";
  default:
    return NULL;
  }
}

static void push_text(lua_State *L, cmark_node *block) {
  GString *text = g_string_new(NULL);
  cmark_iter *walk = cmark_iter_new(block);
  while (cmark_iter_next(walk) != CMARK_EVENT_DONE) {
    cmark_node *node = cmark_iter_get_node(walk);
    cmark_node_type type = cmark_node_get_type(node);
    const char *literal = cmark_node_get_literal(node);
    if (type == CMARK_NODE_SOFTBREAK || type == CMARK_NODE_LINEBREAK)
      g_string_append_c(text, '\n');
    else if (literal && type != CMARK_NODE_HTML_INLINE)
      g_string_append(text, literal);
  }
  cmark_iter_free(walk);
  weft_push_owned_string(L, text);
}

static int blocks(lua_State *L) {
  size_t size;
  const char *text = luaL_checklstring(L, 1, &size);
  cmark_node *root =
      weft_scoped(L, cmark_parse_document(text, size, CMARK_OPT_DEFAULT), (GDestroyNotify)cmark_node_free);
  cmark_iter *walk = weft_scoped(L, cmark_iter_new(root), (GDestroyNotify)cmark_iter_free);
  lua_newtable(L);
  for (lua_Integer count = 0; cmark_iter_next(walk) != CMARK_EVENT_DONE;) {
    cmark_node *node = cmark_iter_get_node(walk);
    if (!kind_of(node) || cmark_iter_get_event_type(walk) != CMARK_EVENT_ENTER)
      continue;
    lua_newtable(L);
    weft_set_string(L, "kind", kind_of(node));
    weft_set_string(L, "info", cmark_node_get_fence_info(node));
    weft_set_integer(L, "line", cmark_node_get_start_line(node));
    push_text(L, node);
    lua_setfield(L, -2, "text");
    lua_rawseti(L, -2, ++count);
  }
  return 1;
}

int weft_open_commonmark(lua_State *L) {
  static const luaL_Reg functions[] = {{"blocks", blocks}, {NULL, NULL}};
  luaL_newlib(L, functions);
  return 1;
}
