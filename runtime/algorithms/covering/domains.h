/* The cells that a partly chosen row can still take, by unit propagation. What it rules out is impossible; what it
 * leaves may be so too. */
#pragma once

#include "algorithms/covering/problem.h"

typedef struct {
  const WeftProblem *problem;
  WeftWord *possible;
  WeftWord *certain; /* the cells that are the last of their parameter */
  guint *sample;     /* by parameter: a cell that was possible when it was last looked at */
  GArray *trail;
} WeftDomains;

WeftDomains *weft_domains_new(const WeftProblem *problem);
void weft_domains_free(WeftDomains *domains);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftDomains, weft_domains_free)

/* Both change nothing and return FALSE if they meet a contradiction. */
gboolean weft_domains_choose(WeftDomains *domains, const guint *cells, guint count);
gboolean weft_domains_exclude(WeftDomains *domains, guint cell);

static inline guint weft_domains_mark(const WeftDomains *domains) {
  return domains->trail->len;
}

/* Takes back all that was done since the mark. */
void weft_domains_undo(WeftDomains *domains, guint mark);
