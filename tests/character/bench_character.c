// A thousand characters walk the synthetic map, and then a pen, each turning every two seconds.
#include "protocol/schema.h"
#include "tests/character/walkers.h"
#include "tests/map/fixtures.h"
#include "tests/support/bench.h"
#include "world/character.h"
#include "world/command.h"

enum { CHARACTERS = 1000, RUNS = 5, SECONDS = 10 };

// Returns the mean number that were awake.
static double walk(struct engine *engine, struct random *random, int steps) {
    double awake = 0;
    for (int step = 0; step < steps; step++) {
        walkers_steer(engine, CHARACTERS, step, random);
        awake += engine_step(engine).active;
    }
    return awake / steps;
}

static void measure(const char *name, struct engine *engine, double rate, enum bench_goal bound,
                    double goal) {
    struct random random = {1};
    double awake = walk(engine, &random, 2 * WALKERS_TURN_STEPS), shares[RUNS];
    for (int run = 0; run < RUNS; run++) {
        double start = bench_thread_time();
        awake = walk(engine, &random, SECONDS * (int)rate);
        shares[run] = 100 * (bench_thread_time() - start) / SECONDS;
    }
    double median = bench_percentile(shares, RUNS, 0.5);
    bench_row(name, median, "% of a core", bound, goal, "%.2f to %.2f; %.0f awake", shares[0],
              shares[RUNS - 1], awake);
    engine_destroy(engine);
}

static void add(struct engine *engine, enum body_kind kind, uint64_t handle, vec3 size, vec3 position) {
    struct body body = body_defaults(kind);
    body.handle = handle;
    body.shape = box_spec(size);
    body.position = position;
    body.obstacles = kind == BODY_CHARACTER ? OBSTACLE_ALL : 0;
    engine_apply(engine, &(struct resolved_command){{COMMAND_CREATE, .create = body}, {body.shape}});
}

// One to each square metre.
static void fill_pen(struct engine *engine) {
    enum { SIDE = 32 };
    uint64_t handle = 1;
    for (int i = 0; i < CHARACTERS; i++) {
        div_t cell = div(i, SIDE);
        add(engine, BODY_CHARACTER, handle++, v3(0.6, 0.6, 1.8), v3(cell.quot + 0.5, cell.rem + 0.5, 0.9));
    }
    add(engine, BODY_STATIC, handle++, v3(SIDE, SIDE, 1), v3(SIDE / 2.0, SIDE / 2.0, -0.5));
    for (int end = 0; end < 2; end++) {
        double at = end ? SIDE + 0.5 : -0.5;
        add(engine, BODY_STATIC, handle++, v3(1, SIDE, 4), v3(at, SIDE / 2.0, 2));
        add(engine, BODY_STATIC, handle++, v3(SIDE, 1, 4), v3(SIDE / 2.0, at, 2));
    }
}

int main(void) {
    struct map *map = synthetic_map((struct synthetic){1, 1});
    struct physics_settings settings;
    record_init(physics_settings_schema(), &settings);
    struct engine *engine = engine_create(map, &settings, 0);
    walkers_create(engine, map, CHARACTERS);
    measure("Characters: 1,000 walking on the synthetic map", engine, settings.rate, BENCH_AT_MOST, 5);
    map_close(map);

    engine = engine_create(map_empty(), &settings, 0);
    fill_pen(engine);
    measure("Characters: 1,000 that stop each other, one to a square metre", engine, settings.rate,
            BENCH_NO_GOAL, 0);
    return 0;
}
