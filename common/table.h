// A hash table from 64-bit keys to 32-bit values, most often indices into an array.
// All zeros is an empty table. It cannot be walked, so no result depends on its order.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// The one value that cannot be stored.
#define TABLE_ABSENT UINT32_MAX

struct table {
    struct table_slot *slots;
    size_t count, capacity;
};

// The value, or TABLE_ABSENT.
uint32_t table_get(const struct table *table, uint64_t key);

// Hints that `key` is about to be looked up.
void table_prefetch(const struct table *table, uint64_t key);

// Makes room for `total` keys, so that adding them allocates nothing. False when memory runs out.
bool table_try_reserve(struct table *table, size_t total);

// Adds or replaces. See array.h for who uses which form.
bool table_try_set(struct table *table, uint64_t key, uint32_t value);
void table_set(struct table *table, uint64_t key, uint32_t value);

// False if the key was absent.
bool table_remove(struct table *table, uint64_t key);

// Forgets every key and keeps the memory.
void table_clear(struct table *table);
void table_free(struct table *table);
