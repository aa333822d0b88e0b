#include "client-component/omp/gang_zones.h"

#include "common/array.h"

#define AREA_CELLS(area)                                                                         \
    cell_from_float((area).min_x), cell_from_float((area).min_y), cell_from_float((area).max_x), \
        cell_from_float((area).max_y)

int server_gang_zone_show(int player, struct server_rectangle area, uint32_t colour) {
    cell creation[] = {player, AREA_CELLS(area)};
    cell zone = server_call_native("CreatePlayerGangZone", creation, COUNT_OF(creation), 0);
    // A call that fails gives 0, which is also an id; but then this one fails too.
    cell showing[] = {player, zone, (cell)colour};
    return zone >= 0 && server_call_native("PlayerGangZoneShow", showing, COUNT_OF(showing), 0)
               ? zone
               : SERVER_NO_GANG_ZONE;
}

void server_gang_zone_destroy(int player, int zone, struct server_rectangle area) {
    enum { LAST_FOUR = 0x3c };
    cell args[6] = {player, zone};
    const cell ours[] = {player, zone, AREA_CELLS(area)};
    if (server_call_native("PlayerGangZoneGetPos", args, COUNT_OF(args), LAST_FOUR) &&
        memcmp(args, ours, sizeof args) == 0)
        server_call_native("PlayerGangZoneDestroy", args, 2, 0);
}
