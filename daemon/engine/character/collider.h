// A character's upright box against one convex part. Touching is not overlapping, so a box can rest
// exactly on a floor and slide over the joins in it.
#pragma once

#include "daemon/engine/collide/shape.h"

// Metres of overlap that still count as touching.
#define TOUCH_DEPTH 1e-7

// A character keeps this far off a wall.
#define WALL_CLEARANCE 0.001

// How firmly something keeps a character out.
enum solid_kind {
    SOLID_FIXED = 1,  // The map and statics. A character is lifted out of them if need be.
    SOLID_BODY = 2,   // Moving objects and vehicles. It is pushed out of them where there is room.
    SOLID_PERSON = 4, // Characters, players and actors. It goes no deeper, and edges away.
};

struct collider {
    struct convex convex;
    vec3 normal;     // Of a triangle, towards either side.
    uint64_t handle; // 0 for the map.
    enum solid_kind kind;
};

struct collider collider_from_part(const struct part *part);

struct box_hit {
    double fraction;
    vec3 normal; // Of the collider, towards the box.
};

// Where the box, on its way along `motion`, would start to overlap. False if it never does, or already does.
bool collider_sweep(const struct collider *collider, vec3 centre, vec3 half, vec3 motion,
                    struct box_hit *hit);

// Whether they overlap. If so, `way_out` gets a short move that parts them, and a downward one only if
// it is much the shortest.
bool collider_overlap(const struct collider *collider, vec3 centre, vec3 half, vec3 *way_out);
