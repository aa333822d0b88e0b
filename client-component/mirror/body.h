// One body of the mirror.
#pragma once

#include "common/rotation.h"
#include "world/command.h"
#include "world/extras.h"

enum { NO_BODY_ID = -1 };

// Its address is fixed while it lives. Any link_call() and any call into a script may destroy it or leave it
// out of date, so keep the handle across those.
struct mirror_body {
    struct body body; // `body.id` is the owning shard's id for it.
    extra_set extras;
    int id;          // What local scripts call it. NO_BODY_ID for a player, a vehicle or an actor.
    uint32_t slot;   // In the mirror's handle table.
    uint32_t script; // The serial of the script that owns it. 0 for an entity or a foreign body.
    bool foreign;    // Another shard made it.

    // The rest is the mirror's own.
    uint32_t generation; // Tells it from every earlier body, even one with the same handle or id.
    uint64_t creation;   // This and the next are positions in the outbox's log.
    uint64_t last_write;
    uint64_t created_in; // The batch that carried its creation. 0 until then.
    uint32_t listed_in;  // The last listing in which the daemon named it.
    bool announced;      // Scripts were told of this foreign body.
    bool pose_cached;    // It has an entry in the pose cache.
    bool counted_active; // This and the next are what it adds to the mirror's totals.
    uint32_t counted_extras;
    uint32_t rested_in;     // See events.c.
    bool arrival_cancelled; // A local script ended its travel, so a late arrival is no news.
};

// Of its shape, in the world. A model's origin may lie elsewhere.
static inline vec3 body_centre(const struct body *body) {
    return transform_point(body_place(body), body->shape.offset);
}

// Angles that are not finite give a rotation that command_check() refuses.
static inline quat rotation_from_script(vec3 angles) {
    return v3_finite(angles) ? quat_from_euler(angles) : quat_make(NAN, 0, 0, 0);
}
