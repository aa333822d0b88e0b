// What this folder needs from above: its settings, a clock, and the mirror.
#pragma once

#include "protocol/records.h"

struct follow_setup {
    int max_updates;
    double draw_distance;

    // Seconds on a clock that never runs backwards.
    double (*now)(void);
    // The mirror's body, or NULL. `id` is what this server's scripts call it.
    const struct body *(*body_by_handle)(uint64_t handle);
    const struct body *(*body_by_id)(int id);
    // Writes to the mirror and the batch, as a setter native does.
    void (*write)(const struct command *command);
};
