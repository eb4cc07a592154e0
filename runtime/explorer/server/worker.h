/* A piece of work in a forked process. It sees the files as they are now, can be stopped at any moment, and takes its
 * memory and its crashes with it. */
#pragma once

#include "base/error.h"

#include <stdio.h>

typedef struct WeftWorker WeftWorker;

/* Runs in the new process, and returns whether it succeeded. */
typedef gboolean (*WeftWork)(void *data, FILE *result);

WeftWorker *weft_worker_start(WeftWork work, void *data, GError **error);

/* Whether the process has ended; with `wait`, always. */
gboolean weft_worker_poll(WeftWorker *worker, gboolean wait);

/* Asks the process, and the programs that it started, to end. */
void weft_worker_cancel(const WeftWorker *worker);

/* Once it has ended: its result, or NULL if it failed; and all that it printed. The caller frees both. */
GString *weft_worker_result(const WeftWorker *worker);
GString *weft_worker_log(const WeftWorker *worker);

/* Cancels it if it still runs. */
void weft_worker_free(WeftWorker *worker);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftWorker, weft_worker_free)
