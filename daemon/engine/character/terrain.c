#include "daemon/engine/character/terrain.h"

#include "common/prefetch.h"

// How much map is kept beyond what a tick needs: metres all round, and ticks and metres of the way ahead.
#define MAP_MARGIN 0.4
#define LEAD_TICKS 30
#define LEAD_LIMIT 4.0

enum { PREFETCHED_OBSTACLES = 8 };

struct terrain terrain_make(const struct sim *sim, const struct map *map) {
    return (struct terrain){sim, map, .map_region = aabb_empty(), .region = aabb_empty()};
}

void terrain_free(struct terrain *terrain) {
    array_free(&terrain->obstacles);
    array_free(&terrain->bounds);
    array_free(&terrain->zones);
}

void terrain_forget_map(struct terrain *terrain) {
    terrain->map_region = aabb_empty();
}

static bool add_obstacle(void *context, const struct part *part) {
    struct terrain *terrain = context;
    array_push(&terrain->obstacles, obstacle_from_part(part));
    array_push(&terrain->bounds, convex_bounds(&part->convex));
    return true;
}

static bool add_zone(void *context, const struct part *part) {
    array_push(&((struct terrain *)context)->zones, obstacle_from_part(part));
    return true;
}

static void gather(struct terrain *terrain, aabb box) {
    if (!aabb_contains(terrain->map_region, box)) {
        terrain->map_region = aabb_sweep(aabb_grow(box, MAP_MARGIN), v3_limit(terrain->lead, LEAD_LIMIT));
        terrain->obstacles.count = terrain->bounds.count = 0;
        sim_visit_parts(terrain->sim, terrain->map_region, terrain->world, terrain->interior, COLLIDE_MAP,
                        add_obstacle, terrain);
        terrain->map_count = terrain->obstacles.count;
    }
    terrain->region = box;
    terrain->obstacles.count = terrain->bounds.count = terrain->map_count;
    terrain->zones.count = 0;
    sim_visit_parts(terrain->sim, box, terrain->world, terrain->interior, COLLIDE_STATIC, add_obstacle,
                    terrain);
    sim_visit_media(terrain->sim, box, terrain->world, terrain->interior, add_zone, terrain);
}

void terrain_refresh(struct terrain *terrain, int32_t world, int32_t interior, aabb box, vec3 motion) {
    if (world != terrain->world || interior != terrain->interior)
        terrain_forget_map(terrain);
    terrain->world = world;
    terrain->interior = interior;
    terrain->lead = v3(motion.x * LEAD_TICKS, motion.y * LEAD_TICKS, 0);
    gather(terrain, aabb_sweep(box, motion));
}

void terrain_prefetch(const struct terrain *terrain) {
    prefetch_bytes(terrain->bounds.items, terrain->map_count * sizeof *terrain->bounds.items);
    if (terrain->map_count <= PREFETCHED_OBSTACLES)
        prefetch_bytes(terrain->obstacles.items, terrain->map_count * sizeof *terrain->obstacles.items);
}

static void cover(struct terrain *terrain, aabb box) {
    if (!aabb_contains(terrain->region, box))
        gather(terrain, aabb_overlaps(terrain->region, box) ? aabb_union(terrain->region, box) : box);
}

// The first obstacle from number `*index` on whose bounds touch `box`, or NULL. One branch for each, since
// which of the six comparisons fails cannot be predicted.
static const struct obstacle *next_near(const struct terrain *terrain, aabb box, size_t *index) {
    while (*index < terrain->bounds.count) {
        const aabb *bounds = &terrain->bounds.items[(*index)++];
        vec3 gap = v3_max(v3_sub(bounds->min, box.max), v3_sub(box.min, bounds->max));
        if (max_of(gap.x, max_of(gap.y, gap.z)) <= 0)
            return &terrain->obstacles.items[*index - 1];
    }
    return NULL;
}

bool terrain_sweep(struct terrain *terrain, vec3 centre, vec3 half, vec3 motion, uint64_t ignored,
                   struct touch *touch, uint64_t *handle) {
    aabb path = aabb_sweep(aabb_around(centre, half), motion);
    cover(terrain, path);
    double tie = TOUCH_DEPTH / (fabs(motion.x) + fabs(motion.y) + fabs(motion.z));
    bool found = false;
    const struct obstacle *obstacle;
    for (size_t index = 0; (obstacle = next_near(terrain, path, &index));) {
        struct touch other;
        if ((ignored && obstacle->handle == ignored) ||
            !obstacle_sweep(obstacle, centre, half, motion, &other))
            continue;
        // Of two touches at once, the one that is more like a floor: at the foot of a wall, the box stands.
        if (!found || other.fraction < touch->fraction - tie ||
            (other.fraction <= touch->fraction + tie && other.normal.z > touch->normal.z)) {
            *touch = (struct touch){found ? min_of(other.fraction, touch->fraction) : other.fraction,
                                    other.normal};
            *handle = obstacle->handle;
            found = true;
        }
    }
    return found;
}

bool terrain_overlap(struct terrain *terrain, vec3 centre, vec3 half, vec3 *way_out) {
    aabb box = aabb_around(centre, half);
    cover(terrain, box);
    double deepest = 0;
    const struct obstacle *obstacle;
    for (size_t index = 0; (obstacle = next_near(terrain, box, &index));) {
        vec3 way;
        if (obstacle_overlap(obstacle, centre, half, &way) && v3_length2(way) > deepest) {
            deepest = v3_length2(way);
            *way_out = way;
        }
    }
    return deepest > 0;
}

bool terrain_touches_medium(struct terrain *terrain, aabb box, enum medium medium) {
    cover(terrain, box);
    vec3 centre = aabb_centre(box), way;
    ARRAY_EACH (zone, &terrain->zones)
        if (sim_body(terrain->sim, zone->handle)->medium == medium &&
            obstacle_overlap(zone, centre, aabb_half(box), &way))
            return true;
    if (medium != MEDIUM_WATER)
        return false;
    double depth;
    struct map_filter filter = {terrain->world, terrain->interior, sim_removals(terrain->sim)};
    return map_point_in_water(terrain->map, filter, v3(centre.x, centre.y, box.min.z), &depth);
}
