// The two ways in which a space's scene changes: commands, and the results of steps.
#pragma once

#include "daemon/space/scene.h"
#include "daemon/space/space.h"
#include "daemon/space/stepper.h"

// Applies a command that passed command_check to the scene, tells the subscribers, and queues it for the
// engine. `author` is charged for the room that it takes there, and may be NULL.
enum scene_outcome space_apply(struct space *space, struct shard *author, const struct command *command,
                               struct error *error);

// Destroys the players, vehicles and actors of a shard.
void space_drop_entities(struct space *space, const struct shard *shard);

// Destroys all its bodies, and gives up its building removals.
void space_drop_belongings(struct space *space, const struct shard *shard);

// Puts a turn's results in the scene, and the writes that the engine had not seen back on top.
void space_take_results(struct space *space, const struct turn_results *results,
                        const struct input_queue *unseen);
