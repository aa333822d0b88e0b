#include "client-component/omp/attachments.h"

#include "client-component/omp/binding.h"

// By kind and id. Players are counted in players.c.
static uint32_t destructions[SERVER_ACTOR + 1][SERVER_MAX_VEHICLES];

static bool is_counted(int id) {
    return id >= 0 && id < SERVER_MAX_VEHICLES;
}

void attachments_on_destroyed(enum server_entity_kind kind, capi_handle entity) {
    int id = binding_running ? (kind == SERVER_VEHICLE ? capi.Vehicle_GetID : capi.Actor_GetID)(entity) : -1;
    if (is_counted(id))
        destructions[kind][id]++;
}

struct server_entity_ref server_entity_ref(enum server_entity_kind kind, int id) {
    uint32_t serial = kind == SERVER_PLAYER ? server_player_with_id(id).serial
                      : is_counted(id)      ? destructions[kind][id]
                                            : 0;
    return (struct server_entity_ref){kind, id, serial};
}

static bool is_current(struct server_entity_ref ref) {
    return server_entity_ref(ref.kind, ref.id).serial == ref.serial;
}

bool server_entity_follow(struct server_entity_ref ref, struct server_entity *entity) {
    return is_current(ref) && server_entity_get(ref.kind, ref.id, entity);
}

// To attach to no carrier is to detach.
static capi_handle find_carrier(const struct server_attachment *attachment) {
    if (!attachment || !is_current(attachment->carrier))
        return NULL;
    return (attachment->carrier.kind == SERVER_PLAYER ? capi.Player_FromID
                                                      : capi.Vehicle_FromID)(attachment->carrier.id);
}

void server_object_attach(int id, const struct server_attachment *attachment) {
    capi_handle object = objects_find(id);
    struct server_attachment at = attachment ? *attachment : (struct server_attachment){0};
    if (object)
        (at.carrier.kind == SERVER_PLAYER ? capi.Object_AttachToPlayer : capi.Object_AttachToVehicle)(
            object, find_carrier(attachment), at.offset.x, at.offset.y, at.offset.z, at.angles.x, at.angles.y,
            at.angles.z);
}

void server_player_object_attach(struct server_player player, int id, bool stop,
                                 const struct server_attachment *attachment) {
    capi_handle owner = players_find(player), object = owner ? capi.PlayerObject_FromID(owner, id) : NULL;
    if (object && stop) {
        capi.PlayerObject_Stop(owner, object);
        server_player_object_attach(player, id, false, attachment);
        return;
    }
    struct server_attachment at = attachment ? *attachment : (struct server_attachment){0};
    if (object)
        (at.carrier.kind == SERVER_PLAYER ? capi.PlayerObject_AttachToPlayer
                                          : capi.PlayerObject_AttachToVehicle)(
            owner, object, find_carrier(attachment), at.offset.x, at.offset.y, at.offset.z, at.angles.x,
            at.angles.y, at.angles.z);
}

bool server_object_is_attached(int id) {
    enum { NOTHING = 65535 };
    capi_handle object = objects_find(id);
    int vehicle = NOTHING, parent = NOTHING, player = NOTHING;
    return object && capi.Object_GetAttachedData(object, &vehicle, &parent, &player) &&
           (vehicle != NOTHING || player != NOTHING);
}
