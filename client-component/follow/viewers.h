// What the daemon is told about players: where they are, what they may cost, and what they have.
#pragma once

#include "client-component/follow/players.h"

// Whether the daemon should get a batch for their sake.
bool viewers_are_due(void);

// Sets `viewers` and `shown`. The rows last until the next call. The daemon must have heard by now which
// bodies are shown nearby.
void viewers_fill_batch(struct batch *batch);

// The daemon knows nothing of them, or may be wrong about what they have.
void viewers_restate_all(void);
void viewers_stop(void);
