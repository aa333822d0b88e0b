// The two ways in which a space's state changes: commands, and the results of steps.
#pragma once

#include "daemon/space/space.h"

// Applies a command that passed command_check to the state, tells the subscribers, and queues it for the
// engine. `author` is charged for the room that it takes there, and may be NULL. A slow command about
// records goes to a worker, which leaves the state lent; it counts as done, and is refused later if need be.
enum apply_outcome space_apply(struct space *space, struct shard *author, const struct command *command,
                               struct error *error);

// Whether the space has room for what such a command adds, if anything. `author` may be NULL.
bool space_admits(struct space *space, const struct shard *author, const struct command *command,
                  struct error *error);

// The wait that a peer's next command needs before it is given: for a worker to build its hull, for the
// engine to take what has queued, or for the state. If false, take the message again; peer_retry is called.
bool space_is_ready_for(struct space *space, struct space_peer *peer, const struct command *command);

// The same, for a request that needs the hull of that model.
bool space_has_hull(struct space *space, struct space_peer *peer, int32_t model);

// Checks and applies a command of the daemon's own. A body that is gone is an error.
bool space_submit(struct space *space, struct command command, struct error *error);

// Goes on with the shard's `purge`. True once it is complete.
bool space_purge(struct space *space, struct shard *shard, double deadline);

// Puts a work item's results in the state, and the writes that the engine had not seen back on top.
void space_take_results(struct space *space, struct step_results *results, const struct engine_queue *unseen);
