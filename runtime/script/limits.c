#include "script/limits.h"

#include "base/access.h"
#include "base/scratch.h"
#include "script/diagnostics.h"
#include "script/support.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <unistd.h>

static lua_State *timed_state;
static char *time_cause, *time_message;
static volatile sig_atomic_t time_is_up;

void *weft_limits_allocate(void *data, void *block, size_t old_size, size_t new_size) {
  WeftHost *host = data;
  size_t bytes = host->lua_bytes - (block ? old_size : 0) + new_size;
  if (bytes > host->memory_limit && bytes > host->lua_bytes)
    return NULL;
  void *resized = NULL;
  if (new_size)
    resized = block ? realloc(block, weft_spare_room(new_size)) : weft_spares_take(&host->spares, new_size);
  else
    weft_spares_give(&host->spares, block, old_size);
  if (resized || !new_size)
    host->lua_bytes = bytes;
  return resized;
}

GError *weft_limits_memory_error(const WeftHost *host) {
  g_autofree char *cause = host->script ? g_strdup_printf("the script needs more than its %zu MiB of memory; "
                                                          "--memory-limit allows more",
                                                          host->memory_limit >> 20)
                                        : g_strdup("out of memory");
  GError *error = NULL;
  weft_fail_at(&error, "limit/memory", (WeftPosition){.file = host->script}, "%s", cause);
  return error;
}

void weft_limits_check_store(lua_State *L) {
  const WeftHost *host = weft_host_of(L);
  size_t size = weft_store_size(host->store);
  if (size > WEFT_STORE_LIMIT)
    weft_throw(L, "limit/memory", "the models take more than the limit of 3 GiB");
  if (size + host->lua_bytes > host->memory_limit)
    lua_gc(L, LUA_GCCOLLECT);
  if (size + host->lua_bytes > host->memory_limit) {
    weft_raise(L, weft_limits_memory_error(host));
  }
}

/* An error could be caught, so the process ends here. */
static void stop_at_line(lua_State *L, lua_Debug *event) {
  (void)event;
  WeftPosition position = weft_script_position(L, 0);
  weft_report(&(WeftDiagnostic){
      "limit/time", FALSE, position.file ? position : (WeftPosition){.file = weft_host_of(L)->script}, time_cause});
  weft_scratch_sweep();
  _exit(WEFT_STATUS_ERROR);
}

/* The hook cannot fire inside a coroutine or a C function; the timer's next signal ends those. */
static void on_timer(int signal) {
  (void)signal;
  if (!time_is_up) {
    time_is_up = 1;
    lua_sethook(timed_state, stop_at_line, LUA_MASKCOUNT, 1);
    return;
  }
  if (write(STDERR_FILENO, time_message, strlen(time_message)) >= 0)
    (void)!write(STDERR_FILENO, "\n", 1);
  weft_scratch_sweep();
  _exit(WEFT_STATUS_ERROR);
}

int weft_limits_set(lua_State *L) {
  const char *script = luaL_checkstring(L, 1);
  double seconds = luaL_checknumber(L, 2);
  lua_Integer bytes = luaL_checkinteger(L, 3);
  WeftHost *host = weft_host_of(L);
  if (weft_access_is_confined() || host->script)
    return 0;
  host->script = g_strdup(script);
  host->memory_limit = bytes > 0 ? (size_t)bytes : SIZE_MAX;
  timed_state = host->state;
  time_cause = g_strdup_printf("the script ran past its limit of %g s; --time-limit allows more", seconds);
  time_message = weft_diagnostic_text(&(WeftDiagnostic){"limit/time", FALSE, {.file = script}, time_cause});
  sigaction(SIGPROF, &(struct sigaction){.sa_handler = on_timer, .sa_flags = SA_RESTART}, NULL);
  /* Processor time, so that a busy machine does not fail a build. */
  struct timeval first = {(time_t)seconds, (suseconds_t)((seconds - (double)(time_t)seconds) * 1e6)};
  setitimer(ITIMER_PROF, &(struct itimerval){.it_value = first, .it_interval = {0, 500000}}, NULL);
  return 0;
}
