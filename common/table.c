#include "common/table.h"

#include "common/array.h"
#include "common/random.h"

#include <assert.h>
#include <string.h>

struct table_slot {
    uint64_t key;
    uint32_t value;
};

// Peers choose some keys. Mixing in the block's address keeps them from choosing collisions.
static size_t home_of(const struct table *table, uint64_t key) {
    return (size_t)mix_bits(key ^ (uintptr_t)table->slots) & (table->capacity - 1);
}

// The key's slot, or the empty one where it would go.
static struct table_slot *probe(const struct table *table, uint64_t key) {
    size_t i = home_of(table, key);
    while (table->slots[i].value != TABLE_ABSENT && table->slots[i].key != key)
        i = (i + 1) & (table->capacity - 1);
    return &table->slots[i];
}

uint32_t table_get(const struct table *table, uint64_t key) {
    return table->count ? probe(table, key)->value : TABLE_ABSENT;
}

void table_prefetch(const struct table *table, uint64_t key) {
    if (table->count)
        __builtin_prefetch(&table->slots[home_of(table, key)]);
}

bool table_try_reserve(struct table *table, size_t total) {
    if (total <= table->capacity / 2)
        return true;
    if (total > SIZE_MAX / 4 / sizeof *table->slots)
        return false;
    struct table grown = {.capacity = 16};
    while (grown.capacity / 2 < total)
        grown.capacity *= 2;
    grown.slots = malloc(grown.capacity * sizeof *grown.slots);
    if (!grown.slots)
        return false;
    table_clear(&grown);
    for (size_t i = 0; i < table->capacity; i++)
        if (table->slots[i].value != TABLE_ABSENT)
            *probe(&grown, table->slots[i].key) = table->slots[i];
    grown.count = table->count;
    free(table->slots);
    *table = grown;
    return true;
}

bool table_try_set(struct table *table, uint64_t key, uint32_t value) {
    assert(value != TABLE_ABSENT);
    if (table->count >= table->capacity / 2 && table_get(table, key) == TABLE_ABSENT &&
        !table_try_reserve(table, table->count + 1))
        return false;
    struct table_slot *slot = probe(table, key);
    table->count += slot->value == TABLE_ABSENT;
    *slot = (struct table_slot){key, value};
    return true;
}

void table_set(struct table *table, uint64_t key, uint32_t value) {
    if (!table_try_set(table, key, value))
        out_of_memory();
}

bool table_remove(struct table *table, uint64_t key) {
    if (table_get(table, key) == TABLE_ABSENT)
        return false;
    // Later keys of the run move up into the gap, so no tombstones build up.
    size_t mask = table->capacity - 1;
    size_t gap = (size_t)(probe(table, key) - table->slots);
    for (size_t i = (gap + 1) & mask; table->slots[i].value != TABLE_ABSENT; i = (i + 1) & mask) {
        if (((i - home_of(table, table->slots[i].key)) & mask) >= ((i - gap) & mask)) {
            table->slots[gap] = table->slots[i];
            gap = i;
        }
    }
    table->slots[gap].value = TABLE_ABSENT;
    table->count--;
    return true;
}

void table_clear(struct table *table) {
    if (table->slots)
        memset(table->slots, 0xff, table->capacity * sizeof *table->slots);
    table->count = 0;
}

void table_free(struct table *table) {
    free(table->slots);
    *table = (struct table){0};
}
