// What the files of this folder share. A subject is a body that some shard shows nearby, a viewer is a
// player, an audience is the viewers of one shard, and a sight is one subject as one viewer has it.
#pragma once

#include "common/box_tree.h"
#include "daemon/engine/plan/current_move.h"
#include "daemon/engine/plan/plan.h"
#include "daemon/engine/plan/replan_queue.h"
#include "daemon/engine/stream/orders.h"
#include "world/command.h"
#include "world/handle_table.h"

// Player objects in a space, at about 200 bytes each.
enum { SPACE_SIGHTS_LIMIT = 1 << 19 };

struct subject {
    uint64_t review; // Marks it during a review, which reads no further than `audiences`.
    int32_t world, interior;
    transform pose;
    uint32_t slot;
    uint64_t audiences[SPACE_SHARDS_LIMIT / 64]; // A bit for each that shows it.

    uint64_t handle;
    box_leaf leaf; // In the tree of its world.
    struct sync_tolerance sync;
    struct move move; // The latest. Only kept up while it has sights.
    struct viewer_sight *sights;
    bool fresh; // It has appeared or jumped since the last step.
    bool travels;
    uint32_t carrier; // The shard whose players have it attached to something, or 0.
};

enum { WANT_SHOW = 1, WANT_PLACE = 2, WANT_MOVE = 4 };

struct viewer_sight {
    struct subject *subject;
    struct viewer *viewer;
    struct viewer_sight *next, *previous; // Of its subject.
    uint32_t index, waiting_index;        // In its viewer's lists.
    unsigned wants;                       // It is in `waiting` while it has any.
    double since;

    // The last move that the viewer was sent.
    vec3 from;
    transform to;
    double start, end;
};

struct viewer {
    struct viewer_state state;
    ARRAY(struct viewer_sight *) sights, waiting;
    ARRAY(uint64_t) hides; // One goes before each show, to make room.

    bool review_due;
    double reviewed; // When its sights were last picked, and where it stood.
    vec3 reviewed_from;
    double reach; // Nothing further could join them then.

    double credit, credit_time; // A token bucket, in RPCs.
    double peaks[2];            // The most credit in this whole second, and in the last.
    unsigned overdue_debt;
};

struct audience {
    uint32_t identity, bit;
    ARRAY(struct viewer *) viewers; // By player; NULL where there is none.
    size_t first_viewer;
    bool held;
};

struct stream {
    struct planner *planner;
    const struct budget *budget; // Of the step in hand.
    double rate, now;
    uint64_t step;

    struct handle_table subjects;
    ARRAY(struct box_tree) trees; // Of slots, one for each world that has subjects.
    ARRAY(uint32_t) spare_trees;
    struct table tree_of_world;
    ARRAY(uint64_t) fresh;
    double changed; // When a subject last moved or went.

    ARRAY(struct audience *) audiences; // By bit; NULL where there is none.
    uint64_t reviews;
    size_t sight_count;
    replan_queue ranking;
    bool busy;
};

static inline bool subject_is_in(const struct subject *subject, const struct audience *audience) {
    return subject->audiences[audience->bit / 64] >> audience->bit % 64 & 1;
}

static inline double move_arrival(const struct stream *stream, const struct move *move) {
    return (double)move->step / stream->rate + move->duration;
}
