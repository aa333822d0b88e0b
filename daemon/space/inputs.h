// What waits to go into an engine, in order. Each item takes only the bytes that its kind needs.
#pragma once

#include "daemon/engine/engine.h"

enum input_kind { INPUT_ORDER, INPUT_REPORT, INPUT_BUDGET, INPUT_NO_BUDGET };

struct input {
    enum input_kind kind;
    uint32_t identity; // Of the shard that a report or a budget is from.
    union {
        struct resolved_command order;
        struct move_report report;
        struct move_budget budget;
    };
};

// All zeros is empty.
struct input_queue {
    ARRAY(uint8_t) bytes;
    size_t count;
};

void input_queue_push(struct input_queue *queue, const struct input *input);

// Reads the item at `*cursor`, which starts at 0, and moves past it. False at the end.
bool input_queue_read(const struct input_queue *queue, size_t *cursor, struct input *input);

// Keeps a little memory for the next use.
void input_queue_clear(struct input_queue *queue);
void input_queue_free(struct input_queue *queue);
