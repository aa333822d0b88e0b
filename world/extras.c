#include "world/extras.h"

#include <string.h>

bool extra_key_is_valid(uint32_t key) {
    return key < EXTRA_SLOTS || (key >= EXTRA_KEY_BIT && key <= INT32_MAX);
}

// Where the key is, or would go.
static size_t place_of(const extra_set *extras, uint32_t key) {
    size_t low = 0, high = extras->count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (extras->items[middle].key < key)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

const struct extra *extras_find(const extra_set *extras, uint32_t key) {
    size_t at = place_of(extras, key);
    return at < extras->count && extras->items[at].key == key ? &extras->items[at] : NULL;
}

bool extras_apply(extra_set *extras, const struct extra_write *write) {
    size_t at = place_of(extras, write->extra.key);
    bool present = at < extras->count && extras->items[at].key == write->extra.key;
    if (write->erase) {
        if (present)
            memmove(extras->items + at, extras->items + at + 1,
                    (--extras->count - at) * sizeof *extras->items);
        return true;
    }
    if (!present) {
        if (extras->count >= BODY_EXTRAS_LIMIT || !array_try_reserve(extras, extras->count + 1))
            return false;
        memmove(extras->items + at + 1, extras->items + at, (extras->count++ - at) * sizeof *extras->items);
    }
    extras->items[at] = write->extra;
    return true;
}
