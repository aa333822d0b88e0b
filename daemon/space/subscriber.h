// A peer that is sent a space's frames, and what waits for it.
#pragma once

#include "daemon/space/dirty_set.h"
#include "daemon/space/event_queue.h"
#include "daemon/space/space.h"

enum {
    FRAME_REFUSALS_LIMIT = 16,
    // Collisions that wait for a peer: this many, and this many more for each body that raises them.
    COLLISIONS_LIMIT = 1 << 15,
    COLLISIONS_A_BODY = 4,
    // So many events may wait for a peer even in a space that is short of memory.
    ASSURED_EVENTS = 1 << 16,
};

struct refusal {
    enum failure_code code;
    char reason[200];
};

// What lasts for one connection. All zeros is nothing to tell.
struct feed {
    struct dirty_set dirty;
    ARRAY(struct refusal) refusals;
    bool shards_changed;
    bool listing;       // No frame has yet said that the peer has the whole space.
    double paced_until; // The paced lane waits until then.

    // Events wait for the states that were queued before them: those below number `gate_events` may go
    // once `dirty.taken` reaches `gate_taken`, and those below `free_events` may go now.
    uint64_t gate_events, gate_taken, free_events;

    // For a ping: what `dirty.taken` and `events.sent` must reach, and how many more frames may follow.
    uint64_t ping_taken, ping_events;
    unsigned ping_frames;

    // As last sent.
    uint64_t applied;
    uint32_t active;
    bool watched, bodies_behind, records_behind, keeps_history;
    double sent_at;
};

struct subscriber {
    struct space *space;
    struct shard *shard;           // NULL for an observer.
    struct connection *connection; // NULL while a shard is away, when only its events gather.
    struct event_queue events;
    struct feed feed;
};

struct subscriber *subscriber_create(struct space *space, struct shard *shard);
void subscriber_destroy(struct subscriber *subscriber);

// Marks everything in the space as dirty, and wakes the connection. The state must not be lent.
void subscriber_attach(struct subscriber *subscriber, struct connection *connection);
void subscriber_detach(struct subscriber *subscriber);

void space_wake_subscribers(const struct space *space);

// Makes sure that the subscribers get a frame, with the next step or else at once.
void space_publish_soon(struct space *space);

// These reach every subscriber of the space that should know. `author` wrote the change, or is NULL.
void mark_created(struct space *space, const struct shard *author, uint32_t slot, bool may_be_reused);
void mark_changed(struct space *space, const struct shard *author, uint32_t slot, unsigned marks);
void mark_destroyed(struct space *space, const struct shard *author, uint32_t slot, uint64_t handle,
                    bool entity);
void mark_record_changed(struct space *space, const struct shard *author, struct record_key key);
void mark_joint_came_or_went(struct space *space, const struct shard *author, uint64_t handle, bool came);
void mark_shards_changed(struct space *space);
void deliver_events(struct space *space, const struct event *events, size_t count);

// Takes back a move that no longer fits its body.
void unmark_move(struct space *space, uint32_t slot);

// Notes that an answer is about to name that body, which the peer must hear of first.
void subscriber_want(struct subscriber *subscriber, uint64_t handle);

// Says why, and undoes in the peer's mirror what the command did there.
void subscriber_refuse(struct subscriber *subscriber, const struct command *command, enum failure_code code,
                       const char *reason);

static inline size_t subscriber_waiting_bodies(const struct subscriber *subscriber) {
    const struct lane *lanes = subscriber->feed.dirty.lanes;
    return lane_length(&lanes[LANE_PROMPT]) + lane_length(&lanes[LANE_PACED]);
}

static inline size_t subscriber_waiting_events(const struct subscriber *subscriber) {
    return subscriber->events.end - subscriber->events.sent;
}
