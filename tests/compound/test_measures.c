// What a compound's parts add up to, and what is refused.
#include "common/rotation.h"
#include "daemon/engine/collide/shape.h"
#include "daemon/models/hollow.h"
#include "tests/compound/forms.h"
#include "tests/support/check.h"
#include "tests/support/dice.h"

static void check_tensor(mat3 actual, mat3 expected, double tolerance) {
    CHECK_VEC(actual.x, expected.x, tolerance);
    CHECK_VEC(actual.y, expected.y, tolerance);
    CHECK_VEC(actual.z, expected.z, tolerance);
}

TEST(a_box_cut_in_three_measures_as_the_box) {
    struct form form = {0};
    form_add_box(&form, v3(1, 1, 1), v3(1.5, 3, 5));
    form_add_box(&form, v3(1.5, 1, 1), v3(2, 3, 2));
    form_add_box(&form, v3(1.5, 1, 2), v3(2, 3, 5));
    const struct compound *compound = form_compound(&form);
    CHECK_NEAR(compound->volume, 8, 1e-12);
    CHECK_VEC(compound->centre, v3(1.5, 2, 3), 1e-12);
    check_tensor(compound->unit_inertia, (mat3){{20.0 / 12, 0, 0}, {0, 17.0 / 12, 0}, {0, 0, 5.0 / 12}},
                 1e-12);
    CHECK_VEC(compound_shape(compound).spec.size, v3(1, 2, 4), 1e-12);
}

TEST(mass_follows_volume_times_density_as_a_sum_over_small_cells_says) {
    struct form form = {0};
    form_add(&form, box_spec(v3(0.8, 0.3, 0.2)), v3(0.4, 0.3, -0.2))->rotation =
        quat_from_euler(v3(20, 30, 40));
    form_add(&form, sphere_spec(0.25), v3(-0.5, 0, 0.4))->density = 3;
    form_add(&form, cylinder_spec(0.15, 0.7), v3(0, -0.5, 0))->rotation = quat_from_euler(v3(60, 0, 10));
    form_add(&form, capsule_spec(0.2, 0.8), v3(0.1, 0.4, 0.4))->rotation = quat_from_euler(v3(0, 70, 0));
    const struct compound *compound = form_compound(&form);

    struct random random = {1};
    double mass = 0;
    vec3 moment = {0};
    mat3 second = {0};
    for (size_t i = 0; i < form.count; i++) {
        const struct shape_part *part = &form.parts[i];
        vec3 half = v3_scale(part->size, 0.5);
        for (int sample = 0; sample < 100000; sample++) {
            vec3 p = v3_mul(half, random_vector(&random, -1, 1));
            double beyond = part->kind == SHAPE_CYLINDER ? 0 : max_of(fabs(p.z) - (half.z - half.x), 0);
            if (part->kind != SHAPE_BOX && v3_length(v3(p.x, p.y, beyond)) > half.x)
                continue;
            double weight = part->density * half.x * half.y * half.z;
            p = v3_add(part->position, quat_rotate(part->rotation, p));
            mass += weight;
            moment = v3_add_scaled(moment, p, weight);
            p = v3_sub(p, compound->centre);
            CHECK(v3_length(p) <= compound->outer_radius);
            second =
                (mat3){v3_add_scaled(second.x, p, weight * p.x), v3_add_scaled(second.y, p, weight * p.y),
                       v3_add_scaled(second.z, p, weight * p.z)};
        }
    }
    CHECK_VEC(compound->centre, v3_scale(moment, 1 / mass), 0.002);
    double trace = (second.x.x + second.y.y + second.z.z) / mass;
    check_tensor(compound->unit_inertia,
                 (mat3){v3_add_scaled(v3(trace, 0, 0), second.x, -1 / mass),
                        v3_add_scaled(v3(0, trace, 0), second.y, -1 / mass),
                        v3_add_scaled(v3(0, 0, trace), second.z, -1 / mass)},
                 0.002);
}

TEST(a_round_part_lies_along_the_axis_of_its_spec) {
    for (uint32_t axis = 0; axis < 3; axis++) {
        struct form form = {0};
        vec3 size = v3(axis == 0 ? 3 : 1, axis == 1 ? 3 : 1, axis == 2 ? 3 : 1);
        form_add(&form, (struct shape_spec){SHAPE_CYLINDER, size, .axis = axis}, v3_splat(0));
        CHECK_VEC(form_compound(&form)->bounds.max, v3_scale(size, 0.5), 1e-12);
    }
}

static const char *refusal_of(struct shape_part part, size_t count) {
    static struct error error;
    struct shape_part parts[COMPOUND_PARTS_LIMIT + 1];
    for (size_t i = 0; i < count; i++)
        parts[i] = part;
    CHECK(!compound_create(&(struct compound_spec){{parts, count}}, hull_build, &error));
    return error.text;
}

