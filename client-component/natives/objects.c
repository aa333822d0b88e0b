// Creating and destroying bodies, and the travels of statics and zones.
#include "client-component/local/models.h"
#include "client-component/natives/native.h"
#include "client-component/settings/settings.h"

// An angle of A3D_MoveObject that keeps its axis.
#define KEEP_ANGLE (-1000.0)

static double default_sync_error(void) {
    return (settings()->has_sync_error ? &settings()->physics : &session_welcome()->settings)->sync_error;
}

static double default_collision_speed(void) {
    return (settings()->has_collision_speed ? &settings()->physics : &session_welcome()->settings)
        ->collision_speed;
}

// The defaults of that kind, with the configured thresholds.
static struct body new_body(enum body_kind kind, struct shape_spec shape, vec3 position) {
    struct body body = body_defaults(kind);
    body.shape = shape;
    body.position = position;
    body.sync_error = default_sync_error();
    body.collision_speed = default_collision_speed();
    return body;
}

// The world and the interior are the arguments from `layers` on. Gives the new id, or NO_BODY_ID.
static cell create_for_script(const struct server_call *call, struct body *body, int layers) {
    body->world = arg_int_or(call, layers, -1);
    body->interior = arg_int_or(call, layers + 1, -1);
    body->script = server_script_id(call->script);
    body->gamemode = server_script_is_gamemode(call->script);
    link_make_room();
    const struct mirror_body *created = mirror_create(body, server_script_serial(call->script));
    return created ? created->id : NO_BODY_ID;
}

// Angles that are not finite give a rotation that command_check() refuses.
static quat arg_rotation(const struct server_call *call, int index) {
    vec3 angles = arg_vec3(call, index);
    return v3_finite(angles) ? quat_from_euler(angles) : quat_make(NAN, 0, 0, 0);
}

// From `index` on come the position, the angles unless it is a sphere, the mass if it moves, and the layers.
// One that moves has its model in the first argument.
static cell create_shape(const struct server_call *call, enum body_kind kind, struct shape_spec shape,
                         int index) {
    struct body body = new_body(kind, shape, arg_vec3(call, index));
    index += 3;
    if (shape.kind != SHAPE_SPHERE) {
        body.rotation = arg_rotation(call, index);
        index += 3;
    }
    if (kind == BODY_MOVING) {
        double mass = arg_float(call, index++);
        if (!isfinite(mass))
            return NO_BODY_ID;
        body.mass = mass > 0 ? mass : body.mass;
        body.model = arg_int(call, 0) < 0 ? -1 : arg_int(call, 0);
    }
    return create_for_script(call, &body, index);
}

#define CREATOR(name, min_args, kind, shape, index) \
    NATIVE_ROW(name, min_args, NO_BODY_ID, create_shape(call, kind, shape, index))

CREATOR(A3D_CreateSphere, 7, BODY_MOVING, sphere_spec(arg_float(call, 1)), 2);
CREATOR(A3D_CreateBox, 12, BODY_MOVING, box_spec(arg_vec3(call, 1)), 4);
CREATOR(A3D_CreateCylinder, 12, BODY_MOVING, cylinder_spec(arg_float(call, 1), arg_float(call, 2)), 3);
CREATOR(A3D_CreateCapsule, 12, BODY_MOVING, capsule_spec(arg_float(call, 1), arg_float(call, 2)), 3);
CREATOR(A3D_CreateStaticBox, 10, BODY_STATIC, box_spec(arg_vec3(call, 0)), 3);
CREATOR(A3D_CreateStaticCylinder, 9, BODY_STATIC, cylinder_spec(arg_float(call, 0), arg_float(call, 1)), 2);
CREATOR(A3D_CreateZone, 10, BODY_ZONE, box_spec(arg_vec3(call, 0)), 3);
CREATOR(A3D_CreateZoneSphere, 5, BODY_ZONE, sphere_spec(arg_float(call, 0)), 1);

NATIVE(A3D_CreateObject, 9, NO_BODY_ID) {
    const struct model_info *info = models_find(arg_int(call, 0), MODEL_WHOLE);
    double mass = arg_float(call, 7);
    if (!info || !info->can_move || !isfinite(mass))
        return NO_BODY_ID;
    struct body body = info->moving;
    body.kind = BODY_MOVING;
    body.awake = true;
    body.model = arg_int(call, 0);
    body.position = arg_vec3(call, 1);
    body.rotation = arg_rotation(call, 4);
    body.mass = mass > 0 ? mass : body.mass;
    body.collision_speed = default_collision_speed();
    // An older daemon does not say whose value it is, so any but its default is the model's too.
    if (!info->has_sync_error && body.sync_error == session_welcome()->settings.sync_error)
        body.sync_error = default_sync_error();
    return create_for_script(call, &body, 8);
}

NATIVE(A3D_CreateStaticObject, 8, NO_BODY_ID) {
    const struct model_info *info = models_find(arg_int(call, 0), MODEL_FIXED);
    if (!info || !info->is_solid)
        return NO_BODY_ID;
    struct body body = new_body(BODY_STATIC, info->exact, arg_vec3(call, 1));
    body.rotation = arg_rotation(call, 4);
    return create_for_script(call, &body, 7);
}

NATIVE(A3D_CreateCharacter, 8, NO_BODY_ID) {
    double width = arg_float(call, 4), height = arg_float(call, 5);
    struct body body = new_body(BODY_CHARACTER, box_spec(v3(width, width, height)), arg_vec3(call, 1));
    body.model = arg_int(call, 0);
    return create_for_script(call, &body, 6);
}

NATIVE(A3D_DestroyObject, 1, false) {
    struct mirror_body *body = body_to_write(call);
    if (body)
        mirror_destroy(body);
    return body != NULL;
}

NATIVE_ROW(A3D_IsValidObject, 1, false, arg_body(call, 0) != NULL);

static quat travel_rotation(quat from, vec3 angles) {
    if (v3_equal(angles, v3_splat(KEEP_ANGLE)))
        return from;
    vec3 kept = quat_to_euler(from);
    return quat_from_euler(v3(angles.x == KEEP_ANGLE ? kept.x : angles.x,
                              angles.y == KEEP_ANGLE ? kept.y : angles.y,
                              angles.z == KEEP_ANGLE ? kept.z : angles.z));
}

NATIVE(A3D_MoveObject, 8, 0) {
    struct mirror_body *body = body_to_write(call);
    vec3 angles = arg_vec3(call, 5);
    if (!body || !v3_finite(angles))
        return 0;
    struct travel travel = {body->body.handle, arg_vec3(call, 1),
                            travel_rotation(body->body.rotation, angles), arg_float(call, 4)};
    if (!mirror_write(body, (struct command){COMMAND_TRAVEL, .travel = travel}))
        return 0;
    // A travel too short to count has already put the body there.
    return (cell)min_of(v3_distance(body->body.position, travel.position) / travel.speed * 1000 + 0.5,
                        INT32_MAX);
}

NATIVE(A3D_StopObject, 1, false) {
    struct mirror_body *body = body_to_write(call);
    if (!body || !body->body.awake ||
        !mirror_write(body, (struct command){COMMAND_HALT, .halt = {body->body.handle}}))
        return false;
    mirror_hold_pose(body);
    return true;
}
