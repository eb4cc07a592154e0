/* The state of one load, shared by its parts: load.c walks the elements, names.c finds classes and features,
 * references.c resolves references, and foreign.c keeps what is left over. */
#pragma once

#include "model/store/values.h"
#include "model/xmi/notes.h"
#include "model/xml/reader.h"

enum { WEFT_NAME_CACHE_SIZE = 256 };

typedef struct {
  const WeftClass *class;
  const char *name;
  WeftFeature *feature;
} WeftFeatureCacheEntry;

typedef struct {
  WeftStore *store;
  WeftModel model;
  WeftXmiNotes *notes;
  WeftPosition position; /* of the current element */
  guint warnings;

  WeftPackageFinder find_package;
  void *finder_data;
  GHashTable *packages; /* namespace URI -> package */
  GHashTable *types;    /* `prefix:Name` -> class, while only the outermost element's prefixes are in scope */
  size_t outer_namespaces;
  const char *xmi_uri, *xsi_uri; /* as last seen, interned by the reader */
  WeftFeatureCacheEntry features[WEFT_NAME_CACHE_SIZE];

  GHashTable *ids;
  GArray *batch; /* references not yet tried */
  GStringChunk *batch_text;
  GArray *pending;
  GStringChunk *pending_text;
  GArray *two_way;          /* links whose opposite end may still be missing */
  GHashTable *dependencies; /* reference as written, up to its `#` -> WeftXmiDependency */
  GHashTable *proxies;      /* URI -> proxy */

  struct WeftLoaderFrame *frames; /* one for each open element */
  guint depth;
  GString *text, *blanks;
  GString *token;
  GString *asides;       /* comments that wait for the next object */
  GString *foreign;      /* where the foreign element being copied goes */
  GPtrArray *open_names; /* of its open elements */
  size_t foreign_tag_end;
  GHashTable *unknown_roots; /* namespaces of roots that have no package */
  GPtrArray *unknown_root_errors;
} WeftLoader;

/* Validation finds what is invalid again, but not what is odd. */
typedef enum { WEFT_INVALID, WEFT_ODD } WeftWarning;

/* Only the first few of a file are shown. */
void weft_loader_warn(WeftLoader *loader, WeftWarning kind, WeftPosition position, const char *format, ...)
    G_GNUC_PRINTF(4, 5);

/* names.c */
gboolean weft_loader_is_xmi(WeftLoader *loader, const char *prefix, const char *uri);
gboolean weft_loader_is_xsi(WeftLoader *loader, const char *uri);
void weft_loader_read_header(WeftLoader *loader, const WeftXmlElement *element);
void weft_loader_read_schema_locations(WeftLoader *loader, const WeftXmlElement *element);
WeftObject weft_loader_package(WeftLoader *loader, const char *uri, const char *name, GError **error);
WeftClass *weft_loader_root_class(WeftLoader *loader, WeftObject package, const char *name, GError **error);
WeftClass *weft_loader_type(WeftLoader *loader, const WeftXmlElement *element, const char *name, size_t length,
                            const WeftClass *expected, GError **error);
WeftFeature *weft_loader_feature(WeftLoader *loader, const WeftClass *class, const char *name);

/* references.c */
void weft_loader_start_references(WeftLoader *loader);
void weft_loader_note_id(WeftLoader *loader, WeftObject object, WeftText id, gboolean is_xmi_id);
void weft_loader_refer(WeftLoader *loader, WeftObject holder, WeftFeature *feature, WeftClass *type, const char *uri,
                       size_t length, gboolean is_href);
gboolean weft_loader_refer_to_all(WeftLoader *loader, const WeftXmlElement *element, WeftObject holder,
                                  WeftFeature *feature, const WeftXmlAttribute *attribute, GError **error);
void weft_loader_finish_references(WeftLoader *loader);

/* foreign.c */
void weft_loader_keep_attribute(WeftLoader *loader, WeftObject owner, const WeftXmlElement *element,
                                const WeftXmlAttribute *attribute);
void weft_loader_keep_asides(WeftLoader *loader, GString *destination);
void weft_loader_keep_element(WeftLoader *loader, WeftObject owner, const WeftXmlElement *element);
void weft_loader_open_foreign(WeftLoader *loader, const WeftXmlElement *element);
void weft_loader_close_foreign(WeftLoader *loader);
