// What each `property` is: its field of `body`, its range, the kinds that have it, and its side effects.
#pragma once

#include "protocol/schema.h"
#include "world/traits.h"

struct property_info {
    size_t offset;
    enum value_type type;
    double lowest, highest; // For a vector, of each component.
    unsigned kinds;
    bool wakes;
    bool unbalances; // Wakes, but only if the value is new, since scripts may write it in every tick.
};

// NULL for a property that this release does not know.
const struct property_info *property_info(enum property property);
