// Actors and NPCs that follow characters. They cannot glide, so they are put in place at every tick of the
// character that the budget has room for.
#pragma once

#include "client-component/follow/followers.h"

bool ped_exists(enum ped_kind kind, int id);

// Takes it from any other character that it followed. False when memory runs out.
bool ped_attach(struct follower *follower, const struct body *body, enum ped_kind kind, int id);
void ped_detach(struct follower *follower);

// Queues an update if the ped is not where the character is, or faces another way than it walks.
void ped_offer(struct follower *follower, const struct body *body);

// Clears WANT_PED and gives true, or gives false with nothing done if the budget has no room. Runs scripts.
bool ped_try_send(struct follower *follower, const struct body *body);

// NPCs cost nothing, so they wait in no queue. Runs scripts.
void peds_send_npcs(void);

// Once a tick. The server does not announce that a ped is gone, and somebody else may get its id.
void peds_check_some(void);

// True for an actor or a player (an NPC) that follows a character, and so must have no capsule.
bool ped_follows_character(enum server_entity_kind kind, int id);
