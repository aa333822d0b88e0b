#include "http/server.h"

#include <http_parser.h>
#include <stdarg.h>
#include <string.h>

#define PLAIN_TEXT "text/plain; charset=utf-8"

enum kept_field { KEPT_URL, KEPT_HOST, KEPT_ORIGIN, KEPT_FETCH_SITE, KEPT_AUTHORIZATION, KEPT_COUNT };

static const char *const header_names[KEPT_COUNT] = {"", "host", "origin", "sec-fetch-site", "authorization"};

struct piece {
    char text[HTTP_FIELD_BYTES_LIMIT + 1];
    size_t length;
};

struct incoming {
    struct piece fields[KEPT_COUNT], name;
    bool in_value, complete;
};

struct http_peer {
    uv_tcp_t stream;
    struct http_server *server;
    http_parser parser;
    struct incoming incoming;
    uint64_t heard; // By uv_now().
    uv_write_t write;
    byte_buffer head, body;
    bool keep_alive;
};

struct http_server {
    uv_tcp_t listener;
    uv_timer_t sweeper; // Runs only while there are peers.
    int open_handles;
    http_handler *handler;
    void *context;
    ARRAY(struct http_peer *) peers;
    char input[4096];
};

void http_refuse(struct http_response *response, int status, const char *format, ...) {
    char text[sizeof(struct error)];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    response->status = status;
    response->type = PLAIN_TEXT;
    response->body.count = 0;
    buffer_print(&response->body, "%s\n", text);
}

static void free_peer(uv_handle_t *handle) {
    struct http_peer *peer = handle->data;
    array_free(&peer->head);
    array_free(&peer->body);
    free(peer);
}

static void close_peer(struct http_peer *peer) {
    if (uv_is_closing((uv_handle_t *)&peer->stream))
        return;
    struct http_server *server = peer->server;
    size_t index = 0;
    while (server->peers.items[index] != peer)
        index++;
    array_swap_remove(&server->peers, index);
    if (server->peers.count == 0)
        uv_timer_stop(&server->sweeper);
    uv_close((uv_handle_t *)&peer->stream, free_peer);
}

static bool extend(struct piece *piece, const char *data, size_t length) {
    if (length > HTTP_FIELD_BYTES_LIMIT - piece->length)
        return false;
    memcpy(piece->text + piece->length, data, length);
    piece->length += length;
    piece->text[piece->length] = 0;
    return true;
}

static struct incoming *incoming_of(const http_parser *parser) {
    return &((struct http_peer *)parser->data)->incoming;
}

static int take_url(http_parser *parser, const char *data, size_t length) {
    return !extend(&incoming_of(parser)->fields[KEPT_URL], data, length);
}

static int take_header_name(http_parser *parser, const char *data, size_t length) {
    struct incoming *incoming = incoming_of(parser);
    if (incoming->in_value)
        incoming->name.length = 0;
    incoming->in_value = false;
    return !extend(&incoming->name, data, length);
}

// A header that is sent twice is joined, and then matches nothing that a handler expects.
static int take_header_value(http_parser *parser, const char *data, size_t length) {
    struct incoming *incoming = incoming_of(parser);
    incoming->in_value = true;
    for (int field = KEPT_HOST; field < KEPT_COUNT; field++)
        if (strcasecmp(incoming->name.text, header_names[field]) == 0)
            return !extend(&incoming->fields[field], data, length);
    return 0;
}

static int refuse_body(http_parser *parser, const char *data, size_t length) {
    (void)parser, (void)data, (void)length;
    return 1;
}

static int take_end(http_parser *parser) {
    incoming_of(parser)->complete = true;
    ((struct http_peer *)parser->data)->keep_alive = http_should_keep_alive(parser);
    http_parser_pause(parser, 1);
    return 0;
}

static void await_request(struct http_peer *peer);

static void written(uv_write_t *write, int status) {
    struct http_peer *peer = write->handle->data;
    array_free(&peer->body);
    if (status == 0 && peer->keep_alive && !uv_is_closing((uv_handle_t *)&peer->stream))
        await_request(peer);
    else
        close_peer(peer);
}

static void send_response(struct http_peer *peer, struct http_response *response) {
    uv_read_stop((uv_stream_t *)&peer->stream);
    peer->body = response->body;
    peer->head.count = 0;
    buffer_print(&peer->head,
                 "HTTP/1.1 %d %s\r\nContent-Type: %s\r\nContent-Length: %zu\r\nCache-Control: no-store\r\n"
                 "X-Content-Type-Options: nosniff\r\nConnection: %s\r\n%s\r\n",
                 response->status, http_status_str((enum http_status)response->status), response->type,
                 peer->body.count, peer->keep_alive ? "keep-alive" : "close", response->headers);
    uv_buf_t parts[] = {uv_buf_init((char *)peer->head.items, (unsigned)peer->head.count),
                        uv_buf_init((char *)peer->body.items, (unsigned)peer->body.count)};
    if (uv_write(&peer->write, (uv_stream_t *)&peer->stream, parts, peer->body.count ? 2 : 1, written) != 0)
        close_peer(peer);
}

