// The game has physics of its own for some models, and the server never hears what that did. So an object of
// such a model is put right again after anything has touched or shot it.
#pragma once

#include "client-component/follow/followers.h"

void repairs_note_touch(uint64_t handle);

// Once a tick: takes the shots, and queues the repairs that are due.
void repairs_tick(void);
