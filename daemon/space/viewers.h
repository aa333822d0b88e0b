// A shard's players on their way to the engine, and the orders for them on their way back.
#pragma once

#include "daemon/space/space.h"

// A shard with this many orders unsent gets no more until it has taken them all.
enum { ORDERS_WAITING_LIMIT = 1 << 15 };

// After the batch's commands and reports.
void viewers_take_batch(struct shard *shard, const struct batch *batch);

// Its connection has gone, and the next one states everything again.
void viewers_forget(struct shard *shard);

void viewers_deliver_orders(struct space *space, const struct step_results *results);

// How many orders may go in a frame now. They are about bodies that the shard has reported, so they wait only
// for the listing that follows a greeting.
size_t viewers_ready_orders(const struct shard *shard);
void viewers_mark_sent(struct shard *shard, size_t count);
