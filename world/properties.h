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
};

// NULL for a property that this release does not know.
const struct property_info *property_info(enum property property);
