// What a query costs when it crosses the socket.
#include "common/random.h"
#include "common/system.h"
#include "tests/daemon/bench_shard.h"
#include "tests/daemon/echo.h"
#include "tests/map/fixtures.h"
#include "tests/support/bench.h"
#include "tests/support/scratch.h"

#include <sys/wait.h>

enum { ROUNDS = 15, RATE = 60 };

// Straight down into the scene's bodies.
static double time_ray(struct bench_shard *shard, struct random *random) {
    float x = (float)random_between(random, -10, 10), y = (float)random_between(random, -10, 10);
    struct ray_query query = {v3(x, y, 15), v3(x, y, -5), {-1, -1, COLLIDE_ALL}};
    struct hit hit;
    struct error error = {"a ray missed even the floor"};
    double start = system_now();
    fixture_require(client_call(shard->client, METHOD_RAY, &query, &hit, &error) && hit.found, &error);
    return system_now() - start;
}

static void compare_with_echo(const char *name, struct bench_shard *shard, struct socket *echo, size_t calls,
                              double pause) {
    double ratios[ROUNDS], echoes[ROUNDS], *times = allocate(calls, sizeof *times);
    struct random random = {1};
    for (int round = 0; round < ROUNDS; round++) {
        for (size_t call = 0; call < calls; call++, system_sleep(pause))
            times[call] = time_echo(echo);
        echoes[round] = bench_percentile(times, calls, 0.5);
        for (size_t call = 0; call < calls; call++, system_sleep(pause))
            times[call] = time_ray(shard, &random);
        ratios[round] = bench_percentile(times, calls, 0.5) / echoes[round];
    }
    double median = bench_percentile(ratios, ROUNDS, 0.5);
    bench_row(name, median, "x a bare echo", BENCH_AT_MOST, 1.5,
              "%.2f to %.2f; the echo takes %.1f us; 500 bodies asleep", ratios[0], ratios[ROUNDS - 1],
              bench_percentile(echoes, ROUNDS, 0.5) * 1e6);
    free(times);
}

static void measure_at_rest(void) {
    struct scene *scene = scene_create(SCENE_ASLEEP, 500, 1);
    pid_t process;
    struct socket *echo = start_echo(&process);
    struct host_daemon *daemon = bench_daemon_for(scene);
    struct bench_shard *shard = bench_shard_join(daemon, "", SCENE_IDENTITY);
    bench_shard_play(shard, scene, 0);
    bench_shard_sync(shard);
    compare_with_echo("a query across the socket, back to back", shard, echo, 2000, 0);
    compare_with_echo("a query across the socket, one a millisecond", shard, echo, 100, 0.001);
    socket_close(echo);
    waitpid(process, NULL, 0);
    bench_shard_leave(shard);
    host_daemon_destroy(daemon);
    scene_destroy(scene);
}

// A wait includes any frame that is ahead of the answer.
static void measure_under_load(void) {
    enum { CALLS = 6000 };
    static double times[CALLS];
    struct scene *scene = scene_create(SCENE_PILE, 2000, 1);
    struct host_daemon *daemon = bench_daemon_for(scene);
    struct bench_shard *shard = bench_shard_join(daemon, "", SCENE_IDENTITY);
    struct random random = {1};
    uint32_t step = 0;
    double awake = 0;
    bench_shard_play(shard, scene, step++);
    bench_shard_sync(shard);
    double start = system_now();
    for (int call = 0; call < CALLS; call++) {
        system_sleep(0.001);
        while (step < (system_now() - start) * RATE)
            bench_shard_play(shard, scene, step++);
        bench_shard_send(shard);
        times[call] = time_ray(shard, &random);
        awake += (double)shard->active / CALLS;
    }
    double slow = bench_percentile(times, CALLS, 0.99);
    bench_row("a query across the socket while a pile of 2,000 steps, 99th percentile", slow * 1e3, "ms",
              BENCH_AT_MOST, 1, "median %.3f ms, longest %.2f ms; %.0f awake, %.0f steps a second",
              times[CALLS / 2] * 1e3, times[CALLS - 1] * 1e3, awake,
              (double)shard->step / (system_now() - start));
    bench_shard_leave(shard);
    host_daemon_destroy(daemon);
    scene_destroy(scene);
}

int main(void) {
    measure_at_rest();
    measure_under_load();
    scratch_remove();
    return 0;
}
