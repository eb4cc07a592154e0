/* The layout of the store.
 *
 * `cells` is one array of 32-bit values. An object owns a run of it, a slot for each feature of its class. The slot
 * of a many-valued feature points at a block of 2^n cells: [count, stamp << 5 | n, values...]. Blocks that a list has
 * outgrown wait in a free list for their size.
 *
 * Removal is lazy, which makes deleting or moving an object take constant time: a list may still hold deleted objects
 * and children that have moved on, unless its stamp equals the store's. Every access to a list purges it first. */
#pragma once

#include "model/store/ecore.h"
#include "model/store/values.h"

enum {
  WEFT_FLAG_DELETED = 1,
  WEFT_FLAG_PROXY = 2,
  WEFT_FLAG_HELD_REMOTELY = 4, /* in a containment of another file, while it stays a root of its own */
  WEFT_FLAG_MARK = 8,
};

typedef struct {
  uint32_t slots;
  WeftObject container;
  uint32_t place; /* the container's slot that holds it; for a root, its model */
  WeftText id;    /* for a proxy, its URI */
  WeftText file;
  uint32_t line, column;
} WeftRecord;

/* What is asked of a reference's target, apart from the records so that more of it stays in the cache. */
typedef struct {
  uint16_t class_id;
  uint8_t flags;
  uint8_t made_in; /* its first model, if that fits; else 0 */
} WeftTag;

typedef struct {
  char *location;
  GArray *roots; /* may hold repeats and former roots while `roots_stale` */
  gboolean roots_stale;
  WeftObject first, last; /* every object that it holds lies between them */
  void *notes;
  GDestroyNotify release_notes;
} WeftModelRecord;

typedef struct {
  WeftJournal journal;
  void *data;
} WeftListener;

typedef struct WeftReferrers WeftReferrers;

enum { WEFT_BLOCK_SIZES = 32, WEFT_CHUNK_BITS = 20, WEFT_CHUNK_SIZE = 1 << WEFT_CHUNK_BITS };

struct WeftStore {
  WeftSession *session;
  size_t charged; /* to the session */
  WeftRecord *objects;
  WeftTag *tags;
  uint32_t object_count, object_room;
  uint32_t *cells;
  size_t cell_count, cell_room;
  uint32_t free_blocks[WEFT_BLOCK_SIZES];
  uint32_t stamp;      /* changes with each deletion; never zero */
  GHashTable *members; /* slot of a long list -> the set of its values */
  uint64_t revision;   /* changes with everything */
  GArray *listeners;
  gboolean has_moves_between_models; /* until then, an object is in the model that it was made in */

  GPtrArray *chunks; /* a text is a chunk's index and an offset into it */
  GPtrArray *text_memory;
  WeftText next_text;
  WeftText booleans[2];
  GHashTable *file_names;
  WeftText last_file;

  GArray *models;
  GPtrArray *classes;
  GPtrArray *features;
  GHashTable *compiled; /* EClass or EStructuralFeature -> what was derived from it */
  GArray *packages;
  GHashTable *packages_by_uri;
  GHashTable *package_classes; /* package -> name -> EClass */
  WeftEcore ecore;

  /* Indexes built on demand. */
  WeftReferrers *referrers;
  GArray *list_indexes;    /* object -> where it last was in its list */
  GHashTable *child_names; /* these two hold for `indexed_revision` */
  GHashTable *model_ids;
  uint64_t indexed_revision;
};

static inline WeftModelRecord *weft_model_record(const WeftStore *store, WeftModel model) {
  return &g_array_index(store->models, WeftModelRecord, model);
}

static inline size_t weft_text_room(const WeftStore *store) {
  return (size_t)store->chunks->len * WEFT_CHUNK_SIZE;
}

/* G_MAXUINT32 if the class lacks the feature. */
static inline uint32_t weft_class_slot(const WeftClass *class, const WeftFeature *feature) {
  if (G_LIKELY(feature->usual_slot < class->features->len && class->features->pdata[feature->usual_slot] == feature))
    return feature->usual_slot;
  return GPOINTER_TO_UINT(g_hash_table_lookup(class->slots, feature)) - 1;
}

/* room.c: allocates what was not reserved, or abandons the session. */
void weft_store_need(WeftStore *store, WeftRoom room);

/* objects.c */
WeftObject weft_record_new(WeftStore *store, WeftClass *class);
void weft_record_make_root(WeftStore *store, WeftObject object, WeftModel model);
void weft_record_note_arrival(WeftStore *store, WeftObject object, WeftModel model);
void weft_objects_reverse(GArray *objects, guint start);

/* slots.c: the only code that writes cells. */
uint32_t weft_cells_take(WeftStore *store, size_t count);
size_t weft_cells_for_list(size_t count);
size_t weft_slot_growth(const WeftStore *store, WeftObject object, const WeftFeature *feature);
uint32_t weft_slot_insert(WeftStore *store, WeftObject object, const WeftFeature *feature, uint32_t index,
                          WeftValue value);
void weft_slot_remove(WeftStore *store, WeftObject object, const WeftFeature *feature, uint32_t index);
void weft_slot_remove_value(WeftStore *store, WeftObject object, const WeftFeature *feature, WeftValue value);
void weft_slot_reset(WeftStore *store, WeftObject object, const WeftFeature *feature, gboolean stays_set);
void weft_slot_release_child(WeftStore *store, WeftObject child);

/* classes.c */
WeftFeature *weft_feature_new(WeftStore *store, const char *name);
WeftClass *weft_class_new(WeftStore *store, const char *name);
void weft_class_inherit(WeftClass *class, const WeftClass *base);
void weft_class_add_feature(WeftClass *class, WeftFeature *feature);
void weft_class_free(WeftClass *class);

/* features.c */
WeftFeature *weft_feature_of(WeftStore *store, WeftObject efeature);
void weft_feature_set_type(WeftStore *store, WeftFeature *feature, const char *java_class, WeftText default_literal);

void weft_ecore_bootstrap(WeftStore *store);
void weft_referrers_free(WeftReferrers *referrers);
