// Collide and slide: moves a character's box up and down slopes and steps, and along walls.
#pragma once

#include "daemon/engine/character/collider_cache.h"

#define STEP_HEIGHT 0.5

// What one move tells the next. Zero it when the walker is put somewhere, or the map changes.
struct slide_state {
    vec3 wall;   // The level normal of the wall that it is sliding along, or zero.
    vec3 ground; // The normal of the map where it stands, or zero.
    vec3 position;
};

struct walker {
    struct collider_cache *cache;
    struct slide_state *state;
    vec3 position;     // Of the centre of its box.
    vec3 half;         // Of the box.
    vec3 velocity;     // Metres a tick.
    bool on_ground;    // The last move was cut short on its way down.
    bool against_wall; // The last move was cut short sideways.
    double fall_distance;
    uint64_t support; // The static that the last move left it on, or 0.
};

// Moves the walker by its velocity as far as solids allow, and takes what was blocked off the velocity.
void slide_move(struct walker *walker);

// Moves it with the static `platform`, as far as everything else allows.
void slide_with_platform(struct walker *walker, vec3 motion, uint64_t platform);

// Puts a walker that overlaps something in a free place, and leaves its velocity alone. False if there
// is none within reach.
bool depenetrate(struct walker *walker);
