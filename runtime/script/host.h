/* The script host: one Lua state over one store, within a session. */
#pragma once

#include "model/store/store.h"
#include "script/block_cache.h"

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
  WeftSession *session;
  WeftStore *store;
  WeftBlockCache blocks;
  WeftInterrupt interrupt;
  GError *stop;       /* where the script was when its time was up */
  char *being_pushed; /* see weft_push_owned() */
  size_t ample_room;  /* the most free memory since the last collection for want of it */
  WeftRecentFeature recent_features[WEFT_RECENT_FEATURES];
} WeftHost;

/* Borrows `session`. */
WeftHost *weft_host_new(WeftSession *session);
void weft_host_free(WeftHost *host);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftHost, weft_host_free)

/* Calls `entry` with `data` as a light userdata, prints its error if any, and returns its result as an exit status. */
int weft_host_run(WeftHost *host, lua_CFunction entry, void *data);

static inline WeftHost *weft_host_of(lua_State *L) {
  return *(WeftHost **)lua_getextraspace(L);
}
