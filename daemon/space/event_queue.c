#include "daemon/space/event_queue.h"

#include <string.h>

enum { KEPT_CAPACITY = 256 };

uint64_t event_queue_end(const struct event_queue *queue) {
    return queue->base + queue->events.count;
}

void event_queue_push(struct event_queue *queue, const struct event *event, uint32_t limit) {
    if (event->kind == EVENT_COLLIDED)
        limit /= 2;
    if (event_queue_end(queue) - queue->sent >= limit)
        queue->lost++;
    else
        array_push(&queue->events, *event);
}

const struct event *event_queue_unsent(const struct event_queue *queue) {
    return queue->events.count > 0 ? queue->events.items + (queue->sent - queue->base) : NULL;
}

void event_queue_mark_sent(struct event_queue *queue, size_t count) {
    queue->sent += count;
    if (queue->sent - queue->kept > UNACKNOWLEDGED_EVENTS_LIMIT)
        event_queue_acknowledge(queue, queue->sent - UNACKNOWLEDGED_EVENTS_LIMIT);
}

void event_queue_acknowledge(struct event_queue *queue, uint64_t seen) {
    if (seen > queue->sent)
        seen = queue->sent;
    if (seen <= queue->kept)
        return;
    queue->kept = seen;
    size_t forgotten = queue->kept - queue->base, left = queue->events.count - forgotten;
    if (forgotten < left)
        return;
    memmove(queue->events.items, queue->events.items + forgotten, left * sizeof *queue->events.items);
    queue->events.count = left;
    queue->base = queue->kept;
    if (left == 0 && queue->events.capacity > KEPT_CAPACITY)
        array_free(&queue->events);
}

void event_queue_rewind(struct event_queue *queue, uint64_t seen) {
    if (seen < queue->kept)
        queue->lost += queue->kept - seen;
    event_queue_acknowledge(queue, seen);
    queue->sent = queue->kept;
}

void event_queue_free(struct event_queue *queue) {
    array_free(&queue->events);
}
