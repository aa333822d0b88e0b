// A busy town square for two stand-in servers in one space: bodies that are kicked about, players and cars.
#pragma once

#include "common/random.h"
#include "tests/host/host.h"

enum { SQUARE_SERVERS = 2, SQUARE_WALKERS = 8 };

struct square {
    struct host_daemon *daemon;
    struct square_server {
        struct host *host;
        struct host_script *script;
        ARRAY(int) bodies;
        struct host_entity *walkers[SQUARE_WALKERS];
    } servers[SQUARE_SERVERS];
    vec3 centre; // Of its floor.
    double reach;
    struct random dice;
    double kicks_due, last_run;
};

// `map` is a path, or NULL.
struct square *square_open(const char *map, vec3 centre, int bodies);
void square_close(struct square *square);

// Runs the servers for that long, and kicks so many bodies a second.
void square_run(struct square *square, double seconds, double kicks);
