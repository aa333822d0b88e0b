// Actors and NPCs that follow characters. They cannot glide, so they are put in place at every tick of the
// character that the budget has room for, and get its gait.
#pragma once

#include "client-component/follow/followers.h"

// False for one that is gone, and for an NPC that is dead or in a vehicle.
bool ped_can_follow(enum ped_kind kind, int id);

// Takes it from any other character that it followed. False when memory runs out.
bool ped_attach(struct follower *follower, const struct body *body, enum ped_kind kind, int id,
                bool animated);

// Leaves it standing. An actor's animation ends with the next peds_stop_actors(), which runs scripts.
void ped_detach(struct follower *follower);
void peds_stop_actors(void);

// Takes the next motion of the character, and queues an update if the ped should now look otherwise.
void ped_offer(struct follower *follower, const struct body *body);

// Clears WANT_PED and gives true, or gives false with nothing done if the budget has no room. Runs scripts.
bool ped_try_send(struct follower *follower, const struct body *body);

// NPCs cost nothing, so they wait in no queue. Runs scripts.
void peds_send_npcs(void);

// Once a tick. The server does not announce that a ped has changed its world or is gone, and somebody else
// may get its id.
void peds_check_some(void);

// The character that this NPC follows, or 0. If there is one, `velocity` gets that of its own movement.
uint64_t npc_character(int id, vec3 *velocity);

// True for an actor or a player (an NPC) that follows a character, and so must have no capsule.
bool ped_follows_character(enum server_entity_kind kind, int id);

// The handle of that character.
uint64_t ped_character(enum server_entity_kind kind, int id);
