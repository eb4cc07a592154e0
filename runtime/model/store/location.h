/* Locations: where a model is, as a URI without a fragment. A local file's is its absolute, escaped path, with no
 * scheme; any other is kept as it was written. */
#pragma once

#include <glib.h>

char *weft_location_of_path(const char *path);

/* NULL unless the location is a local file's. */
char *weft_location_path(const char *location);

/* What `reference` means in the file at `base`. */
char *weft_location_resolve(const char *base, const char *reference);

/* How the file at `base` refers to `location`. */
char *weft_location_relative(const char *base, const char *location);

/* The way from one absolute, canonical folder to such a path. */
char *weft_path_relative(const char *folder, const char *path);
