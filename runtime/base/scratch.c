#include "base/scratch.h"

#include <dirent.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

/* A list by hand: a signal handler walks it, so each link must change by a single store. */
struct WeftScratch {
  WeftScratch *volatile next;
  WeftScratch *previous;
  char *path;
};

struct WeftScratchList {
  WeftScratch head;
};

/* System calls only, as a signal handler may not allocate. */
static void remove_tree(int parent, const char *name) {
  if (unlinkat(parent, name, 0) == 0)
    return;
  int folder = openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
  if (folder < 0)
    return;
  _Alignas(struct dirent64) char entries[2048];
  for (ssize_t size; (size = getdents64(folder, entries, sizeof entries)) > 0;)
    for (ssize_t at = 0; at < size; at += ((struct dirent64 *)(entries + at))->d_reclen) {
      const char *child = entries + at + offsetof(struct dirent64, d_name);
      if (strcmp(child, ".") != 0 && strcmp(child, "..") != 0)
        remove_tree(folder, child);
    }
  close(folder);
  unlinkat(parent, name, AT_REMOVEDIR);
}

void weft_scratch_sweep(const WeftScratchList *list) {
  for (const WeftScratch *scratch = list->head.next; scratch; scratch = scratch->next)
    remove_tree(AT_FDCWD, scratch->path);
}

WeftScratchList *weft_scratch_list_new(void) {
  return g_new0(WeftScratchList, 1);
}

void weft_scratch_list_free(WeftScratchList *list) {
  for (WeftScratch *scratch = list->head.next, *next; scratch; scratch = next) {
    next = scratch->next;
    weft_scratch_free(scratch);
  }
  g_free(list);
}

WeftScratch *weft_scratch_adopt(WeftScratchList *list, const char *path) {
  WeftScratch *scratch = g_new(WeftScratch, 1);
  *scratch = (WeftScratch){.next = list->head.next, .previous = &list->head, .path = g_strdup(path)};
  if (list->head.next)
    list->head.next->previous = scratch;
  list->head.next = scratch;
  return scratch;
}

void weft_scratch_disown(WeftScratchList *list) {
  list->head.next = NULL;
}

const char *weft_scratch_path(const WeftScratch *scratch) {
  return scratch->path;
}

void weft_scratch_free(WeftScratch *scratch) {
  if (!scratch)
    return;
  remove_tree(AT_FDCWD, scratch->path);
  scratch->previous->next = scratch->next;
  if (scratch->next)
    scratch->next->previous = scratch->previous;
  g_free(scratch->path);
  g_free(scratch);
}

const char *weft_scratch_folder(WeftScratchList *list, GError **error) {
  g_autofree char *path = g_dir_make_tmp("weft-XXXXXX", error);
  return path ? weft_scratch_adopt(list, path)->path : NULL;
}
