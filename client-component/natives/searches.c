// Who is in a ball or a cone.
#include "client-component/natives/query_natives.h"
#include "client-component/natives/search.h"

// Actors show in every interior, so their natives take none.
static int read_layers_and_sight(const struct server_call *call, int index, struct entity_search *search) {
    search->world = arg_int_or(call, index++, -1);
    search->interior = search->kind == SERVER_ACTOR ? -1 : arg_int_or(call, index++, -1);
    search->sight = arg_int_or(call, index++, false);
    return index;
}

static cell search_ball(const struct server_call *call, enum server_entity_kind kind) {
    struct entity_search search = {kind, arg_vec3(call, 0), arg_float(call, 3), .except = -1};
    read_layers_and_sight(call, 6, &search);
    return search_entities(call, 4, &search);
}

struct cone {
    vec3 apex, direction;
    double half_angle; // Radians.
};

static bool cone_holds(const void *region, vec3 point) {
    const struct cone *cone = region;
    vec3 to = v3_sub(point, cone->apex);
    return v3_length2(to) == 0 ||
           atan2(v3_length(v3_cross(cone->direction, to)), v3_dot(cone->direction, to)) <= cone->half_angle;
}

static cell search_cone(const struct server_call *call, enum server_entity_kind kind) {
    struct cone cone = {arg_vec3(call, 0), arg_vec3(call, 3), arg_float(call, 6) * RADIANS_PER_DEGREE};
    struct entity_search search = {kind, cone.apex, arg_float(call, 7), true, .holds = cone_holds, &cone};
    int next = read_layers_and_sight(call, 10, &search);
    search.except = kind == SERVER_PLAYER ? arg_int_or(call, next, -1) : -1;
    if (!(v3_length2(cone.direction) > 0 && search.range > 0))
        return answer_nothing();
    return search_entities(call, 8, &search);
}

static cell players_in_sphere(const struct server_call *call) {
    return search_ball(call, SERVER_PLAYER);
}

static cell vehicles_in_sphere(const struct server_call *call) {
    return search_ball(call, SERVER_VEHICLE);
}

static cell actors_in_sphere(const struct server_call *call) {
    return search_ball(call, SERVER_ACTOR);
}

static cell players_in_cone(const struct server_call *call) {
    return search_cone(call, SERVER_PLAYER);
}

static cell actors_in_cone(const struct server_call *call) {
    return search_cone(call, SERVER_ACTOR);
}

void add_search_natives(void) {
    static const struct server_native natives[] = {
        {"A3D_GetPlayersInSphere", players_in_sphere, 6, 0},
        {"A3D_GetPlayersInCone", players_in_cone, 10, 0},
        {"A3D_GetVehiclesInSphere", vehicles_in_sphere, 6, 0},
        {"A3D_GetActorsInSphere", actors_in_sphere, 6, 0},
        {"A3D_GetActorsInCone", actors_in_cone, 10, 0},
    };
    server_add_natives(natives, COUNT_OF(natives));
}
