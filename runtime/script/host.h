/* The script host: one Lua state over one store. */
#pragma once

#include "model/store/store.h"
#include "script/spares.h"

#include <lua.h>

enum { WEFT_RECENT_FEATURES = 512 };

/* See bindings/members.c. */
typedef struct {
  const void *name;
  const WeftClass *class;
  WeftFeature *feature;
} WeftRecentFeature;

typedef struct {
  lua_State *state;
  WeftStore *store;
  WeftSpares spares;
  size_t lua_bytes;
  size_t memory_limit; /* of Lua and the store together */
  char *script;        /* the one that the limits were set for */
  WeftRecentFeature recent_features[WEFT_RECENT_FEATURES];
} WeftHost;

WeftHost *weft_host_new(void);
void weft_host_free(WeftHost *host);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftHost, weft_host_free)

/* Calls `entry` with `data` as a light userdata, prints its error if any, and returns its result as an exit status. */
int weft_host_run(WeftHost *host, lua_CFunction entry, void *data);

static inline WeftHost *weft_host_of(lua_State *L) {
  return *(WeftHost **)lua_getextraspace(L);
}
