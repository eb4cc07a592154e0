/* A session: all that one run of Weft holds apart from its models and its engines. Nothing in it is shared, so a
 * process may have several, each used by one thread; only libxslt serves one at a time. What only a whole process can
 * have, such as a terminal and signal handlers, is the front end's. */
#pragma once

#include "base/input.h"
#include "base/limits.h"
#include "base/output.h"

typedef enum {
  WEFT_STYLE_TEXT, /* file:line:column: error: message */
  WEFT_STYLE_IDS,  /* the same, with the id in brackets at the end of its first line */
  WEFT_STYLE_JSON, /* an object a line */
} WeftDiagnosticStyle;

/* Any may be NULL. */
typedef struct {
  void (*show_progress)(const char *text);
  void (*wait_for_program)(gboolean begins);
  /* Between these two calls, setting `wants_best_so_far` makes a search stop early with its best result. */
  void (*offer_early_stop)(gboolean begins);
  /* Ends work that cannot be unwound; see weft_session_abandon(). It may be called in a signal handler, and must not
   * return. Without it, the process aborts. */
  void (*abandon)(void);
} WeftFrontEnd;

struct WeftSession {
  WeftFrontEnd front_end;
  WeftDiagnosticStyle style;
  gboolean is_quiet; /* reports nothing */
  WeftReach *reach;
  WeftScratchList *scratch;
  WeftInputs *inputs;
  WeftOutputs *outputs;
  WeftLimits limits;
  gint wants_best_so_far;
};

WeftSession *weft_session_new(WeftFrontEnd front_end);

/* Removes its temporary files too. */
void weft_session_free(WeftSession *session);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftSession, weft_session_free)

/* In a forked process: the temporary files and the time limit so far stay the parent's. */
void weft_session_detach(WeftSession *session);

/* The diagnostic in the session's style, with its line end. The caller frees it. */
char *weft_session_render(const WeftSession *session, const WeftDiagnostic *diagnostic);

/* Both write to standard error, after what has been written to standard output. */
void weft_session_report(const WeftSession *session, const WeftDiagnostic *diagnostic);
void weft_session_warn(const WeftSession *session, const char *id, WeftPosition position, const char *format, ...)
    G_GNUC_PRINTF(4, 5);

/* The last resort, when a library is past a limit and offers no way back: writes `last_words`, a rendered diagnostic,
 * removes the temporary files, and hands over to the front end. Safe in a signal handler. */
G_NORETURN void weft_session_abandon(const WeftSession *session, const char *last_words);
G_NORETURN void weft_session_abandon_for_memory(const WeftSession *session);
