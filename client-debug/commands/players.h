// The reports of `top --players` and `top --player`.
#pragma once

#include "client-debug/session.h"
#include "world/explain.h"

// Which players to tell of.
struct player_choice {
    struct phrase shard; // Empty for any.
    int32_t id;          // -1 for all, and then without their objects.
};

// From [SHARD/]ID, or NULL for all. Quits if the text is wrong.
struct player_choice parse_player(const char *text);

// One report on the space of --space.
void print_players(const struct invocation *invocation, struct client *client,
                   const struct player_choice *choice);
