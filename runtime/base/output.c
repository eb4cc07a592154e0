#include "base/output.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

struct WeftOutput {
  WeftOutputs *owner;
  char *path;           /* as the user spelt it; NULL for standard output */
  char *target;         /* with links followed, so that a link stays a link */
  char *made_folder;    /* the outermost folder made for this output */
  WeftScratch *scratch; /* NULL for a device, a pipe or a removal */
  FILE *stream;
  gboolean keep_unchanged;
};

struct WeftOutputs {
  WeftReach *reach;
  WeftScratchList *scratch;
  GPtrArray *waiting; /* finished outputs and removals of the open transactions */
  GArray *marks;      /* the length of `waiting` when each began */
};

WeftOutputs *weft_outputs_new(WeftReach *reach, WeftScratchList *scratch) {
  WeftOutputs *outputs = g_new(WeftOutputs, 1);
  *outputs = (WeftOutputs){reach, scratch, g_ptr_array_new(), g_array_new(FALSE, FALSE, sizeof(guint))};
  return outputs;
}

void weft_outputs_free(WeftOutputs *outputs) {
  g_ptr_array_unref(outputs->waiting);
  g_array_unref(outputs->marks);
  g_free(outputs);
}

static gboolean fail_to_write(const WeftOutput *output, GError **error) {
  return weft_fail_at(error, "file/unwritable", (WeftPosition){.file = output->path}, "cannot write %s: %s",
                      output->path ? "it" : "to standard output", g_strerror(errno));
}

static gboolean make_folders(WeftOutput *output, const char *folder) {
  for (g_autofree char *missing = g_strdup(folder); !g_file_test(missing, G_FILE_TEST_EXISTS);) {
    g_free(output->made_folder);
    output->made_folder = missing;
    missing = g_path_get_dirname(missing);
  }
  return !output->made_folder || g_mkdir_with_parents(folder, 0777) == 0;
}

static void remove_empty_folders(const WeftOutput *output) {
  g_autofree char *folder = g_path_get_dirname(output->target);
  while (g_str_has_prefix(folder, output->made_folder) && rmdir(folder) == 0)
    *strrchr(folder, '/') = '\0';
}

static FILE *open_beside_target(WeftOutput *output, const struct stat *old) {
  g_autofree char *folder = g_path_get_dirname(output->target);
  g_autofree char *name = g_build_filename(folder, ".weft-XXXXXX", NULL);
  int descriptor = make_folders(output, folder) ? g_mkstemp_full(name, O_WRONLY | O_CLOEXEC, 0666) : -1;
  if (descriptor < 0)
    return NULL;
  output->scratch = weft_scratch_adopt(output->owner->scratch, name);
  if (old)
    fchmod(descriptor, old->st_mode & 07777);
  return fdopen(descriptor, "wb");
}

/* The shell holds such a file open, and may have written to it. */
static gboolean names_a_descriptor(const char *path) {
  return g_str_has_prefix(path, "/dev/std") || g_str_has_prefix(path, "/dev/fd/");
}

WeftOutput *weft_output_open(WeftOutputs *outputs, const char *path, gboolean keep_unchanged, GError **error) {
  g_autoptr(WeftOutput) output = g_new0(WeftOutput, 1);
  if (!path || strcmp(path, "-") == 0) {
    output->stream = stdout;
    return g_steal_pointer(&output);
  }
  if (!weft_access_check(outputs->reach, path, WEFT_ACCESS_WRITE, error))
    return NULL;
  *output = (WeftOutput){
      .owner = outputs, .path = g_strdup(path), .target = weft_real_path(path), .keep_unchanged = keep_unchanged};
  struct stat old;
  gboolean exists = stat(path, &old) == 0;
  if (g_str_has_suffix(path, "/"))
    errno = EISDIR;
  else if (exists && (!S_ISREG(old.st_mode) || names_a_descriptor(path)))
    output->stream = fopen(path, "abe");
  else if (!exists || access(path, W_OK) == 0)
    output->stream = open_beside_target(output, exists ? &old : NULL);
  if (!output->stream) {
    fail_to_write(output, error);
    return NULL;
  }
  return g_steal_pointer(&output);
}

