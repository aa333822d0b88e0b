// The bodies that stop a character because its `obstacles` flags ask for it.
#pragma once

#include "daemon/engine/step/sim.h"
#include "world/handle_table.h"

// Whether `other`, which is no static, stops that character.
bool obstacle_stops(const struct body *character, const struct body *other);

struct obstacle_search {
    const struct body *character;
    // Of pointers to their bodies. The sim's box of a character lags behind it, so this has the true places.
    const struct handle_table *characters;
    vec3 drift; // How far behind a deck may have left those boxes.
};

// Visits at least the parts of the character's obstacles that touch `box`.
void obstacles_visit(const struct sim *sim, const struct obstacle_search *search, aabb box,
                     part_visitor *visit, void *context);

// A hash of the obstacles that touch the character. It changes when one comes, moves or goes.
uint64_t obstacles_hash(const struct sim *sim, const struct obstacle_search *search);
