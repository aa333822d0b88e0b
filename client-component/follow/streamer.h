// The streamer plugin's objects.
#pragma once

#include "client-component/omp/attachments.h"

// Who can have an object. Where the plugin does not say, or names several worlds, it errs towards everybody.
struct streamer_reach {
    double distance; // Positive, and maybe infinite.
    int world;       // -1 for all.
};

// These four run no script.
struct streamer_reach streamer_reach(int id);
bool streamer_is_loaded(void);
bool streamer_has_object(int id);
int streamer_object_of(int player, int player_object); // -1 if that is none of the plugin's.

// Through the include's bridge public in the script with that serial. If that script has none, or is gone,
// through the plugin's natives. A speed of 0 ends any move and puts the object there. Runs scripts.
void streamer_move(uint32_t script, int id, vec3 position, double speed, vec3 angles);

// Ends any move, and has the plugin attach the object. With NULL, it is loose where it was last put. Runs
// scripts.
void streamer_attach(int id, const struct server_attachment *attachment);
