// Rays, sweeps and overlaps in random scenes, against tests/query/oracle.h.
#include "common/random.h"
#include "tests/map/fixtures.h"
#include "tests/query/oracle.h"
#include "tests/query/stage.h"
#include "tests/support/dice.h"

#include <glob.h>

enum { GEM = 1, FIRST_MODEL = 2, PLACEMENTS = 10, BODIES = 60 };

static struct random dice;
static struct {
    vec3 centre;
    double spread;
    int models;
    struct body bodies[BODIES];
    bool removed[PLACEMENTS];
    solid_list solids; // Those that the current filter sees.
} world;

static double between(double low, double high) {
    return random_between(&dice, low, high);
}

static vec3 random_point(void) {
    return v3_add(world.centre, random_vector(&dice, -world.spread, world.spread));
}

static quat random_rotation(void) {
    vec3 axis = random_vector(&dice, -1, 1);
    return quat_normalize(quat_make(axis.x, axis.y, axis.z, between(-1, 1)));
}

static int32_t random_layer(void) {
    return (int32_t)random_below(&dice, 3) - 1;
}

static struct shape_spec random_shape(enum shape_kind kind) {
    struct shape_spec spec = {kind, random_vector(&dice, 0.3, 5), .axis = random_below(&dice, 3)};
    double width = spec.size.x,
           length = kind == SHAPE_SPHERE ? width : spec.size.y + (kind == SHAPE_CAPSULE) * width;
    spec.offset = random_vector(&dice, -1, 1);
    spec.model =
        kind == SHAPE_HULL ? GEM : FIRST_MODEL + (int32_t)random_below(&dice, (uint32_t)world.models);
    if (kind != SHAPE_BOX)
        spec.size = v3(spec.axis == 0 ? length : width, spec.axis == 1 ? length : width,
                       spec.axis == 2 ? length : width);
    return spec;
}

static void add_body(struct body *body) {
    static const enum body_kind kinds[] = {BODY_MOVING, BODY_MOVING, BODY_STATIC,  BODY_STATIC,
                                           BODY_ZONE,   BODY_PLAYER, BODY_VEHICLE, BODY_ACTOR};
    *body = body_defaults(kinds[random_below(&dice, COUNT_OF(kinds))]);
    body->shape = random_shape(random_below(&dice, body->kind == BODY_STATIC ? SHAPE_MESH + 1 : SHAPE_MESH));
    body->position = random_point();
    body->rotation = random_rotation();
    body->world = random_layer();
    body->interior = random_layer();
    body->handle = stage_add(*body);
    body->id = (int32_t)body->handle;
}

// An octahedron that is lopsided and off its origin.
static void add_gem(struct map_builder *builder) {
    static const struct map_vertex points[] = {{3, 1, 0.5f},  {0, 1, 0.5f}, {1, 2, 0.5f},
                                               {1, -1, 0.5f}, {1, 1, 3},    {1, 1, 0}};
    static const uint32_t corners[] = {0, 4, 2, 2, 4, 1, 1, 4, 3, 3, 4, 0,
                                       0, 2, 5, 2, 1, 5, 1, 3, 5, 3, 0, 5};
    struct error error;
    CHECK(map_builder_add_model(builder,
                                &(struct map_model_source){GEM, .vertices = points, .corners = corners,
                                                           .vertex_count = 6, .face_count = 8},
                                &error));
}

// The builder has `models` of them from FIRST_MODEL on.
static void open_world(struct map_builder *builder, int models, vec3 centre, double spread) {
    world.centre = centre;
    world.spread = spread;
    world.models = models;
    add_gem(builder);
    for (int i = 0; i < PLACEMENTS; i++) {
        vec3 position = random_point();
        fixture_place(builder, FIRST_MODEL + i % models, position, random_rotation());
        world.removed[i] = false;
    }
    stage_open(fixture_bake(builder), NULL);
    for (int i = 0; i < BODIES; i++)
        add_body(&world.bodies[i]);
}

