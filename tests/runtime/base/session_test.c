/* Sessions share nothing, and a limit ends a run but not the process. ../test_units.py runs this under each build. */
#include "script/support.h"

static WeftSession *new_session(void) {
  return weft_session_new((WeftFrontEnd){0});
}

static void sessions_share_nothing(void) {
  WeftSession *confined = new_session();
  g_autoptr(WeftSession) other = new_session();
  g_autofree char *folder = g_strdup(weft_scratch_folder(confined->scratch, NULL));
  g_autofree char *path = g_build_filename(weft_scratch_folder(other->scratch, NULL), "a.txt", NULL);
  weft_access_confine(confined->reach);
  weft_output_begin_transaction(confined->outputs);

  WeftOutput *output = weft_output_open(other->outputs, path, FALSE, NULL);
  g_assert_true(weft_output_commit(output, NULL));
  g_assert_nonnull(weft_input_path(other->inputs, path, NULL));
  g_assert_null(weft_input_path(confined->inputs, path, NULL));
  g_assert_cmpuint(weft_access_record(confined->reach, WEFT_ACCESS_WRITE)->len, ==, 0);

  weft_output_end_transaction(confined->outputs, FALSE, NULL);
  weft_session_free(confined);
  g_assert_false(g_file_test(folder, G_FILE_TEST_EXISTS));
  g_assert_true(g_file_test(path, G_FILE_TEST_EXISTS));
}

static void note_request(void *flag) {
  *(volatile sig_atomic_t *)flag = TRUE;
}

static void limits_hold_for_any_engine(void) {
  g_autoptr(WeftSession) session = new_session();
  WeftLimits *limits = &session->limits;
  sig_atomic_t asked = FALSE;
  weft_limits_swap_interrupt(limits, &(WeftInterrupt){note_request, &asked});
  weft_limits_set(session, "program", 0.01, 100, NULL);
  weft_limits_charge(limits, 0, 90);
  g_assert_true(weft_limits_allow(limits, 0, 10));
  g_assert_false(weft_limits_allow(limits, 0, 11));
  while (!*(volatile sig_atomic_t *)&asked) {
  }
  g_autoptr(GError) error = NULL;
  g_assert_false(weft_limits_check(limits, &error));
  g_assert_cmpstr(weft_error_diagnostic(error).id, ==, "limit/time");
}

typedef struct {
  const char *source;
  double seconds;
  size_t bytes;
  const char *error_id;
} Run;

static int run_script(lua_State *L) {
  Run *run = lua_touserdata(L, 1);
  luaL_loadstring(L, run->source);
  weft_limits_set(weft_session_of(L), "script", run->seconds, run->bytes, NULL);
  if (!weft_protected_call(L, 0, 0))
    run->error_id = g_intern_string(weft_check_diagnostic(L, -1).id);
  return 0;
}

static const char *outcome_of(const char *source, double seconds, size_t bytes) {
  g_autoptr(WeftSession) session = new_session();
  g_autoptr(WeftHost) host = weft_host_new(session);
  Run run = {source, seconds, bytes, NULL};
  weft_host_run(host, run_script, &run);
  return run.error_id;
}

static void *run_away(G_GNUC_UNUSED void *data) {
  return (void *)outcome_of("while true do pcall(function() while true do end end) end", 0.01, 0);
}

static void a_limit_stops_only_its_own_session(void) {
  GThread *runaway = g_thread_new("runaway", run_away, NULL);
  g_assert_null(outcome_of("for _ = 1, 1e7 do end", 0, 0));
  g_assert_cmpstr(g_thread_join(runaway), ==, "limit/time");
  g_assert_cmpstr(outcome_of("local all = {} while true do all[#all + 1] = {} end", 0, 8 << 20), ==, "limit/memory");
  g_assert_null(outcome_of("local text = ('x'):rep(16 << 20)", 0, 0));
}

#define ADD(test) g_test_add_func("/session/" #test, test)

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  ADD(sessions_share_nothing);
  ADD(limits_hold_for_any_engine);
  ADD(a_limit_stops_only_its_own_session);
  return g_test_run();
}
