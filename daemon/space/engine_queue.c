#include "daemon/space/engine_queue.h"

#include "protocol/schema.h"

#include <string.h>

enum { KEPT_BYTES = 64 << 10 };

// The start of a struct queue_item that says what it is, and so how much of the rest is in use.
#define HEAD_BYTES offsetof(struct queue_item, resolved.command.create)

static size_t used_bytes(const struct queue_item *item) {
    if (item->kind != ITEM_COMMAND)
        return offsetof(struct queue_item, report) + sizeof item->report;
    enum command_op op = item->resolved.command.op;
    return op == COMMAND_CREATE ? sizeof *item : HEAD_BYTES + command_info(op)->record()->size;
}

_Static_assert(sizeof(struct move_budget) <= sizeof(struct move_report) &&
                   sizeof(struct viewer_state) <= sizeof(struct move_report) &&
                   sizeof(struct shown_object) <= sizeof(struct move_report),
               "every other item fits where a report does");

void engine_queue_push(struct engine_queue *queue, const struct queue_item *item) {
    size_t size = used_bytes(item);
    array_reserve(&queue->bytes, queue->bytes.count + size);
    memcpy(queue->bytes.items + queue->bytes.count, item, size);
    queue->bytes.count += size;
    queue->count++;
}

bool engine_queue_read(const struct engine_queue *queue, size_t *cursor, struct queue_item *item) {
    if (*cursor == queue->bytes.count)
        return false;
    const uint8_t *bytes = queue->bytes.items + *cursor;
    memcpy(item, bytes, HEAD_BYTES);
    size_t size = used_bytes(item);
    item->resolved.shape = (struct shape){0};
    memcpy(item, bytes, size);
    *cursor += size;
    return true;
}

void engine_queue_clear(struct engine_queue *queue) {
    if (queue->bytes.capacity > KEPT_BYTES && queue->bytes.count < queue->bytes.capacity / 8)
        array_free(&queue->bytes);
    queue->bytes.count = queue->count = 0;
}

void engine_queue_free(struct engine_queue *queue) {
    array_free(&queue->bytes);
    queue->count = 0;
}
