// A ray against one model's tree: the part that model and world look-ups share.
#pragma once

#include "map/format.h"
#include "map/model.h"

// The nearest hits so far, in order. Their normals are in model space, of any length.
struct ray_search {
    struct map_hit *hits;
    size_t count, capacity;
    double limit;                  // No later hit can be kept.
    bool any;                      // The first hit found will do.
    const struct map_sieve *sieve; // Or NULL.
};

static inline bool ray_search_is_done(const struct ray_search *search) {
    return search->any && search->count;
}

static inline bool segment_is_usable(vec3 from, vec3 by) {
    double length2 = v3_length2(by);
    return length2 > 0 && length2 + v3_length2(from) < INFINITY;
}

// The ray is in the model's space.
void ray_search_tree(struct ray_search *search, const struct map_tree *tree, uint32_t placement,
                     const vec3 *from, const vec3 *by);
