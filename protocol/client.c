#include "protocol/client.h"

#include "common/system.h"
#include "common/text.h"
#include "protocol/socket.h"

enum { RECEIVE_BYTES = 1 << 16 };

struct client {
    struct socket *socket; // NULL once the connection is lost.
    struct error loss;
    struct decoder *decoder;
    byte_buffer output;
    double timeout;
    uint32_t last_id;
    enum method notice; // The one that the listener is hearing of.
    client_listener *listener;
    void *context;
    struct welcome welcome;
    char release[64], map_path[TEXT_BYTES_LIMIT + 1];
};

// Gives up the connection for the cause in `error`. Always false.
static bool lose(struct client *client, const struct error *error) {
    client->loss = *error;
    socket_close(client->socket);
    client->socket = NULL;
    return false;
}

static bool time_out(struct client *client, struct error *error) {
    error_set(error, "the daemon did not answer within %g s", client->timeout);
    return lose(client, error);
}

static bool receive(struct client *client, struct error *error) {
    void *room = decoder_room(client->decoder, RECEIVE_BYTES);
    size_t size;
    if (!room)
        error_set(error, "out of memory");
    if (!room || socket_receive(client->socket, room, RECEIVE_BYTES, &size, error) == SOCKET_FAILED)
        return lose(client, error);
    decoder_received(client->decoder, size);
    return true;
}

static bool read_record(struct client *client, const struct schema *schema, void *record,
                        struct error *error) {
    if (decoder_read(client->decoder, schema, record, error) != DECODE_BAD)
        return true;
    error_set(error, "the daemon sent a bad message: %s", error->text);
    return lose(client, error);
}

// Puts the reason of the current message's `failure` in `error`. Always false.
static bool read_failure(struct client *client, struct error *error) {
    struct failure failure;
    if (read_record(client, failure_schema(), &failure, error))
        text_escape(error->text, sizeof error->text, failure.reason);
    return false;
}

enum arrival { ARRIVED_NOTHING, ARRIVED_NOTICE, ARRIVED_RESPONSE, ARRIVED_END };

// Takes one message of those that have been received.
static enum arrival take_message(struct client *client, struct message *message, struct error *error) {
    enum decode_status status = decoder_next(client->decoder, message, error);
    if (status == DECODE_MORE)
        return ARRIVED_NOTHING;
    if (status != DECODE_OK) {
        error_set(error, "what answers there is not an a3d daemon: %s", error->text);
        lose(client, error);
    } else if (message->kind == MESSAGE_RESPONSE) {
        return ARRIVED_RESPONSE;
    } else if (message->method == METHOD_GOODBYE) {
        read_failure(client, error);
        lose(client, error);
    } else if (client->listener && message->method != METHOD_UNKNOWN) {
        client->notice = message->method;
        client->listener(client->context, client, message->method);
    }
    if (client->socket)
        return ARRIVED_NOTICE;
    *error = client->loss;
    return ARRIVED_END;
}

// Keeps receiving meanwhile, because the daemon stops reading from a peer that does not read.
static bool send_output(struct client *client, double deadline, struct error *error) {
    for (size_t sent = 0; sent < client->output.count;) {
        size_t done;
        enum socket_status status = socket_send(client->socket, client->output.items + sent,
                                                client->output.count - sent, &done, error);
        sent += done;
        if (status == SOCKET_FAILED)
            return lose(client, error);
        if (status == SOCKET_OK)
            continue;
        unsigned ready = socket_wait(client->socket, SOCKET_READABLE | SOCKET_WRITABLE, deadline);
        if (!ready)
            return time_out(client, error);
        if (ready & SOCKET_READABLE && !receive(client, error))
            return false;
    }
    return true;
}

static bool begin_message(struct client *client, struct error *error) {
    client->output.count = 0;
    return client->socket || fail(error, "%s", client->loss.text);
}

bool client_notify(struct client *client, enum method method, const void *params, struct error *error) {
    if (!begin_message(client, error))
        return false;
    if (!encode_notice(&client->output, method, params))
        return fail(error, "the message is too large");
    return send_output(client, system_now() + client->timeout, error);
}

