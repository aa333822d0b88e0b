// A thousand characters walk the synthetic map, each turning every two seconds.
#include "common/random.h"
#include "daemon/engine/engine.h"
#include "protocol/command.h"
#include "protocol/schema.h"
#include "tests/map/fixtures.h"
#include "tests/support/bench.h"

enum { CHARACTERS = 1000, RUNS = 5, SECONDS = 10, TURN_STEPS = 120 };

static void populate(struct engine *engine, const struct map *map) {
    static struct fixture_ray rays[CHARACTERS];
    synthetic_rays(map, SYNTHETIC_RAYS_GROUND, 1, rays, CHARACTERS);
    for (size_t i = 0; i < CHARACTERS; i++) {
        struct map_hit hit = {.fraction = 0.5};
        map_ray(map, MAP_EVERYTHING, rays[i].from, rays[i].to, &hit);
        struct body body = body_defaults(BODY_CHARACTER);
        body.handle = i + 1;
        body.shape = box_spec(v3(0.6, 0.6, 1.8));
        body.position = v3_add(v3_lerp(rays[i].from, rays[i].to, hit.fraction), v3(0, 0, 1.2));
        engine_apply(engine, &(struct order){{COMMAND_CREATE, .create = body}, {body.shape}});
    }
}

// Returns the mean number that were awake.
static double walk(struct engine *engine, struct random *random, int steps) {
    double awake = 0;
    for (int step = 0; step < steps; step++) {
        for (uint64_t handle = 1 + step % TURN_STEPS; handle <= CHARACTERS; handle += TURN_STEPS) {
            double heading = random_between(random, 0, 2 * PI);
            engine_apply(
                engine,
                &(struct order){{COMMAND_SET_VECTOR,
                                 .set_vector = {handle, PROPERTY_INPUT, {cos(heading), sin(heading), 0}}}});
        }
        awake += engine_step(engine).active;
    }
    return awake / steps;
}

int main(void) {
    struct map *map = synthetic_map((struct synthetic){1, 1});
    struct physics_settings settings;
    record_init(physics_settings_schema(), &settings);
    struct engine *engine = engine_create(map, &settings, 0);
    struct random random = {1};
    populate(engine, map);
    double awake = walk(engine, &random, 2 * TURN_STEPS), shares[RUNS];
    for (int run = 0; run < RUNS; run++) {
        double start = bench_thread_time();
        awake = walk(engine, &random, SECONDS * (int)settings.rate);
        shares[run] = 100 * (bench_thread_time() - start) / SECONDS;
    }
    double median = bench_percentile(shares, RUNS, 0.5);
    bench_row("Characters: 1,000 walking on the synthetic map", median, "% of a core", BENCH_AT_MOST, 5,
              "%.2f to %.2f; %.0f awake", shares[0], shares[RUNS - 1], awake);
    engine_destroy(engine);
    map_close(map);
    return 0;
}
