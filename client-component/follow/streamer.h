// The streamer plugin's objects.
#pragma once

#include "client-component/omp/server.h"

// These two run no script.
bool streamer_is_loaded(void);
bool streamer_has_object(int id);

// Through the include's bridge public in the script with that serial. If that script has none, or is gone,
// through the plugin's natives. A speed of 0 ends any move and puts the object there. Runs scripts.
void streamer_move(uint32_t script, int id, vec3 position, double speed, vec3 angles);
