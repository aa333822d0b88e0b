// The solids and media around one character.
#pragma once

#include "daemon/engine/character/collider.h"
#include "daemon/engine/character/obstacles.h"

// Keeps the nearby parts of the map from tick to tick, since a walker needs several ticks to leave them.
struct collider_cache {
    const struct sim *sim;
    const struct map *map;
    struct obstacle_search obstacles;
    int32_t world, interior;
    vec3 lead;                        // Where the walker is heading.
    aabb map_region, region;          // What is known of the map; and of statics and zones, for this tick.
    ARRAY(struct collider) colliders; // The map's, then those of statics and obstacles.
    ARRAY(aabb) bounds;               // Of each. Kept apart, because most look-ups read only these.
    size_t map_count;
    ARRAY(struct collider) zones;
};

// Which solids a look-up feels. NULL stands for all.
struct solid_filter {
    unsigned skipped_kinds;  // SOLID flags.
    const uint64_t *handles; // Of bodies that it passes through; or with `only`, of all that it feels.
    size_t count;
    bool only;
};

struct collider_cache cache_make(const struct sim *sim, const struct map *map,
                                 struct obstacle_search obstacles);
void cache_free(struct collider_cache *cache);

// Call at the start of each tick. The tick will happen roughly in `box`, on its way along `motion`; look-ups
// may go beyond that.
void cache_refresh(struct collider_cache *cache, int32_t world, int32_t interior, aabb box, vec3 motion);

// Hints that its tick is next.
void cache_prefetch(const struct collider_cache *cache);

// Call when a building was removed or restored.
void cache_forget_map(struct collider_cache *cache);

static inline bool cache_has_bodies(const struct collider_cache *cache) {
    return cache->colliders.count > cache->map_count;
}

// The first hit of the box on its way along `motion`. `handle` gets whose it is, or 0 for the map.
bool cache_sweep(struct collider_cache *cache, vec3 centre, vec3 half, vec3 motion,
                 const struct solid_filter *filter, struct box_hit *hit, uint64_t *handle);

// Whether the box overlaps any solid but a person. If so, `way_out` gets the way out of the deepest, unless
// it is NULL.
bool cache_overlap(struct collider_cache *cache, vec3 centre, vec3 half, const struct solid_filter *filter,
                   vec3 *way_out);

// The sum of the level moves that would take the box out of each person that it overlaps.
vec3 cache_way_from_people(struct collider_cache *cache, vec3 centre, vec3 half);

bool cache_touches_medium(struct collider_cache *cache, aabb box, enum medium medium);
