// What the daemon reads from the owner's files, and all spaces share: the map, its routes and the models. A
// reload makes new assets, and the old ones last until the last space that uses them has gone.
#pragma once

#include "daemon/models/models.h"
#include "daemon/route/router.h"
#include "map/import/load.h"

#include <stdatomic.h>

#define MODELS_DEFAULT_PATH "scriptfiles/3dandreas/models.json"

struct assets {
    struct map *map; // map_empty() if none could be loaded.
    struct router *router;
    struct model_cache *model_cache;
    uint64_t models_checksum; // Of the owner's file; 0 if it cannot be read.
    size_t model_count;       // That it describes.
    atomic_uint holds;
};

// What a load has to say.
struct assets_report {
    bool has_map;
    struct error map_error; // Why not.
    struct map_load_report map;
    ARRAY(char *) model_warnings;
};

// An empty path stands for the default. `no_cache` is that of map_load.
struct asset_paths {
    const char *database, *models, *cache;
    bool no_cache;
};

// Never fails: what cannot be read is left out. It may take seconds, and any thread may call it. The caller
// has the one hold.
struct assets *assets_load(struct asset_paths paths, struct assets_report *report);

// Logs all but `map_error`.
void assets_report_log(const struct assets_report *report, const struct assets *assets,
                       const char *models_path);
void assets_report_free(struct assets_report *report);

// For any thread. Both take NULL.
struct assets *assets_hold(struct assets *assets);
void assets_release(struct assets *assets);
