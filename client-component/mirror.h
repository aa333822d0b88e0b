// This server's copy of the bodies of its space. Natives read it and write to it within the call; the
// writes travel to the daemon in numbered batches, and its frames bring the rest up to date.
#pragma once

#include "protocol/command.h"
#include "protocol/extras.h"

enum { NO_BODY_ID = -1 };

// Its address is fixed while it lives. Any link_call() and any call into a script may destroy it, so keep
// the handle across those.
struct mirror_body {
    struct body body; // `body.id` is the owning shard's id for it.
    extra_set extras;
    int id;          // What local scripts call it. NO_BODY_ID for a player, a vehicle or an actor.
    uint32_t slot;   // Small, reused, and unique among all that live: an index for tables kept elsewhere.
    uint32_t script; // The serial of the script that owns it. 0 for an entity or a foreign body.
    bool foreign;    // Another shard made it.

    // The rest is the mirror's own.
    uint32_t birth;         // Tells it from every earlier body, even one with the same handle.
    uint64_t last_write;    // See outbox.h.
    uint64_t created_in;    // The batch that carried its creation. 0 until then.
    bool unlisted;          // The daemon has not named it since the last greeting.
    bool announced;         // Scripts were told of this foreign body.
    bool arrival_cancelled; // A local script ended its travel, so a late arrival is no news.
};

// This shard's identity: the high half of the handles that it makes.
uint32_t mirror_identity(void);

// Each gives NULL if there is none. Entities, local and foreign, are found by handle and by slot only.
struct mirror_body *mirror_by_id(int id);
struct mirror_body *mirror_by_handle(uint64_t handle);
struct mirror_body *mirror_by_slot(uint32_t slot);

// Every slot is below this.
uint32_t mirror_slot_count(void);

// Adds a body of this shard, giving it a handle and, unless it is an entity, an id. NULL if it fails
// command_check() or the world is full.
struct mirror_body *mirror_create(const struct body *body, uint32_t script);
void mirror_destroy(struct mirror_body *body);

// Checks a command, applies it and queues it for the daemon. False, with nothing changed, if it is invalid
// or does not suit the body. Not for creation or destruction. It destroys no body and, short of a flood
// that fills the outbox, makes no system call.
bool mirror_write(struct mirror_body *body, struct command command);
bool mirror_set(struct mirror_body *body, enum property property, double value);
bool mirror_set_vector(struct mirror_body *body, enum property property, vec3 value);

// Checks and queues a command that is about no single body, such as COMMAND_BUILDING. It is lost if the
// daemon is, so say it again in the rebuild.
bool mirror_send(struct command command);

// The `hitid` that scripts get for a party. A body gives its local id, or NO_BODY_ID if the mirror lacks
// it. Another shard's player, vehicle or actor gives a number from shards.h that no local one can have.
int mirror_hit_id(const struct party *party);
