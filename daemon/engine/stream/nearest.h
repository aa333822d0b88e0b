// Which subjects each viewer has: the nearest, with a margin in favour of those that it has already.
#pragma once

#include "daemon/engine/stream/state.h"

// Picks the viewer's sights again if that is due. True if it will be due later with no further cause.
bool nearest_review(struct stream *stream, const struct audience *audience, struct viewer *viewer);

// Makes a review due for whoever has a fresh subject or could get it, and empties that list.
void nearest_notice_fresh(struct stream *stream);
