// The players who are sent anything, and the budget of each: every RPC that a3d causes them, in any sliding
// second, stays under a third of acks_limit. Global objects are counted once for all, in budget.h.
#pragma once

#include "client-component/follow/followers.h"
#include "client-component/follow/link_health.h"

// A second, and the part-filled slice at its end.
enum { PLAYER_SLICES_A_SECOND = 40, WINDOW_SLICES = PLAYER_SLICES_A_SECOND + 1 };

// Only the tick frees one, so a pointer is good across a call that runs scripts.
struct player {
    struct server_player who;
    struct server_view view;
    struct link_health link;

    // `shared` is the part for streamer objects, actors and routes.
    struct player_rpcs {
        uint32_t all, shared;
    } window;
    double shared_credit; // Spreads those over the second.

    struct handle_table objects; // Of struct player_object, by body.
    struct table by_object_id;   // Gives a slot, for each that exists on the server.
    struct queue queue;          // Of slots.
    uint32_t capacity;           // Less than the setting while the server lacks ids,
    double capacity_retry;       // until then.

    struct viewer_state told; // To the daemon. Its `visit` is 0 until the first.
    double told_time;
    bool restate; // The daemon's picture of its objects is wrong, so a new visit is due.

    struct player_rpcs slices[WINDOW_SLICES]; // Last, to keep the rest in few lines of the cache.
};

struct players {
    struct player *by_id[SERVER_MAX_PLAYERS];
    ARRAY(struct player *) all;
    bool gone[SERVER_MAX_PLAYERS]; // The daemon has yet to hear of it.
    uint32_t gone_count, last_visit;
    double scanned, global_calm;
    bool news_due, told_global_traffic;
    int64_t slice;
};

extern struct players players;

// NULL if there is none, or they have left.
struct player *player_find(int id);

// Once a tick, before anything is sent. `on_leaving` must empty that player's `objects`.
void players_tick(void (*on_leaving)(struct player *player));
void players_stop(void (*on_leaving)(struct player *player));

// Has the next tick look where everybody is.
void players_scan_soon(void);

// For player objects, which give way to all else and to a poor link.
bool player_has_room(const struct player *player, uint32_t rpcs);
// Read the clock after sending, so that they never expire early.
void player_spend(struct player *player, uint32_t rpcs, double now);
// The same for what is not a player object, and so comes off their allowance.
void player_spend_shared(struct player *player, uint32_t rpcs, double now);
uint32_t player_allowance(const struct player *player);

// Who gets a streamer object or an actor: everybody in that world within `range`.
struct vicinity {
    vec3 centre;
    double range;
    int world;
};

enum onlookers { ONLOOKERS_NONE, ONLOOKERS_READY, ONLOOKERS_FULL };
enum onlookers players_check_near(struct vicinity near, uint32_t rpcs);
void players_spend_near(struct vicinity near, uint32_t rpcs);
