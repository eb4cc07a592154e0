#include "cli/process.h"

#include "cli/progress.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const int FATAL_SIGNALS[] = {SIGINT, SIGTERM, SIGHUP, SIGPIPE};

/* Handlers are given no pointer of ours. */
static WeftSession *volatile session;

static void sweep(void) {
  if (session)
    weft_scratch_sweep(session->scratch); /* NOLINT(bugprone-signal-handler): it makes only system calls */
}

void weft_process_leave(int status) {
  sweep();
  _exit(status);
}

static void abandon(void) {
  weft_process_leave(WEFT_STATUS_ERROR);
}

static void ask_for_best_so_far(G_GNUC_UNUSED int number) {
  g_atomic_int_set(&session->wants_best_so_far, TRUE);
}

static void offer_early_stop(gboolean begins) {
  static sighandler_t usual_interrupt, usual_termination;
  usual_interrupt = signal(SIGINT, begins ? ask_for_best_so_far : usual_interrupt);
  usual_termination = signal(SIGTERM, begins ? ask_for_best_so_far : usual_termination);
}

static void on_fatal_signal(int number) {
  sweep();
  signal(number, SIG_DFL);
  raise(number);
}

/* GLib tells of a failed allocation in no other way. */
static void on_glib_error(const char *domain, GLogLevelFlags level, const char *message, void *data) {
  if (session && (strstr(message, "failed to allocate") || strstr(message, "creating thread")))
    weft_session_abandon_for_memory(session);
  g_log_default_handler(domain, level, message, data);
}

WeftSession *weft_process_begin(void) {
  session = weft_session_new((WeftFrontEnd){weft_progress_show, weft_progress_delegate, offer_early_stop, abandon});
  /* Past a limit on file size, a write then fails as on a full disk. */
  signal(SIGXFSZ, SIG_IGN);
  /* A reader that has seen enough ends the command without a word, even under a parent that ignores this signal. */
  signal(SIGPIPE, SIG_DFL);
  for (size_t i = 0; i < G_N_ELEMENTS(FATAL_SIGNALS); i++)
    if (signal(FATAL_SIGNALS[i], on_fatal_signal) == SIG_IGN)
      signal(FATAL_SIGNALS[i], SIG_IGN);
  atexit(sweep); /* for the os.exit of an unconfined script */
  g_log_set_handler("GLib", G_LOG_LEVEL_ERROR | G_LOG_FLAG_FATAL | G_LOG_FLAG_RECURSION, on_glib_error, NULL);
  weft_progress_begin();
  return session;
}

void weft_process_end(void) {
  weft_progress_end();
  sweep();
  WeftSession *ended = session;
  session = NULL;
  weft_session_free(ended);
}

void weft_process_detach(void) {
  weft_session_detach(session);
  for (size_t i = 0; i < G_N_ELEMENTS(FATAL_SIGNALS); i++)
    signal(FATAL_SIGNALS[i], on_fatal_signal);
}
