// Reading the settings, the map and models.json again while the daemon runs. The files are read on a worker.
// Either both the map and the models are taken, or neither.
#pragma once

#include "daemon/space/space.h"

enum { RELOAD_ASKERS_LIMIT = 64 }; // Peers that wait for one reload. Past it, a request is refused.

struct reload_asker {
    struct request request;
    bool waits; // For the answer. Otherwise it has had one, and gets a notice.
};
typedef ARRAY(struct reload_asker) reload_askers;

// Set the first three members, and leave the rest zero. With no `read_settings`, requests are refused.
struct reloader {
    struct space_set *spaces;
    void *context;
    bool (*read_settings)(void *context, struct error *error); // Into `spaces->settings`.

    struct reloading *running;
    bool wanted;        // Another, since that began.
    reload_askers next; // Who wait for that one.
};

void reload_start(struct reloader *reloader);
void reload_serve(struct reloader *reloader, const struct request *request);
