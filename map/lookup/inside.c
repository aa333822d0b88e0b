// Whether a point is inside the map's solids.
#include "common/ray_clip.h"
#include "map/map.h"

#define PROBE_LENGTH 2000.0

// Boxes and spheres say nothing about which side of a mesh a point is on, so a probe looks past this many.
enum { PROBE_HITS = 32 };

static bool stop_at_solid_part(void *context, const struct map_part *part) {
    const vec3 *point = context;
    if (part->kind == MAP_PART_SPHERE)
        return v3_distance(*point, part->sphere.centre) > part->sphere.radius;
    return part->kind != MAP_PART_BOX;
}

static bool is_in_solid_part(const struct map_model *model, vec3 point) {
    return !map_model_visit(model, aabb_make(point, point), stop_at_solid_part, &point);
}

struct solid_search {
    vec3 point;
    int32_t model; // That holds it.
};

static bool stop_at_solid(void *context, const struct map_placement *placement) {
    struct solid_search *probe = context;
    probe->model = placement->model->id;
    return !is_in_solid_part(placement->model, transform_unpoint(placement->transform, probe->point));
}

static bool pick_face(const struct map_hit *hits, size_t count, struct map_hit *face) {
    for (size_t i = 0; i < count; i++) {
        if (hits[i].kind == MAP_PART_FACE) {
            *face = hits[i];
            return true;
        }
    }
    return false;
}

static bool first_face(const struct map *map, struct map_filter filter, vec3 point, double rise,
                       struct map_hit *face) {
    struct map_hit hits[PROBE_HITS];
    size_t count = map_ray_all(map, filter, point, v3(point.x, point.y, point.z + rise), hits, PROBE_HITS);
    return pick_face(hits, count, face);
}

bool map_point_inside_what(const struct map *map, struct map_filter filter, vec3 point, double *depth,
                           int32_t *model) {
    struct solid_search probe = {point};
    if (!map_visit(map, filter, aabb_make(point, point), stop_at_solid, &probe)) {
        *depth = 0;
        *model = probe.model;
        return true;
    }
    struct map_hit above, below;
    if (!first_face(map, filter, point, PROBE_LENGTH, &above) || !above.back ||
        (first_face(map, filter, point, -PROBE_LENGTH, &below) && !below.back))
        return false;
    *depth = above.fraction * PROBE_LENGTH;
    *model = above.model;
    return true;
}

bool map_point_inside(const struct map *map, struct map_filter filter, vec3 point, double *depth) {
    int32_t model;
    return map_point_inside_what(map, filter, point, depth, &model);
}

enum face_side { SIDE_OPEN, SIDE_FRONT, SIDE_BACK };

static enum face_side side_seen(const struct map_model *model, vec3 point, int axis, double sign) {
    struct map_hit hits[PROBE_HITS], face;
    vec3 by = v3_along(axis, sign * (2 * v3_get(aabb_half(model->bounds), axis) + 1));
    if (!pick_face(hits, map_model_ray_all(model, point, v3_add(point, by), hits, PROBE_HITS), &face))
        return SIDE_OPEN;
    return face.back ? SIDE_BACK : SIDE_FRONT;
}

bool map_model_holds_point(const struct map_model *model, vec3 point) {
    if (!aabb_contains(model->bounds, aabb_make(point, point)))
        return false;
    if (is_in_solid_part(model, point))
        return true;
    if (side_seen(model, point, 2, 1) != SIDE_BACK)
        return false;
    enum face_side below = side_seen(model, point, 2, -1);
    for (int side = 0; below == SIDE_OPEN && side < 4; side++)
        if (side_seen(model, point, side / 2, side % 2 ? 1 : -1) != SIDE_BACK)
            return false;
    return below != SIDE_FRONT;
}
