// Collide and slide: moves a character's box up and down slopes and steps, and along walls.
#pragma once

#include "daemon/engine/character/collider_cache.h"

// Ground is anything up to 50 degrees steep.
#define GROUND_COSINE 0.64

// A walker steps this far up or down. A ledge that reaches less than TREAD_DEPTH out from a wall is part of
// that wall, unless the next is so little lower that the two make a slope of ground.
#define STEP_HEIGHT 0.5
#define TREAD_DEPTH 0.195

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
    uint64_t support; // The body that the last move left it on, or 0.
};

// Moves the walker by its velocity as far as solids allow, and takes what was blocked off the velocity.
void slide_move(struct walker *walker);

// The next three change only its position, and feel only what `filter` lets through.

// Moves it along `motion`, and along whatever is in the way.
void slide_along(struct walker *walker, vec3 motion, const struct solid_filter *filter);

// The same, but it goes over slopes, and on the ground over steps, as if it walked.
void slide_pushed(struct walker *walker, vec3 push, const struct solid_filter *filter);

// Pushes it out of what it overlaps. False, with nothing changed, if that does not free it.
bool slide_out(struct walker *walker, const struct solid_filter *filter);

// Puts a walker that overlaps something in a free place, and leaves its velocity alone. False if the
// map and the statics leave none within reach.
bool depenetrate(struct walker *walker);
