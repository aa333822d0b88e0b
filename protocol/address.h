// Where a daemon listens: `unix:PATH` or `tcp:HOST:PORT`, with an IPv6 host in brackets.
#pragma once

#include "common/error.h"

#include <stdint.h>

// A private daemon's, in the server's folder; and that of a daemon under systemd.
#define ADDRESS_PRIVATE "unix:a3d.sock"
#define ADDRESS_SYSTEM "unix:/run/a3d/a3d.sock"

enum address_kind { ADDRESS_UNIX, ADDRESS_TCP };

struct address {
    enum address_kind kind;
    char text[288];  // As it was given, for messages.
    char place[256]; // The path, or the host without brackets.
    uint16_t port;   // 0 lets a listener take any that is free.
};

// Touches neither the disk nor the network.
bool address_parse(struct address *address, const char *text, struct error *error);
