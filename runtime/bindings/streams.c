#include "bindings/streams.h"

#include "script/support.h"

#include <stdlib.h>

#define STREAM "weft.Stream"

typedef struct {
  FILE *file;         /* NULL once closed */
  WeftOutput *output; /* NULL for a stream into memory */
  char *text;
  size_t length;
} Stream;

FILE *weft_check_stream(lua_State *L, int index) {
  const Stream *stream = luaL_checkudata(L, index, STREAM);
  luaL_argcheck(L, stream->file, index, "the stream is closed");
  return stream->file;
}

static int stream_write(lua_State *L) {
  FILE *file = weft_check_stream(L, 1);
  for (int i = 2, count = lua_gettop(L); i <= count; i++) {
    size_t length;
    const char *text = luaL_checklstring(L, i, &length);
    fwrite_unlocked(text, 1, length, file);
  }
  lua_settop(L, 1);
  return 1;
}

/* Returns the text of a stream into memory. */
static int stream_close(lua_State *L) {
  FILE *file = weft_check_stream(L, 1);
  Stream *stream = lua_touserdata(L, 1);
  stream->file = NULL;
  GError *error = NULL;
  if (stream->output)
    return weft_output_commit(g_steal_pointer(&stream->output), &error) ? 0 : weft_raise(L, error);
  if (fclose(file) != 0)
    return weft_throw(L, "limit/memory", "not enough memory");
  lua_pushlstring(L, stream->text, stream->length);
  return 1;
}

static int stream_discard(lua_State *L) {
  Stream *stream = luaL_checkudata(L, 1, STREAM);
  if (stream->file && !stream->output)
    fclose(stream->file);
  weft_output_free(stream->output);
  free(stream->text);
  *stream = (Stream){0};
  return 0;
}

static Stream *push_stream(lua_State *L) {
  static const luaL_Reg methods[] = {
      {"write", stream_write},  {"close", stream_close},     {"discard", stream_discard},
      {"__gc", stream_discard}, {"__close", stream_discard}, {NULL, NULL},
  };
  return weft_push_closable(L, STREAM, sizeof(Stream), methods);
}

static int open_output(lua_State *L) {
  const char *path = lua_isnoneornil(L, 1) ? NULL : weft_check_path(L, 1);
  gboolean keep_unchanged = weft_option_flag(L, 2, "keep_unchanged");
  Stream *stream = push_stream(L);
  GError *error = NULL;
  stream->output = weft_output_open(weft_session_of(L)->outputs, path, keep_unchanged, &error);
  if (!stream->output)
    return weft_raise(L, error);
  stream->file = weft_output_stream(stream->output);
  return 1;
}

static int open_memory(lua_State *L) {
  Stream *stream = push_stream(L);
  stream->file = open_memstream(&stream->text, &stream->length);
  return stream->file ? 1 : weft_throw(L, "limit/memory", "not enough memory");
}

static int remove_file(lua_State *L) {
  GError *error = NULL;
  return weft_output_remove(weft_session_of(L)->outputs, weft_check_path(L, 1), &error) ? 0 : weft_raise(L, error);
}

static int transaction(lua_State *L) {
  luaL_checktype(L, 1, LUA_TFUNCTION);
  weft_output_begin_transaction(weft_session_of(L)->outputs);
  gboolean succeeded = weft_protected_call(L, lua_gettop(L) - 1, LUA_MULTRET);
  GError *error = NULL;
  if (!weft_output_end_transaction(weft_session_of(L)->outputs, succeeded, &error))
    return weft_raise(L, error);
  return succeeded ? lua_gettop(L) : weft_raise_again(L);
}

const luaL_Reg weft_stream_functions[] = {
    {"output", open_output},
    {"memory_stream", open_memory},
    {"remove", remove_file},
    {"transaction", transaction},
    {NULL, NULL},
};
