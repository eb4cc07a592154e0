/* libzip reads the directory and hands out each entry's packed bytes, under a lock because it is not thread-safe.
 * libdeflate unpacks them outside the lock, which is where the time goes. */
#include "files/zip/archive.h"

#include "base/error.h"
#include <libdeflate.h>
#include <string.h>
#include <zip.h>

struct WeftArchive {
  GBytes *bytes;
  zip_t *zip;
  GMutex lock;
  zip_stat_t *entries;
  guint count;
};

static guint32 little_endian(const guint8 *at) {
  guint32 value;
  memcpy(&value, at, sizeof value);
  return GUINT32_FROM_LE(value);
}

/* The number of bytes before the point that the archive's offsets count from, which libzip takes to be none. */
static gsize prefix_length(const guint8 *data, gsize size) {
  enum { END_RECORD = 22, LONGEST_COMMENT = 65535, DIRECTORY_SIZE = 12, DIRECTORY_OFFSET = 16 };
  for (gsize back = END_RECORD; back <= size && back <= END_RECORD + LONGEST_COMMENT; back++) {
    gsize end = size - back;
    if (memcmp(data + end, "PK\5\6", 4) != 0)
      continue;
    guint64 directory_size = little_endian(data + end + DIRECTORY_SIZE);
    guint64 declared_end = directory_size + little_endian(data + end + DIRECTORY_OFFSET);
    gboolean shifted = declared_end < end && memcmp(data + end - directory_size, "PK\1\2", 4) == 0;
    return shifted ? end - declared_end : 0;
  }
  return 0;
}

static zip_t *open_zip(GBytes *bytes, GError **error) {
  gsize size;
  const guint8 *data = g_bytes_get_data(bytes, &size);
  if (size == 0) {
    weft_fail(error, "archive/not-zip", "not a ZIP archive: it is empty");
    return NULL;
  }
  gsize prefix = prefix_length(data, size);
  zip_error_t cause;
  zip_error_init(&cause);
  zip_source_t *source = zip_source_buffer_create(data + prefix, size - prefix, 0, &cause);
  zip_t *zip = source ? zip_open_from_source(source, ZIP_RDONLY, &cause) : NULL;
  if (!zip) {
    zip_source_free(source);
    if (zip_error_code_zip(&cause) == ZIP_ER_NOZIP)
      weft_fail(error, "archive/not-zip", "not a ZIP archive, or one that is cut short");
    else
      weft_fail(error, "archive/corrupt", "corrupt archive: %s", zip_error_strerror(&cause));
  }
  zip_error_fini(&cause);
  return zip;
}

WeftArchive *weft_archive_open(GBytes *bytes, GError **error) {
  zip_t *zip = open_zip(bytes, error);
  if (!zip)
    return NULL;
  g_autoptr(WeftArchive) archive = g_new0(WeftArchive, 1);
  archive->bytes = g_bytes_ref(bytes);
  archive->zip = zip;
  g_mutex_init(&archive->lock);
  archive->count = (guint)zip_get_num_entries(zip, 0);
  archive->entries = g_new0(zip_stat_t, archive->count);
  for (guint entry = 0; entry < archive->count; entry++) {
    if (zip_stat_index(zip, entry, 0, &archive->entries[entry]) != 0) {
      weft_fail(error, "archive/corrupt", "corrupt archive: %s", zip_strerror(zip));
      return NULL;
    }
  }
  return g_steal_pointer(&archive);
}

void weft_archive_free(WeftArchive *archive) {
  if (!archive)
    return;
  zip_discard(archive->zip);
  g_bytes_unref(archive->bytes);
  g_mutex_clear(&archive->lock);
  g_free(archive->entries);
  g_free(archive);
}

guint weft_archive_count(const WeftArchive *archive) {
  return archive->count;
}

const char *weft_archive_name(const WeftArchive *archive, guint entry) {
  return archive->entries[entry].name;
}

guint64 weft_archive_size(const WeftArchive *archive, guint entry) {
  return archive->entries[entry].size;
}

gboolean weft_archive_find(WeftArchive *archive, const char *name, guint *entry) {
  g_mutex_lock(&archive->lock);
  zip_int64_t index = zip_name_locate(archive->zip, name, 0);
  g_mutex_unlock(&archive->lock);
  *entry = (guint)index;
  return index >= 0;
}

gboolean weft_archive_is_archive(WeftArchive *archive, guint entry) {
  char start[sizeof WEFT_ARCHIVE_SIGNATURE] = "";
  g_mutex_lock(&archive->lock);
  zip_file_t *file = archive->entries[entry].size > 0 ? zip_fopen_index(archive->zip, entry, 0) : NULL;
  if (file) {
    zip_fread(file, start, sizeof start - 1);
    zip_fclose(file);
  }
  g_mutex_unlock(&archive->lock);
  return strcmp(start, WEFT_ARCHIVE_SIGNATURE) == 0;
}

