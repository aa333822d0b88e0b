// The slow and plain way to answer a query, which shares no geometry with the product: a flat list of solids,
// each known only by its nearest point to a given one and by how far it reaches in a direction.
#pragma once

#include "common/array.h"
#include "map/map.h"
#include "protocol/records.h"

enum solid_kind { SOLID_BALL, SOLID_BOX, SOLID_CYLINDER, SOLID_CAPSULE, SOLID_TRIANGLE, SOLID_POLYHEDRON };

struct solid {
    enum solid_kind kind;
    transform place;
    vec3 half;                     // Round solids lie along z.
    vec3 corners[3];               // Of a triangle, in the world.
    const struct map_model *faces; // Of a polyhedron: a convex mesh with outward faces.
    vec3 centre;                   // These two hold it.
    double reach;

    struct party party;
    uint32_t placement, material;
};

typedef ARRAY(struct solid) solid_list;

// `model` is the collision of a hull, which must be convex.
struct solid solid_of_spec(const struct shape_spec *spec, transform place, const struct map_model *model);

// Appends every part, each labelled as `label` is.
void solids_of_model(solid_list *solids, const struct map_model *model, transform place, struct solid label);

// 0 inside.
double solid_distance(const struct solid *solid, vec3 point);
vec3 solid_nearest(const struct solid *solid, vec3 point);

// Where a ball, or a point if `radius` is 0, first touches it on a segment. INFINITY if it does not.
double solid_first_touch(const struct solid *solid, double radius, vec3 from, vec3 to);

enum verdict { VERDICT_APART, VERDICT_TOUCHING, VERDICT_TOO_CLOSE_TO_CALL };

enum verdict solids_meet(const struct solid *a, const struct solid *b);
