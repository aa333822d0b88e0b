// A peer that is sent a space's frames, and its dirty set: which bodies and records it has yet to be told of.
// A frame takes their values from the state as it then is, so a slow peer gets fewer frames and costs no
// more memory.
#pragma once

#include "daemon/space/event_queue.h"
#include "daemon/space/space.h"

enum {
    DIRTY_BODY = 1,
    DIRTY_MOTION = 2,
    DIRTY_MOVE = 4,
    DIRTY_NEW_OWN = 8,      // The peer made it, and no frame has named it.
    DIRTY_NEW_FOREIGN = 16, // The peer has never heard of it.
    DIRTY_QUEUED = 32,
};

enum { FRAME_REFUSALS_LIMIT = 16 };

struct refusal {
    enum failure_code code;
    char reason[200];
};

// It lasts for one connection. All zeros is empty.
struct dirty_set {
    ARRAY(uint8_t) marks;  // DIRTY flags, by slot.
    ARRAY(uint32_t) queue; // Each slot that has marks, once, from `head` on.
    size_t head;
    uint64_t taken; // How many have left the queue.
    size_t new_own, new_foreign;
    ARRAY(uint64_t) destroyed;
    ARRAY(struct record_key) records;
    struct table record_ids[RECORD_KIND_COUNT]; // The same, as sets.
    ARRAY(struct refusal) refusals;
    bool shards_changed;
    bool listing; // No frame has yet said that the peer has the whole space.

    // Events wait for the states that were queued before them: those below number `gate_events` may go
    // once `taken` reaches `gate_taken`, and those below `free_events` may go now.
    uint64_t gate_events, gate_taken, free_events;

    // As last sent.
    uint64_t applied;
    uint32_t active;
    bool watched;
    double sent_at;
};

struct subscriber {
    struct space *space;
    struct shard *shard;           // NULL for an observer.
    struct connection *connection; // NULL while a shard is away, when only its events gather.
    struct event_queue events;
    struct dirty_set dirty;
};

struct subscriber *subscriber_create(struct space *space, struct shard *shard);
void subscriber_destroy(struct subscriber *subscriber);

// Marks everything in the space as dirty, and wakes the connection.
void subscriber_attach(struct subscriber *subscriber, struct connection *connection);
void subscriber_detach(struct subscriber *subscriber);

void space_wake_subscribers(const struct space *space);

// Makes sure that the subscribers get a frame, with the next step or else at once.
void space_publish_soon(struct space *space);

// These reach every subscriber of the space that should know.
void mark_created(struct space *space, uint32_t slot);
void mark_changed(struct space *space, uint32_t slot, unsigned marks);
void mark_destroyed(struct space *space, uint32_t slot, uint64_t handle, bool entity);
void mark_record_changed(void *space, struct record_key key);
void mark_shards_changed(struct space *space);
void deliver_event(struct space *space, const struct event *event);

// Takes back a move that no longer fits its body.
void unmark_move(struct space *space, uint32_t slot);

// Says why, and undoes in the peer's mirror what the command did there.
void subscriber_refuse(struct subscriber *subscriber, const struct command *command, enum failure_code code,
                       const char *reason);

// Takes the oldest body from the queue, which must not be empty. Its marks may be none.
uint32_t dirty_set_take(struct dirty_set *dirty, unsigned *marks);

static inline size_t subscriber_waiting_bodies(const struct subscriber *subscriber) {
    return subscriber->dirty.queue.count - subscriber->dirty.head;
}

static inline size_t subscriber_waiting_events(const struct subscriber *subscriber) {
    return event_queue_end(&subscriber->events) - subscriber->events.sent;
}
