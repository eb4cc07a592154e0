/* The namespaces of a file being saved: those of the file that was loaded, and any more that its objects need. */
#pragma once

#include "model/xmi/notes.h"

typedef struct WeftPrefixes WeftPrefixes;

WeftPrefixes *weft_prefixes_new(WeftStore *store, const WeftXmiNotes *notes);
void weft_prefixes_free(WeftPrefixes *prefixes);

/* Both declare the namespace if it is new, and lend its prefix. A package without a namespace has a NULL prefix. */
const char *weft_prefix_of_uri(WeftPrefixes *prefixes, const char *uri, const char *preferred);
const char *weft_prefix_of_package(WeftPrefixes *prefixes, WeftObject package);

/* Appends an xmlns attribute for each. */
void weft_prefixes_declare(const WeftPrefixes *prefixes, GString *out);
