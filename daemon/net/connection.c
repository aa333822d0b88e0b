#include "daemon/net/connection.h"

#include "daemon/net/local.h"
#include "daemon/system/process.h"
#include "daemon/system/timer.h"

#include <stdarg.h>
#include <string.h>

// A connection begins no further message after this long, until the others have had their turn.
#define TURN_SECONDS 0.0005

// One whose turn takes longer than this is greedy. The loop serves one greedy connection each time round,
// so that steps and other peers wait for one long message at most, however many peers flood.
#define GREEDY_SECONDS 0.001

// Closing a socket that has unread input can discard its output, so it stays open this long for the
// peer to read the `goodbye`.
#define LINGER_SECONDS 1.0

// Input that waits for a quota waits at least this long, so that it is then taken in bulk.
#define THROTTLE_SECONDS 0.01

// A peer that has been quiet may use this many seconds' worth of its quotas at once.
#define QUOTA_BURST_SECONDS 1.0

enum { READ_BYTES = 64 << 10, KEPT_OUTPUT_BYTES = 128 << 10, LINGERING_LIMIT = 256 };

struct connection_label connection_label(const struct connection *connection) {
    struct connection_label label;
    if (connection->role == ROLE_STRANGER)
        snprintf(label.text, sizeof label.text, "a peer (%s)", connection->origin);
    else
        snprintf(label.text, sizeof label.text, "%s \"%s\" (%s)",
                 choice_label(role_choice(), connection->role), connection->name.text, connection->origin);
    return label;
}

size_t connection_backlog(const struct connection *connection) {
    return connection->output.count + connection->writing.count;
}

bool connection_is_full(const struct connection *connection) {
    return connection_backlog(connection) >= BACKLOG_BYTES_LIMIT;
}

static void on_handle_closed(uv_handle_t *handle) {
    struct connection *connection = handle->data;
    if (--connection->open_handles > 0)
        return;
    decoder_destroy(connection->decoder);
    array_free(&connection->output);
    array_free(&connection->writing);
    free(connection);
}

static void close_handles(struct connection *connection) {
    if (connection->state == CONNECTION_CLOSED)
        return;
    connection->network->lingering -= connection->state == CONNECTION_LINGERING;
    connection->state = CONNECTION_CLOSED;
    uv_close(&connection->socket.handle, on_handle_closed);
    uv_close((uv_handle_t *)&connection->timer, on_handle_closed);
}

void connection_end(struct connection *connection) {
    if (!connection_is_open(connection))
        return;
    connection->state = CONNECTION_ENDING;
    connection_wake(connection);
}

static void lose_peer(struct connection *connection, int status) {
    connection->peer_gone = true;
    if (connection->state == CONNECTION_LINGERING)
        close_handles(connection);
    if (!connection_is_open(connection))
        return;
    log_line(connection->role == ROLE_SHARD ? LOG_LEVEL_INFO : LOG_LEVEL_DEBUG, "%s has disconnected%s%s",
             connection_label(connection).text, status == UV_EOF ? "" : ": ",
             status == UV_EOF ? "" : uv_strerror(status));
    connection_end(connection);
}

// What the peer sent before it closed still counts, such as a `leave`. The end of its input follows.
static void lose_output(struct connection *connection) {
    connection->peer_gone = true;
    array_free(&connection->output);
    array_free(&connection->writing);
    if (connection->state == CONNECTION_LINGERING)
        close_handles(connection);
    else if (connection_is_open(connection))
        connection_wake(connection);
}

static void empty_buffer(byte_buffer *buffer) {
    if (buffer->capacity > KEPT_OUTPUT_BYTES && buffer->count < buffer->capacity / 8)
        array_free(buffer);
    buffer->count = 0;
}

static void on_shut_down(uv_shutdown_t *request, int status) {
    (void)status;
    free(request);
}

static void end_output_if_sent(struct connection *connection) {
    if (connection->state != CONNECTION_LINGERING || connection_backlog(connection) > 0)
        return;
    uv_shutdown_t *request = allocate(1, sizeof *request);
    if (uv_shutdown(request, &connection->socket.stream, on_shut_down) < 0)
        free(request);
}

static void on_written(uv_write_t *write, int status) {
    struct connection *connection = write->handle->data;
    bool was_full = connection_is_full(connection);
    empty_buffer(&connection->writing);
    if (status < 0) {
        lose_output(connection);
        return;
    }
    connection_flush(connection);
    end_output_if_sent(connection);
    if (!connection_is_open(connection))
        return;
    connection_wake(connection);
    if (was_full && !connection_is_full(connection))
        connection->network->callbacks->drained(connection);
}

