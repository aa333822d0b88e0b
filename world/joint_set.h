// Joints, found by handle, by body and by shard. All zeros is an empty set. Nothing here aborts.
#pragma once

#include "world/handle_table.h"
#include "world/joint.h"

// The lists that a joint is in: those of its two bodies, and its shard's.
enum joint_list { JOINT_LIST_A, JOINT_LIST_B, JOINT_LIST_SHARD, JOINT_LISTS };

// Its address and its slot are fixed while it is in the set. Change its bodies only with joint_set_put().
struct kept_joint {
    struct joint joint;
    double force, torque; // Its latest load,
    bool loaded;          // if a step has given one.
    uint32_t slot;
    struct {
        uint32_t previous, next;
    } links[JOINT_LISTS];
};

struct joint_set {
    struct handle_table by_handle; // Of struct kept_joint.
    struct table first_of_body, first_of_shard;
};

// Adds it, or replaces the one with its handle. NULL, with nothing changed, when memory runs out.
struct kept_joint *joint_set_put(struct joint_set *set, const struct joint *joint);
void joint_set_remove(struct joint_set *set, struct kept_joint *kept);
void joint_set_free(struct joint_set *set);

// `copy` is empty. False when memory runs out.
bool joint_set_copy(struct joint_set *copy, const struct joint_set *set);

static inline uint32_t joint_set_count(const struct joint_set *set) {
    return handle_table_count(&set->by_handle);
}

// Each of the rest gives NULL if there is none.
static inline struct kept_joint *joint_set_find(const struct joint_set *set, uint64_t handle) {
    return handle_table_find(&set->by_handle, handle);
}

// Walks all joints: start `*slot` at 0. The walk may remove the joint that it is at.
struct kept_joint *joint_set_next(const struct joint_set *set, uint32_t *slot);

// Walks the joints of a body, the newest first: start `after` at NULL.
struct kept_joint *joint_set_next_of_body(const struct joint_set *set, uint64_t body,
                                          const struct kept_joint *after);

struct kept_joint *joint_set_any_of_shard(const struct joint_set *set, uint32_t identity);
