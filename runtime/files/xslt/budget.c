#include "files/xslt/budget.h"

#include <libxml/xmlmemory.h>
#include <malloc.h>
#include <stdlib.h>
#include <string.h>

/* The library's allocator is given no pointer of ours. */
static WeftSession *session;
static size_t used;
static gboolean was_exhausted;

static void count(size_t now_used) {
  weft_limits_charge(&session->limits, used, now_used);
  used = now_used;
}

/* A block from before the start was never counted. */
static void uncount(void *block) {
  count(used - MIN(malloc_usable_size(block), used));
}

static void exhaust(size_t wanted) {
  const WeftLimits *limits = &session->limits;
  was_exhausted = TRUE;
  limits->interrupt->request(limits->interrupt->engine);
  if (limits->memory_used + wanted - limits->memory <= limits->memory / 2)
    return;
  GError *error = NULL;
  weft_limits_fail_for_memory(limits, &error);
  WeftDiagnostic diagnostic = weft_error_diagnostic(error);
  weft_session_abandon(session, weft_session_render(session, &diagnostic));
}

static void *counted_realloc(void *block, size_t size) {
  uncount(block);
  if (!weft_limits_allow(&session->limits, 0, size))
    exhaust(size);
  void *resized = realloc(block, size);
  count(used + malloc_usable_size(resized));
  return resized;
}

static void *counted_malloc(size_t size) {
  return counted_realloc(NULL, size);
}

static void counted_free(void *block) {
  uncount(block);
  free(block);
}

static char *counted_strdup(const char *text) {
  size_t size = strlen(text) + 1;
  char *copy = counted_malloc(size);
  return copy ? memcpy(copy, text, size) : NULL;
}

void weft_xslt_budget_start(WeftSession *charged) {
  session = charged;
  was_exhausted = FALSE;
  xmlMemSetup(counted_free, counted_malloc, counted_realloc, counted_strdup);
}

gboolean weft_xslt_budget_stop(GError **error) {
  xmlMemSetup(free, malloc, realloc, strdup);
  count(0);
  return !was_exhausted || weft_limits_fail_for_memory(&session->limits, error);
}
