// Things that outlast a call, and the game's own attachment of objects to them. See server.h.
#pragma once

#include "client-component/omp/server.h"

// A player, a vehicle or an actor, and never the one that gets its id next.
struct server_entity_ref {
    enum server_entity_kind kind;
    int id;
    uint32_t serial;
};

struct server_entity_ref server_entity_ref(enum server_entity_kind kind, int id);

// As server_entity_get(), and false once it has gone.
bool server_entity_follow(struct server_entity_ref ref, struct server_entity *entity);

// Where an object is held, in its carrier's frame.
struct server_attachment {
    struct server_entity_ref carrier;
    vec3 offset, angles;
};

// One RPC each, but two for a player object on a player, and one more with `stop`. They run scripts. With
// NULL, players' games make the object anew at the position and the angles that the server has for it, which
// an attachment leaves as they were.
void server_object_attach(int id, const struct server_attachment *attachment);
void server_player_object_attach(struct server_player player, int id, bool stop,
                                 const struct server_attachment *attachment);

// The server itself takes a global object off a player who spawns.
bool server_object_is_attached(int id);
