/* Classes and features: what the store derives from a metamodel's objects when each is first used.
 * Later changes to those objects do not reach them. The fields are for reading only. */
#pragma once

#include "model/store/store.h"

#include <stdbool.h>

typedef enum {
  WEFT_KIND_REFERENCE,
  WEFT_KIND_STRING,
  WEFT_KIND_BOOLEAN,
  WEFT_KIND_INTEGER,
  WEFT_KIND_REAL,
  WEFT_KIND_ENUM,
} WeftKind;

typedef enum { WEFT_XML_UNSPECIFIED, WEFT_XML_ATTRIBUTE, WEFT_XML_ELEMENT, WEFT_XML_CONTENT } WeftXmlForm;

struct WeftFeature {
  uint32_t id;
  uint32_t usual_slot; /* its place in the first class that had it, and in most others */
  WeftObject object;
  WeftObject type;
  const char *name;
  const char *type_name;
  WeftClass *type_class; /* see weft_feature_class() */
  WeftFeature *opposite;
  WeftKind kind;
  WeftValue default_value;
  int lower, upper;
  bool many, unique, containment, container, derived, transient, unsettable, is_id;
  bool kind_by_name; /* its data type has no Java class, so any text is valid */
  bool unlimited;    /* `*` spells -1 */
  /* From ExtendedMetaData. */
  const char *xml_name;
  WeftXmlForm xml_form;
  bool xml_qualified;
  bool grouped; /* shares one order with its class's other grouped features */
};

struct WeftClass {
  uint32_t id;
  WeftObject object;
  WeftObject package;
  const char *name;
  const char *xml_name; /* empty for a document root */
  bool abstract;
  bool has_groups;
  GPtrArray *features; /* inherited ones first; the index is the slot */
  GPtrArray *containments;
  GPtrArray *ancestors;     /* the class itself too */
  const char *missing_base; /* URI of a supertype that could not be resolved */
  WeftFeature *id_feature;
  GHashTable *by_name;
  GHashTable *slots; /* feature -> slot + 1 */
  GArray *extent;
};

/* Fails for a proxy, a circular inheritance, and an object that is no EClass. */
WeftClass *weft_class_of(WeftStore *store, WeftObject eclass, GError **error);

gboolean weft_class_is_a(const WeftClass *class, const WeftClass *ancestor);
gboolean weft_class_has(const WeftClass *class, const WeftFeature *feature);
WeftFeature *weft_class_feature(const WeftClass *class, const char *name);

/* Fails with the nearest name, which may also come from the NULL-terminated `other_names`. */
gboolean weft_class_fail_feature(const WeftClass *class, const char *name, const char *const *other_names,
                                 GError **error);

WeftFeature *weft_feature_by_id(const WeftStore *store, uint32_t id);

/* The class of a reference's targets; EObject if the metamodel does not say. */
WeftClass *weft_feature_class(WeftStore *store, WeftFeature *feature);

/* Makes the model's packages known by namespace URI, or by name if they have none. The first to claim a URI keeps it.
 */
void weft_packages_register(WeftStore *store, WeftModel model);
const GArray *weft_packages(const WeftStore *store);
WeftObject weft_package_find(const WeftStore *store, const char *uri);
const char *weft_package_uri(WeftStore *store, WeftObject package);

/* The EClass with that name or XML name, or WEFT_NONE. */
WeftObject weft_package_class(WeftStore *store, WeftObject package, const char *name);
void weft_package_class_names(WeftStore *store, WeftObject package, GPtrArray *names);
