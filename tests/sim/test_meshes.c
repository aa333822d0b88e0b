// Bodies rained on models that modders made.
#include "tests/sim/lab.h"

#include <stdio.h>

enum { RAIN = 200 };

static const char *const grounds[] = {"castles/a/keep.col",
                                      "castles/a/stairs_a.col",
                                      "castles/a/roundtower.col",
                                      "houses/viking_longhouse.col",
                                      "vikingship.col",
                                      "siege/treb/trebuchet_a.col",
                                      "well_big.col",
                                      "river3.col"};

static const char *const loose[] = {"barrel.col",      "melon.col",    "lantern_lit.col",
                                    "skull_steer.col", "mug.col",      "ww_rocks/goldore.col",
                                    "throne.col",      "fruitbowl.col"};

static void add_file(struct map_builder *builder, int32_t model, const char *name) {
    char path[256];
    snprintf(path, sizeof path, "wild-west/%s", name);
    fixture_add_file(builder, model, check_shared_data(path));
}

// The model is number 1, and stands on a wide floor. The loose ones follow from number 10.
static struct lab lab_with_model(const char *name, struct site site, aabb *bounds) {
    struct map_builder *builder = map_builder_create();
    add_file(builder, 1, name);
    for (size_t i = 0; i < COUNT_OF(loose); i++)
        add_file(builder, 10 + (int32_t)i, loose[i]);
    if (site.ground == GROUND_MAP)
        fixture_place(builder, 1, site.origin, quat_identity());
    struct lab lab = lab_on_map(fixture_bake(builder), lab_settings());
    lab.origin = site.origin;
    *bounds = map_find_model(lab.map, 1)->bounds;
    if (site.ground != GROUND_MAP)
        lab_add_mesh(&lab, body_defaults(BODY_STATIC), map_find_model(lab.map, 1));
    lab_add(&lab, fixed(BODY_STATIC, box_spec(v3(2000, 2000, 1)), v3(0, 0, bounds->min.z - 0.5)));
    return lab;
}

static uint64_t add_drop(struct lab *lab, struct random *random, int index, aabb bounds) {
    vec3 size = v3(random_between(random, 0.1, 0.9), random_between(random, 0.1, 0.9),
                   random_between(random, 0.1, 0.9));
    const struct shape_spec shapes[] = {box_spec(size), box_spec(size), sphere_spec(size.x / 2),
                                        cylinder_spec(size.x / 2, size.y), capsule_spec(size.x / 4, size.x)};
    struct body body = moving(shapes[index % 5], v3(random_between(random, bounds.min.x, bounds.max.x),
                                                    random_between(random, bounds.min.y, bounds.max.y),
                                                    bounds.max.z + random_between(random, 1, 15)));
    body.rotation = quat_from_turn(v3(random_between(random, -2, 2), random_between(random, -2, 2), 1));
    body.mass = random_between(random, 1, 20);
    body.rolling_friction = index % 5 >= 2 ? 1 : 0;
    if (index % 5 != 1)
        return lab_add(lab, body);
    struct hull *hull = hull_of_model(map_find_model(lab->map, 10 + index / 5 % (int)COUNT_OF(loose)));
    CHECK(hull);
    uint64_t handle = lab_add_hull(lab, body, hull->points, hull->point_count);
    free(hull);
    return handle;
}

static bool is_clear(void *context, const struct part *part) {
    return !convex_overlap(context, &part->convex);
}

static void rain_on(const char *name, struct site site, uint64_t seed) {
    aabb bounds;
    struct lab lab = lab_with_model(name, site, &bounds);
    struct random random = {seed};
    uint64_t handles[RAIN];
    vec3 centres[RAIN];
    for (int i = 0; i < RAIN; i++) {
        handles[i] = add_drop(&lab, &random, i, bounds);
        centres[i] = lab_position(&lab, handles[i]);
    }
    for (int step = 0, restless = 1; restless > 0; step++) {
        restless = 0;
        for (int i = 0; i < RAIN; i++) {
            vec3 centre = lab_position(&lab, handles[i]);
            struct map_hit hit;
            CHECK_THAT(v3_equal(centre, centres[i]) ||
                           !map_model_ray(map_find_model(lab.map, 1), centres[i], centre, &hit),
                       "body %d went through the mesh in step %d", i, step);
            CHECK(centre.z > bounds.min.z);
            centres[i] = centre;
            restless += i % 5 < 2 && lab_body(&lab, handles[i])->awake;
        }
        CHECK_THAT(step < 90 * 60, "%d boxes and hulls are still awake", restless);
        lab_step(&lab);
    }
    for (int i = 0; i < RAIN; i++) {
        struct convex body =
            shape_convex(sim_shape(lab.sim, handles[i]), body_place(lab_body(&lab, handles[i])));
        body = convex_shrunk(&body, 0.01);
        CHECK_THAT(sim_visit_parts(lab.sim, convex_bounds(&body), -1, -1, COLLIDE_MAP | COLLIDE_STATIC,
                                   is_clear, &body),
                   "body %d lies over a centimetre deep", i);
    }
    lab_close(&lab);
}

TEST(rain_on_real_meshes_stays_out_of_them_and_comes_to_rest) {
    for (size_t i = 0; i < COUNT_OF(grounds); i++) {
        struct site site = site_at((int)i % SITE_COUNT);
        check_context("%s, %s", grounds[i], site.name);
        rain_on(grounds[i], site, i);
    }
}
