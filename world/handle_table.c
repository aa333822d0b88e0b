#include "world/handle_table.h"

#include "common/prefetch.h"

#include <assert.h>

uint32_t handle_table_add(struct handle_table *table, uint64_t handle, void *item) {
    assert(item && handle_table_slot(table, handle) == NO_SLOT);
    bool reuses = table->spare.count > 0;
    uint32_t slot = reuses ? table->spare.items[table->spare.count - 1] : handle_table_slot_limit(table);
    if (!array_try_reserve(&table->slots, (size_t)slot + 1) ||
        !array_try_reserve(&table->spare, (size_t)slot + 1) || !table_try_set(&table->slot_of, handle, slot))
        return NO_SLOT;
    if (reuses)
        table->spare.count--;
    else
        table->slots.count++;
    table->slots.items[slot] = item;
    return slot;
}

void handle_table_remove(struct handle_table *table, uint64_t handle) {
    uint32_t slot = handle_table_slot(table, handle);
    assert(slot != NO_SLOT);
    table_remove(&table->slot_of, handle);
    table->slots.items[slot] = NULL;
    table->spare.items[table->spare.count++] = slot;
}

void handle_table_free(struct handle_table *table) {
    table_free(&table->slot_of);
    array_free(&table->slots);
    array_free(&table->spare);
}

// A look-up is three dependent loads. A pass for each lets the misses of a whole run overlap.
void handle_table_find_run(const struct handle_table *table, const uint64_t *handles, size_t stride,
                           size_t count, size_t bytes, uint32_t *slots) {
    assert(count <= HANDLE_RUN);
    const char *run = (const char *)handles;
    for (size_t i = 0; i < count; i++)
        table_prefetch(&table->slot_of, *(const uint64_t *)(run + i * stride));
    for (size_t i = 0; i < count; i++)
        if ((slots[i] = handle_table_slot(table, *(const uint64_t *)(run + i * stride))) != NO_SLOT)
            __builtin_prefetch(&table->slots.items[slots[i]]);
    for (size_t i = 0; i < count; i++)
        if (slots[i] != NO_SLOT)
            prefetch_bytes(table->slots.items[slots[i]], bytes);
}

void handle_table_prefetch(const struct handle_table *table, const uint64_t *handles, size_t stride,
                           size_t count, size_t bytes) {
    uint32_t slots[HANDLE_RUN];
    for (size_t first = 0; first < count; first += HANDLE_RUN)
        handle_table_find_run(table, (const uint64_t *)((const char *)handles + first * stride), stride,
                              count - first < HANDLE_RUN ? count - first : HANDLE_RUN, bytes, slots);
}
