// Players, NPCs, vehicles and actors, in the units and the conventions of the rest of a3d.
#include "client-component/omp/binding.h"

enum { SCAN_TURNS = 16 };

static struct id_list {
    uint16_t ids[SERVER_MAX_VEHICLES];
    size_t count;
    bool current;
} lists[SERVER_ACTOR + 1];

static capi_handle find(enum server_entity_kind kind, int id) {
    if (!binding_running)
        return NULL;
    return (kind == SERVER_PLAYER    ? capi.Player_FromID
            : kind == SERVER_VEHICLE ? capi.Vehicle_FromID
                                     : capi.Actor_FromID)(id);
}

static int id_limit(enum server_entity_kind kind) {
    if (kind != SERVER_PLAYER)
        return kind == SERVER_VEHICLE ? SERVER_MAX_VEHICLES : SERVER_MAX_ACTORS;
    // Whoever joined under a higher setting keeps their id.
    static int highest;
    int max_players = SERVER_MAX_PLAYERS;
    server_config_int("max_players", &max_players);
    if (max_players > highest)
        highest = max_players < SERVER_MAX_PLAYERS ? max_players : SERVER_MAX_PLAYERS;
    return highest;
}

void entities_changed(enum server_entity_kind kind) {
    lists[kind].current = false;
}

size_t server_entity_ids(enum server_entity_kind kind, const uint16_t **ids) {
    struct id_list *list = &lists[kind];
    if (!list->current) {
        list->count = 0;
        for (int id = 0, limit = id_limit(kind); id < limit; id++)
            if (find(kind, id))
                list->ids[list->count++] = (uint16_t)id;
        // Nothing announces a player before scripts hear of them, so players are scanned every time.
        list->current = kind != SERVER_PLAYER;
    }
    *ids = list->ids;
    return binding_running ? list->count : 0;
}

size_t server_entity_ids_cheaply(enum server_entity_kind kind, const uint16_t **ids) {
    static bool present[SERVER_MAX_PLAYERS];
    static int turn, limit;
    if (kind != SERVER_PLAYER)
        return server_entity_ids(kind, ids);
    if (turn == 0)
        limit = id_limit(kind);
    // Clients take the lowest free id, and NPCs the highest. The others are tried in turns.
    for (int id = 0; id < limit && (present[id] || find(kind, id)); id++)
        present[id] = true;
    for (int id = limit - 1; id >= 0 && (present[id] || find(kind, id)); id--)
        present[id] = true;
    turn = (turn + 1) % SCAN_TURNS;
    struct id_list *list = &lists[kind];
    list->count = 0;
    for (int id = 0; id < limit; id++) {
        if (present[id] || id % SCAN_TURNS == turn)
            present[id] = find(kind, id) != NULL;
        if (present[id])
            list->ids[list->count++] = (uint16_t)id;
    }
    *ids = list->ids;
    return list->count;
}

static quat canonical(quat q) {
    q = quat_normalize(q);
    return q.w < 0 ? quat_make(-q.x, -q.y, -q.z, -q.w) : q;
}

// The server's quaternions are the conjugate of the textbook's.
static quat read_rotation(bool (*get)(capi_handle, float *w, CAPI_VECTOR), capi_handle entity) {
    float w = 1, x = 0, y = 0, z = 0;
    get(entity, &w, &x, &y, &z);
    return quat_make(-x, -y, -z, w);
}

// Bots that connect as clients report what a client does; only the server's own NPCs differ.
static int velocity_unit(capi_handle player, bool npc) {
    return npc && capi.NPC_FromID(capi.Player_GetID(player)) ? NPC_VELOCITY_UNIT : CLIENT_VELOCITY_UNIT;
}

static enum server_entity_state player_state(capi_handle player) {
    switch (capi.Player_GetState(player)) {
    case NOT_SPAWNED:
    case DEAD:
    case SPECTATING:
        return SERVER_STATE_ABSENT;
    case DRIVING:
        return SERVER_STATE_DRIVER;
    case RIDING:
        return SERVER_STATE_PASSENGER;
    default:
        return SERVER_STATE_PRESENT;
    }
}

