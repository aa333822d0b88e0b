// What a body could touch during its next move, gathered once so that looking ahead needs no more searches.
#pragma once

#include "daemon/engine/step/sim.h"

// With more parts near a body, the planner looks less far ahead. Further planes and supports are left out.
enum { NEAR_PARTS_LIMIT = 128, NEAR_PLANES_LIMIT = 48, NEAR_SUPPORTS_LIMIT = 8 };

// One or more flat faces in the same plane, turned towards the body.
struct plane {
    vec3 normal, across; // Unit vectors, out of it and along it.
    double offset;
    vec3 velocity;
    double friction, bounce; // Of the contact.
    bool yields;             // It belongs to something that can be pushed.
    int first_face;          // -1 for none.
};

// The piece of a plane that is really there: the points with dot(side, point) <= limit for every side.
struct face {
    vec3 sides[4];
    double limits[4];
    int next; // In its plane; -1 for none.
};

struct obstacle {
    struct convex convex;
    aabb bounds;
    vec3 velocity;
    uint64_t planes; // A bit for each plane that has all of it behind.
};

struct local_geometry {
    aabb box; // Nothing is known outside it.
    struct obstacle obstacles[NEAR_PARTS_LIMIT];
    struct plane planes[NEAR_PLANES_LIMIT];
    struct face faces[3 * NEAR_PARTS_LIMIT + NEAR_SUPPORTS_LIMIT];
    vec3 supports[NEAR_SUPPORTS_LIMIT]; // Where the body touches something now.
    int obstacle_count, plane_count, face_count, support_count;
};

// Gathers the map, statics, vehicles and actors in `box`, and whatever else the body touches. With
// `thorough`, also the players and sleeping objects that it is flying at. `centre` is the body's. False if
// there were too many.
bool local_geometry_gather(struct local_geometry *near, const struct sim *sim, const struct body *body,
                           vec3 centre, aabb box, bool thorough);

// Times are seconds from the gathering.

static inline double plane_distance(const struct plane *plane, vec3 point, double time) {
    return v3_dot(plane->normal, v3_add_scaled(point, plane->velocity, -time)) - plane->offset;
}

// Whether one of its faces lies straight below the point.
bool plane_covers(const struct local_geometry *near, const struct plane *plane, vec3 point, double time);

// Whether the shape is deeper than `depth` inside an obstacle. It may say so of a thin part that is less
// deep.
bool local_geometry_overlaps(const struct local_geometry *near, const struct shape *shape, transform pose,
                             double time, double depth);
