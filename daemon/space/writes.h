// The two ways in which a space's state changes: commands, and the results of steps.
#pragma once

#include "daemon/space/space.h"

// Applies a command that passed command_check to the state, tells the subscribers, and queues it for the
// engine. `author` is charged for the room that it takes there, and may be NULL.
enum apply_outcome space_apply(struct space *space, struct shard *author, const struct command *command,
                               struct error *error);

// Checks and applies a command of the daemon's own. A body that is gone is an error.
bool space_submit(struct space *space, struct command command, struct error *error);

// Destroys the players, vehicles and actors of a shard.
void space_drop_entities(struct space *space, const struct shard *shard);

// Destroys all its bodies, and gives up its records.
void space_drop_owned(struct space *space, const struct shard *shard);

// Puts a work item's results in the state, and the writes that the engine had not seen back on top.
void space_take_results(struct space *space, const struct step_results *results,
                        const struct engine_queue *unseen);
