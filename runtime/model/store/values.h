/* Reading and changing features. Changes keep containers and opposites in step. `feature` must be one of the
 * object's class. */
#pragma once

#include "model/store/classes.h"

#define WEFT_AT_END UINT32_MAX

/* The values that are set, single-valued features included. Lent until the next change. */
const WeftValue *weft_values(WeftStore *store, WeftObject object, const WeftFeature *feature, uint32_t *count);

/* A cell for each feature of the object's class, in its order. Zero means that the feature holds nothing, or at most
 * the object's container; the cell of a single value is that value, which may since have been deleted. Lent until the
 * next change. */
const uint32_t *weft_object_cells(const WeftStore *store, WeftObject object);

/* The value of a single-valued feature, or WEFT_NONE if it is unset. Defaults are left to the caller. */
WeftValue weft_value(WeftStore *store, WeftObject object, const WeftFeature *feature);

/* The text of an attribute; NULL if it is unset or null, or if the object's class has no such attribute. */
const char *weft_value_text(WeftStore *store, WeftObject object, const WeftFeature *feature);

gboolean weft_value_is_set(WeftStore *store, WeftObject object, const WeftFeature *feature);
gboolean weft_values_contain(WeftStore *store, WeftObject object, const WeftFeature *feature, WeftValue value);

/* Sets a single-valued feature, or inserts into a many-valued one; a unique list ignores an object that it holds.
 * Fails, changing nothing, for a target of the wrong class or one that would come to contain itself,
 * and without memory. */
gboolean weft_value_add(WeftStore *store, WeftObject object, WeftFeature *feature, uint32_t index, WeftValue value,
                        GError **error);

/* Replaces all values. `values` must not be lent by the store. Fails as weft_value_add() does. */
gboolean weft_values_replace(WeftStore *store, WeftObject object, WeftFeature *feature, const WeftValue *values,
                             uint32_t count, GError **error);

void weft_value_remove(WeftStore *store, WeftObject object, const WeftFeature *feature, uint32_t index);
void weft_value_unset(WeftStore *store, WeftObject object, const WeftFeature *feature);

/* For readers, which meet a link's two ends at different times. None of these checks or touches anything else. */

/* Appends or sets; returns the value's index. */
uint32_t weft_value_put(WeftStore *store, WeftObject object, const WeftFeature *feature, WeftValue value);
void weft_value_patch(WeftStore *store, WeftObject object, const WeftFeature *feature, uint32_t index, WeftValue value);

/* A new object at the end of a containment that has room for it. */
WeftObject weft_value_put_child(WeftStore *store, WeftObject object, const WeftFeature *feature, WeftClass *class);

/* Makes the opposite of a link that was put lead back. FALSE if that is single-valued and leads elsewhere. */
gboolean weft_value_mirror(WeftStore *store, WeftObject object, const WeftFeature *feature, WeftObject target);

/* Hears of each value as it enters or leaves a feature. References to a deleted object lapse without a call. */
typedef void (*WeftJournal)(void *data, WeftObject object, const WeftFeature *feature, WeftValue value, gboolean added);
void weft_store_add_journal(WeftStore *store, WeftJournal journal, void *data);
