/* libFuzzer's entry points. Each input goes to the function that harness.lua returns, and the lines of Lua that it runs
 * count as coverage. One host serves many inputs, because starting one takes far longer than parsing a small file. */
#include "script/diagnostics.h"
#include "script/support.h"

#include <sanitizer/lsan_interface.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <time.h>

enum { INPUTS_PER_HOST = 1000, HANG_SECONDS = 20, LUA_MEMORY = 1 << 30 };
static const clock_t SLOW = CLOCKS_PER_SEC / 4;

__attribute__((section("__libfuzzer_extra_counters"))) static uint8_t counters[1 << 16];
static uint32_t previous_line;
static volatile sig_atomic_t is_hanging;
static WeftSession *session;
static WeftHost *host;
static clock_t budget;

int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Counts pairs of lines. A function is known by its extent and the length of its file's name, alike in every host. */
__attribute__((no_sanitize("address", "undefined", "coverage"))) static void on_line(lua_State *L, lua_Debug *event) {
  lua_getinfo(L, "S", event);
  if (is_hanging) {
    is_hanging = 0;
    luaL_error(L, "%s:%d: hangs", event->short_src, event->currentline);
  }
  uint32_t function = event->linedefined * 7919u + event->lastlinedefined * 104729u + event->srclen * 1299709u;
  uint32_t line = ((function + event->currentline) * 2654435761u) >> 16;
  uint8_t *counter = &counters[line ^ (previous_line >> 1)];
  *counter += *counter < UINT8_MAX;
  previous_line = line;
}

/* In processor time, unlike libFuzzer's own limit. No line of Lua since the last signal means a hang in C. */
static void on_hang(int signal) {
  (void)signal;
  if (is_hanging)
    abort();
  is_hanging = 1;
}

static int load_harness(lua_State *L) {
  if (luaL_loadfile(L, g_getenv("WEFT_FUZZ_HARNESS")) != LUA_OK)
    return lua_error(L);
  lua_pushstring(L, g_getenv("WEFT_FUZZ_HARNESS"));
  lua_pushstring(L, g_getenv("WEFT_FUZZ_TARGET"));
  lua_pushstring(L, g_getenv("WEFT_FUZZ_INPUTS"));
  lua_call(L, 3, 1);
  lua_rawsetp(L, LUA_REGISTRYINDEX, &host);
  return 0;
}

static void renew_host(void) {
  g_clear_pointer(&host, weft_host_free);
  g_clear_pointer(&session, weft_session_free);
  if (__lsan_do_recoverable_leak_check())
    abort();
  session = weft_session_new((WeftFrontEnd){0});
  host = weft_host_new(session);
  if (weft_host_run(host, load_harness, NULL) != 0)
    abort();
  session->limits.memory = LUA_MEMORY;
  lua_sethook(host->state, on_line, LUA_MASKLINE, 0);
}

/* NOLINTNEXTLINE(readability-non-const-parameter): libFuzzer sets the signature. */
int LLVMFuzzerInitialize(int *argc, char ***argv) {
  (void)argc, (void)argv;
  g_log_set_always_fatal(G_LOG_LEVEL_CRITICAL | G_LOG_LEVEL_WARNING);
  sigaction(SIGVTALRM, &(struct sigaction){.sa_handler = on_hang, .sa_flags = SA_RESTART}, NULL);
  budget = (clock_t)g_ascii_strtoull(g_getenv("WEFT_FUZZ_SECONDS"), NULL, 10) * CLOCKS_PER_SEC;
  return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  static unsigned inputs;
  if (inputs++ % INPUTS_PER_HOST == 0)
    renew_host();
  is_hanging = 0;
  setitimer(ITIMER_VIRTUAL, &(struct itimerval){{HANG_SECONDS, 0}, {HANG_SECONDS, 0}}, NULL);
  clock_t start = clock();
  if (start > budget)
    raise(SIGUSR1); /* libFuzzer prints its figures and ends */
  lua_State *L = host->state;
  lua_settop(L, 0);
  lua_rawgetp(L, LUA_REGISTRYINDEX, &host);
  lua_pushlstring(L, (const char *)data, size);
  if (!weft_protected_call(L, 1, 0))
    g_error("%s", weft_check_diagnostic(L, -1).message);
  /* A slow input would breed more, and take up the run. */
  if (clock() - start > SLOW)
    memset(counters, 0, sizeof counters);
  return 0;
}
