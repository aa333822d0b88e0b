// The characters of one space. They tick 20 times a second whatever the rate of the steps, and those that
// stand still cost nothing. The sim holds a driven box for each, which pushes moving objects.
#pragma once

#include "daemon/engine/step/sim.h"

struct crowd;

struct crowd *crowd_create(struct sim *sim, const struct map *map, const struct physics_settings *settings);
void crowd_destroy(struct crowd *crowd);

// Sees every checked command. False if it is for the crowd alone, and the sim must not see it.
bool crowd_apply(struct crowd *crowd, const struct command *command);

void crowd_before_step(struct crowd *crowd);

// Runs the ticks that are due after a step of the sim, and adds their motions and events to its output.
void crowd_step(struct crowd *crowd, struct sim_output *output);

// True if steps would change nothing for as long as the sim is idle and no command comes.
bool crowd_is_idle(const struct crowd *crowd);

// Bytes, without the colliders, which are among the lists of the sim's budget.
size_t crowd_memory(const struct crowd *crowd);

uint32_t crowd_awake_count(const struct crowd *crowd);

// NULL if that is no character. Valid until the next command or step.
const struct body *crowd_body(const struct crowd *crowd, uint64_t handle);
