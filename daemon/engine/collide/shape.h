// The measures of resolved shapes, and the convex parts of shapes and of the map.
#pragma once

#include "daemon/engine/collide/convex.h"
#include "map/map.h"
#include "world/shape.h"

// In the body's frame. For a mesh, the centre of its bounds.
vec3 shape_centre(const struct shape *shape);

// In the world, for a body whose origin is at `place`.
aabb shape_bounds(const struct shape *shape, transform place);

// These take any shape but a mesh.
struct convex shape_convex(const struct shape *shape, transform place);
double shape_volume(const struct shape *shape);
double shape_inner_radius(const struct shape *shape); // From the centre to the nearest surface.
double shape_outer_radius(const struct shape *shape); // From the centre to the furthest point.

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
