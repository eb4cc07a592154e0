/* XSLT 1.0 with EXSLT. Whatever a stylesheet reads or writes passes through Weft's input and output layers, so it is
 * confined as a script is; it never reaches a network. libxslt's hooks are process-wide: run one job at a time. */
#pragma once

#include "base/session.h"

typedef struct {
  const char *path; /* names it in messages, and is the base of its relative references */
  GBytes *bytes;    /* NULL to read the file */
} WeftXsltDocument;

typedef struct {
  WeftXsltDocument stylesheet, input;
  const char **parameters; /* name, string value, name, ..., NULL */
  const char *output;      /* the base of the paths of exsl:document, or NULL */
  WeftSession *session;
} WeftXsltJob;

/* The result, in the encoding that the stylesheet asks for. Secondary documents are written only if the job succeeds.
 */
GBytes *weft_xslt_transform(const WeftXsltJob *job, GError **error);
