/* The documents of an XSLT run. libxslt names them by URI; Weft reads them by path, through its own input layer, so
 * that the confinement and the depfile see every one. */
#pragma once

#include "base/input.h"

#include <libxml/tree.h>

/* Fails unless `uri` names a local file. */
char *weft_xslt_path_of(const char *uri, GError **error);

/* Parses `bytes`, or if that is NULL the file. Entities declared in the document are expanded; one that lies in another
 * file is refused, and an external DTD is not read. `names` may be NULL. */
xmlDoc *weft_xslt_parse(WeftInputs *inputs, const char *path, GBytes *bytes, xmlDict *names, GError **error);

/* Where the node stands. The caller frees `*file`, which the position borrows. */
WeftPosition weft_xslt_position(const xmlNode *node, char **file);
