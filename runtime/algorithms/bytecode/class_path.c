#include "algorithms/bytecode/class_path.h"

#include "algorithms/bytecode/runtime_image.h"
#include "base/error.h"
#include "base/parallel.h"
#include <errno.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

/* One folder or archive file, with all that is inside it. Each is listed by one thread. */
typedef struct {
  GPtrArray *origins; /* the first is the input itself */
  GArray *entries;
  GPtrArray *warnings;
  GStringChunk *paths;
  gboolean is_archive;
  gboolean is_resource; /* it was found in a folder, and need not be code */
  const char *copy;     /* of an archive that came through a pipe */
  guint argument;
  guint64 limit;
  guint64 unpacked;
} Input;

struct WeftClassPath {
  GPtrArray *inputs;
  GArray *entries;
  GPtrArray *warnings; /* borrowed from the inputs */
  GHashTable *by_path; /* made when first asked for */
  guint64 limit;
  guint argument; /* the path being listed */
};

/* What an archive's entry counts for against the limit, beside its bytes. */
enum { ENTRY_COST = 1024 };

static void free_origin(gpointer data) {
  WeftOrigin *origin = data;
  weft_archive_free(origin->archive);
  g_bytes_unref(origin->image);
  g_free(origin->path);
  g_free(origin);
}

static void free_input(gpointer data) {
  Input *input = data;
  g_ptr_array_unref(input->origins);
  g_array_unref(input->entries);
  g_ptr_array_unref(input->warnings);
  g_string_chunk_free(input->paths);
  g_free(input);
}

static WeftOrigin *add_origin(Input *input, const char *path, guint depth) {
  WeftOrigin *origin = g_new(WeftOrigin, 1);
  *origin = (WeftOrigin){.path = g_strdup(path), .depth = depth, .argument = input->argument};
  g_ptr_array_add(input->origins, origin);
  return origin;
}

static Input *add_input(WeftClassPath *class_path, const char *path, gboolean is_archive) {
  Input *input = g_new(Input, 1);
  *input = (Input){.origins = g_ptr_array_new_with_free_func(free_origin),
                   .entries = g_array_new(FALSE, FALSE, sizeof(WeftClassEntry)),
                   .warnings = g_ptr_array_new_with_free_func((GDestroyNotify)g_error_free),
                   .paths = g_string_chunk_new(4096),
                   .is_archive = is_archive,
                   .argument = class_path->argument,
                   .limit = class_path->limit};
  add_origin(input, path, 0);
  g_ptr_array_add(class_path->inputs, input);
  return input;
}

static gboolean has_extension(const char *path, const char *extension) {
  const char *slash = strrchr(path, '/');
  const char *name = slash ? slash + 1 : path;
  const char *dot = strrchr(name, '.');
  /* macOS leaves a `._NAME` beside each file that it packs or copies. */
  return dot && g_ascii_strcasecmp(dot + 1, extension) == 0 && !g_str_has_prefix(name, "._");
}

static gboolean is_archive_name(const char *path) {
  return has_extension(path, "jar") || has_extension(path, "war") || has_extension(path, "ear") ||
         has_extension(path, "jmod");
}

static gboolean starts_as_archive(const char *path) {
  char start[sizeof WEFT_ARCHIVE_SIGNATURE] = "";
  FILE *file = fopen(path, "rb");
  gboolean is_read = file && fread(start, sizeof start - 1, 1, file) == 1;
  if (file)
    (void)fclose(file);
  return is_read && strcmp(start, WEFT_ARCHIVE_SIGNATURE) == 0;
}

static gboolean is_wanted(const char *path) {
  return has_extension(path, "class") || (strstr(path, "META-INF/services/") && !g_str_has_suffix(path, "/")) ||
         strcmp(path, "META-INF/application.xml") == 0;
}

