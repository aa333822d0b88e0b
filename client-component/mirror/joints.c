#include "client-component/mirror/joints.h"

#include "client-component/mirror/entities.h"
#include "client-component/mirror/events.h"
#include "client-component/mirror/outbox.h"
#include "client-component/mirror/writes.h"
#include "client-component/omp/attachments.h"

#define NEVER UINT64_MAX

// What only this server knows of a joint.
struct joint_notes {
    int id;          // NO_JOINT_ID for another shard's that was destroyed here, until the daemon agrees.
    uint32_t script; // The serial of its owner. 0 for another shard's.
    bool unlisted;   // No frame has named it since the last greeting.

    // Marks of the outbox. Frames know the joint once they include the first, and its settings the second.
    uint64_t created, written;
    uint64_t restated_in; // The batch of the last rebuild that carried it. NEVER while it waits for one.

    struct server_entity_ref vehicle; // Of a tow rope.
    bool tows;
};

static struct {
    struct joint_set set;
    ARRAY(struct joint_notes) notes; // By slot.
    struct table slot_of_id;
    int last_id;
    ARRAY(int) tow_ropes; // Ids, some of which may be gone.
    uint32_t rebuild_slot;
} joints;

static struct joint_notes *notes_of(const struct kept_joint *kept) {
    return &joints.notes.items[kept->slot];
}

static bool is_own(const struct joint *joint) {
    return handle_identity(joint->handle) == mirror_identity();
}

// Another shard's joint may come before its bodies and go after them. Its vehicles never come.
static bool is_visible(const struct kept_joint *kept) {
    const struct joint *joint = &kept->joint;
    return notes_of(kept)->id != NO_JOINT_ID &&
           (is_own(joint) || (mirror_by_handle(joint->a) &&
                              (!joint->b || joint->kind == JOINT_ROPE || mirror_by_handle(joint->b))));
}

static struct kept_joint *find(int id) {
    struct kept_joint *kept =
        handle_table_at(&joints.set.by_handle, table_get(&joints.slot_of_id, (uint32_t)id));
    return kept && is_visible(kept) ? kept : NULL;
}

static int next_id(void) {
    do {
        joints.last_id = joints.last_id % INT32_MAX + 1;
    } while (table_get(&joints.slot_of_id, (uint32_t)joints.last_id) != TABLE_ABSENT);
    return joints.last_id;
}

// NULL when memory runs out.
static struct kept_joint *add(const struct joint *joint, uint32_t script) {
    struct kept_joint *kept =
        array_try_reserve(&joints.notes, handle_table_slot_limit(&joints.set.by_handle) + 1) &&
                table_try_reserve(&joints.slot_of_id, joints.slot_of_id.count + 1)
            ? joint_set_put(&joints.set, joint)
            : NULL;
    if (kept) {
        *notes_of(kept) = (struct joint_notes){next_id(), script};
        table_try_set(&joints.slot_of_id, (uint32_t)notes_of(kept)->id, kept->slot);
    }
    return kept;
}

static void lose_id(const struct kept_joint *kept) {
    table_remove(&joints.slot_of_id, (uint32_t)notes_of(kept)->id);
    notes_of(kept)->id = NO_JOINT_ID;
}

static void forget(struct kept_joint *kept) {
    lose_id(kept);
    joint_set_remove(&joints.set, kept);
}

static void send(const struct kept_joint *kept, struct command command) {
    outbox_add(NULL, &command);
    notes_of(kept)->written = outbox_mark();
}

// The daemon would wake them too, but a rebuild tells it only how the mirror has them.
static void wake_bodies(const struct joint *joint) {
    const uint64_t ends[] = {joint->a, joint->b};
    for (size_t i = 0; i < COUNT_OF(ends); i++) {
        struct mirror_body *body = mirror_by_handle(ends[i]);
        if (body && body->body.kind == BODY_MOVING && !body->body.awake && !body->body.frozen)
            mirror_write(body, (struct command){COMMAND_WAKE, .wake = {ends[i]}});
    }
}

