/* ZIP archives held in memory. One archive may be read from several threads at once. */
#pragma once

#include <glib.h>

/* The most that one entry, and all that are read of one input, may unpack to. */
#define WEFT_ARCHIVE_ENTRY_LIMIT ((guint64)512 << 20)
#define WEFT_UNPACKED_LIMIT ((guint64)2048 << 20)

typedef struct WeftArchive WeftArchive;

/* Keeps a reference to `bytes`, which may start with something else, as a jmod or a jar with a launch script does. */
WeftArchive *weft_archive_open(GBytes *bytes, GError **error);
void weft_archive_free(WeftArchive *archive);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftArchive, weft_archive_free)

guint weft_archive_count(const WeftArchive *archive);
const char *weft_archive_name(const WeftArchive *archive, guint entry);

/* The size that the directory declares. Reading never yields more. */
guint64 weft_archive_size(const WeftArchive *archive, guint entry);

gboolean weft_archive_find(WeftArchive *archive, const char *name, guint *entry);

#define WEFT_ARCHIVE_SIGNATURE "PK\3\4"

/* Whether an entry starts as an archive does. No more of it is unpacked. */
gboolean weft_archive_is_archive(WeftArchive *archive, guint entry);

/* Fails, before unpacking anything, if the entry is larger than `limit` bytes. */
GBytes *weft_archive_read(WeftArchive *archive, guint entry, guint64 limit, GError **error);

typedef struct {
  const char *name, *content;
  size_t size;
} WeftArchiveFile;

/* A new archive of one or more files. It holds no time, so the same files give the same bytes. */
GString *weft_archive_pack(const WeftArchiveFile *files, size_t count, GError **error);
