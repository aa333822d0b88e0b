// Moves a viewer's mirror to any step of a recording. It uses the stored poses and simulates nothing, so it
// shows what happened whichever build recorded it.
#pragma once

#include "client-debug/viewer/viewer.h"

struct progress {
    uint64_t steps, position; // Position 0 is the snapshot.
    double seconds, rate;
    bool cut_short;
};

// Reads the whole file once. Quits if it is damaged, or if its map is not to be found.
void playback_start(struct viewer *viewer, const char *path, const char *map_path);
void playback_stop(struct viewer *viewer);

void playback_seek(struct viewer *viewer, uint64_t position);
struct progress playback_progress(const struct viewer *viewer);
