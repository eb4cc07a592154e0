/* Derives a WeftFeature from an EStructuralFeature. */
#include "model/store/internal.h"
#include "model/store/literals.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
  const char *name;
  WeftKind kind;
  gboolean primitive; /* cannot be null, so it defaults to zero */
} TypeRow;

static const TypeRow java_types[] = {
    {"boolean", WEFT_KIND_BOOLEAN, TRUE},
    {"byte", WEFT_KIND_INTEGER, TRUE},
    {"short", WEFT_KIND_INTEGER, TRUE},
    {"int", WEFT_KIND_INTEGER, TRUE},
    {"long", WEFT_KIND_INTEGER, TRUE},
    {"float", WEFT_KIND_REAL, TRUE},
    {"double", WEFT_KIND_REAL, TRUE},
    {"java.lang.Boolean", WEFT_KIND_BOOLEAN, FALSE},
    {"java.lang.Byte", WEFT_KIND_INTEGER, FALSE},
    {"java.lang.Short", WEFT_KIND_INTEGER, FALSE},
    {"java.lang.Integer", WEFT_KIND_INTEGER, FALSE},
    {"java.lang.Long", WEFT_KIND_INTEGER, FALSE},
    {"java.lang.Float", WEFT_KIND_REAL, FALSE},
    {"java.lang.Double", WEFT_KIND_REAL, FALSE},
};

/* Home-made and unresolved data types have only a name to go by. */
static const TypeRow named_types[] = {
    {"Boolean", WEFT_KIND_BOOLEAN, FALSE}, {"Bool", WEFT_KIND_BOOLEAN, FALSE},
    {"Integer", WEFT_KIND_INTEGER, FALSE}, {"Int", WEFT_KIND_INTEGER, FALSE},
    {"Long", WEFT_KIND_INTEGER, FALSE},    {"UnlimitedNatural", WEFT_KIND_INTEGER, FALSE},
    {"Real", WEFT_KIND_REAL, FALSE},       {"Double", WEFT_KIND_REAL, FALSE},
    {"Float", WEFT_KIND_REAL, FALSE},
};

WeftFeature *weft_feature_new(WeftStore *store, const char *name) {
  WeftFeature *feature = g_new(WeftFeature, 1);
  *feature = (WeftFeature){
      .id = store->features->len, .usual_slot = G_MAXUINT32, .name = name, .xml_name = name, .unique = true};
  g_ptr_array_add(store->features, feature);
  return feature;
}

WeftFeature *weft_feature_by_id(const WeftStore *store, uint32_t id) {
  return store->features->pdata[id];
}

static TypeRow classify(const char *java_class, const char *name) {
  for (size_t i = 0; java_class && i < G_N_ELEMENTS(java_types); i++)
    if (strcmp(java_types[i].name, java_class) == 0)
      return java_types[i];
  for (size_t i = 0; !java_class && i < G_N_ELEMENTS(named_types); i++)
    if (g_ascii_strcasecmp(named_types[i].name, name) == 0)
      return named_types[i];
  return (TypeRow){.kind = WEFT_KIND_STRING};
}

void weft_feature_set_type(WeftStore *store, WeftFeature *feature, const char *java_class, WeftText default_literal) {
  TypeRow type = classify(java_class, feature->type_name);
  feature->kind = type.kind;
  feature->kind_by_name = !java_class && type.kind != WEFT_KIND_STRING;
  feature->unlimited = strcmp(feature->type_name, "UnlimitedNatural") == 0;
  feature->default_value = default_literal;
  if (!default_literal && type.primitive)
    feature->default_value = type.kind == WEFT_KIND_BOOLEAN ? store->booleans[FALSE] : weft_text_add(store, "0", 1);
}

static const char *name_of_type(WeftStore *store, WeftObject type) {
  if (!type)
    return "?";
  const char *uri = weft_proxy_uri(store, type);
  if (uri)
    return strrchr(uri, '/') ? strrchr(uri, '/') + 1 : uri;
  const char *name = weft_value_text(store, type, store->ecore.name);
  return name ? name : "?";
}

