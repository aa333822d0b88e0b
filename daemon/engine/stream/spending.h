// Spends a viewer's allowance on what looks most wrong from where they stand.
#pragma once

#include "daemon/engine/stream/state.h"

// Has the sight wait for its subject's latest move, unless its object is heading there already.
void spending_offer_move(const struct stream *stream, struct viewer_sight *sight);

// Serving one sight takes up to so many orders: a hide, a show and a move.
enum { SERVING_ORDERS = 3 };

bool spending_has_work(const struct viewer *viewer);

// Appends the viewer's orders of this step, `share` at most. True if more wait, and time will bring the
// credit for them.
bool spending_run(struct stream *stream, const struct audience *audience, struct viewer *viewer, size_t share,
                  order_list *orders);
