// A shard with no game server behind it, for the benchmarks. Any failure ends the process.
#pragma once

#include "protocol/client.h"
#include "tests/host/daemon.h"
#include "tests/sim/scenes.h"

struct bench_shard {
    struct client *client;
    uint32_t identity, last_serial;
    uint64_t last_batch;
    ARRAY(struct command) commands; // For the next batch.

    // From its frames.
    uint64_t step, events_seen, moves;
    uint32_t active;
    double busy;
};

// `space` is "" for a private one.
struct bench_shard *bench_shard_join(const struct host_daemon *daemon, const char *space, uint32_t identity);
void bench_shard_leave(struct bench_shard *shard);

// Gives the body a handle, which it returns.
uint64_t bench_shard_create(struct bench_shard *shard, struct body body);

// Adds the scene's commands for that step. Moving bodies get objects, so that moves are planned.
void bench_shard_play(struct bench_shard *shard, struct scene *scene, uint32_t step);

// Sends the commands so far, with the budget of a server that has the default settings.
void bench_shard_send(struct bench_shard *shard);

// The same, and waits for their echo.
void bench_shard_sync(struct bench_shard *shard);

// Takes frames until that time, and at least those that have come.
void bench_shard_listen(struct bench_shard *shard, double until);

// A daemon on the scene's map.
struct host_daemon *bench_daemon_for(const struct scene *scene);