/* Whether an archive lies where a container loads code from. */
static gboolean is_deployed(const char *path) {
  const char *inner = g_strrstr(path, "!/");
  gboolean is_in_ear = inner && inner - path >= 4 && g_ascii_strncasecmp(inner - 4, ".ear", 4) == 0;
  return is_in_ear || strstr(inner ? inner : path, "-INF/lib/");
}

static void add_entry(Input *input, const WeftOrigin *origin, const char *path, guint index) {
  WeftClassEntry entry = {.origin = origin, .path = path, .index = index, .is_class = has_extension(path, "class")};
  g_array_append_val(input->entries, entry);
}

static char *locate(const WeftOrigin *origin, const char *path) {
  if (!weft_origin_is_folder(origin))
    return g_strconcat(origin->path, "!/", path, NULL);
  return g_build_filename(origin->path, path, NULL);
}

static gboolean fail_in(GError **error, const char *id, const char *path, const char *cause) {
  g_autofree char *printable = g_utf8_make_valid(path, -1);
  return weft_fail_at(error, id, (WeftPosition){.file = printable}, "%s", cause);
}

static gboolean pass_on(GError **error, const char *path, const GError *cause) {
  return fail_in(error, weft_error_diagnostic(cause).id, path, cause->message);
}

static void warn(Input *input, const char *id, const char *path, const char *cause) {
  GError *warning = NULL;
  fail_in(&warning, id, path, cause);
  g_ptr_array_add(input->warnings, warning);
}

/* Passes over a resource that only looks like an archive. One with both the name and the start of a jar has lost its
 * classes. */
static gboolean pass_over(Input *input, const WeftOrigin *origin, GBytes *bytes) {
  gsize size;
  const char *data = g_bytes_get_data(bytes, &size);
  gboolean is_damaged_jar = size >= 2 && memcmp(data, "PK", 2) == 0 && is_archive_name(origin->path);
  gboolean is_other = !is_damaged_jar && !is_deployed(origin->path);
  if (!(origin->depth > 0 || input->is_resource) || !(size == 0 || is_other))
    return FALSE;
  warn(input, "archive/not-read", origin->path,
       size == 0 ? "it is empty, and is passed over" : "it is no ZIP archive, and is passed over");
  return TRUE;
}

/* Whether the main section of the manifest, which a blank line ends, has the attribute. */
static gboolean is_multi_release(WeftArchive *archive) {
  guint index;
  if (!weft_archive_find(archive, "META-INF/MANIFEST.MF", &index))
    return FALSE;
  g_autoptr(GBytes) bytes = weft_archive_read(archive, index, WEFT_CLASS_SIZE_LIMIT, NULL);
  g_autofree char *text = bytes ? g_strndup(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes)) : NULL;
  for (const char *line = text; line && strcspn(line, "\r\n") > 0;) {
    gsize length = strcspn(line, "\r\n");
    if (length == strlen("Multi-Release: true") && g_ascii_strncasecmp(line, "Multi-Release: true", length) == 0)
      return TRUE;
    line += length;
    line += *line == '\r';
    line += *line == '\n';
  }
  return FALSE;
}

typedef enum { VERSIONS_UNSEEN, VERSIONS_READ, VERSIONS_IGNORED } Versions;

static gboolean is_ignored_version(Input *input, const WeftOrigin *origin, const char *path, Versions *versions) {
  if (!g_str_has_prefix(path, "META-INF/versions/"))
    return FALSE;
  if (*versions == VERSIONS_UNSEEN) {
    *versions = is_multi_release(origin->archive) ? VERSIONS_READ : VERSIONS_IGNORED;
    if (*versions == VERSIONS_IGNORED)
      warn(input, "archive/not-read", origin->path,
           "its manifest does not say 'Multi-Release: true', so META-INF/versions is passed over, as Java does");
  }
  return *versions == VERSIONS_IGNORED;
}

static gboolean list_archive(Input *input, WeftOrigin *origin, GBytes *bytes, GError **error);

