// Collide and slide: moves a character's box up and down slopes and steps, and along walls.
#pragma once

#include "daemon/engine/character/collider_cache.h"
#include "daemon/engine/character/rules.h"

#define STEP_HEIGHT 0.5

// What one move tells the next. Zero it when the walker is put somewhere, or the map changes.
struct slide_state {
    vec3 wall;   // The level normal of the wall that it is sliding along, or zero.
    vec3 ground; // The normal of the map where it stands, or zero.
    vec3 position;
};

// Does the `move` of struct environment. Returns the static that the walker then stands on, or 0.
uint64_t slide_move(struct collider_cache *cache, struct walker *walker, struct slide_state *slide_state);

// Moves it with the static `carrier`, as far as everything else allows.
void slide_with_platform(struct collider_cache *cache, struct walker *walker, vec3 motion, uint64_t platform);

// Puts a walker that overlaps something in a free place, and leaves its velocity alone. False if there
// is none within reach.
bool depenetrate(struct collider_cache *cache, struct walker *walker);
