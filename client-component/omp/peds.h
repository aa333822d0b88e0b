// What makes the server's actors and NPCs look as if they moved by themselves. See server.h for the rules of
// this folder, and for placing them. Each function fails, or does nothing, for an unknown id.
#pragma once

#include "client-component/omp/server.h"

struct server_ped {
    int world;
    bool on_foot; // False for an NPC that is dead, spectates, or is in a vehicle or on its way into one.
};

bool server_ped_get(bool npc, int id, struct server_ped *ped);

enum { SERVER_KEY_SPRINT = 8, SERVER_KEY_JUMP = 32, SERVER_KEY_WALK = 1024 };

// What an NPC's later syncs say, besides its place. All zeros is standing still.
struct server_stride {
    bool forward;  // The forward key.
    uint16_t keys; // SERVER_KEY flags. Its other keys stay as they are.
    vec3 velocity; // It does not move the NPC.
};

// Does nothing while a script moves the NPC, since that move needs the keys and the velocity.
void server_npc_set_stride(int id, struct server_stride stride);

struct server_animation {
    const char *library, *name;
    int index; // In the server's table.
    // Games choose it themselves from an NPC's keys, so its syncs only report it, as a player's do.
    bool by_keys;
};

// Replaces `previous` with `next`, and either may be NULL. With no `next`, an NPC keeps an animation that a
// script has set since. For an actor it costs one RPC, and runs scripts.
void server_ped_animate(bool npc, int id, const struct server_animation *previous,
                        const struct server_animation *next);
