// The latest motion of each body in flight, kept as it came until somebody looks at that body. Most motions
// are never read, and a body's record is seldom in the processor's cache when a frame comes. The mirror's
// look-ups apply the cached motion, so their callers need not know of it.
#pragma once

#include "client-component/mirror/body.h"

// Gives an entry to an awake moving object that has no write to replay, unless another has that entry.
void pose_cache_admit(struct mirror_body *body);

// Takes its entry away, if it has one, with any motion in it.
void pose_cache_evict(struct mirror_body *body);

// The decoder's hook for rows of motions. It stops at one whose body has no entry or falls asleep, and at
// numbers that need checking. Returns how many it took.
size_t pose_cache_put(const uint8_t *rows, size_t stride, size_t count);

// Applies the motion in its entry, if there is a new one. The body must have an entry.
void pose_cache_apply(struct mirror_body *body);

// Visits the slot of each body whose entry has had a motion since the last call.
void pose_cache_visit_moved(void (*visit)(uint32_t slot));

// The same for those alone that may now touch the segment. That takes a look at each, so after some calls
// with no new motion it visits all.
void pose_cache_visit_near(vec3 from, vec3 to, void (*visit)(uint32_t slot));

void pose_cache_stop(void);
