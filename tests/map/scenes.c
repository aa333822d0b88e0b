#include "tests/map/scenes.h"

#include "map/format.h"

vec3 scene_point(struct random *random, double reach) {
    double x = random_between(random, -reach, reach), y = random_between(random, -reach, reach);
    return v3(x, y, random_between(random, -reach, reach));
}

quat scene_rotation(struct random *random) {
    vec3 axis = scene_point(random, 1);
    return quat_normalize(quat_make(axis.x, axis.y, axis.z, random_between(random, -1, 1)));
}

static void add_junk(struct map_builder *builder, int32_t model, struct random *random) {
    enum { MOST_FACES = 120, MOST_SOLIDS = 5 };
    struct map_vertex vertices[3 * MOST_FACES];
    uint32_t corners[3 * MOST_FACES];
    uint8_t surfaces[MOST_FACES];
    struct map_box boxes[MOST_SOLIDS];
    struct map_sphere spheres[MOST_SOLIDS];
    struct map_model_source source = {model, "junk", spheres, boxes, vertices, corners, surfaces};
    source.face_count = model % 4 ? 1 + random_below(random, MOST_FACES) : 0;
    source.vertex_count = 3 * source.face_count;
    source.box_count = model % 3 ? 0 : 1 + random_below(random, MOST_SOLIDS);
    source.sphere_count = model % 2 ? 0 : 1 + random_below(random, MOST_SOLIDS);
    double size = random_between(random, 1, 15);
    vec3 middle = scene_point(random, model % 5 ? 0 : 40), spot = middle;
    for (uint32_t i = 0; i < source.vertex_count; i++) {
        if (i % 3 == 0)
            spot = v3_add(middle, scene_point(random, size));
        vertices[i] = vertex_from(v3_add(spot, scene_point(random, size / 2)));
        corners[i] = i;
        surfaces[i / 3] = (uint8_t)random_below(random, 179);
    }
    for (uint32_t i = 0; i < MOST_SOLIDS; i++) {
        spot = v3_add(middle, scene_point(random, size));
        boxes[i] =
            (struct map_box){vertex_from(spot), vertex_from(v3_add(spot, scene_point(random, size))), i};
        spot = v3_add(middle, scene_point(random, size));
        spheres[i] =
            (struct map_sphere){vertex_from(spot), (float)random_between(random, 0.1, size / 2), 9 + i};
    }
    struct error error;
    fixture_require(map_builder_add_model(builder, &source, &error), &error);
}

struct map *scene_of_junk(struct random *random, vec3 centre) {
    enum { MODELS = 12 };
    struct map_builder *builder = map_builder_create();
    for (int32_t model = 0; model < MODELS; model++)
        add_junk(builder, model, random);
    for (int32_t i = 0; i < 30; i++) {
        quat rotation = i % 5 ? scene_rotation(random) : quat_identity();
        fixture_place(builder, i % MODELS, v3_add(centre, scene_point(random, 50)), rotation);
    }
    return fixture_bake(builder);
}

void scene_add_globe(struct map_builder *builder, int32_t model, double radius) {
    enum { CELLS = 14 };
    struct map_vertex vertices[(CELLS + 1) * (CELLS + 1)], *next = vertices;
    for (int row = 0; row <= CELLS; row++) {
        double reach = row % CELLS ? radius * sin(PI * row / CELLS) : 0, z = -radius * cos(PI * row / CELLS);
        for (int column = 0; column <= CELLS; column++) {
            double angle = 2 * PI * (column % CELLS) / CELLS;
            *next++ = vertex_from(v3(reach * cos(angle), reach * sin(angle), z));
        }
    }
    fixture_add_sheet(builder, model, vertices, CELLS, 0);
}

vec3 scene_edge_point(const struct map_model *model, uint32_t face, struct random *random) {
    const uint16_t corners[] = {model->faces[face].a, model->faces[face].b, model->faces[face].c};
    uint32_t first = random_below(random, 3);
    return v3_lerp(map_vec3(model->vertices[corners[first]]),
                   map_vec3(model->vertices[corners[(first + 1) % 3]]),
                   random_below(random, 2) ? random_between(random, 0, 1) : 0);
}

struct fixture_ray scene_ray(const struct map *map, struct random *random) {
    struct map_placement placement =
        map_placement_at(map, random_below(random, map_info(map)->placement_count));
    const struct map_model *model = placement.model;
    vec3 half = aabb_half(model->bounds);
    vec3 target = v3_add(aabb_centre(model->bounds), v3_mul(half, scene_point(random, 1)));
    if (model->face_count && random_below(random, 3) == 0)
        target = scene_edge_point(model, random_below(random, model->face_count), random);
    target = transform_point(placement.transform, target);
    vec3 along = scene_point(random, 2 * v3_length(half) + 0.1);
    uint32_t axis = random_below(random, 12);
    if (axis < 3)
        along = v3_mul(along, v3(axis == 0, axis == 1, axis == 2));
    vec3 from = v3_add_scaled(target, along, -random_between(random, 0.01, 2));
    return (struct fixture_ray){from, v3_add(target, along)};
}
