// The whole daemon against Jolt's bare step, and two busy spaces against one.
// With A3D_BENCH_ALONE set, only the daemon runs, once, which suits a profiler.
// A3D_BENCH_ROUNDS makes the first part shorter, by about 20 s for each round under 5.
#include "common/system.h"
#include "tests/daemon/bench_shard.h"
#include "tests/map/fixtures.h"
#include "tests/support/bench.h"
#include "tests/support/scratch.h"

#include <pthread.h>

enum { ROUNDS = 5, ROUND_STEPS = 360, RATE = 60, BUSY_BODIES = 1000, BUSY_STEPS = 240 };

// Plays the scene in real time, so that every wake-up is paid for. Returns the daemon's time for one step.
static double play(struct host_daemon *daemon, struct bench_shard *shard, struct scene *scene, uint32_t *step,
                   uint32_t count) {
    double start = system_now(), used = bench_process_time(host_daemon_pid(daemon));
    for (uint32_t index = 0; index < count; index++) {
        bench_shard_play(shard, scene, (*step)++);
        bench_shard_send(shard);
        bench_shard_listen(shard, start + (index + 1.0) / RATE);
    }
    return (bench_process_time(host_daemon_pid(daemon)) - used) / count;
}

struct daemon_cost {
    double seconds, engine_seconds, moves; // For each step.
};

static struct daemon_cost measure_daemon(struct scene *scene) {
    struct host_daemon *daemon = bench_daemon_for(scene);
    struct bench_shard *shard = bench_shard_join(daemon, "", SCENE_IDENTITY);
    uint32_t step = 0;
    play(daemon, shard, scene, &step, SCENE_WARM_STEPS);
    struct bench_shard before = *shard;
    struct daemon_cost cost = {play(daemon, shard, scene, &step, ROUND_STEPS)};
    cost.engine_seconds = (shard->busy - before.busy) / ROUND_STEPS;
    cost.moves = (double)(shard->moves - before.moves) / ROUND_STEPS;
    bench_shard_leave(shard);
    host_daemon_destroy(daemon);
    return cost;
}

// Jolt as a server would run it: once a tick, with caches that have gone cold in between.
static uint32_t step_jolt_in_time(void *world) {
    static uint32_t steps;
    if (steps++ % (SCENE_WARM_STEPS + ROUND_STEPS) >= SCENE_WARM_STEPS)
        system_sleep(1.0 / RATE);
    return peer_jolt()->step(world);
}

static void measure_whole_daemon(void) {
    const char *name = "the whole daemon on 2,000 open";
    if (!peer_jolt()) {
        bench_skip(name, "this build has no Jolt");
        return;
    }
    struct peer timely = *peer_jolt();
    timely.step = step_jolt_in_time;
    double ours[ROUNDS], jolt[ROUNDS], paced[ROUNDS], ratios[ROUNDS], paced_ratios[ROUNDS];
    double engine_share = 0, moves = 0, awake = 0;
    const char *wanted = getenv("A3D_BENCH_ROUNDS");
    int rounds = wanted ? (int)clamp(strtod(wanted, NULL), 1, ROUNDS) : ROUNDS;
    for (int round = 0; round < rounds; round++) {
        struct scene *scene = scene_create(SCENE_OPEN, 2000, 1 + (uint64_t)round);
        struct scene_cost before = scene_measure(scene, peer_jolt(), SCENE_WARM_STEPS, ROUND_STEPS);
        struct daemon_cost cost = measure_daemon(scene);
        struct scene_cost after = scene_measure(scene, peer_jolt(), SCENE_WARM_STEPS, ROUND_STEPS);
        paced[round] = scene_measure(scene, &timely, SCENE_WARM_STEPS, ROUND_STEPS).seconds;
        scene_destroy(scene);
        ours[round] = cost.seconds;
        jolt[round] = (before.seconds + after.seconds) / 2;
        ratios[round] = cost.seconds / jolt[round];
        paced_ratios[round] = cost.seconds / paced[round];
        engine_share += cost.engine_seconds / cost.seconds / rounds;
        moves += cost.moves * RATE / rounds;
        awake += after.awake / rounds;
    }
    double ratio = bench_percentile(ratios, rounds, 0.5),
           paced_ratio = bench_percentile(paced_ratios, rounds, 0.5);
    bench_row(name, ratio, "x Jolt's bare step", BENCH_AT_MOST, 0.8,
              "%.2f to %.2f; %.0f us of processor time a step, the engine's wall time being %.0f%% of that, "
              "against %.0f us with "
              "%.0f awake; %.0f moves a second",
              ratios[0], ratios[rounds - 1], bench_percentile(ours, rounds, 0.5) * 1e6, engine_share * 100,
              bench_percentile(jolt, rounds, 0.5) * 1e6, awake, moves);
    bench_row("the same, with Jolt also stepping 60 times a second", paced_ratio, "x Jolt's bare step",
              BENCH_AT_MOST, 0.5, "%.2f to %.2f; Jolt then takes %.0f us", paced_ratios[0],
              paced_ratios[rounds - 1], bench_percentile(paced, rounds, 0.5) * 1e6);
}

