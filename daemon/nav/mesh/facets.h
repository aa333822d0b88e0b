// A tile's scenery as flat faces: triangles to stand on or bump into, and the planes of what has an inside.
#pragma once

#include "daemon/nav/scenery.h"

// Of one tile. What comes after them is left out.
enum { TILE_TRIANGLES_LIMIT = 1 << 19 };

struct triangle {
    vec3 corners[3];
    bool level; // Not too steep to stand on.
};

struct face_plane {
    vec3 normal; // Outward.
    double offset;
};

// A convex solid, or a zone.
struct volume {
    aabb bounds;
    size_t first_plane, plane_count;
    enum medium medium;
    vec3 centre;
    mat3 axes;
};

struct facets {
    ARRAY(struct triangle) triangles;
    ARRAY(struct volume) volumes;
    ARRAY(struct face_plane) planes;
    bool cut;
};

struct facets facets_of(const struct scenery *scenery);
void facets_free(struct facets *facets);

// The heights between which the vertical line at that spot is inside. False if it misses.
bool volume_span(const struct facets *facets, const struct volume *volume, double x, double y, double *bottom,
                 double *top);
