// Many shards on one daemon: 32 busy ones, idle ones, and some that stall or flood.
#include "common/system.h"
#include "tests/daemon/bench_shard.h"
#include "tests/support/bench.h"
#include "tests/support/scratch.h"
#include "world/command.h"

#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { RATE = 60, SHARDS = 32, BODIES = 500, AWAKE = 25, PLAYERS = 100, COLUMNS = 25 };

#define MEGABYTE 1e6
#define PITCH 4.0

static vec3 grid_place(uint32_t index, double height) {
    uint32_t row = index / COLUMNS;
    return v3(index % COLUMNS * PITCH, row * PITCH, height);
}

// Crates have the serials from 1, and players follow. Each shard has ground of its own.
static void populate(struct bench_shard *shard, uint32_t crates, uint32_t players) {
    double level = shard->identity * 20.0;
    struct body crate = body_defaults(BODY_MOVING), player = body_defaults(BODY_PLAYER),
                ground = body_defaults(BODY_STATIC);
    crate.shape = box_spec(v3_splat(0.8));
    crate.mass = 5;
    crate.awake = false;
    for (uint32_t index = 0; index < crates; index++) {
        crate.position = grid_place(index, level + 0.4);
        bench_shard_create(shard, crate);
    }
    for (uint32_t index = 0; index < players; index++) {
        player.position = v3_add(grid_place(index * 5, level + 0.9), v3(PITCH / 2, PITCH / 2, 0));
        bench_shard_create(shard, player);
    }
    ground.shape = box_spec(v3(1000, 1000, 1));
    ground.position = v3(0, 0, level - 0.5);
    bench_shard_create(shard, ground);
    bench_shard_sync(shard);
}

// Each of `awake` crates hops before it can sleep, and every player walks a circle, synced 30 times a second.
static void tick(struct bench_shard *shard, uint32_t number, uint32_t awake, uint32_t players) {
    enum { HOP_TICKS = 45 };
    for (uint32_t index = number % HOP_TICKS; index < awake; index += HOP_TICKS) {
        struct vector_write hop = {handle_make(shard->identity, 1 + index * (BODIES / awake)),
                                   PROPERTY_VELOCITY, v3(0, 0, 2)};
        array_push(&shard->commands, (struct command){COMMAND_SET_VECTOR, .set_vector = hop});
    }
    for (uint32_t index = number % 2; index < players; index += 2) {
        double angle = number * 2.0 / RATE;
        float x = (float)cos(angle), y = (float)sin(angle);
        vec3 centre =
            v3_add(grid_place(index * 5, shard->identity * 20.0 + 0.9), v3(PITCH / 2 - 1, PITCH / 2, 0));
        struct entity_pose pose = {handle_make(shard->identity, 1 + BODIES + index),
                                   v3_add(centre, v3(x, y, 0)), quat_identity(), v3(-2 * y, 2 * x, 0)};
        array_push(&shard->commands, (struct command){COMMAND_POSE, .pose = pose});
    }
    bench_shard_send(shard);
    bench_shard_listen(shard, 0);
}

struct pace {
    double slowest; // The lowest share of the steps that were due.
    double awake;   // The mean for one shard.
};

static struct pace run(struct bench_shard **shards, int count, uint32_t awake, uint32_t players,
                       double seconds) {
    static uint32_t number;
    uint64_t first[SHARDS];
    struct pace pace = {INFINITY};
    for (int index = 0; index < count; index++) {
        bench_shard_sync(shards[index]);
        first[index] = shards[index]->step;
    }
    double start = system_now();
    for (int done = 1; done <= seconds * RATE; done++, number++) {
        for (int index = 0; index < count; index++) {
            tick(shards[index], number, awake, players);
            pace.awake += shards[index]->active / (seconds * RATE * count);
        }
        system_sleep(start + (double)done / RATE - system_now());
    }
    double due = (system_now() - start) * RATE;
    for (int index = 0; index < count; index++) {
        bench_shard_sync(shards[index]);
        pace.slowest = fmin(pace.slowest, (double)(shards[index]->step - first[index]) / due);
    }
    return pace;
}

static double memory_of(const struct host_daemon *daemon) {
    return bench_memory(host_daemon_pid(daemon), "RssAnon") / MEGABYTE;
}

static void measure_many(void) {
    enum { SECONDS = 10 };
    struct host_daemon *daemon = host_daemon_create(NULL);
    struct bench_shard *shards[SHARDS];
    double bare = memory_of(daemon);
    for (int index = 0; index < SHARDS; index++) {
        shards[index] = bench_shard_join(daemon, "", index + 1);
        populate(shards[index], 0, 0);
    }
    run(shards, SHARDS, 0, 0, 0.25);
    double idle = memory_of(daemon);
    for (int index = 0; index < SHARDS; index++) {
        array_push(&shards[index]->commands,
                   (struct command){COMMAND_DESTROY, .destroy = {handle_make(index + 1, 1)}});
        shards[index]->last_serial = 0;
        populate(shards[index], BODIES, PLAYERS);
    }
    run(shards, SHARDS, AWAKE, PLAYERS, 1);
    double used = bench_process_time(host_daemon_pid(daemon));
    struct pace pace = run(shards, SHARDS, AWAKE, PLAYERS, SECONDS);
    bench_row("32 shards with 500 bodies and 100 players each, the slowest", pace.slowest, "x real time",
              BENCH_AT_LEAST, 0.99, "%.1f awake in each; the daemon takes %.2f of a core", pace.awake,
              (bench_process_time(host_daemon_pid(daemon)) - used) / SECONDS);
    bench_row("memory of an idle shard", (idle - bare) / SHARDS, "MB", BENCH_AT_MOST, 1,
              "with a space of its own; with 500 bodies and 100 players it takes %.2f MB",
              (memory_of(daemon) - bare) / SHARDS);
    for (int index = 0; index < SHARDS; index++)
        bench_shard_leave(shards[index]);
    host_daemon_destroy(daemon);
}

