// The form of a body: its description, what a model makes of that, and rays against the result.
#pragma once

#include "map/model.h"
#include "protocol/records.h"
#include "world/hull.h"

// A value. What it points at belongs to a cache of models, never changes, and outlives every body, so any
// thread may read it. For a primitive, `(struct shape){spec}` is all it takes.
struct shape {
    struct shape_spec spec;
    const struct hull *hull;         // For SHAPE_HULL.
    const struct map_model *mesh;    // For SHAPE_MESH.
    const struct compound *compound; // For SHAPE_COMPOUND.
};

struct compound_part {
    struct shape shape; // Convex.
    transform place;    // Of that shape, in the body's frame.
    double volume, inner_radius, outer_radius;
};

// compound.h makes it, and it never changes. Where parts overlap, each counts in full.
struct compound {
    uint64_t hash;
    struct compound_spec spec;
    vec3 centre; // Of mass, in the body's frame, as are the bounds.
    aabb bounds;
    double volume;
    mat3 unit_inertia;
    double inner_radius; // The least of any part.
    double outer_radius; // From the centre; never too small.
    bool whole;          // If not, a process that builds no hulls has a box in the place of each.
    struct hull *wrap;   // Around all the parts, where hulls are built; a little inside the round ones.
    size_t bytes, count;
    struct compound_part parts[];
};

struct shape_spec sphere_spec(double radius);
struct shape_spec box_spec(vec3 size);

// Along z. A capsule's height includes its caps.
struct shape_spec cylinder_spec(double radius, double height);
struct shape_spec capsule_spec(double radius, double height);

// The diameter of a round shape.
static inline double spec_width(const struct shape_spec *spec) {
    return v3_get(spec->size, (int)(spec->axis + 1) % 3);
}

static inline double spec_half_length(const struct shape_spec *spec) {
    return v3_get(spec->size, (int)spec->axis) / 2;
}

// These take any shape but a mesh. The parts of a compound each count in full, and its inner radius is that
// of the thinnest.
double shape_volume(const struct shape *shape);
double shape_inner_radius(const struct shape *shape); // From the centre to the nearest surface.
double shape_outer_radius(const struct shape *shape); // From the centre to the furthest point.

// The inertia tensor of one kilogram about the centre, in the body's axes. Without its hull or mesh, the
// shape of a model counts as a box of its size.
mat3 shape_unit_inertia(const struct shape *shape);

// Writes a shape into the record of its body, so that whoever has only the record, as a mirror does, gets the
// same inertia from body_unit_inertia().
void body_take_shape(struct body *body, const struct shape *shape);
mat3 body_unit_inertia(const struct body *body);

// In the body's frame, and never too small, even without the hull, the mesh or the compound.
aabb shape_local_bounds(const struct shape *shape);

// Where the segment first meets a shape whose body is at `place`: the fraction, the normal in the
// world, and the surface of a mesh. It misses a convex shape or part that it starts in.
bool shape_ray(const struct shape *shape, transform place, vec3 from, vec3 to, struct map_hit *hit);
