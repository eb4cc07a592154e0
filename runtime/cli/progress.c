/* While there is a terminal, stdout and stderr are streams of ours that write under the same lock as the line.
 * So no writer needs to know of it. */
#include "cli/progress.h"

#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum { TICK = G_USEC_PER_SEC / 4, SILENCE = G_USEC_PER_SEC, BUSY_SHARE = 20 };

static GThread *ticker;
static GMutex lock;
static GCond ended;
static gboolean running, showing, told, delegated, within_line;
static gint64 start, last_output;

static void erase(void) {
  if (showing)
    dprintf(STDERR_FILENO, "\r\033[K");
  showing = FALSE;
}

/* Wrapping is off meanwhile, since a carriage return takes back one row only. */
static void draw(const char *text) {
  pid_t foreground = tcgetpgrp(STDERR_FILENO);
  if (within_line || (foreground > 0 && foreground != getpgrp()))
    return;
  dprintf(STDERR_FILENO, "\r\033[K\033[?7l%s\033[?7h\r", text);
  showing = TRUE;
}

static ssize_t write_through(void *cookie, const char *bytes, size_t size) {
  int descriptor = GPOINTER_TO_INT(cookie);
  g_mutex_lock(&lock);
  erase();
  size_t done = 0;
  for (ssize_t count; done < size && (count = write(descriptor, bytes + done, size - done)) > 0;)
    done += count;
  within_line = done ? bytes[done - 1] != '\n' : within_line;
  last_output = g_get_monotonic_time();
  g_mutex_unlock(&lock);
  return (ssize_t)done;
}

static FILE *stream_through(int descriptor, int buffering) {
  FILE *stream = fopencookie(GINT_TO_POINTER(descriptor), "w", (cookie_io_functions_t){.write = write_through});
  if (!stream)
    g_error("out of memory");
  setvbuf(stream, NULL, buffering, 0);
  return stream;
}

/* A run that waits, for its input or for a program that may itself print, is left alone. */
static gpointer tick(gpointer unused) {
  g_mutex_lock(&lock);
  for (clock_t before = clock(); running; before = clock()) {
    g_cond_wait_until(&ended, &lock, g_get_monotonic_time() + TICK);
    gint64 now = g_get_monotonic_time();
    if (told)
      continue;
    if ((delegated || clock() - before > TICK / BUSY_SHARE) && now - last_output > SILENCE) {
      g_autofree char *text = g_strdup_printf("working, %d s", (int)((now - start) / G_USEC_PER_SEC));
      draw(text);
    } else {
      erase();
    }
  }
  erase();
  g_mutex_unlock(&lock);
  return unused;
}

static void before_fork(void) {
  g_mutex_lock(&lock);
  erase();
}

static void after_fork(void) {
  g_mutex_unlock(&lock);
}

/* A fork has no ticker, and must not inherit the lock from it. */
static void in_fork(void) {
  ticker = NULL;
  after_fork();
}

static gboolean is_watched(void) {
  const char *ci = g_getenv("CI");
  gboolean in_ci = ci && *ci && strcmp(ci, "0") != 0 && g_ascii_strcasecmp(ci, "false") != 0;
  return !in_ci && g_strcmp0(g_getenv("TERM"), "dumb") != 0 && isatty(STDERR_FILENO);
}

void weft_progress_begin(void) {
  if (!is_watched())
    return;
  stderr = stream_through(STDERR_FILENO, _IONBF);
  struct stat output;
  if (fstat(STDOUT_FILENO, &output) == 0 && !S_ISREG(output.st_mode))
    stdout = stream_through(STDOUT_FILENO, isatty(STDOUT_FILENO) ? _IOLBF : _IOFBF);
  start = last_output = g_get_monotonic_time();
  running = TRUE;
  pthread_atfork(before_fork, after_fork, in_fork);
  /* Signals are for the threads that work. */
  sigset_t all, usual;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &usual);
  ticker = g_thread_try_new("progress", tick, NULL, NULL);
  pthread_sigmask(SIG_SETMASK, &usual, NULL);
}

void weft_progress_end(void) {
  if (!ticker)
    return;
  g_mutex_lock(&lock);
  running = FALSE;
  g_cond_signal(&ended);
  g_mutex_unlock(&lock);
  g_thread_join(g_steal_pointer(&ticker));
}

void weft_progress_show(const char *text) {
  if (!ticker)
    return;
  g_mutex_lock(&lock);
  told = *text != '\0';
  if (told)
    draw(text);
  else
    erase();
  g_mutex_unlock(&lock);
}

void weft_progress_delegate(gboolean begins) {
  g_mutex_lock(&lock);
  delegated = begins;
  g_mutex_unlock(&lock);
}
