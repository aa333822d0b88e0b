// What a query passes through.
#pragma once

#include "client-component/natives/native.h"

// The handle of the body that stands for a player, a vehicle or an actor, or 0. For an NPC or an actor that
// is attached to a character, that is the character.
uint64_t handle_of_entity(enum server_entity_kind kind, int id);

// In a player's world and interior, and without them and their vehicle.
struct query_filter filter_of_player(int id, const struct server_entity *player, uint32_t flags);

// Leaves out a player, a vehicle or an actor of this server, the body `stand_in`, and what either carries.
// That is a body of this server too, such as the player's vehicle, or 0.
void ignore_entity(struct query_filter *filter, enum hit_type type, int id, uint64_t stand_in);

// Adds `through`, `ignoretype` and `ignoreid`, which are in a row.
struct query_filter arg_passing(const struct server_call *call, int index, struct query_filter filter);

// The same after `worldid`, `flags` and `interiorid`.
static inline struct query_filter arg_ray_filter(const struct server_call *call, int index, uint32_t flags) {
    return arg_passing(call, index + 3, arg_filter(call, index, flags));
}
