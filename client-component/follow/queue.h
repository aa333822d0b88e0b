// Small numbers that wait their turn, in two orders at once: by priority and by age. All zeros is empty.
#pragma once

#include "common/array.h"

#include <stdint.h>

#define QUEUE_NONE UINT32_MAX

struct queue_entry {
    double priority, since;
    uint32_t place;        // One more than its index in the heap; 0 if it does not wait.
    uint32_t older, newer; // One more than those items; 0 at the ends.
};

struct queue {
    ARRAY(struct queue_entry) entries; // By item.
    ARRAY(uint32_t) heap;
    uint32_t oldest, newest;
};

// Makes room for the items below `count`, after which nothing allocates. False when memory runs out.
bool queue_reserve(struct queue *queue, size_t count);
void queue_free(struct queue *queue);

// Adds the item or changes its priority. One that already waits keeps its age.
void queue_put(struct queue *queue, uint32_t item, double priority, double now);
// Does nothing if it does not wait.
void queue_remove(struct queue *queue, uint32_t item);

// Each gives QUEUE_NONE if nothing waits.
uint32_t queue_highest(const struct queue *queue);
uint32_t queue_oldest(const struct queue *queue);
