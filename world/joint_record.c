// A joint as a kind of record. Its id is its handle.
#include "world/command.h"
#include "world/record_type.h"

static size_t joint_bytes(const void *record) {
    (void)record;
    return sizeof(struct joint);
}

static void *joint_get(const struct record_store *store, uint64_t id) {
    const struct kept_joint *kept = joint_set_find(&store->joints, id);
    struct joint *joint = malloc(sizeof *joint);
    if (joint)
        *joint = kept ? kept->joint : (struct joint){id, .gone = true};
    return joint;
}

static bool joint_put(struct record_store *store, const void *record) {
    struct joint joint = *(const struct joint *)record;
    struct kept_joint *kept = joint_set_find(&store->joints, joint.handle);
    struct error ignored;
    if (!joint.gone && joint_check(&joint, &ignored))
        return joint_set_put(&store->joints, &joint);
    if (kept)
        joint_set_remove(&store->joints, kept);
    return true;
}

static bool joint_is_permitted(const struct command *command, uint32_t identity, struct error *error) {
    return command->op != COMMAND_JOIN || handle_identity(command->join.handle) == identity ||
           fail(error, "a new joint's handle must carry the identity of its shard");
}

static bool joint_adds(const struct command *command) {
    return command->op == COMMAND_JOIN;
}

static bool joint_is_slow(const struct record_store *store, const struct command *command) {
    (void)store;
    (void)command;
    return false;
}

static size_t joint_memory(const struct record_store *store) {
    enum { TABLE_BYTES = 160 }; // For its handle and its two bodies, in tables that may be half empty.
    return joint_set_count(&store->joints) * (sizeof(struct kept_joint) + TABLE_BYTES);
}

static bool join(struct joint_set *set, const struct kept_joint *old, struct joint joint,
                 struct error *error) {
    if (!old && joint_set_count(set) >= SPACE_JOINTS_LIMIT)
        return fail(error, "the space is at its limit of %d joints", SPACE_JOINTS_LIMIT);
    // Its shard may not have heard yet.
    joint.broken = old && old->joint.broken;
    return joint_set_put(set, &joint) || fail(error, "there is no memory for a joint");
}

static bool joint_command_apply(struct record_store *store, const struct command *command,
                                struct key_sink changed, struct error *error) {
    uint64_t handle = joint_command_handle(command);
    struct kept_joint *kept = joint_set_find(&store->joints, handle);
    if (command->op == COMMAND_JOIN) {
        if (!join(&store->joints, kept, command->join, error))
            return false;
    } else if (!kept) {
        return true;
    } else if (command->op == COMMAND_UNJOIN) {
        joint_set_remove(&store->joints, kept);
    } else if (!joint_apply(&kept->joint, &command->set_joint, error)) {
        return false;
    }
    if (changed.take)
        changed.take(changed.context, (struct record_key){RECORD_JOINT, handle});
    return true;
}

static void joint_list(const struct record_store *store, struct key_sink keys) {
    const struct kept_joint *kept;
    for (uint32_t slot = 0; (kept = joint_set_next(&store->joints, &slot));)
        keys.take(keys.context, (struct record_key){RECORD_JOINT, kept->joint.handle});
}

static bool joint_next_release(const struct record_store *store, uint32_t identity, struct command *command) {
    const struct kept_joint *kept = joint_set_any_of_shard(&store->joints, identity);
    if (kept)
        *command = (struct command){COMMAND_UNJOIN, .unjoin = {kept->joint.handle}};
    return kept;
}

const struct record_type *joint_type(void) {
    static const struct record_type type = {
        .size = sizeof(struct joint),
        .frame_list = offsetof(struct frame, joints),
        .bytes = joint_bytes,
        .get = joint_get,
        .put = joint_put,
        .is_permitted = joint_is_permitted,
        .adds = joint_adds,
        .is_slow = joint_is_slow,
        .memory = joint_memory,
        .apply = joint_command_apply,
        .list = joint_list,
        .next_release = joint_next_release,
    };
    return &type;
}
