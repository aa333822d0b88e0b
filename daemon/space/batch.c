// What a shard may write, and how its batches are applied.
#include "common/system.h"
#include "daemon/space/lifecycle.h"
#include "daemon/space/observers.h"
#include "daemon/space/shard.h"
#include "daemon/space/subscriber.h"
#include "daemon/space/viewers.h"
#include "daemon/space/writes.h"
#include "world/command.h"

// Of COMMAND_INSIDE in one epoch. The engine keeps each until its next step, which may be far off.
enum { MEMBERSHIPS_LIMIT = 1 << 20 };

// A batch that takes longer than this lets other peers have their turn, and holds back the steps meanwhile.
#define BATCH_SLICE_SECONDS 0.002

static bool may_create(const struct shard *shard, const struct body *body, enum failure_code *code,
                       struct error *error) {
    uint32_t limit = shard->space->set->settings->limits.bodies;
    if (handle_identity(body->handle) != shard->identity)
        return fail(error, "a new body's handle must carry the identity of its shard");
    *code = FAILURE_LIMIT;
    return shard->bodies + shard->entities < limit ||
           fail(error, "the shard already has its limit of %u bodies; see max_bodies", limit);
}

static bool is_permitted(struct shard *shard, const struct command *command, enum failure_code *code,
                         struct error *error) {
    *code = FAILURE_LIMIT;
    if (!space_admits(shard->space, shard, command, error))
        return false;
    *code = FAILURE_DENIED;
    if (command->op == COMMAND_CREATE)
        return may_create(shard, &command->create, code, error);
    if (command_traits(command->op)->subject == SUBJECT_RECORD)
        return record_command_is_permitted(command, shard->identity, error);
    if (command->op == COMMAND_INSIDE) {
        *code = FAILURE_LIMIT;
        if (shard->memberships == MEMBERSHIPS_LIMIT)
            return fail(error, "a rebuild may put no more than %d bodies in zones", MEMBERSHIPS_LIMIT);
        shard->memberships++;
        return true;
    }
    if (command->op == COMMAND_CARRY && command->carry.carrier.shard &&
        command->carry.carrier.shard != shard->identity)
        return fail(error, "only its own shard may give a player or a vehicle something to carry");
    uint64_t handle = command_handle(command);
    const struct stored_body *foreign =
        handle_identity(handle) == shard->identity ? NULL : state_find(shard->space->state, handle);
    return !foreign || !kind_is_entity(foreign->body.kind) ||
           fail(error, "only its own shard may change a player, a vehicle or an actor");
}

// A shard creates its entities again after each greeting, and a batch that it resends may have done so.
static void drop_replaced_entity(struct shard *shard, const struct body *successor) {
    const struct stored_body *old = state_find(shard->space->state, successor->handle);
    struct error ignored;
    if (old && kind_is_entity(old->body.kind) && kind_is_entity(successor->kind) &&
        handle_identity(successor->handle) == shard->identity)
        space_apply(shard->space, shard, &(struct command){COMMAND_DESTROY, .destroy = {successor->handle}},
                    &ignored);
}

// Two shards may reach for one body at once. The poses that the loser has on their way are no mistake.
static bool is_late_pose(struct shard *shard, const struct command *command) {
    const struct state *state = shard->space->state;
    uint32_t slot =
        command->op == COMMAND_POSE ? handle_table_slot(&state->bodies, command->pose.handle) : NO_SLOT;
    const struct stored_body *entry = state_at(state, slot);
    if (!entry || entry->body.kind != BODY_MOVING || body_is_carried_by(&entry->body, shard->identity))
        return false;
    // Its mirror has the pose, and must be put right.
    mark_changed(shard->space, shard, slot, DIRTY_BODY);
    return true;
}

