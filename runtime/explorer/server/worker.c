#include "explorer/server/worker.h"

#include "cli/process.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { RESULT_DESCRIPTOR = 3 };

struct WeftWorker {
  pid_t process; /* 0 once it has ended */
  int status;
  int result, log; /* files in memory, so that no pipe can fill and block */
};

G_NORETURN static void be_worker(const WeftWorker *worker, WeftWork work, void *data, const sigset_t *mask) {
  setpgid(0, 0);
  prctl(PR_SET_PDEATHSIG, SIGTERM);
  signal(SIGCHLD, SIG_DFL);
  weft_process_detach();
  sigprocmask(SIG_SETMASK, mask, NULL);
  dup2(open("/dev/null", O_RDONLY), STDIN_FILENO);
  dup2(worker->log, STDOUT_FILENO);
  dup2(worker->log, STDERR_FILENO);
  dup2(worker->result, RESULT_DESCRIPTOR);
  closefrom(RESULT_DESCRIPTOR + 1);
  FILE *result = fdopen(RESULT_DESCRIPTOR, "w");
  gboolean succeeded = result && work(data, result) && fflush(result) == 0;
  fflush(stdout);
  weft_process_leave(succeeded ? 0 : 1);
}

WeftWorker *weft_worker_start(WeftWork work, void *data, GError **error) {
  g_autoptr(WeftWorker) worker = g_new(WeftWorker, 1);
  *worker = (WeftWorker){.result = memfd_create("result", MFD_CLOEXEC), .log = memfd_create("log", MFD_CLOEXEC)};
  /* Until the worker has dropped the server's handlers, a signal to it would stop the server. */
  sigset_t all, before;
  sigfillset(&all);
  sigprocmask(SIG_SETMASK, &all, &before);
  fflush(NULL);
  pid_t process = worker->result >= 0 && worker->log >= 0 ? fork() : -1;
  if (process == 0)
    be_worker(worker, work, data, &before);
  int cause = errno;
  sigprocmask(SIG_SETMASK, &before, NULL);
  if (process < 0) {
    weft_fail(error, "system/failure", "cannot start a process: %s", g_strerror(cause));
    return NULL;
  }
  setpgid(process, process);
  worker->process = process;
  return g_steal_pointer(&worker);
}

gboolean weft_worker_poll(WeftWorker *worker, gboolean wait) {
  if (worker->process && TEMP_FAILURE_RETRY(waitpid(worker->process, &worker->status, wait ? 0 : WNOHANG)) != 0)
    worker->process = 0;
  return !worker->process;
}

void weft_worker_cancel(const WeftWorker *worker) {
  if (worker->process)
    kill(-worker->process, SIGTERM);
}

static GString *content_of(int file) {
  GString *content = g_string_new(NULL);
  char block[1 << 16];
  for (ssize_t size; (size = pread(file, block, sizeof block, (off_t)content->len)) > 0;)
    g_string_append_len(content, block, size);
  return content;
}

GString *weft_worker_result(const WeftWorker *worker) {
  return worker->status == 0 ? content_of(worker->result) : NULL;
}

GString *weft_worker_log(const WeftWorker *worker) {
  GString *log = content_of(worker->log);
  if (WIFSIGNALED(worker->status))
    g_string_append_printf(
        log, "{\"id\":\"system/failure\",\"severity\":\"error\",\"message\":\"the work was stopped: %s\"}\n",
        g_strsignal(WTERMSIG(worker->status)));
  return log;
}

void weft_worker_free(WeftWorker *worker) {
  if (!worker)
    return;
  weft_worker_cancel(worker);
  weft_worker_poll(worker, TRUE);
  close(worker->result);
  close(worker->log);
  g_free(worker);
}
