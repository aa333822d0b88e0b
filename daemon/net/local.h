// What differs between systems in listening: Unix sockets or named pipes, and sockets that are inherited.
#pragma once

#include "daemon/settings/settings.h"
#include "protocol/socket.h"

#include <uv.h>

// The file of a Unix socket.
struct socket_file {
    bool made; // By this process, which removes it.
    uint64_t device, inode;
    uint32_t owner;
};

// Makes `pipe` ready for uv_listen. It takes over the socket of a daemon that is dead, and nothing else.
// The error says what to do.
bool local_bind(uv_pipe_t *pipe, const struct route *route, const struct listen_setting *setting,
                struct socket_file *file, struct error *error);

// Leaves alone a file that has been replaced meanwhile.
void local_unbind(const char *path, const struct socket_file *file);

// Describes the peer in `origin`. True if it is the socket's owner, the daemon's user or the superuser.
bool local_identify(const uv_pipe_t *peer, const struct socket_file *file, char *origin, size_t size);

// Sends what the socket takes at once, with the descriptor. Returns how many bytes; for 0, nothing was
// passed.
size_t local_send_descriptor(const uv_pipe_t *peer, const void *data, size_t size, int descriptor);

// How many listening sockets a service manager has handed over.
unsigned inherited_count(void);

// Initialises `socket` with one of them, and says where it listens. On failure it is not initialised.
bool inherited_open(uv_loop_t *loop, unsigned index, union uv_any_handle *socket, struct address *address,
                    struct socket_file *file, struct error *error);
