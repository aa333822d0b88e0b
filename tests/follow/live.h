// The real component and a real daemon, in real time, with a floor at z = 0.
#pragma once

#include "tests/host/host.h"

struct live {
    struct host *host;
    struct host_script *script;
};

// `space` may be NULL. Only the server that is given `floor` makes one.
struct live live_start(const struct host_daemon *daemon, const char *space, int max_updates, bool floor);

// The same with `objects` at "nearby".
struct live live_start_nearby(const struct host_daemon *daemon, const char *space, bool floor);

int live_box(struct live live, double size, vec3 position, vec3 velocity);

// Whether the body sleeps, and a player sees its object within a millimetre and a tenth of a degree of it.
bool live_shows_at_rest(struct live live, int id);

int live_updates(struct live live);
