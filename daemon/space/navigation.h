// Runs a space's navigator and builds its tiles, on the workers and beside the steps. After each tick of the
// characters a job works out their next inputs, which reach the engine as commands before the next tick.
// A space has none of this until a goal or a question needs it. Calls are for the loop thread.
#pragma once

#include "daemon/nav/navigator.h"
#include "daemon/space/space.h"

// Of one space.
enum { TILE_JOBS_LIMIT = 2 };

// Call it once a work item's results are in the state.
void navigation_take_results(struct space *space, const struct step_results *results);

// For a question. False while a job has them; it then leaves a moment for the question before the next.
// Afterwards call navigation_go_on, which orders the tiles that were missed. The state must not be lent.
bool navigation_borrow(struct space *space, struct atlas **atlas, struct navigator **navigator);
void navigation_go_on(struct space *space);

void navigation_close(struct space *space);
