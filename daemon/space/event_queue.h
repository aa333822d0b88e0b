// The events of one peer, numbered from 0. A shard's stay after they are sent, until it acknowledges
// them, so that a cut connection neither loses nor repeats one.
#pragma once

#include "common/array.h"
#include "protocol/records.h"

// So many are kept for a shard that does not acknowledge them.
enum { UNACKNOWLEDGED_EVENTS_LIMIT = 16384 };

enum event_loss { LOSS_COUNT, LOSS_COLLISIONS, LOSS_MEMORY, LOSS_CUT };

// All zeros but `bytes` is empty. The events are in blocks, so that a long queue is never moved.
struct event_queue {
    size_t *bytes; // A total, to which it adds what it holds.
    ARRAY(struct event *) blocks;
    uint64_t base; // The number of the first event of the first block.
    uint64_t kept; // Of the first that is not forgotten.
    uint64_t sent; // Of the first that is not sent.
    uint64_t end;  // Of the next that will come.
    size_t unsent_collisions;
    uint64_t lost;         // How many were given up since the peer was last told,
    enum event_loss cause; // and why the latest was.
};

// Counts it as lost if `limit` are unsent. Collisions, which leave no lasting state, take no more than half
// of that, and no more than `collisions_limit`.
void event_queue_push(struct event_queue *queue, const struct event *event, size_t limit,
                      size_t collisions_limit);
void event_queue_lose(struct event_queue *queue, uint64_t count, enum event_loss cause);

// The first that is unsent, which then counts as sent. It is good until the next call.
const struct event *event_queue_send(struct event_queue *queue);

// Forgets those before number `seen`.
void event_queue_acknowledge(struct event_queue *queue, uint64_t seen);

// Makes those from number `seen` on unsent again.
void event_queue_rewind(struct event_queue *queue, uint64_t seen);

void event_queue_free(struct event_queue *queue);
