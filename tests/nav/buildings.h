// A place to find a way in.
#pragma once

#include "tests/nav/field_trip.h"

// Of statics, on the ground at z = 0: storeys of rooms with doors and furniture, joined by flights of stairs.
// Its size, turn, stairs and doors follow from the seed.
struct building {
    transform place;
    double length, depth, storey;
    int storeys;
};

struct building building_add(vec3 corner, uint64_t seed);

// In its own frame the stairs are along the wall at y = 0, a passage is at y = 3, and the rooms are past y
// = 4.
vec3 building_point(const struct building *building, double x, double y, int storey);
