/* A model is written in two passes: the first finds the namespaces that the outermost element must declare. The second
 * keeps a stack of the elements still to be written, so nesting costs no recursion. */
#pragma once

#include "model/xmi/prefixes.h"
#include "model/xmi/targets.h"

typedef enum { OBJECT, END_OF_OBJECT, REFERENCE, LITERAL } Step;

typedef struct {
  Step step;
  WeftValue value;
  WeftFeature *feature; /* NULL for a root */
} Element;

typedef struct {
  WeftStore *store;
  WeftModel model;
  WeftXmiNotes *notes;
  const char *location;
  gboolean xml_names, is_xmi;
  gboolean inline_uris; /* .ecore files put references to other files in attributes */
  WeftPrefixes *prefixes;
  WeftTargets *targets;
  const char *xmi, *xsi;
  gboolean needs_xmi, needs_xsi, has_foreign;
  GHashTable *relative; /* location -> how this file writes it */
  GString *out, *uris;
  GArray *stack;
  guint depth;
  WeftObject current;
  guint cursor;       /* for `targets` */
  gboolean is_closed; /* no reference leaves the model, so writing only reads and threads may share it */
  GError *error;
} Saver;

void weft_saver_survey(Saver *saver, const WeftObject *roots, uint32_t root_count);
void weft_saver_queue_root(Saver *saver, WeftObject root);

/* Writes the element on top of the stack to `out`, and queues what is inside it. */
void weft_saver_write_next(Saver *saver);

/* The xmi:XMI element around several roots. */
void weft_saver_open_wrapper(Saver *saver);
void weft_saver_close_wrapper(Saver *saver);
