// A process between a server and its daemon that passes the bytes on in pieces, and cuts each connection.
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

struct relay_plan {
    uint64_t seed;
    size_t longest_piece;
    // Connection n, from 0, is cut once `first_cut + n * stride` bytes have gone to the daemon, if n is even,
    // or come from it. After `cuts` connections, the next is left whole.
    size_t first_cut, stride;
    int cuts;
    double delay; // Seconds that it holds each piece from the daemon.
};

// Listens on the Unix socket at `path`, and connects to the one at `target`.
pid_t relay_start(const char *path, const char *target, struct relay_plan plan);
void relay_stop(pid_t relay);
