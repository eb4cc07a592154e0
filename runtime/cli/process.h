/* What only a whole process has: signal handlers, a terminal and an exit. They serve its one session. */
#pragma once

#include "base/session.h"

/* A session whose temporary files are removed however the process ends. */
WeftSession *weft_process_begin(void);

/* Frees that session. */
void weft_process_end(void);

/* In a fork: gives it the signal handlers of a new process, and leaves what the session has so far to the parent. */
void weft_process_detach(void);

/* Ends a fork, or a run that cannot be unwound. No exit handler runs, and no buffer is flushed. */
G_NORETURN void weft_process_leave(int status);
