// The viewers of each shard, and their sights.
#pragma once

#include "daemon/engine/stream/state.h"

// NULL if there is none.
struct audience *audience_find(const struct stream *stream, uint32_t identity);
struct viewer *viewer_find(const struct audience *audience, uint32_t player);

// Each makes it if there is none.
struct audience *audience_get(struct stream *stream, uint32_t identity);
struct viewer *viewer_get(struct audience *audience, uint32_t player);

// No subject may be in the audience any more.
void audience_remove(struct stream *stream, struct audience *audience);
void viewer_remove(struct stream *stream, struct audience *audience, struct viewer *viewer);

// Forgets all that it was shown, and orders nothing.
void viewer_clear(struct stream *stream, struct viewer *viewer);

// A sight that wants nothing. The planner follows a subject for as long as it has any.
struct viewer_sight *sight_add(struct stream *stream, struct viewer *viewer, struct subject *subject);
void sight_remove(struct stream *stream, struct viewer_sight *sight);

// Removes it, and has its object destroyed if it has one.
void sight_hide(struct stream *stream, struct viewer_sight *sight);

// Adds and takes away WANT flags.
void sight_want(struct viewer_sight *sight, unsigned add, unsigned drop, double now);

// Where the viewer sees the object.
vec3 sight_position(const struct viewer_sight *sight, double now);
void sight_stand(struct viewer_sight *sight, transform pose);

// Makes its latest move one that ends where it is now.
void subject_halt_move(const struct stream *stream, struct subject *subject);
