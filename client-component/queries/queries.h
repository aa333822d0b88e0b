// The natives that ask questions, and what they need to be told by the rest of the component.
// No hook here calls a script or waits for the daemon, but for queries_model().
#pragma once

#include "client-component/omp/server.h"
#include "protocol/records.h"

// Adds the natives. Call it from component_start().
void queries_start(void);
void queries_stop(void);

// Gives up the script's building removals.
void queries_script_unloading(struct server_script *script);

// What a model makes. Its first use waits for the daemon; NULL if that fails. Good until the next call.
const struct model_info *queries_model(int32_t model);

// Every body that the mirror has, and every player, vehicle and actor of this shard, after each creation,
// write, pose, state or motion. It is copied, at about the cost of a hash look-up.
void queries_body_changed(const struct body *body);
void queries_body_gone(uint64_t handle);

// After each `welcome`, before any batch is sent or any body is rebuilt. It posts the custom models and,
// unless the session was resumed, submits the building removals again.
void queries_connected(const struct welcome *welcome);

// After the bodies of each frame were applied. It reads `applied`, `shards`, `removals` and `listed`.
void queries_frame(const struct frame *frame);
