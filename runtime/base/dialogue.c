#include "base/dialogue.h"

#include "base/error.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

struct WeftDialogue {
  GPid child;
  int to_child;
  int from_child;
  GString *unread;
};

/* A group of its own lets the program be killed with its children, but hides it from the terminal's interrupt. */
static void detach(void *unused G_GNUC_UNUSED) {
  setpgid(0, 0);
  prctl(PR_SET_PDEATHSIG, SIGKILL);
}

WeftDialogue *weft_dialogue_start(char **argv, GError **error) {
  WeftDialogue dialogue = {0};
  g_autoptr(GError) cause = NULL;
  if (!g_spawn_async_with_pipes(NULL, argv, NULL, G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD, detach, NULL,
                                &dialogue.child, &dialogue.to_child, &dialogue.from_child, NULL, &cause)) {
    weft_fail(error, "program/not-started", "%s", cause->message);
    return NULL;
  }
  fcntl(dialogue.to_child, F_SETFL, O_NONBLOCK);
  dialogue.unread = g_string_new(NULL);
  return g_memdup2(&dialogue, sizeof dialogue);
}

static gint64 deadline_after(double seconds) {
  return g_get_monotonic_time() + (gint64)(seconds * G_USEC_PER_SEC);
}

static gboolean wait_for(int descriptor, short events, gint64 deadline) {
  for (gint64 left; (left = deadline - g_get_monotonic_time()) > 0;) {
    struct pollfd wanted = {.fd = descriptor, .events = events};
    if (poll(&wanted, 1, (int)MIN(left / 1000 + 1, G_MAXINT)) > 0)
      return TRUE;
  }
  return FALSE;
}

/* A program that has closed its input may still have answered, so a broken pipe is left for the read to find. */
static void send_text(const WeftDialogue *dialogue, const char *text, size_t length, gint64 deadline) {
  sigset_t broken_pipe, before;
  sigemptyset(&broken_pipe);
  sigaddset(&broken_pipe, SIGPIPE);
  pthread_sigmask(SIG_BLOCK, &broken_pipe, &before);
  while (length > 0) {
    ssize_t sent = write(dialogue->to_child, text, length);
    gboolean is_broken = sent < 0 && errno == EPIPE;
    if (is_broken)
      sigtimedwait(&broken_pipe, NULL, &(struct timespec){0});
    if (is_broken || (sent < 0 && !wait_for(dialogue->to_child, POLLOUT, deadline)))
      break;
    text += MAX(sent, 0);
    length -= MAX(sent, 0);
  }
  pthread_sigmask(SIG_SETMASK, &before, NULL);
}

WeftReply weft_dialogue_ask(WeftDialogue *dialogue, const char *text, size_t length, double seconds, GString *answer) {
  gint64 deadline = deadline_after(seconds);
  GString *unread = dialogue->unread;
  send_text(dialogue, text, length, deadline);
  const char *end;
  while (!(end = memchr(unread->str, '\n', unread->len))) {
    char buffer[16384];
    if (unread->len > WEFT_DIALOGUE_LINE_LIMIT)
      return WEFT_REPLY_TOO_LONG;
    if (!wait_for(dialogue->from_child, POLLIN, deadline))
      return WEFT_REPLY_SILENCE;
    ssize_t got = read(dialogue->from_child, buffer, sizeof buffer);
    if (got <= 0 && unread->len == 0)
      return WEFT_REPLY_END;
    g_string_append_len(unread, got > 0 ? buffer : "\n", MAX(got, 1));
  }
  g_string_append_len(g_string_truncate(answer, 0), unread->str, end - unread->str);
  g_string_erase(unread, 0, end - unread->str + 1);
  return WEFT_REPLY_LINE;
}

/* Leaves the child unreaped, so that its number still names its group. */
static gboolean has_ended(GPid child) {
  siginfo_t info = {0};
  return waitid(P_PID, child, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid != 0;
}

int weft_dialogue_end(WeftDialogue *dialogue, double seconds) {
  gint64 deadline = deadline_after(seconds);
  close(dialogue->to_child);
  for (gulong pause = 50; !has_ended(dialogue->child) && g_get_monotonic_time() < deadline; pause += pause / 4)
    g_usleep(pause);
  kill(-dialogue->child, SIGKILL);
  kill(dialogue->child, SIGKILL); /* it may have left its group */
  int status = 0;
  while (waitpid(dialogue->child, &status, 0) < 0 && errno == EINTR) {
  }
  close(dialogue->from_child);
  g_string_free(dialogue->unread, TRUE);
  g_free(dialogue);
  return status;
}
