#include "client-component/local/local_map.h"

#include "client-component/link/link.h"
#include "client-component/link/wire.h"
#include "client-component/omp/server.h"
#include "client-component/settings/settings.h"
#include "common/text.h"

static struct {
    struct map *map;
    struct record_store records;
    enum record_trust trust;
    bool given_up, has_peers;
    bool bodies_behind, records_behind; // As the last frame said.
} local;

static void open_map(const struct welcome *welcome, int descriptor) {
    struct error error;
    local.map = descriptor >= 0 ? map_open_descriptor(descriptor, &error) : NULL;
    const char *source = local.map ? "what it passed" : welcome->map_path;
    if (!local.map && *source)
        local.map = map_open(source, &error);
    if (local.map && map_info(local.map)->checksum != welcome->map_checksum)
        error_set(&error, "%s is another map", source);
    else if (local.map && !record_store_open(&local.records, local.map))
        error_set(&error, "out of memory");
    else if (local.map)
        return;
    char cause[512];
    server_log(SERVER_LOG_INFO, "every ray will ask the daemon, whose map cannot be used here: %s",
               text_escape(cause, sizeof cause, error.text));
    local_map_stop();
}

// A daemon that has started again has a new sealed copy. Keeping the old one would hold the map twice.
static void share_new_copy(int descriptor) {
    struct error error;
    struct map *old = local.map, *copy = map_open_descriptor(descriptor, &error);
    if (copy && map_info(copy)->checksum == map_info(old)->checksum)
        record_store_rebind(&local.records, local.map = copy);
    map_close(local.map == old ? copy : old);
}

bool local_map_connected(const struct welcome *welcome) {
    int descriptor = wire_passed_descriptor();
    bool same = local_map() && map_info(local.map)->checksum == welcome->map_checksum;
    if (same && !welcome->resumed && descriptor >= 0) {
        share_new_copy(descriptor);
    } else if (!same) {
        local_map_stop();
        if (welcome->map_checksum && (descriptor >= 0 || welcome->map_path[0]))
            open_map(welcome, descriptor);
    }
    local.has_peers = settings()->space[0];
    return !same;
}

void local_map_frame(const struct frame *frame) {
    local.bodies_behind = frame->bodies_behind;
    local.records_behind = frame->records_behind;
    if (frame->shards.count)
        local.has_peers = frame->shards.count > 1;
}

void local_map_stop(void) {
    record_store_close(&local.records);
    map_close(local.map);
    local.map = NULL;
    local.given_up = false;
    local.trust = TRUST_NONE;
}

void local_map_give_up(void) {
    local.given_up = true;
}

const struct map *local_map(void) {
    return local.given_up ? NULL : local.map;
}

struct record_store *local_records(void) {
    return local_map() ? &local.records : NULL;
}

struct query_world local_world(void) {
    return (struct query_world){local.map, local.records.removals};
}

enum record_trust local_map_trust(void) {
    return local.trust;
}

void local_map_set_trust(enum record_trust trust) {
    local.trust = trust;
}

const struct map *local_map_if_current(void) {
    return local.trust == TRUST_CURRENT && !local.records_behind && link_is_up() ? local_map() : NULL;
}

const struct map *local_map_as_last_known(void) {
    return local.trust != TRUST_NONE ? local_map() : NULL;
}

const struct map *local_map_in_outage(void) {
    return link_answers() ? NULL : local_map_as_last_known();
}

bool space_has_peers(void) {
    return local.has_peers;
}

bool mirror_is_behind(void) {
    return local.bodies_behind;
}