// The ways in which a state is kept current.
static void stir(void) {
    for (int i = 0; i < 10; i++) {
        struct body *body = &world.bodies[random_below(&dice, BODIES)];
        body->position = i % 2 ? random_point() : v3_add(body->position, random_vector(&dice, -0.3, 0.3));
        if (i == 0) {
            stage_apply((struct command){COMMAND_DESTROY, .destroy = {body->handle}});
            add_body(body);
        } else if (kind_is_entity(body->kind)) {
            body->rotation = random_rotation();
            stage_apply(
                (struct command){COMMAND_POSE, .pose = {body->handle, body->position, body->rotation}});
        } else if (i % 3) {
            body->rotation = random_rotation();
            struct motion motion = body_motion(body);
            state_take_motion(stage, &motion);
        } else {
            stage_apply((struct command){COMMAND_SET_VECTOR,
                                         .set_vector = {body->handle, PROPERTY_POSITION, body->position}});
        }
    }
    uint32_t index = random_below(&dice, PLACEMENTS);
    world.removed[index] = random_below(&dice, 4) == 0;
    stage_apply((struct command){
        COMMAND_BUILDING, .building = {world.removed[index] ? BUILDING_REMOVE : BUILDING_RESTORE, 1, -1,
                                       map_placement_at(stage->map, index).transform.position, 0, -1, -1}});
}

static bool same_layer(int32_t a, int32_t b) {
    return a == -1 || b == -1 || a == b;
}

static struct query_filter choose_filter(void) {
    static const enum hit_type types[] = {[BODY_MOVING] = HIT_OBJECT,
                                          [BODY_STATIC] = HIT_STATIC,
                                          [BODY_PLAYER] = HIT_PLAYER,
                                          [BODY_VEHICLE] = HIT_VEHICLE,
                                          [BODY_ACTOR] = HIT_ACTOR};
    const struct map *map = stage->map;
    struct query_filter filter = {.world = random_layer()};
    filter.interior = random_layer();
    filter.flags = random_below(&dice, 2) ? COLLIDE_ALL : random_below(&dice, 128);
    filter.skip = world.bodies[random_below(&dice, BODIES)].handle;
    world.solids.count = 0;
    for (uint32_t i = 0; filter.flags & COLLIDE_MAP && i < PLACEMENTS; i++) {
        struct map_placement placed = map_placement_at(map, i);
        if (!world.removed[i])
            solids_of_model(&world.solids, placed.model, placed.transform,
                            (struct solid){.party = {HIT_MAP, 0, placed.model->id}, .placement = i});
    }
    for (const struct body *body = world.bodies; body < world.bodies + BODIES; body++) {
        struct party party = {types[body->kind], body->handle, body->id};
        if (body->kind == BODY_ZONE || !(filter.flags >> party.type & 1) || body->handle == filter.skip ||
            !same_layer(body->world, filter.world) || !same_layer(body->interior, filter.interior))
            continue;
        const struct map_model *model = map_find_model(map, body->shape.model);
        if (body->shape.kind == SHAPE_MESH) {
            solids_of_model(&world.solids, model, body_place(body), (struct solid){.party = party});
            continue;
        }
        struct solid solid = solid_of_spec(&body->shape, body_place(body), model);
        solid.party = party;
        solid.material = body->kind == BODY_VEHICLE ? 63 : kind_is_entity(body->kind) ? 62 : 0;
        array_push(&world.solids, solid);
    }
    return filter;
}

static bool is_part_of(const struct solid *solid, const struct hit *hit) {
    return solid->party.type == hit->party.type && solid->party.handle == hit->party.handle &&
           solid->party.id == hit->party.id && solid->material == hit->material &&
           (hit->party.type != HIT_MAP || solid->placement == hit->placement);
}

// Some part of what was hit must lie just there, and face the way that the normal says.
static void check_hit(const struct hit *hit, double radius, vec3 from, vec3 to) {
    const double lift = 0.01;
    bool explained = false;
    CHECK_VEC(hit->point, v3_lerp(from, to, hit->fraction), 1e-9);
    CHECK_NEAR(v3_length(hit->normal), 1, 1e-6);
    ARRAY_EACH (solid, &world.solids) {
        if (!is_part_of(solid, hit) || solid_distance(solid, hit->point) > radius + 1e-4)
            continue;
        explained |=
            hit->fraction == 0 ||
            fabs(solid_distance(solid, v3_add_scaled(hit->point, hit->normal, lift)) - radius - lift) < 2e-5;
    }
    CHECK(explained);
    CHECK(hit->fraction == 0 || v3_dot(hit->normal, v3_sub(to, from)) <= 0);
}

