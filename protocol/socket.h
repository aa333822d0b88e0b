// A client's end of a connection. Only socket_resolve and socket_wait can block; nothing here aborts or
// raises a signal, and no child process inherits a socket. On Windows, `unix:` means a named pipe.
#pragma once

#include "protocol/address.h"

enum { SOCKET_TARGETS_LIMIT = 4 };

// An address, looked up. A value that can be kept and used again.
struct route {
    struct address address;
    char local_name[256]; // For `unix:`: the path, or the name of the pipe that stands for it.
    unsigned count;       // At least 1.
    struct {
        _Alignas(8) unsigned char bytes[128]; // A struct sockaddr. Unused for a pipe.
        unsigned size;
    } targets[SOCKET_TARGETS_LIMIT];
};

// Blocks only to look up a host's name. Refuses a path that is too long for a socket, and says what to do.
bool socket_resolve(struct route *route, const struct address *address, struct error *error);

struct socket;

enum socket_status {
    SOCKET_OK,
    SOCKET_AGAIN,  // Not now; see socket_wait.
    SOCKET_FAILED, // The error says why, without naming the address. The end of the stream is one cause.
};

// Starts to connect, to target `attempt` modulo their count. NULL if that fails at once.
struct socket *socket_connect(const struct route *route, unsigned attempt, struct error *error);

// Whether it has connected. It is writable once this would not say SOCKET_AGAIN.
enum socket_status socket_connected(struct socket *socket, struct error *error);

// With SOCKET_OK, `*done` is at least 1; else it is 0. `size` must not be 0.
enum socket_status socket_send(struct socket *socket, const void *data, size_t size, size_t *done,
                               struct error *error);
enum socket_status socket_receive(struct socket *socket, void *data, size_t size, size_t *done,
                                  struct error *error);

// The latest descriptor that came with the bytes on a Unix socket, or -1. It is closed with the socket.
int socket_passed_descriptor(const struct socket *socket);

enum { SOCKET_READABLE = 1, SOCKET_WRITABLE = 2 };

// Returns those of `wanted` that hold, or 0 once system_now() reaches `deadline`, which may be INFINITY.
// Both hold for a broken connection. Signals do not end the wait.
unsigned socket_wait(struct socket *socket, unsigned wanted, double deadline);

// Takes NULL.
void socket_close(struct socket *socket);
