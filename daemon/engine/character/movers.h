// The statics and vehicles that have moved since the characters' last tick, and how they shove a character.
// All zeros is empty.
#pragma once

#include "daemon/engine/character/slide.h"
#include "daemon/engine/step/broad_phase.h"

struct moved_body {
    uint64_t handle; // 0 once it is known to have jumped.
    transform from, to;
};

struct movers {
    ARRAY(struct moved_body) all;
    struct table indices;    // By handle.
    struct broad_phase tree; // Of the space that each has swept.
};

// Before each step of the sim: notes where those start that have not been noted yet.
void movers_note(struct movers *movers, const struct sim *sim, bool vehicles);

// For a body that was teleported, which shoves nobody on its way.
void movers_forget(struct movers *movers, uint64_t handle);

// Before a tick: notes where they have got to in `seconds`.
void movers_arrive(struct movers *movers, const struct sim *sim, double seconds);

// After the tick.
void movers_clear(struct movers *movers);

size_t movers_memory(const struct movers *movers);

// Whether a vehicle or a player that is now that far from where it was has jumped, and not driven there.
bool entity_has_jumped(const struct body *body, double distance, double seconds);

// Whether any that stops the character has swept its place.
bool movers_reach(const struct movers *movers, const struct sim *sim, const struct body *character);

// Takes the walker along `motion`, which is not its own doing, through the time in which the movers moved.
// Those that run into it push it ahead, however thin or fast they are. It passes through `support`, which may
// be 0. Returns the part of `motion` that solids at rest have stopped.
vec3 movers_carry(const struct movers *movers, const struct body *character, struct walker *walker,
                  vec3 motion, uint64_t support);
