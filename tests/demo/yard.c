#include "tests/demo/yard.h"

#include "common/rotation.h"
#include "tests/host/script_words.h"
#include "tests/map/fixtures.h"
#include "tests/support/scratch.h"

enum { CRATE_MODEL = 1271, PLANK_MODEL = 1448, DOOR_MODEL = 1502, THE_WORLD = -1 };
enum { PLANKS = 12, WALKERS = 6, BALLS = 5 };

#define CRATE 0.7
#define NO_TURN v3_splat(0)

static const aabb ground = {{-13, -9, -2.5}, {12, 8, 0}}, pool = {{1, -0.5, -2}, {10, 6.5, -0.35}};

// The bridge runs along x, over the pool.
#define BRIDGE_Y 3.0
#define BRIDGE_Z 1.5

// The player runs round an ellipse, which goes through the door at its southern end.
#define TRACK v3(4.5, -4.6, 0.9)
#define TRACK_LENGTH 5.5
#define TRACK_WIDTH 2.6
#define THROW_SECONDS 4.9

static void add_slab(struct map_builder *builder, int32_t model, vec3 low, vec3 high) {
    fixture_add_box_mesh(builder, model, aabb_make(low, high), 0);
    fixture_place(builder, model, v3_splat(0), quat_identity());
}

const char *yard_bake(void) {
    struct map_builder *builder = map_builder_create();
    vec3 low = ground.min, high = ground.max;
    add_slab(builder, 1, low, v3(pool.min.x, high.y, 0));
    add_slab(builder, 2, v3(pool.max.x, low.y, low.z), high);
    add_slab(builder, 3, v3(pool.min.x, low.y, low.z), v3(pool.max.x, pool.min.y, 0));
    add_slab(builder, 4, v3(pool.min.x, pool.max.y, low.z), v3(pool.max.x, high.y, 0));
    add_slab(builder, 5, v3(pool.min.x, pool.min.y, low.z), v3(pool.max.x, pool.max.y, pool.min.z));
    fixture_add_box_mesh(builder, 6, aabb_make(v3(-10, -1, -0.2), v3(0, 1, 0)), 0);
    fixture_place(builder, 6, v3(0, BRIDGE_Y, BRIDGE_Z + 0.1), quat_from_euler(v3(0, 11, 0)));
    double level = pool.max.z;
    const vec3 corners[] = {{pool.min.x, pool.min.y, level},
                            {pool.max.x, pool.min.y, level},
                            {pool.min.x, pool.max.y, level},
                            {pool.max.x, pool.max.y, level}};
    struct error error;
    fixture_require(map_builder_add_water(builder, corners, COUNT_OF(corners), &error), &error);
    struct map *map = fixture_bake(builder);
    const char *path = scratch_write("yard.a3dmap", map_image(map), map_info(map)->size);
    map_close(map);
    return path;
}

static int keep(struct yard_part *part, int id) {
    return part->ids[part->count++] = id;
}

static void clear_round(struct yard_part *part) {
    while (part->count > part->lasting)
        CALL(part->script, "A3D_DestroyObject", part->ids[--part->count]);
}

static int add_static(struct yard_part *part, vec3 size, vec3 position) {
    return CALL(part->script, "A3D_CreateStaticBox", size, position, NO_TURN, ANY, ANY);
}

static int add_box(struct yard_part *part, int model, vec3 size, vec3 position, vec3 angles, double mass) {
    return keep(part, CALL(part->script, "A3D_CreateBox", model, size, position, angles, mass, ANY, ANY));
}

static int add_crate(struct yard_part *part, vec3 position) {
    int crate = add_box(part, CRATE_MODEL, v3_splat(CRATE), position, NO_TURN, 8);
    CALL(part->script, "A3D_SetBuoyancy", crate, 2.0, 1.5);
    return crate;
}

// Laid on an arc, as a bridge must be.
static void build_bridge(struct yard_part *north) {
    const double length = 0.765;
    vec3 at = v3(pool.min.x, BRIDGE_Y, BRIDGE_Z), across = v3(0, 1, 0);
    int previous = add_static(north, v3(1, 2, BRIDGE_Z), v3(at.x - 0.5, BRIDGE_Y, BRIDGE_Z / 2));
    for (int i = 0; i < PLANKS; i++) {
        vec3 angles = v3(0, ((PLANKS - 1) / 2.0 - i) * 3.3, 0),
             way = quat_rotate(quat_from_euler(angles), v3(length, 0, 0));
        int plank =
            add_box(north, PLANK_MODEL, v3(length - 0.08, 1.6, 0.08), v3_add_scaled(at, way, 0.5), angles, 6);
        CALL(north->script, "A3D_CreateHinge", plank, previous, at, across);
        previous = plank;
        at = v3_add(at, way);
    }
    CALL(north->script, "A3D_CreateHinge", previous,
         add_static(north, v3(1, 2, BRIDGE_Z), v3(at.x + 0.5, BRIDGE_Y, BRIDGE_Z / 2)), at, across);
}

