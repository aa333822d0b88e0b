// The travels and turns of statics and zones.
#include "client-component/mirror/travels.h"
#include "client-component/natives/native.h"
#include "world/travel.h"

static cell milliseconds(double seconds) {
    return (cell)clamp(seconds * 1000 + 0.5, 0, INT32_MAX);
}

NATIVE(A3D_MoveObject, 8, 0) {
    struct mirror_body *body = body_to_write(call);
    vec3 angles = arg_vec3(call, 5);
    if (!body || !v3_finite(angles))
        return 0;
    quat rotation = travels_target_rotation(body->body.rotation, angles);
    return milliseconds(travels_move(body, arg_vec3(call, 1), rotation, arg_float(call, 4)));
}

NATIVE(A3D_TurnObject, 8, 0) {
    struct mirror_body *body = body_to_write(call);
    vec3 angles = arg_vec3(call, 1);
    if (!body || !v3_finite(angles))
        return 0;
    quat rotation = travels_target_rotation(body->body.rotation, angles);
    return milliseconds(
        travels_turn(body, rotation, arg_float(call, 4) * RADIANS_PER_DEGREE, arg_vec3(call, 5)));
}

NATIVE(A3D_SpinObject, 7, false) {
    struct mirror_body *body = body_to_write(call);
    return body && travels_spin(body, v3_scale(arg_vec3(call, 1), RADIANS_PER_DEGREE), arg_vec3(call, 4)) > 0;
}

NATIVE(A3D_StopObject, 1, false) {
    struct mirror_body *body = body_to_write(call);
    if (!body || !body->body.awake ||
        !mirror_write(body, (struct command){COMMAND_HALT, .halt = {body->body.handle}}))
        return false;
    mirror_hold_pose(body);
    return true;
}

NATIVE(A3D_GetMoveTarget, 7, false) {
    const struct mirror_body *body = arg_body(call, 0);
    if (!body || !kind_traits(body->body.kind)->travels || !body_is_travelling(&body->body) ||
        travel_is_endless(&body->body))
        return false;
    transform target = travel_pose_after(&body->body, INFINITY);
    vec3 angles = quat_to_euler(target.rotation);
    return PUT(call, 1, VECTOR_CELLS(target.position), VECTOR_CELLS(angles));
}
