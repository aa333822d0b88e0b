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
    double depth;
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

enum face_side { SIDE_OPEN, SIDE_FRONT, SIDE_BACK };

static enum face_side side_seen(const struct map_model *model, vec3 point, int axis, double sign,
                                double *distance) {
    struct map_hit hits[PROBE_HITS], face;
    vec3 by = v3_along(axis, sign * (2 * v3_get(aabb_half(model->bounds), axis) + 1));
    if (!pick_face(hits, map_model_ray_all(model, point, v3_add(point, by), hits, PROBE_HITS), &face))
        return SIDE_OPEN;
    *distance = face.fraction * v3_length(by);
    return face.back ? SIDE_BACK : SIDE_FRONT;
}

// `*depth` gets the distance to the face above.
static bool is_closed_in(const struct map_model *model, vec3 point, double *depth) {
    double unused;
    if (!aabb_contains(model->bounds, aabb_make(point, point)) ||
        side_seen(model, point, 2, 1, depth) != SIDE_BACK)
        return false;
    enum face_side below = side_seen(model, point, 2, -1, &unused);
    for (int side = 0; below == SIDE_OPEN && side < 4; side++)
        if (side_seen(model, point, side / 2, side % 2 ? 1 : -1, &unused) != SIDE_BACK)
            return false;
    return below != SIDE_FRONT;
}

bool map_model_holds_point(const struct map_model *model, vec3 point) {
    double depth;
    return is_in_solid_part(model, point) || is_closed_in(model, point, &depth);
}

static bool first_face(const struct map *map, struct map_filter filter, vec3 point, double rise,
                       struct map_hit *face) {
    struct map_hit hits[PROBE_HITS];
    size_t count = map_ray_all(map, filter, point, v3(point.x, point.y, point.z + rise), hits, PROBE_HITS);
    return pick_face(hits, count, face);
}

static bool stop_if_closed_in(void *context, const struct map_placement *placement) {
    struct solid_search *search = context;
    search->model = placement->model->id;
    return !is_closed_in(placement->model, transform_unpoint(placement->transform, search->point),
                         &search->depth);
}

static bool is_behind_faces(const struct map *map, struct map_filter filter, struct solid_search *search) {
    struct map_hit above, below;
    if (!first_face(map, filter, search->point, PROBE_LENGTH, &above) || !above.back ||
        (first_face(map, filter, search->point, -PROBE_LENGTH, &below) && !below.back))
        return false;
    search->depth = above.fraction * PROBE_LENGTH;
    search->model = above.model;
    return true;
}

// The last test is for a house that the ground runs through, where the next face below is the ground's front.
bool map_point_inside_what(const struct map *map, struct map_filter filter, vec3 point, double *depth,
                           int32_t *model) {
    struct solid_search search = {point};
    aabb box = aabb_make(point, point);
    if (map_visit(map, filter, box, stop_at_solid, &search) && !is_behind_faces(map, filter, &search) &&
        map_visit(map, filter, box, stop_if_closed_in, &search))
        return false;
    *depth = search.depth;
    *model = search.model;
    return true;
}

bool map_point_inside(const struct map *map, struct map_filter filter, vec3 point, double *depth) {
    int32_t model;
    return map_point_inside_what(map, filter, point, depth, &model);
}
