// Where the bodies of a space have lately been, so that a ray can be cast among them as they were.
//
// It keeps a trail for each entity, and for each other body that has lately come, moved or gone. The rest
// were where they are, and the index finds them. Times are those of system_now().
#pragma once

#include "world/body_index.h"

// Past this, or an eighth of its space's memory, the history reaches less far back. Each entity that exists
// takes HISTORY_TRACK_BYTES on top.
enum { HISTORY_BYTES_LIMIT = 64 << 20, HISTORY_TRACK_BYTES = 320 };

#define HISTORY_SECONDS_LIMIT 10.0

struct history;

// Starts with the bodies of the index, which outlives it.
struct history *history_create(struct body_index *index, size_t bytes_limit, double now);
void history_destroy(struct history *history);

// From now on it keeps at least that long.
void history_lengthen(struct history *history, double seconds, double now);

// Says when the changes that follow took place, which is no later than `now`.
void history_set_time(struct history *history, double time, double now);

// Hints that the body in that slot will move after `ahead` others. Any slot may be given.
void history_prefetch(const struct history *history, uint32_t slot, size_t ahead);

// Each is about the body in that slot of the index. Call history_will_move() before a change to a pose or a
// layer, and history_moved() after it; `jumped` is as for trail_extend(). A body that is picked up or let
// go counts as one that goes and one that comes.
void history_came(struct history *history, uint32_t slot);
void history_will_move(struct history *history, uint32_t slot);
void history_moved(struct history *history, uint32_t slot, bool jumped);
void history_posed(struct history *history, uint32_t slot,
                   const struct entity_pose *pose); // In place of both.
void history_will_go(struct history *history, uint32_t slot);

// How many seconds it reaches back.
double history_reach(const struct history *history, double now);

// As body_index_visit(), at a time within its reach. An entry is good only while it is visited.
void history_visit(const struct history *history, double time, const struct body_search *search);

size_t history_memory(const struct history *history);
