#include "model/store/location.h"

#include <string.h>

char *weft_location_of_path(const char *path) {
  g_autofree char *absolute = g_canonicalize_filename(path, NULL);
  return g_uri_escape_string(absolute, "/!$&'()*+,;=@", TRUE);
}

/* Files hold unescaped percent signs too. */
static char *unescape(const char *text) {
  char *plain = g_uri_unescape_string(text, NULL);
  return plain ? plain : g_strdup(text);
}

char *weft_location_path(const char *location) {
  if (*location == '/')
    return unescape(location);
  return g_str_has_prefix(location, "file:/") ? g_filename_from_uri(location, NULL, NULL) : NULL;
}

char *weft_location_resolve(const char *base, const char *reference) {
  if (!*reference)
    return g_strdup(base);
  if (g_uri_peek_scheme(reference) || *base != '/')
    return g_strdup(reference);
  g_autofree char *base_path = unescape(base);
  g_autofree char *folder = g_path_get_dirname(base_path);
  g_autofree char *relative = unescape(reference);
  g_autofree char *path = g_canonicalize_filename(relative, folder);
  return weft_location_of_path(path);
}

char *weft_path_relative(const char *folder, const char *path) {
  g_auto(GStrv) from = g_strsplit(strcmp(folder, "/") == 0 ? "" : folder + 1, "/", -1);
  g_auto(GStrv) to = g_strsplit(strcmp(path, "/") == 0 ? "" : path + 1, "/", -1);
  size_t common = 0;
  while (from[common] && to[common] && strcmp(from[common], to[common]) == 0)
    common++;
  GString *way = g_string_new(NULL);
  for (size_t i = common; from[i]; i++)
    g_string_append(way, "../");
  for (size_t i = common; to[i]; i++)
    g_string_append_c(g_string_append(way, to[i]), '/');
  return g_string_free(way->len ? g_string_truncate(way, way->len - 1) : g_string_append_c(way, '.'), FALSE);
}

char *weft_location_relative(const char *base, const char *location) {
  if (*location != '/' || *base != '/')
    return g_strdup(location);
  g_autofree char *folder = g_path_get_dirname(base);
  return weft_path_relative(folder, location);
}
