/* What is kept of every class on a class path. Details are read again when asked for, which few are. */
#pragma once

#include "algorithms/bytecode/class_path.h"

/* Names are binary names in UTF-8, and the arrays end in NULL. */
typedef struct {
  const char *name; /* NULL if the entry is no class */
  const char *source_file;
  const char *enclosing; /* of a local or anonymous class */
  const char **annotations;
  const char **targets; /* each once, without the class itself */
} WeftClassSummary;

typedef struct WeftClassSummaries WeftClassSummaries;

/* Parses every class, on all cores. */
WeftClassSummaries *weft_class_summaries_new(const WeftClassPath *class_path, GError **error);
void weft_class_summaries_free(WeftClassSummaries *summaries);

const WeftClassSummary *weft_class_summaries_get(const WeftClassSummaries *summaries, guint entry);
