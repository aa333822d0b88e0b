#include "daemon/space/nav_notes.h"

#include "daemon/engine/collide/shape.h"

static void note_change(struct nav_notes *notes, aabb box, int32_t world, int32_t interior) {
    if (notes->changes.count < SCENERY_CHANGES_LIMIT)
        array_push(&notes->changes, (struct scenery_change){box, world, interior});
    else
        notes->changes.items[0] =
            (struct scenery_change){aabb_around(v3_splat(0), v3_splat(COORDINATE_LIMIT)), -1, -1};
}

void nav_notes_rested(struct nav_notes *notes, const struct state *state, uint64_t handle) {
    const struct stored_body *entry = notes->watches_scenery ? state_find(state, handle) : NULL;
    if (entry && body_is_scenery(&entry->body))
        note_change(notes, shape_bounds(&entry->shape, body_place(&entry->body)), entry->body.world,
                    entry->body.interior);
}

void nav_notes_command(struct nav_notes *notes, const struct state *state, const struct command *command,
                       bool applied) {
    if (applied && (command->op == COMMAND_SET_GOAL ||
                    (command->op == COMMAND_CREATE && command->create.goal.kind != GOAL_NONE)))
        array_push(&notes->goal_takers, command_handle(command));
    else if (notes->watches_scenery && command->op != COMMAND_POSE && command->op != COMMAND_SET_EXTRA)
        nav_notes_rested(notes, state, command_handle(command));
}

void nav_notes_record(struct nav_notes *notes, const struct state *state, struct record_key key) {
    if (!notes->watches_scenery || key.kind != RECORD_REMOVAL)
        return;
    struct map_placement placement = map_placement_at(state->map, (uint32_t)key.id);
    note_change(notes, aabb_transform(placement.model->bounds, placement.transform), -1, -1);
}

void nav_notes_free(struct nav_notes *notes) {
    array_free(&notes->changes);
    array_free(&notes->goal_takers);
    notes->watches_scenery = false;
}
