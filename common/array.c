#include "common/array.h"

#include <stdint.h>
#include <stdio.h>
#include <string.h>

bool array_grow(void *items, size_t *capacity, size_t total, size_t item_size) {
    if (total > SIZE_MAX / 2 / item_size)
        return false;
    size_t wanted = *capacity ? *capacity * 2 : 4;
    if (wanted < total)
        wanted = total;
    void *block;
    memcpy(&block, items, sizeof block);
    block = realloc(block, wanted * item_size);
    if (!block)
        return false;
    memcpy(items, &block, sizeof block);
    *capacity = wanted;
    return true;
}

void out_of_memory(void) {
    fputs("a3d: out of memory\n", stderr);
    abort();
}

void *allocate(size_t count, size_t item_size) {
    void *block = calloc(count ? count : 1, item_size);
    if (!block)
        out_of_memory();
    return block;
}
