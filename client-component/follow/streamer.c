#include "client-component/follow/streamer.h"

#include "common/array.h"

enum { TYPE_OBJECT = 0 };

bool streamer_is_loaded(void) {
    // An unknown native gives 0, and the plugin's tick rate never is.
    cell unused = 0;
    return server_call_native("Streamer_GetTickRate", &unused, 0, 0) != 0;
}

bool streamer_has_object(int id) {
    cell argument = id;
    return server_call_native("IsValidDynamicObject", &argument, 1, 0) != 0;
}

int streamer_object_of(int player, int player_object) {
    cell args[] = {player, TYPE_OBJECT, player_object};
    cell id = server_call_native("Streamer_GetItemStreamerID", args, COUNT_OF(args), 0);
    return id > 0 ? id : -1;
}

struct streamer_reach streamer_reach(int id) {
    enum { DATA_STREAM_DISTANCE = 43, DATA_WORLD_ID = 48 };
    cell distance[] = {TYPE_OBJECT, id, DATA_STREAM_DISTANCE, 0}, world[] = {TYPE_OBJECT, id, DATA_WORLD_ID};
    server_call_native("Streamer_GetFloatData", distance, COUNT_OF(distance), 0x8);
    bool one_world = server_call_native("Streamer_GetArrayDataLength", world, COUNT_OF(world), 0) == 1;
    // A negative distance makes it static, for everybody.
    return (struct streamer_reach){
        cell_to_float(distance[3]) > 0 ? cell_to_float(distance[3]) : INFINITY,
        one_world ? server_call_native("Streamer_GetIntData", world, COUNT_OF(world), 0) : -1};
}

static void set_vector(const char *native, int id, vec3 value) {
    cell args[] = {id, VECTOR_CELLS(value)};
    server_call_native(native, args, COUNT_OF(args), 0);
}

void streamer_move(uint32_t script, int id, vec3 position, double speed, vec3 angles) {
    cell args[] = {id, VECTOR_CELLS(position), cell_from_float(speed), VECTOR_CELLS(angles)};
    struct server_script *bridge = server_script_find(script);
    if (bridge && server_call_public(bridge, "@A3D_MoveDynamicObject", args, COUNT_OF(args), NULL))
        return;
    if (speed > 0) {
        // Asking makes the plugin bring its own idea of the position up to date, which the move starts from.
        cell position_args[] = {id, 0, 0, 0};
        server_call_native("GetDynamicObjectPos", position_args, COUNT_OF(position_args), 0xe);
        server_call_native("MoveDynamicObject", args, COUNT_OF(args), 0);
    } else {
        server_call_native("StopDynamicObject", args, 1, 0);
        set_vector("SetDynamicObjectPos", id, position);
        set_vector("SetDynamicObjectRot", id, angles);
    }
}

void streamer_attach(int id, const struct server_attachment *attachment) {
    // No vehicle takes it off a player as well.
    enum { INVALID_VEHICLE_ID = 65535 };
    struct server_attachment at =
        attachment ? *attachment : (struct server_attachment){{SERVER_VEHICLE, INVALID_VEHICLE_ID}};
    cell args[] = {id, at.carrier.id, VECTOR_CELLS(at.offset), VECTOR_CELLS(at.angles)};
    if (attachment)
        server_call_native("StopDynamicObject", args, 1, 0);
    server_call_native(at.carrier.kind == SERVER_PLAYER ? "AttachDynamicObjectToPlayer"
                                                        : "AttachDynamicObjectToVehicle",
                       args, COUNT_OF(args), 0);
}
