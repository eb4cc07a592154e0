/* A limit on libxml2's and libxslt's memory. Neither survives a failed allocation everywhere, so none fails: past the
 * limit, the process ends. */
#pragma once

#include <stddef.h>

/* `exhausted` is called with `data`, and must not return. */
typedef struct {
  size_t bytes;
  void (*exhausted)(void *data);
  void *data;
} WeftXsltBudget;

void weft_xslt_budget_start(WeftXsltBudget budget);
void weft_xslt_budget_stop(void);