static gboolean list_nested(Input *input, const WeftOrigin *outer, guint index, GError **error) {
  g_autofree char *path = locate(outer, weft_archive_name(outer->archive, index));
  if (outer->depth >= WEFT_ARCHIVE_DEPTH_LIMIT)
    return fail_in(error, "limit/archive", path,
                   "archives nest past the limit of " G_STRINGIFY(WEFT_ARCHIVE_DEPTH_LIMIT) " levels");
  g_autoptr(GError) cause = NULL;
  g_autoptr(GBytes) bytes = weft_archive_read(outer->archive, index, WEFT_ARCHIVE_ENTRY_LIMIT, &cause);
  if (!bytes)
    return pass_on(error, path, cause);
  return list_archive(input, add_origin(input, path, outer->depth + 1), bytes, error);
}

static gboolean list_archive(Input *input, WeftOrigin *origin, GBytes *bytes, GError **error) {
  g_autoptr(GError) cause = NULL;
  origin->archive = weft_archive_open(bytes, &cause);
  if (!origin->archive)
    return pass_over(input, origin, bytes) || pass_on(error, origin->path, cause);
  Versions versions = VERSIONS_UNSEEN;
  for (guint index = 0; index < weft_archive_count(origin->archive); index++) {
    const char *path = weft_archive_name(origin->archive, index);
    gboolean wanted = is_wanted(path);
    gboolean nested = is_archive_name(path) || (!wanted && weft_archive_is_archive(origin->archive, index));
    guint64 size = nested || wanted ? weft_archive_size(origin->archive, index) : 0;
    input->unpacked += ENTRY_COST + MIN(size, input->limit);
    if (input->unpacked > input->limit) {
      g_autofree char *place = locate(origin, path);
      g_autofree char *message = g_strdup_printf(
          "with this entry the archive unpacks past the limit of %" G_GUINT64_FORMAT " MiB", input->limit >> 20);
      return fail_in(error, "limit/archive", place, message);
    }
    if (nested && !list_nested(input, origin, index, error))
      return FALSE;
    if (!nested && wanted && !is_ignored_version(input, origin, path, &versions))
      add_entry(input, origin, path, index);
  }
  return TRUE;
}

static void add_image_entry(const char *path, guint location, gpointer data) {
  Input *input = data;
  add_entry(input, g_ptr_array_index(input->origins, 0), g_string_chunk_insert(input->paths, path), location);
}

static gboolean list_archive_file(gpointer data, guint task, guint worker, GError **error) {
  (void)worker;
  Input *input = g_ptr_array_index((GPtrArray *)data, task);
  if (!input->is_archive)
    return TRUE;
  WeftOrigin *origin = g_ptr_array_index(input->origins, 0);
  g_autoptr(GError) cause = NULL;
  g_autoptr(GMappedFile) file = g_mapped_file_new(input->copy ? input->copy : origin->path, FALSE, &cause);
  if (!file)
    return pass_on(error, origin->path, cause);
  g_autoptr(GBytes) bytes = g_mapped_file_get_bytes(file);
  if (!weft_runtime_image_is(bytes))
    return list_archive(input, origin, bytes, error);
  origin->image = g_bytes_ref(bytes);
  return weft_runtime_image_list(bytes, add_image_entry, input, &cause) || pass_on(error, origin->path, cause);
}

static gboolean list_archive_files(GPtrArray *inputs, GError **error) {
  /* libzip converts each entry's date. Unless TZ is set, that looks at the zone's file every time, under a lock. */
  gboolean zone_unset = g_getenv("TZ") == NULL;
  if (zone_unset)
    g_setenv("TZ", "UTC0", FALSE);
  gboolean listed = weft_parallel_for(inputs->len, list_archive_file, inputs, error);
  if (zone_unset)
    g_unsetenv("TZ");
  return listed;
}

typedef struct {
  WeftClassPath *class_path;
  Input *input;
  GHashTable *visited; /* folders by device and inode, since links can make a loop */
} Walk;

