// What the natives that make and change bodies share.
#pragma once

#include "client-component/link/link.h"
#include "client-component/natives/arguments.h"

// The body that the first argument names, for a native that writes to it; or NULL.
static inline struct mirror_body *body_to_write(const struct server_call *call) {
    link_make_room();
    return arg_body(call, 0);
}

// Adds the body for the calling script. The world and the interior are the arguments from `layers` on. Gives
// its id, or NO_BODY_ID.
cell create_for_script(const struct server_call *call, struct body *body, int layers);

// The defaults of that kind, with the configured thresholds.
struct body new_body(enum body_kind kind, struct shape_spec shape, vec3 position);
