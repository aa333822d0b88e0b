// Notices when a player or a vehicle touches a body whose model the game moves or smashes by itself. On a
// screen the object stops them before the bodies meet, so coming close counts. All zeros is a new one.
#pragma once

#include "common/table.h"
#include "daemon/engine/step/sim.h"
#include "daemon/engine/stream/orders.h"

struct touches {
    struct table loose; // A set of those bodies.
    struct table mover_index;
    ARRAY(uint64_t) movers; // Players and vehicles.
};

void touches_free(struct touches *touches);

// Sees every command.
void touches_apply(struct touches *touches, const struct command *command);

// Appends an ORDER_TOUCHED for EVERY_SHARD about each, again and again while the touch lasts.
void touches_step(const struct touches *touches, const struct sim *sim, const struct sim_output *output,
                  uint64_t step, double rate, order_list *orders);