static gboolean add_file(Input *input, const char *path, const char *relative, const struct stat *status,
                         GError **error) {
  if ((guint64)status->st_size > WEFT_CLASS_SIZE_LIMIT)
    return fail_in(error, "limit/file-size", path, "the file is larger than the limit of 64 MiB");
  add_entry(input, g_ptr_array_index(input->origins, 0), g_string_chunk_insert(input->paths, relative), 0);
  return TRUE;
}

static int compare_names(gconstpointer left, gconstpointer right) {
  return strcmp(*(char *const *)left, *(char *const *)right);
}

static gboolean walk_folder(Walk *walk, const char *folder, const char *prefix, const struct stat *own,
                            GError **error) {
  if (!g_hash_table_add(walk->visited, g_strdup_printf("%ju:%ju", (uintmax_t)own->st_dev, (uintmax_t)own->st_ino)))
    return TRUE;
  g_autoptr(GError) cause = NULL;
  g_autoptr(GDir) listing = g_dir_open(folder, 0, &cause);
  if (!listing)
    return pass_on(error, folder, cause);
  g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
  for (const char *name; (name = g_dir_read_name(listing));)
    g_ptr_array_add(names, g_strdup(name));
  g_ptr_array_sort(names, compare_names);
  for (guint index = 0; index < names->len; index++) {
    const char *name = g_ptr_array_index(names, index);
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_autofree char *relative = g_build_filename(prefix, name, NULL);
    gboolean archive = is_archive_name(name), wanted = is_wanted(relative);
    struct stat status;
    if (stat(path, &status) != 0) {
      if (archive || wanted)
        return fail_in(error, "file/unreadable", path, g_strerror(errno));
    } else if (S_ISDIR(status.st_mode)) {
      if (!walk_folder(walk, path, relative, &status, error))
        return FALSE;
    } else if (S_ISREG(status.st_mode) && (archive || (!wanted && starts_as_archive(path)))) {
      add_input(walk->class_path, path, TRUE);
    } else if (S_ISREG(status.st_mode) && wanted && !add_file(walk->input, path, relative, &status, error)) {
      return FALSE;
    }
  }
  return TRUE;
}

static gboolean add_folder(WeftClassPath *class_path, const char *path, const struct stat *status, GError **error) {
  g_autoptr(GHashTable) visited = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  Input *folder = add_input(class_path, path, FALSE);
  guint first_archive = class_path->inputs->len;
  if (!walk_folder(&(Walk){class_path, folder, visited}, path, "", status, error))
    return FALSE;
  for (guint index = first_archive; index < class_path->inputs->len; index++) {
    Input *archive = g_ptr_array_index(class_path->inputs, index);
    const WeftOrigin *origin = g_ptr_array_index(archive->origins, 0);
    archive->is_resource = folder->entries->len > 0 || !is_archive_name(origin->path);
  }
  return TRUE;
}

static gboolean add_path(WeftClassPath *class_path, WeftInputs *inputs, const char *path, GError **error) {
  struct stat status;
  gboolean is_standard_input = strcmp(path, "-") == 0;
  if (!is_standard_input && stat(path, &status) != 0)
    return weft_fail_at(error, "file/unreadable", (WeftPosition){.file = path}, "cannot read it: %s",
                        g_strerror(errno));
  if (is_standard_input) {
    Input *input = add_input(class_path, path, TRUE);
    input->copy = weft_input_path(inputs, path, error);
    return input->copy != NULL;
  }
  if (S_ISDIR(status.st_mode))
    return add_folder(class_path, path, &status, error);
  if (!S_ISREG(status.st_mode))
    return fail_in(error, "file/unreadable", path, "neither a file nor a folder");
  if (!has_extension(path, "class")) {
    add_input(class_path, path, TRUE);
    return TRUE;
  }
  g_autofree char *folder = g_path_get_dirname(path);
  g_autofree char *name = g_path_get_basename(path);
  return add_file(add_input(class_path, folder, FALSE), path, name, &status, error);
}

