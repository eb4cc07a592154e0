/* runtime/cli/main.lua chooses what to run; this file lends it the option parser. */
#include "cli/command.h"

#include "cli/process.h"
#include "script/support.h"

typedef struct {
  gboolean given;
  char **values;
} Option;

typedef struct {
  GOptionContext *context;
  GOptionEntry *entries;
  Option *options;
  lua_Integer count;
  char **words;
} Parser;

static void parser_free(void *data) {
  Parser *parser = data;
  g_option_context_free(parser->context);
  for (lua_Integer i = 0; i < parser->count; i++)
    g_strfreev(parser->options[i].values);
  g_free(parser->entries);
  g_free(parser->options);
  g_strfreev(parser->words);
  g_free(parser);
}

static void push_strings(lua_State *L, char *const *strings) {
  lua_newtable(L);
  for (lua_Integer i = 0; strings[i]; i++) {
    lua_pushstring(L, strings[i]);
    lua_rawseti(L, -2, i + 1);
  }
}

/* The row on top, which keeps its strings alive. Values count as file names, which GLib leaves unconverted. */
static GOptionEntry entry_for_row(lua_State *L, Option *option) {
  lua_getfield(L, -1, "name");
  lua_getfield(L, -2, "short");
  gboolean has_value = lua_getfield(L, -3, "value") != LUA_TNIL;
  GOptionEntry entry = {
      .long_name = luaL_checkstring(L, -3),
      .short_name = *luaL_optstring(L, -2, ""),
      .arg = has_value ? G_OPTION_ARG_FILENAME_ARRAY : G_OPTION_ARG_NONE,
      .arg_data = has_value ? (void *)&option->values : &option->given,
  };
  lua_pop(L, 3);
  return entry;
}

/* (rows, words) -> by row, true or the array of values; and the words that are left. The first word is not parsed. */
static int parse_options(lua_State *L) {
  lua_Integer count = luaL_len(L, 1), word_count = luaL_len(L, 2);
  Parser *parser = g_new(Parser, 1);
  *parser = (Parser){g_option_context_new(NULL), g_new0(GOptionEntry, count + 1), g_new0(Option, count), count,
                     g_new0(char *, word_count + 1)};
  weft_scoped(L, parser, parser_free);
  for (lua_Integer i = 0; i < count; i++, lua_pop(L, 1)) {
    lua_geti(L, 1, i + 1);
    parser->entries[i] = entry_for_row(L, &parser->options[i]);
  }
  for (lua_Integer i = 0; i < word_count; i++, lua_pop(L, 1)) {
    lua_geti(L, 2, i + 1);
    parser->words[i] = g_strdup(lua_tostring(L, -1));
  }
  g_option_context_set_help_enabled(parser->context, FALSE);
  g_option_context_add_main_entries(parser->context, parser->entries, NULL);
  GError *error = NULL;
  if (!g_option_context_parse_strv(parser->context, &parser->words, &error))
    return weft_raise(L, error);
  lua_newtable(L);
  for (lua_Integer i = 0; i < count; i++) {
    if (parser->options[i].values)
      push_strings(L, parser->options[i].values);
    else
      lua_pushboolean(L, parser->options[i].given);
    lua_rawseti(L, -2, i + 1);
  }
  push_strings(L, parser->words + 1);
  return 2;
}

static int run_command(lua_State *L) {
  char **argv = lua_touserdata(L, 1);
  lua_getglobal(L, "require");
  lua_pushliteral(L, "runtime.cli.main");
  lua_call(L, 1, 1);
  push_strings(L, argv + 1);
  lua_pushcfunction(L, parse_options);
  lua_pushstring(L, argv[0]);
  lua_call(L, 3, 1);
  if (fflush(stdout) != 0 || ferror(stdout))
    return weft_throw(L, "file/unwritable", "cannot write to standard output");
  return 1;
}

int weft_command_run(char **argv) {
  WeftHost *host = weft_host_new(weft_process_begin());
  int status = weft_host_run(host, run_command, argv);
  weft_host_free(host);
  weft_process_end();
  return status;
}
