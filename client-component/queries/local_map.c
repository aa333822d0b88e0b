#include "client-component/queries/local_map.h"

#include "client-component/link.h"
#include "client-component/omp/server.h"
#include "client-component/settings.h"
#include "common/system.h"
#include "common/text.h"
#include "map/guard.h"

#define GUARD_SECONDS 0.25      // The longest that a writer of the file is kept waiting.
#define UNGUARDED_SECONDS 0.001 // How long a file whose writers do not wait is taken to be unchanged.

static struct {
    struct map *map;
    struct map_removals *removals;
    bool given_up, listed, has_peers;
    enum map_guard guard;
    double checked_at;
} local;

static void check_file(double now) {
    local.checked_at = now;
    local.guard = map_guard_check(local.map);
    if (local.guard != MAP_COPIED && local.guard != MAP_SPOILED)
        return;
    local.given_up |= local.guard == MAP_SPOILED;
    server_log(SERVER_LOG_WARNING, "the map's file is being written over, so %s until the daemon restarts",
               local.given_up ? "every ray will ask the daemon" : "the old map stays in use");
}

// Whether the map may be read now.
static bool is_usable(void) {
    if (local_map() && local.guard == MAP_UNGUARDED) {
        double now = system_now();
        if (now - local.checked_at > UNGUARDED_SECONDS)
            check_file(now);
    }
    return local_map();
}

static void open_map(const struct welcome *welcome) {
    struct error error;
    local.map = map_open(welcome->map_path, &error);
    if (local.map && map_info(local.map)->checksum != welcome->map_checksum)
        error_set(&error, "%s is another map", welcome->map_path);
    else if (local.map && !(local.removals = map_removals_create(local.map)))
        error_set(&error, "out of memory");
    if (local.removals) {
        local.guard = map_guard_start(local.map);
        return;
    }
    char cause[512];
    server_log(SERVER_LOG_INFO, "every ray will ask the daemon, whose map cannot be used here: %s",
               text_escape(cause, sizeof cause, error.text));
    local_map_stop();
}

bool local_map_connected(const struct welcome *welcome) {
    bool same = is_usable() && map_info(local.map)->checksum == welcome->map_checksum;
    if (!same) {
        local_map_stop();
        if (welcome->map_checksum && welcome->map_path[0])
            open_map(welcome);
    }
    // A private space holds only what this shard put there. A named one may hold anything.
    local.has_peers = settings()->space[0];
    local.listed = !local.has_peers;
    return !same;
}

void local_map_frame(const struct frame *frame) {
    local.listed |= frame->listed;
    if (frame->shards.count)
        local.has_peers = frame->shards.count > 1;
}

void local_map_tick(double now) {
    if (local.map && local.guard == MAP_GUARDED && now - local.checked_at > GUARD_SECONDS)
        check_file(now);
}

void local_map_stop(void) {
    if (local.removals)
        map_removals_destroy(local.removals);
    if (local.map)
        map_close(local.map);
    local.map = NULL;
    local.removals = NULL;
    local.given_up = false;
}

void local_map_give_up(void) {
    local.given_up = true;
}

const struct map *local_map(void) {
    return local.given_up ? NULL : local.map;
}

struct map_removals *local_removals(void) {
    return is_usable() ? local.removals : NULL;
}

struct map_filter local_filter(int32_t world, int32_t interior) {
    return (struct map_filter){world, interior, local.removals};
}

const struct map *local_map_if_current(void) {
    return local.listed && link_is_up() && is_usable() ? local.map : NULL;
}

bool space_has_peers(void) {
    return local.has_peers;
}