static gboolean read_packed(WeftArchive *archive, const zip_stat_t *entry, guint8 *packed, GError **error) {
  g_mutex_lock(&archive->lock);
  zip_file_t *file = zip_fopen_index(archive->zip, entry->index, ZIP_FL_COMPRESSED);
  gboolean complete = file && zip_fread(file, packed, entry->comp_size) == (zip_int64_t)entry->comp_size;
  if (file)
    zip_fclose(file);
  g_mutex_unlock(&archive->lock);
  return complete || weft_fail(error, "archive/corrupt", "corrupt archive entry: its data cannot be read");
}

static gboolean inflate_exactly(const guint8 *packed, const zip_stat_t *entry, guint8 *content) {
  static GPrivate of_thread = G_PRIVATE_INIT((GDestroyNotify)libdeflate_free_decompressor);
  if (!g_private_get(&of_thread))
    g_private_set(&of_thread, libdeflate_alloc_decompressor());
  struct libdeflate_decompressor *inflater = g_private_get(&of_thread);
  return inflater && libdeflate_deflate_decompress(inflater, packed, entry->comp_size, content, entry->size, NULL) ==
                         LIBDEFLATE_SUCCESS;
}

static gboolean check_readable(const WeftArchive *archive, const zip_stat_t *entry, guint64 limit, GError **error) {
  if (entry->size > limit)
    return weft_fail(error, "limit/archive",
                     "the entry unpacks to %" G_GUINT64_FORMAT " bytes, past the limit of %" G_GUINT64_FORMAT " MiB",
                     (guint64)entry->size, limit >> 20);
  if (entry->encryption_method != ZIP_EM_NONE)
    return weft_fail(error, "archive/unsupported", "the entry is encrypted");
  if (entry->comp_method != ZIP_CM_STORE && entry->comp_method != ZIP_CM_DEFLATE)
    return weft_fail(error, "archive/unsupported",
                     "the entry is packed by method %u; only stored and deflated entries are read", entry->comp_method);
  /* Deflate cannot swell data this much. Entries may overlap, so only this bounds the bytes copied by those unpacked.
   */
  gboolean swollen = entry->comp_size > 2 * entry->size + 1024;
  if (swollen || entry->comp_size > g_bytes_get_size(archive->bytes) ||
      (entry->comp_method == ZIP_CM_STORE && entry->comp_size != entry->size))
    return weft_fail(error, "archive/corrupt", "corrupt archive entry: its packed and unpacked sizes disagree");
  return TRUE;
}

GBytes *weft_archive_read(WeftArchive *archive, guint entry, guint64 limit, GError **error) {
  const zip_stat_t *stat = &archive->entries[entry];
  if (!check_readable(archive, stat, limit, error))
    return NULL;
  g_autofree guint8 *content = g_malloc(stat->comp_size + 1);
  if (!read_packed(archive, stat, content, error))
    return NULL;
  if (stat->comp_method == ZIP_CM_DEFLATE) {
    g_autofree guint8 *packed = content;
    content = g_malloc(stat->size + 1);
    if (!inflate_exactly(packed, stat, content)) {
      weft_fail(error, "archive/corrupt", "corrupt archive entry: it does not unpack to its declared size");
      return NULL;
    }
  }
  if (libdeflate_crc32(0, content, stat->size) != stat->crc) {
    weft_fail(error, "archive/corrupt", "corrupt archive entry: its checksum is wrong");
    return NULL;
  }
  return g_bytes_new_take(g_steal_pointer(&content), stat->size);
}

static gboolean add_file(zip_t *zip, const WeftArchiveFile *file) {
  const zip_uint16_t first_of_1980 = 1U << 5U | 1U;
  zip_source_t *content = zip_source_buffer(zip, file->content, file->size, 0);
  zip_int64_t entry = zip_file_add(zip, file->name, content, ZIP_FL_ENC_UTF_8);
  if (entry < 0)
    zip_source_free(content);
  return entry >= 0 && zip_file_set_dostime(zip, entry, 0, first_of_1980, 0) == 0;
}

GString *weft_archive_pack(const WeftArchiveFile *files, size_t count, GError **error) {
  zip_source_t *buffer = zip_source_buffer_create(NULL, 0, 0, NULL);
  zip_t *zip = zip_open_from_source(buffer, ZIP_TRUNCATE, NULL);
  zip_source_keep(buffer);
  size_t added = 0;
  while (added < count && add_file(zip, &files[added]))
    added++;
  GString *bytes = NULL;
  if (added < count || zip_close(zip) != 0) {
    weft_fail(error, "file/unwritable", "cannot make the archive: %s", zip_strerror(zip));
    zip_discard(zip);
  } else {
    char block[1 << 14];
    bytes = g_string_new(NULL);
    zip_source_open(buffer);
    for (zip_int64_t size; (size = zip_source_read(buffer, block, sizeof block)) > 0;)
      g_string_append_len(bytes, block, size);
    zip_source_close(buffer);
  }
  zip_source_free(buffer);
  return bytes;
}
