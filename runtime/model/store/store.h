/* The store: every object of every model of a session.
 *
 * An object is an index, never reused; a deleted one leaves a tombstone. Each feature of an object is one 32-bit
 * value: another object, or a text. Attributes stay as the text that spelt them, so a file's values survive a round
 * trip even when they do not fit their type. An object belongs to the model of its outermost container, and an object
 * in no container is a root of its model. */
#pragma once

#include "base/session.h"

#include <stdint.h>

typedef struct WeftStore WeftStore;
typedef struct WeftClass WeftClass;
typedef struct WeftFeature WeftFeature;

typedef uint32_t WeftValue;
typedef WeftValue WeftObject;
typedef WeftValue WeftText;
typedef uint32_t WeftModel;

enum {
  WEFT_NONE = 0, /* no object, no text, no model, an unset feature */
  WEFT_NULL = 1, /* a feature that is explicitly null: xsi:nil */
};

enum { WEFT_DEPTH_LIMIT = 10000 }; /* of containment */
#define WEFT_TEXT_LIMIT ((size_t)256 << 20)
#define WEFT_STORE_LIMIT ((size_t)3 << 30)

/* A new store knows Ecore, and nothing else. It borrows `session`, and charges its size to that. */
WeftStore *weft_store_new(WeftSession *session);
void weft_store_free(WeftStore *store);
WeftSession *weft_store_session(const WeftStore *store);

/* So many objects, 32-bit cells for their features and lists, and bytes of text with its terminators. */
typedef struct {
  size_t objects, cells, text;
} WeftRoom;

/* Makes room for additions. It fails, changing nothing, if memory runs out or the store would pass WEFT_STORE_LIMIT,
 * within which all indexes fit. A function that takes a GError reserves for itself. Before any other that adds, the
 * caller does, since what is not reserved ends the session if it cannot be had. */
gboolean weft_store_reserve(WeftStore *store, WeftRoom room, GError **error);

/* What an object of that class takes. */
WeftRoom weft_room_for_object(const WeftClass *class);

/* Texts are at most WEFT_TEXT_LIMIT long, and stay where they are for the life of the store. NULL for no text. */
WeftText weft_text_add(WeftStore *store, const char *text, size_t length);
const char *weft_text(const WeftStore *store, WeftText text);
WeftText weft_text_boolean(const WeftStore *store, gboolean value);

WeftModel weft_model_new(WeftStore *store);
gboolean weft_model_exists(const WeftStore *store, WeftModel model);

/* The URI by which other models refer to this one, or NULL. See model/store/location.h. */
const char *weft_model_location(const WeftStore *store, WeftModel model);
void weft_model_set_location(WeftStore *store, WeftModel model, const char *location);

/* Room for what a reader keeps of a file beyond its objects. */
void *weft_model_notes(const WeftStore *store, WeftModel model);
void weft_model_set_notes(WeftStore *store, WeftModel model, void *notes, GDestroyNotify release);

/* Lent until the next change. */
const WeftObject *weft_model_roots(WeftStore *store, WeftModel model, uint32_t *count);

/* Makes `objects` the first roots of `model`, taking them from wherever they are. */
void weft_model_set_roots(WeftStore *store, WeftModel model, const WeftObject *objects, uint32_t count);

/* Appends the model's instances of `class` to `found`, in creation order. */
void weft_model_instances(WeftStore *store, WeftModel model, const WeftClass *class, gboolean exact, GArray *found);

/* The first object of the model that was created after `previous`, or WEFT_NONE. */
WeftObject weft_model_next(const WeftStore *store, WeftModel model, WeftObject previous);

/* The number of objects as EMF users count them: without generic types, XML document roots and href stubs. */
uint32_t weft_model_count(WeftStore *store, WeftModel model);

WeftObject weft_object_new(WeftStore *store, WeftModel model, WeftClass *class);

/* A stand-in for the target of an unresolved reference. It belongs to no model. */
WeftObject weft_proxy_new(WeftStore *store, WeftClass *class, const char *uri);

/* NULL unless `object` is a proxy. */
const char *weft_proxy_uri(const WeftStore *store, WeftObject object);

/* Removes the object, its contents, and every reference to them. */
void weft_object_delete(WeftStore *store, WeftObject object);
gboolean weft_object_is_deleted(const WeftStore *store, WeftObject object);

/* Neither deleted nor a proxy. */
gboolean weft_object_is_live(const WeftStore *store, WeftObject object);

/* A hint that the object will be used shortly. */
void weft_object_prefetch(const WeftStore *store, WeftObject object);

WeftClass *weft_object_class(const WeftStore *store, WeftObject object);
WeftModel weft_object_model(const WeftStore *store, WeftObject object);
WeftObject weft_object_container(const WeftStore *store, WeftObject object);
WeftFeature *weft_object_containing_feature(const WeftStore *store, WeftObject object);

/* Appends the children, or all descendants depth first, to `found`. */
void weft_object_contents(WeftStore *store, WeftObject object, gboolean deep, GArray *found);

const char *weft_object_id(const WeftStore *store, WeftObject object);
void weft_object_set_id(WeftStore *store, WeftObject object, WeftText id);

WeftPosition weft_object_position(const WeftStore *store, WeftObject object);
void weft_object_set_position(WeftStore *store, WeftObject object, WeftPosition position);

/* Orders objects by creation, for sorting. */
int weft_objects_compare(const void *a, const void *b);

/* The first index of a sorted array whose object is not before `object`. */
guint weft_objects_lower_bound(const GArray *sorted, WeftObject object);

/* A label for messages, such as `Class 'Order'`. */
char *weft_object_describe(WeftStore *store, WeftObject object);

/* A deep copy, as a root of `model`. References that leave the copied tree are kept, unless they have an opposite. */
WeftObject weft_object_copy(WeftStore *store, WeftObject object, WeftModel model, GError **error);

/* Appends, in creation order, the objects that refer to `target` other than by containment. `name` may be NULL. */
void weft_object_referrers(WeftStore *store, WeftObject target, const char *name, GArray *found);
