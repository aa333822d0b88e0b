#include "tests/shots/range.h"

#include "common/rotation.h"

enum { PLAIN, WIRE, GLASS, LEAVES };

static void add_model(struct map_builder *builder, struct map_model_source source) {
    struct error error;
    fixture_require(map_builder_add_model(builder, &source, &error), &error);
}

static void add_shelters(struct map_builder *builder) {
    struct map_vertex corners[8];
    for (int i = 0; i < 8; i++)
        corners[i] = (struct map_vertex){i & 1 ? 2 : -2, i & 2 ? 2 : -2, i & 4 ? 2 : -2};
    const uint32_t faces[] = {4, 6, 5, 5, 6, 7, 0, 4, 1, 1, 4, 5, 2, 3, 6,
                              3, 7, 6, 0, 2, 4, 2, 6, 4, 1, 5, 3, 3, 5, 7};
    struct map_model_source hut = {RANGE_HUT, .vertices = corners, faces, .vertex_count = 8, 10};
    add_model(builder, hut);
    hut.id = RANGE_AWNING;
    hut.face_count = 4;
    add_model(builder, hut);
}

struct map *range_map(void) {
    struct map_builder *builder = map_builder_create();
    struct error error;
    const uint32_t flags[] = {
        [WIRE] = SEE_THROUGH | SHOOT_THROUGH, [GLASS] = SEE_THROUGH, [LEAVES] = SHOOT_THROUGH};
    for (size_t row = 0; row < COUNT_OF(flags); row++)
        fixture_require(
            map_builder_add_surface(builder, &(struct map_surface){"ANY", .flags = flags[row]}, &error),
            &error);
    fixture_add_grid(builder, RANGE_GROUND, 4, 50, PLAIN);
    fixture_add_grid(builder, RANGE_FENCE, 2, 2, WIRE);
    add_model(builder,
              (struct map_model_source){RANGE_PANE, .box_count = 1,
                                        .boxes = &(struct map_box){{0, -2, 0}, {0.125f, 2, 4}, GLASS}});
    add_model(builder, (struct map_model_source){RANGE_BUSH, .sphere_count = 1,
                                                 .spheres = &(struct map_sphere){{0, 0, 1}, 1, LEAVES}});
    fixture_add_box_mesh(builder, RANGE_WALL, aabb_make(v3(-2, -2, 0), v3(2, 2, 1)), PLAIN);
    add_shelters(builder);

    quat upright = quat_from_euler(v3(0, 90, 0));
    fixture_place(builder, RANGE_GROUND, v3_splat(0), quat_identity());
    fixture_place(builder, RANGE_FENCE, v3(10, 0, 2), upright);
    fixture_place(builder, RANGE_PANE, v3(20, 0, 0), quat_identity());
    fixture_place(builder, RANGE_BUSH, v3(30, 0, 0), quat_identity());
    fixture_place(builder, RANGE_WALL, v3(40, 0, 2), upright);
    // The second keeps the open sea away.
    for (int x = 150; x >= -250; x -= 400) {
        vec3 pond[] = {v3(x, -150, -2), v3(x + 100, -150, -2), v3(x, 150, -2), v3(x + 100, 150, -2)};
        fixture_require(map_builder_add_water(builder, pond, 4, &error), &error);
    }
    return fixture_bake(builder);
}

void range_both_ways(void (*run)(struct visit visit, struct host_script *script)) {
    for (enum map_access access = MAP_AT_HAND; access <= MAP_ELSEWHERE; access++) {
        check_context("the map is %s", access == MAP_AT_HAND ? "at hand" : "elsewhere");
        struct visit visit = visit_open(range_map(), access, NULL);
        run(visit, visit.script);
        visit_close(visit);
    }
}

struct shard start_with_history(struct host_options options) {
    struct host *host = shard_prepare(options);
    host_set_int(host, "a3d.history", 5000);
    return shard_start(host);
}

static bool has_arrived(struct host_script *script, const struct host_entity *entity) {
    int type, id = 0;
    return CALL(script, "A3D_OverlapSphere", entity->position, 0.01, &type, &id, 1, entity->world,
                COLLIDE_PLAYERS | COLLIDE_VEHICLES | COLLIDE_ACTORS) == 1 &&
           id % 65536 == entity->id;
}

void await_entity(struct host_script *script, const struct host_entity *entity) {
    CHECK(HOST_WAIT(has_arrived(script, entity), PATIENCE));
}

struct answer trace(struct host_script *script, int player, vec3 from, vec3 to, int ago) {
    struct answer answer = untouched_answer();
    answer.hit = CALL(script, "A3D_TraceShot", player, from, to, &answer.point, &answer.type, &answer.id,
                      &answer.material, ago);
    return answer;
}
