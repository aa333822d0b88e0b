// What the files of this folder share: a record for each moving object and character, and for each static
// that a script has asked to show.
#pragma once

#include "client-component/follow/budget.h"
#include "client-component/follow/gait.h"
#include "client-component/follow/linear_move.h"
#include "client-component/follow/queue.h"
#include "client-component/follow/setup.h"
#include "client-component/follow/streamer.h"
#include "client-component/omp/attachments.h"
#include "world/command.h"
#include "world/handle_table.h"

enum object_kind {
    OBJECT_NONE,
    OBJECT_GLOBAL,
    OBJECT_DYNAMIC,
    OBJECT_PENDING, // A global one, from the next flush on. It can be given moves meanwhile.
};
enum ped_kind { PED_NONE, PED_ACTOR, PED_NPC };

// What waits to be sent, most pressing first.
enum {
    WANT_OBJECT = 1, // A fresh global object, after a restart.
    WANT_PLACE = 2,  // A teleport.
    WANT_MOVE = 4,
    WANT_PED = 8,
    WANT_REPAIR = 16, // The game may have displaced it, so a placement leaves nothing out.
};

// Player objects leave the highest ids free for the streamer and for global objects.
enum { SPARED_OBJECT_IDS = 100 };

struct follower {
    uint64_t handle;
    int id; // The body's.
    uint32_t slot;
    bool has_model;
    unsigned wants;
    bool held; // The budget has kept it waiting past the end of a tick.

    enum show_mode mode;
    bool nearby;     // It shows as player objects, and `object_kind` is OBJECT_NONE.
    bool overflowed; // It does so only because the global pool is full.
    bool keeps_id;   // A script knows its global object, or has asked for one.
    struct player_object *player_objects;

    bool touched; // It is in the list of that name.
    double first_touch, last_touch;

    enum object_kind object_kind;
    int object_id;
    uint32_t bridge_script;      // The serial of the script that attached a streamer object.
    struct streamer_reach reach; // Of that object.
    double reach_expiry;
    struct linear_move current; // The last that was sent.
    struct waiting_move move;

    struct server_attachment attachment;
    uint64_t attachment_number; // Tells it from earlier ones. 0 unless something here carries the body.
    uint64_t attachment_sent;   // The number of the one that its global or streamer object has.

    uint32_t teleports; // The count that a move planned after all of them would carry.
    double teleport_time;
    uint64_t teleport_tick;

    enum ped_kind ped_kind;
    int ped_id;
    uint32_t ped_serial; // Tells it from the next with that id.
    bool npc_due;
    uint32_t ped_index; // In `peds`.
    vec3 ped_position;
    double ped_heading; // Negative until one was sent.
    int ped_world;      // When it was last looked at.
    bool ped_animated;
    struct gait gait;
    double gait_time;
    enum gait_kind shown_gait;
    struct server_stride shown_stride;

    // Of the next report.
    uint32_t report_place; // One more than its index in `to_report`; 0 if it is not there.
    unsigned report_why;
};

// A streamer object that is still attached, and that no body has any more.
struct abandoned_object {
    int id;
    uint32_t script;
    transform pose;
};

struct followers {
    struct follow_setup setup;
    struct handle_table
        all; // A script may destroy any body and so free its follower: keep the handle across a call.
    struct table by_object, by_ped; // Each gives a slot.

    // What the next flush sends.
    ARRAY(int) doomed;   // Global objects to destroy. Has room for all that there are.
    ARRAY(uint64_t) due; // Bodies to give an object or a teleport. Has room for one of each follower.
    ARRAY(int) stopping; // Actors that were let go in an animation. Has room for all the peds.
    ARRAY(struct abandoned_object) abandoned;
    bool sending;  // A call into the server is under way.
    bool creating; // That call creates an object.

    struct queue queue; // Of slots.
    struct rpc_budget budget;
    uint64_t updates, ticks, urgent_count, attachments;
    double tick_seconds, tick_time;
    unsigned sent_since_overdue;

    ARRAY(struct follower *) to_report; // Has room for all of them.
    ARRAY(struct move_report) reports;
    struct move_budget reported_budget;
    double reported_time;
    bool watched;

    ARRAY(struct follower *) peds; // Those that have one.
    size_t next_ped_check;
    bool npcs_due;

    bool streams; // The daemon can show bodies nearby, or has not answered yet.
    uint32_t nearby_count, overflow_count, global_count;
    uint32_t global_limit; // Counts while any body has overflowed.
    int object_id_limit, next_id_to_free;
    double actor_range;
    ARRAY(uint64_t) touched;

    bool restarting; // From a gamemode restart to the next tick, when the server takes no objects.
    bool told_pool_full, told_no_streamer, told_no_memory, told_wrong_id, told_no_ids, told_old_daemon;
    int last_wrong_id;
};

extern struct followers followers;

// NULL if there is none.
struct follower *follower_find(uint64_t handle);
struct follower *follower_in(const struct table *index, int kind, int id);

// Walks them all: start `*slot` at 0.
struct follower *follower_next(uint32_t *slot);

// NULL, with a line in the log, when memory runs out.
struct follower *follower_add(const struct body *body, int id);
// It must have no object and no ped by now.
void follower_remove(struct follower *follower);

static inline bool shows_attached(const struct follower *follower) {
    return follower->attachment_number != 0;
}

// A script that ran in the last call may have destroyed the object, and its id may be another body's by now.
static inline bool still_shows(int id, uint64_t handle) {
    const struct follower *follower = follower_in(&followers.by_object, OBJECT_GLOBAL, id);
    return follower && follower->handle == handle;
}

// The key of an object or a ped in its index.
static inline uint64_t index_key(int kind, int id) {
    return (uint64_t)kind << 32 | (uint32_t)id;
}

// Adds and takes away WANT flags, and keeps its place in the queue up to date.
void follower_want(struct follower *follower, unsigned add, unsigned drop);

// Counts an update that was just sent.
void followers_spend(enum budget_use use, uint32_t rpcs);
