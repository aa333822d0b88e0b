// What this folder needs from above: its settings, a clock, and the mirror.
#pragma once

#include "protocol/records.h"

// The values are those of A3D_SHOW.
enum show_mode { SHOW_GLOBAL, SHOW_NEARBY, SHOW_NONE };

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
    // Calls that public now, in the scripts that get the body's callbacks, with its id first. Runs scripts.
    void (*tell)(uint64_t handle, const char *name, int player, int object);

    enum show_mode show_mode; // Of a new body.
    double stream_distance;
    int player_objects;
    bool show_to_npcs;

    // Told that a body is about to drive that streamer object. May be NULL.
    void (*takes_dynamic_object)(int object_id);
};
