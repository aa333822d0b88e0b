// The events of one peer, numbered from 0. A shard's stay after they are sent, until it acknowledges
// them, so that a cut connection neither loses nor repeats one.
#pragma once

#include "common/array.h"
#include "protocol/records.h"

// So many are kept for a shard that does not acknowledge them.
enum { UNACKNOWLEDGED_EVENTS_LIMIT = 16384 };

// All zeros is empty.
struct event_queue {
    ARRAY(struct event) events;
    uint64_t base; // The number of events.items[0].
    uint64_t kept; // Of the first that is not forgotten.
    uint64_t sent; // Of the first that is not sent.
    uint64_t lost; // How many were given up since the peer was last told.
};

// The number that the next event will get.
uint64_t event_queue_end(const struct event_queue *queue);

// Counts it as lost if `limit` are unsent. Collisions, which leave no lasting state, are given up sooner.
void event_queue_push(struct event_queue *queue, const struct event *event, uint32_t limit);

const struct event *event_queue_unsent(const struct event_queue *queue);
void event_queue_mark_sent(struct event_queue *queue, size_t count);

// Forgets those before number `seen`.
void event_queue_acknowledge(struct event_queue *queue, uint64_t seen);

// Makes those from number `seen` on unsent again.
void event_queue_rewind(struct event_queue *queue, uint64_t seen);

void event_queue_free(struct event_queue *queue);
