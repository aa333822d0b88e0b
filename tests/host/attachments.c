// The game's attachment of objects to players and vehicles.
#include "tests/host/internal.h"

#define OFFSET_AND_ANGLES float x, float y, float z, float rx, float ry, float rz

// The server sends the object again, or for a global object on a player an RPC of its own.
static bool attach(struct object *object, const struct host_entity *carrier, bool vehicle, vec3 offset,
                   vec3 angles) {
    struct host_object *shown = &object->shown;
    shown->attachment = carrier ? (struct host_attachment){true, vehicle, carrier->id, offset, angles}
                                : (struct host_attachment){0};
    object_created(capi_host(), object, false);
    return true;
}

CAPI(bool, Object_AttachToPlayer, struct object *object, const struct host_entity *carrier,
     OFFSET_AND_ANGLES) {
    return attach(object, carrier, false, v3(x, y, z), v3(rx, ry, rz));
}

CAPI(bool, Object_AttachToVehicle, struct object *object, const struct host_entity *carrier,
     OFFSET_AND_ANGLES) {
    return attach(object, carrier, true, v3(x, y, z), v3(rx, ry, rz));
}

CAPI(bool, PlayerObject_AttachToPlayer, UNUSED const struct host_entity *owner, struct object *object,
     const struct host_entity *carrier, OFFSET_AND_ANGLES) {
    return attach(object, carrier, false, v3(x, y, z), v3(rx, ry, rz));
}

CAPI(bool, PlayerObject_AttachToVehicle, UNUSED const struct host_entity *owner, struct object *object,
     const struct host_entity *carrier, OFFSET_AND_ANGLES) {
    return attach(object, carrier, true, v3(x, y, z), v3(rx, ry, rz));
}

CAPI(bool, Object_GetAttachedData, const struct object *object, int *vehicle, int *parent, int *player) {
    const struct host_attachment *attachment = &object->shown.attachment;
    *vehicle = attachment->attached && attachment->to_vehicle ? attachment->id : NO_OBJECT;
    *player = attachment->attached && !attachment->to_vehicle ? attachment->id : NO_OBJECT;
    *parent = NO_OBJECT;
    return true;
}

CAPI(int, Actor_GetID, const struct host_entity *actor) {
    return actor->id;
}

CAPI(int, Vehicle_GetID, const struct host_entity *vehicle) {
    return vehicle->id;
}

void host_respawn_player(struct host *host, const struct host_entity *player) {
    for (int id = 0; id < MAX_OBJECTS; id++) {
        struct host_attachment *attachment = host->objects[id] ? &host->objects[id]->shown.attachment : NULL;
        if (attachment && !attachment->to_vehicle && attachment->id == player->id)
            attachment->attached = false;
    }
}
