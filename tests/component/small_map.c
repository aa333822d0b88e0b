#include "tests/component/shard.h"
#include "tests/map/fixtures.h"
#include "tests/support/scratch.h"

const char *save_small_map(void) {
    struct error error;
    struct map_builder *builder = map_builder_create();
    fixture_add_grid(builder, MAP_GROUND_MODEL, 20, 10, 1);
    fixture_add_box_mesh(builder, MAP_CRATE_MODEL, aabb_around(v3_splat(0), v3_splat(1)), 43);
    fixture_place(builder, MAP_GROUND_MODEL, v3_splat(0), quat_identity());
    fixture_place(builder, MAP_CRATE_MODEL, v3(20, 0, 1), quat_identity());
    struct map *map = fixture_bake(builder);
    const char *path = scratch_path("small.a3dmap");
    fixture_require(map_save(map, path, &error), &error);
    map_close(map);
    return path;
}
