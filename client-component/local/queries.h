// The natives that ask questions, and what they need to be told by the rest of the component.
// No hook here calls a script or waits for the daemon, but for the two that look up a model.
#pragma once

#include "client-component/mirror/mirror.h"
#include "client-component/omp/server.h"

// Adds the natives. Call it from component_start().
void queries_start(void);
void queries_stop(void);

// Gives up the script's building removals.
void queries_script_unloading(struct server_script *script);

// What a model makes. Its first use waits for the daemon; NULL if that fails. Good until the next call.
const struct model_info *queries_model(int32_t model);

// The same for a caller that needs neither `can_move` nor `moving`.
const struct model_info *queries_fixed_model(int32_t model);

// Every body of the mirror, after each creation, write, pose, state or motion that is not shelved; and as it
// goes.
void queries_body_changed(const struct mirror_body *body);
void queries_body_gone(const struct mirror_body *body);

// After each `welcome`, before any batch is sent or any body is rebuilt. It posts the custom models and,
// unless the session was resumed, submits the building removals again.
void queries_connected(const struct welcome *welcome);

// After the bodies of each frame were applied, and its batches acknowledged.
void queries_frame(const struct frame *frame);
