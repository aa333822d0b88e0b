// The objects that each player has of nearby bodies. The daemon's orders say how each should be, and the tick
// makes it so as far as the player's budget allows.
#pragma once

#include "client-component/follow/players.h"

// Only player_objects_send() and player_objects_forget() free one.
struct player_object {
    struct player *player;
    uint64_t handle;
    uint32_t slot;
    int model, id;                         // SERVER_NO_OBJECT until it is created.
    struct follower *follower;             // NULL once it is to go.
    struct player_object *next, *previous; // Of that follower.

    unsigned wants; // WANT_PLACE, WANT_REPAIR and WANT_MOVE.
    transform place;
    struct waiting_move move;
    struct linear_move current;
    uint64_t attachment_sent; // See struct follower.
};

// Hints that these are about to be taken. The waits for memory then overlap.
void player_objects_prefetch(const struct object_order *orders, size_t count);

// `planned` is when the order's step was due, on this server's clock.
void player_objects_take_order(const struct object_order *order, double planned);

// Has each object of the follower destroyed, or put back where it should be.
void player_objects_drop(struct follower *follower);
void player_objects_repair(struct follower *follower);

// Has each attached as the follower now is, or else put at that pose.
void player_objects_place(struct follower *follower, transform pose);

// The server has freed all that the player had.
void player_objects_forget(struct player *player);

// After every player is forgotten.
void player_objects_stop(void);

// Sends what waits, for every player. Runs scripts.
void player_objects_send(void);

// Each gives NULL unless the object exists on the server.
const struct player_object *player_object_of_body(int player_id, uint64_t handle);
const struct player_object *player_object_with_id(int player_id, int object_id);

// Where it will stand once all that waits has been sent.
transform player_object_goal(const struct player_object *object);
