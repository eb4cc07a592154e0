#include "base/session.h"

#include <jansson.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

WeftSession *weft_session_new(WeftFrontEnd front_end) {
  WeftSession *session = g_new(WeftSession, 1);
  *session = (WeftSession){
      .front_end = front_end,
      .reach = weft_reach_new(),
      .scratch = weft_scratch_list_new(),
      .limits = {.memory = SIZE_MAX, .allocate = realloc},
  };
  session->inputs = weft_inputs_new(session->reach, session->scratch);
  session->outputs = weft_outputs_new(session->reach, session->scratch);
  return session;
}

void weft_session_free(WeftSession *session) {
  weft_limits_clear(&session->limits);
  weft_outputs_free(session->outputs);
  weft_inputs_free(session->inputs);
  weft_scratch_list_free(session->scratch);
  weft_reach_free(session->reach);
  g_free(session);
}

void weft_session_detach(WeftSession *session) {
  weft_scratch_disown(session->scratch);
  session->limits.alarm = (WeftAlarm){0};
}

static json_t *json_text(const char *text) {
  g_autofree char *valid = text ? g_utf8_make_valid(text, -1) : NULL;
  return json_string(valid);
}

static char *as_json_line(const WeftDiagnostic *diagnostic) {
  WeftPosition place = diagnostic->position;
  gboolean has_line = place.file && place.line;
  json_t *record =
      json_pack("{so ss so* so* so* so}", "id", json_text(diagnostic->id), "severity",
                diagnostic->is_warning ? "warning" : "error", "file", json_text(place.file), "line",
                has_line ? json_integer(place.line) : NULL, "column",
                has_line ? json_integer(MAX(place.column, 1)) : NULL, "message", json_text(diagnostic->message));
  g_autofree char *text = json_dumps(record, JSON_COMPACT);
  json_decref(record);
  return g_strconcat(text, "\n", NULL);
}

char *weft_session_render(const WeftSession *session, const WeftDiagnostic *diagnostic) {
  if (session->style == WEFT_STYLE_JSON)
    return as_json_line(diagnostic);
  g_autofree char *text = weft_diagnostic_text(diagnostic);
  if (session->style == WEFT_STYLE_TEXT)
    return g_strconcat(text, "\n", NULL);
  int first_line = (int)strcspn(text, "\n");
  return g_strdup_printf("%.*s [%s]%s\n", first_line, text, diagnostic->id, text + first_line);
}

void weft_session_report(const WeftSession *session, const WeftDiagnostic *diagnostic) {
  if (session->is_quiet)
    return;
  g_autofree char *text = weft_session_render(session, diagnostic);
  fflush(stdout);
  fputs(text, stderr);
}

void weft_session_warn(const WeftSession *session, const char *id, WeftPosition position, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *message = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  weft_session_report(session, &(WeftDiagnostic){id, TRUE, position, message});
}

void weft_session_abandon(const WeftSession *session, const char *last_words) {
  (void)!write(STDERR_FILENO, last_words, strlen(last_words));
  weft_scratch_sweep(session->scratch);
  if (session->front_end.abandon)
    session->front_end.abandon();
  abort();
}

void weft_session_abandon_for_memory(const WeftSession *session) {
  /* There is no memory to render a diagnostic with. */
  static const char *const last_words[] = {
      [WEFT_STYLE_TEXT] = "weft: error: out of memory\n",
      [WEFT_STYLE_IDS] = "weft: error: out of memory [limit/memory]\n",
      [WEFT_STYLE_JSON] = "{\"id\":\"limit/memory\",\"severity\":\"error\",\"message\":\"out of memory\"}\n",
  };
  weft_session_abandon(session, last_words[session->style]);
}