static void answer(struct http_peer *peer) {
    struct http_response response = {.status = 200, .type = PLAIN_TEXT, .headers = ""};
    struct piece *fields = peer->incoming.fields;
    char *query = strchr(fields[KEPT_URL].text, '?');
    if (query)
        *query++ = 0;
    struct http_request request = {
        peer->parser.method == HTTP_POST, fields[KEPT_URL].text,    query ? query : "",
        fields[KEPT_HOST].text,           fields[KEPT_ORIGIN].text, fields[KEPT_FETCH_SITE].text,
        fields[KEPT_AUTHORIZATION].text};
    if (!peer->incoming.complete)
        http_refuse(&response, 400, "the request is malformed, too long, or has a body");
    else if (!request.post && peer->parser.method != HTTP_GET)
        http_refuse(&response, 405, "only GET and POST are served");
    else
        peer->server->handler(peer->server->context, &request, &response);
    peer->keep_alive &= response.status != 400 && response.status != 405;
    send_response(peer, &response);
}

static void lend_input(uv_handle_t *handle, size_t wanted, uv_buf_t *buffer) {
    (void)wanted;
    struct http_server *server = ((struct http_peer *)handle->data)->server;
    *buffer = uv_buf_init(server->input, sizeof server->input);
}

static void received(uv_stream_t *stream, ssize_t size, const uv_buf_t *buffer) {
    static const http_parser_settings settings = {.on_url = take_url,
                                                  .on_header_field = take_header_name,
                                                  .on_header_value = take_header_value,
                                                  .on_body = refuse_body,
                                                  .on_message_complete = take_end};
    struct http_peer *peer = stream->data;
    if (size < 0)
        close_peer(peer);
    if (size <= 0)
        return;
    size_t parsed = http_parser_execute(&peer->parser, &settings, buffer->base, (size_t)size);
    if (parsed < (size_t)size) // Requests are not pipelined.
        peer->keep_alive = false;
    if (peer->incoming.complete || HTTP_PARSER_ERRNO(&peer->parser) != HPE_OK)
        answer(peer);
}

static void await_request(struct http_peer *peer) {
    memset(&peer->incoming, 0, sizeof peer->incoming);
    http_parser_init(&peer->parser, HTTP_REQUEST);
    peer->parser.data = peer;
    peer->heard = uv_now(peer->stream.loop);
    if (uv_read_start((uv_stream_t *)&peer->stream, lend_input, received) != 0)
        close_peer(peer);
}

static struct http_peer *quietest_peer(const struct http_server *server) {
    struct http_peer *quietest = NULL;
    ARRAY_EACH (peer, &server->peers)
        if (!quietest || (*peer)->heard < quietest->heard)
            quietest = *peer;
    return quietest;
}

static void sweep(uv_timer_t *timer) {
    struct http_peer *peer;
    while ((peer = quietest_peer(timer->data)) &&
           uv_now(timer->loop) - peer->heard > HTTP_SILENCE_SECONDS * 1000)
        close_peer(peer);
}

static void accept_peer(uv_stream_t *listener, int status) {
    struct http_server *server = listener->data;
    if (status != 0)
        return;
    if (server->peers.count == HTTP_CONNECTIONS_LIMIT)
        close_peer(quietest_peer(server));
    struct http_peer *peer = allocate(1, sizeof *peer);
    uv_tcp_init(listener->loop, &peer->stream);
    peer->stream.data = peer;
    peer->server = server;
    array_push(&server->peers, peer);
    if (server->peers.count == 1)
        uv_timer_start(&server->sweeper, sweep, 5000, 5000);
    if (uv_accept(listener, (uv_stream_t *)&peer->stream) != 0) {
        close_peer(peer);
        return;
    }
    uv_tcp_nodelay(&peer->stream, 1);
    await_request(peer);
}

static int open_listener(struct http_server *server, const struct address *address) {
    char port[8];
    snprintf(port, sizeof port, "%u", (unsigned)address->port);
    uv_getaddrinfo_t found;
    struct addrinfo hints = {.ai_socktype = SOCK_STREAM};
    int status = uv_getaddrinfo(server->listener.loop, &found, NULL, address->place, port, &hints);
    if (status != 0)
        return status;
    status = uv_tcp_bind(&server->listener, found.addrinfo->ai_addr, 0);
    uv_freeaddrinfo(found.addrinfo);
    return status ? status : uv_listen((uv_stream_t *)&server->listener, HTTP_CONNECTIONS_LIMIT, accept_peer);
}

struct http_server *http_listen(uv_loop_t *loop, const struct address *address, http_handler *handler,
                                void *context, struct error *error) {
    struct http_server *server = allocate(1, sizeof *server);
    uv_tcp_init(loop, &server->listener);
    uv_timer_init(loop, &server->sweeper);
    server->listener.data = server->sweeper.data = server;
    server->open_handles = 2;
    server->handler = handler;
    server->context = context;
    int status = open_listener(server, address);
    if (status == 0)
        return server;
    error_set(error, "cannot listen on %s: %s", address->text, uv_strerror(status));
    http_close(server);
    return NULL;
}

uint16_t http_port(const struct http_server *server) {
    union {
        struct sockaddr any;
        struct sockaddr_in v4;
        struct sockaddr_in6 v6;
    } name = {0};
    int size = sizeof name;
    uv_tcp_getsockname(&server->listener, &name.any, &size);
    return ntohs(name.any.sa_family == AF_INET6 ? name.v6.sin6_port : name.v4.sin_port);
}

static void release_server(uv_handle_t *handle) {
    struct http_server *server = handle->data;
    if (--server->open_handles == 0)
        free(server);
}

void http_close(struct http_server *server) {
    while (server->peers.count)
        close_peer(server->peers.items[0]);
    array_free(&server->peers);
    uv_close((uv_handle_t *)&server->listener, release_server);
    uv_close((uv_handle_t *)&server->sweeper, release_server);
}
