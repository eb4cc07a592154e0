/* The fragments of the objects that a model's own references lead to, for saving it.
 * References point anywhere, so working each fragment out when it is needed misses the cache at every level of
 * containment. Here all are worked out in one sweep, and fetched ahead of their use. */
#pragma once

#include "model/store/store.h"

typedef struct WeftTargets WeftTargets;

WeftTargets *weft_targets_new(WeftStore *store, WeftModel model);
void weft_targets_free(WeftTargets *targets);

/* Whether the object is in the model. */
gboolean weft_targets_is_local(const WeftTargets *targets, WeftObject object);

/* Announces a reference to a local object. Holders come in creation order. */
void weft_targets_expect(WeftTargets *targets, WeftObject holder, WeftObject object);

/* Call it once all are announced. After that, any thread may ask. */
void weft_targets_sweep(WeftTargets *targets);

/* A cursor for asking about the references of `holder` and the objects after it. It only steers the fetching ahead. */
guint weft_targets_cursor(const WeftTargets *targets, WeftObject holder);

/* The fragment of an announced object, lent. */
const char *weft_targets_fragment(const WeftTargets *targets, WeftObject object, guint *cursor);
