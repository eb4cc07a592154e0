/* Reading users' files: checked against the confinement, and recorded for --depfile. `-` is standard input. */
#pragma once

#include "base/access.h"
#include "base/scratch.h"

#include <stdint.h>
#include <stdio.h>

/* The largest file that is read whole into memory. */
#define WEFT_INPUT_LIMIT ((size_t)1 << 30)

typedef struct WeftInputs WeftInputs;

/* Borrows both. */
WeftInputs *weft_inputs_new(WeftReach *reach, WeftScratchList *scratch);
void weft_inputs_free(WeftInputs *inputs);

/* A regular file with the content of `path`, for libraries that open files themselves: `path` itself, or for a pipe a
 * copy, so that it can be read twice. The result is lent. */
const char *weft_input_path(WeftInputs *inputs, const char *path, GError **error);

FILE *weft_input_open(WeftInputs *inputs, const char *path, GError **error);

/* The first `limit` bytes; SIZE_MAX asks for the whole file. */
GString *weft_input_bytes(WeftInputs *inputs, const char *path, size_t limit, GError **error);

/* The file as UTF-8 with `\n` line ends and no byte-order mark. */
GString *weft_input_text(WeftInputs *inputs, const char *path, GError **error);

/* The encoding of the text files that are not UTF-8, or NULL to refuse them. */
gboolean weft_input_set_encoding(WeftInputs *inputs, const char *encoding, GError **error);

/* What that was given, as iconv names it. */
const char *weft_input_encoding(const WeftInputs *inputs);

/* From now on, reading `path`, spelt just so, reads the file `copy`. */
void weft_input_substitute(WeftInputs *inputs, const char *path, const char *copy);
