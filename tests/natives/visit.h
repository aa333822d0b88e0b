// A server on the map of tests/query/town.h, with a daemon of its own, and short ways to ask it things.
#pragma once

#include "tests/component/shard.h"
#include "tests/query/town.h"
#include "tests/support/check.h"

// What outputs hold before a call, and still hold after one that fails.
enum { UNTOUCHED = -777 };

struct visit {
    struct host_daemon *daemon;
    struct host *host;
    struct host_script *script;
};

enum map_access {
    MAP_AT_HAND,   // The daemon passes it over its Unix socket.
    MAP_ELSEWHERE, // Over TCP, with no file at the daemon's path, as when that is on another machine.
    MAP_BY_PATH,   // Over TCP, so the component reads the file.
};

// Takes the map. `space` may be NULL.
struct visit visit_open(struct map *map, enum map_access access, const char *space);
void visit_close(struct visit visit);

// Another server in a space of that daemon.
struct visit visit_join(struct visit first, const char *space);

// Kills the daemon and waits until the component knows; starts it and waits until it is connected.
void visit_lose_daemon(struct visit visit);
void visit_regain_daemon(struct visit visit);

// Runs the body once with each kind of access.
#define TEST_BOTH_WAYS(name)                                                      \
    static void both_ways_##name(struct visit visit, struct host_script *script); \
    TEST(name) {                                                                  \
        visit_both_ways(both_ways_##name);                                        \
    }                                                                             \
    static void both_ways_##name(__attribute__((unused)) struct visit visit, struct host_script *script)
void visit_both_ways(void (*run)(struct visit visit, struct host_script *script));

struct answer {
    bool hit;
    vec3 point, normal;
    int type, id, material;
};

struct answer untouched_answer(void);

// A3D_RayCastNormal.
struct answer ray_in(struct host_script *script, vec3 from, vec3 to, int world, int flags, int interior);

// From z = 50 to -50, against all but water. The height of the hit, or UNTOUCHED.
double top_at(struct host_script *script, double x, double y, int world);

struct ray_stats {
    int local, remote;
};
struct ray_stats ray_stats(struct host_script *script);
