// Which bodies and records one connection has yet to be told of. It holds no values: a frame takes those from
// the state as it then is, so a slow peer gets fewer frames and costs no more memory.
//
// What others write goes in a paced lane, which frames empty at a limited rate, so that no shard can make
// another spend its time on taking it in. A body that comes and goes while it waits there costs nothing.
#pragma once

#include "world/record_store.h"

#include "common/table.h"

enum lane_kind { LANE_PROMPT, LANE_PACED };

// What to send of a body.
enum { DIRTY_BODY = 1, DIRTY_MOTION = 2, DIRTY_MOVE = 4 };

struct lane {
    ARRAY(uint32_t) queue; // Slots, each at most once, from `head` on. Some need nothing any more.
    size_t head;
    ARRAY(uint64_t) destroyed;
    ARRAY(struct record_key) records;
    // The same, as sets: a flag for each small id, because a change can mark every building; a table for the
    // rest, of twice the place in `records`, and one more if the peer has never heard of it.
    ARRAY(bool) small_ids[RECORD_KIND_COUNT];
    struct table large_ids[RECORD_KIND_COUNT];
};

// All zeros is empty.
struct dirty_set {
    ARRAY(uint8_t) marks; // By slot.
    struct lane lanes[2];
    ARRAY(uint32_t) wanted; // Slots whose bodies an answer names, to be sent ahead of both lanes.
    uint64_t taken;         // How many have left the prompt queue.
    size_t unlisted;        // New bodies in the prompt lane.
    size_t untold;          // Bodies that the peer has never heard of.
};

void dirty_set_free(struct dirty_set *dirty);

// `own` says that the peer made it, and so knows of it.
void dirty_set_add_body(struct dirty_set *dirty, enum lane_kind lane, uint32_t slot, bool own);
void dirty_set_remove_body(struct dirty_set *dirty, enum lane_kind lane, uint32_t slot, uint64_t handle);

// Only DIRTY_BODY is ever paced.
void dirty_set_mark(struct dirty_set *dirty, enum lane_kind lane, uint32_t slot, unsigned marks);
void dirty_set_unmark_move(struct dirty_set *dirty, uint32_t slot);
void dirty_set_mark_record(struct dirty_set *dirty, enum lane_kind lane, struct record_key key);

// For a record that has come or gone, and whose id is never small. As with a body, one that does both while
// it waits costs nothing.
void dirty_set_add_record(struct dirty_set *dirty, enum lane_kind lane, struct record_key key);
void dirty_set_remove_record(struct dirty_set *dirty, enum lane_kind lane, struct record_key key);

bool dirty_set_is_untold(const struct dirty_set *dirty, uint32_t slot);

// Call before a handle is used again, whose destruction must go first.
void dirty_set_hasten_destroyed(struct dirty_set *dirty);

void dirty_set_hasten_records(struct dirty_set *dirty);

// Takes the oldest slot from a queue that is not empty, with the DIRTY flags of what to send, if anything.
uint32_t dirty_set_take(struct dirty_set *dirty, enum lane_kind lane, unsigned *marks);

// Takes a body out of turn, if it is untold. Gives the same flags.
unsigned dirty_set_take_untold(struct dirty_set *dirty, uint32_t slot);

// The lane must have one.
struct record_key lane_take_record(struct lane *lane);

static inline size_t lane_length(const struct lane *lane) {
    return lane->queue.count - lane->head;
}

static inline bool lane_is_empty(const struct lane *lane) {
    return lane_length(lane) + lane->destroyed.count + lane->records.count == 0;
}