void connection_flush(struct connection *connection) {
    byte_buffer *output = &connection->output;
    if (connection->peer_gone)
        output->count = 0;
    if (connection->in_turn || connection->writing.count > 0 || output->count == 0 ||
        connection->state == CONNECTION_CLOSED)
        return;
    connection->network->traffic.bytes_sent += output->count;
    uv_buf_t rest = uv_buf_init((char *)output->items, output->count);
    int status = uv_try_write(&connection->socket.stream, &rest, 1);
    if (status == (int)output->count) {
        empty_buffer(output);
        return;
    }
    if (status > 0)
        rest = uv_buf_init(rest.base + status, rest.len - status);
    if (status >= 0 || status == UV_EAGAIN) {
        byte_buffer spare = connection->writing;
        connection->writing = *output;
        *output = spare;
        status = uv_write(&connection->write, &connection->socket.stream, &rest, 1, on_written);
    }
    if (status < 0)
        lose_output(connection);
}

void connection_pass_descriptor(struct connection *connection, int descriptor) {
    byte_buffer *output = &connection->output;
    if (connection->socket.handle.type != UV_NAMED_PIPE || connection->writing.count > 0 ||
        output->count == 0)
        return;
    size_t sent = local_send_descriptor(&connection->socket.pipe, output->items, output->count, descriptor);
    connection->network->traffic.bytes_sent += sent;
    output->count -= sent;
    memmove(output->items, output->items + sent, output->count);
}

bool connection_notify(struct connection *connection, enum method method, const void *params) {
    if (!connection_is_open(connection))
        return true;
    if (!encode_notice(&connection->output, method, params))
        return false;
    connection_flush(connection);
    return true;
}

void connection_dismiss(struct connection *connection, enum failure_code code, const char *format, ...) {
    if (!connection_is_open(connection))
        return;
    struct error reason;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(reason.text, sizeof reason.text, format, arguments);
    va_end(arguments);
    struct network *network = connection->network;
    network->traffic.denials += code == FAILURE_DENIED;
    network->traffic.malformed += code == FAILURE_MALFORMED;
    log_line(network->stopping || code == FAILURE_NOT_FOUND ? LOG_LEVEL_DEBUG : LOG_LEVEL_WARNING,
             "disconnecting %s: %s", connection_label(connection).text, reason.text);
    connection_notify(connection, METHOD_GOODBYE, &(struct failure){code, reason.text});
    connection_end(connection);
}

static void on_read(uv_stream_t *stream, ssize_t size, const uv_buf_t *buffer);

static void on_allocate(uv_handle_t *handle, size_t suggested, uv_buf_t *buffer) {
    (void)suggested;
    struct connection *connection = handle->data;
    size_t size = connection->role == ROLE_STRANGER ? GREETING_BYTES_LIMIT : READ_BYTES;
    *buffer = uv_buf_init(decoder_room(connection->decoder, size), size);
}

static void set_reading(struct connection *connection, bool reading) {
    if (reading == connection->reading)
        return;
    connection->reading = reading;
    int status = reading ? uv_read_start(&connection->socket.stream, on_allocate, on_read)
                         : uv_read_stop(&connection->socket.stream);
    if (status < 0)
        lose_peer(connection, status);
}

static void on_timer(uv_timer_t *timer) {
    struct connection *connection = timer->data;
    if (connection->state == CONNECTION_LINGERING)
        close_handles(connection);
    else if (connection->role == ROLE_STRANGER)
        connection_dismiss(connection, FAILURE_LIMIT, "no `hello` came within %g s",
                           connection->network->settings->limits.greeting_timeout);
    else
        connection_wake(connection);
}

void connection_wake_at(struct connection *connection, double when) {
    uv_timer_t *timer = &connection->timer;
    if (connection->role != ROLE_STRANGER && connection_is_open(connection) &&
        (!uv_is_active((uv_handle_t *)timer) ||
         system_now() + (double)uv_timer_get_due_in(timer) / 1000 > when))
        timer_set(timer, on_timer, fmax(when, system_now() + TIMER_SLACK));
}

// A token bucket, kept as the time at which it stops being empty.
static double charge(double until, double now, size_t count, uint32_t rate) {
    return fmax(until, now - QUOTA_BURST_SECONDS) + (double)count / rate;
}

void connection_charge(struct connection *connection, double now, size_t messages, size_t commands) {
    const struct limits *limits = &connection->network->settings->limits;
    connection->network->traffic.messages += messages;
    connection->messages_until = charge(connection->messages_until, now, messages, limits->message_rate);
    connection->commands_until = charge(connection->commands_until, now, commands, limits->command_rate);
}

// Whether its input must wait. If so, something will wake it.
static bool must_wait(struct connection *connection, double now, double deadline) {
    if (connection_is_full(connection)) {
        // Unless the socket takes it all at once, the end of the write wakes it.
        if (connection->writing.count == 0)
            connection_wake(connection);
        return true;
    }
    if (connection->network->callbacks->is_blocked(connection))
        return true;
    double until = fmax(connection->messages_until, connection->commands_until);
    if (until > now && connection->role != ROLE_STRANGER) {
        connection_wake_at(connection, until + THROTTLE_SECONDS);
        return true;
    }
    if (now > deadline)
        connection_wake(connection);
    return now > deadline;
}

