/* Writing users' files. An output goes to a temporary file beside its path, which replaces the old file only on
 * commit: a failure, a full disk or a kill leaves that whole. */
#pragma once

#include "base/access.h"
#include "base/scratch.h"

#include <stdio.h>

typedef struct WeftOutput WeftOutput;
typedef struct WeftOutputs WeftOutputs;

/* Borrows both, and must outlive each output. */
WeftOutputs *weft_outputs_new(WeftReach *reach, WeftScratchList *scratch);
void weft_outputs_free(WeftOutputs *outputs);

/* A NULL path or `-` is standard output. With `keep_unchanged`, a file that would get the same bytes is not touched. */
WeftOutput *weft_output_open(WeftOutputs *outputs, const char *path, gboolean keep_unchanged, GError **error);

/* Write errors need no check here: the commit reports them. */
FILE *weft_output_stream(WeftOutput *output);

/* Consumes `output`, whatever the result. */
gboolean weft_output_commit(WeftOutput *output, GError **error);

/* Discards what was written. */
void weft_output_free(WeftOutput *output);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftOutput, weft_output_free)

gboolean weft_output_remove(WeftOutputs *outputs, const char *path, GError **error);

/* Commits and removals between these calls wait for the outermost end, and are dropped unless `keep`. */
void weft_output_begin_transaction(WeftOutputs *outputs);
gboolean weft_output_end_transaction(WeftOutputs *outputs, gboolean keep, GError **error);
