// Places in the map, and water.
#include "client-component/local/local_map.h"
#include "client-component/natives/native.h"
#include "common/random.h"
#include "common/system.h"

static bool measure_locally(const struct map *map, enum method method, const struct point_query *query,
                            double *value) {
    struct query_world world = local_world();
    struct map_filter filter =
        query_map_filter(&world, &(struct query_filter){query->world, query->interior});
    if (method == METHOD_INSIDE_MAP)
        return map_point_inside(map, filter, query->point, value);
    if (method == METHOD_IN_WATER)
        return map_point_in_water(map, filter, query->point, value);
    return map_water_level(map, query->point.x, query->point.y, value);
}

// No body changes the answer to these, so the local map can always give it.
static cell measure_and_store(const struct server_call *call, int index, enum method method,
                              struct point_query query) {
    struct measure answer;
    link_set_query_failed(false);
    if (!v3_finite(query.point))
        return false;
    const struct map *map = local_map_if_current();
    if (!map && !link_call(method, &query, &answer) && !(map = local_map_in_outage()))
        return false;
    if (map) {
        link_set_query_failed(false);
        answer.found = measure_locally(map, method, &query, &answer.value);
    }
    return answer.found && put_float(call, index, answer.value);
}

NATIVE(A3D_IsPointInsideMap, 4, false) {
    return measure_and_store(
        call, 3, METHOD_INSIDE_MAP,
        (struct point_query){arg_vec3(call, 0), arg_int_or(call, 4, -1), arg_int_or(call, 5, -1)});
}

// Open sea lies beyond all the water of a map that has any.
static bool map_may_have_water(void) {
    struct measure sea;
    if (local_map())
        return map_info(local_map())->water_count > 0;
    return !link_call(METHOD_WATER_LEVEL, &(struct point_query){v3_splat(NUMBER_LIMIT), -1, -1}, &sea) ||
           sea.found;
}

// Says so, once for each map, if every answer about water must be "no".
static cell measure_water(const struct server_call *call, int index, enum method method,
                          struct point_query query) {
    static struct {
        bool any;
        uint64_t checksum;
    } checked;
    cell wet = measure_and_store(call, index, method, query);
    uint64_t checksum = session_welcome()->map_checksum;
    if (wet || !link_answers() || link_query_failed() || (checked.any && checked.checksum == checksum))
        return wet;
    checked.any = true;
    checked.checksum = checksum;
    if (!map_may_have_water())
        server_log(SERVER_LOG_WARNING,
                   "a script asks about water, and %s; to add it, run: a3dctl map build -o "
                   "scriptfiles/3dandreas/world.db YOUR_MAP \"GTA San Andreas/data/water.dat\"",
                   checksum ? "the map has none, as a .cadb never has" : "there is no map");
    link_set_query_failed(false);
    return false;
}

NATIVE(A3D_GetWaterLevel, 3, false) {
    return measure_water(call, 2, METHOD_WATER_LEVEL,
                         (struct point_query){v3(arg_float(call, 0), arg_float(call, 1), 0), -1, -1});
}

NATIVE(A3D_IsPointInWater, 4, false) {
    return measure_water(call, 3, METHOD_IN_WATER,
                         (struct point_query){arg_vec3(call, 0), arg_int_or(call, 4, -1), -1});
}

NATIVE(A3D_FindRandomPoint, 7, false) {
    static struct random random;
    if (!random.state)
        random.state = mirror_identity() ^ (uint64_t)(system_now() * 1e6);
    struct spot_query query = {arg_vec3(call, 0),          arg_float(call, 3),      arg_float_or(call, 7, 5),
                               arg_float_or(call, 8, 0.5), arg_int_or(call, 9, -1), arg_int_or(call, 10, -1),
                               random_next(&random)};
    if (!v3_finite(query.centre) || !v3_finite(v3(query.radius, query.height, query.clearance)) ||
        query.radius < 0 || query.height <= 0 || query.clearance < 0)
        return answer_nothing();
    struct hit ground;
    return link_call(METHOD_FIND_SPOT, &query, &ground) && ground.found && put_vec3(call, 4, ground.point);
}