static bool check_cast(double radius, vec3 from, vec3 to, struct query_filter filter) {
    double nearest = INFINITY;
    ARRAY_EACH (solid, &world.solids)
        nearest = fmin(nearest, solid_first_touch(solid, radius, from, to));
    struct hit hit = radius > 0 ? ASK(hit, METHOD_SWEEP, sweep_query, radius, from, to, filter)
                                : stage_ray(from, to, filter);
    CHECK_INT(hit.found, isfinite(nearest));
    if (hit.found) {
        CHECK_VEC(hit.point, v3_lerp(from, to, nearest), 2e-4);
        check_hit(&hit, radius, from, to);
    }
    if (radius == 0)
        CHECK_INT(ASK(hit, METHOD_RAY, ray_query, from, to, filter, true).found, hit.found);
    return hit.found;
}

static int compare_doubles(const void *left, const void *right) {
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

// Real meshes have faces on top of each other, which may count once or twice.
static void check_all_hits(vec3 from, vec3 to, struct query_filter filter) {
    ARRAY(double) expected = {0};
    ARRAY_EACH (solid, &world.solids) {
        double fraction = solid_first_touch(solid, 0, from, to);
        if (isfinite(fraction))
            array_push(&expected, fraction);
    }
    array_push(&expected, INFINITY);
    qsort(expected.items, expected.count, sizeof *expected.items, compare_doubles);
    uint32_t wanted = 1 + random_below(&dice, 8);
    struct hit_list list = ASK(hit_list, METHOD_RAY_ALL, ray_all_query, from, to, filter, wanted);
    size_t next = 0;
    for (size_t i = 0; i < list.hits.count; i++) {
        while (i > 0 && expected.items[next] < list.hits.items[i].fraction - 1e-5 &&
               expected.items[next] < expected.items[next - 1] + 1e-7)
            next++;
        CHECK_NEAR(list.hits.items[i].fraction, expected.items[next++], 1e-5);
        check_hit(&list.hits.items[i], 0, from, to);
    }
    CHECK(list.hits.count <= wanted);
    CHECK(list.hits.count == wanted || next + 1 == expected.count ||
          (next > 0 && expected.items[expected.count - 2] < expected.items[next - 1] + 1e-7));
    array_free(&expected);
}

// Returns how many things were touched.
static size_t check_overlap(struct query_filter filter) {
    struct overlap_query query = {random_shape(random_below(&dice, SHAPE_MESH)), .filter = filter,
                                  .count = 1000};
    query.position = random_point();
    query.rotation = random_rotation();
    struct solid probe = solid_of_spec(&query.shape, transform_make(query.position, query.rotation),
                                       map_find_model(stage->map, GEM));
    struct party_list list = *(const struct party_list *)stage_ask(METHOD_OVERLAP, &query);

    // The parts of one thing lie together in the list. Placements of one model share their party.
    size_t surely = 0, possibly = 0;
    for (size_t first = 0, end; first < world.solids.count; first = end) {
        const struct solid *thing = &world.solids.items[first];
        bool touching = false, unsure = false, listed = false;
        for (end = first;
             end < world.solids.count && world.solids.items[end].party.handle == thing->party.handle &&
             world.solids.items[end].placement == thing->placement;
             end++) {
            enum verdict verdict = touching ? VERDICT_APART : solids_meet(&probe, &world.solids.items[end]);
            touching |= verdict == VERDICT_TOUCHING;
            unsure |= verdict == VERDICT_TOO_CLOSE_TO_CALL;
        }
        for (size_t i = 0; i < list.parties.count; i++)
            listed |= list.parties.items[i].type == thing->party.type &&
                      list.parties.items[i].id == thing->party.id;
        CHECK(listed || !touching);
        CHECK(!listed || touching || unsure || thing->party.type == HIT_MAP);
        surely += touching;
        possibly += touching || unsure;
    }
    CHECK(list.parties.count >= surely && list.parties.count <= possibly);
    return surely;
}

static void check_world(uint64_t seed, int rounds) {
    size_t ray_hits = 0, sweep_hits = 0, overlaps = 0, casts = 0;
    for (int round = 0; round < rounds; round++) {
        stir();
        struct query_filter filter = choose_filter();
        for (int i = 0; i < 8; i++, casts++) {
            check_context("seed %d, round %d, query %d", (int)seed, round, i);
            vec3 from = random_point(), to = random_point();
            ray_hits += check_cast(0, from, to, filter);
            sweep_hits += check_cast(between(0.02, 1.5), from, to, filter);
            check_all_hits(from, to, filter);
            overlaps += check_overlap(filter);
        }
    }
    // A scene in which everything hit, or nothing, would prove little.
    CHECK(ray_hits > casts / 10 && ray_hits < casts && sweep_hits > ray_hits && overlaps > casts / 20);
    array_free(&world.solids);
    stage_close();
}

static void add_junk(struct map_builder *builder, int32_t model) {
    enum { FACES = 20 };
    struct map_vertex points[3 * FACES];
    uint32_t corners[3 * FACES];
    uint8_t surfaces[FACES];
    for (uint32_t i = 0; i < 3 * FACES; i++) {
        vec3 point = random_vector(&dice, -3, 3);
        points[i] = (struct map_vertex){(float)point.x, (float)point.y, (float)point.z};
        corners[i] = i;
        surfaces[i / 3] = (uint8_t)(i / 3);
    }
    struct map_model_source source = {model,
                                      NULL,
                                      &(struct map_sphere){{3, 2, 1}, 1.25f, 70},
                                      &(struct map_box){{-4, -3, -1}, {-2, 0, 1}, 71},
                                      points,
                                      corners,
                                      surfaces,
                                      1,
                                      1,
                                      3 * FACES,
                                      FACES};
    struct error error;
    CHECK(map_builder_add_model(builder, &source, &error));
}

TEST(generated_scenes_agree_with_the_oracle) {
    for (uint64_t seed = 1; seed <= 4; seed++) {
        dice.state = seed;
        struct map_builder *builder = map_builder_create();
        add_junk(builder, FIRST_MODEL);
        fixture_add_grid(builder, FIRST_MODEL + 1, 4, 2, 5);
        fixture_add_box_mesh(builder, FIRST_MODEL + 2, aabb_make(v3(0, 0, 0), v3(2, 3, 4)), 6);
        open_world(builder, 3, seed % 2 ? v3(0, 0, 0) : v3(2900, -2900, 500), 14);
        check_world(seed, 40);
    }
}

TEST(real_meshes_agree_with_the_oracle) {
    glob_t files;
    CHECK(glob(check_shared_data("wild-west/castles/a/*.dff"), 0, NULL, &files) == 0);
    for (uint64_t seed = 1; seed <= 3; seed++) {
        dice.state = seed;
        struct map_builder *builder = map_builder_create();
        fixture_add_file(builder, FIRST_MODEL, check_shared_data("mta/riot_shield.col"));
        for (int i = 1; i < 4; i++)
            fixture_add_file(builder, FIRST_MODEL + i,
                             files.gl_pathv[random_below(&dice, (uint32_t)files.gl_pathc)]);
        open_world(builder, 4, v3(-1500, 2000, 100), 20);
        check_world(seed, 12);
    }
    globfree(&files);
}

// Rays through the corners and edges that faces share, from both sides of a turned static.
TEST(no_ray_leaks_through_a_static_mesh) {
    dice.state = 7;
    struct map_builder *builder = map_builder_create();
    fixture_add_grid(builder, FIRST_MODEL, 8, 1, 0);
    stage_open(fixture_bake(builder), NULL);
    for (int turn = 0; turn < 20; turn++) {
        struct body sheet = body_defaults(BODY_STATIC);
        sheet.shape = (struct shape_spec){SHAPE_MESH, .model = FIRST_MODEL};
        sheet.position = random_vector(&dice, -3000, 3000);
        sheet.rotation = turn ? random_rotation() : quat_identity();
        stage_add(sheet);
        for (int x = -6; x <= 6; x++) {
            for (int y = -6; y <= 6; y++) {
                check_context("turn %d, at %d, %d", turn, x, y);
                vec3 target = transform_point(body_place(&sheet), v3(x / 2.0, y / 2.0, 0));
                vec3 away = quat_rotate(sheet.rotation,
                                        v3_add(random_vector(&dice, -1, 1), v3(0, 0, (x + y) % 2 ? 2 : -2)));
                vec3 from = v3_add(target, away), to = v3_sub(target, away);
                struct hit hit = stage_ray(from, to, seeing(COLLIDE_ALL));
                CHECK(hit.found);
                CHECK_VEC(hit.point, target, 1e-6);
                CHECK_INT(
                    ASK(hit_list, METHOD_RAY_ALL, ray_all_query, from, to, seeing(COLLIDE_ALL), 9).hits.count,
                    1);
            }
        }
    }
    stage_close();
}