static struct server_entity read_player(capi_handle player) {
    quat rotation = read_rotation(capi.Player_GetRotationQuat, player);
    struct server_entity entity = {
        .position = capi_vector(capi.Player_GetPos, player),
        .rotation = quat_make(0, 0, rotation.z, rotation.w),
        .world = capi.Player_GetVirtualWorld(player),
        .interior = capi.Player_GetInterior(player),
        .state = player_state(player),
        .npc = capi.Player_IsNPC(player),
    };
    if (entity.state == SERVER_STATE_PRESENT)
        entity.velocity =
            v3_scale(capi_vector(capi.Player_GetVelocity, player), velocity_unit(player, entity.npc));
    else if (entity.state != SERVER_STATE_ABSENT)
        entity.vehicle = capi.Player_GetVehicleID(player);
    return entity;
}

static struct server_entity read_vehicle(capi_handle vehicle) {
    capi_handle driver = capi.Vehicle_GetDriver(vehicle);
    bool npc = driver && capi.Player_IsNPC(driver);
    return (struct server_entity){
        .position = capi_vector(capi.Vehicle_GetPos, vehicle),
        .rotation = read_rotation(capi.Vehicle_GetRotationQuat, vehicle),
        .velocity = v3_scale(capi_vector(capi.Vehicle_GetVelocity, vehicle), velocity_unit(driver, npc)),
        .world = capi.Vehicle_GetVirtualWorld(vehicle),
        .interior = capi.Vehicle_GetInterior(vehicle),
        .model = capi.Vehicle_GetModel(vehicle),
        .state = capi.Vehicle_IsDead(vehicle) ? SERVER_STATE_ABSENT : SERVER_STATE_PRESENT,
        .npc = npc,
        .driven = driver,
    };
}

static struct server_entity read_actor(capi_handle actor) {
    double half_turn = capi.Actor_GetFacingAngle(actor) * RADIANS_PER_DEGREE / 2;
    return (struct server_entity){
        .position = capi_vector(capi.Actor_GetPos, actor),
        .rotation = quat_make(0, 0, sin(half_turn), cos(half_turn)),
        .world = capi.Actor_GetVirtualWorld(actor),
        .interior = -1,
        .state = SERVER_STATE_PRESENT,
    };
}

bool server_entity_get(enum server_entity_kind kind, int id, struct server_entity *entity) {
    capi_handle handle = find(kind, id);
    if (!handle)
        return false;
    struct server_entity read = kind == SERVER_PLAYER    ? read_player(handle)
                                : kind == SERVER_VEHICLE ? read_vehicle(handle)
                                                         : read_actor(handle);
    if (!v3_finite(read.position) || !v3_finite(read.velocity) ||
        !isfinite(quat_dot(read.rotation, read.rotation)))
        return false;
    read.rotation = canonical(read.rotation);
    *entity = read;
    return true;
}

bool server_entity_position(enum server_entity_kind kind, int id, vec3 *position) {
    capi_handle handle = find(kind, id);
    if (!handle)
        return false;
    vec3 read = capi_vector(kind == SERVER_PLAYER    ? capi.Player_GetPos
                            : kind == SERVER_VEHICLE ? capi.Vehicle_GetPos
                                                     : capi.Actor_GetPos,
                            handle);
    if (!v3_finite(read))
        return false;
    *position = read;
    return true;
}

bool server_vehicle_model_info(int model, enum server_vehicle_info info, vec3 *value) {
    float x = 0, y = 0, z = 0;
    if (!binding_running || !capi.Vehicle_GetModelInfo(model, (int)info, &x, &y, &z) ||
        (x == 0 && y == 0 && z == 0))
        return false;
    *value = v3(x, y, z);
    return true;
}

bool server_player_camera(int player_id, struct server_camera *camera) {
    capi_handle player = find(SERVER_PLAYER, player_id);
    if (!player)
        return false;
    struct server_camera read = {
        .position = capi_vector(capi.Player_GetCameraPos, player),
        .front = capi_vector(capi.Player_GetCameraFrontVector, player),
        .zoom = capi.Player_GetCameraZoom(player),
        .aspect_ratio = capi.Player_GetCameraAspectRatio(player),
    };
    if (!v3_finite(read.position) || !v3_finite(read.front) || !isfinite(read.zoom + read.aspect_ratio) ||
        v3_length2(read.front) < 1e-6)
        return false;
    read.front = v3_normalize(read.front);
    *camera = read;
    return true;
}
