// The building removals that this server's scripts make.
#include "world/buildings.h"
#include "client-component/local/local_map.h"
#include "client-component/local/records.h"
#include "client-component/local/solids.h"
#include "client-component/natives/native.h"
#include "common/random.h"

// Returns how many placements went or came back. The change is kept even if the daemon is away, when the
// count may be unknown and is then 0.
static cell change_buildings(const struct server_call *call, enum building_action action) {
    uint32_t script = server_script_serial(call->script);
    struct building_change change = {action,
                                     handle_make(mirror_identity(), script),
                                     .model = arg_int(call, 0),
                                     .centre = arg_vec3(call, 1),
                                     .radius = arg_float(call, 4),
                                     .world = arg_int_or(call, 5, -1),
                                     .interior = arg_int_or(call, 6, -1)};
    link_set_query_failed(false);
    if (!v3_finite(change.centre) || !isfinite(change.radius) || change.radius < 0)
        return 0;
    // A script's own loop takes no frames, so nothing is acknowledged unless we ask.
    if (records_waiting() >= RECORD_COMMANDS_LIMIT)
        link_call(METHOD_PING, NULL, NULL);

    struct tally tally = {0};
    link_set_query_failed(false);
    const struct map *map = local_map_as_last_known();
    if (map)
        tally.count = buildings_count(map, local_world().removals, &change, &(uint32_t){0});
    else if (!link_call(METHOD_COUNT_BUILDINGS, &change, &tally))
        tally.count = 0;

    struct command release = {COMMAND_BUILDING, .building = {BUILDING_RELEASE, change.owner}};
    if (records_waiting() < RECORD_COMMANDS_LIMIT && records_release_with(script, release) &&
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

NATIVE_ROW(A3D_RemoveBuilding, 5, 0, change_buildings(call, BUILDING_REMOVE));
NATIVE_ROW(A3D_RestoreBuilding, 5, 0, change_buildings(call, BUILDING_RESTORE));

// Scripts repeat all their removals for each player who connects.
NATIVE(A3D_SolidRemoveBuilding, 5, 0) {
    // Another map may have buildings that this one lacked.
    uint64_t key = mix_bits(server_script_serial(call->script) ^ session_welcome()->map_checksum);
    for (int i = 0; i < 5; i++)
        key = mix_bits(key + (uint32_t)arg_int(call, i));
    if (solids_removal_is_done(key))
        return 0;
    bool query_failed = link_query_failed();
    cell count = change_buildings(call, BUILDING_REMOVE);
    if (!link_query_failed())
        solids_note_removal(key);
    link_set_query_failed(query_failed);
    return count;
}
