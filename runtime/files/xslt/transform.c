#include "files/xslt/transform.h"

#include "files/xslt/budget.h"
#include "files/xslt/documents.h"
#include "files/xslt/reports.h"

#include <libexslt/exslt.h>
#include <libxslt/documents.h>
#include <libxslt/imports.h>
#include <libxslt/transform.h>
#include <libxslt/variables.h>
#include <libxslt/xsltutils.h>
#include <stdlib.h>
#include <string.h>

/* The library's hooks carry no pointer of ours. */
static const WeftXsltJob *current_job;
static WeftXsltReports reports;

static xmlNode *next_element(xmlNode *element) {
  xmlNode *next = xmlFirstElementChild(element);
  for (; !next && element && element->type == XML_ELEMENT_NODE; element = element->parent)
    next = xmlNextElementSibling(element);
  return next;
}

/* To append, the library opens the file itself, past the confinement and the atomic replacement of outputs. */
static gboolean check_nothing_appends(xmlDoc *stylesheet, GError **error) {
  static const char *const writers[] = {"document", "output", "write", NULL};
  for (xmlNode *element = xmlDocGetRootElement(stylesheet); element; element = next_element(element)) {
    if (element->ns && g_strv_contains(writers, (const char *)element->name) &&
        xmlHasProp(element, (const xmlChar *)"append")) {
      g_autofree char *file = NULL;
      return weft_fail_at(error, "xslt/unsupported", weft_xslt_position(element, &file),
                          "'append' is not supported: files are replaced");
    }
  }
  return TRUE;
}

static xmlDoc *load_path(const char *path, GBytes *bytes, xmlDict *names, gboolean is_stylesheet) {
  GError *error = NULL;
  xmlDoc *document = weft_xslt_parse(current_job->session->inputs, path, bytes, names, &error);
  if (document && is_stylesheet && !check_nothing_appends(document, &error))
    g_clear_pointer(&document, xmlFreeDoc);
  if (error)
    weft_xslt_reports_add(&reports, error);
  return document;
}

static xmlDoc *load_uri(const xmlChar *uri, xmlDict *names, G_GNUC_UNUSED int options, G_GNUC_UNUSED void *context,
                        xsltLoadType type) {
  GError *error = NULL;
  g_autofree char *path = weft_xslt_path_of((const char *)uri, &error);
  if (!path) {
    weft_xslt_reports_add(&reports, error);
    return NULL;
  }
  GBytes *bytes = strcmp(path, current_job->stylesheet.path) == 0 ? current_job->stylesheet.bytes : NULL;
  return load_path(path, bytes, names, type != XSLT_LOAD_DOCUMENT);
}

static int write_secondary(void *output, const char *bytes, int size) {
  fwrite(bytes, 1, size, weft_output_stream(output));
  return size;
}

static int close_secondary(void *output) {
  GError *error = NULL;
  if (weft_output_commit(output, &error))
    return 0;
  weft_xslt_reports_add(&reports, error);
  return -1;
}

/* The library is not told where the output goes, as it would make that folder itself, past the confinement. */
static char *secondary_path(const char *uri, GError **error) {
  g_autofree char *path = weft_xslt_path_of(uri, error);
  if (!path || g_path_is_absolute(path) || !current_job->output)
    return g_steal_pointer(&path);
  g_autofree char *folder = g_path_get_dirname(current_job->output);
  return g_build_filename(folder, path, NULL);
}

static xmlOutputBuffer *open_secondary(const char *uri, xmlCharEncodingHandler *encoder, G_GNUC_UNUSED int compress) {
  GError *error = NULL;
  g_autofree char *path = secondary_path(uri, &error);
  WeftOutput *output = path ? weft_output_open(current_job->session->outputs, path, TRUE, &error) : NULL;
  if (output)
    return xmlOutputBufferCreateIO(write_secondary, close_secondary, output, encoder);
  if (encoder)
    xmlCharEncCloseFunc(encoder);
  weft_xslt_reports_add(&reports, error);
  return NULL;
}

static void complain_if_silent(const char *cause) {
  if (!reports.first)
    weft_fail(&reports.first, "xslt/error", reports.reason ? "%s (%s)" : "%s%s", cause,
              reports.reason ? reports.reason : "");
}

