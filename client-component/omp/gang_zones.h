// Gang zones that one player has. $CAPI has none, so these call the server's Pawn natives, and fail while no
// script is loaded. See server.h for the rules of this folder. The server frees a player's zones when they
// leave, and everybody's in a gamemode restart.
#pragma once

#include "client-component/omp/server.h"

enum { SERVER_NO_GANG_ZONE = -1 };

struct server_rectangle {
    float min_x, min_y, max_x, max_y;
};

// One RPC. Runs scripts. `colour` is RGBA. SERVER_NO_GANG_ZONE if the player has no free id, or the server no
// gang zones.
int server_gang_zone_show(int player, struct server_rectangle area, uint32_t colour);

// One RPC. Runs scripts. Does nothing if that id now has another area: a script has destroyed ours.
void server_gang_zone_destroy(int player, int zone, struct server_rectangle area);
