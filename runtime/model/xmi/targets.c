#include "model/xmi/targets.h"

#include "model/store/fragments.h"

enum { WORD_BITS = 64, LOOKAHEAD = 8 };

/* For a run of objects, a bit each. */
typedef struct {
  uint64_t local, expected;
  uint32_t expected_before;
} Word;

struct WeftTargets {
  WeftStore *store;
  WeftObject first;
  GArray *words;
  GArray *references; /* in the order announced: objects, and after the sweep their ranks among the expected ones */
  GArray *holders;
  GPtrArray *fragments; /* by rank */
  GStringChunk *texts;
};

static Word *word_of(const WeftTargets *targets, WeftObject object) {
  return &g_array_index(targets->words, Word, (object - targets->first) / WORD_BITS);
}

static uint64_t bit_of(const WeftTargets *targets, WeftObject object) {
  return (uint64_t)1 << (object - targets->first) % WORD_BITS;
}

static gboolean is_in_range(const WeftTargets *targets, WeftObject object) {
  return object >= targets->first && (object - targets->first) / WORD_BITS < targets->words->len;
}

WeftTargets *weft_targets_new(WeftStore *store, WeftModel model) {
  WeftTargets *targets = g_new(WeftTargets, 1);
  *targets = (WeftTargets){
      .store = store,
      .first = weft_model_next(store, model, WEFT_NONE),
      .words = g_array_new(FALSE, TRUE, sizeof(Word)),
      .references = g_array_new(FALSE, FALSE, sizeof(uint32_t)),
      .holders = g_array_new(FALSE, FALSE, sizeof(WeftObject)),
      .fragments = g_ptr_array_new(),
      .texts = g_string_chunk_new(1 << 20),
  };
  for (WeftObject object = targets->first; object; object = weft_model_next(store, model, object)) {
    if (!is_in_range(targets, object))
      g_array_set_size(targets->words, (object - targets->first) / WORD_BITS + 1);
    word_of(targets, object)->local |= bit_of(targets, object);
  }
  return targets;
}

void weft_targets_free(WeftTargets *targets) {
  g_array_unref(targets->words);
  g_array_unref(targets->references);
  g_array_unref(targets->holders);
  g_ptr_array_unref(targets->fragments);
  g_string_chunk_free(targets->texts);
  g_free(targets);
}

gboolean weft_targets_is_local(const WeftTargets *targets, WeftObject object) {
  return is_in_range(targets, object) && word_of(targets, object)->local & bit_of(targets, object);
}

void weft_targets_expect(WeftTargets *targets, WeftObject holder, WeftObject object) {
  g_array_append_val(targets->holders, holder);
  word_of(targets, object)->expected |= bit_of(targets, object);
  g_array_append_val(targets->references, object);
}

static uint32_t rank_of(const WeftTargets *targets, WeftObject object) {
  const Word *word = word_of(targets, object);
  return word->expected_before + __builtin_popcountll(word->expected & (bit_of(targets, object) - 1));
}

void weft_targets_sweep(WeftTargets *targets) {
  g_autoptr(GString) text = g_string_new(NULL);
  for (guint i = 0; i < targets->words->len; i++) {
    Word *word = &g_array_index(targets->words, Word, i);
    word->expected_before = targets->fragments->len;
    for (uint64_t left = word->expected; left; left &= left - 1) {
      WeftObject object = targets->first + i * WORD_BITS + __builtin_ctzll(left);
      weft_fragment_append(targets->store, object, g_string_truncate(text, 0));
      g_ptr_array_add(targets->fragments, g_string_chunk_insert_len(targets->texts, text->str, (gssize)text->len));
    }
  }
  uint32_t *references = (uint32_t *)targets->references->data;
  for (guint i = 0; i < targets->references->len; i++)
    references[i] = rank_of(targets, references[i]);
}

guint weft_targets_cursor(const WeftTargets *targets, WeftObject holder) {
  return weft_objects_lower_bound(targets->holders, holder);
}

const char *weft_targets_fragment(const WeftTargets *targets, WeftObject object, guint *cursor) {
  const uint32_t *ranks = (const uint32_t *)targets->references->data;
  guint at = (*cursor)++;
  if (at + 2 * LOOKAHEAD < targets->references->len) {
    __builtin_prefetch(&targets->fragments->pdata[ranks[at + 2 * LOOKAHEAD]]);
    __builtin_prefetch(targets->fragments->pdata[ranks[at + LOOKAHEAD]]);
  }
  return targets->fragments->pdata[rank_of(targets, object)];
}
