#include "client-component/mirror/goals.h"

#include "client-component/mirror/events.h"
#include "client-component/mirror/writes.h"
#include "world/goal.h"
#include "world/handle_table.h"

// Another shard's character is missing while that shard is late for a new daemon, and comes back with its
// goal.
#define ABSENCE_SECONDS 60.0

struct pursuit {
    uint64_t character;
    struct body_name target; // Its `handle` is the one that was last written.
    double seen;             // When the character was last in the mirror.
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

// False if it has gone. One who has no body is waited for, though their car or their character may go on
// without them. The handle is then of no body, but of this shard, so that the goal ends if the shard does.
static bool find_target(struct body_name *target) {
    if (!target->is_entity)
        return mirror_by_handle(target->handle) != NULL;
    target->handle = handle_make(mirror_identity(), 0);
    return entities_resolve(*target, &target->handle);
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
    bool done = find_target(&target) &&
                write_goal(character, (struct goal){GOAL_BODY, .target = target.handle, range});
    if (done || is_new)
        *pursuit = (struct pursuit){handle, target, pursuit->seen};
    if (!done && is_new)
        end_pursuit(pursuit);
    return done;
}

// A character that comes back still names the body that the entity had before the outage.
static bool is_of_pursuit(const struct goal *goal, const struct body_name *target) {
    return goal->kind == GOAL_BODY && goal_is_active(goal) &&
           (goal->target == target->handle || (target->is_entity && !mirror_by_handle(goal->target) &&
                                               handle_identity(goal->target) == mirror_identity()));
}

// False once it is over, also because a script or another shard has given the character another goal.
static bool keep_up(struct pursuit *pursuit, double now) {
    struct mirror_body *character = mirror_by_handle(pursuit->character);
    if (!character)
        return handle_identity(pursuit->character) != mirror_identity() &&
               now < pursuit->seen + ABSENCE_SECONDS;
    pursuit->seen = now;
    struct body_name *target = &pursuit->target;
    struct goal goal = character->body.goal;
    if (!is_of_pursuit(&goal, target))
        return false;
    if (find_target(target) &&
        write_goal(character, (struct goal){GOAL_BODY, .target = target->handle, goal.range}))
        return true;
    if (mirror_write(character, (struct command){COMMAND_STEER,
                                                 .steer = {pursuit->character, .status = GOAL_TARGET_GONE}}))
        events_goal_changed(character, &goal);
    return false;
}

void goals_tick(double now) {
    for (uint32_t slot = 0; handle_table_count(&pursuits) > 0 && slot < handle_table_slot_limit(&pursuits);
         slot++) {
        struct pursuit *pursuit = handle_table_at(&pursuits, slot);
        if (pursuit && !keep_up(pursuit, now))
            end_pursuit(pursuit);
    }
}

void goals_stop(void) {
    ARRAY_EACH (pursuit, &pursuits.slots)
        free(*pursuit);
    handle_table_free(&pursuits);
}
