#include "daemon/space/event_queue.h"

enum { BLOCK_EVENTS = 256, BLOCK_BYTES = BLOCK_EVENTS * sizeof(struct event) };

static struct event *event_at(const struct event_queue *queue, uint64_t number) {
    return &queue->blocks.items[(number - queue->base) / BLOCK_EVENTS][(number - queue->base) % BLOCK_EVENTS];
}

void event_queue_lose(struct event_queue *queue, uint64_t count, enum event_loss cause) {
    queue->lost += count;
    queue->cause = cause;
}

void event_queue_push(struct event_queue *queue, const struct event *event, size_t limit,
                      size_t collisions_limit) {
    bool collision = event->kind == EVENT_COLLIDED;
    if (queue->end - queue->sent >= limit || (collision && queue->unsent_collisions >= limit / 2)) {
        event_queue_lose(queue, 1, LOSS_COUNT);
    } else if (collision && queue->unsent_collisions >= collisions_limit) {
        event_queue_lose(queue, 1, LOSS_COLLISIONS);
    } else {
        if (queue->end - queue->base == queue->blocks.count * BLOCK_EVENTS) {
            array_push(&queue->blocks, allocate(1, BLOCK_BYTES));
            *queue->bytes += BLOCK_BYTES;
        }
        *event_at(queue, queue->end++) = *event;
        queue->unsent_collisions += collision;
    }
}

const struct event *event_queue_send(struct event_queue *queue) {
    if (queue->sent - queue->kept == UNACKNOWLEDGED_EVENTS_LIMIT)
        event_queue_acknowledge(queue, queue->kept + 1);
    const struct event *event = event_at(queue, queue->sent++);
    queue->unsent_collisions -= event->kind == EVENT_COLLIDED;
    return event;
}

static void free_blocks(struct event_queue *queue, size_t count) {
    if (count == 0)
        return;
    for (size_t index = 0; index < count; index++)
        free(queue->blocks.items[index]);
    queue->blocks.count -= count;
    memmove(queue->blocks.items, queue->blocks.items + count,
            queue->blocks.count * sizeof *queue->blocks.items);
    queue->base += count * BLOCK_EVENTS;
    *queue->bytes -= count * BLOCK_BYTES;
}

void event_queue_acknowledge(struct event_queue *queue, uint64_t seen) {
    if (seen > queue->sent)
        seen = queue->sent;
    if (seen <= queue->kept)
        return;
    queue->kept = seen;
    free_blocks(queue, (queue->kept - queue->base) / BLOCK_EVENTS);
}

void event_queue_rewind(struct event_queue *queue, uint64_t seen) {
    if (seen < queue->kept)
        event_queue_lose(queue, queue->kept - seen, LOSS_CUT);
    event_queue_acknowledge(queue, seen);
    while (queue->sent > queue->kept)
        queue->unsent_collisions += event_at(queue, --queue->sent)->kind == EVENT_COLLIDED;
}

void event_queue_free(struct event_queue *queue) {
    free_blocks(queue, queue->blocks.count);
    array_free(&queue->blocks);
}
