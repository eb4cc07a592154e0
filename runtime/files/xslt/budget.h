/* Charges libxml2's and libxslt's memory to a session. Neither library survives a failed allocation everywhere, so none
 * fails: past the limit the running engine is interrupted, and a single step that takes half as much again is
 * abandoned. */
#pragma once

#include "base/session.h"

void weft_xslt_budget_start(WeftSession *charged);

/* Fails if the limit was passed meanwhile. */
gboolean weft_xslt_budget_stop(GError **error);
