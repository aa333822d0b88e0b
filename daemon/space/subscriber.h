// What one peer has yet to be told of a space. Apart from events it holds marks, not values: a frame is
// made from the scene as it then is, so a slow peer gets fewer frames and costs no more memory.
#pragma once

#include "common/table.h"
#include "daemon/space/event_queue.h"
#include "daemon/space/space.h"
#include "world/record_store.h"

enum {
    NEWS_BODY = 1,
    NEWS_MOTION = 2,
    NEWS_MOVE = 4,
    NEWS_OWN_BIRTH = 8,      // The peer made it, and no frame has named it.
    NEWS_FOREIGN_BIRTH = 16, // The peer has never heard of it.
    NEWS_QUEUED = 32,
};

enum { FRAME_REFUSALS_LIMIT = 16 };

struct refusal {
    enum failure_code code;
    char reason[200];
};

// What counts only for one connection. All zeros is nothing to tell.
struct news {
    ARRAY(uint8_t) marks;  // NEWS flags, by the index of the body.
    ARRAY(uint32_t) queue; // Each index that has marks, once, from `head` on.
    size_t head;
    uint64_t taken; // How many have left the queue.
    size_t own_births, foreign_births;
    ARRAY(uint64_t) destroyed;
    ARRAY(struct record_key) records;
    struct table record_ids[RECORD_KIND_COUNT]; // The same, as sets.
    ARRAY(struct refusal) refusals;
    bool shards_changed, listing;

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
    struct news news;
};

struct subscriber *subscriber_create(struct space *space, struct shard *shard);
void subscriber_destroy(struct subscriber *subscriber);

// Marks everything in the space as news.
void subscriber_attach(struct subscriber *subscriber, struct connection *connection);
void subscriber_detach(struct subscriber *subscriber);

// These tell every subscriber of the space that should know.
void news_of_birth(struct space *space, uint32_t index);
void news_of_change(struct space *space, uint32_t index, unsigned marks);
void news_of_death(struct space *space, uint32_t index, uint64_t handle, bool entity);
void news_of_record(void *space, struct record_key key);
void news_of_shards(struct space *space);
void news_of_event(struct space *space, const struct event *event);

// Takes back a move that no longer fits its body.
void news_cancel_move(struct space *space, uint32_t index);

// Says why, and undoes in the peer's mirror what the command did there.
void subscriber_refuse(struct subscriber *subscriber, const struct command *command, enum failure_code code,
                       const char *reason);

// Takes the oldest body from the queue, which must not be empty. Its marks may be none.
uint32_t news_take(struct news *news, unsigned *marks);
