// The bodies that are shown nearby, found by handle and by place.
#pragma once

#include "daemon/engine/stream/state.h"

static inline struct subject *subject_find(const struct stream *stream, uint64_t handle) {
    return handle_table_find(&stream->subjects, handle);
}

// Each does nothing if that is so already. A subject goes when it is in no audience.
void subject_join(struct stream *stream, const struct audience *audience, const struct body *body);
void subject_leave(struct stream *stream, const struct audience *audience, struct subject *subject);

// Its body has gone. Shards destroy its objects unasked.
void subject_remove(struct stream *stream, struct subject *subject);

// Of no more than HANDLE_RUN bodies, which need not be subjects.
void subjects_take_motions(struct stream *stream, const struct motion *motions, size_t count);

void subject_teleport(struct stream *stream, struct subject *subject, transform pose);
void subject_set_layer(struct stream *stream, struct subject *subject, int32_t world, int32_t interior);

// Visits the slots of at least those in `box` whose world meets `world`. False if the visitor ended it.
bool subjects_visit(const struct stream *stream, int32_t world, aabb box, box_visitor *visit, void *context);
