// A convex hull, with the faces that contact code needs.
#pragma once

#include "common/vec.h"

#include <stddef.h>
#include <stdint.h>

// A cloud that needs more corners keeps those that stick out furthest.
enum { HULL_POINTS_LIMIT = 64 };

// Triangles in one plane are merged into one polygon.
struct hull_face {
    vec3 normal;           // Outward, unit length.
    double offset;         // The plane is dot(normal, point) = offset.
    uint16_t first, count; // Its corners in `loops`, anticlockwise from outside.
};

// Never changes once built. Points and planes are relative to `centre`, along the model's axes.
struct hull {
    vec3 centre; // Of mass, in the model's frame.
    double volume;
    mat3 unit_inertia; // The tensor of one kilogram about the centre.
    aabb bounds;
    double inner_radius, outer_radius; // From the centre to the nearest face and the furthest point.
    size_t point_count, face_count;
    vec3 points[HULL_POINTS_LIMIT];
    struct hull_face faces[2 * HULL_POINTS_LIMIT];
    uint16_t loops[6 * HULL_POINTS_LIMIT];
};