// Returns whether it has run out of input.
static bool take_input(struct connection *connection) {
    double start = system_now(), now = start, deadline = start + TURN_SECONDS;
    bool starved = false;
    connection->in_turn = true;
    while (connection_is_open(connection) && !starved && !must_wait(connection, now, deadline)) {
        starved = !connection->network->callbacks->take_message(connection);
        now = system_now();
        if (!starved)
            connection->greedy = now - start > GREEDY_SECONDS;
    }
    connection->in_turn = false;
    connection_flush(connection);
    return starved;
}

static void on_read(uv_stream_t *stream, ssize_t size, const uv_buf_t *buffer) {
    struct connection *connection = stream->data;
    if (size < 0) {
        lose_peer(connection, (int)size);
        return;
    }
    if (size == 0 || !connection_is_open(connection))
        return;
    decoder_received(connection->decoder, size);
    connection->network->traffic.bytes_received += size;
    bool greedy = connection->greedy, starved = !greedy && take_input(connection);
    // After a full buffer libuv would read on at once, ahead of the other connections.
    if (greedy || (starved && (size_t)size == buffer->len))
        connection_wake(connection);
    if (!starved || (size_t)size == buffer->len)
        set_reading(connection, false);
}

static void release(struct connection *connection) {
    struct network *network = connection->network;
    network->callbacks->ended(connection);
    array_drop(&network->connections, connection);
    if (connection->peer_gone || network->stopping || network->lingering >= LINGERING_LIMIT) {
        close_handles(connection);
        return;
    }
    connection->state = CONNECTION_LINGERING;
    network->lingering++;
    decoder_reset(connection->decoder);
    timer_set(&connection->timer, on_timer, system_now() + LINGER_SECONDS);
    end_output_if_sent(connection);
    set_reading(connection, true);
}

static void give_turn(struct connection *connection) {
    connection->wants_turn = false;
    if (connection_is_open(connection))
        set_reading(connection, take_input(connection));
    connection->network->callbacks->turn_ending(connection);
    if (!connection_is_open(connection))
        release(connection);
}

static void on_turns(uv_idle_t *turns) {
    struct network *network = turns->data;
    uv_idle_stop(turns);
    struct connection *next_greedy = NULL;
    for (size_t index = 0; index < network->connections.count;) {
        struct connection *connection = network->connections.items[index];
        size_t count = network->connections.count;
        if (connection->wants_turn && connection->greedy) {
            if (next_greedy)
                uv_idle_start(turns, on_turns);
            if (!next_greedy || connection->served < next_greedy->served)
                next_greedy = connection;
        } else if (connection->wants_turn) {
            give_turn(connection);
        }
        index += network->connections.count == count;
    }
    if (next_greedy) {
        next_greedy->served = system_now();
        give_turn(next_greedy);
    }
}

void connection_wake(struct connection *connection) {
    connection->wants_turn = true;
    uv_idle_start(&connection->network->turns, on_turns);
}

struct connection *connection_create(struct network *network, enum address_kind kind) {
    struct connection *connection = network->callbacks->allocate(network->context);
    connection->network = network;
    connection->id = ++network->traffic.connections;
    connection->opened = system_now();
    connection->messages_until = connection->commands_until = -INFINITY;
    connection->decoder = decoder_create();
    if (!connection->decoder)
        out_of_memory();
    decoder_set_limit(connection->decoder, GREETING_BYTES_LIMIT);
    if (kind == ADDRESS_TCP)
        uv_tcp_init(network->loop, &connection->socket.tcp);
    else
        uv_pipe_init(network->loop, &connection->socket.pipe, false);
    connection->socket.handle.data = connection;
    timer_init(network->loop, &connection->timer, connection);
    connection->open_handles = 2;
    array_push(&network->connections, connection);
    return connection;
}

static void limit_strangers(struct network *network) {
    size_t count = 0;
    for (size_t index = network->connections.count; index-- > 0;) {
        struct connection *connection = network->connections.items[index];
        if (connection->role == ROLE_STRANGER && connection_is_open(connection) && ++count > STRANGERS_LIMIT)
            connection_dismiss(connection, FAILURE_LIMIT, "more than %d peers have not greeted",
                               STRANGERS_LIMIT);
    }
}

void connection_start(struct connection *connection) {
    timer_set(&connection->timer, on_timer,
              connection->opened + connection->network->settings->limits.greeting_timeout);
    limit_strangers(connection->network);
    set_reading(connection, true);
    // With none to spare, libuv would close further connections without a word.
    unsigned long limit = process_descriptors_used_up();
    if (limit > 0)
        connection_dismiss(connection, FAILURE_LIMIT,
                           "the daemon has run out of file descriptors; raise its limit of %lu, with `ulimit "
                           "-n` or LimitNOFILE",
                           limit);
}

void network_open(struct network *network) {
    uv_idle_init(network->loop, &network->turns);
    network->turns.data = network;
}

void network_close(struct network *network) {
    uv_close((uv_handle_t *)&network->turns, NULL);
    array_free(&network->connections);
}
