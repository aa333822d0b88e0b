// Finds things by handle, and gives each a slot: a small number that it keeps for life, for indexing arrays
// elsewhere. The slot that was freed last is given out first, so slots follow from the order of the calls and
// not from the handles. The table does not own the things. All zeros is an empty one. Nothing here aborts.
#pragma once

#include "common/array.h"
#include "common/table.h"

#define NO_SLOT TABLE_ABSENT

struct handle_table {
    struct table slot_of;
    ARRAY(void *) slots;   // NULL where free. Every slot is below its count.
    ARRAY(uint32_t) spare; // Has room for all slots, so that removing cannot fail.
};

// The handle must be new, and `item` not NULL. Returns its slot, or NO_SLOT when memory runs out.
uint32_t handle_table_add(struct handle_table *table, uint64_t handle, void *item);

// The handle must be in the table.
void handle_table_remove(struct handle_table *table, uint64_t handle);

void handle_table_free(struct handle_table *table);

static inline uint32_t handle_table_count(const struct handle_table *table) {
    return (uint32_t)table->slot_of.count;
}

static inline uint32_t handle_table_slot_limit(const struct handle_table *table) {
    return (uint32_t)table->slots.count;
}

// NO_SLOT if there is none.
static inline uint32_t handle_table_slot(const struct handle_table *table, uint64_t handle) {
    return table_get(&table->slot_of, handle);
}

// These give NULL if there is none. Any slot may be asked for.
static inline void *handle_table_at(const struct handle_table *table, uint32_t slot) {
    return slot < table->slots.count ? table->slots.items[slot] : NULL;
}

static inline void *handle_table_find(const struct handle_table *table, uint64_t handle) {
    return handle_table_at(table, handle_table_slot(table, handle));
}

// Hints that the first `bytes` of some things are about to be read. Their handles start at `handles` and lie
// `stride` bytes apart, so they may be fields of an array of structs.
void handle_table_prefetch(const struct handle_table *table, const uint64_t *handles, size_t stride,
                           size_t count, size_t bytes);

// The same for no more than this many, which also gives their slots.
enum { HANDLE_RUN = 128 };
void handle_table_find_run(const struct handle_table *table, const uint64_t *handles, size_t stride,
                           size_t count, size_t bytes, uint32_t *slots);
