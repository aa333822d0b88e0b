// What the files of this folder share: a record for each body that shows, or once showed, something.
#pragma once

#include "client-component/follow/budget.h"
#include "client-component/follow/follow.h"
#include "client-component/follow/journey.h"
#include "client-component/follow/queue.h"
#include "common/table.h"
#include "world/command.h"

enum object_kind { OBJECT_NONE, OBJECT_GLOBAL, OBJECT_DYNAMIC };
enum ped_kind { PED_NONE, PED_ACTOR, PED_NPC };

// What waits to be sent, most pressing first.
enum {
    WANT_OBJECT = 1, // A fresh global object, after a restart.
    WANT_PLACE = 2,  // A teleport.
    WANT_MOVE = 4,
    WANT_PED = 8,
};

// A move that waits, on this server's clock.
struct waiting_move {
    transform target;
    double arrival, duration, priority;
    bool rest;
};

struct follower {
    uint64_t handle; // 0 in a free slot.
    int id;          // The body's.
    unsigned wants;
    bool held; // The budget has kept it waiting past the end of a tick.

    enum object_kind object_kind;
    int object_id;
    uint32_t bridge_script; // The serial of the script that attached a streamer object.
    struct journey journey;
    struct waiting_move move;

    uint32_t teleports; // The count that a move planned after all of them would carry.
    double teleport_time;
    uint64_t teleport_tick;

    enum ped_kind ped_kind;
    int ped_id;
    uint32_t ped_index; // In `peds`.
    vec3 ped_position;
    double ped_heading; // Negative until one was sent.

    // Of the next report.
    bool report_listed, report_held, report_placed, report_refused;
};

struct followers {
    struct follow_setup setup;
    ARRAY(struct follower) all; // A pointer into it lasts until one is added or a script is called.
    ARRAY(uint32_t) free_slots;
    struct table by_handle, by_object, by_ped; // Each gives a slot.

    struct queue queue; // Of slots.
    struct budget budget;
    uint64_t updates, ticks, urgent_count;
    double tick_seconds, tick_time;
    unsigned sent_since_overdue;

    ARRAY(uint32_t) to_report; // Slots. Has room for all of them.
    ARRAY(struct move_report) reports;
    struct move_budget reported_budget;
    double reported_time;
    bool watched;

    ARRAY(uint32_t) peds; // The slots of those that have one.
    size_t next_ped_check;

    bool restarting; // From a gamemode restart to the next tick, when the server takes no objects.
    bool told_pool_full, told_no_streamer, told_no_memory, told_wrong_id;
    int last_wrong_id;
};

extern struct followers followers;

// NULL if there is none.
struct follower *follower_find(uint64_t handle);
struct follower *follower_in(const struct table *index, int kind, int id);

// Hints that those of these moves are about to be used.
void followers_prefetch(const struct move *moves, size_t count);

// Finds or adds one. NULL, with a line in the log, when memory runs out.
struct follower *follower_get(uint64_t handle, int id);
// It must have no object and no ped by now.
void follower_remove(struct follower *follower);
void followers_free(void);

static inline uint32_t follower_slot(const struct follower *follower) {
    return (uint32_t)(follower - followers.all.items);
}

// The key of an object or a ped in its index.
static inline uint64_t index_key(int kind, int id) {
    return (uint64_t)kind << 32 | (uint32_t)id;
}

// Adds and takes away WANT flags, and keeps its place in the queue up to date.
void follower_want(struct follower *follower, unsigned add, unsigned drop);

// Counts an update that was just sent.
void followers_spend(enum budget_use use, uint32_t rpcs);
