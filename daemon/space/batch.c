// What a shard may write, and how its batches are applied.
#include "common/system.h"
#include "daemon/space/shard.h"
#include "daemon/space/subscriber.h"
#include "daemon/space/writes.h"
#include "world/command.h"

#include <string.h>

// Of COMMAND_INSIDE in one epoch. The engine keeps each until its next step, which may be far off.
enum { MEMBERSHIPS_LIMIT = 1 << 20 };

static bool may_create(const struct shard *shard, const struct body *body, enum failure_code *code,
                       struct error *error) {
    uint32_t limit = shard->space->daemon->settings.limits.bodies;
    if (handle_identity(body->handle) != shard->identity)
        return fail(error, "a new body's handle must carry the identity of its shard");
    *code = FAILURE_LIMIT;
    return shard->bodies + shard->entities < limit ||
           fail(error, "the shard already has its limit of %u bodies; see max_bodies", limit);
}

static const struct body *find_body(const struct space *space, uint64_t handle) {
    uint32_t index = scene_find(space->scene, handle);
    return index == SCENE_NO_BODY ? NULL : &scene_body_at(space->scene, index)->body;
}

static bool is_permitted(struct shard *shard, const struct command *command, enum failure_code *code,
                         struct error *error) {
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
    uint64_t handle = command_handle(command);
    const struct body *foreign =
        handle_identity(handle) == shard->identity ? NULL : find_body(shard->space, handle);
    return !foreign || !kind_is_entity(foreign->kind) ||
           fail(error, "only its own shard may change a player, a vehicle or an actor");
}

// A shard creates its entities again after each greeting, and a batch that it resends may have done so.
static void drop_replaced_entity(struct shard *shard, const struct body *successor) {
    const struct body *old = find_body(shard->space, successor->handle);
    struct error ignored;
    if (old && kind_is_entity(old->kind) && kind_is_entity(successor->kind) &&
        handle_identity(old->handle) == shard->identity)
        space_apply(shard->space, shard, &(struct command){COMMAND_DESTROY, .destroy = {old->handle}},
                    &ignored);
}

static void take_command(struct shard *shard, struct command command) {
    struct error error;
    enum failure_code code = FAILURE_INVALID;
    shard->commands++;
    if (command_check(&command, &error)) {
        if (command.op == COMMAND_CREATE)
            drop_replaced_entity(shard, &command.create);
        if (is_permitted(shard, &command, &code, &error)) {
            if (space_apply(shard->space, shard, &command, &error) != SCENE_REFUSED)
                return;
            code = FAILURE_INVALID;
        }
    }
    shard->refusals++;
    subscriber_refuse(shard->subscriber, &command, code, error.text);
}

static void take_reports(struct shard *shard, const struct batch *batch) {
    struct space *space = shard->space;
    const struct daemon_hooks *hooks = &space->daemon->hooks;
    struct input input = {INPUT_REPORT, shard->identity};
    ARRAY_EACH (report, &batch->reports) {
        if (!find_body(space, report->handle))
            continue;
        input.report = *report;
        shard->queued_bytes += stepper_give(space->stepper, &input);
    }
    if (batch->reports.count > 0 && hooks->reported)
        hooks->reported(hooks->context, shard, batch->reports.items, batch->reports.count);
}

static void take_budget(struct shard *shard, const struct move_budget *budget) {
    if (shard->has_budget && memcmp(budget, &shard->budget, sizeof *budget) == 0)
        return;
    shard->budget = *budget;
    shard->has_budget = true;
    shard->queued_bytes += stepper_give(shard->space->stepper,
                                        &(struct input){INPUT_BUDGET, shard->identity, .budget = *budget});
}

// A rebuild freezes the space once: it can begin only with the first batch of an epoch.
static void follow_rebuild(struct shard *shard, const struct batch *batch) {
    bool rebuilding = batch->rebuilding && (shard->rebuilding || shard->applied == 0);
    if (rebuilding != shard->rebuilding) {
        shard->rebuilding = rebuilding;
        space_review_freeze(shard->space);
    }
}

bool shard_take_batch(struct shard *shard, const struct batch *batch, bool finite, double deadline) {
    if (batch->number <= shard->applied)
        return true;
    if (shard->applied > 0 && batch->number != shard->applied + 1) {
        connection_dismiss(shard->connection, FAILURE_MALFORMED, "batch %llu came after batch %llu",
                           (unsigned long long)batch->number, (unsigned long long)shard->applied);
        return true;
    }
    while (shard->commands_taken < batch->commands.count) {
        const struct command *command = &batch->commands.items[shard->commands_taken++];
        take_command(shard, *command);
        // Each of these can walk the whole map. A batch without them is never split by a step.
        if (command_traits(command->op)->subject == SUBJECT_RECORD && system_now() > deadline)
            return false;
    }
    shard->commands_taken = 0;
    if (finite)
        take_reports(shard, batch);
    take_budget(shard, &batch->budget);
    follow_rebuild(shard, batch);
    shard->applied = batch->number;
    event_queue_acknowledge(&shard->subscriber->events, batch->events_seen);
    shard_watch_for_stall(shard);
    space_publish_soon(shard->space);
    return true;
}
