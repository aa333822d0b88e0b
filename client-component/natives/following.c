// What shows a body to players. These reach bodies through follow_setup, so they run without the mirror too.
#include "client-component/follow/objects.h"
#include "client-component/follow/peds.h"
#include "client-component/follow/player_objects.h"
#include "client-component/follow/reports.h"
#include "client-component/follow/showing.h"
#include "client-component/natives/native.h"

enum { INVALID_PHYSIC_ID = -1, INVALID_PED_ID = 65535, INVALID_STREAMER_ID = 0 };

// The first argument's body, and its follower or NULL.
static struct follower *arg_follower(const struct server_call *call, const struct body **body) {
    *body = followers.setup.body_by_id(arg_int(call, 0));
    return *body ? follower_find((*body)->handle) : NULL;
}

static void track(const struct body *body) {
    if (!body->tracked)
        followers.setup.write(&(struct command){
            .op = COMMAND_SET, .set = {.handle = body->handle, .property = PROPERTY_TRACKED, .value = 1}});
}

// A static gets its follower only now, so that one which shows nothing costs nothing.
static struct follower *follow_static(const struct body *body, int id) {
    if (!body || body->kind != BODY_STATIC)
        return NULL;
    track(body);
    return body->tracked ? follower_add(body, id) : NULL;
}

NATIVE(A3D_GetObjectID, 1, SERVER_NO_OBJECT) {
    const struct body *body;
    struct follower *follower = arg_follower(call, &body);
    // Inside a creation this would start the next, which could ask again without end.
    if (follower && ((follower->wants & WANT_OBJECT) || follower->object_kind == OBJECT_PENDING) &&
        !followers.creating) {
        object_create(follower, body, BUDGET_FORCED);
        follower = arg_follower(call, &body);
    }
    if (!follower || follower->object_kind != OBJECT_GLOBAL)
        return SERVER_NO_OBJECT;
    follower->keeps_id = true;
    return follower->object_id;
}

NATIVE(A3D_SetShowMode, 2, false) {
    const struct body *body;
    struct follower *follower = arg_follower(call, &body);
    cell mode = arg_int(call, 1);
    if (!body || body->kind == BODY_ZONE || mode < SHOW_GLOBAL || mode > SHOW_NONE)
        return false;
    if (body->kind == BODY_STATIC && body_shown_model(body) == -1)
        return false;
    if (!follower && mode == SHOW_NONE)
        return true;
    if (!follower && !(follower = follow_static(body, arg_int(call, 0))))
        return false;
    showing_set_mode(follower, body, (enum show_mode)mode);
    return true;
}

NATIVE(A3D_GetShowMode, 1, SHOW_NONE) {
    const struct body *body;
    const struct follower *follower = arg_follower(call, &body);
    return follower ? (cell)follower->mode : SHOW_NONE;
}

NATIVE(A3D_GetDynamicObjectID, 1, INVALID_STREAMER_ID) {
    const struct body *body;
    const struct follower *follower = arg_follower(call, &body);
    return follower && follower->object_kind == OBJECT_DYNAMIC ? follower->object_id : INVALID_STREAMER_ID;
}

NATIVE(A3D_GetPlayerObjectID, 2, SERVER_NO_OBJECT) {
    const struct body *body = followers.setup.body_by_id(arg_int(call, 0));
    const struct player_object *object = body ? player_object_of_body(arg_int(call, 1), body->handle) : NULL;
    return object ? object->id : SERVER_NO_OBJECT;
}

NATIVE(A3D_GetPlayerObjectPhysic, 2, INVALID_PHYSIC_ID) {
    const struct player_object *object = player_object_with_id(arg_int(call, 0), arg_int(call, 1));
    const struct follower *follower = object ? follower_find(object->handle) : NULL;
    return follower ? follower->id : INVALID_PHYSIC_ID;
}

NATIVE(A3D_GetObjectPhysic, 1, INVALID_PHYSIC_ID) {
    enum object_kind kind = arg_int_or(call, 1, false) ? OBJECT_DYNAMIC : OBJECT_GLOBAL;
    const struct follower *follower = follower_in(&followers.by_object, kind, arg_int(call, 0));
    return follower ? follower->id : INVALID_PHYSIC_ID;
}

NATIVE(A3D_AttachDynamicObject, 2, false) {
    const struct body *body;
    struct follower *follower = arg_follower(call, &body);
    if (!follower && !(follower = follow_static(body, arg_int(call, 0))))
        return false;
    track(body);
    if (followers.setup.takes_dynamic_object) {
        followers.setup.takes_dynamic_object(arg_int(call, 1));
        // That may have destroyed this very body.
        if (!(follower = arg_follower(call, &body)))
            return false;
    }
    object_attach_dynamic(follower, body, arg_int(call, 1), server_script_serial(call->script));
    return true;
}

// The body stays tracked, since another shard may show it. If this one gets no object, it refuses the next
// move.
NATIVE(A3D_DetachDynamicObject, 1, false) {
    const struct body *body;
    struct follower *follower = arg_follower(call, &body);
    if (!follower || follower->object_kind != OBJECT_DYNAMIC)
        return false;
    object_drop(follower);
    object_request(follower, body);
    report(follower, REPORT_PLACED);
    return true;
}

static cell attach_ped(const struct server_call *call, enum ped_kind kind) {
    const struct body *body;
    struct follower *follower = arg_follower(call, &body);
    if (!follower || body->kind != BODY_CHARACTER)
        return false;
    int id = arg_int(call, 1);
    if (ped_can_follow(kind, id))
        return ped_attach(follower, body, kind, id, arg_int_or(call, 2, true));
    if (follower->ped_kind == kind)
        ped_detach(follower);
    return id < 0 || id == INVALID_PED_ID;
}

NATIVE_ROW(A3D_AttachActor, 2, false, attach_ped(call, PED_ACTOR));
NATIVE_ROW(A3D_AttachNPC, 2, false, attach_ped(call, PED_NPC));

static cell attached_ped(const struct server_call *call, enum ped_kind kind) {
    const struct body *body;
    const struct follower *follower = arg_follower(call, &body);
    return follower && follower->ped_kind == kind ? follower->ped_id : INVALID_PED_ID;
}

NATIVE_ROW(A3D_GetAttachedActor, 1, INVALID_PED_ID, attached_ped(call, PED_ACTOR));
NATIVE_ROW(A3D_GetAttachedNPC, 1, INVALID_PED_ID, attached_ped(call, PED_NPC));
