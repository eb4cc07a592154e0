/* Temporary files and folders, which are removed when their session ends. */
#pragma once

#include "base/error.h"

typedef struct WeftScratch WeftScratch;
typedef struct WeftScratchList WeftScratchList;

WeftScratchList *weft_scratch_list_new(void);

/* Removes and frees all that it still holds. */
void weft_scratch_list_free(WeftScratchList *list);

/* Takes charge of a file or folder that the caller has made. */
WeftScratch *weft_scratch_adopt(WeftScratchList *list, const char *path);
const char *weft_scratch_path(const WeftScratch *scratch);

/* Removes what is still at the path, if anything, and frees `scratch`. */
void weft_scratch_free(WeftScratch *scratch);

/* A new folder that lasts as long as the list. The path is lent. */
const char *weft_scratch_folder(WeftScratchList *list, GError **error);

/* For a forked process: what there is so far stays the parent's. */
void weft_scratch_disown(WeftScratchList *list);

/* Removes all of them. Meant for the last moments of the process, a signal handler included. */
void weft_scratch_sweep(const WeftScratchList *list);
