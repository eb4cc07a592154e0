#include "explorer/server/guard.h"

#include <event2/keyvalq_struct.h>
#include <glib.h>
#include <string.h>
#include <unistd.h>

enum { TOKEN_BYTES = 24, HTTP_PORT = 80 };

char *weft_guard_token(void) {
  guchar bytes[TOKEN_BYTES];
  if (getentropy(bytes, sizeof bytes) != 0)
    g_error("the system gives no random numbers");
  GString *token = g_string_new(NULL);
  for (size_t i = 0; i < sizeof bytes; i++)
    g_string_append_printf(token, "%02x", bytes[i]);
  return g_string_free(token, FALSE);
}

/* A site can point a name of its own at 127.0.0.1, but the browser then sends that name. */
static gboolean is_own_host(const char *host, int port) {
  g_autofree char *suffix = port == HTTP_PORT ? g_strdup("") : g_strdup_printf(":%d", port);
  g_autofree char *by_number = g_strconcat("127.0.0.1", suffix, NULL);
  g_autofree char *by_name = g_strconcat("localhost", suffix, NULL);
  return host && (strcmp(host, by_number) == 0 || g_ascii_strcasecmp(host, by_name) == 0);
}

/* Takes as long wherever the first difference is. */
static gboolean is_same_secret(const char *given, const char *token) {
  if (!given || strlen(given) != strlen(token))
    return FALSE;
  volatile int difference = 0;
  for (size_t i = 0; token[i]; i++)
    difference |= given[i] ^ token[i];
  return difference == 0;
}

static gboolean has_token(struct evhttp_request *request, const char *token) {
  const char *query = evhttp_uri_get_query(evhttp_request_get_evhttp_uri(request));
  struct evkeyvalq fields;
  if (!query || evhttp_parse_query_str(query, &fields) != 0)
    return FALSE;
  gboolean matches = is_same_secret(evhttp_find_header(&fields, "token"), token);
  evhttp_clear_headers(&fields);
  return matches;
}

const char *weft_guard_objection(struct evhttp_request *request, int port, const char *token) {
  const struct evkeyvalq *headers = evhttp_request_get_input_headers(request);
  const char *host = evhttp_find_header(headers, "Host"), *origin = evhttp_find_header(headers, "Origin");
  if (!is_own_host(host, port))
    return "The request names another host.";
  g_autofree char *own_origin = g_strconcat("http://", host, NULL);
  if (origin && g_ascii_strcasecmp(origin, own_origin) != 0)
    return "The request comes from another origin.";
  return has_token(request, token) ? NULL : "The token is missing or wrong. Use the address that weft explore printed.";
}
