/* The explorer's HTTP server, on loopback. It opens no file: GET gives a page that it was handed, and POST /api/NAME
 * has a worker answer, as {"log": TEXT, "result": JSON}; a failure has no result. Hanging up cancels the work. */
#pragma once

#include "base/error.h"

#include <stdio.h>

typedef struct WeftServer WeftServer;

typedef struct {
  const char *name;
  const char *body;
  size_t length;
  const char *folder; /* lasts as long as the call; the answer shows FOLDER/NUMBER/NAME as NAME */
} WeftCall;

/* Runs in a worker. Writes JSON to `result`, and returns whether it succeeded. */
typedef gboolean (*WeftAnswer)(void *data, const WeftCall *call, FILE *result);

/* Port 0 is any free one. */
WeftServer *weft_server_new(int port, const char *token, GError **error);
void weft_server_free(WeftServer *server);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftServer, weft_server_free)

int weft_server_port(const WeftServer *server);
void weft_server_add_page(WeftServer *server, const char *path, const char *type, const char *body, size_t length);

/* Returns on SIGINT, SIGTERM or SIGHUP. */
void weft_server_run(WeftServer *server, WeftAnswer answer, void *data);
