/* URI fragments: how a file names an object, by id or by its path from a root. */
#pragma once

#include "model/store/store.h"

/* Appends the object's id if it has one that files can refer to, else its path. */
void weft_fragment_append(WeftStore *store, WeftObject object, GString *out);

/* The object that any of EMF's fragment forms names, or WEFT_NONE. */
WeftObject weft_fragment_resolve(WeftStore *store, WeftModel model, const char *fragment);

/* The same for paths of features and indexes alone. It builds no index, so it suits a model that is still growing. */
WeftObject weft_fragment_resolve_plain(WeftStore *store, WeftModel model, const char *fragment, size_t length);