WeftClassPath *weft_class_path_open(WeftInputs *inputs, const char *const *paths, guint64 unpacked_limit,
                                    GError **error) {
  g_autoptr(WeftClassPath) class_path = g_new(WeftClassPath, 1);
  *class_path = (WeftClassPath){.inputs = g_ptr_array_new_with_free_func(free_input),
                                .entries = g_array_new(FALSE, FALSE, sizeof(WeftClassEntry)),
                                .warnings = g_ptr_array_new(),
                                .limit = unpacked_limit};
  for (; paths[class_path->argument]; class_path->argument++)
    if (!add_path(class_path, inputs, paths[class_path->argument], error))
      return NULL;
  if (!list_archive_files(class_path->inputs, error))
    return NULL;
  for (guint index = 0; index < class_path->inputs->len; index++) {
    Input *input = g_ptr_array_index(class_path->inputs, index);
    g_array_append_vals(class_path->entries, input->entries->data, input->entries->len);
    g_ptr_array_extend(class_path->warnings, input->warnings, NULL, NULL);
  }
  return g_steal_pointer(&class_path);
}

void weft_class_path_free(WeftClassPath *class_path) {
  if (!class_path)
    return;
  g_ptr_array_unref(class_path->inputs);
  g_array_unref(class_path->entries);
  g_ptr_array_unref(class_path->warnings);
  g_clear_pointer(&class_path->by_path, g_hash_table_unref);
  g_free(class_path);
}

guint weft_class_path_count(const WeftClassPath *class_path) {
  return class_path->entries->len;
}

const WeftClassEntry *weft_class_path_entry(const WeftClassPath *class_path, guint index) {
  return &g_array_index(class_path->entries, WeftClassEntry, index);
}

const GPtrArray *weft_class_path_warnings(const WeftClassPath *class_path) {
  return class_path->warnings;
}

gboolean weft_class_path_find(WeftClassPath *class_path, const char *path, guint *index) {
  if (!class_path->by_path) {
    class_path->by_path = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint number = class_path->entries->len; number > 0; number--)
      g_hash_table_insert(class_path->by_path, (gpointer)weft_class_path_entry(class_path, number - 1)->path,
                          GUINT_TO_POINTER(number));
  }
  guint number = GPOINTER_TO_UINT(g_hash_table_lookup(class_path->by_path, path));
  *index = number - 1;
  return number > 0;
}

char *weft_class_entry_locate(const WeftClassEntry *entry) {
  return locate(entry->origin, entry->path);
}

static GBytes *fail_at_entry(const WeftClassEntry *entry, const GError *cause, GError **error) {
  g_autofree char *path = weft_class_entry_locate(entry);
  pass_on(error, path, cause);
  return NULL;
}

GBytes *weft_class_entry_read(const WeftClassEntry *entry, GError **error) {
  g_autoptr(GError) cause = NULL;
  if (entry->origin->image)
    return weft_runtime_image_read(entry->origin->image, entry->index);
  if (entry->origin->archive) {
    GBytes *bytes = weft_archive_read(entry->origin->archive, entry->index, WEFT_CLASS_SIZE_LIMIT, &cause);
    return bytes ? bytes : fail_at_entry(entry, cause, error);
  }
  g_autofree char *path = weft_class_entry_locate(entry);
  char *content;
  gsize size;
  if (!g_file_get_contents(path, &content, &size, &cause))
    return fail_at_entry(entry, cause, error);
  return g_bytes_new_take(content, size);
}

GBytes *weft_class_entry_parse(const WeftClassEntry *entry, WeftClassFile *file, GError **error) {
  g_autoptr(GBytes) bytes = weft_class_entry_read(entry, error);
  g_autoptr(GError) cause = NULL;
  if (bytes && !weft_class_file_parse(file, bytes, &cause))
    return fail_at_entry(entry, cause, error);
  return g_steal_pointer(&bytes);
}
