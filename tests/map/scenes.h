// Seeded scenes and rays for the property tests.
#pragma once

#include "common/random.h"
#include "tests/map/fixtures.h"

// Anywhere in the cube that reaches this far from the origin.
vec3 scene_point(struct random *random, double reach);
quat scene_rotation(struct random *random);

// Turned placements, around `centre`, of models made of loose faces, boxes and spheres.
struct map *scene_of_junk(struct random *random, vec3 centre);

// A closed convex mesh.
void scene_add_globe(struct map_builder *builder, int32_t model, double radius);

// A corner of the face, or a point on one of its edges.
vec3 scene_edge_point(const struct map_model *model, uint32_t face, struct random *random);

// A ray near some placement. Some run along an axis, and some through an edge or a corner.
struct fixture_ray scene_ray(const struct map *map, struct random *random);
