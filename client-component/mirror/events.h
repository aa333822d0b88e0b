// The callbacks. They are queued whenever their cause is learnt, and called only from the tick.
#pragma once

#include "client-component/mirror/mirror.h"

// More than this between two ticks are given up, with a warning.
enum { EVENTS_QUEUED_LIMIT = 1 << 18 };

// An event of a frame whose states the mirror has taken.
void events_take(const struct event *event);

// A foreign body that has an id.
void events_body_appeared(const struct mirror_body *body);

// A foreign body, or one of this shard's that no local script destroyed. True if scripts will be told, and
// its id is released after that.
bool events_body_went(const struct mirror_body *body);

// Tells a new script of the foreign bodies that the others know.
void events_script_loaded(uint32_t script);

void events_connection_changed(bool up);

bool events_are_queued(void);
void events_deliver(void);
void events_stop(void);
