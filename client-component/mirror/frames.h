// Brings the mirror up to date with a frame. Nothing in a frame is trusted: what cannot be true is skipped.
#pragma once

#include "protocol/records.h"

// Call it after each greeting: the daemon now has to name every body again.
void frames_expect_listing(bool rebuilding);

// Takes the destructions, states and motions, and what `listed` implies. The outbox must have been told of
// the frame's `applied`.
void frames_take_bodies(const struct frame *frame);
