/* A call that comes once the thread which set it has used so much processor time. Each alarm has a timer of its own.
 * The call is made on that thread, in a handler of SIGURG, and so may do only what a signal handler may. */
#pragma once

#include "base/error.h"

#include <time.h>

/* It must not move once it is initialised. A zeroed one may be cleared. */
typedef struct {
  gboolean has_timer;
  timer_t timer;
  void (*ring)(void *data);
  void *data;
} WeftAlarm;

gboolean weft_alarm_init(WeftAlarm *alarm, void (*ring)(void *data), void *data, GError **error);

/* Rings after `seconds`, and then every `repeat` seconds unless that is 0. With 0 seconds, it is switched off. */
void weft_alarm_set(WeftAlarm *alarm, double seconds, double repeat);
void weft_alarm_clear(WeftAlarm *alarm);
