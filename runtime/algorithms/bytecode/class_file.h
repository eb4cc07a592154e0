/* One class file, of any version: its declarations, and every type that it names. */
#pragma once

#include <glib.h>

/* Bytes in the class file's modified UTF-8, not terminated. `text` is NULL for what is absent. */
typedef struct {
  const char *text;
  guint length;
} WeftClassText;

typedef enum {
  WEFT_USE_EXTENDS,
  WEFT_USE_IMPLEMENTS,
  WEFT_USE_FIELD_TYPE,
  WEFT_USE_PARAMETER,
  WEFT_USE_RETURN,
  WEFT_USE_THROWS,
  WEFT_USE_GENERIC,
  WEFT_USE_ANNOTATION,
  WEFT_USE_ANNOTATION_VALUE,
  WEFT_USE_RECORD_COMPONENT,
  WEFT_USE_PERMITS,
  WEFT_USE_CALL,
  WEFT_USE_STATIC_CALL,
  WEFT_USE_NEW,
  WEFT_USE_READ,
  WEFT_USE_WRITE,
  WEFT_USE_STATIC_READ,
  WEFT_USE_STATIC_WRITE,
  WEFT_USE_METHOD_REFERENCE,
  WEFT_USE_LAMBDA,
  WEFT_USE_CAST,
  WEFT_USE_INSTANCEOF,
  WEFT_USE_CLASS_LITERAL,
  WEFT_USE_ARRAY,
  WEFT_USE_CATCH,
  WEFT_USE_DESCRIPTOR,
  WEFT_USE_LOCAL_VARIABLE,
  WEFT_USE_NESTING,
  WEFT_USE_SERVICE,
  WEFT_USE_CONSTANT,
} WeftUseKind;

#define WEFT_NO_MEMBER (-1)

typedef struct {
  WeftClassText target;
  WeftClassText target_member; /* of a call, a field access or a method reference */
  WeftClassText target_descriptor;
  WeftUseKind kind;
  int member; /* index into `members` */
  guint line; /* 0 if unknown */
} WeftClassUse;

typedef struct {
  WeftClassText name;
  WeftClassText descriptor;
  WeftClassText signature;
  guint flags;
  guint line; /* a method's first; 0 if unknown */
  gboolean is_method;
} WeftClassMember;

/* An annotation on the class or on a member, as opposed to one on a parameter or a type. */
typedef struct {
  WeftClassText type;
  int member;
} WeftClassAnnotation;

typedef struct {
  WeftClassText service;
  WeftClassText provider;
} WeftClassProvision;

/* Texts point into the bytes that were parsed, or into `joined`; both must outlive them. */
typedef struct {
  gboolean targets_only; /* set by the caller: `uses` then has every target, but not every use, and no lines */
  guint version;
  guint flags;
  WeftClassText name;
  WeftClassText super;
  WeftClassText source_file;
  WeftClassText enclosing; /* of a local or anonymous class */
  WeftClassText enclosing_method;
  WeftClassText module; /* of a module-info */
  GArray *interfaces;   /* WeftClassText */
  GArray *members;      /* WeftClassMember */
  GArray *annotations;  /* WeftClassAnnotation */
  GArray *provisions;   /* WeftClassProvision */
  GArray *uses;         /* WeftClassUse, in the file's order; the class may be its own target */
  GStringChunk *joined; /* names that a generic signature spells in pieces */
} WeftClassFile;

WeftClassFile *weft_class_file_new(void);
void weft_class_file_free(WeftClassFile *file);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftClassFile, weft_class_file_free)

/* Replaces what `file` held, reusing its memory. */
gboolean weft_class_file_parse(WeftClassFile *file, GBytes *bytes, GError **error);

const char *weft_use_kind_name(WeftUseKind kind);

/* Sets `out` to the text in UTF-8, with dots for slashes, and U+FFFD for control characters and invalid bytes. */
const char *weft_class_text_decode(WeftClassText text, GString *out);
