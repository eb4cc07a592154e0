#include "base/alarm.h"

#include <errno.h>
#include <signal.h>
#include <unistd.h>

static void on_signal(G_GNUC_UNUSED int number, siginfo_t *cause, G_GNUC_UNUSED void *context) {
  if (cause->si_code != SI_TIMER)
    return;
  const WeftAlarm *alarm = cause->si_value.sival_ptr;
  alarm->ring(alarm->data);
}

static struct timespec span_of(double seconds) {
  return (struct timespec){(time_t)seconds, (long)((seconds - (double)(time_t)seconds) * 1e9)};
}

gboolean weft_alarm_init(WeftAlarm *alarm, void (*ring)(void *data), void *data, GError **error) {
  *alarm = (WeftAlarm){.ring = ring, .data = data};
  sigaction(SIGURG, &(struct sigaction){.sa_sigaction = on_signal, .sa_flags = SA_SIGINFO | SA_RESTART}, NULL);
  struct sigevent event = {.sigev_notify = SIGEV_THREAD_ID, .sigev_signo = SIGURG, .sigev_value.sival_ptr = alarm};
  event._sigev_un._tid = gettid(); /* sigev_notify_thread_id, a name that glibc lacks before 2.41 */
  alarm->has_timer = timer_create(CLOCK_THREAD_CPUTIME_ID, &event, &alarm->timer) == 0;
  return alarm->has_timer || weft_fail(error, "system/failure", "cannot set a time limit: %s", g_strerror(errno));
}

void weft_alarm_set(WeftAlarm *alarm, double seconds, double repeat) {
  timer_settime(alarm->timer, 0, &(struct itimerspec){span_of(repeat), span_of(seconds)}, NULL);
}

void weft_alarm_clear(WeftAlarm *alarm) {
  if (alarm->has_timer)
    timer_delete(alarm->timer);
  alarm->has_timer = FALSE;
}
