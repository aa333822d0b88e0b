// Moves a character's box through triangles and statics: up and down slopes and steps, and along walls.
#pragma once

#include "daemon/engine/character/rules.h"
#include "daemon/engine/character/terrain.h"

#define STEP_HEIGHT 0.5

// What one stride tells the next. Zero it when the walker is put somewhere, or the map changes.
struct footing {
    vec3 wall;   // The level normal of the wall that it is sliding along, or zero.
    vec3 ground; // The normal of the map where it stands, or zero.
    vec3 position;
};

// Does the `move` of struct surroundings. Returns the static that the walker then stands on, or 0.
uint64_t stride(struct terrain *terrain, struct walker *walker, struct footing *footing);

// Moves it with the static `carrier`, as far as everything else allows.
void stride_carried(struct terrain *terrain, struct walker *walker, vec3 motion, uint64_t carrier);

// Puts a walker that overlaps something in a free place, and leaves its velocity alone. False if there
// is none within reach.
bool stride_out(struct terrain *terrain, struct walker *walker);
