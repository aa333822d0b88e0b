// Where a moving object meets a set of convex parts: its static candidates, or those of another body.
#pragma once

#include "daemon/engine/step/state.h"

// Past this many, the furthest are left out.
enum { COLLISIONS_LIMIT = 32 };

struct static_collision {
    struct collision collision; // Its arms are from the centre of the body.
    struct approach approach;
    const struct static_candidate *candidate;
    vec3 centre;  // Of the body or its part, at the time of the collision.
    double plane; // Of a face: its offset along the normal.
    bool hidden;  // It lies in a seam, and is to be passed over.
};

struct collision_list {
    int count;
    struct static_collision items[COLLISIONS_LIMIT];
};

// Collisions in one plane become one, whichever parts they are of.
void find_collisions(const struct rigid *rigid, const struct static_candidate *candidates, size_t count,
                     double step, struct collision_list *found);
