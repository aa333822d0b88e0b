// Getting hold of the map that a daemon uses, or that a recording was made on. Close it with map_close.
#pragma once

#include "map/map.h"
#include "protocol/client.h"

#define MAP_COPY_SUFFIX ".map" // After the name of a recording.

// NULL unless the file at the daemon's own path is that map.
struct map *map_of_daemon_here(const struct client *client);

// That, or else a download. NULL with the cause.
struct map *map_of_daemon(struct client *client, struct error *error);

// From `given` if it is not NULL; else from the recorded path, the copy beside the recording, or a server
// folder's usual places. NULL with the cause, which names each file that was tried.
struct map *map_of_recording(const struct recording_start *start, const char *recording, const char *given,
                             struct error *error);
