// What the synthetic map costs: baking, opening, memory, removals, and how they grow with ten times the map.
#include "common/random.h"
#include "common/system.h"
#include "map/load.h"
#include "map/removals.h"
#include "tests/map/fixtures.h"
#include "tests/support/bench.h"
#include "tests/support/scratch.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>

enum { ROUNDS = 5, REMOVALS = 2000 };

#define MEGABYTE 1e6

struct cost {
    double bake, open, size;
};

// The median of some rounds. The baking time includes making the meshes up, which is a small part of it.
static struct cost measure(double scale, int rounds, const char *path) {
    double bakes[ROUNDS], opens[ROUNDS], size = 0;
    for (int round = 0; round < rounds; round++) {
        struct error error;
        double start = bench_thread_time();
        struct map *map = synthetic_map((struct synthetic){1, scale});
        fixture_require(map_save(map, path, &error), &error);
        bakes[round] = bench_thread_time() - start;
        map_close(map);

        struct map_load_report report;
        start = bench_thread_time();
        map = map_load((struct map_load_options){.path = path}, &report, &error);
        opens[round] = bench_thread_time() - start;
        fixture_require(map, &error);
        size = (double)map_info(map)->size;
        map_close(map);
    }
    return (struct cost){bench_percentile(bakes, (size_t)rounds, 0.5),
                         bench_percentile(opens, (size_t)rounds, 0.5), size};
}

static void bench_growth(struct cost one) {
    struct cost ten = measure(10, 1, scratch_path("tenfold"));
    unlink(scratch_path("tenfold"));
    bench_row("Map: ten times as large, baking", ten.bake / one.bake, "x", BENCH_AT_MOST, 12, "%.1f s",
              ten.bake);
    bench_row("Map: ten times as large, opening", ten.open / one.open, "x", BENCH_AT_MOST, 12,
              "%.0f ms against %.1f", ten.open * 1e3, one.open * 1e3);
    bench_row("Map: ten times as large, memory", ten.size / one.size, "x", BENCH_AT_MOST, 12,
              "%.0f MB against %.1f", ten.size / MEGABYTE, one.size / MEGABYTE);
}

// Half name a model within 25 cm, as map editors write; half take everything within 10 m.
static void bench_removals(const char *path) {
    struct error error;
    struct map *map = map_open(path, &error);
    fixture_require(map, &error);
    double times[ROUNDS];
    long removed = 0;
    struct random random = {7};
    for (int round = 0; round < ROUNDS; round++) {
        struct map_removals *removals = map_removals_create(map);
        double start = bench_thread_time();
        for (int i = 0; i < REMOVALS; i++) {
            struct map_placement target =
                map_placement_at(map, random_below(&random, map_info(map)->placement_count));
            struct map_selection selection = {i % 2 ? target.model->id : -1, target.transform.position,
                                              i % 2 ? 0.25 : 10, -1, -1};
            removed += map_remove(removals, selection, 1, NULL, NULL);
        }
        times[round] = bench_thread_time() - start;
        map_removals_destroy(removals);
    }
    bench_row("Map: 2,000 building removals", bench_percentile(times, ROUNDS, 0.5) * 1e3, "ms", BENCH_AT_MOST,
              20, "%ld placements go", removed / ROUNDS);
    map_close(map);
}

int main(void) {
    const char *path = scratch_path("map");
    struct cost one = measure(1, ROUNDS, path);
    bench_row("Map: baking", one.bake, "s", BENCH_AT_MOST, 3, "%.1f MB", one.size / MEGABYTE);
    bench_removals(path);
    bench_growth(one);
    scratch_remove();
    return 0;
}
