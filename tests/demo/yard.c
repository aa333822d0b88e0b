#include "tests/demo/yard.h"

#include "common/random.h"
#include "common/rotation.h"
#include "tests/host/script_words.h"
#include "tests/map/fixtures.h"
#include "tests/support/scratch.h"

enum { GROUND_MODEL = 1, RAMP_MODEL = 2, CRATE_MODEL = 1271 };

#define CRATE 0.7

static struct random dice = {1};

const char *yard_bake(void) {
    struct map_builder *builder = map_builder_create();
    fixture_add_grid(builder, GROUND_MODEL, 16, 2, 0);
    fixture_add_box_mesh(builder, RAMP_MODEL, aabb_around(v3_splat(0), v3(5, 1.5, 0.1)), 0);
    fixture_place(builder, GROUND_MODEL, v3_splat(0), quat_identity());
    fixture_place(builder, RAMP_MODEL, v3(-8, 0, 1.95), quat_from_euler(v3(0, 25, 0)));
    fixture_place(builder, RAMP_MODEL, v3(2, -8, 1.15), quat_from_euler(v3(0, 15, 90)));
    struct map *map = fixture_bake(builder);
    const char *path = scratch_write("yard.a3dmap", map_image(map), map_info(map)->size);
    map_close(map);
    return path;
}

void yard_fence(struct host_script *script) {
    for (int side = 0; side < 4; side++) {
        vec3 angles = {0, 0, 90.0 * side};
        CALL(script, "A3D_CreateStaticBox", v3(0.4, 28.4, 2),
             quat_rotate(quat_from_euler(angles), v3(14, 0, 1)), angles, ANY, ANY);
    }
    CALL(script, "A3D_CreateZone", v3(8, 14, 2), v3(9, 0, 1), v3_splat(0), ANY, ANY);
}

static void clear(struct host_script *script, struct yard_bodies *bodies) {
    while (bodies->count > 0)
        CALL(script, "A3D_DestroyObject", bodies->ids[--bodies->count]);
}

static void add_crate(struct host_script *script, struct yard_bodies *bodies, vec3 position, vec3 angles) {
    bodies->ids[bodies->count++] =
        CALL(script, "A3D_CreateBox", CRATE_MODEL, v3_splat(CRATE), position, angles, 2.0, ANY, ANY);
}

void yard_drop_crates(struct host_script *script, struct yard_bodies *bodies) {
    clear(script, bodies);
    for (int row = 0; row < 4; row++)
        for (int i = 0; i < 4 - row; i++)
            add_crate(script, bodies, v3(2, (i - (3 - row) / 2.0) * (CRATE + 0.05), (row + 0.5) * CRATE),
                      v3_splat(0));
    for (int i = 0; i < 6; i++)
        add_crate(script, bodies, v3(random_between(&dice, -2, 4), random_between(&dice, 3, 7), 3 + i),
                  v3(random_between(&dice, 0, 90), random_between(&dice, 0, 90), 0));
}

void yard_drop_balls(struct host_script *script, struct yard_bodies *bodies) {
    clear(script, bodies);
    for (int i = 0; i < 6; i++) {
        double across = random_between(&dice, -0.8, 0.8);
        vec3 position = i % 2 ? v3(2 + across, -12 + 0.4 * i, 4) : v3(-12 + 0.5 * i, across, 6);
        int ball = CALL(script, "A3D_CreateSphere", BALL_MODEL, 0.3, position, 6.0, ANY, ANY);
        CALL(script, "A3D_SetRollingFriction", ball, 0.7);
        bodies->ids[bodies->count++] = ball;
    }
}