static void destroy(struct kept_joint *kept) {
    send(kept, (struct command){COMMAND_UNJOIN, .unjoin = {kept->joint.handle}});
    wake_bodies(&kept->joint);
    if (is_own(&kept->joint))
        forget(kept);
    else
        lose_id(kept);
}

static bool may_create(struct joint *joint, struct error *error) {
    if (!joint_check(joint, error))
        return false;
    if (!mirror_daemon_knows(COMMAND_JOIN))
        return fail(error, "the daemon is of a release that has no joints");
    return joint_set_count(&joints.set) < SPACE_JOINTS_LIMIT ||
           fail(error, "the space is at its limit of %d joints", SPACE_JOINTS_LIMIT);
}

int joints_create(struct joint joint, uint32_t script, int vehicle, struct error *error) {
    do {
        joint.handle = mirror_next_handle();
    } while (joint_set_find(&joints.set, joint.handle));
    if (!may_create(&joint, error))
        return NO_JOINT_ID;
    struct kept_joint *kept =
        array_try_reserve(&joints.tow_ropes, joints.tow_ropes.count + 1) ? add(&joint, script) : NULL;
    if (!kept) {
        error_set(error, "the server is out of memory");
        return NO_JOINT_ID;
    }
    struct joint_notes *notes = notes_of(kept);
    kept->joint.id = notes->id;
    notes->tows = vehicle != NO_VEHICLE;
    if (notes->tows) {
        notes->vehicle = server_entity_ref(SERVER_VEHICLE, vehicle);
        joints.tow_ropes.items[joints.tow_ropes.count++] = notes->id;
    }
    wake_bodies(&kept->joint);
    send(kept, (struct command){COMMAND_JOIN, .join = kept->joint});
    notes->created = notes->written;
    return notes->id;
}

const struct joint *joints_by_id(int id) {
    const struct kept_joint *kept = find(id);
    return kept ? &kept->joint : NULL;
}

bool joints_write(int id, enum joint_setting setting, vec3 values) {
    struct kept_joint *kept = find(id);
    if (!kept)
        return false;
    struct joint_write write = {kept->joint.handle, setting, values};
    struct joint before = kept->joint;
    struct error ignored;
    if (!joint_write_check(&write, &ignored) || !joint_apply(&kept->joint, &write, &ignored))
        return false;
    // A script that sets the same motor in every tick must not keep a gate awake.
    if (!joint_settings_equal(&before, &kept->joint)) {
        wake_bodies(&kept->joint);
        send(kept, (struct command){COMMAND_SET_JOINT, .set_joint = write});
    }
    return true;
}

bool joints_destroy(int id) {
    struct kept_joint *kept = find(id);
    if (kept)
        destroy(kept);
    return kept;
}

int joints_of_body(uint64_t body, int32_t *ids, int room) {
    int count = 0;
    for (const struct kept_joint *kept = NULL; (kept = joint_set_next_of_body(&joints.set, body, kept));)
        if (is_visible(kept) && count++ < room)
            ids[count - 1] = notes_of(kept)->id;
    return count;
}

bool joints_places(const struct joint *joint, transform *a, transform *b) {
    const struct mirror_body *body_a = mirror_by_handle(joint->a), *body_b = mirror_by_handle(joint->b);
    if (!body_a || (joint->b && !body_b))
        return false;
    *a = body_place(&body_a->body);
    *b = joint_end_place(body_b ? &body_b->body : NULL);
    return true;
}

void joints_drop_script(uint32_t script) {
    struct kept_joint *kept;
    for (uint32_t slot = 0; (kept = joint_set_next(&joints.set, &slot));)
        if (notes_of(kept)->script == script)
            destroy(kept);
}

void joints_body_removed(const struct mirror_body *body) {
    uint64_t handle = body->body.handle;
    struct kept_joint *next =
        kind_is_entity(body->body.kind) ? NULL : joint_set_next_of_body(&joints.set, handle, NULL);
    for (struct kept_joint *kept; (kept = next);) {
        next = joint_set_next_of_body(&joints.set, handle, kept);
        if (is_own(&kept->joint))
            destroy(kept);
    }
}

