#include "client-component/link/wire.h"

#include "client-component/link/lookup.h"
#include "client-component/mirror/pose_cache.h"

#include <string.h>

enum { READ_SIZE = 1 << 17 };

static struct {
    unsigned attempts;
    struct socket *socket;
    struct decoder *decoder;
    byte_buffer output;
    size_t sent;
} wire;

bool wire_start(const char *address, struct error *error) {
    if (!lookup_start(address, error))
        return false;
    wire.decoder = decoder_create();
    if (!wire.decoder)
        return fail(error, "the server is out of memory");
    decoder_set_row_hook(wire.decoder, (struct row_hook){motion_schema(), pose_cache_put});
    return true;
}

void wire_stop(void) {
    wire_close();
    lookup_stop();
    if (wire.decoder)
        decoder_destroy(wire.decoder);
    memset(&wire, 0, sizeof wire);
}

enum socket_status wire_connect(double now, struct error *error) {
    if (!wire.socket) {
        const struct route *route;
        enum socket_status status = lookup_route(now, &route, error);
        if (status != SOCKET_OK)
            return status;
        decoder_reset(wire.decoder);
        wire.socket = socket_connect(route, wire.attempts++, error);
    }
    return wire.socket ? socket_connected(wire.socket, error) : SOCKET_FAILED;
}

void wire_close(void) {
    socket_close(wire.socket);
    wire.socket = NULL;
    array_free(&wire.output);
    wire.sent = 0;
}

byte_buffer *wire_output(void) {
    return &wire.output;
}

size_t wire_unsent(void) {
    return wire.output.count - wire.sent;
}

enum socket_status wire_send(struct error *error) {
    if (wire_unsent() == 0)
        return SOCKET_AGAIN;
    size_t done;
    enum socket_status status =
        socket_send(wire.socket, wire.output.items + wire.sent, wire_unsent(), &done, error);
    wire.sent += done;
    if (wire.sent >= wire_unsent()) {
        memmove(wire.output.items, wire.output.items + wire.sent, wire_unsent());
        wire.output.count -= wire.sent;
        wire.sent = 0;
    }
    return status;
}

enum socket_status wire_receive(bool *more, struct error *error) {
    void *room = decoder_room(wire.decoder, READ_SIZE);
    if (!room) {
        error_set(error, "the server is out of memory");
        return SOCKET_FAILED;
    }
    size_t done;
    enum socket_status status = socket_receive(wire.socket, room, READ_SIZE, &done, error);
    decoder_received(wire.decoder, done);
    *more = done >= READ_SIZE / 8;
    return status;
}

struct decoder *wire_decoder(void) {
    return wire.decoder;
}

int wire_passed_descriptor(void) {
    return socket_passed_descriptor(wire.socket);
}

void wire_wait(double deadline) {
    socket_wait(wire.socket, SOCKET_READABLE | (wire_unsent() > 0 ? SOCKET_WRITABLE : 0), deadline);
}
