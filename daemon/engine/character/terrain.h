// The solids and media around one character.
#pragma once

#include "daemon/engine/character/obstacle.h"
#include "daemon/engine/step/sim.h"

// Keeps the nearby parts of the map from tick to tick, since a walker needs several ticks to leave them.
struct terrain {
    const struct sim *sim;
    const struct map *map;
    int32_t world, interior;
    vec3 lead;                        // Where the walker is heading.
    aabb map_region, region;          // What is known of the map; and of statics and zones, for this tick.
    ARRAY(struct obstacle) obstacles; // The map's, then those of statics.
    ARRAY(aabb) bounds;               // Of each. Apart, because most look-ups read nothing else.
    size_t map_count;
    ARRAY(struct obstacle) zones;
};

struct terrain terrain_make(const struct sim *sim, const struct map *map);
void terrain_free(struct terrain *terrain);

// Call at the start of each tick. The tick will happen roughly in `box`, on its way along `motion`; look-ups
// may go beyond that.
void terrain_refresh(struct terrain *terrain, int32_t world, int32_t interior, aabb box, vec3 motion);

// Hints that its tick is next.
void terrain_prefetch(const struct terrain *terrain);

// Call when a building was removed or restored.
void terrain_forget_map(struct terrain *terrain);

static inline bool terrain_has_statics(const struct terrain *terrain) {
    return terrain->obstacles.count > terrain->map_count;
}

// The first touch of the box on its way along `motion`. `handle` gets whose it is, or 0 for the map.
// The static `ignored` is passed through; 0 ignores nothing.
bool terrain_sweep(struct terrain *terrain, vec3 centre, vec3 half, vec3 motion, uint64_t ignored,
                   struct touch *touch, uint64_t *handle);

// Whether the box overlaps anything solid. If so, `way_out` gets the way out of the deepest.
bool terrain_overlap(struct terrain *terrain, vec3 centre, vec3 half, vec3 *way_out);

bool terrain_touches_medium(struct terrain *terrain, aabb box, enum medium medium);
