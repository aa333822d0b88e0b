// The mirror's bodies in a body_index, for the queries that are answered here.
#pragma once

#include "client-component/mirror/mirror.h"
#include "world/body_index.h"

void obstacles_changed(const struct mirror_body *body);
void obstacles_gone(const struct mirror_body *body);

// Looks up every body's model again.
void obstacles_map_changed(void);
void obstacles_stop(void);

// The index, up to date for a query with these COLLIDE flags. This process builds no hulls: the `mesh` of a
// hull is the collision that it wraps, and is good only for its bounds.
struct body_index *obstacles_index(uint32_t flags);

static inline struct mirror_body *obstacle_body(const struct indexed_body *entry) {
    return (struct mirror_body *)entry->body;
}
