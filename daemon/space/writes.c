#include "daemon/space/writes.h"

#include "daemon/space/subscriber.h"
#include "world/command.h"

#include <string.h>

// What the turn that is being merged brought for a body.
enum { MERGED_MOTION = 1, MERGED_MOVE = 2 };

static void count_body(struct space *space, uint64_t handle, bool entity, int change) {
    struct shard *owner = space_find_shard(space, handle_identity(handle));
    if (owner)
        *(entity ? &owner->entities : &owner->bodies) += change;
}

static bool is_entity(const struct scene *scene, uint64_t handle) {
    uint32_t index = scene_find(scene, handle);
    return index != SCENE_NO_BODY && kind_is_entity(scene_body_at(scene, index)->body.kind);
}

static void announce(struct space *space, const struct command *command, const struct scene_change *change) {
    if (change->index == SCENE_NO_BODY)
        return;
    if (change->changed & CHANGED_POSE)
        news_cancel_move(space, change->index);
    news_of_change(space, change->index, command->op == COMMAND_POSE ? NEWS_MOTION : NEWS_BODY);
}

enum scene_outcome space_apply(struct space *space, struct shard *author, const struct command *command,
                               struct error *error) {
    bool entity_ends = command->op == COMMAND_DESTROY && is_entity(space->scene, command->destroy.handle);
    struct scene_change change;
    enum scene_outcome outcome =
        scene_apply(space->scene, command, (struct key_sink){news_of_record, space}, &change, error);
    if (outcome != SCENE_APPLIED)
        return outcome;

    struct input input;
    input.kind = INPUT_ORDER;
    input.identity = 0;
    input.order.command = *command;
    if (command->op == COMMAND_CREATE) {
        const struct scene_body *entry = scene_body_at(space->scene, change.index);
        input.order.command.create = entry->body;
        input.order.shape = entry->shape;
        count_body(space, command->create.handle, kind_is_entity(command->create.kind), 1);
        news_of_birth(space, change.index);
    } else if (command->op == COMMAND_DESTROY) {
        count_body(space, command->destroy.handle, entity_ends, -1);
        news_of_death(space, change.index, command->destroy.handle, entity_ends);
    } else {
        announce(space, command, &change);
    }
    size_t bytes = stepper_give(space->stepper, &input);
    if (author)
        author->queued_bytes += bytes;
    return outcome;
}

bool space_submit(struct space *space, struct command command, struct error *error) {
    if (!command_check(&command, error))
        return false;
    enum scene_outcome outcome = space_apply(space, NULL, &command, error);
    if (outcome == SCENE_IGNORED)
        return fail(error, "there is no such body, or that cannot be done to its kind");
    space_publish_soon(space);
    return outcome == SCENE_APPLIED;
}

static void destroy_bodies(struct space *space, const struct shard *shard, bool only_entities) {
    struct error ignored;
    for (uint32_t index = 0; index < scene_index_limit(space->scene); index++) {
        if (shard->entities == 0 && (only_entities || shard->bodies == 0))
            return;
        const struct scene_body *entry = scene_body_at(space->scene, index);
        if (entry && handle_identity(entry->body.handle) == shard->identity &&
            (!only_entities || kind_is_entity(entry->body.kind)))
            space_apply(space, NULL, &(struct command){COMMAND_DESTROY, .destroy = {entry->body.handle}},
                        &ignored);
    }
}

void space_drop_entities(struct space *space, const struct shard *shard) {
    destroy_bodies(space, shard, true);
}

void space_drop_belongings(struct space *space, const struct shard *shard) {
    destroy_bodies(space, shard, false);
    struct command release;
    struct error ignored;
    while (record_store_next_release(scene_records(space->scene), shard->identity, &release) &&
           space_apply(space, NULL, &release, &ignored) == SCENE_APPLIED) {
    }
}

static void note_merged(struct space *space, uint32_t index, unsigned flag) {
    if (!space->merged.items[index])
        array_push(&space->merged_indices, index);
    space->merged.items[index] |= flag;
}

// Applies a write again to a body whose motion has just been replaced by an older one.
static void repeat_write(struct space *space, const struct command *command) {
    uint32_t index = scene_find(space->scene, command_handle(command));
    if (index == SCENE_NO_BODY || !space->merged.items[index])
        return;
    struct body body = scene_body_at(space->scene, index)->body;
    unsigned changed = 0;
    if (command->op == COMMAND_CREATE) {
        // The results were of an earlier body with this handle.
        body = command->create;
        changed = CHANGED_MOTION | CHANGED_POSE;
    } else if (command_fits(command, &body)) {
        changed = body_apply(&body, command);
    }
    if (changed & CHANGED_MOTION && space->merged.items[index] & MERGED_MOTION) {
        struct motion motion = body_motion(&body);
        scene_take_motion(space->scene, &motion);
    }
    if (changed & CHANGED_POSE)
        space->merged.items[index] &= ~MERGED_MOVE;
}

void space_take_results(struct space *space, const struct turn_results *results,
                        const struct input_queue *unseen) {
    size_t limit = scene_index_limit(space->scene);
    if (space->merged.count < limit) {
        array_reserve(&space->merged, limit);
        memset(space->merged.items + space->merged.count, 0, limit - space->merged.count);
        space->merged.count = limit;
    }
    scene_prefetch(space->scene, results->motions.items, results->motions.count);
    ARRAY_EACH (motion, &results->motions) {
        uint32_t index = scene_take_motion(space->scene, motion);
        if (index != SCENE_NO_BODY)
            note_merged(space, index, MERGED_MOTION);
    }
    ARRAY_EACH (move, &results->moves) {
        uint32_t index = scene_find(space->scene, move->handle);
        if (index == SCENE_NO_BODY)
            continue;
        array_reserve(&space->moves, index + 1);
        space->moves.items[index] = *move;
        note_merged(space, index, MERGED_MOVE);
    }

    struct input input;
    for (size_t cursor = 0; space->merged_indices.count > 0 && input_queue_read(unseen, &cursor, &input);)
        if (input.kind == INPUT_ORDER && input.order.command.op != COMMAND_POSE)
            repeat_write(space, &input.order.command);

    ARRAY_EACH (index, &space->merged_indices) {
        unsigned merged = space->merged.items[*index];
        space->merged.items[*index] = 0;
        news_of_change(space, *index,
                       (merged & MERGED_MOTION ? NEWS_MOTION : 0) | (merged & MERGED_MOVE ? NEWS_MOVE : 0));
    }
    space->merged_indices.count = 0;
    ARRAY_EACH (event, &results->events)
        news_of_event(space, event);
}
