/* Ecore describes itself, so its classes cannot be derived from objects as others are. They are made from the tables
 * here first, and then used to make the objects that describe them. */
#include "model/store/internal.h"

#include <string.h>

enum { MANY = 1, CONTAINS = 2, TRANSIENT = 4, DERIVED = 8 | TRANSIENT, REQUIRED = 16, CHILDREN = MANY | CONTAINS };

typedef struct {
  const char *name, *base;
  gboolean abstract;
} ClassRow;

typedef struct {
  const char *class, *name, *type;
  int traits;
  const char *extra; /* a reference's opposite, an attribute's default */
} FeatureRow;

/* Each after its base. */
static const ClassRow class_rows[] = {
    {"EObject", NULL, FALSE},
    {"EModelElement", NULL, TRUE},
    {"EAnnotation", "EModelElement", FALSE},
    {"EFactory", "EModelElement", FALSE},
    {"ENamedElement", "EModelElement", TRUE},
    {"EPackage", "ENamedElement", FALSE},
    {"EClassifier", "ENamedElement", TRUE},
    {"EClass", "EClassifier", FALSE},
    {"EDataType", "EClassifier", FALSE},
    {"EEnum", "EDataType", FALSE},
    {"EEnumLiteral", "ENamedElement", FALSE},
    {"ETypedElement", "ENamedElement", TRUE},
    {"EStructuralFeature", "ETypedElement", TRUE},
    {"EAttribute", "EStructuralFeature", FALSE},
    {"EReference", "EStructuralFeature", FALSE},
    {"EOperation", "ETypedElement", FALSE},
    {"EParameter", "ETypedElement", FALSE},
    {"ETypeParameter", "ENamedElement", FALSE},
    {"EGenericType", NULL, FALSE},
    {"EStringToStringMapEntry", NULL, FALSE},
};

