// Attaching moving objects to players and vehicles. docs/scripting/carrying.md describes it.
#include "client-component/mirror/carrying.h"

#include "client-component/mirror/shards.h"
#include "client-component/natives/native.h"

static cell attach(const struct server_call *call, enum server_entity_kind kind) {
    struct mirror_body *body = body_to_write(call);
    vec3 angles = arg_vec3_or(call, 5, v3_splat(0));
    if (!body || !v3_finite(angles))
        return false;
    transform offset = transform_make(arg_vec3(call, 2), quat_from_euler(angles));
    return carrying_start(body, kind, arg_int(call, 1), &offset);
}

NATIVE_ROW(A3D_AttachToPlayer, 5, false, attach(call, SERVER_PLAYER));
NATIVE_ROW(A3D_AttachToVehicle, 5, false, attach(call, SERVER_VEHICLE));

NATIVE(A3D_FastenToVehicle, 2, false) {
    struct mirror_body *body = body_to_write(call);
    return body && carrying_start(body, SERVER_VEHICLE, arg_int(call, 1), NULL);
}

NATIVE(A3D_Detach, 1, false) {
    struct mirror_body *body = body_to_write(call);
    return body && carrying_end(body);
}

NATIVE(A3D_IsAttached, 1, false) {
    const struct mirror_body *body = arg_body(call, 0);
    return body && body_is_carried(&body->body);
}

NATIVE(A3D_GetCarrier, 3, false) {
    const struct mirror_body *body = arg_body(call, 0);
    if (!body || !body_is_carried(&body->body))
        return false;
    const struct carrier *carrier = &body->body.carrier;
    struct party party = {kind_traits(carrier->kind)->hit_type, handle_make(carrier->shard, 0), carrier->id};
    return PUT(call, 1, (cell)party.type, shards_hit_id(&party));
}