// False once the rope is gone.
static bool follow_vehicle(int id) {
    struct kept_joint *kept = find(id);
    if (!kept)
        return false;
    struct server_entity_ref vehicle = notes_of(kept)->vehicle;
    struct server_entity entity;
    if (!server_entity_follow(vehicle, &entity) || entity.state == SERVER_STATE_ABSENT) {
        destroy(kept);
        return false;
    }
    const struct mirror_body *body = entities_body(SERVER_VEHICLE, vehicle.id);
    if (body && body->body.handle != kept->joint.b) {
        struct command command = {COMMAND_JOIN, .join = kept->joint};
        command.join.b = body->body.handle;
        command.join.restored = false;
        if (joint_set_put(&joints.set, &command.join))
            send(kept, command);
    }
    return true;
}

void joints_follow_vehicles(void) {
    for (size_t i = joints.tow_ropes.count; i-- > 0;)
        if (!follow_vehicle(joints.tow_ropes.items[i]))
            array_swap_remove(&joints.tow_ropes, i);
}

void joints_connected(bool rebuilding) {
    const struct kept_joint *kept;
    for (uint32_t slot = 0; (kept = joint_set_next(&joints.set, &slot));) {
        notes_of(kept)->unlisted = true;
        if (rebuilding && is_own(&kept->joint))
            notes_of(kept)->restated_in = NEVER;
    }
    if (rebuilding)
        joints.rebuild_slot = 0;
}

bool joints_restate_next(struct command_sink commands) {
    const struct kept_joint *kept = joint_set_next(&joints.set, &joints.rebuild_slot);
    if (kept && notes_of(kept)->restated_in == NEVER) {
        struct command command = {COMMAND_JOIN, .join = kept->joint};
        command.join.restored = true;
        commands.take(commands.context, &command);
        notes_of(kept)->restated_in = outbox_last_batch() + 1;
    }
    return kept;
}

// Whether the frame was made after the daemon had this joint.
static bool frame_covers(const struct frame *frame, const struct kept_joint *kept) {
    return notes_of(kept)->restated_in <= frame->applied && outbox_is_acknowledged(notes_of(kept)->created);
}

static void take_break(struct kept_joint *kept) {
    if (!is_own(&kept->joint)) {
        forget(kept);
        return;
    }
    events_joint_broken(notes_of(kept)->script, notes_of(kept)->id);
    destroy(kept);
}

static void take_joint(const struct frame *frame, struct joint joint) {
    struct kept_joint *kept = joint_set_find(&joints.set, joint.handle);
    struct error ignored;
    if (kept ? !frame_covers(frame, kept) : is_own(&joint) || joint.gone || joint.broken)
        return;
    if (joint.gone) {
        forget(kept);
    } else if (joint.broken) {
        take_break(kept);
    } else if (!joint_check(&joint, &ignored)) {
        return;
    } else if (!kept) {
        if (joint_set_count(&joints.set) < 2 * SPACE_JOINTS_LIMIT)
            add(&joint, 0);
    } else {
        notes_of(kept)->unlisted = false;
        // A write that the frame lacks will bring another.
        if (!outbox_is_acknowledged(notes_of(kept)->written))
            return;
        if (notes_of(kept)->id == NO_JOINT_ID) {
            // Its destruction was lost with a daemon.
            forget(kept);
            add(&joint, 0);
        } else if (!is_own(&joint) || (joint.a == kept->joint.a && joint.b == kept->joint.b)) {
            joint_set_put(&joints.set, &joint);
        }
    }
}

void joints_take_frame(const struct frame *frame) {
    ARRAY_EACH (joint, &frame->joints)
        take_joint(frame, *joint);
    struct kept_joint *kept;
    for (uint32_t slot = 0; frame->listed && (kept = joint_set_next(&joints.set, &slot));) {
        if (notes_of(kept)->unlisted && frame_covers(frame, kept)) {
            wake_bodies(&kept->joint);
            forget(kept);
        }
    }
}

void joints_stop(void) {
    joint_set_free(&joints.set);
    array_free(&joints.notes);
    array_free(&joints.tow_ropes);
    table_free(&joints.slot_of_id);
    memset(&joints, 0, sizeof joints);
}