/* In the order in which EMF writes them. */
static const FeatureRow feature_rows[] = {
    {"EModelElement", "eAnnotations", "EAnnotation", CHILDREN, "eModelElement"},
    {"EAnnotation", "source", "EString", 0, NULL},
    {"EAnnotation", "details", "EStringToStringMapEntry", CHILDREN, NULL},
    {"EAnnotation", "eModelElement", "EModelElement", TRANSIENT, "eAnnotations"},
    {"EAnnotation", "contents", "EObject", CHILDREN, NULL},
    {"EAnnotation", "references", "EObject", MANY, NULL},
    {"EFactory", "ePackage", "EPackage", TRANSIENT, "eFactoryInstance"},
    {"ENamedElement", "name", "EString", 0, NULL},
    {"EPackage", "nsURI", "EString", 0, NULL},
    {"EPackage", "nsPrefix", "EString", 0, NULL},
    {"EPackage", "eFactoryInstance", "EFactory", TRANSIENT, "ePackage"},
    {"EPackage", "eClassifiers", "EClassifier", CHILDREN, "ePackage"},
    {"EPackage", "eSubpackages", "EPackage", CHILDREN, "eSuperPackage"},
    {"EPackage", "eSuperPackage", "EPackage", TRANSIENT, "eSubpackages"},
    {"EClassifier", "instanceClassName", "EString", 0, NULL},
    {"EClassifier", "instanceClass", "EJavaClass", DERIVED, NULL},
    {"EClassifier", "defaultValue", "EJavaObject", DERIVED, NULL},
    {"EClassifier", "instanceTypeName", "EString", 0, NULL},
    {"EClassifier", "ePackage", "EPackage", TRANSIENT, "eClassifiers"},
    {"EClassifier", "eTypeParameters", "ETypeParameter", CHILDREN, NULL},
    {"EClass", "abstract", "EBoolean", 0, NULL},
    {"EClass", "interface", "EBoolean", 0, NULL},
    {"EClass", "eSuperTypes", "EClass", MANY, NULL},
    {"EClass", "eOperations", "EOperation", CHILDREN, "eContainingClass"},
    {"EClass", "eAllAttributes", "EAttribute", MANY | DERIVED, NULL},
    {"EClass", "eAllReferences", "EReference", MANY | DERIVED, NULL},
    {"EClass", "eReferences", "EReference", MANY | DERIVED, NULL},
    {"EClass", "eAttributes", "EAttribute", MANY | DERIVED, NULL},
    {"EClass", "eAllContainments", "EReference", MANY | DERIVED, NULL},
    {"EClass", "eAllOperations", "EOperation", MANY | DERIVED, NULL},
    {"EClass", "eAllStructuralFeatures", "EStructuralFeature", MANY | DERIVED, NULL},
    {"EClass", "eAllSuperTypes", "EClass", MANY | DERIVED, NULL},
    {"EClass", "eIDAttribute", "EAttribute", DERIVED, NULL},
    {"EClass", "eStructuralFeatures", "EStructuralFeature", CHILDREN, "eContainingClass"},
    {"EClass", "eGenericSuperTypes", "EGenericType", CHILDREN, NULL},
    {"EClass", "eAllGenericSuperTypes", "EGenericType", MANY | DERIVED, NULL},
    {"EDataType", "serializable", "EBoolean", 0, "true"},
    {"EEnum", "eLiterals", "EEnumLiteral", CHILDREN, "eEnum"},
    {"EEnumLiteral", "value", "EInt", 0, NULL},
    {"EEnumLiteral", "instance", "EEnumerator", TRANSIENT, NULL},
    {"EEnumLiteral", "literal", "EString", 0, NULL},
    {"EEnumLiteral", "eEnum", "EEnum", TRANSIENT, "eLiterals"},
    {"ETypedElement", "ordered", "EBoolean", 0, "true"},
    {"ETypedElement", "unique", "EBoolean", 0, "true"},
    {"ETypedElement", "lowerBound", "EInt", 0, NULL},
    {"ETypedElement", "upperBound", "EInt", 0, "1"},
    {"ETypedElement", "many", "EBoolean", DERIVED, NULL},
    {"ETypedElement", "required", "EBoolean", DERIVED, NULL},
    {"ETypedElement", "eType", "EClassifier", 0, NULL},
    {"ETypedElement", "eGenericType", "EGenericType", CONTAINS, NULL},
    {"EStructuralFeature", "changeable", "EBoolean", 0, "true"},
    {"EStructuralFeature", "volatile", "EBoolean", 0, NULL},
    {"EStructuralFeature", "transient", "EBoolean", 0, NULL},
    {"EStructuralFeature", "defaultValueLiteral", "EString", 0, NULL},
    {"EStructuralFeature", "defaultValue", "EJavaObject", DERIVED, NULL},
    {"EStructuralFeature", "unsettable", "EBoolean", 0, NULL},
    {"EStructuralFeature", "derived", "EBoolean", 0, NULL},
    {"EStructuralFeature", "eContainingClass", "EClass", TRANSIENT, "eStructuralFeatures"},
    {"EAttribute", "iD", "EBoolean", 0, NULL},
    {"EAttribute", "eAttributeType", "EDataType", DERIVED | REQUIRED, NULL},
    {"EReference", "containment", "EBoolean", 0, NULL},
    {"EReference", "container", "EBoolean", DERIVED, NULL},
    {"EReference", "resolveProxies", "EBoolean", 0, "true"},
    {"EReference", "eOpposite", "EReference", 0, NULL},
    {"EReference", "eReferenceType", "EClass", DERIVED | REQUIRED, NULL},
    {"EReference", "eKeys", "EAttribute", MANY, NULL},
    {"EOperation", "eContainingClass", "EClass", TRANSIENT, "eOperations"},
    {"EOperation", "eTypeParameters", "ETypeParameter", CHILDREN, NULL},
    {"EOperation", "eParameters", "EParameter", CHILDREN, "eOperation"},
    {"EOperation", "eExceptions", "EClassifier", MANY, NULL},
    {"EOperation", "eGenericExceptions", "EGenericType", CHILDREN, NULL},
    {"EParameter", "eOperation", "EOperation", TRANSIENT, "eParameters"},
    {"ETypeParameter", "eBounds", "EGenericType", CHILDREN, NULL},
    {"EGenericType", "eUpperBound", "EGenericType", CONTAINS, NULL},
    {"EGenericType", "eTypeArguments", "EGenericType", CHILDREN, NULL},
    {"EGenericType", "eRawType", "EClassifier", DERIVED | REQUIRED, NULL},
    {"EGenericType", "eLowerBound", "EGenericType", CONTAINS, NULL},
    {"EGenericType", "eTypeParameter", "ETypeParameter", 0, NULL},
    {"EGenericType", "eClassifier", "EClassifier", 0, NULL},
    {"EStringToStringMapEntry", "key", "EString", 0, NULL},
    {"EStringToStringMapEntry", "value", "EString", 0, NULL},
};

