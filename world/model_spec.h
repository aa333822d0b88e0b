// The shape that stands for a model's collision, as both ends work it out.
#pragma once

#include "protocol/bounds.h"
#include "protocol/records.h"

static inline vec3 spec_sides(aabb bounds, double lowest) {
    return v3_min(v3_max(v3_sub(bounds.max, bounds.min), v3_splat(lowest)), v3_splat(SIZE_LIMIT));
}

// Sizes are held within the protocol's limits, so that a flat model still makes a valid spec.
static inline struct shape_spec spec_around(enum shape_kind kind, aabb bounds, int32_t model) {
    return (struct shape_spec){.kind = kind,
                               .size = spec_sides(bounds, SIZE_LOWEST),
                               .offset = aabb_centre(bounds),
                               .axis = 2,
                               .model = model};
}