FILE *weft_output_stream(WeftOutput *output) {
  return output->stream;
}

void weft_output_free(WeftOutput *output) {
  if (!output)
    return;
  if (output->stream && output->stream != stdout)
    fclose(output->stream);
  weft_scratch_free(output->scratch);
  if (output->made_folder)
    remove_empty_folders(output);
  g_free(output->path);
  g_free(output->target);
  g_free(output->made_folder);
  g_free(output);
}

static gboolean same_content(const char *path, const char *other_path) {
  g_autoptr(GMappedFile) one = g_mapped_file_new(path, FALSE, NULL);
  g_autoptr(GMappedFile) other = g_mapped_file_new(other_path, FALSE, NULL);
  if (!one || !other)
    return FALSE;
  g_autoptr(GBytes) bytes = g_mapped_file_get_bytes(one);
  g_autoptr(GBytes) other_bytes = g_mapped_file_get_bytes(other);
  return g_bytes_get_size(bytes) + g_bytes_get_size(other_bytes) == 0 || g_bytes_equal(bytes, other_bytes);
}

static gboolean take_effect(const WeftOutput *output, GError **error) {
  if (!output->scratch)
    return unlink(output->path) == 0 || errno == ENOENT || fail_to_write(output, error);
  weft_access_note(output->owner->reach, output->path, WEFT_ACCESS_WRITE);
  const char *written = weft_scratch_path(output->scratch);
  if (output->keep_unchanged && same_content(written, output->target))
    return TRUE;
  return rename(written, output->target) == 0 || fail_to_write(output, error);
}

static gboolean take_effect_or_wait(WeftOutput *finished, GError **error) {
  g_autoptr(WeftOutput) output = finished;
  if (!output->owner->marks->len)
    return take_effect(output, error);
  GPtrArray *waiting = output->owner->waiting;
  g_ptr_array_add(waiting, g_steal_pointer(&output));
  return TRUE;
}

gboolean weft_output_commit(WeftOutput *finished, GError **error) {
  g_autoptr(WeftOutput) output = finished;
  if (fflush(output->stream) != 0 || ferror(output->stream))
    return fail_to_write(output, error);
  if (output->stream != stdout && fclose(g_steal_pointer(&output->stream)) != 0)
    return fail_to_write(output, error);
  return !output->scratch || take_effect_or_wait(g_steal_pointer(&output), error);
}

gboolean weft_output_remove(WeftOutputs *outputs, const char *path, GError **error) {
  if (!weft_access_check(outputs->reach, path, WEFT_ACCESS_WRITE, error))
    return FALSE;
  WeftOutput *removal = g_new0(WeftOutput, 1);
  *removal = (WeftOutput){.owner = outputs, .path = g_strdup(path)};
  return take_effect_or_wait(removal, error);
}

void weft_output_begin_transaction(WeftOutputs *outputs) {
  g_array_append_val(outputs->marks, outputs->waiting->len);
}

gboolean weft_output_end_transaction(WeftOutputs *outputs, gboolean keep, GError **error) {
  GPtrArray *waiting = outputs->waiting;
  guint mark = g_array_index(outputs->marks, guint, outputs->marks->len - 1);
  g_array_set_size(outputs->marks, outputs->marks->len - 1);
  if (keep && outputs->marks->len)
    return TRUE;
  gboolean done = TRUE;
  for (guint i = mark; keep && done && i < waiting->len; i++)
    done = take_effect(waiting->pdata[i], error);
  /* Last first, so that a folder is empty by the time the output that made it goes. */
  while (waiting->len > mark)
    weft_output_free(g_ptr_array_steal_index(waiting, waiting->len - 1));
  return done;
}
