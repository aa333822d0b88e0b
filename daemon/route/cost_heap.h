// A binary heap of vertices by cost, cheapest first. A vertex may be in it more than once.
#pragma once

#include "common/array.h"

#include <stdint.h>

struct costed_vertex {
    float cost;
    uint32_t vertex;
};

typedef ARRAY(struct costed_vertex) cost_heap;

static inline void heap_push(cost_heap *heap, struct costed_vertex item) {
    array_reserve(heap, heap->count + 1);
    size_t at = heap->count++;
    for (; at > 0 && heap->items[(at - 1) / 2].cost > item.cost; at = (at - 1) / 2)
        heap->items[at] = heap->items[(at - 1) / 2];
    heap->items[at] = item;
}

static inline struct costed_vertex heap_pop(cost_heap *heap) {
    struct costed_vertex *items = heap->items, top = items[0], last = items[--heap->count];
    size_t at = 0;
    // The slot past the end still holds `last`, so the second child can always be read.
    for (size_t child; (child = 2 * at + 1) < heap->count; at = child) {
        child += items[child + 1].cost < items[child].cost;
        if (!(items[child].cost < last.cost))
            break;
        items[at] = items[child];
    }
    items[at] = last;
    return top;
}
