// The latest motion of each body in flight, kept as it came until somebody looks at that body. Most motions
// are never read, and a body's record is seldom in the cache when a frame comes. The mirror's look-ups take
// the motion off the shelf, so only what keeps a copy of many poses has to know of it.
#pragma once

#include "client-component/mirror/mirror.h"

// Gives a place to an awake moving object that has no write to replay, unless another has that place.
void shelf_admit(struct mirror_body *body);

// Takes its place away, with any motion that lies there.
void shelf_dismiss(struct mirror_body *body);

// A row_taker for motions. It stops at one whose body has no place or falls asleep, and at odd numbers.
size_t shelf_put(const uint8_t *rows, size_t stride, size_t count);

// Applies the motion that lies at its place, if any. The body must have a place.
void shelf_take(struct mirror_body *body);

// Visits, up to date, each body on the shelf that has moved since the last call.
void shelf_visit_moved(void (*visit)(const struct mirror_body *body));

void shelf_stop(void);