TEST(bad_parts_are_refused_with_the_cause) {
    const vec3 one = v3_splat(1), flat[] = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {1, 1, 0}},
               far[] = {{1e9, 0, 0}};
    const quat up = quat_identity();
    CHECK_CONTAINS(refusal_of((struct shape_part){SHAPE_BOX, one, one, up, 1}, 0), "from 1 to 64 parts");
    CHECK_CONTAINS(refusal_of((struct shape_part){SHAPE_BOX, one, one, up, 1}, 65), "from 1 to 64 parts");
    const struct {
        struct shape_part part;
        const char *cause;
    } cases[] = {
        {{SHAPE_MESH, one, one, up, 1}, "part 1: a part is a sphere"},
        {{SHAPE_COMPOUND, one, one, up, 1}, "a part is a sphere"},
        {{99, one, one, up, 1}, "a part is a sphere"},
        {{SHAPE_BOX, {1, 0, 1}, one, up, 1}, "size is 0"},
        {{SHAPE_BOX, one, {NAN, 0, 0}, up, 1}, "not finite"},
        {{SHAPE_BOX, one, one, {0, 0, 0, 0}, 1}, "rotation is zero"},
        {{SHAPE_BOX, one, one, up, 0}, "density is 0"},
        {{SHAPE_BOX, one, one, up, NAN}, "density"},
        {{SHAPE_BOX, one, one, up, 1, {flat, 4}}, "no other part has any"},
        {{SHAPE_CAPSULE, {2, 2, 1}, one, up, 1}, "shorter than it is wide"},
        {{SHAPE_HULL, one, one, up, 1}, "a hull has"},
        {{SHAPE_HULL, one, one, up, 1, {flat, 4}}, "in one plane"},
        {{SHAPE_HULL, one, one, up, 1, {far, 1}}, "further out"},
        {{SHAPE_BOX, v3_splat(19000), one, quat_from_euler(v3(0, 0, 45)), 1}, "too large"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        CHECK_CONTAINS(refusal_of(cases[i].part, 1), cases[i].cause);
}

TEST(a_set_keeps_equal_lists_once_and_stops_at_its_limit) {
    struct compound_set set = {0};
    struct error error;
    struct shape_part part = {SHAPE_SPHERE, v3_splat(1), v3_splat(0), quat_identity(), 1};
    const struct compound_spec spec = {{&part, 1}};
    const struct compound *first = compound_set_add(&set, &spec, NULL, &error);
    for (part.position.x = 0.125; compound_set_add(&set, &spec, NULL, &error);)
        part.position.x += 0.125;
    CHECK_INT(handle_table_count(&set.by_hash), COMPOUNDS_LIMIT);
    CHECK_CONTAINS(error.text, "32768 different compounds");
    part.position.x = -0.0;
    CHECK(compound_set_add(&set, &spec, NULL, &error) == first);
    compound_set_free(&set);
}

// How high a ray from above meets it; NaN for a miss.
static double height_at(const struct compound *compound, double x, double y) {
    struct shape shape = compound_shape(compound);
    struct map_hit hit;
    bool met =
        shape_ray(&shape, transform_make(v3_splat(0), quat_identity()), v3(x, y, 9), v3(x, y, -1), &hit);
    return met ? 9 - 10 * hit.fraction : NAN;
}

static struct compound *hollow_of(struct map_model_source source) {
    struct error error;
    struct map_model *model = map_model_create(&source, &error);
    CHECK_THAT(model && hollow_is_possible(model, &error), "%s", error.text);
    struct compound *compound = hollow_of_model(model, &error);
    CHECK_THAT(compound, "%s", error.text);
    map_model_destroy(model);
    return compound;
}

TEST(a_hollow_pail_is_open_at_the_top_and_closed_all_round_however_its_faces_are_made) {
    for (int i = 0; i < 4; i++) {
        check_context("sheet %d, inside out %d", i & 1, i >> 1);
        struct compound *pail = hollow_of(pail_source(1, (struct pail){16, i & 1, i >> 1}));
        struct shape shape = compound_shape(pail);
        for (int turn = 0; turn < 126; turn++) {
            double angle = 0.01 + 0.05 * turn;
            vec3 way = v3(cos(angle), sin(angle), 0);
            // The floor may stand off by 1.5% of the diagonal of 1.06 m.
            for (int ring = 0; ring < 7; ring++) {
                vec3 at = v3_scale(way, 0.04 * ring);
                CHECK_NEAR(height_at(pail, at.x, at.y), BUCKET_WALL, BUCKET_WALL + 0.016);
            }
            for (vec3 from = v3(0, 0, 0.1); from.z < 0.5; from.z += 0.13) {
                struct map_hit hit;
                CHECK(shape_ray(&shape, transform_make(v3_splat(0), quat_identity()), from, v3_add(from, way),
                                &hit));
                CHECK_NEAR(hit.fraction, 0.3, 0.035);
            }
        }
        compound_destroy(pail);
    }
}

TEST(a_hollow_model_keeps_its_solids_and_joins_the_smallest_past_the_limit) {
    struct map_box posts[100];
    for (int i = 0; i < 100; i++)
        posts[i] = (struct map_box){{i, 0, 0}, {i + 0.5f, 1, 2}};
    struct map_sphere ball = {{-3, 0, 0}, 1};
    struct map_model_source source = {1, .spheres = &ball, posts, .sphere_count = 1, 2};
    struct compound *compound = hollow_of(source);
    CHECK_NEAR(compound->volume, 2 + 4 * PI / 3, 1e-9);
    CHECK(isnan(height_at(compound, 0.75, 0.5)));
    compound_destroy(compound);

    source.box_count = 100;
    compound = hollow_of(source);
    CHECK_INT(compound->count, COMPOUND_PARTS_LIMIT);
    int gaps = 0;
    for (int i = 0; i < 100; i++) {
        CHECK_NEAR(height_at(compound, i + 0.25, 0.5), 2, 1e-4);
        gaps += isnan(height_at(compound, i + 0.75, 0.5)) != 0;
    }
    CHECK_INT(gaps, COMPOUND_PARTS_LIMIT - 1);
    compound_destroy(compound);
}

TEST(a_model_of_too_many_faces_cannot_be_hollow) {
    struct error error;
    struct map_model_source source = pail_source(1, (struct pail){257});
    struct map_model *model = map_model_create(&source, &error);
    CHECK(!hollow_is_possible(model, &error));
    CHECK_CONTAINS(error.text, "2056 faces, and a hollow shape takes up to 2048");
    map_model_destroy(model);
}
