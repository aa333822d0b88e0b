// The callbacks. They are queued whenever their cause is learnt, and called only from the tick.
#pragma once

#include "client-component/mirror/mirror.h"

// More than these between two ticks are given up, with a warning. Collisions have a limit of their own, so
// that they cannot crowd out the rest; and those have room for every pair of a zone and a body, twice over.
enum { COLLISIONS_QUEUED_LIMIT = 1 << 18, EVENTS_QUEUED_LIMIT = 1 << 21 };

// An event of a frame whose states the mirror has taken.
void events_take(const struct event *event);

// An event may come frames after the state that it is about. If the daemon dies in between, the rebuild makes
// up for a missing stop or arrival; at a barrier, none is missing.
void events_body_rested(struct mirror_body *body);
void events_settle(void);
void events_rebuild(void);

// A foreign body that has an id.
void events_body_appeared(const struct mirror_body *body);

// A foreign body, or one of this shard's that no local script destroyed. True if scripts will be told, and
// its id is released after that.
bool events_body_went(const struct mirror_body *body);

// Tells a new script of the foreign bodies that the others know.
void events_script_loaded(uint32_t script);

// A carried body came loose, and no script here asked for that.
void events_body_dropped(const struct mirror_body *body);

void events_joint_broken(uint32_t script, int id);

// A character's goal was `before`. What has become of it is part of the body's state and needs no event, so
// no outage can come between the two.
void events_goal_changed(const struct mirror_body *body, const struct goal *before);

// As A3D_GOAL has it.
static inline int script_goal_status(enum goal_status status) {
    return (int)status + 1;
}

void events_connection_changed(bool up);
void events_reloaded(bool success);

// For news of a player object, which cannot wait. Runs scripts.
void events_tell_now(uint64_t handle, const char *name, int player, int object);

void events_object_shot(const struct mirror_body *body, int player, int weapon, vec3 point, vec3 direction);

bool events_are_queued(void);
void events_deliver(void);
void events_stop(void);