typedef struct {
  const char *name, *java_class;
  gboolean serializable;
  const char *parameters; /* a letter each */
} DataTypeRow;

static const DataTypeRow data_type_rows[] = {
    {"EBigDecimal", "java.math.BigDecimal", TRUE, ""},
    {"EBigInteger", "java.math.BigInteger", TRUE, ""},
    {"EBoolean", "boolean", TRUE, ""},
    {"EBooleanObject", "java.lang.Boolean", TRUE, ""},
    {"EByte", "byte", TRUE, ""},
    {"EByteArray", "byte[]", TRUE, ""},
    {"EByteObject", "java.lang.Byte", TRUE, ""},
    {"EChar", "char", TRUE, ""},
    {"ECharacterObject", "java.lang.Character", TRUE, ""},
    {"EDate", "java.util.Date", TRUE, ""},
    {"EDiagnosticChain", "org.eclipse.emf.common.util.DiagnosticChain", FALSE, ""},
    {"EDouble", "double", TRUE, ""},
    {"EDoubleObject", "java.lang.Double", TRUE, ""},
    {"EEList", "org.eclipse.emf.common.util.EList", FALSE, "E"},
    {"EEnumerator", "org.eclipse.emf.common.util.Enumerator", FALSE, ""},
    {"EFeatureMap", "org.eclipse.emf.ecore.util.FeatureMap", FALSE, ""},
    {"EFeatureMapEntry", "org.eclipse.emf.ecore.util.FeatureMap$Entry", FALSE, ""},
    {"EFloat", "float", TRUE, ""},
    {"EFloatObject", "java.lang.Float", TRUE, ""},
    {"EInt", "int", TRUE, ""},
    {"EIntegerObject", "java.lang.Integer", TRUE, ""},
    {"EInvocationTargetException", "java.lang.reflect.InvocationTargetException", FALSE, ""},
    {"EJavaClass", "java.lang.Class", TRUE, "T"},
    {"EJavaObject", "java.lang.Object", TRUE, ""},
    {"ELong", "long", TRUE, ""},
    {"ELongObject", "java.lang.Long", TRUE, ""},
    {"EMap", "java.util.Map", FALSE, "KV"},
    {"EResource", "org.eclipse.emf.ecore.resource.Resource", FALSE, ""},
    {"EResourceSet", "org.eclipse.emf.ecore.resource.ResourceSet", FALSE, ""},
    {"EShort", "short", TRUE, ""},
    {"EShortObject", "java.lang.Short", TRUE, ""},
    {"EString", "java.lang.String", TRUE, ""},
    {"ETreeIterator", "org.eclipse.emf.common.util.TreeIterator", FALSE, "E"},
};

static WeftClass *class_named(const WeftStore *store, const char *name) {
  for (guint i = 0; i < store->classes->len; i++)
    if (strcmp(((WeftClass *)store->classes->pdata[i])->name, name) == 0)
      return store->classes->pdata[i];
  return NULL;
}

static WeftFeature *feature_named(const WeftStore *store, const char *class, const char *name) {
  return weft_class_feature(class_named(store, class), name);
}

