/* Who may talk to the server: its own page, and nobody else. */
#pragma once

#include <event2/http.h>

/* A fresh secret, to be freed by the caller. */
char *weft_guard_token(void);

/* Why `request` is refused, or NULL. It must name this server as its host, come from no other origin, and have
 * `token` in its query. */
const char *weft_guard_objection(struct evhttp_request *request, int port, const char *token);
