/* require("weft.bytecode"). Whatever a call allocates belongs to the class path's userdata, so an error leaks nothing.
 */
#include "algorithms/bytecode/summaries.h"
#include "bindings/class_declarations.h"
#include "lua_modules.h"
#include "script/support.h"

#include <string.h>

#define CLASS_PATH "weft.ClassPath"

/* Its user value maps the addresses of names to their Lua strings, since Lua does not intern long ones. */
typedef struct {
  WeftClassPath *entries;
  WeftClassSummaries *summaries; /* NULL unless asked for */
  WeftClassFile *file;           /* the class last parsed, which points into `bytes` */
  GBytes *bytes;
  GString *scratch;
} ClassPath;

static ClassPath *check_class_path(lua_State *L) {
  ClassPath *self = luaL_checkudata(L, 1, CLASS_PATH);
  luaL_argcheck(L, self->entries != NULL, 1, "the class path is closed");
  return self;
}

static guint check_index(lua_State *L, const ClassPath *self) {
  lua_Integer index = luaL_checkinteger(L, 2);
  luaL_argcheck(L, index >= 1 && index <= weft_class_path_count(self->entries), 2, "no such entry");
  return (guint)index - 1;
}

/* `cache` is the stack index of the user value. */
static void push_name(lua_State *L, int cache, const char *name) {
  if (lua_rawgetp(L, cache, name) != LUA_TNIL || !name)
    return;
  lua_pop(L, 1);
  lua_pushstring(L, name);
  lua_pushvalue(L, -1);
  lua_rawsetp(L, cache, name);
}

static void push_names(lua_State *L, int cache, const char *const *names) {
  int count = (int)g_strv_length((char **)names);
  lua_createtable(L, count, 0);
  for (int index = 0; index < count; index++) {
    push_name(L, cache, names[index]);
    lua_rawseti(L, -2, index + 1);
  }
}

static void set_name(lua_State *L, int cache, const char *key, const char *name) {
  push_name(L, cache, name);
  lua_setfield(L, -2, key);
}

static void set_summary(lua_State *L, int cache, const WeftClassSummary *summary) {
  set_name(L, cache, "name", summary->name);
  set_name(L, cache, "source_file", summary->source_file);
  set_name(L, cache, "enclosing", summary->enclosing);
  if (summary->annotations && summary->annotations[0]) {
    push_names(L, cache, summary->annotations);
    lua_setfield(L, -2, "annotations");
  }
}

static int class_path_entries(lua_State *L) {
  ClassPath *self = check_class_path(L);
  lua_getiuservalue(L, 1, 1);
  int cache = lua_gettop(L), count = (int)weft_class_path_count(self->entries);
  lua_createtable(L, count, 0);
  for (int index = 0; index < count; index++) {
    const WeftClassEntry *entry = weft_class_path_entry(self->entries, index);
    lua_createtable(L, 0, 8);
    weft_set_integer(L, "index", index + 1);
    weft_set_integer(L, "input", entry->origin->argument + 1);
    set_name(L, cache, "origin", entry->origin->path);
    weft_set_string(L, "path", entry->path);
    if (entry->origin->depth > 0)
      weft_set_boolean(L, "is_nested", TRUE);
    if (self->summaries)
      set_summary(L, cache, weft_class_summaries_get(self->summaries, index));
    lua_rawseti(L, -2, index + 1);
  }
  return 1;
}

static int class_path_targets(lua_State *L) {
  ClassPath *self = check_class_path(L);
  luaL_argcheck(L, self->summaries != NULL, 1, "the class path was opened without 'summarise'");
  const WeftClassSummary *summary = weft_class_summaries_get(self->summaries, check_index(L, self));
  luaL_argcheck(L, summary->name != NULL, 2, "the entry is no class");
  lua_getiuservalue(L, 1, 1);
  push_names(L, lua_gettop(L), summary->targets);
  return 1;
}

static const WeftClassFile *parse(lua_State *L, ClassPath *self, WeftClassExtent extent) {
  const WeftClassEntry *entry = weft_class_path_entry(self->entries, check_index(L, self));
  GError *error = NULL;
  g_bytes_unref(self->bytes);
  self->file->extent = extent;
  self->bytes = weft_class_entry_parse(entry, self->file, &error);
  if (!self->bytes)
    weft_raise(L, error);
  return self->file;
}

