#include "client-component/mirror/goals.h"

#include "client-component/mirror/events.h"
#include "client-component/mirror/writes.h"
#include "world/goal.h"
#include "world/handle_table.h"

struct pursuit {
    uint64_t character;
    struct body_name target; // Its `handle` is the one that was last written.
};

static struct handle_table pursuits; // By the character's handle.

static bool write_goal(struct mirror_body *character, struct goal goal) {
    const struct goal *old = &character->body.goal;
    if (goal_is_active(old) && old->kind == goal.kind && v3_equal(old->position, goal.position) &&
        old->target == goal.target && old->range == goal.range)
        return true;
    return mirror_write(character,
                        (struct command){COMMAND_SET_GOAL, .set_goal = {character->body.handle, goal}});
}

static void end_pursuit(struct pursuit *pursuit) {
    handle_table_remove(&pursuits, pursuit->character);
    free(pursuit);
}

bool goals_go_to(struct mirror_body *character, vec3 place, double range) {
    return write_goal(character, (struct goal){GOAL_PLACE, place, .range = range});
}

bool goals_drop(struct mirror_body *character) {
    return write_goal(character, (struct goal){GOAL_NONE});
}

bool goals_follow(struct mirror_body *character, struct body_name target, double range) {
    uint64_t handle = character->body.handle;
    struct pursuit *pursuit = handle_table_find(&pursuits, handle);
    bool is_new = !pursuit;
    if (is_new && (!(pursuit = calloc(1, sizeof *pursuit)) ||
                   handle_table_add(&pursuits, handle, pursuit) == NO_SLOT)) {
        free(pursuit);
        return false;
    }
    bool done = entities_resolve(target, &target.handle) &&
                write_goal(character, (struct goal){GOAL_BODY, .target = target.handle, range});
    if (done || is_new)
        *pursuit = (struct pursuit){handle, target};
    if (!done && is_new)
        end_pursuit(pursuit);
    return done;
}

// False once it is over, also because a script or another shard has given the character another goal.
static bool keep_up(struct pursuit *pursuit) {
    struct mirror_body *character = mirror_by_handle(pursuit->character);
    struct body_name *target = &pursuit->target;
    struct goal goal = character ? character->body.goal : (struct goal){GOAL_NONE};
    if (goal.kind != GOAL_BODY || !goal_is_active(&goal) || goal.target != target->handle)
        return false;
    // One who has no body is waited for, though their car or their character may go on without them.
    if (target->is_entity)
        target->handle = 0;
    if ((target->is_entity ? entities_resolve(*target, &target->handle)
                           : mirror_by_handle(target->handle) != NULL) &&
        write_goal(character, (struct goal){GOAL_BODY, .target = target->handle, goal.range}))
        return true;
    if (mirror_write(character, (struct command){COMMAND_STEER,
                                                 .steer = {pursuit->character, .status = GOAL_TARGET_GONE}}))
        events_goal_changed(character, &goal);
    return false;
}

void goals_tick(void) {
    for (uint32_t slot = 0; handle_table_count(&pursuits) > 0 && slot < handle_table_slot_limit(&pursuits);
         slot++) {
        struct pursuit *pursuit = handle_table_at(&pursuits, slot);
        if (pursuit && !keep_up(pursuit))
            end_pursuit(pursuit);
    }
}

void goals_stop(void) {
    ARRAY_EACH (pursuit, &pursuits.slots)
        free(*pursuit);
    handle_table_free(&pursuits);
}
