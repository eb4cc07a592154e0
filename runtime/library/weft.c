/* The caller's side uses no GLib, so that no thread of it holds one of GLib's locks while another forks. */
#include "library/weft.h"

#include "cli/command.h"
#include "cli/process.h"

#include <errno.h>
#include <fcntl.h>
#include <locale.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

/* Files in memory, by descriptor. The status has one too, since the caller may reap the child before we do. */
enum { STATUS_FILE = STDERR_FILENO + 1, FILE_COUNT, SIGNAL_STATUS = 128 };

struct WeftResult {
  int status;
  char *output, *messages;
  size_t output_size;
};

const char *weft_version(void) {
  return WEFT_VERSION;
}

/* Above the standard descriptors, even if the caller has closed those. */
static int memory_file(void) {
  int first = memfd_create("weft", MFD_CLOEXEC);
  if (first < 0)
    return -1;
  int moved = fcntl(first, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
  close(first);
  return moved;
}

static gboolean fill(int file, const char *bytes, size_t size) {
  for (ssize_t done = 0, count; (size_t)done < size; done += count)
    if ((count = pwrite(file, bytes + done, size - done, done)) < 0)
      return FALSE;
  return TRUE;
}

static char *contents(int file, size_t *size) {
  struct stat status;
  char *bytes = fstat(file, &status) == 0 ? calloc(status.st_size + 1, 1) : NULL;
  ssize_t done = 0;
  for (ssize_t count; bytes && (count = pread(file, bytes + done, status.st_size - done, done)) > 0;)
    done += count;
  if (size)
    *size = done;
  return bytes;
}

/* Gives the fork what a new process has: no handlers, the C locale, and streams with nothing buffered. */
static gboolean start_afresh(const int *files) {
  for (int number = 1; number < NSIG; number++)
    signal(number, SIG_DFL);
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, NULL);
  setlocale(LC_ALL, "C");
  uselocale(LC_GLOBAL_LOCALE);
  stdin = fdopen(dup2(files[STDIN_FILENO], STDIN_FILENO), "r");
  stdout = fdopen(dup2(files[STDOUT_FILENO], STDOUT_FILENO), "w");
  stderr = fdopen(dup2(files[STDERR_FILENO], STDERR_FILENO), "w");
  return stdin && stdout && stderr && setvbuf(stderr, NULL, _IONBF, 0) == 0;
}

/* The caller's exit handlers and buffers are not ours to run or flush. */
static _Noreturn void run_in_child(const char *const *arguments, const int *files) {
  if (!start_afresh(files))
    weft_process_leave(WEFT_FAILED);
  GStrvBuilder *words = g_strv_builder_new();
  g_strv_builder_add(words, "weft");
  g_strv_builder_addv(words, (const char **)arguments);
  char status = (char)weft_command_run(g_strv_builder_end(words));
  fflush(stdout);
  fill(files[STATUS_FILE], &status, 1);
  weft_process_leave(status);
}

static int wait_for(pid_t child, int status_file) {
  int status;
  pid_t reaped;
  do
    reaped = waitpid(child, &status, 0);
  while (reaped < 0 && errno == EINTR);
  if (reaped == child)
    return WIFEXITED(status) ? WEXITSTATUS(status) : SIGNAL_STATUS + WTERMSIG(status);
  char noted;
  return pread(status_file, &noted, 1, 0) == 1 ? noted : WEFT_FAILED;
}

static WeftResult *run_on_files(const char *const *arguments, const int *files) {
  pid_t child = fork();
  if (child < 0)
    return NULL;
  if (child == 0)
    run_in_child(arguments, files);
  int status = wait_for(child, files[STATUS_FILE]);
  WeftResult *result = calloc(1, sizeof *result);
  if (!result)
    return NULL;
  result->status = status;
  result->output = contents(files[STDOUT_FILENO], &result->output_size);
  result->messages = contents(files[STDERR_FILENO], NULL);
  if (result->output && result->messages)
    return result;
  weft_result_free(result);
  return NULL;
}

WeftResult *weft_run(const char *const *arguments, const void *input, size_t input_size) {
  int files[FILE_COUNT], opened = 0;
  while (opened < FILE_COUNT && (files[opened] = memory_file()) >= 0)
    opened++;
  gboolean ready = opened == FILE_COUNT && fill(files[STDIN_FILENO], input, input_size);
  WeftResult *result = ready ? run_on_files(arguments, files) : NULL;
  int cause = errno;
  while (opened > 0)
    close(files[--opened]);
  errno = cause;
  return result;
}

int weft_result_status(const WeftResult *result) {
  return result->status;
}

const char *weft_result_output(const WeftResult *result, size_t *size) {
  if (size)
    *size = result->output_size;
  return result->output;
}

const char *weft_result_messages(const WeftResult *result) {
  return result->messages;
}

void weft_result_free(WeftResult *result) {
  if (!result)
    return;
  free(result->output);
  free(result->messages);
  free(result);
}
