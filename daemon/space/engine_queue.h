// What waits to go into an engine, in order. Each item takes only the bytes that its kind needs.
#pragma once

#include "daemon/engine/engine.h"

enum item_kind { ITEM_COMMAND, ITEM_REPORT, ITEM_BUDGET, ITEM_NO_BUDGET, ITEM_VIEWER, ITEM_SHOWN, ITEM_HOLD };

struct queue_item {
    enum item_kind kind;
    uint32_t identity; // Of the shard that any but a command is from.
    union {
        struct resolved_command resolved;
        struct move_report report;
        struct move_budget budget;
        struct viewer_state viewer;
        struct shown_object shown;
        bool held;
    };
};

// All zeros is empty.
struct engine_queue {
    ARRAY(uint8_t) bytes;
    size_t count;
};

void engine_queue_push(struct engine_queue *queue, const struct queue_item *item);

// Reads the item at `*cursor`, which starts at 0, and moves past it. False at the end.
bool engine_queue_read(const struct engine_queue *queue, size_t *cursor, struct queue_item *item);

// Keeps a little memory for the next use.
void engine_queue_clear(struct engine_queue *queue);
void engine_queue_free(struct engine_queue *queue);
