#include "explorer/server/server.h"

#include "base/scratch.h"
#include "explorer/server/guard.h"
#include "explorer/server/worker.h"

#include <arpa/inet.h>
#include <errno.h>
#include <event2/buffer.h>
#include <event2/bufferevent.h>
#include <event2/event.h>
#include <event2/listener.h>
#include <jansson.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

enum { BODY_LIMIT = 32 << 20, HEADER_LIMIT = 64 << 10, JOB_LIMIT = 16, IDLE_SECONDS = 60, HTTP_FORBIDDEN = 403 };

#define API "/api/"
#define POLICY                                                                                                         \
  "default-src 'none'; script-src 'self'; connect-src 'self'; style-src 'self' 'unsafe-inline'; img-src data: blob:; " \
  "font-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"

static const int SIGNALS[] = {SIGCHLD, SIGINT, SIGTERM, SIGHUP};

typedef struct {
  char *type;
  GBytes *body;
} Page;

typedef struct {
  struct evhttp_request *request;
  struct event *hang_up;
  WeftWorker *worker;
  WeftScratch *folder;
} Job;

struct WeftServer {
  struct event_base *events;
  struct evhttp *http;
  struct event *signals[G_N_ELEMENTS(SIGNALS)];
  int port;
  char *token;
  GHashTable *pages; /* by path */
  GPtrArray *jobs;
  WeftScratchList *scratch;
  WeftAnswer answer;
  void *data;
};

static void page_free(void *data) {
  Page *page = data;
  g_free(page->type);
  g_bytes_unref(page->body);
  g_free(page);
}

static void job_free(void *data) {
  Job *job = data;
  event_free(job->hang_up);
  weft_worker_free(job->worker);
  weft_scratch_free(job->folder);
  g_free(job);
}

static void reply(struct evhttp_request *request, int status, const char *type, const void *body, size_t length) {
  const char *const headers[][2] = {
      {"Content-Type", type},
      {"Content-Security-Policy", POLICY},
      {"Cache-Control", "no-store"},
      {"X-Content-Type-Options", "nosniff"},
      {"Referrer-Policy", "same-origin"},
      {"Cross-Origin-Resource-Policy", "same-origin"},
  };
  for (size_t i = 0; i < G_N_ELEMENTS(headers); i++)
    evhttp_add_header(evhttp_request_get_output_headers(request), headers[i][0], headers[i][1]);
  evbuffer_add(evhttp_request_get_output_buffer(request), body, length);
  evhttp_send_reply(request, status, NULL, NULL);
}

static void refuse(struct evhttp_request *request, int status, const char *reason) {
  reply(request, status, "text/plain; charset=utf-8", reason, strlen(reason));
}

static char *without_folder(const char *text, const char *folder) {
  g_autofree char *escaped = g_regex_escape_string(folder, -1), *pattern = g_strconcat(escaped, "/\\d+/", NULL);
  g_autoptr(GRegex) prefix = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
  return g_regex_replace_literal(prefix, text, -1, 0, "", 0, NULL);
}

static void reply_with_outcome(const Job *job) {
  g_autoptr(GString) log = weft_worker_log(job->worker), result = weft_worker_result(job->worker);
  g_autofree char *valid = g_utf8_make_valid(log->str, (gssize)log->len);
  json_auto_t *text = json_string(valid);
  g_autofree char *quoted = json_dumps(text, JSON_ENCODE_ANY);
  g_autofree char *body =
      g_strconcat("{\"log\":", quoted, result ? ",\"result\":" : "", result ? result->str : "", "}", NULL);
  g_autofree char *shown = without_folder(body, weft_scratch_path(job->folder));
  reply(job->request, HTTP_OK, "application/json", shown, strlen(shown));
}

static void finish_jobs(WeftServer *server) {
  for (guint i = server->jobs->len; i-- > 0;) {
    Job *job = server->jobs->pdata[i];
    if (weft_worker_poll(job->worker, FALSE)) {
      event_del(job->hang_up);
      reply_with_outcome(job);
      g_ptr_array_remove_index(server->jobs, i);
    }
  }
}

static void on_signal(evutil_socket_t number, G_GNUC_UNUSED short what, void *data) {
  WeftServer *server = data;
  if (number == SIGCHLD)
    finish_jobs(server);
  else
    event_base_loopbreak(server->events);
}

/* libevent does not look at a connection while its request waits for a reply. */
static void on_readable(evutil_socket_t socket, G_GNUC_UNUSED short what, void *worker) {
  char next;
  if (recv(socket, &next, 1, MSG_PEEK) <= 0)
    weft_worker_cancel(worker);
}

typedef struct {
  const WeftServer *server;
  struct evhttp_request *request;
  const char *name, *folder;
} Order;

static gboolean work(void *data, FILE *result) {
  const Order *order = data;
  struct evbuffer *input = evhttp_request_get_input_buffer(order->request);
  WeftCall call = {order->name, (const char *)evbuffer_pullup(input, -1), evbuffer_get_length(input), order->folder};
  return order->server->answer(order->server->data, &call, result);
}

