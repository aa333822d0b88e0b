#include "tests/map/brute.h"

#include "common/array.h"
#include "tests/support/check.h"

#define HAIR 1e-5

enum { MOST_HITS = 1024 };

struct crossing {
    struct map_hit hit;
    bool certain;
};

struct oracle {
    vec3 from, direction; // In the model's space; of unit length.
    double length;
    struct map_placement placement;
    ARRAY(struct crossing) crossings;
};

// `clearance` is how far inside the part's rim the ray passes.
static void note(struct oracle *oracle, double distance, double clearance, vec3 normal, struct map_hit hit) {
    clearance = min_of(clearance, min_of(distance, oracle->length - distance));
    if (!(clearance > -HAIR))
        return;
    hit.fraction = distance / oracle->length;
    hit.normal = quat_rotate(oracle->placement.transform.rotation, normal);
    hit.placement = oracle->placement.index;
    hit.model = oracle->placement.model->id;
    array_push(&oracle->crossings, (struct crossing){hit, clearance > HAIR});
}

// Meets the plane, then measures to each edge as the ray sees it.
static void cross_face(struct oracle *oracle, const struct map_model *model, uint32_t index) {
    struct map_face face = model->faces[index];
    vec3 corners[3] = {map_vec3(model->vertices[face.a]), map_vec3(model->vertices[face.b]),
                       map_vec3(model->vertices[face.c])};
    vec3 outward = v3_normalize(v3_cross(v3_sub(corners[2], corners[0]), v3_sub(corners[1], corners[0])));
    double facing = v3_dot(outward, oracle->direction);
    double distance = v3_dot(outward, v3_sub(corners[0], oracle->from)) / facing, clearance = INFINITY;
    vec3 point = v3_add_scaled(oracle->from, oracle->direction, distance);
    for (int i = 0; i < 3 && clearance * fabs(facing) > -HAIR; i++) {
        vec3 inward = v3_normalize(v3_cross(v3_sub(corners[(i + 1) % 3], corners[i]), outward));
        clearance = min_of(clearance, v3_dot(inward, v3_sub(point, corners[i])));
    }
    note(oracle, distance, clearance * fabs(facing), facing > 0 ? v3_neg(outward) : outward,
         (struct map_hit){.part = index, .kind = MAP_PART_FACE, .surface = face.surface, .back = facing > 0});
}

// As the three sides that face the ray.
static void cross_box(struct oracle *oracle, const struct map_box *box, uint32_t index) {
    vec3 low = map_vec3(box->min), high = map_vec3(box->max);
    for (int axis = 0; axis < 3; axis++) {
        double step = v3_get(oracle->direction, axis), clearance = INFINITY;
        double distance = (v3_get(step > 0 ? low : high, axis) - v3_get(oracle->from, axis)) / step;
        vec3 point = v3_add_scaled(oracle->from, oracle->direction, distance);
        vec3 room = v3_min(v3_sub(point, low), v3_sub(high, point));
        for (int other = 1; other < 3; other++)
            clearance = min_of(clearance, v3_get(room, (axis + other) % 3));
        note(oracle, distance, clearance * fabs(step),
             v3_scale(v3(axis == 0, axis == 1, axis == 2), step > 0 ? -1 : 1),
             (struct map_hit){.part = index, .kind = MAP_PART_BOX, .surface = (uint8_t)box->surface});
    }
}

static void cross_sphere(struct oracle *oracle, const struct map_sphere *sphere, uint32_t index) {
    vec3 start = v3_sub(oracle->from, map_vec3(sphere->centre));
    double b = v3_dot(start, oracle->direction), radius = sphere->radius;
    double distance = -b - sqrt(max_of(0, b * b - v3_length2(start) + radius * radius));
    note(oracle, distance, radius - v3_length(v3_cross(start, oracle->direction)),
         v3_normalize(v3_add_scaled(start, oracle->direction, distance)),
         (struct map_hit){.part = index, .kind = MAP_PART_SPHERE, .surface = (uint8_t)sphere->surface});
}

static void cross_everything(struct oracle *oracle, const struct map *map, vec3 from, vec3 to) {
    oracle->length = v3_distance(from, to);
    for (uint32_t index = 0; index < map_info(map)->placement_count; index++) {
        oracle->placement = map_placement_at(map, index);
        const struct map_model *model = oracle->placement.model;
        oracle->from = transform_unpoint(oracle->placement.transform, from);
        oracle->direction =
            v3_normalize(v3_sub(transform_unpoint(oracle->placement.transform, to), oracle->from));
        for (uint32_t i = 0; i < model->face_count; i++)
            cross_face(oracle, model, i);
        for (uint32_t i = 0; i < model->box_count; i++)
            cross_box(oracle, &model->boxes[i], i);
        for (uint32_t i = 0; i < model->sphere_count; i++)
            cross_sphere(oracle, &model->spheres[i], i);
    }
}

static bool is_same_place(const struct oracle *oracle, const struct map_hit *a, const struct map_hit *b) {
    return a->placement == b->placement && a->kind == b->kind &&
           fabs(a->fraction - b->fraction) * oracle->length < HAIR;
}

static bool is_true(struct oracle *oracle, const struct map_hit *hit) {
    ARRAY_EACH (crossing, &oracle->crossings) {
        const struct map_hit *truth = &crossing->hit;
        if (is_same_place(oracle, hit, truth) && hit->part == truth->part && hit->model == truth->model &&
            hit->surface == truth->surface && hit->back == truth->back &&
            v3_distance(hit->normal, truth->normal) < 1e-5)
            return true;
    }
    return false;
}

bool check_ray(const struct map *map, vec3 from, vec3 to) {
    static struct map_hit all[MOST_HITS];
    struct oracle oracle = {0};
    cross_everything(&oracle, map, from, to);
    size_t count = map_ray_all(map, MAP_EVERYTHING, from, to, all, MOST_HITS);
    CHECK(count < MOST_HITS);
    for (size_t i = 0; i < count; i++) {
        CHECK_THAT(is_true(&oracle, &all[i]), "hit %zu, at %.9f, is of nothing", i, all[i].fraction);
        CHECK(i == 0 || all[i - 1].fraction <= all[i].fraction);
    }
    ARRAY_EACH (crossing, &oracle.crossings) {
        bool found = !crossing->certain;
        for (size_t i = 0; i < count; i++)
            found |= is_same_place(&oracle, &all[i], &crossing->hit);
        CHECK_THAT(found, "the crossing at %.9f was missed", crossing->hit.fraction);
    }
    array_free(&oracle.crossings);

    struct map_hit nearest, three[3];
    CHECK_INT(map_ray(map, MAP_EVERYTHING, from, to, &nearest), count > 0);
    CHECK_INT(map_ray_any(map, MAP_EVERYTHING, from, to), count > 0);
    CHECK(!count || (nearest.fraction == all[0].fraction && v3_equal(nearest.normal, all[0].normal)));
    CHECK_INT(map_ray_all(map, MAP_EVERYTHING, from, to, three, 3), count < 3 ? count : 3);
    for (size_t i = 0; i < 3 && i < count; i++)
        CHECK(three[i].fraction == all[i].fraction);
    return count;
}