struct busy_space {
    struct bench_shard *shard;
    struct client *admin;
    pthread_t thread;
};

static void pace(struct client *admin, uint32_t steps) {
    struct error error;
    fixture_require(client_call(admin, METHOD_PACE, &(struct pace_request){true, steps}, NULL, &error),
                    &error);
}

static void *step_flat_out(void *space) {
    pace(((struct busy_space *)space)->admin, BUSY_STEPS);
    return NULL;
}

// Steps a second, of all the spaces together. Each does the same work.
static double measure_rate(struct host_daemon *daemon, struct scene *scene, int count) {
    static int opened;
    struct busy_space spaces[2];
    for (int index = 0; index < count; index++) {
        char name[24];
        struct error error;
        struct busy_space *space = &spaces[index];
        snprintf(name, sizeof name, "busy-%d", ++opened);
        space->shard = bench_shard_join(daemon, name, SCENE_IDENTITY);
        space->admin = client_connect(host_daemon_address(daemon),
                                      (struct hello){.role = ROLE_ADMIN, .space = name}, 120, &error);
        fixture_require(space->admin, &error);
        pace(space->admin, 0);
        bench_shard_play(space->shard, scene, 0);
        bench_shard_sync(space->shard);
    }
    double start = system_now();
    for (int index = 0; index < count; index++)
        pthread_create(&spaces[index].thread, NULL, step_flat_out, &spaces[index]);
    for (int index = 0; index < count; index++)
        pthread_join(spaces[index].thread, NULL);
    double rate = count * BUSY_STEPS / (system_now() - start);
    for (int index = 0; index < count; index++) {
        client_close(spaces[index].admin);
        bench_shard_leave(spaces[index].shard);
    }
    return rate;
}

static void measure_two_spaces(void) {
    enum { PAIRS = 7 };
    struct scene *scene = scene_create(SCENE_PILE, BUSY_BODIES, 1);
    struct host_daemon *daemon = bench_daemon_for(scene);
    double ratios[PAIRS], alone[PAIRS];
    for (int pair = 0; pair < PAIRS; pair++) {
        alone[pair] = measure_rate(daemon, scene, 1);
        ratios[pair] = measure_rate(daemon, scene, 2) / alone[pair];
    }
    double median = bench_percentile(ratios, PAIRS, 0.5);
    bench_row("two busy spaces", median, "x the steps a second of one", BENCH_AT_LEAST, 1.6,
              "%.2f to %.2f; a pile of %d alone makes %.0f steps a second", ratios[0], ratios[PAIRS - 1],
              BUSY_BODIES, bench_percentile(alone, PAIRS, 0.5));
    host_daemon_destroy(daemon);
    scene_destroy(scene);
}

static void measure_daemon_alone(void) {
    struct scene *scene = scene_create(SCENE_OPEN, 2000, 1);
    struct daemon_cost cost = measure_daemon(scene);
    bench_row("the whole daemon on 2,000 open", cost.seconds * 1e6, "us", BENCH_NO_GOAL, 0,
              "%.0f us in the engine", cost.engine_seconds * 1e6);
    scene_destroy(scene);
}

int main(void) {
    if (getenv("A3D_BENCH_ALONE")) {
        measure_daemon_alone();
    } else {
        measure_whole_daemon();
        measure_two_spaces();
    }
    scratch_remove();
    return 0;
}
