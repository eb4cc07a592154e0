#include "base/access.h"

#include <stdlib.h>
#include <string.h>

enum { LINK_LIMIT = 40 };

typedef struct {
  GPtrArray *paths;
  GHashTable *seen;
} Record;

struct WeftReach {
  GHashTable *grants; /* real path -> widest WeftAccess + 1 */
  gboolean confined;
  Record read, written;
};

static Record new_record(void) {
  return (Record){g_ptr_array_new_with_free_func(g_free), g_hash_table_new(g_str_hash, g_str_equal)};
}

static void free_record(Record record) {
  g_hash_table_unref(record.seen);
  g_ptr_array_unref(record.paths);
}

WeftReach *weft_reach_new(void) {
  WeftReach *reach = g_new(WeftReach, 1);
  *reach = (WeftReach){g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL), FALSE, new_record(), new_record()};
  return reach;
}

void weft_reach_free(WeftReach *reach) {
  g_hash_table_unref(reach->grants);
  free_record(reach->read);
  free_record(reach->written);
  g_free(reach);
}

static char *real_path(const char *path, int links_left) {
  char *resolved = realpath(path, NULL);
  if (resolved)
    return resolved;
  g_autofree char *folder = g_path_get_dirname(path);
  if (strcmp(folder, path) == 0 || strlen(path) > PATH_MAX)
    return g_canonicalize_filename(path, NULL);
  g_autofree char *real_folder = real_path(folder, links_left);
  g_autofree char *name = g_path_get_basename(path);
  g_autofree char *joined = g_canonicalize_filename(name, real_folder);
  g_autofree char *link = links_left > 0 ? g_file_read_link(joined, NULL) : NULL;
  if (!link)
    return g_steal_pointer(&joined);
  g_autofree char *target = g_path_is_absolute(link) ? g_strdup(link) : g_build_filename(real_folder, link, NULL);
  return real_path(target, links_left - 1);
}

char *weft_real_path(const char *path) {
  g_autofree char *trimmed = g_strdup(path);
  for (size_t end = strlen(trimmed); end > 1 && trimmed[end - 1] == '/'; end--)
    trimmed[end - 1] = '\0';
  return real_path(trimmed, LINK_LIMIT);
}

static void grant(WeftReach *reach, const char *path, WeftAccess access) {
  char *real = weft_real_path(path);
  int held = GPOINTER_TO_INT(g_hash_table_lookup(reach->grants, real));
  g_hash_table_insert(reach->grants, real, GINT_TO_POINTER(MAX(held, (int)access + 1)));
}

void weft_access_grant(WeftReach *reach, const char *path, WeftAccess access) {
  if (!reach->confined)
    grant(reach, path, access);
}

void weft_access_grant_scratch(WeftReach *reach, const char *path) {
  grant(reach, path, WEFT_ACCESS_WRITE);
}

void weft_access_confine(WeftReach *reach) {
  const GPtrArray *already_read = reach->read.paths;
  for (guint i = 0; i < already_read->len; i++)
    weft_access_grant(reach, already_read->pdata[i], WEFT_ACCESS_READ);
  reach->confined = TRUE;
}

gboolean weft_access_is_confined(const WeftReach *reach) {
  return reach->confined;
}

static gboolean is_source(const char *path) {
  static const char *const endings[] = {".lua", ".tpl", ".xsl", ".xslt", ".ecore", ".emf"};
  for (size_t i = 0; i < G_N_ELEMENTS(endings); i++)
    if (g_str_has_suffix(path, endings[i]))
      return TRUE;
  return FALSE;
}

gboolean weft_access_check(const WeftReach *reach, const char *path, WeftAccess access, GError **error) {
  if (!reach->confined)
    return TRUE;
  g_autofree char *real = weft_real_path(path);
  WeftAccess needed = access == WEFT_ACCESS_READ && is_source(real) ? WEFT_ACCESS_SOURCES : access;
  for (char *end = real + strlen(real); end; end = strrchr(real, '/')) {
    *end = '\0';
    if (GPOINTER_TO_INT(g_hash_table_lookup(reach->grants, *real ? real : "/")) > (int)needed)
      return TRUE;
  }
  if (access == WEFT_ACCESS_WRITE)
    return weft_fail(error, "script/confined",
                     "cannot write %s: a script writes only under its output path, unless --unconfined", path);
  return weft_fail(error, "script/confined",
                   "cannot read %s: it is not among the script's inputs; add --allow-read or --unconfined", path);
}

void weft_access_note(WeftReach *reach, const char *path, WeftAccess access) {
  Record *record = access == WEFT_ACCESS_WRITE ? &reach->written : &reach->read;
  if (!g_hash_table_contains(record->seen, path)) {
    char *copy = g_strdup(path);
    g_hash_table_add(record->seen, copy);
    g_ptr_array_add(record->paths, copy);
  }
}

const GPtrArray *weft_access_record(const WeftReach *reach, WeftAccess access) {
  return access == WEFT_ACCESS_WRITE ? reach->written.paths : reach->read.paths;
}
