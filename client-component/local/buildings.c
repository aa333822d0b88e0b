#include "client-component/local/buildings.h"

#include "client-component/link/link.h"
#include "client-component/local/local_map.h"
#include "client-component/local/records.h"
#include "client-component/mirror/mirror.h"
#include "client-component/omp/server.h"
#include "common/table.h"
#include "world/buildings.h"

static struct table scripts_with_removals;

int32_t buildings_change(struct building_change change, uint32_t script) {
    change.owner = handle_make(mirror_identity(), script);
    link_set_query_failed(false);
    if (!v3_finite(change.centre) || !isfinite(change.radius) || change.radius < 0)
        return 0;
    // A script's own loop takes no frames, so nothing is acknowledged unless we ask.
    if (records_waiting() >= RECORD_COMMANDS_LIMIT)
        link_call(METHOD_PING, NULL, &(struct nothing){});

    struct tally tally = {0};
    const struct map *map = local_map_if_current();
    if (map)
        tally.count = buildings_count(map, local_filter(-1, -1).removals, &change, &(uint32_t){0});
    else if (!link_call(METHOD_COUNT_BUILDINGS, &change, &tally))
        tally.count = 0;

    if (records_waiting() < RECORD_COMMANDS_LIMIT && table_try_set(&scripts_with_removals, script, 1) &&
        records_submit((struct command){COMMAND_BUILDING, .building = change}))
        return (int32_t)tally.count;
    static bool logged;
    if (!logged)
        server_log(SERVER_LOG_WARNING,
                   "a change to buildings is refused: %u wait for the daemon (the limit is %d)",
                   (unsigned)records_waiting(), RECORD_COMMANDS_LIMIT);
    logged = true;
    link_set_query_failed(true);
    return 0;
}

void buildings_release(uint32_t script) {
    struct building_change change = {BUILDING_RELEASE, handle_make(mirror_identity(), script)};
    if (table_remove(&scripts_with_removals, script))
        records_submit((struct command){COMMAND_BUILDING, .building = change});
}

void buildings_stop(void) {
    table_free(&scripts_with_removals);
}
