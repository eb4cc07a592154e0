#include "files/xslt/reports.h"

#include "files/xslt/documents.h"

#include <libxslt/xsltutils.h>
#include <stdio.h>
#include <string.h>

#define PLACE_PATTERN                                                                                                  \
  "^(?:runtime |compilation )?(?:error|warning)(?:: file (\\S+)(?: line (\\d+))?)?(?::? element \\S+)?$"
#define FUNCTION_NAME_PATTERN "^(?:xml|e?xslt)[A-Z]\\w+ ?: ?"

void weft_xslt_reports_add(WeftXsltReports *reports, GError *error) {
  if (reports->first) {
    g_error_free(error);
    return;
  }
  g_autofree char *file = NULL;
  const xmlNode *instruction = reports->running ? reports->running->inst : NULL;
  reports->first = instruction ? weft_error_locate(error, weft_xslt_position(instruction, &file)) : error;
  if (reports->running)
    reports->running->state = XSLT_STATE_STOPPED;
}

/* The library starts many messages with the name of its own function. */
static char *tidy(const char *message) {
  g_autofree char *valid = g_utf8_make_valid(message, -1);
  g_autoptr(GRegex) function_name = g_regex_new(FUNCTION_NAME_PATTERN, 0, 0, NULL);
  return g_strdelimit(g_strchomp(g_regex_replace_literal(function_name, valid, -1, 0, "", 0, NULL)), "\n", ' ');
}

static gboolean take_place(WeftXsltReports *reports, const char *text) {
  g_autoptr(GRegex) place = g_regex_new(PLACE_PATTERN, 0, 0, NULL);
  g_autoptr(GMatchInfo) match = NULL;
  if (!g_regex_match(place, text, 0, &match))
    return FALSE;
  g_autofree char *uri = g_match_info_fetch(match, 1), *line = g_match_info_fetch(match, 2);
  reports->file = uri && *uri ? weft_xslt_path_of(uri, NULL) : NULL;
  reports->line = line ? g_ascii_strtoull(line, NULL, 10) : 0;
  return TRUE;
}

static void take_cause(WeftXsltReports *reports, const char *cause) {
  g_autofree char *file = g_steal_pointer(&reports->file), *reason = g_steal_pointer(&reports->reason);
  GError *error = NULL;
  if (strstr(cause, "infinite template recursion"))
    weft_fail(&error, "limit/depth", "templates call each other too deeply: the limit is %d calls", xsltMaxDepth);
  else
    weft_fail(&error, "xslt/error", reason ? "%s (%s)" : "%s%s", cause, reason ? reason : "");
  weft_xslt_reports_add(reports, file ? weft_error_locate(error, (WeftPosition){file, reports->line, 1}) : error);
}

static void take_message(WeftXsltReports *reports, const xmlNode *instruction, const char *text) {
  xmlChar *terminate = xmlGetNoNsProp(instruction, (const xmlChar *)"terminate");
  if (xmlStrEqual(terminate, (const xmlChar *)"yes")) {
    g_autofree char *cause = g_strstrip(g_strdup(text));
    GError *error = NULL;
    weft_fail(&error, "xslt/terminated", "%s", cause);
    weft_xslt_reports_add(reports, error);
  } else {
    fputs(text, stderr);
  }
  xmlFree(terminate);
}

G_GNUC_PRINTF(2, 3) static void on_xslt_text(void *data, const char *format, ...) {
  WeftXsltReports *reports = data;
  if (reports->first)
    return;
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *text = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  const xmlNode *instruction = reports->running ? reports->running->inst : NULL;
  gboolean healthy = reports->running && reports->running->state == XSLT_STATE_OK;
  if (healthy && IS_XSLT_ELEM(instruction) && IS_XSLT_NAME(instruction, "message")) {
    take_message(reports, instruction, text);
    return;
  }
  g_autofree char *cause = tidy(text);
  if (reports->file || !take_place(reports, cause))
    take_cause(reports, cause);
}

static void take_reason(WeftXsltReports *reports, const char *text) {
  if (!reports->reason && !reports->first)
    reports->reason = tidy(text);
}

G_GNUC_PRINTF(2, 3) static void on_xml_text(void *data, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *text = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  take_reason(data, text);
}

#if LIBXML_VERSION >= 21200
static void on_xml_error(void *data, const xmlError *report) {
#else
static void on_xml_error(void *data, xmlError *report) {
#endif
  if (report->level >= XML_ERR_ERROR && report->message)
    take_reason(data, report->message);
}

void weft_xslt_reports_start(WeftXsltReports *reports) {
  xsltSetGenericErrorFunc(reports, on_xslt_text);
  xmlSetGenericErrorFunc(reports, on_xml_text);
  xmlSetStructuredErrorFunc(reports, on_xml_error);
}

void weft_xslt_reports_stop(WeftXsltReports *reports) {
  xsltSetGenericErrorFunc(NULL, NULL);
  xmlSetGenericErrorFunc(NULL, NULL);
  xmlSetStructuredErrorFunc(NULL, NULL);
  g_clear_error(&reports->first);
  g_free(reports->reason);
  g_free(reports->file);
}