static void take_command(struct shard *shard, struct command command) {
    struct error error;
    enum failure_code code = FAILURE_INVALID;
    shard->commands++;
    if (command_check(&command, &error)) {
        if (is_late_pose(shard, &command))
            return;
        if (command.op == COMMAND_CREATE)
            drop_replaced_entity(shard, &command.create);
        if (is_permitted(shard, &command, &code, &error)) {
            if (space_apply(shard->space, shard, &command, &error) != APPLY_REFUSED)
                return;
            code = FAILURE_INVALID;
        }
    }
    shard->refusals++;
    subscriber_refuse(shard->subscriber, &command, code, error.text);
}

static void take_reports(struct shard *shard, const struct batch *batch) {
    struct space *space = shard->space;
    struct queue_item item = {ITEM_REPORT, shard->identity};
    ARRAY_EACH (report, &batch->reports) {
        if (!state_find(space->state, report->handle))
            continue;
        item.report = *report;
        shard->queued_bytes += stepper_push(space->stepper, &item);
    }
    if (batch->reports.count > 0)
        observers_forward_reports(shard, batch->reports.items, batch->reports.count);
}

static void take_budget(struct shard *shard, const struct move_budget *budget) {
    if (shard->has_budget && memcmp(budget, &shard->budget, sizeof *budget) == 0)
        return;
    shard->budget = *budget;
    shard->has_budget = true;
    shard->queued_bytes += stepper_push(
        shard->space->stepper, &(struct queue_item){ITEM_BUDGET, shard->identity, .budget = *budget});
}

// A rebuild freezes the space once: it can begin only with the first batch of an epoch.
static void follow_rebuild(struct shard *shard, const struct batch *batch) {
    shard->restoring &= batch->rebuilding;
    bool rebuilding = batch->rebuilding && (shard->rebuilding || shard->applied == 0);
    if (rebuilding != shard->rebuilding) {
        shard->rebuilding = rebuilding;
        space_review_freeze(shard->space);
    }
}

// Reading the clock costs as much as these do.
static bool is_cheap(const struct command *command) {
    return command->op != COMMAND_CREATE && command_traits(command->op)->subject != SUBJECT_RECORD;
}

static bool take_commands(struct shard *shard, const struct batch *batch) {
    enum { CHEAP_RUN = 64 };
    double deadline = system_now() + BATCH_SLICE_SECONDS;
    while (shard->commands_taken < batch->commands.count) {
        const struct command *command = &batch->commands.items[shard->commands_taken];
        if (!space_is_ready_for(shard->space, peer_of(shard->connection), command))
            return false;
        if (shard->commands_taken % POSES_AHEAD == 0 && command->op == COMMAND_POSE)
            state_prefetch_poses(shard->space->state, command, batch->commands.count - shard->commands_taken);
        take_command(shard, *command);
        if ((++shard->commands_taken % CHEAP_RUN == 0 || !is_cheap(command)) && system_now() > deadline)
            return false;
    }
    // The last may be with a worker.
    return !shard->space->lent;
}

static void hold_steps(struct shard *shard, bool held) {
    if (shard->holds_steps != held)
        stepper_hold(shard->space->stepper, held);
    shard->holds_steps = held;
}

bool shard_take_batch(struct shard *shard, const struct batch *batch, bool finite) {
    if (batch->number <= shard->applied)
        return true;
    if (shard->applied > 0 && batch->number != shard->applied + 1) {
        connection_dismiss(shard->connection, FAILURE_MALFORMED, "batch %llu came after batch %llu",
                           (unsigned long long)batch->number, (unsigned long long)shard->applied);
        return true;
    }
    if (!take_commands(shard, batch)) {
        hold_steps(shard, shard->commands_taken > 0);
        return false;
    }
    shard->commands_taken = 0;
    take_budget(shard, &batch->budget);
    if (finite) {
        take_reports(shard, batch);
        viewers_take_batch(shard, batch);
    }
    follow_rebuild(shard, batch);
    shard->applied = batch->number;
    event_queue_acknowledge(&shard->subscriber->events, batch->events_seen);
    shard_watch_for_stall(shard);
    hold_steps(shard, false);
    space_publish_soon(shard->space);
    return true;
}
