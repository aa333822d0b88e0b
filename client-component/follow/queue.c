#include "client-component/follow/queue.h"

bool queue_reserve(struct queue *queue, size_t count) {
    if (!array_try_reserve(&queue->entries, count) || !array_try_reserve(&queue->heap, count))
        return false;
    while (queue->entries.count < count)
        queue->entries.items[queue->entries.count++] = (struct queue_entry){0};
    return true;
}

void queue_free(struct queue *queue) {
    array_free(&queue->entries);
    array_free(&queue->heap);
    *queue = (struct queue){0};
}

static double priority_at(const struct queue *queue, size_t index) {
    return queue->entries.items[queue->heap.items[index]].priority;
}

static void put_at(struct queue *queue, size_t index, uint32_t item) {
    queue->heap.items[index] = item;
    queue->entries.items[item].place = (uint32_t)index + 1;
}

// Sifts the item up or down the binary heap, from the gap at `index`.
static void sift(struct queue *queue, size_t index, uint32_t item) {
    double priority = queue->entries.items[item].priority;
    for (; index > 0 && priority_at(queue, (index - 1) / 2) < priority; index = (index - 1) / 2)
        put_at(queue, index, queue->heap.items[(index - 1) / 2]);
    for (size_t child; (child = 2 * index + 1) < queue->heap.count; index = child) {
        if (child + 1 < queue->heap.count && priority_at(queue, child + 1) > priority_at(queue, child))
            child++;
        if (priority_at(queue, child) <= priority)
            break;
        put_at(queue, index, queue->heap.items[child]);
    }
    put_at(queue, index, item);
}

void queue_put(struct queue *queue, uint32_t item, double priority, double now) {
    struct queue_entry *entry = &queue->entries.items[item];
    if (!entry->place) {
        *entry = (struct queue_entry){
            .since = now, .place = (uint32_t)++queue->heap.count, .older = queue->newest};
        *(queue->newest ? &queue->entries.items[queue->newest - 1].newer : &queue->oldest) = item + 1;
        queue->newest = item + 1;
    }
    entry->priority = priority;
    sift(queue, entry->place - 1, item);
}

void queue_remove(struct queue *queue, uint32_t item) {
    struct queue_entry *entries = queue->entries.items, entry = entries[item];
    if (!entry.place)
        return;
    *(entry.older ? &entries[entry.older - 1].newer : &queue->oldest) = entry.newer;
    *(entry.newer ? &entries[entry.newer - 1].older : &queue->newest) = entry.older;
    entries[item].place = 0;
    uint32_t last = queue->heap.items[--queue->heap.count];
    if (last != item)
        sift(queue, entry.place - 1, last);
}

uint32_t queue_highest(const struct queue *queue) {
    return queue->heap.count > 0 ? queue->heap.items[0] : QUEUE_NONE;
}

uint32_t queue_oldest(const struct queue *queue) {
    return queue->oldest ? queue->oldest - 1 : QUEUE_NONE;
}
