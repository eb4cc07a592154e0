/* Each thread interns names in a table of its own, so none waits for another. */
#include "algorithms/bytecode/summaries.h"

#include "base/parallel.h"
#include <string.h>

typedef struct {
  WeftClassText spelling;
  const char *decoded;
  guint listed_for; /* one more than the last entry whose targets include it */
} Name;

typedef struct {
  WeftClassFile *file;
  GHashTable *names;
  GStringChunk *texts;
  GString *scratch;
  GPtrArray *list;
} Worker;

struct WeftClassSummaries {
  const WeftClassPath *class_path;
  WeftClassSummary *rows;
  guint count;
  Worker *workers;
  guint worker_count;
};

static guint hash_text(gconstpointer key) {
  const WeftClassText *text = key;
  guint64 hash = text->length;
  for (guint at = 0; at < text->length; at += sizeof(guint64)) {
    guint64 word = 0;
    if (text->length - at >= sizeof word)
      memcpy(&word, text->text + at, sizeof word);
    else
      memcpy(&word, text->text + at, text->length - at);
    hash = (hash ^ word) * 0x9E3779B97F4A7C15U;
    hash ^= hash >> 32;
  }
  return (guint)hash;
}

static gboolean equal_texts(gconstpointer left, gconstpointer right) {
  const WeftClassText *a = left, *b = right;
  return a->length == b->length && memcmp(a->text, b->text, a->length) == 0;
}

static Name *intern(Worker *worker, WeftClassText text) {
  Name *name = g_hash_table_lookup(worker->names, &text);
  if (!name) {
    name = g_new(Name, 1);
    *name = (Name){.spelling = {g_string_chunk_insert_len(worker->texts, text.text, text.length), text.length},
                   .decoded = g_string_chunk_insert(worker->texts, weft_class_text_decode(text, worker->scratch))};
    g_hash_table_add(worker->names, name);
  }
  return name;
}

static const char *decode(Worker *worker, WeftClassText text) {
  return text.text ? intern(worker, text)->decoded : NULL;
}

static const char **take_list(Worker *worker) {
  g_ptr_array_add(worker->list, NULL);
  const char **copy = g_memdup2(worker->list->pdata, worker->list->len * sizeof(gpointer));
  g_ptr_array_set_size(worker->list, 0);
  return copy;
}

static const char **list_annotations(Worker *worker) {
  GArray *annotations = worker->file->annotations;
  for (guint index = 0; index < annotations->len; index++) {
    const WeftClassAnnotation *annotation = &g_array_index(annotations, WeftClassAnnotation, index);
    if (annotation->member == WEFT_NO_MEMBER)
      g_ptr_array_add(worker->list, (gpointer)decode(worker, annotation->type));
  }
  return take_list(worker);
}

static const char **list_targets(Worker *worker, guint entry) {
  GArray *uses = worker->file->uses;
  intern(worker, worker->file->name)->listed_for = entry + 1;
  /* Most uses repeat a recent one's very bytes, which is cheaper to see than to hash them. */
  const char *recent[256] = {0};
  for (guint index = 0; index < uses->len; index++) {
    WeftClassText target = g_array_index(uses, WeftClassUse, index).target;
    const char **slot = &recent[(guintptr)target.text % G_N_ELEMENTS(recent)];
    if (*slot == target.text)
      continue;
    *slot = target.text;
    Name *name = intern(worker, target);
    if (name->listed_for != entry + 1)
      g_ptr_array_add(worker->list, (gpointer)name->decoded);
    name->listed_for = entry + 1;
  }
  return take_list(worker);
}

static gboolean summarise(gpointer data, guint index, guint worker_number, GError **error) {
  WeftClassSummaries *summaries = data;
  Worker *worker = &summaries->workers[worker_number];
  const WeftClassEntry *entry = weft_class_path_entry(summaries->class_path, index);
  if (!entry->is_class)
    return TRUE;
  g_autoptr(GBytes) bytes = weft_class_entry_parse(entry, worker->file, error);
  if (!bytes)
    return FALSE;
  WeftClassSummary *row = &summaries->rows[index];
  row->name = decode(worker, worker->file->name);
  row->source_file = decode(worker, worker->file->source_file);
  row->enclosing = decode(worker, worker->file->enclosing);
  row->annotations = list_annotations(worker);
  row->targets = list_targets(worker, index);
  return TRUE;
}

WeftClassSummaries *weft_class_summaries_new(const WeftClassPath *class_path, GError **error) {
  WeftClassSummaries *summaries = g_new(WeftClassSummaries, 1);
  guint count = weft_class_path_count(class_path), worker_count = weft_worker_count();
  *summaries = (WeftClassSummaries){class_path, g_new0(WeftClassSummary, count), count, g_new(Worker, worker_count),
                                    worker_count};
  for (guint number = 0; number < worker_count; number++) {
    summaries->workers[number] = (Worker){.file = weft_class_file_new(),
                                          .names = g_hash_table_new_full(hash_text, equal_texts, g_free, NULL),
                                          .texts = g_string_chunk_new(1 << 16),
                                          .scratch = g_string_new(NULL),
                                          .list = g_ptr_array_new()};
    summaries->workers[number].file->extent = WEFT_READ_TARGETS;
  }
  if (!weft_parallel_for(count, summarise, summaries, error))
    g_clear_pointer(&summaries, weft_class_summaries_free);
  return summaries;
}

void weft_class_summaries_free(WeftClassSummaries *summaries) {
  if (!summaries)
    return;
  for (guint index = 0; index < summaries->count; index++) {
    g_free(summaries->rows[index].annotations);
    g_free(summaries->rows[index].targets);
  }
  for (Worker *worker = summaries->workers; worker < summaries->workers + summaries->worker_count; worker++) {
    weft_class_file_free(worker->file);
    g_hash_table_unref(worker->names);
    g_string_chunk_free(worker->texts);
    g_string_free(worker->scratch, TRUE);
    g_ptr_array_unref(worker->list);
  }
  g_free(summaries->rows);
  g_free(summaries->workers);
  g_free(summaries);
}

const WeftClassSummary *weft_class_summaries_get(const WeftClassSummaries *summaries, guint entry) {
  return &summaries->rows[entry];
}
