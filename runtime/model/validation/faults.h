/* Finds where a model's links and counts break its metamodel, in one pass over the store. */
#pragma once

#include "model/store/classes.h"

typedef enum {
  WEFT_FAULT_TOO_FEW,
  WEFT_FAULT_TOO_MANY,
  WEFT_FAULT_UNRESOLVED,
  WEFT_FAULT_WRONG_CLASS,
  WEFT_FAULT_UNPAIRED, /* the target's opposite does not lead back */
} WeftFaultKind;

typedef struct {
  WeftFaultKind kind;
  WeftObject object;
  const WeftFeature *feature;
  WeftObject target; /* WEFT_NONE for a count */
} WeftFault;

/* Appends a WeftFault for each to `faults`, and the EClass of each class that has objects to `classes`.
 * Derived features are left out. */
void weft_faults_find(WeftStore *store, WeftModel model, GArray *faults, GArray *classes);
