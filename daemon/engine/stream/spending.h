// Spends a viewer's allowance on what looks most wrong from where they stand.
#pragma once

#include "daemon/engine/stream/state.h"

// Has the sight wait for its subject's latest move, unless its object is heading there already.
void spending_offer_move(const struct stream *stream, struct viewer_sight *sight);

// Appends the viewer's orders of this step. True if more wait, and time will bring the credit for them.
bool spending_run(struct stream *stream, const struct audience *audience, struct viewer *viewer,
                  order_list *orders);
