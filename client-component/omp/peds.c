#include "client-component/omp/peds.h"

#include "client-component/omp/binding.h"

#define FORWARD_AXIS ((uint16_t)-128)
#define USUAL_BLEND 4.1f

// A sync has four bits for an animation's time, and games do not play one that has the highest set.
enum { TIME_NOT_PLAYED = 8 };

struct omp_vector {
    float x, y, z;
};

static capi_handle find_ped(bool npc, int id) {
    return binding_running ? (npc ? capi.NPC_FromID : capi.Actor_FromID)(id) : NULL;
}

bool server_npc_exists(int id) {
    return find_ped(true, id);
}

bool server_ped_set_position(bool npc, int id, vec3 position) {
    capi_handle ped = find_ped(npc, id);
    return ped && (npc ? capi.NPC_SetPos : capi.Actor_SetPos)(ped, position.x, position.y, position.z);
}

bool server_ped_set_heading(bool npc, int id, double heading) {
    capi_handle ped = find_ped(npc, id);
    return ped && (npc ? capi.NPC_SetFacingAngle : capi.Actor_SetFacingAngle)(ped, heading);
}

bool server_ped_get(bool npc, int id, struct server_ped *ped) {
    capi_handle handle = find_ped(npc, id), player = handle && npc ? capi.Player_FromID(id) : NULL;
    if (handle && !npc)
        *ped = (struct server_ped){capi.Actor_GetVirtualWorld(handle), true};
    if (!player)
        return handle && !npc;
    // Not NPC_IsDead, which stays true after NPC_Respawn. The vehicle to enter outlasts a walk that is
    // stopped.
    enum player_state state = capi.Player_GetState(player);
    bool boards =
        capi.NPC_GetVehicle(handle) || (capi.NPC_GetEnteringVehicle(handle) && capi.NPC_IsMoving(handle));
    *ped = (struct server_ped){capi.Player_GetVirtualWorld(player), !boards && state != DRIVING &&
                                                                        state != RIDING && state != DEAD &&
                                                                        state != SPECTATING};
    return true;
}

void server_npc_set_stride(int id, struct server_stride stride) {
    capi_handle npc = find_ped(true, id);
    if (!npc || capi.NPC_IsMoving(npc))
        return;
    uint16_t up_down = 0, left_right = 0, keys = 0;
    capi.NPC_GetKeys(npc, &up_down, &left_right, &keys);
    keys &= (uint16_t) ~(SERVER_KEY_SPRINT | SERVER_KEY_JUMP | SERVER_KEY_WALK);
    capi.NPC_SetKeys(npc, stride.forward ? FORWARD_AXIS : 0, left_right, keys | stride.keys);
    // $CAPI can give an NPC a velocity only by NPC_Move, which also moves and turns it.
    vec3 velocity = v3_scale(stride.velocity, 1.0 / CLIENT_VELOCITY_UNIT);
    struct omp_object *object = npc;
    METHOD_OF(object, NPC_SET_VELOCITY, void, struct omp_vector, bool)
    (object, (struct omp_vector){(float)velocity.x, (float)velocity.y, (float)velocity.z}, false);
}

static int animation_of(capi_handle npc) {
    int index = 0, time;
    float blend;
    bool flag;
    capi.NPC_GetAnimation(npc, &index, &blend, &flag, &flag, &flag, &flag, &time);
    return index;
}

void server_ped_animate(bool npc, int id, const struct server_animation *previous,
                        const struct server_animation *next) {
    capi_handle ped = find_ped(npc, id);
    if (!ped)
        return;
    if (!npc && next)
        capi.Actor_ApplyAnimation(ped, next->name, next->library, USUAL_BLEND, true, true, true, false, 0);
    else if (!npc)
        capi.Actor_ClearAnimations(ped);
    else if (next)
        capi.NPC_SetAnimation(ped, next->index, USUAL_BLEND, true, true, true, false,
                              next->by_keys ? TIME_NOT_PLAYED : 0);
    else if (previous && animation_of(ped) == previous->index)
        capi.NPC_ResetAnimation(ped);
}