static bool await_response(struct client *client, struct message *message, double deadline,
                           struct error *error) {
    for (;;) {
        enum arrival arrival = take_message(client, message, error);
        if (arrival == ARRIVED_END)
            return false;
        if (arrival == ARRIVED_RESPONSE && message->id == client->last_id)
            return true;
        if (arrival != ARRIVED_NOTHING)
            continue;
        if (!socket_wait(client->socket, SOCKET_READABLE, deadline) ||
            system_now() > deadline + client->timeout)
            return time_out(client, error);
        if (!receive(client, error))
            return false;
    }
}

bool client_call(struct client *client, enum method method, const void *params, void *result,
                 struct error *error) {
    if (!begin_message(client, error))
        return false;
    if (!encode_request(&client->output, ++client->last_id, method, params))
        return fail(error, "the request is too large");
    double deadline = system_now() + client->timeout;
    struct message message;
    if (!send_output(client, deadline, error) || !await_response(client, &message, deadline, error))
        return false;
    if (message.failed)
        return read_failure(client, error);
    return !result || read_record(client, method_info(method)->result(), result, error);
}

bool client_poll(struct client *client, double seconds, struct error *error) {
    if (!begin_message(client, error))
        return false;
    double deadline = system_now() + seconds;
    for (bool heard = false;;) {
        struct message message;
        enum arrival arrival = take_message(client, &message, error);
        if (arrival == ARRIVED_END)
            return false;
        if (arrival != ARRIVED_NOTHING)
            heard = true;
        else if (heard || !socket_wait(client->socket, SOCKET_READABLE, deadline))
            return true;
        else if (!receive(client, error))
            return false;
    }
}

bool client_read(struct client *client, void *params, struct error *error) {
    return read_record(client, method_info(client->notice)->params(), params, error);
}

static bool open_socket(struct client *client, const struct address *address, struct error *error) {
    struct route route;
    if (!socket_resolve(&route, address, error))
        return false;
    for (unsigned attempt = 0; attempt < route.count; attempt++) {
        client->socket = socket_connect(&route, attempt, error);
        if (!client->socket)
            continue;
        if (!socket_wait(client->socket, SOCKET_WRITABLE, system_now() + client->timeout))
            time_out(client, error);
        else if (socket_connected(client->socket, error) == SOCKET_OK)
            return true;
        else
            lose(client, error);
    }
    return false;
}

static bool greet(struct client *client, struct hello hello, struct error *error) {
    struct welcome *welcome = &client->welcome;
    if (hello.version == 0)
        hello.version = PROTOCOL_VERSION;
    if (!client_call(client, METHOD_HELLO, &hello, welcome, error))
        return false;
    text_copy(client->release, sizeof client->release, welcome->release);
    text_copy(client->map_path, sizeof client->map_path, welcome->map_path);
    welcome->release = client->release;
    welcome->map_path = client->map_path;
    return true;
}

struct client *client_connect(const char *address, struct hello hello, double timeout, struct error *error) {
    struct address parsed;
    if (!address_parse(&parsed, address, error))
        return NULL;
    struct client *client = calloc(1, sizeof *client);
    if (client) {
        client->timeout = timeout;
        client->decoder = decoder_create();
    }
    if (!client || !client->decoder)
        error_set(error, "out of memory");
    else if (open_socket(client, &parsed, error) && greet(client, hello, error))
        return client;
    client_close(client);
    char shown[sizeof parsed.text];
    error_set(error, "cannot connect to %s: %s", text_escape(shown, sizeof shown, address), error->text);
    return NULL;
}

void client_close(struct client *client) {
    if (!client)
        return;
    socket_close(client->socket);
    if (client->decoder)
        decoder_destroy(client->decoder);
    array_free(&client->output);
    free(client);
}

const struct welcome *client_welcome(const struct client *client) {
    return &client->welcome;
}

void client_set_timeout(struct client *client, double seconds) {
    client->timeout = seconds;
}

void client_listen(struct client *client, client_listener *listener, void *context) {
    client->listener = listener;
    client->context = context;
}

bool client_is_connected(const struct client *client) {
    return client->socket != NULL;
}
