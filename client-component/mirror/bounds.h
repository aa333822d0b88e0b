// How large a body of the mirror is.
#pragma once

#include "client-component/mirror/mirror.h"

// In the body's frame, and as tight as this process knows its form.
static inline aabb mirror_local_bounds(const struct mirror_body *body) {
    const struct body_index *index = mirror_index(0);
    bool indexed = body->slot < index->by_slot.count && index->by_slot.items[body->slot].body;
    struct shape shape =
        indexed ? indexed_shape(&index->by_slot.items[body->slot]) : (struct shape){body->body.shape};
    return shape_local_bounds(&shape);
}
