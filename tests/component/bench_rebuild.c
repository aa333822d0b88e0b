// The longest tick of a server that rebuilds a large space, or takes one in. Its script casts a ray and asks
// the daemon a question in every tick.
#include "tests/component/ledger.h"
#include "tests/support/bench.h"
#include "tests/support/check.h"
#include "tests/support/scratch.h"

#include <sys/resource.h>

enum { TIMEOUT_MS = 100, WORLDS = 10, SHARD_BODIES = 131072 };

// For this process and for each daemon.
#define MEMORY_CAP ((rlim_t)3 << 30)

static struct shard join(const struct host_daemon *daemon, int start_wait) {
    struct host *host = host_create(&(struct host_options){.daemon = daemon, .space = "pitch"});
    host_set_int(host, "3dandreas.timeout", TIMEOUT_MS);
    host_set_int(host, "3dandreas.start_wait", start_wait);
    return shard_start(host);
}

static bool answers(struct shard shard) {
    probe_down(shard, -500, -500, ANY);
    return !CALL(shard.script, "A3D_DidQueryFail");
}

// From when it is not connected until it has been for half a second.
static void time_catching_up(struct shard shard, const char *what) {
    double start = system_now(), cpu = bench_thread_time(), connected_at = INFINITY;
    double longest = 0, most_cpu = 0;
    while (system_now() < connected_at + 0.5) {
        CHECK(system_now() < start + PATIENCE);
        system_sleep(0.005);
        double before = system_now(), cpu_before = bench_thread_time();
        CALL(shard.script, "A3D_IsLineOfSight", v3(0, 0, 50), v3(0, 0, -50));
        bool answered = answers(shard);
        host_tick(shard.host);
        host_events(shard.host)->count = 0;
        longest = max_of(longest, system_now() - before);
        most_cpu = max_of(most_cpu, bench_thread_time() - cpu_before);
        connected_at = answered ? min_of(connected_at, system_now()) : INFINITY;
    }
    char name[128];
    snprintf(name, sizeof name, "%s: longest server tick", what);
    bench_row(name, longest * 1000, "ms", BENCH_AT_MOST, TIMEOUT_MS + 10,
              "%.2f s until queries were answered, with %.2f s of the server's thread and at most %.0f ms in "
              "a tick",
              connected_at - start, bench_thread_time() - cpu, most_cpu * 1000);
}

static void restart(struct host_daemon *daemon, struct shard shard) {
    CHECK(HOST_WAIT(answers(shard), PATIENCE));
    host_run(1.2);
    host_daemon_kill(daemon);
    CHECK(HOST_WAIT(!is_connected(shard), PATIENCE));
    host_daemon_start(daemon);
}

static void try_removals(int cubes, const char *what) {
    struct host_daemon *daemon =
        host_daemon_create(&(struct host_daemon_options){.database = save_cubes(cubes)});
    struct shard shard = join(daemon, 10000);
    for (int world = 0; world < WORLDS; world++) {
        for (int cube = 0; cube < cubes; cube++)
            while (change_cube(shard, cube, world, true), CALL(shard.script, "A3D_DidQueryFail"))
                host_tick_all(); // Too many wait for a daemon that is late.
        host_run(0.2);
        CHECK(HOST_WAIT(answers(shard), PATIENCE));
    }
    restart(daemon, shard);
    time_catching_up(shard, what);
    for (int cube = 0; cube < cubes; cube++)
        for (int world = 0; world <= WORLDS; world++)
            CHECK(cube_stands(shard, cube, world, false) == (world == WORLDS));
    host_destroy(shard.host);
    host_daemon_destroy(daemon);
}

static void add_statics(struct shard shard, int first) {
    for (int i = 0; i < SHARD_BODIES - 1; i++) {
        CHECK(CALL(shard.script, "A3D_CreateStaticBox", v3_splat(1), cube_centre(first + i), v3_splat(0), ANY,
                   ANY) != NO_ID);
        if (i % 1000 == 0)
            host_tick_all();
    }
    CHECK(HOST_WAIT(answers(shard), PATIENCE));
}

static void try_joining(const struct host_daemon *daemon, int bodies, const char *what) {
    struct shard late = join(daemon, 0);
    time_catching_up(late, what);
    CHECK(is_valid(late, bodies - 1));
    host_destroy(late.host);
}

static void try_bodies(void) {
    struct host_daemon *daemon = host_daemon_create(&(struct host_daemon_options){.database = save_cubes(1)});
    struct shard shard = join(daemon, 10000);
    add_statics(shard, 0);
    CALL(shard.script, "A3D_IsLineOfSight", v3(0, 0, 50), v3(0, 0, -50));
    restart(daemon, shard);
    time_catching_up(shard, "Rebuilding 131,071 statics");
    CHECK(is_valid(shard, SHARD_BODIES - 2));
    try_joining(daemon, SHARD_BODIES - 1, "Joining a space of 131,071 statics");
    struct shard second = join(daemon, 60000);
    add_statics(second, SHARD_BODIES);
    try_joining(daemon, 2 * SHARD_BODIES - 2, "Joining a space of 262,142 statics");
    host_destroy(second.host);
    host_destroy(shard.host);
    host_daemon_destroy(daemon);
}

int main(void) {
    CHECK(setrlimit(RLIMIT_AS, &(struct rlimit){MEMORY_CAP, MEMORY_CAP}) == 0);
    try_removals(5000, "Rebuilding 50,000 removals in ten worlds");
    try_removals(50000, "Rebuilding 500,000 removals in ten worlds");
    try_bodies();
    scratch_remove();
    return 0;
}
