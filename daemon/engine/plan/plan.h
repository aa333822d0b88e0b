// Decides when the object of a body needs a new move, and where that move goes. It runs after each step
// on the thread that steps, reads the sim, and never changes it.
#pragma once

#include "daemon/engine/step/sim.h"

struct planner;

typedef ARRAY(struct move) move_list;

struct planner *planner_create(const struct sim *sim, const struct physics_settings *settings);
void planner_destroy(struct planner *planner);

// Carries on with another sim that has the same bodies under the same handles.
void planner_rebind(struct planner *planner, const struct sim *sim);

// Sees every command, after the sim has.
void planner_apply(struct planner *planner, const struct command *command);

// Takes what the shard of that identity did with an object.
void planner_report(struct planner *planner, uint32_t identity, const struct move_report *report);

// Takes the budget that came with a batch; NULL says that the shard has left. Until a shard states one, every
// move that is due gets planned.
void planner_budget(struct planner *planner, uint32_t identity, const struct move_budget *budget);

// Moves of awake, watched bodies in one step.
enum { WATCHED_MOVES_LIMIT = 1024 };

// Says whether any player has the body as a player object. Such a body's moves are planned as they fall due,
// whatever the shards' budgets. Call it before the step, in which the first such player sees the true pose.
void planner_watch(struct planner *planner, uint64_t handle, bool watched);

// The moves of watched bodies in the last step.
const move_list *planner_watched_moves(const struct planner *planner);

// Appends the moves that are due after step number `step`. `output` is of that step alone, and its
// motions include those of characters.
void planner_step(struct planner *planner, uint64_t step, const struct sim_output *output, move_list *moves);

size_t planner_memory(const struct planner *planner);

// True if it needs no more steps while nothing moves.
bool planner_is_idle(const struct planner *planner);
