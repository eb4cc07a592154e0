/* A class path: the class files in folders, archives and archives within archives. */
#pragma once

#include "algorithms/bytecode/class_file.h"
#include "base/input.h"
#include "files/zip/archive.h"

#define WEFT_CLASS_SIZE_LIMIT ((guint64)64 << 20)
#define WEFT_ARCHIVE_DEPTH_LIMIT 4

/* A folder or an archive. One within another has a path like `app.war!/WEB-INF/lib/core.jar`. */
typedef struct {
  char *path;
  WeftArchive *archive; /* a folder has neither */
  GBytes *image;        /* a JDK's lib/modules */
  guint depth;          /* the number of archives around it */
  guint argument;       /* the index of the path that led to it */
} WeftOrigin;

/* A class file, a list of providers under META-INF/services, or an ear's META-INF/application.xml. */
typedef struct {
  const WeftOrigin *origin;
  const char *path; /* within the origin */
  guint index;      /* within the origin's archive or image */
  gboolean is_class;
} WeftClassEntry;

typedef struct WeftClassPath WeftClassPath;

/* Lists the entries under `paths`, in an order that depends on nothing but the files.
 * `unpacked_limit` bounds, in bytes, what is read from each archive together with those inside it. */
WeftClassPath *weft_class_path_open(WeftInputs *inputs, const char *const *paths, guint64 unpacked_limit,
                                    GError **error);
void weft_class_path_free(WeftClassPath *class_path);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftClassPath, weft_class_path_free)

guint weft_class_path_count(const WeftClassPath *class_path);
const WeftClassEntry *weft_class_path_entry(const WeftClassPath *class_path, guint index);

/* A GError for each file that looks like code and is not read, as Java would not read it either. */
const GPtrArray *weft_class_path_warnings(const WeftClassPath *class_path);

/* The first entry with this path. */
gboolean weft_class_path_find(WeftClassPath *class_path, const char *path, guint *index);

static inline gboolean weft_origin_is_folder(const WeftOrigin *origin) {
  return !origin->archive && !origin->image;
}

/* The path that messages name an entry by, to be freed by the caller. */
char *weft_class_entry_locate(const WeftClassEntry *entry);

GBytes *weft_class_entry_read(const WeftClassEntry *entry, GError **error);

/* Parses an entry into `file`, and returns the bytes that `file` points into. */
GBytes *weft_class_entry_parse(const WeftClassEntry *entry, WeftClassFile *file, GError **error);
