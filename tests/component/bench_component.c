// What the component costs the game server's thread.
// With A3D_BENCH_ALONE set, only the busy scene runs, once, which suits a profiler.
#include "common/rotation.h"
#include "map/bake/builder.h"
#include "tests/component/accessors.h"
#include "tests/component/meter.h"
#include "tests/map/fixtures.h"
#include "tests/sim/scenes.h"
#include "tests/support/bench.h"
#include "tests/support/scratch.h"
#include "world/command.h"

enum {
    BODIES = 2000,
    CRATE_MODEL = 1220,
    ROUNDS = 5,
    ROUND_STEPS = 360,
    IDLE_SECONDS = 10,
    CALL_ROUNDS = 1000
};

struct stage {
    struct scene *scene;
    struct host_daemon *daemon;
    struct shard shard;
    double start;
    uint32_t step;
    double natives_seconds;
    bool casts; // A ray in every step, which makes the component look at every body that has moved.
};

// The scene's bodies take their ids in the order of their handles.
static void play_command(struct host_script *script, const struct command *command) {
    if (command->op == COMMAND_SET_VECTOR) {
        bool spin = command->set_vector.property == PROPERTY_SPIN;
        CALL(script, spin ? "A3D_SetSpin" : "A3D_SetVelocity", (uint32_t)command->set_vector.handle - 1,
             v3_scale(command->set_vector.value, spin ? 1 / RADIANS_PER_DEGREE : 1));
        return;
    }
    const struct body *body = &command->create;
    vec3 angles = quat_to_euler(body->rotation);
    if (body->kind == BODY_MOVING)
        CALL(script, "A3D_CreateBox", CRATE_MODEL, body->shape.size, body->position, angles, body->mass, ANY,
             ANY);
    else
        CALL(script, "A3D_CreateStaticBox", body->shape.size, body->position, angles, ANY, ANY);
}

static void play_step(struct stage *stage) {
    struct scene_commands commands = scene_commands(stage->scene, stage->step++);
    if (commands.count == 0 && !stage->casts)
        return;
    double before = bench_thread_time();
    if (stage->casts)
        CALL(stage->shard.script, "A3D_IsLineOfSight", v3(0, 0, 200), v3(0, 100, 200), ANY, COLLIDE_ALL, ANY);
    for (size_t i = 0; i < commands.count; i++)
        play_command(stage->shard.script, &commands.items[i]);
    stage->natives_seconds += bench_thread_time() - before;
}

static struct stage set_stage(enum scene_kind kind, uint64_t seed) {
    struct stage stage = {scene_create(kind, BODIES, seed)};
    struct error error;
    const char *map = scratch_path("scene.a3dmap");
    fixture_require(map_save(scene_map(stage.scene), map, &error), &error);
    stage.daemon = host_daemon_create(&(struct host_daemon_options){.database = map});
    stage.shard =
        shard_start(shard_prepare((struct host_options){.daemon = stage.daemon, .large_object_pool = true}));
    play_step(&stage);
    stage.start = system_now();
    return stage;
}

static void clear_stage(struct stage *stage) {
    host_destroy(stage->shard.host);
    host_daemon_destroy(stage->daemon);
    scene_destroy(stage->scene);
}

static int awake_count(struct shard shard) {
    int active = 0, updates = 0;
    double milliseconds = 0;
    CALL(shard.script, "A3D_GetStats", &active, &updates, &milliseconds);
    return active;
}

// Seconds of the server's thread for each step, over that many steps of real time.
static double run_steps(struct stage *stage, uint32_t steps, double *awake) {
    struct host_timing *timing = host_timing(stage->shard.host);
    *timing = (struct host_timing){0};
    stage->natives_seconds = *awake = 0;
    for (uint32_t end = stage->step + steps; stage->step < end; host_tick_all()) {
        while (stage->step < end && stage->step < (system_now() - stage->start) * scene_settings().rate) {
            play_step(stage);
            *awake += (double)awake_count(stage->shard) / steps;
        }
        host_events(stage->shard.host)->count = host_rpcs(stage->shard.host)->count = 0;
    }
    return (timing->cpu_seconds + stage->natives_seconds) / steps;
}

static struct scene_cost measure_ours(uint64_t seed, bool casts) {
    struct stage stage = set_stage(SCENE_OPEN, seed);
    stage.casts = casts;
    struct scene_cost cost;
    run_steps(&stage, SCENE_WARM_STEPS, &cost.awake);
    cost.seconds = run_steps(&stage, ROUND_STEPS, &cost.awake);
    clear_stage(&stage);
    return cost;
}

