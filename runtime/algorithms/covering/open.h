/* The tuples that no row holds yet and that are not known to be impossible: a bit each. */
#pragma once

#include "algorithms/covering/domains.h"

typedef struct WeftOpen WeftOpen;

/* Told of a tuple, with its cells in rising order. Returns FALSE to hear of no more. */
typedef gboolean (*WeftTupleVisitor)(const WeftGroup *group, const guint *tuple, gpointer data);

/* All the tuples that propagation from `domains` does not rule out. */
WeftOpen *weft_open_new(WeftDomains *domains);
void weft_open_free(WeftOpen *open);

/* The first open tuple and its group, or NULL. */
const WeftGroup *weft_open_first(WeftOpen *open, guint *tuple);

/* How many open tuples end in the cell. */
guint64 weft_open_remaining(const WeftOpen *open, guint last);

/* Of those, the ones whose other cells are all in `cells`: their number, or each in turn. The visitor may shrink
 * `cells` and close tuples. */
guint64 weft_open_count(WeftOpen *open, guint last, const WeftWord *cells);
gboolean weft_open_visit(WeftOpen *open, guint last, const WeftWord *cells, WeftTupleVisitor visit, gpointer data);

/* Closes them, and returns their number. */
guint64 weft_open_close_all(WeftOpen *open, guint last, const WeftWord *cells);

void weft_open_close(WeftOpen *open, const WeftGroup *group, const guint *tuple);
