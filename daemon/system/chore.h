// Long work that must stay on the loop thread, done in slices so that peers are served in between.
#pragma once

#include <stdbool.h>
#include <uv.h>

#define SLICE_SECONDS 0.001

// Works until `deadline`, by system_now(). True once nothing is left.
typedef bool chore_slice(void *context, double deadline);

// Calls `slice` once each time round the loop, starting with the next, until it gives true.
void chore_start(uv_loop_t *loop, chore_slice *slice, void *context);
