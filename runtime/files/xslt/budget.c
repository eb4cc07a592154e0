#include "files/xslt/budget.h"

#include <libxml/xmlmemory.h>
#include <malloc.h>
#include <stdlib.h>
#include <string.h>

static WeftXsltBudget current;
static size_t used;

/* A block from before the start was never counted. */
static void uncount(void *block) {
  size_t size = malloc_usable_size(block);
  used -= size < used ? size : used;
}

static void *counted_realloc(void *block, size_t size) {
  uncount(block);
  if (used > current.bytes || size > current.bytes - used)
    current.exhausted(current.data);
  void *resized = realloc(block, size);
  used += malloc_usable_size(resized);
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

void weft_xslt_budget_start(WeftXsltBudget budget) {
  current = budget;
  used = 0;
  xmlMemSetup(counted_free, counted_malloc, counted_realloc, counted_strdup);
}

void weft_xslt_budget_stop(void) {
  xmlMemSetup(free, malloc, realloc, strdup);
}