static xsltStylesheet *compile(const WeftXsltDocument *source) {
  xmlDoc *document = load_path(source->path, source->bytes, NULL, TRUE);
  xsltStylesheet *stylesheet = document ? xsltParseStylesheetDoc(document) : NULL;
  if (!stylesheet) {
    xmlFreeDoc(document);
    complain_if_silent("it is not an XSLT stylesheet");
  } else if (reports.first) {
    /* The library goes on after some complaints, such as one about a later version of XSLT. */
    WeftDiagnostic warning = weft_error_diagnostic(reports.first);
    warning.is_warning = TRUE;
    weft_session_report(current_job->session, &warning);
    g_clear_error(&reports.first);
  }
  return stylesheet;
}

static gboolean declares(xsltStylesheet *stylesheet, const char *name) {
  for (; stylesheet; stylesheet = xsltNextImport(stylesheet))
    for (const xsltStackElem *variable = stylesheet->variables; variable; variable = variable->next)
      if (xmlStrEqual(variable->name, (const xmlChar *)name) && variable->comp->type == XSLT_FUNC_PARAM)
        return TRUE;
  return FALSE;
}

static GBytes *serialise(xmlDoc *result, xsltStylesheet *stylesheet) {
  xmlChar *text = NULL;
  int length = 0;
  if (xsltSaveResultToString(&text, &length, result, stylesheet) == 0 && !reports.reason)
    return g_bytes_new_with_free_func(text, length, free, text);
  xmlFree(text);
  complain_if_silent("the result cannot be written");
  return NULL;
}

static GBytes *apply(xsltStylesheet *stylesheet, xmlDoc *input, const WeftXsltJob *job) {
  for (const char **name = job->parameters; *name; name += 2)
    if (!strpbrk(*name, ":{") && !declares(stylesheet, *name))
      weft_session_warn(job->session, "xslt/unknown-parameter", (WeftPosition){.file = job->stylesheet.path},
                        "the stylesheet has no parameter '%s'", *name);
  xsltTransformContext *context = reports.running = xsltNewTransformContext(stylesheet, input);
  xmlDoc *result = xsltQuoteUserParams(context, job->parameters) == 0
                       ? xsltApplyStylesheetUser(stylesheet, input, NULL, NULL, NULL, context)
                       : NULL;
  if (!result || context->state != XSLT_STATE_OK)
    complain_if_silent("the stylesheet stopped");
  reports.running = NULL;
  xsltFreeTransformContext(context);
  g_clear_pointer(&reports.reason, g_free);
  GBytes *text = reports.first ? NULL : serialise(result, stylesheet);
  xmlFreeDoc(result);
  return text;
}

static void interrupt_stylesheet(void *data) {
  xsltTransformContext *running = ((WeftXsltReports *)data)->running;
  if (!running)
    return;
  running->state = XSLT_STATE_STOPPED;
  running->xpathCtxt->opLimit = running->xpathCtxt->opCount = 1;
}

GBytes *weft_xslt_transform(const WeftXsltJob *job, GError **error) {
  current_job = job;
  reports = (WeftXsltReports){0};
  weft_xslt_reports_start(&reports);
  WeftLimits *limits = &job->session->limits;
  const WeftInterrupt interrupt = {interrupt_stylesheet, &reports};
  const WeftInterrupt *callers = weft_limits_swap_interrupt(limits, &interrupt);
  weft_xslt_budget_start(job->session);
  exsltRegisterAll();
  xsltSetLoaderFunc(load_uri);
  xmlOutputBufferCreateFilenameDefault(open_secondary);
  weft_output_begin_transaction(job->session->outputs);

  xsltStylesheet *stylesheet = compile(&job->stylesheet);
  xmlDoc *input = stylesheet ? load_path(job->input.path, job->input.bytes, NULL, FALSE) : NULL;
  g_autoptr(GBytes) text = input ? apply(stylesheet, input, job) : NULL;
  xmlFreeDoc(input);
  xsltFreeStylesheet(stylesheet);

  /* What the library says when it is stopped is beside the point. */
  GError *past_limit = NULL;
  if (!weft_xslt_budget_stop(&past_limit) || !weft_limits_check(limits, &past_limit)) {
    g_clear_error(&reports.first);
    reports.first = past_limit;
  }
  weft_limits_swap_interrupt(limits, callers);
  gboolean keep = text && !past_limit;
  gboolean done = weft_output_end_transaction(job->session->outputs, keep, &reports.first) && keep;
  if (!done)
    g_propagate_error(error,
                      weft_error_locate(g_steal_pointer(&reports.first), (WeftPosition){.file = job->stylesheet.path}));
  xmlOutputBufferCreateFilenameDefault(NULL);
  weft_xslt_reports_stop(&reports);
  return done ? g_steal_pointer(&text) : NULL;
}
