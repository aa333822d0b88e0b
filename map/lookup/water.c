// Water is a model of its own, so its edges are as tight as any mesh's.
#include "map/internal.h"

const struct map_water *map_water_at(const struct map *map, uint32_t index) {
    return index < map->info.water_count ? &map->water_triangles[index] : NULL;
}

static bool is_open_sea(const struct map *map, double x, double y) {
    aabb span = map->water.bounds;
    return isfinite(x + y) && (x < span.min.x || x > span.max.x || y < span.min.y || y > span.max.y);
}

// The level of the first water on the way from one height to another. It is taken from the triangle's
// plane, not from the ray, so that level water is exact. Water that ends above `from` is none.
static bool level_between(const struct map *map, double x, double y, double from, double to, double *level) {
    struct map_hit hit;
    if (!map_model_ray(&map->water, v3(x, y, from), v3(x, y, to), &hit))
        return false;
    vec3 corner = map_vec3(map->water_triangles[hit.part].corners[0]);
    *level = corner.z - (hit.normal.x * (x - corner.x) + hit.normal.y * (y - corner.y)) / hit.normal.z;
    return map->water.faces[hit.part].surface != WATER_LIMITED || *level - from <= LIMITED_WATER_DEPTH;
}

bool map_water_level(const struct map *map, double x, double y, double *level) {
    if (!map->info.water_count)
        return false;
    if (!is_open_sea(map, x, y))
        return level_between(map, x, y, map->water.bounds.max.z + 1, map->water.bounds.min.z - 1, level);
    *level = 0;
    return true;
}

bool map_water_ray(const struct map *map, vec3 from, vec3 to, double *fraction) {
    if (!map->info.water_count)
        return false;
    struct map_hit hit;
    double nearest = map_model_ray(&map->water, from, to, &hit) ? hit.fraction : INFINITY;
    double sea = from.z / (from.z - to.z);
    vec3 point = v3_lerp(from, to, sea);
    if (sea >= 0 && sea <= 1 && sea < nearest && isfinite(to.z) && is_open_sea(map, point.x, point.y))
        nearest = sea;
    if (nearest > 1)
        return false;
    *fraction = nearest;
    return true;
}

// The nearest surface above counts, not the highest: a swimmer in the sea may have a pool far overhead.
bool map_point_in_water(const struct map *map, struct map_filter filter, vec3 point, double *depth) {
    double level = 0, top = map->water.bounds.max.z;
    if (!map->info.water_count || !v3_finite(point))
        return false;
    if (is_open_sea(map, point.x, point.y)
            ? point.z > 0
            : point.z > top || !level_between(map, point.x, point.y, point.z, top + 1, &level))
        return false;
    filter.interior = -1;
    if (map_ray_any(map, filter, point, v3(point.x, point.y, level)))
        return false;
    *depth = max_of(level - point.z, 0);
    return true;
}