static void push_use(lua_State *L, ClassPath *self, const WeftClassUse *use) {
  lua_createtable(L, 0, 7);
  weft_set_string(L, "kind", weft_use_kind_name(use->kind));
  set_text(L, self->scratch, "target", use->target);
  set_text(L, self->scratch, "target_member", use->target_member);
  set_text(L, self->scratch, "target_descriptor", use->target_descriptor);
  set_line(L, use->line);
  if (use->member != WEFT_NO_MEMBER) {
    const WeftClassMember *member = &g_array_index(self->file->members, WeftClassMember, use->member);
    set_text(L, self->scratch, "member", member->name);
    set_line(L, use->line ? 0 : member->line);
  }
}

static int class_path_uses(lua_State *L) {
  ClassPath *self = check_class_path(L);
  gboolean is_filtered = !lua_isnoneornil(L, 3);
  luaL_argexpected(L, !is_filtered || lua_istable(L, 3), 3, "table");
  const GArray *uses = parse(L, self, WEFT_READ_ALL)->uses;
  lua_settop(L, 3);
  lua_newtable(L); /* 4: whether a target is wanted, by the address of its bytes */
  lua_newtable(L);
  for (guint index = 0; index < uses->len; index++) {
    const WeftClassUse *use = &g_array_index(uses, WeftClassUse, index);
    if (lua_rawgetp(L, 4, use->target.text) == LUA_TNIL) {
      lua_pushstring(L, weft_class_text_decode(use->target, self->scratch));
      lua_pushboolean(L, !is_filtered || (lua_rawget(L, 3) && lua_toboolean(L, -1)));
      lua_copy(L, -1, 6);
      lua_rawsetp(L, 4, use->target.text);
    }
    gboolean is_wanted = lua_toboolean(L, 6);
    lua_settop(L, 5);
    if (is_wanted) {
      push_use(L, self, use);
      append(L);
    }
  }
  return 1;
}

static int class_path_declarations(lua_State *L) {
  ClassPath *self = check_class_path(L);
  weft_push_class_declarations(L, parse(L, self, WEFT_READ_ALL), self->scratch);
  return 1;
}

static int class_path_header(lua_State *L) {
  ClassPath *self = check_class_path(L);
  weft_push_class_header(L, parse(L, self, WEFT_READ_HEADER), self->scratch);
  return 1;
}

static int class_path_find(lua_State *L) {
  guint index;
  if (weft_class_path_find(check_class_path(L)->entries, luaL_checkstring(L, 2), &index))
    lua_pushinteger(L, index + 1);
  else
    lua_pushnil(L);
  return 1;
}

static int class_path_paths(lua_State *L) {
  const WeftClassPath *entries = check_class_path(L)->entries;
  const char *start = luaL_checkstring(L, 2);
  lua_Integer count = 0;
  lua_newtable(L);
  for (guint index = 0; index < weft_class_path_count(entries); index++) {
    const char *path = weft_class_path_entry(entries, index)->path;
    if (g_str_has_prefix(path, start)) {
      lua_pushstring(L, path);
      lua_rawseti(L, -2, ++count);
    }
  }
  return 1;
}

static int class_path_warnings(lua_State *L) {
  const GPtrArray *warnings = weft_class_path_warnings(check_class_path(L)->entries);
  lua_newtable(L);
  for (guint index = 0; index < warnings->len; index++) {
    const GError *warning = g_ptr_array_index(warnings, index);
    lua_createtable(L, 0, 3);
    weft_set_string(L, "id", weft_error_diagnostic(warning).id);
    weft_set_string(L, "file", weft_error_diagnostic(warning).position.file);
    weft_set_string(L, "message", warning->message);
    append(L);
  }
  return 1;
}

static int class_path_read(lua_State *L) {
  ClassPath *self = check_class_path(L);
  const WeftClassEntry *entry = weft_class_path_entry(self->entries, check_index(L, self));
  GError *error = NULL;
  g_bytes_unref(self->bytes);
  self->bytes = weft_class_entry_read(entry, &error);
  if (!self->bytes)
    return weft_raise(L, error);
  lua_pushlstring(L, g_bytes_get_data(self->bytes, NULL), g_bytes_get_size(self->bytes));
  return 1;
}

static int class_path_free(lua_State *L) {
  ClassPath *self = luaL_checkudata(L, 1, CLASS_PATH);
  weft_class_summaries_free(self->summaries);
  weft_class_path_free(self->entries);
  weft_class_file_free(self->file);
  g_bytes_unref(self->bytes);
  if (self->scratch)
    g_string_free(self->scratch, TRUE);
  *self = (ClassPath){0};
  return 0;
}

