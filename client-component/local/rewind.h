// Rays among the bodies as they were, which the daemon's history answers.
#pragma once

#include "protocol/records.h"

// After each greeting, for each frame, and in each tick.
void rewind_connected(void);
void rewind_frame(const struct frame *frame);
void rewind_tick(double now);
void rewind_stop(void);

// Casts a finite ray that many seconds back, or as far as it can. The first call starts the history. While
// the daemon is away it is cast as ask_ray() would, and `ago` comes back as 0. False if there is no answer.
bool ask_past_ray(const struct ray_query *ray, double ago, struct past_hit *answer);
