#include "daemon/inspect/snapshot.h"

#include "common/system.h"

// All zeros for a free slot.
struct body_copy {
    bool used;
    uint64_t handle;
    struct shape shape;
    extra_set extras;
};

struct snapshot {
    struct state *state;
    ARRAY(struct body_copy) copies; // By slot, as far as the copying has come.
    bool complete;
};

static void copy_slot(struct snapshot *snapshot, uint32_t slot) {
    const struct stored_body *entry = state_at(snapshot->state, slot);
    array_pad(&snapshot->copies, slot + 1);
    struct body_copy *copy = &snapshot->copies.items[slot];
    copy->used = entry != NULL;
    copy->extras.count = 0;
    if (!entry)
        return;
    copy->handle = entry->body.handle;
    copy->shape = entry->shape;
    array_append(&copy->extras, &entry->extras);
}

static void follow_change(void *context, uint32_t slot) {
    struct snapshot *snapshot = context;
    if (snapshot->complete || slot < snapshot->copies.count)
        copy_slot(snapshot, slot);
}

struct snapshot *snapshot_create(struct state *state) {
    struct snapshot *snapshot = allocate(1, sizeof *snapshot);
    snapshot->state = state;
    array_reserve(&snapshot->copies, state->summaries.count);
    state->watcher = follow_change;
    state->watcher_context = snapshot;
    return snapshot;
}

bool snapshot_copy_slice(struct snapshot *snapshot, double deadline) {
    enum { RUN = 32 };
    while (snapshot->copies.count < snapshot->state->summaries.count) {
        copy_slot(snapshot, (uint32_t)snapshot->copies.count);
        if (snapshot->copies.count % RUN == 0 && system_now() > deadline)
            return false;
    }
    snapshot->complete = true;
    return true;
}

void snapshot_detach(struct snapshot *snapshot) {
    snapshot->state->watcher = NULL;
}

static void add_command(void *commands, const struct command *command) {
    array_push((resolved_list *)commands, (struct resolved_command){*command});
}

static void add_member(void *commands, struct zone_member member) {
    add_command(commands, &(struct command){COMMAND_INSIDE, .inside = member});
}

static void add_joint(void *commands, const struct joint *joint) {
    struct command command = {COMMAND_JOIN, .join = *joint};
    command.join.restored = true;
    add_command(commands, &command);
}

static int compare_handles(const void *a, const void *b) {
    uint64_t first = ((const struct body_copy *)a)->handle, second = ((const struct body_copy *)b)->handle;
    return (first > second) - (first < second);
}

void snapshot_restate(struct snapshot *snapshot, const struct engine *engine, resolved_list *commands) {
    const struct record_store records = {snapshot->state->map,
                                         (struct map_removals *)sim_removals(engine_sim(engine))};
    record_store_restate(&records, (struct command_sink){add_command, commands});
    if (snapshot->copies.count > 0)
        qsort(snapshot->copies.items, snapshot->copies.count, sizeof *snapshot->copies.items,
              compare_handles);
    ARRAY_EACH (copy, &snapshot->copies) {
        const struct body *body = copy->used ? engine_body(engine, copy->handle) : NULL;
        if (!body)
            continue;
        struct resolved_command creation = {{COMMAND_CREATE, .create = *body}, copy->shape};
        // A replay checks its commands, and would refuse a body that has flown out of range.
        creation.command.create.position = within_world(body->position);
        array_push(commands, creation);
        ARRAY_EACH (extra, &copy->extras)
            add_command(commands, &(struct command){COMMAND_SET_EXTRA, .set_extra = {copy->handle, *extra}});
    }
    sim_visit_joints(engine_sim(engine), add_joint, commands);
    sim_visit_zone_members(engine_sim(engine), add_member, commands);
}

void snapshot_destroy(struct snapshot *snapshot) {
    if (!snapshot)
        return;
    ARRAY_EACH (copy, &snapshot->copies)
        array_free(&copy->extras);
    array_free(&snapshot->copies);
    free(snapshot);
}
