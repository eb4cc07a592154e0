/* Who refers to an object. The index is built at the first question and then grows through the journal; it never
 * shrinks, so each entry is checked against the store when it is read. */
#include "model/store/internal.h"

#include <string.h>

typedef struct {
  WeftObject holder;
  uint32_t feature;
  uint32_t next;
} Entry;

struct WeftReferrers {
  GArray *latest; /* target -> its newest entry */
  GArray *entries;
};

static void note(void *data, WeftObject holder, const WeftFeature *feature, WeftValue target, gboolean added) {
  WeftReferrers *index = data;
  if (!added || feature->kind != WEFT_KIND_REFERENCE || feature->containment || feature->container)
    return;
  if (target >= index->latest->len)
    g_array_set_size(index->latest, target + 1);
  Entry entry = {holder, feature->id, g_array_index(index->latest, uint32_t, target)};
  g_array_index(index->latest, uint32_t, target) = index->entries->len;
  g_array_append_val(index->entries, entry);
}

static WeftReferrers *build(WeftStore *store) {
  WeftReferrers *index = g_new(WeftReferrers, 1);
  index->latest = g_array_new(FALSE, TRUE, sizeof(uint32_t));
  index->entries = g_array_set_size(g_array_new(FALSE, TRUE, sizeof(Entry)), 1);
  for (WeftObject holder = WEFT_NULL + 1; holder < store->object_count; holder++) {
    const GPtrArray *features = weft_object_class(store, holder)->features;
    for (guint f = 0; f < features->len; f++) {
      uint32_t count;
      const WeftValue *targets = weft_values(store, holder, features->pdata[f], &count);
      for (uint32_t i = 0; i < count; i++)
        note(index, holder, features->pdata[f], targets[i], TRUE);
    }
  }
  weft_store_add_journal(store, note, index);
  return index;
}

void weft_referrers_free(WeftReferrers *referrers) {
  if (!referrers)
    return;
  g_array_unref(referrers->latest);
  g_array_unref(referrers->entries);
  g_free(referrers);
}

void weft_object_referrers(WeftStore *store, WeftObject target, const char *name, GArray *found) {
  if (!store->referrers)
    store->referrers = build(store);
  const WeftReferrers *index = store->referrers;
  g_autoptr(GArray) holders = g_array_new(FALSE, FALSE, sizeof(WeftObject));
  for (uint32_t at = target < index->latest->len ? g_array_index(index->latest, uint32_t, target) : 0; at;) {
    const Entry *entry = &g_array_index(index->entries, Entry, at);
    const WeftFeature *feature = weft_feature_by_id(store, entry->feature);
    if ((!name || strcmp(feature->name, name) == 0) && !weft_object_is_deleted(store, entry->holder) &&
        weft_values_contain(store, entry->holder, feature, target))
      g_array_append_val(holders, entry->holder);
    at = entry->next;
  }
  g_array_sort(holders, weft_objects_compare);
  const WeftObject *sorted = (const WeftObject *)holders->data;
  for (guint i = 0; i < holders->len; i++)
    if (i == 0 || sorted[i] != sorted[i - 1])
      g_array_append_val(found, sorted[i]);
}