// Balls that bounce for ever raise events, which gather while the shard is stopped.
static void stall(struct bench_shard *shard) {
    struct body ball = body_defaults(BODY_MOVING);
    ball.shape = sphere_spec(0.2);
    ball.bounce = 1;
    ball.linear_damping = 0;
    populate(shard, 0, 0);
    for (uint32_t index = 0; index < BODIES; index++) {
        ball.position = grid_place(index, shard->identity * 20.0 + 0.4);
        bench_shard_create(shard, ball);
    }
    bench_shard_sync(shard);
    raise(SIGSTOP);
}

static void flood_with_writes(struct bench_shard *shard) {
    populate(shard, BODIES, 0);
    for (;;) {
        for (uint32_t index = 0; index < BATCH_COMMANDS_LIMIT; index++) {
            struct number_write write = {handle_make(shard->identity, 1 + index % BODIES), PROPERTY_FRICTION,
                                         0.5};
            array_push(&shard->commands, (struct command){COMMAND_SET, .set = write});
        }
        bench_shard_send(shard);
        bench_shard_listen(shard, 0);
    }
}

static void flood_with_queries(struct bench_shard *shard) {
    static struct segment segments[4096];
    populate(shard, BODIES, 0);
    for (size_t index = 0; index < COUNT_OF(segments); index++)
        segments[index] =
            (struct segment){grid_place(index % BODIES, 1000), grid_place(index % BODIES, -1000)};
    struct rays_query query = {{segments, COUNT_OF(segments)}, {-1, -1, COLLIDE_ALL}};
    struct error error;
    while (client_call(shard->client, METHOD_RAYS, &query, NULL, &error)) {
    }
    fprintf(stderr, "the flood of queries has ended: %s\n", error.text);
}

static pid_t misbehave(const struct host_daemon *daemon, uint32_t identity,
                       void (*act)(struct bench_shard *shard)) {
    fflush(NULL);
    pid_t child = fork();
    if (child != 0)
        return child;
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    act(bench_shard_join(daemon, "shared", identity));
    _exit(1);
}

static void end_child(pid_t child) {
    int status = 0;
    if (child < 0 || kill(child, SIGKILL) < 0 || waitpid(child, &status, 0) < 0 || !WIFSIGNALED(status)) {
        fputs("a misbehaving shard did not last to the end\n", stderr);
        exit(1);
    }
}

// One witness shares the space with the offenders, and one has its own.
static void measure_offenders(void) {
    struct host_daemon *daemon = host_daemon_create(NULL);
    struct bench_shard *witnesses[] = {bench_shard_join(daemon, "shared", 1),
                                       bench_shard_join(daemon, "", 2)};
    for (size_t index = 0; index < COUNT_OF(witnesses); index++)
        populate(witnesses[index], BODIES, PLAYERS);
    pid_t stalled = misbehave(daemon, 3, stall);
    waitpid(stalled, NULL, WUNTRACED);
    double start = memory_of(daemon), slowest = run(witnesses, 2, AWAKE, PLAYERS, 40).slowest,
           later = memory_of(daemon);
    slowest = fmin(slowest, run(witnesses, 2, AWAKE, PLAYERS, 20).slowest);
    bench_row("the other shards while one is stopped for 60 s", slowest, "x real time", BENCH_AT_LEAST, 0.99,
              "%s", "the stopped one has 500 bouncing balls in a shared space");
    bench_row("growth of memory in the last 20 s of that", memory_of(daemon) - later, "MB", BENCH_AT_MOST, 1,
              "%.1f MB at the start, and %.1f MB at 40 s", start, later);
    end_child(stalled);

    pid_t writer = misbehave(daemon, 4, flood_with_writes), asker = misbehave(daemon, 5, flood_with_queries);
    slowest = run(witnesses, 2, AWAKE, PLAYERS, 5).slowest;
    later = memory_of(daemon);
    slowest = fmin(slowest, run(witnesses, 2, AWAKE, PLAYERS, 5).slowest);
    bench_row("the other shards while two flood", slowest, "x real time", BENCH_AT_LEAST, 0.99,
              "with writes and with batches of rays; the daemon has %.1f MB at 5 s, and %.1f MB at 10 s",
              later, memory_of(daemon));
    end_child(writer);
    end_child(asker);
    for (size_t index = 0; index < COUNT_OF(witnesses); index++)
        bench_shard_leave(witnesses[index]);
    host_daemon_destroy(daemon);
}

int main(int count, char **words) {
    if (count > 1 && strcmp(words[1], "offenders") == 0)
        measure_offenders();
    else
        measure_many();
    scratch_remove();
    return 0;
}
