/* XMI, as EMF reads and writes it. */
#pragma once

#include "model/store/classes.h"

#include <stdio.h>

/* Finds the package for a namespace that is not registered. `location` is what xsi:schemaLocation gave for it, or
 * NULL; `name` is the type or element wanted from it. Sets `error` when it returns WEFT_NONE. */
typedef WeftObject (*WeftPackageFinder)(void *data, const char *uri, const char *location, const char *name,
                                        GError **error);

/* Reads the file into an empty model that has its location. References to other files are left as proxies.
 * With `to_validate`, there is no warning of what validation finds. */
gboolean weft_xmi_load(WeftStore *store, WeftModel model, FILE *stream, const char *path, gboolean to_validate,
                       WeftPackageFinder find_package, void *data, GError **error);

typedef struct {
  char *location;
  WeftPosition position; /* of the first reference to it */
  GArray *references;
} WeftXmiDependency;

/* The other files that a loaded model refers to. Lent. */
const GPtrArray *weft_xmi_dependencies(WeftStore *store, WeftModel model);

/* Resolves the references of one dependency in `target`. With `one_way`, their opposites there are left alone. */
void weft_xmi_link(WeftStore *store, WeftModel model, guint dependency, WeftModel target, gboolean one_way);

/* Whether the model's file held comments, extensions or other markup, which only an XMI save keeps. */
gboolean weft_xmi_has_foreign_markup(WeftStore *store, WeftModel model);

typedef struct {
  const char *location; /* of the file being written; references are relative to it */
  gboolean plain_xml;   /* use ExtendedMetaData's names and forms */
} WeftXmiSaveOptions;

gboolean weft_xmi_save(WeftStore *store, WeftModel model, FILE *stream, WeftXmiSaveOptions options, GError **error);