static void build_door(struct yard_part *north) {
    vec3 middle = v3(TRACK.x, TRACK.y - TRACK_WIDTH, 1.15);
    for (int side = -1; side <= 1; side += 2) {
        vec3 post = v3(middle.x, middle.y + side * 1.3, middle.z);
        int leaf = add_box(north, DOOR_MODEL, v3(0.08, 1.15, 1.7),
                           v3(middle.x, middle.y + side * 0.6, middle.z), NO_TURN, 10);
        int hinge = CALL(north->script, "A3D_CreateHinge", leaf, add_static(north, v3(0.2, 0.2, 2.3), post),
                         post, v3(0, 0, 1));
        CALL(north->script, "A3D_SetJointLimits", hinge, -110.0, 110.0);
        CALL(north->script, "A3D_SetJointSpring", hinge, 0.7, 0.25, 0.0);
    }
}

#define GANTRY v3(-7, -4, 6)

void yard_build(struct yard_part *north) {
    add_static(north, v3(5, 0.4, 1), v3(TRACK.x, TRACK.y, 0.5));
    add_static(north, v3(0.3, 0.3, GANTRY.z), v3(GANTRY.x, GANTRY.y + 3, GANTRY.z / 2));
    add_static(north, v3(0.3, 3.5, 0.3), v3(GANTRY.x, GANTRY.y + 1.4, GANTRY.z + 0.15));
    build_bridge(north);
    build_door(north);
    add_crate(north, v3(3, 0.6, 0));
    add_crate(north, v3(7.5, 1, 0));
    north->lasting = north->count;
}

void yard_wreck(struct yard_part *north) {
    clear_round(north);
    for (int row = 0; row < 5; row++)
        for (int i = 0; i < 5 - row; i++)
            add_crate(north, v3(GANTRY.x + 1.4, GANTRY.y + (i - (4 - row) / 2.0) * (CRATE + 0.04),
                                (row + 0.5) * CRATE));
    vec3 start = v3_add(GANTRY, v3(-4.4, 0, -1.9));
    int ball = keep(north, CALL(north->script, "A3D_CreateSphere", BALL_MODEL, 0.65, start, 300.0, ANY, ANY));
    CALL(north->script, "A3D_CreateRope", ball, THE_WORLD, start, GANTRY, 0.0);
}

// Gives the place, and the velocity there.
static vec3 on_track(double seconds, vec3 *velocity) {
    double rate = 2 * PI / YARD_ROUND_SECONDS, angle = PI + rate * seconds;
    *velocity = v3(-TRACK_LENGTH * rate * sin(angle), TRACK_WIDTH * rate * cos(angle), 0);
    return v3_add(TRACK, v3(TRACK_LENGTH * cos(angle), TRACK_WIDTH * sin(angle), 0));
}

void yard_populate(struct yard_part *south) {
    vec3 velocity;
    south->player = host_add_player(south->host, on_track(0, &velocity));
    for (int i = 0; i < WALKERS; i++) {
        int walker = keep(south, CALL(south->script, "A3D_CreateCharacter", NO_MODEL,
                                      on_track(-1 - 0.3 * i, &velocity), 0.6, 1.8, ANY, ANY));
        CALL(south->script, "A3D_SetCharacterSpeed", walker, 0.68 - 0.03 * i);
        CALL(south->script, "A3D_CharacterFollowPlayer", walker, south->player->id, 1.5);
    }
    south->lasting = south->count;
}

void yard_hand_out(struct yard_part *south) {
    clear_round(south);
    for (int i = 0; i < BALLS; i++) {
        vec3 position = v3(-1.5 - 2 * i, BRIDGE_Y + (i % 2 ? 0.2 : -0.2), BRIDGE_Z + 1 + 0.4 * i);
        int ball =
            keep(south, CALL(south->script, "A3D_CreateSphere", BALL_MODEL, 0.4, position, 25.0, ANY, ANY));
        CALL(south->script, "A3D_SetBuoyancy", ball, 2.5, 1.5);
    }
    south->carried = add_crate(south, south->player->position);
    CALL(south->script, "A3D_AttachToPlayer", south->carried, south->player->id, v3(0, 0, 1.35), NO_TURN);
}

void yard_run(struct yard_part *south, double seconds) {
    struct host_entity *player = south->player;
    player->position = on_track(seconds, &player->velocity);
    player->angles.z = atan2(-player->velocity.x, player->velocity.y) / RADIANS_PER_DEGREE;
    if (seconds >= THROW_SECONDS && CALL(south->script, "A3D_Detach", south->carried))
        CALL(south->script, "A3D_ApplyImpulseAt", south->carried, v3(0, 18, 34),
             v3_add(player->position, v3(0, 0.05, 1.4)));
}
