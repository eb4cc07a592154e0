#include "base/session.h"

static const double GRACE_SECONDS = 0.5;

static void interrupt_engine(const WeftLimits *limits) {
  const WeftInterrupt *interrupt = limits->interrupt;
  if (interrupt)
    interrupt->request(interrupt->engine);
}

static void on_alarm(void *data) {
  WeftSession *session = data;
  if (session->limits.time_is_up)
    weft_session_abandon(session, session->limits.last_words);
  session->limits.time_is_up = TRUE;
  interrupt_engine(&session->limits);
}

/* Processor time, so that a busy machine does not fail a build. */
gboolean weft_limits_set(WeftSession *session, const char *program, double seconds, size_t bytes, GError **error) {
  WeftLimits *limits = &session->limits;
  if (limits->program)
    return TRUE;
  if (seconds > 0 && !weft_alarm_init(&limits->alarm, on_alarm, session, error))
    return FALSE;
  limits->program = g_strdup(program);
  limits->memory = bytes ? bytes : SIZE_MAX;
  limits->time_message = g_strdup_printf("the script ran past its limit of %g s; --time-limit allows more", seconds);
  limits->last_words =
      weft_session_render(session, &(WeftDiagnostic){"limit/time", FALSE, {.file = program}, limits->time_message});
  if (seconds > 0)
    weft_alarm_set(&limits->alarm, seconds, GRACE_SECONDS);
  return TRUE;
}

void weft_limits_clear(WeftLimits *limits) {
  weft_alarm_clear(&limits->alarm);
  g_free(limits->program);
  g_free(limits->time_message);
  g_free(limits->last_words);
}

const WeftInterrupt *weft_limits_swap_interrupt(WeftLimits *limits, const WeftInterrupt *interrupt) {
  const WeftInterrupt *before = limits->interrupt;
  limits->interrupt = interrupt;
  if (limits->time_is_up)
    interrupt_engine(limits);
  return before;
}

gboolean weft_limits_check(const WeftLimits *limits, GError **error) {
  if (limits->time_is_up)
    return weft_fail_at(error, "limit/time", (WeftPosition){.file = limits->program}, "%s", limits->time_message);
  return limits->memory_used <= limits->memory || weft_limits_fail_for_memory(limits, error);
}

gboolean weft_limits_fail_for_memory(const WeftLimits *limits, GError **error) {
  WeftPosition place = {.file = limits->program};
  if (limits->memory == SIZE_MAX)
    return weft_fail_at(error, "limit/memory", place, "out of memory");
  return weft_fail_at(error, "limit/memory", place,
                      "the script needs more than its %zu MiB of memory; --memory-limit allows more",
                      limits->memory >> 20);
}
