// A small HTTP server on a libuv loop, for the metrics and for the viewer. Requests have no body.
#pragma once

#include "common/buffer.h"
#include "protocol/address.h"

#include <uv.h>

enum {
    HTTP_CONNECTIONS_LIMIT = 64,   // One more closes the one that has been silent for longest.
    HTTP_FIELD_BYTES_LIMIT = 1024, // Of the address, and of each header below.
    HTTP_SILENCE_SECONDS = 30,
};

// A header that was not sent is "".
struct http_request {
    bool post; // Else GET.
    const char *path, *query;
    const char *host, *origin, *fetch_site, *authorization;
};

// It starts as 200, plain text and empty.
struct http_response {
    int status;
    const char *type;
    const char *headers; // Further lines, each with its CRLF.
    byte_buffer body;
};

typedef void http_handler(void *context, const struct http_request *request, struct http_response *response);

struct http_server;

// Takes a TCP address. NULL with the cause; the loop must then run once more to free it.
struct http_server *http_listen(uv_loop_t *loop, const struct address *address, http_handler *handler,
                                void *context, struct error *error);
uint16_t http_port(const struct http_server *server);

// Its memory is freed as the loop runs on.
void http_close(struct http_server *server);

// Replaces the response with that status and text.
PRINTF_LIKE(3, 4) void http_refuse(struct http_response *response, int status, const char *format, ...);