static WeftText text_of(WeftStore *store, const char *text) {
  return text ? weft_text_add(store, text, strlen(text)) : WEFT_NONE;
}

static WeftFeature *make_feature(WeftStore *store, const FeatureRow *row) {
  WeftFeature *feature = weft_feature_new(store, row->name);
  feature->type_name = row->type;
  feature->many = row->traits & MANY;
  feature->lower = (row->traits & REQUIRED) != 0;
  feature->upper = feature->many ? -1 : 1;
  feature->containment = row->traits & CONTAINS;
  feature->transient = row->traits & TRANSIENT;
  feature->derived = (row->traits & DERIVED) == DERIVED;
  for (size_t i = 0; i < G_N_ELEMENTS(data_type_rows); i++)
    if (strcmp(data_type_rows[i].name, row->type) == 0)
      weft_feature_set_type(store, feature, data_type_rows[i].java_class, text_of(store, row->extra));
  return feature;
}

static void make_classes(WeftStore *store) {
  for (const ClassRow *row = class_rows; row < class_rows + G_N_ELEMENTS(class_rows); row++) {
    WeftClass *class = weft_class_new(store, row->name);
    class->abstract = row->abstract;
    if (row->base)
      weft_class_inherit(class, class_named(store, row->base));
    for (size_t i = 0; i < G_N_ELEMENTS(feature_rows); i++)
      if (strcmp(feature_rows[i].class, row->name) == 0)
        weft_class_add_feature(class, make_feature(store, &feature_rows[i]));
  }
  for (const FeatureRow *row = feature_rows; row < feature_rows + G_N_ELEMENTS(feature_rows); row++) {
    WeftFeature *feature = feature_named(store, row->class, row->name);
    feature->type_class = class_named(store, row->type);
    if (feature->type_class && row->extra) {
      feature->opposite = feature_named(store, row->type, row->extra);
      feature->container = feature->opposite->containment;
    }
  }
}

static void name_parts(WeftStore *store) {
  WeftEcore *ecore = &store->ecore;
#define CLASS(class) ecore->class = class_named(store, #class)
#define FEATURE(class, feature) ecore->feature = feature_named(store, #class, #feature)
  CLASS(EObject);
  CLASS(EModelElement);
  CLASS(EAnnotation);
  CLASS(EPackage);
  CLASS(EClass);
  CLASS(EEnum);
  CLASS(EReference);
  CLASS(EStructuralFeature);
  CLASS(EGenericType);
  FEATURE(ENamedElement, name);
  FEATURE(EModelElement, eAnnotations);
  FEATURE(EAnnotation, source);
  FEATURE(EAnnotation, details);
  FEATURE(EStringToStringMapEntry, key);
  FEATURE(EStringToStringMapEntry, value);
  FEATURE(EPackage, nsURI);
  FEATURE(EPackage, nsPrefix);
  FEATURE(EPackage, eClassifiers);
  FEATURE(EPackage, eSubpackages);
  FEATURE(EClass, eSuperTypes);
  FEATURE(EClass, eStructuralFeatures);
  FEATURE(EEnum, eLiterals);
  FEATURE(EEnumLiteral, literal);
#undef CLASS
#undef FEATURE
}

static void put(WeftStore *store, WeftObject object, const char *feature, WeftValue value) {
  if (value)
    weft_value_put(store, object, weft_class_feature(weft_object_class(store, object), feature), value);
}

static void put_flag(WeftStore *store, WeftObject object, const char *feature, gboolean set) {
  put(store, object, feature, set ? store->booleans[TRUE] : WEFT_NONE);
}

static WeftObject put_named(WeftStore *store, WeftObject parent, const char *feature, const char *class,
                            const char *name) {
  const WeftFeature *containment = weft_class_feature(weft_object_class(store, parent), feature);
  WeftObject child = weft_value_put_child(store, parent, containment, class_named(store, class));
  put(store, child, "name", text_of(store, name));
  return child;
}

