// What a3d_solid adds to the loading of a large map.
#include "tests/component/shard.h"
#include "tests/map/fixtures.h"
#include "tests/support/bench.h"
#include "tests/support/check.h"
#include "tests/support/scratch.h"

enum { OBJECTS = 50000, MODELS = 2000, FIRST_MODEL = 1000, ROW = 250, RUNS = 3 };

static const char *save_models(void) {
    struct error error;
    struct map_builder *builder = map_builder_create();
    for (int model = FIRST_MODEL; model < FIRST_MODEL + MODELS; model++)
        fixture_add_box_mesh(builder, model, aabb_around(v3_splat(0), v3_splat(1)), 0);
    struct map *map = fixture_bake(builder);
    const char *path = scratch_path("models.a3dmap");
    fixture_require(map_save(map, path, &error), &error);
    map_close(map);
    return path;
}

static vec3 place_of(int object) {
    int column = object % ROW, row = object / ROW;
    return v3(column * 20 - 2500, row * 20 - 2000, 10);
}

int main(void) {
    double loading[RUNS], cpu[RUNS];
    for (int run = 0; run < RUNS; run++) {
        struct shard shard = shard_start(shard_prepare((struct host_options){.database = save_models()}));
        int32_t all[] = {ANY};
        double start = system_now(), cpu_start = bench_thread_time();
        for (int i = 0; i < OBJECTS; i++)
            CALL(shard.script, "A3D_SolidAdd", i + 1, true, FIRST_MODEL + i / (OBJECTS / MODELS), place_of(i),
                 v3(0, 0, i), true, host_cells(all, 1), host_cells(all, 1), 1, 1);
        loading[run] = system_now() - start;
        vec3 last = place_of(OBJECTS - 1);
        CHECK(HOST_WAIT(probe_down(shard, last.x, last.y, ANY).hit, PATIENCE));
        cpu[run] = bench_thread_time() - cpu_start;
        host_destroy(shard.host);
    }
    bench_row("50,000 solid objects of 2,000 models: loading", bench_percentile(loading, RUNS, 0.5), "s",
              BENCH_AT_MOST, 1, "by the wall clock, in %d runs", RUNS);
    bench_row("the same: the server's thread, until the daemon answers about the last",
              bench_percentile(cpu, RUNS, 0.5), "s", BENCH_NO_GOAL, 0, "processor time, in %d runs", RUNS);
    return 0;
}
