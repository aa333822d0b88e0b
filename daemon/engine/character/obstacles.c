#include "daemon/engine/character/obstacles.h"

#include "common/random.h"
#include "world/character.h"
#include "world/command.h"

#include <string.h>

// Metres by which the sim's box of a character may lag behind it.
#define CHARACTER_LAG 1.0

#define TOUCHING_GAP 0.03

bool obstacle_stops(const struct body *character, const struct body *other) {
    switch (other->kind) {
    case BODY_CHARACTER:
        return (character->obstacles & OBSTACLE_CHARACTERS) && other->handle != character->handle;
    case BODY_MOVING:
        return (character->obstacles & OBSTACLE_HEAVY) &&
               (other->frozen || body_is_carried(other) || other->mass >= character->heavy_mass) &&
               (other->collisions & COLLIDE_OBJECTS) && !bodies_ignore(character, other);
    case BODY_VEHICLE:
        return character->obstacles & OBSTACLE_VEHICLES;
    case BODY_PLAYER:
        return character->obstacles & OBSTACLE_PLAYERS;
    case BODY_ACTOR:
        return character->obstacles & OBSTACLE_ACTORS;
    default:
        return false;
    }
}

static uint32_t collide_flags(uint32_t obstacles) {
    return (obstacles & (OBSTACLE_CHARACTERS | OBSTACLE_HEAVY) ? COLLIDE_OBJECTS : 0) |
           (obstacles & OBSTACLE_VEHICLES ? COLLIDE_VEHICLES : 0) |
           (obstacles & OBSTACLE_PLAYERS ? COLLIDE_PLAYERS : 0) |
           (obstacles & OBSTACLE_ACTORS ? COLLIDE_ACTORS : 0);
}

struct obstacle_visit {
    const struct sim *sim;
    const struct obstacle_search *search;
    aabb box;
    part_visitor *visit;
    void *context;
};

static bool visit_if_obstacle(void *context, const struct part *part) {
    const struct obstacle_visit *visit = context;
    const struct body *character = handle_table_find(visit->search->characters, part->party.handle);
    aabb bounds =
        character ? aabb_around(character->position, part->convex.half) : convex_bounds(&part->convex);
    if (!aabb_overlaps(bounds, visit->box) ||
        !obstacle_stops(visit->search->character,
                        character ? character : sim_body(visit->sim, part->party.handle)))
        return true;
    struct part placed = *part;
    if (character)
        placed.convex.centre = character->position;
    return visit->visit(visit->context, &placed);
}

void obstacles_visit(const struct sim *sim, const struct obstacle_search *search, aabb box,
                     part_visitor *visit, void *context) {
    const struct body *character = search->character;
    aabb wide = character->obstacles & OBSTACLE_CHARACTERS
                    ? aabb_sweep(aabb_grow(box, CHARACTER_LAG), search->drift)
                    : box;
    sim_visit_parts(sim, wide, character->world, character->interior, collide_flags(character->obstacles),
                    visit_if_obstacle, &(struct obstacle_visit){sim, search, box, visit, context});
}

static bool add_to_hash(void *context, const struct part *part) {
    aabb bounds = convex_bounds(&part->convex);
    uint64_t words[sizeof bounds / sizeof(uint64_t)], hash = part->party.handle;
    memcpy(words, &bounds, sizeof words);
    for (size_t i = 0; i < COUNT_OF(words); i++)
        hash = mix_bits(hash + words[i]);
    *(uint64_t *)context += hash;
    return true;
}

uint64_t obstacles_hash(const struct sim *sim, const struct obstacle_search *search) {
    const struct body *character = search->character;
    aabb box = aabb_around(character->position, v3_scale(character->shape.size, 0.5));
    uint64_t hash = 0;
    obstacles_visit(sim, search, aabb_grow(box, TOUCHING_GAP), add_to_hash, &hash);
    return hash;
}
