// A thousand characters walk the synthetic map, each turning every two seconds.
#include "protocol/schema.h"
#include "tests/character/walkers.h"
#include "tests/map/fixtures.h"
#include "tests/support/bench.h"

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

int main(void) {
    struct map *map = synthetic_map((struct synthetic){1, 1});
    struct physics_settings settings;
    record_init(physics_settings_schema(), &settings);
    struct engine *engine = engine_create(map, &settings, 0);
    struct random random = {1};
    walkers_create(engine, map, CHARACTERS);
    double awake = walk(engine, &random, 2 * WALKERS_TURN_STEPS), shares[RUNS];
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
