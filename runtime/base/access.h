/* What a session may touch, and a record of what it did. Every file that a user names passes through here. */
#pragma once

#include "base/error.h"

typedef enum {
  WEFT_ACCESS_SOURCES, /* reading modules, templates, stylesheets and metamodels only */
  WEFT_ACCESS_READ,
  WEFT_ACCESS_WRITE, /* includes reading */
} WeftAccess;

typedef struct WeftReach WeftReach;

WeftReach *weft_reach_new(void);
void weft_reach_free(WeftReach *reach);

/* Grants access to a file, or to all under a folder. Has no effect once confined. */
void weft_access_grant(WeftReach *reach, const char *path, WeftAccess access);

/* The one grant that holds even then: a temporary folder that Weft has just made. */
void weft_access_grant_scratch(WeftReach *reach, const char *path);

/* From now on only granted files, and those already read, are in reach. There is no way back. */
void weft_access_confine(WeftReach *reach);
gboolean weft_access_is_confined(const WeftReach *reach);

gboolean weft_access_check(const WeftReach *reach, const char *path, WeftAccess access, GError **error);

/* Notes that `path` was read or written; weft_access_record() lends each such path once, in order of first use. */
void weft_access_note(WeftReach *reach, const char *path, WeftAccess access);
const GPtrArray *weft_access_record(const WeftReach *reach, WeftAccess access);

/* The absolute path with symbolic links followed, as far as it exists. */
char *weft_real_path(const char *path);