static void type_attribute(WeftStore *store, WeftFeature *feature) {
  WeftObject type = feature->type;
  WeftText default_literal = weft_ecore_value(store, feature->object, "defaultValueLiteral");
  if (type && weft_object_class(store, type) == store->ecore.EEnum && !weft_proxy_uri(store, type)) {
    WeftObject first = weft_value(store, type, store->ecore.eLiterals);
    feature->kind = WEFT_KIND_ENUM;
    feature->default_value = default_literal || !first ? default_literal : weft_enum_spelling(store, first);
    return;
  }
  const char *java_class = type ? weft_ecore_text(store, type, "instanceClassName") : NULL;
  if (type && !java_class)
    java_class = weft_ecore_text(store, type, "instanceTypeName");
  weft_feature_set_type(store, feature, java_class, default_literal);
}

static void read_extended_meta_data(WeftStore *store, WeftFeature *feature) {
  const char *kind = weft_ecore_xml_detail(store, feature->object, "kind");
  const char *name = weft_ecore_xml_detail(store, feature->object, "name");
  const char *space = weft_ecore_xml_detail(store, feature->object, "namespace");
  feature->xml_form = g_strcmp0(kind, "attribute") == 0 ? WEFT_XML_ATTRIBUTE
                      : g_strcmp0(kind, "element") == 0 ? WEFT_XML_ELEMENT
                      : g_strcmp0(kind, "simple") == 0  ? WEFT_XML_CONTENT
                                                        : WEFT_XML_UNSPECIFIED;
  if (name && *name && !strchr(name, ':'))
    feature->xml_name = name;
  feature->xml_qualified = space && *space && strcmp(space, "##local") != 0;
  /* EMF keeps these in a feature map and so marks them derived. Here they hold their values themselves. */
  feature->grouped = feature->derived && (weft_ecore_xml_detail(store, feature->object, "group") || kind);
  if (feature->grouped)
    feature->derived = feature->transient = false;
}

static void pair_with_opposite(WeftStore *store, WeftFeature *feature) {
  WeftObject other = weft_ecore_value(store, feature->object, "eOpposite");
  if (!other || weft_ecore_value(store, other, "eOpposite") != feature->object)
    return;
  WeftFeature *opposite = weft_feature_of(store, other);
  if (feature->containment && opposite->containment)
    return;
  feature->opposite = opposite;
  feature->container = opposite->containment;
  feature->unique = true;
}

static int bound(WeftStore *store, WeftObject efeature, const char *name) {
  return (int)strtol(weft_ecore_text(store, efeature, name), NULL, 10);
}

WeftFeature *weft_feature_of(WeftStore *store, WeftObject efeature) {
  WeftFeature *feature = g_hash_table_lookup(store->compiled, GUINT_TO_POINTER(efeature));
  if (feature)
    return feature;
  const char *name = weft_value_text(store, efeature, store->ecore.name);
  feature = weft_feature_new(store, name ? name : "(unnamed feature)");
  g_hash_table_insert(store->compiled, GUINT_TO_POINTER(efeature), feature);
  feature->object = efeature;
  feature->type = weft_ecore_value(store, efeature, "eType");
  feature->type_name = name_of_type(store, feature->type);
  feature->lower = bound(store, efeature, "lowerBound");
  feature->upper = bound(store, efeature, "upperBound");
  feature->many = feature->upper > 1 || feature->upper == -1;
  feature->containment = weft_ecore_flag(store, efeature, "containment");
  feature->unique = feature->containment || weft_ecore_flag(store, efeature, "unique");
  feature->derived = weft_ecore_flag(store, efeature, "derived");
  feature->transient = weft_ecore_flag(store, efeature, "transient");
  feature->unsettable = weft_ecore_flag(store, efeature, "unsettable");
  feature->is_id = weft_ecore_flag(store, efeature, "iD");
  read_extended_meta_data(store, feature);
  if (weft_class_is_a(weft_object_class(store, efeature), store->ecore.EReference))
    pair_with_opposite(store, feature);
  else
    type_attribute(store, feature);
  return feature;
}

WeftClass *weft_feature_class(WeftStore *store, WeftFeature *feature) {
  if (!feature->type_class && feature->type)
    feature->type_class = weft_class_of(store, feature->type, NULL);
  if (!feature->type_class)
    feature->type_class = store->ecore.EObject;
  return feature->type_class;
}