static void describe_classifiers(WeftStore *store, GHashTable *classifiers) {
  WeftObject package = store->ecore.package;
  for (const ClassRow *row = class_rows; row < class_rows + G_N_ELEMENTS(class_rows); row++) {
    WeftClass *class = class_named(store, row->name);
    class->package = package;
    class->object = put_named(store, package, "eClassifiers", "EClass", row->name);
    put_flag(store, class->object, "abstract", row->abstract);
    put(store, class->object, "eSuperTypes", row->base ? class_named(store, row->base)->object : WEFT_NONE);
    g_hash_table_insert(store->compiled, GUINT_TO_POINTER(class->object), class);
    g_hash_table_insert(classifiers, (char *)row->name, GUINT_TO_POINTER(class->object));
  }
  put(store, class_named(store, "EStringToStringMapEntry")->object, "instanceClassName",
      text_of(store, "java.util.Map$Entry"));
  for (const DataTypeRow *row = data_type_rows; row < data_type_rows + G_N_ELEMENTS(data_type_rows); row++) {
    WeftObject type = put_named(store, package, "eClassifiers", "EDataType", row->name);
    put(store, type, "instanceClassName", text_of(store, row->java_class));
    put(store, type, "serializable", row->serializable ? WEFT_NONE : store->booleans[FALSE]);
    for (const char *letter = row->parameters; *letter; letter++)
      put_named(store, type, "eTypeParameters", "ETypeParameter", (char[]){*letter, '\0'});
    g_hash_table_insert(classifiers, (char *)row->name, GUINT_TO_POINTER(type));
  }
}

static void describe_feature(WeftStore *store, const FeatureRow *row, GHashTable *classifiers) {
  WeftFeature *feature = feature_named(store, row->class, row->name);
  gboolean reference = feature->kind == WEFT_KIND_REFERENCE;
  WeftObject object = put_named(store, class_named(store, row->class)->object, "eStructuralFeatures",
                                reference ? "EReference" : "EAttribute", row->name);
  feature->object = object;
  feature->type = GPOINTER_TO_UINT(g_hash_table_lookup(classifiers, row->type));
  put(store, object, "eType", feature->type);
  put(store, object, "lowerBound", text_of(store, feature->lower ? "1" : NULL));
  put(store, object, "upperBound", text_of(store, feature->many ? "-1" : NULL));
  put(store, object, "defaultValueLiteral", text_of(store, reference ? NULL : row->extra));
  put_flag(store, object, "containment", feature->containment);
  put_flag(store, object, "transient", feature->transient);
  put_flag(store, object, "derived", feature->derived);
  put_flag(store, object, "volatile", feature->derived);
  g_hash_table_insert(store->compiled, GUINT_TO_POINTER(object), feature);
}

void weft_ecore_bootstrap(WeftStore *store) {
  make_classes(store);
  name_parts(store);

  WeftEcore *ecore = &store->ecore;
  ecore->model = weft_model_new(store);
  weft_model_set_location(store, ecore->model, WEFT_ECORE_URI);
  ecore->package = weft_object_new(store, ecore->model, ecore->EPackage);
  put(store, ecore->package, "name", text_of(store, "ecore"));
  put(store, ecore->package, "nsURI", text_of(store, WEFT_ECORE_URI));
  put(store, ecore->package, "nsPrefix", text_of(store, "ecore"));

  g_autoptr(GHashTable) classifiers = g_hash_table_new(g_str_hash, g_str_equal);
  describe_classifiers(store, classifiers);
  for (size_t i = 0; i < G_N_ELEMENTS(feature_rows); i++)
    describe_feature(store, &feature_rows[i], classifiers);
  for (guint id = 1; id < store->features->len; id++) {
    const WeftFeature *feature = store->features->pdata[id];
    put(store, feature->object, "eOpposite", feature->opposite ? feature->opposite->object : WEFT_NONE);
  }
  weft_packages_register(store, ecore->model);
}
