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
  WEFT_USE_INLINE,
  WEFT_USE_DECLARED_TYPE,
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

/* An annotation, or a value in one. Those inside an annotation or an array follow it. */
typedef struct {
  char tag;           /* as in JVMS 4.7.16.1 */
  WeftClassText name; /* of the element, if it is directly inside an annotation */
  WeftClassText text; /* a string, an enum constant's name, a class, or an annotation's type */
  union {
    gint64 integer;
    double real;
  };
  guint end; /* the index after all that is inside it */
} WeftClassValue;

/* An annotation on the class, a member or a parameter, or one that is repeated in a container there. */
typedef struct {
  WeftClassText type;
  int member;
  guint parameter; /* from 1; 0 if it is on none */
  guint value;     /* index into `values` */
} WeftClassAnnotation;

typedef enum {
  WEFT_READ_ALL,
  WEFT_READ_TARGETS, /* `uses` has every target, but not every use; there are no lines and no `values` */
  WEFT_READ_HEADER,  /* likewise, of the class without its members */
} WeftClassExtent;

typedef struct {
  WeftClassText service;
  WeftClassText provider;
} WeftClassProvision;

/* Texts point into the bytes that were parsed, or into `joined`; both must outlive them. */
typedef struct {
  WeftClassExtent extent; /* set by the caller */
  guint version;
  guint flags;
  WeftClassText name;
  WeftClassText super;
  WeftClassText signature;
  WeftClassText source_file;
  WeftClassText enclosing; /* of a local or anonymous class */
  WeftClassText enclosing_method;
  WeftClassText module; /* of a module-info */
  GArray *interfaces;   /* WeftClassText */
  GArray *members;      /* WeftClassMember */
  GArray *annotations;  /* WeftClassAnnotation */
  GArray *values;       /* WeftClassValue */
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

/* Likewise for a string constant, which keeps its slashes and control characters. */
void weft_class_string_decode(WeftClassText text, GString *out);
