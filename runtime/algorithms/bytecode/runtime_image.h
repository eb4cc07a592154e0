/* The file lib/modules of a JDK, which holds all its classes. Since Java 24 a JDK may have no other copy of them. */
#pragma once

#include <glib.h>

gboolean weft_runtime_image_is(GBytes *bytes);

/* Is given a class's path, such as `java/lang/Object.class`, and the number that `weft_runtime_image_read` takes. */
typedef void (*WeftImageVisitor)(const char *path, guint location, gpointer data);

gboolean weft_runtime_image_list(GBytes *bytes, WeftImageVisitor visit, gpointer data, GError **error);

/* `location` must come from listing the same bytes. */
GBytes *weft_runtime_image_read(GBytes *bytes, guint location);