static struct scene_cost measure_jolt(uint64_t seed) {
    struct scene *scene = scene_create(SCENE_OPEN, BODIES, seed);
    struct scene_cost cost = scene_measure(scene, peer_jolt(), SCENE_WARM_STEPS, ROUND_STEPS);
    scene_destroy(scene);
    return cost;
}

static void measure_open(bool alone) {
    const char *name = "The server's thread, 2,000 open, each with an object";
    if (alone || !peer_jolt()) {
        struct scene_cost cost = measure_ours(1, false);
        bench_row(name, cost.seconds * 1e6, "us a step", BENCH_NO_GOAL, 0,
                  "%.0f awake; no Jolt to compare with", cost.awake);
        return;
    }
    double ours[ROUNDS], jolt[ROUNDS], ratios[ROUNDS], casting[ROUNDS], our_awake = 0, jolt_awake = 0;
    for (int round = 0; round < ROUNDS; round++) {
        uint64_t seed = 1 + (uint64_t)round;
        struct scene_cost before = measure_jolt(seed), cost = measure_ours(seed, false),
                          after = measure_jolt(seed);
        ours[round] = cost.seconds;
        jolt[round] = (before.seconds + after.seconds) / 2;
        ratios[round] = ours[round] / jolt[round];
        casting[round] = measure_ours(seed, true).seconds / jolt[round];
        our_awake += cost.awake / ROUNDS;
        jolt_awake += after.awake / ROUNDS;
    }
    double ratio = bench_percentile(ratios, ROUNDS, 0.5);
    bench_row(name, ratio, "x Jolt's step", BENCH_AT_MOST, 0.1,
              "%.3f to %.3f; %.0f us against %.0f us; %.0f and %.0f awake; with callbacks and the stand-in's "
              "objects",
              ratios[0], ratios[ROUNDS - 1], bench_percentile(ours, ROUNDS, 0.5) * 1e6,
              bench_percentile(jolt, ROUNDS, 0.5) * 1e6, our_awake, jolt_awake);
    ratio = bench_percentile(casting, ROUNDS, 0.5);
    bench_row("the same, with a ray at objects in every step", ratio, "x Jolt's step", BENCH_AT_MOST, 0.15,
              "%.3f to %.3f", casting[0], casting[ROUNDS - 1]);
}

static void measure_idling(void) {
    struct stage stage = set_stage(SCENE_ASLEEP, 1);
    (void)HOST_WAIT(awake_count(stage.shard) == 0, PATIENCE);
    host_run(4);
    struct host_timing *timing = host_timing(stage.shard.host);
    *timing = (struct host_timing){0};
    double daemon = -bench_process_time(host_daemon_pid(stage.daemon));
    host_run(IDLE_SECONDS);
    daemon += bench_process_time(host_daemon_pid(stage.daemon));
    bench_row("Daemon and component, everything asleep", 100 * (daemon + timing->cpu_seconds) / IDLE_SECONDS,
              "% of a core", BENCH_AT_MOST, 0.2,
              "daemon %.3f%%, component %.3f%% in %llu ticks; %d bodies, %d awake",
              100 * daemon / IDLE_SECONDS, 100 * timing->cpu_seconds / IDLE_SECONDS,
              (unsigned long long)timing->ticks, BODIES, awake_count(stage.shard));
    clear_stage(&stage);
}

static void call_all(void *context) {
    const struct accessors *accessors = context;
    for (int round = 0; round < CALL_ROUNDS; round++)
        accessors_call(accessors, 0, accessors->count);
}

static double nanoseconds_each(const struct accessors *accessors, size_t from, size_t to) {
    double before = bench_thread_time();
    for (int round = 0; round < CALL_ROUNDS; round++)
        accessors_call(accessors, from, to);
    return (bench_thread_time() - before) * 1e9 / CALL_ROUNDS / (double)(to - from);
}

static void measure_accessors(void) {
    const char *name = "A getter or a setter: system calls and allocations";
    struct shard shard = shard_start(shard_prepare((struct host_options){0}));
    struct accessors accessors;
    struct reading reading;
    accessors_prepare(&accessors, shard);
    if (meter_run(call_all, &accessors, &reading))
        bench_row(name, (double)(reading.system_calls + reading.allocations), "in all", BENCH_AT_MOST, 0,
                  "%zu calls; a getter takes %.0f ns and a setter %.0f ns", accessors.count * CALL_ROUNDS,
                  nanoseconds_each(&accessors, 0, accessors.getters),
                  nanoseconds_each(&accessors, accessors.getters, accessors.count));
    else
        bench_skip(name, "this system has no seccomp filters");
    host_destroy(shard.host);
}

int main(void) {
    bool alone = getenv("A3D_BENCH_ALONE");
    measure_open(alone);
    if (!alone) {
        measure_accessors();
        measure_idling();
    }
    scratch_remove();
    return 0;
}
