// Solves mechanisms together with contacts: each pass of the contact solver takes in one exact solve of each.
#pragma once

#include "daemon/engine/joint/mechanism.h"
#include "daemon/engine/solve/task.h"

struct coupling {
    struct solver_coupling hooks; // For the task.
    struct mechanism *const *mechanisms;
    size_t count;
    struct solver_body *bodies;
};

// Takes mechanisms that have begun, and gives their free bodies' stiffened inertias and spins to `bodies`.
struct coupling coupling_begin(struct mechanism *const *mechanisms, size_t count, struct solver_body *bodies);

// After the solver: takes its velocities back to the mechanisms, ready for mechanism_review.
void coupling_end(const struct coupling *coupling);
