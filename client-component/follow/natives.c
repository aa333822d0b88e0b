#include "client-component/follow/natives.h"

#include "client-component/follow/objects.h"
#include "client-component/follow/peds.h"
#include "client-component/follow/reports.h"

enum { INVALID_PHYSIC_ID = -1, INVALID_PED_ID = 65535 };

// The first argument's body, if it is of a kind that moves by itself.
static const struct body *mobile_body(const struct server_call *call) {
    const struct body *body = followers.setup.body_by_id(call->args[0]);
    return body && (body->kind == BODY_MOVING || body->kind == BODY_CHARACTER) ? body : NULL;
}

static cell get_object_id(const struct server_call *call) {
    const struct body *body = mobile_body(call);
    struct follower *follower = body ? follower_find(body->handle) : NULL;
    if (follower && (follower->wants & WANT_OBJECT)) {
        object_create(follower, body, BUDGET_FORCED);
        report_placed(follower);
    }
    return follower && follower->object_kind == OBJECT_GLOBAL ? follower->object_id : SERVER_NO_OBJECT;
}

static cell get_object_physic(const struct server_call *call) {
    enum object_kind kind = call->count > 1 && call->args[1] ? OBJECT_DYNAMIC : OBJECT_GLOBAL;
    const struct follower *follower = follower_in(&followers.by_object, kind, call->args[0]);
    return follower ? follower->id : INVALID_PHYSIC_ID;
}

static cell attach_dynamic_object(const struct server_call *call) {
    const struct body *body = mobile_body(call);
    struct follower *follower = body ? follower_get(body->handle, call->args[0]) : NULL;
    if (!follower)
        return false;
    if (!body->tracked)
        followers.setup.write(&(struct command){
            .op = COMMAND_SET, .set = {.handle = body->handle, .property = PROPERTY_TRACKED, .value = 1}});
    object_attach_dynamic(follower, body, call->args[1], server_script_serial(call->script));
    return true;
}

// The body stays tracked, since another shard may show it. This shard says that it does not when a move
// comes.
static cell detach_dynamic_object(const struct server_call *call) {
    const struct body *body = mobile_body(call);
    struct follower *follower = body ? follower_find(body->handle) : NULL;
    if (!follower || follower->object_kind != OBJECT_DYNAMIC)
        return false;
    object_drop(follower);
    object_create(follower, body, BUDGET_FORCED);
    report_placed(follower);
    return true;
}

static cell attach_ped(const struct server_call *call, enum ped_kind kind) {
    const struct body *body = mobile_body(call);
    struct follower *follower =
        body && body->kind == BODY_CHARACTER ? follower_get(body->handle, call->args[0]) : NULL;
    if (!follower)
        return false;
    int id = call->args[1];
    if (ped_exists(kind, id))
        return ped_attach(follower, body, kind, id);
    if (follower->ped_kind == kind)
        ped_detach(follower);
    return id < 0 || id == INVALID_PED_ID;
}

static cell attach_actor(const struct server_call *call) {
    return attach_ped(call, PED_ACTOR);
}

static cell attach_npc(const struct server_call *call) {
    return attach_ped(call, PED_NPC);
}

void follow_add_natives(void) {
    static const struct server_native natives[] = {
        {"A3D_GetObjectID", get_object_id, 1, SERVER_NO_OBJECT},
        {"A3D_GetObjectPhysic", get_object_physic, 1, INVALID_PHYSIC_ID},
        {"A3D_AttachDynamicObject", attach_dynamic_object, 2, false},
        {"A3D_DetachDynamicObject", detach_dynamic_object, 1, false},
        {"A3D_AttachActor", attach_actor, 2, false},
        {"A3D_AttachNPC", attach_npc, 2, false},
    };
    server_add_natives(natives, COUNT_OF(natives));
}