static void start_job(WeftServer *server, struct evhttp_request *request, const char *name) {
  g_autoptr(GError) error = NULL;
  g_autofree char *path = g_dir_make_tmp("weft-XXXXXX", &error);
  WeftScratch *folder = path ? weft_scratch_adopt(server->scratch, path) : NULL;
  WeftWorker *worker = path ? weft_worker_start(work, &(Order){server, request, name, path}, &error) : NULL;
  if (!worker) {
    weft_scratch_free(folder);
    refuse(request, HTTP_SERVUNAVAIL, error->message);
    return;
  }
  int socket = bufferevent_getfd(evhttp_connection_get_bufferevent(evhttp_request_get_connection(request)));
  Job *job = g_new(Job, 1);
  *job = (Job){request, event_new(server->events, socket, EV_READ, on_readable, worker), worker, folder};
  event_add(job->hang_up, NULL);
  g_ptr_array_add(server->jobs, job);
}

static void on_request(struct evhttp_request *request, void *data) {
  WeftServer *server = data;
  const char *objection = weft_guard_objection(request, server->port, server->token);
  const char *path = evhttp_uri_get_path(evhttp_request_get_evhttp_uri(request));
  enum evhttp_cmd_type method = evhttp_request_get_command(request);
  const Page *page = path ? g_hash_table_lookup(server->pages, path) : NULL;
  if (objection)
    refuse(request, HTTP_FORBIDDEN, objection);
  else if (method == EVHTTP_REQ_GET && page)
    reply(request, HTTP_OK, page->type, g_bytes_get_data(page->body, NULL), g_bytes_get_size(page->body));
  else if (method != EVHTTP_REQ_POST || !path || !g_str_has_prefix(path, API))
    refuse(request, HTTP_NOTFOUND, "There is no such page.");
  else if (server->jobs->len >= JOB_LIMIT)
    refuse(request, HTTP_SERVUNAVAIL, "Too much work is running.");
  else
    start_job(server, request, path + strlen(API));
}

static gboolean listen_on_loopback(WeftServer *server, int port, GError **error) {
  struct sockaddr_in address = {.sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
  socklen_t size = sizeof address;
  struct evconnlistener *listener = evconnlistener_new_bind(
      server->events, NULL, NULL, LEV_OPT_CLOSE_ON_FREE | LEV_OPT_CLOSE_ON_EXEC | LEV_OPT_REUSEABLE, -1,
      (struct sockaddr *)&address, (int)size);
  if (!listener)
    return weft_fail(error, "explorer/cannot-listen", "cannot listen on port %d: %s", port, g_strerror(errno));
  evhttp_bind_listener(server->http, listener);
  getsockname(evconnlistener_get_fd(listener), (struct sockaddr *)&address, &size);
  server->port = ntohs(address.sin_port);
  return TRUE;
}

WeftServer *weft_server_new(int port, const char *token, GError **error) {
  g_autoptr(WeftServer) server = g_new0(WeftServer, 1);
  server->events = event_base_new();
  server->http = evhttp_new(server->events);
  server->token = g_strdup(token);
  server->pages = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, page_free);
  server->jobs = g_ptr_array_new_with_free_func(job_free);
  server->scratch = weft_scratch_list_new();
  evhttp_set_max_body_size(server->http, BODY_LIMIT);
  evhttp_set_max_headers_size(server->http, HEADER_LIMIT);
  evhttp_set_timeout(server->http, IDLE_SECONDS);
  evhttp_set_gencb(server->http, on_request, server);
  signal(SIGPIPE, SIG_IGN);
  for (size_t i = 0; i < G_N_ELEMENTS(SIGNALS); i++) {
    server->signals[i] = evsignal_new(server->events, SIGNALS[i], on_signal, server);
    event_add(server->signals[i], NULL);
  }
  return listen_on_loopback(server, port, error) ? g_steal_pointer(&server) : NULL;
}

void weft_server_free(WeftServer *server) {
  if (!server)
    return;
  g_ptr_array_unref(server->jobs);
  weft_scratch_list_free(server->scratch);
  for (size_t i = 0; i < G_N_ELEMENTS(SIGNALS); i++)
    event_free(server->signals[i]);
  evhttp_free(server->http);
  event_base_free(server->events);
  g_hash_table_unref(server->pages);
  g_free(server->token);
  g_free(server);
}

int weft_server_port(const WeftServer *server) {
  return server->port;
}

void weft_server_add_page(WeftServer *server, const char *path, const char *type, const char *body, size_t length) {
  Page *page = g_new(Page, 1);
  *page = (Page){g_strdup(type), g_bytes_new(body, length)};
  g_hash_table_insert(server->pages, g_strdup(path), page);
}

void weft_server_run(WeftServer *server, WeftAnswer answer, void *data) {
  server->answer = answer;
  server->data = data;
  event_base_dispatch(server->events);
}
