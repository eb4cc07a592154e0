/* Ecore, the one metamodel that the store knows. */
#pragma once

#include "model/store/classes.h"

#define WEFT_ECORE_URI "http://www.eclipse.org/emf/2002/Ecore"

/* The parts that C code needs by name. */
typedef struct {
  WeftModel model;
  WeftObject package;
  WeftClass *EObject, *EModelElement, *EAnnotation, *EPackage, *EClass, *EEnum, *EReference, *EStructuralFeature,
      *EGenericType;
  WeftFeature *name, *eAnnotations, *source, *details, *key, *value, *nsURI, *nsPrefix, *eClassifiers, *eSubpackages,
      *eSuperTypes, *eStructuralFeatures, *eLiterals, *literal;
} WeftEcore;

const WeftEcore *weft_ecore(const WeftStore *store);

/* A feature of a metamodel's object, by name: its value; its text; its truth, defaults applied. */
WeftValue weft_ecore_value(WeftStore *store, WeftObject element, const char *feature);
const char *weft_ecore_text(WeftStore *store, WeftObject element, const char *feature);
gboolean weft_ecore_flag(WeftStore *store, WeftObject element, const char *feature);

/* A detail of the element's ExtendedMetaData annotation, or NULL. */
const char *weft_ecore_xml_detail(WeftStore *store, WeftObject element, const char *key);

/* Fills in eType, eSuperTypes and eExceptions where a metamodel gives only their generic forms. */
void weft_ecore_erase_generics(WeftStore *store, WeftModel model);

/* Whether the feature holds no more than such an erasure, which files leave out. */
gboolean weft_ecore_is_erasure(WeftStore *store, WeftObject element, const WeftFeature *feature);