static gboolean admit(WeftReach *reach, const char *path, GError **error) {
  if (strcmp(path, "-") == 0)
    return TRUE;
  if (!weft_access_check(reach, path, WEFT_ACCESS_READ, error))
    return FALSE;
  weft_access_note(reach, path, WEFT_ACCESS_READ);
  return TRUE;
}

/* A folder may hold links to files that are out of a confined script's reach. */
static gboolean admit_files(WeftReach *reach, const WeftClassPath *class_path, GError **error) {
  const WeftOrigin *last = NULL;
  for (guint index = 0; index < weft_class_path_count(class_path); index++) {
    const WeftClassEntry *entry = weft_class_path_entry(class_path, index);
    if (!weft_origin_is_folder(entry->origin) && entry->origin == last)
      continue;
    last = entry->origin;
    g_autofree char *path = weft_origin_is_folder(last) ? weft_class_entry_locate(entry) : g_strdup(last->path);
    if (last->depth > 0)
      *strstr(path, "!/") = '\0';
    if (!admit(reach, path, error))
      return FALSE;
  }
  return TRUE;
}

static gboolean open_class_path(WeftSession *session, ClassPath *self, const char *const *paths, guint64 limit,
                                GError **error) {
  for (const char *const *path = paths; *path; path++)
    if (!weft_access_check(session->reach, *path, WEFT_ACCESS_READ, error))
      return FALSE;
  self->entries = weft_class_path_open(session->inputs, paths, limit, error);
  return self->entries && admit_files(session->reach, self->entries, error);
}

static const char *const *check_paths(lua_State *L) {
  luaL_checktype(L, 1, LUA_TTABLE);
  size_t count = lua_rawlen(L, 1);
  const char **paths = lua_newuserdatauv(L, (count + 1) * sizeof *paths, 0);
  for (size_t index = 0; index < count; index++) {
    luaL_argcheck(L, lua_rawgeti(L, 1, (lua_Integer)index + 1) == LUA_TSTRING, 1, "paths must be strings");
    paths[index] = lua_tostring(L, -1);
    lua_pop(L, 1);
  }
  paths[count] = NULL;
  return paths;
}

static int bytecode_open(lua_State *L) {
  luaL_checktype(L, 2, LUA_TTABLE);
  lua_getfield(L, 2, "unpacked_mib");
  lua_Integer mebibytes = luaL_optinteger(L, -1, WEFT_UNPACKED_LIMIT >> 20);
  luaL_argcheck(L, mebibytes > 0, 2, "'unpacked_mib' must be positive");
  gboolean summarise = weft_option_flag(L, 2, "summarise");
  const char *const *paths = check_paths(L);
  ClassPath *self = weft_push_userdata(L, CLASS_PATH, sizeof *self, 0);
  *self = (ClassPath){.file = weft_class_file_new(), .scratch = g_string_new(NULL)};
  lua_newtable(L);
  lua_setiuservalue(L, -2, 1);
  GError *error = NULL;
  if (open_class_path(weft_session_of(L), self, paths, (guint64)MIN(mebibytes, G_MAXINT32) << 20, &error) && summarise)
    self->summaries = weft_class_summaries_new(self->entries, &error);
  return error ? weft_raise(L, error) : 1;
}

/* The folder above that of a program on the PATH, or NULL. */
static char *home_of(const char *program) {
  g_autofree char *found = g_find_program_in_path(program);
  g_autofree char *real = found ? weft_real_path(found) : NULL;
  return real ? g_canonicalize_filename("../..", real) : NULL;
}

static void append_home(lua_State *L, char *home) {
  weft_push_owned(L, home);
  append(L);
}

static int bytecode_java_homes(lua_State *L) {
  lua_newtable(L);
  if (weft_is_confined(L))
    return 1;
  const char *named = g_getenv("JAVA_HOME");
  append_home(L, named && *named ? g_strdup(named) : NULL);
  append_home(L, home_of("javac"));
  append_home(L, home_of("java"));
  return 1;
}

int weft_open_bytecode(lua_State *L) {
  static const luaL_Reg methods[] = {
      {"entries", class_path_entries},   {"targets", class_path_targets},
      {"uses", class_path_uses},         {"declarations", class_path_declarations},
      {"header", class_path_header},     {"find", class_path_find},
      {"paths", class_path_paths},       {"read", class_path_read},
      {"warnings", class_path_warnings}, {NULL, NULL},
  };
  static const luaL_Reg functions[] = {{"open", bytecode_open}, {"java_homes", bytecode_java_homes}, {NULL, NULL}};
  weft_define_type(L, CLASS_PATH, methods, class_path_free);
  luaL_newlib(L, functions);
  return 1;
}
