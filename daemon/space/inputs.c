#include "daemon/space/inputs.h"

#include "protocol/schema.h"

#include <string.h>

enum { KEPT_BYTES = 64 << 10 };

// The start of a struct input that says what it is, and so how much of the rest is in use.
#define HEAD_BYTES offsetof(struct input, order.command.create)

static size_t used_bytes(const struct input *input) {
    if (input->kind != INPUT_ORDER)
        return offsetof(struct input, report) + sizeof input->report;
    enum command_op op = input->order.command.op;
    return op == COMMAND_CREATE ? sizeof *input : HEAD_BYTES + command_info(op)->record()->size;
}

_Static_assert(sizeof(struct move_budget) <= sizeof(struct move_report), "a budget fits where a report does");

void input_queue_push(struct input_queue *queue, const struct input *input) {
    size_t size = used_bytes(input);
    array_reserve(&queue->bytes, queue->bytes.count + size);
    memcpy(queue->bytes.items + queue->bytes.count, input, size);
    queue->bytes.count += size;
    queue->count++;
}

bool input_queue_read(const struct input_queue *queue, size_t *cursor, struct input *input) {
    if (*cursor == queue->bytes.count)
        return false;
    const uint8_t *item = queue->bytes.items + *cursor;
    memcpy(input, item, HEAD_BYTES);
    size_t size = used_bytes(input);
    input->order.shape = (struct shape){0};
    memcpy(input, item, size);
    *cursor += size;
    return true;
}

void input_queue_clear(struct input_queue *queue) {
    if (queue->bytes.capacity > KEPT_BYTES && queue->bytes.count < queue->bytes.capacity / 8)
        array_free(&queue->bytes);
    queue->bytes.count = queue->count = 0;
}

void input_queue_free(struct input_queue *queue) {
    array_free(&queue->bytes);
    queue->count = 0;
}
