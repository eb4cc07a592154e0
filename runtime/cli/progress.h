/* The progress line, which only a person at a terminal sees. Any other output erases it first. */
#pragma once

#include <glib.h>

/* From here on, a run that has been busy and silent for a second says that it is working. */
void weft_progress_begin(void);
void weft_progress_end(void);

/* Says what it is working on. An empty text erases the line. */
void weft_progress_show(const char *text);

/* Counts the time between two calls as busy: another program does the work, and its output is captured. */
void weft_progress_delegate(gboolean begins);
