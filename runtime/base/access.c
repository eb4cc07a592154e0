#include "base/access.h"

#include <stdlib.h>
#include <string.h>

enum { LINK_LIMIT = 40 };

typedef struct {
  GPtrArray *paths;
  GHashTable *seen;
} Record;

static GHashTable *grants; /* real path -> widest WeftAccess + 1 */
static gboolean confined;
static Record files_read, files_written;
G_LOCK_DEFINE_STATIC(records);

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

static void grant(const char *path, WeftAccess access) {
  if (!grants)
    grants = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  char *real = weft_real_path(path);
  int held = GPOINTER_TO_INT(g_hash_table_lookup(grants, real));
  g_hash_table_insert(grants, real, GINT_TO_POINTER(MAX(held, (int)access + 1)));
}

void weft_access_grant(const char *path, WeftAccess access) {
  if (!confined)
    grant(path, access);
}

void weft_access_grant_scratch(const char *path) {
  grant(path, WEFT_ACCESS_WRITE);
}

void weft_access_confine(void) {
  const GPtrArray *already_read = weft_access_record(WEFT_ACCESS_READ);
  for (guint i = 0; i < already_read->len; i++)
    weft_access_grant(already_read->pdata[i], WEFT_ACCESS_READ);
  confined = TRUE;
}

gboolean weft_access_is_confined(void) {
  return confined;
}

static gboolean is_source(const char *path) {
  static const char *const endings[] = {".lua", ".tpl", ".xsl", ".xslt", ".ecore", ".emf"};
  for (size_t i = 0; i < G_N_ELEMENTS(endings); i++)
    if (g_str_has_suffix(path, endings[i]))
      return TRUE;
  return FALSE;
}

gboolean weft_access_check(const char *path, WeftAccess access, GError **error) {
  if (!confined)
    return TRUE;
  g_autofree char *real = weft_real_path(path);
  WeftAccess needed = access == WEFT_ACCESS_READ && is_source(real) ? WEFT_ACCESS_SOURCES : access;
  for (char *end = real + strlen(real); grants && end; end = strrchr(real, '/')) {
    *end = '\0';
    if (GPOINTER_TO_INT(g_hash_table_lookup(grants, *real ? real : "/")) > (int)needed)
      return TRUE;
  }
  if (access == WEFT_ACCESS_WRITE)
    return weft_fail(error, "script/confined",
                     "cannot write %s: a script writes only under its output path, unless --unconfined", path);
  return weft_fail(error, "script/confined",
                   "cannot read %s: it is not among the script's inputs; add --allow-read or --unconfined", path);
}

static Record *record_of(WeftAccess access) {
  Record *record = access == WEFT_ACCESS_WRITE ? &files_written : &files_read;
  if (!record->paths) {
    record->paths = g_ptr_array_new();
    record->seen = g_hash_table_new(g_str_hash, g_str_equal);
  }
  return record;
}

void weft_access_note(const char *path, WeftAccess access) {
  G_LOCK(records);
  Record *record = record_of(access);
  if (!g_hash_table_contains(record->seen, path)) {
    char *copy = g_strdup(path);
    g_hash_table_add(record->seen, copy);
    g_ptr_array_add(record->paths, copy);
  }
  G_UNLOCK(records);
}

const GPtrArray *weft_access_record(WeftAccess access) {
  return record_of(access)->paths;
}
