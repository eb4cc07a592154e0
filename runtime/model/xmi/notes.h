/* What a file said besides its objects, kept so that saving loses nothing. */
#pragma once

#include "model/xmi/xmi.h"

#define WEFT_XMI_URI "http://www.omg.org/XMI"
#define WEFT_XSI_URI "http://www.w3.org/2001/XMLSchema-instance"

/* Markup that no feature holds, ready to be written: in an object's tag, before it, and after its children. */
typedef struct {
  GString *attributes, *before, *inside;
} WeftForeign;

typedef struct {
  char *origin;
  char *xmi_uri, *xmi_version; /* NULL in plain XML */
  gboolean wrapped;            /* in an xmi:XMI element */
  gboolean to_validate;        /* no warning of what validation finds */
  gboolean uses_xmi_type;
  gboolean uses_xml_names;
  const WeftFeature *root_element; /* of the package's document root */
  GPtrArray *namespaces;           /* the outermost element's: prefix, URI, prefix, URI... */
  GPtrArray *schema_locations;     /* URI, location, URI, location... */
  GHashTable *package_uris;        /* package -> the URI that the file used for it */
  GHashTable *foreign;             /* object -> WeftForeign; WEFT_NONE stands for the xmi:XMI element */
  GString *trailer;                /* markup after the last element */
  GHashTable *written_transients;
  GHashTable *spellings; /* weft_xmi_link_key() -> the location by which the file named the other model there */
  GPtrArray *dependencies;
} WeftXmiNotes;

/* Made on first use, so a model that was never loaded has empty notes. */
WeftXmiNotes *weft_xmi_notes(WeftStore *store, WeftModel model);

WeftForeign *weft_xmi_foreign(WeftXmiNotes *notes, WeftObject object);

static inline void *weft_xmi_link_key(WeftObject holder, WeftObject target) {
  return (void *)((uintptr_t)holder << 32 | target);
}
