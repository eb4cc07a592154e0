/* Trace: which rule made which targets from which source. Links are only appended, so their numbers, which start at 1,
 * follow creation order. Every question takes constant time. */
#pragma once

#include "model/store/store.h"

typedef struct WeftTrace WeftTrace;
typedef uint32_t WeftLink;

WeftTrace *weft_trace_new(void);
void weft_trace_free(WeftTrace *trace);

WeftLink weft_trace_add(WeftTrace *trace, uint32_t rule, WeftObject source);
void weft_trace_add_target(WeftTrace *trace, WeftLink link, WeftObject target);
uint32_t weft_trace_size(const WeftTrace *trace);

uint32_t weft_trace_rule(const WeftTrace *trace, WeftLink link);
WeftObject weft_trace_source(const WeftTrace *trace, WeftLink link);

/* A source's links, and a link's targets, in order: the first, then each after `previous`. They end in WEFT_NONE. */
WeftLink weft_trace_first_link(const WeftTrace *trace, WeftObject source);
WeftLink weft_trace_next_link(const WeftTrace *trace, WeftLink previous);
WeftObject weft_trace_first_target(const WeftTrace *trace, WeftLink link);
WeftObject weft_trace_next_target(const WeftTrace *trace, WeftObject previous);

/* The first target made from `source`, or WEFT_NONE. */
WeftObject weft_trace_equivalent(const WeftTrace *trace, WeftObject source);

/* A hint that the equivalent of `source` will be asked for shortly. */
void weft_trace_prefetch(const WeftTrace *trace, WeftObject source);

/* The link that made `target`, or WEFT_NONE. */
WeftLink weft_trace_origin(const WeftTrace *trace, WeftObject target);
