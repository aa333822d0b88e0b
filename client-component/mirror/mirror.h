// This server's copy of the bodies of its space. Natives read it and write to it within the call; the
// writes travel to the daemon in numbered batches, and its frames bring the rest up to date.
#pragma once

#include "world/command.h"
#include "world/extras.h"

enum { NO_BODY_ID = -1, MIRROR_EXTRAS_LIMIT = 1 << 23, MIRROR_PREFETCH_LIMIT = 128 };

// Its address is fixed while it lives. Any link_call() and any call into a script may destroy it or leave it
// out of date, so keep the handle across those.
struct mirror_body {
    struct body body; // `body.id` is the owning shard's id for it.
    extra_set extras;
    int id;          // What local scripts call it. NO_BODY_ID for a player, a vehicle or an actor.
    uint32_t slot;   // Small, reused, and unique among all that live: an index for tables kept elsewhere.
    uint32_t script; // The serial of the script that owns it. 0 for an entity or a foreign body.
    bool foreign;    // Another shard made it.

    // The rest is the mirror's own.
    uint32_t birth;      // Tells it from every earlier body, even one with the same handle.
    uint64_t last_write; // See outbox.h.
    uint64_t created_in; // The batch that carried its creation. 0 until then.
    bool unlisted;       // The daemon has not named it since the last greeting.
    bool announced;      // Scripts were told of this foreign body.
    bool shelved;        // It has a place in shelf.h.
    bool counted_active;
    uint32_t counted_extras;
    bool arrival_cancelled; // A local script ended its travel, so a late arrival is no news.
};

// This shard's identity: the high half of the handles that it makes.
uint32_t mirror_identity(void);

// Each gives NULL if there is none. Entities, local and foreign, are found by handle and by slot only.
struct mirror_body *mirror_by_id(int id);
struct mirror_body *mirror_by_handle(uint64_t handle);
struct mirror_body *mirror_by_slot(uint32_t slot);

// Hints that these bodies, MIRROR_PREFETCH_LIMIT at most, are about to be looked up.
void mirror_prefetch(const uint64_t *handles, size_t count);

// Every slot is below this.
uint32_t mirror_slot_count(void);

// Adds a body of this shard, giving it a handle and, unless it is an entity, an id. NULL if it fails
// command_check() or the world is full.
struct mirror_body *mirror_create(const struct body *from, uint32_t script);
void mirror_destroy(struct mirror_body *body);

// Checks a command, applies it and queues it for the daemon. False, with nothing changed, if it is invalid
// or does not suit the body. Not for creation or destruction. It makes no system call, and allocates only for
// a body's ninth extra and beyond.
bool mirror_write(struct mirror_body *body, struct command command);
bool mirror_set(struct mirror_body *body, enum property property, double value);
bool mirror_set_vector(struct mirror_body *body, enum property property, vec3 value);

// Checks and queues a command that is about no single body, such as COMMAND_BUILDING. It is lost if the
// daemon is, so say it again in the rebuild.
bool mirror_send(struct command command);

// The `hitid` that scripts get for a party. A body gives its local id, or NO_BODY_ID if the mirror lacks
// it. Another shard's player, vehicle or actor gives a number from shards.h that no local one can have.
int mirror_hit_id(const struct party *party);

// Awake moving objects and characters, all zones, and the statics, vehicles and actors that are in motion.
uint32_t mirror_active_count(void);

// Destroys all that the script owns.
void mirror_drop_script(uint32_t script);

// The life of the mirror, and the daemon's side of it

void mirror_start(void);
void mirror_stop(void);

// Logs the creation of every body of this shard, with its extras, in an outbox that was just opened.
void mirror_rebuild(void);

// Adds a checked body of another shard. NULL if there is no room.
struct mirror_body *mirror_adopt(const struct body *from);

// Call it after changing `body->body`.
void mirror_changed(struct mirror_body *body);

// Skips invalid keys, and those that would take the mirror past MIRROR_EXTRAS_LIMIT.
void mirror_replace_extras(struct mirror_body *body, const struct extra *extras, size_t count);

// Takes away a body that the daemon no longer has, and tells the scripts.
void mirror_lose(struct mirror_body *body);

// An id that scripts still have to be told about is not reused until this is called.
void mirror_release_id(int id);
