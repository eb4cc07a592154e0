/* libxslt's complaints as Weft's diagnostics. The library prints one in pieces, through process-wide handlers: perhaps
 * XPath's reason, then a line that gives the place, then the cause. The first whole complaint is kept. */
#pragma once

#include "base/error.h"

#include <libxslt/xsltInternals.h>

typedef struct {
  GError *first;
  xsltTransformContext *running; /* set by the caller while the stylesheet runs */
  char *reason;
  char *file; /* of the place just announced */
  unsigned line;
} WeftXsltReports;

/* Directs the handlers to `reports`, which must be zeroed, until weft_xslt_reports_stop(). */
void weft_xslt_reports_start(WeftXsltReports *reports);
void weft_xslt_reports_stop(WeftXsltReports *reports);

/* Takes `error`, and ends the run. One without a place is put at the current instruction. */
void weft_xslt_reports_add(WeftXsltReports *reports, GError *error);
