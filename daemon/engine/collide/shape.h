// The measures of resolved shapes, and the convex parts of shapes and of the map.
#pragma once

#include "daemon/engine/collide/convex.h"
#include "map/map.h"
#include "world/compound.h"

// In the body's frame. For a mesh, the centre of its bounds.
vec3 shape_centre(const struct shape *shape);

// In the world, for a body whose origin is at `place`.
aabb shape_bounds(const struct shape *shape, transform place);

// Of any shape but a mesh. For a compound it is only the box of its spec.
struct convex shape_convex(const struct shape *shape, transform place);

// The true form of any shape but a mesh: one part, or those of a compound.
static inline size_t shape_part_count(const struct shape *shape) {
    return shape->compound ? shape->compound->count : 1;
}

static inline struct convex shape_part_convex(const struct shape *shape, size_t index, transform place) {
    const struct compound_part *part = shape->compound ? &shape->compound->parts[index] : NULL;
    return part ? shape_convex(&part->shape, transform_mul(place, part->place)) : shape_convex(shape, place);
}

// The hull of a model's vertices, box corners and the six poles of each sphere; see hull_build.
struct hull *hull_of_model(const struct map_model *model);

// A face, box or sphere of a model that stands at `origin`, turned to `axes`.
struct convex convex_of_part(const struct map_part *part, vec3 origin, const mat3 *axes);

// One convex piece of something solid.
struct part {
    struct convex convex;
    uint8_t surface;
    struct party party; // Whose it is.
    uint32_t placement; // If it is the map's.
};

// Returns false to end the visit, which then returns false too.
typedef bool part_visitor(void *context, const struct part *part);

// Visits at least the parts that touch `box`, labelled as `party`.
bool shape_visit_parts(const struct shape *shape, transform place, struct party party, aabb box,
                       part_visitor *visit, void *context);
bool map_visit_world_parts(const struct map *map, struct map_filter filter, aabb box, part_visitor *visit,
                           void *context);
