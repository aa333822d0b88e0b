// Whether a point is inside the map's solids.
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

static bool stop_at_solid(void *context, const struct map_placement *placement) {
    vec3 local = transform_unpoint(placement->transform, *(const vec3 *)context);
    return map_model_visit(placement->model, aabb_make(local, local), stop_at_solid_part, &local);
}

static bool first_face(const struct map *map, struct map_filter filter, vec3 point, double rise,
                       struct map_hit *face) {
    struct map_hit hits[PROBE_HITS];
    size_t count = map_ray_all(map, filter, point, v3(point.x, point.y, point.z + rise), hits, PROBE_HITS);
    for (size_t i = 0; i < count; i++) {
        if (hits[i].kind == MAP_PART_FACE) {
            *face = hits[i];
            return true;
        }
    }
    return false;
}

bool map_point_inside(const struct map *map, struct map_filter filter, vec3 point, double *depth) {
    if (!map_visit(map, filter, aabb_make(point, point), stop_at_solid, &point)) {
        *depth = 0;
        return true;
    }
    struct map_hit above, below;
    if (!first_face(map, filter, point, PROBE_LENGTH, &above) || !above.back ||
        (first_face(map, filter, point, -PROBE_LENGTH, &below) && !below.back))
        return false;
    *depth = above.fraction * PROBE_LENGTH;
    return true;
}
