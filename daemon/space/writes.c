#include "daemon/space/writes.h"

#include "daemon/space/subscriber.h"
#include "daemon/space/viewers.h"
#include "world/command.h"

// What the results that are being merged hold for a body.
enum { MERGED_MOTION = 1, MERGED_MOVE = 2 };

static void count_body(struct space *space, uint64_t handle, bool entity, int change) {
    struct shard *owner = space_find_shard(space, handle_identity(handle));
    if (owner)
        *(entity ? &owner->entities : &owner->bodies) += change;
}

enum apply_outcome space_apply(struct space *space, struct shard *author, const struct command *command,
                               struct error *error) {
    const struct stored_body *doomed =
        command->op == COMMAND_DESTROY ? state_find(space->state, command->destroy.handle) : NULL;
    bool entity_ends = doomed && kind_is_entity(doomed->body.kind);
    struct state_change change;
    enum apply_outcome outcome =
        state_apply(space->state, command, (struct key_sink){mark_record_changed, space}, &change, error);
    if (outcome != APPLY_DONE)
        return outcome;

    struct queue_item item;
    item.kind = ITEM_COMMAND;
    item.identity = 0;
    item.resolved.command = *command;
    if (command->op == COMMAND_CREATE) {
        const struct stored_body *entry = state_at(space->state, change.slot);
        item.resolved.command.create = entry->body;
        item.resolved.shape = entry->shape;
        count_body(space, command->create.handle, kind_is_entity(command->create.kind), 1);
        mark_created(space, change.slot);
    } else if (command->op == COMMAND_DESTROY) {
        count_body(space, command->destroy.handle, entity_ends, -1);
        mark_destroyed(space, change.slot, command->destroy.handle, entity_ends);
    } else if (change.slot != NO_SLOT) {
        if (change.changed & CHANGED_POSE)
            unmark_move(space, change.slot);
        mark_changed(space, change.slot, command->op == COMMAND_POSE ? DIRTY_MOTION : DIRTY_BODY);
    }
    size_t bytes = stepper_push(space->stepper, &item);
    if (author)
        author->queued_bytes += bytes;
    return outcome;
}

bool space_submit(struct space *space, struct command command, struct error *error) {
    if (!command_check(&command, error))
        return false;
    enum apply_outcome outcome = space_apply(space, NULL, &command, error);
    if (outcome == APPLY_IGNORED)
        return fail(error, "there is no such body, or that cannot be done to its kind");
    space_publish_soon(space);
    return outcome == APPLY_DONE;
}

static void destroy_bodies(struct space *space, const struct shard *shard, bool only_entities) {
    struct error ignored;
    for (uint32_t slot = 0; slot < handle_table_slot_limit(&space->state->bodies); slot++) {
        if (shard->entities == 0 && (only_entities || shard->bodies == 0))
            return;
        const struct stored_body *entry = state_at(space->state, slot);
        if (entry && handle_identity(entry->body.handle) == shard->identity &&
            (!only_entities || kind_is_entity(entry->body.kind)))
            space_apply(space, NULL, &(struct command){COMMAND_DESTROY, .destroy = {entry->body.handle}},
                        &ignored);
    }
}

void space_drop_entities(struct space *space, const struct shard *shard) {
    destroy_bodies(space, shard, true);
}

void space_drop_owned(struct space *space, const struct shard *shard) {
    destroy_bodies(space, shard, false);
    struct command release;
    struct error ignored;
    while (record_store_next_release(&space->state->records, shard->identity, &release) &&
           space_apply(space, NULL, &release, &ignored) == APPLY_DONE) {
    }
}

static void note_merged(struct space *space, uint32_t slot, unsigned flag) {
    if (!space->merged.items[slot])
        array_push(&space->merged_slots, slot);
    space->merged.items[slot] |= flag;
}

// Applies a write again to a body whose motion has just been replaced by an older one.
static void repeat_write(struct space *space, const struct command *command) {
    uint32_t slot = handle_table_slot(&space->state->bodies, command_handle(command));
    if (slot == NO_SLOT || !space->merged.items[slot])
        return;
    struct body body = state_at(space->state, slot)->body;
    unsigned changed = 0;
    if (command->op == COMMAND_CREATE) {
        // The results were of an earlier body with this handle.
        body = command->create;
        changed = CHANGED_MOTION | CHANGED_POSE;
    } else if (command_fits(command, &body)) {
        changed = body_apply(&body, command);
    }
    if (changed & CHANGED_MOTION && space->merged.items[slot] & MERGED_MOTION) {
        struct motion motion = body_motion(&body);
        state_take_motion(space->state, &motion);
    }
    if (changed & CHANGED_POSE)
        space->merged.items[slot] &= ~MERGED_MOVE;
}

void space_take_results(struct space *space, const struct step_results *results,
                        const struct engine_queue *unseen) {
    array_pad(&space->merged, handle_table_slot_limit(&space->state->bodies));
    state_prefetch(space->state, results->motions.items, results->motions.count);
    ARRAY_EACH (motion, &results->motions) {
        uint32_t slot = state_take_motion(space->state, motion);
        if (slot != NO_SLOT)
            note_merged(space, slot, MERGED_MOTION);
    }
    ARRAY_EACH (move, &results->moves) {
        uint32_t slot = handle_table_slot(&space->state->bodies, move->handle);
        if (slot == NO_SLOT)
            continue;
        array_reserve(&space->moves, slot + 1);
        space->moves.items[slot] = *move;
        note_merged(space, slot, MERGED_MOVE);
    }

    struct queue_item item;
    for (size_t cursor = 0; space->merged_slots.count > 0 && engine_queue_read(unseen, &cursor, &item);)
        if (item.kind == ITEM_COMMAND && item.resolved.command.op != COMMAND_POSE)
            repeat_write(space, &item.resolved.command);

    ARRAY_EACH (slot, &space->merged_slots) {
        unsigned merged = space->merged.items[*slot];
        space->merged.items[*slot] = 0;
        mark_changed(space, *slot,
                     (merged & MERGED_MOTION ? DIRTY_MOTION : 0) | (merged & MERGED_MOVE ? DIRTY_MOVE : 0));
    }
    space->merged_slots.count = 0;
    ARRAY_EACH (event, &results->events)
        deliver_event(space, event);
    viewers_deliver_orders(space, results);
}
