// Creating and destroying bodies, and the travels of statics and zones.
#include "client-component/local/queries.h"
#include "client-component/natives/bodies.h"
#include "client-component/natives/natives.h"
#include "client-component/settings.h"
#include "common/rotation.h"

// An angle of A3D_MoveObject that keeps its axis.
#define KEEP_ANGLE (-1000.0)

static double default_sync_error(void) {
    return (settings()->has_sync_error ? &settings()->physics : &link_welcome()->settings)->sync_error;
}

static double default_collision_speed(void) {
    return (settings()->has_collision_speed ? &settings()->physics : &link_welcome()->settings)
        ->collision_speed;
}

struct body new_body(enum body_kind kind, struct shape_spec shape, vec3 position) {
    struct body body = body_defaults(kind);
    body.shape = shape;
    body.position = position;
    body.sync_error = default_sync_error();
    body.collision_speed = default_collision_speed();
    return body;
}

cell create_for_script(const struct server_call *call, struct body *body, int layers) {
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

// A body whose position and angles are the six arguments from `index` on.
static struct body placed_body(const struct server_call *call, enum body_kind kind, struct shape_spec shape,
                               int index) {
    struct body body = new_body(kind, shape, arg_vec3(call, index));
    body.rotation = arg_rotation(call, index + 3);
    return body;
}

// The first argument is the model, and the one at `index` the mass, which the world and the interior follow.
static cell create_moving(const struct server_call *call, struct body *body, int index) {
    double mass = arg_float(call, index);
    if (!isfinite(mass))
        return NO_BODY_ID;
    if (mass > 0)
        body->mass = mass;
    body->model = arg_int(call, 0) < 0 ? -1 : arg_int(call, 0);
    return create_for_script(call, body, index + 1);
}

static cell create_object(const struct server_call *call) {
    const struct model_info *info = queries_model(arg_int(call, 0));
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
    // The daemon gives its own default to a model that has no sync error in models.json.
    if (body.sync_error == link_welcome()->settings.sync_error)
        body.sync_error = default_sync_error();
    return create_for_script(call, &body, 8);
}

static cell create_sphere(const struct server_call *call) {
    struct body body = new_body(BODY_MOVING, sphere_spec(arg_float(call, 1)), arg_vec3(call, 2));
    return create_moving(call, &body, 5);
}

static cell create_box(const struct server_call *call) {
    struct body body = placed_body(call, BODY_MOVING, box_spec(arg_vec3(call, 1)), 4);
    return create_moving(call, &body, 10);
}

static cell create_cylinder(const struct server_call *call) {
    struct body body =
        placed_body(call, BODY_MOVING, cylinder_spec(arg_float(call, 1), arg_float(call, 2)), 3);
    return create_moving(call, &body, 9);
}

static cell create_capsule(const struct server_call *call) {
    struct body body =
        placed_body(call, BODY_MOVING, capsule_spec(arg_float(call, 1), arg_float(call, 2)), 3);
    return create_moving(call, &body, 9);
}

static cell create_static_object(const struct server_call *call) {
    const struct model_info *info = queries_fixed_model(arg_int(call, 0));
    if (!info || !info->is_solid)
        return NO_BODY_ID;
    struct body body = placed_body(call, BODY_STATIC, info->exact, 1);
    return create_for_script(call, &body, 7);
}

static cell create_static_box(const struct server_call *call) {
    struct body body = placed_body(call, BODY_STATIC, box_spec(arg_vec3(call, 0)), 3);
    return create_for_script(call, &body, 9);
}

static cell create_static_cylinder(const struct server_call *call) {
    struct body body =
        placed_body(call, BODY_STATIC, cylinder_spec(arg_float(call, 0), arg_float(call, 1)), 2);
    return create_for_script(call, &body, 8);
}

static cell create_zone(const struct server_call *call) {
    struct body body = placed_body(call, BODY_ZONE, box_spec(arg_vec3(call, 0)), 3);
    return create_for_script(call, &body, 9);
}

static cell create_zone_sphere(const struct server_call *call) {
    struct body body = new_body(BODY_ZONE, sphere_spec(arg_float(call, 0)), arg_vec3(call, 1));
    return create_for_script(call, &body, 4);
}

static cell destroy_object(const struct server_call *call) {
    struct mirror_body *body = body_to_write(call);
    if (body)
        mirror_destroy(body);
    return body != NULL;
}

static cell is_valid_object(const struct server_call *call) {
    return arg_body(call, 0) != NULL;
}

static quat travel_rotation(quat from, vec3 angles) {
    if (v3_equal(angles, v3_splat(KEEP_ANGLE)))
        return from;
    vec3 kept = quat_to_euler(from);
    return quat_from_euler(v3(angles.x == KEEP_ANGLE ? kept.x : angles.x,
                              angles.y == KEEP_ANGLE ? kept.y : angles.y,
                              angles.z == KEEP_ANGLE ? kept.z : angles.z));
}

static cell move_object(const struct server_call *call) {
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

static cell stop_object(const struct server_call *call) {
    struct mirror_body *body = body_to_write(call);
    if (!body || !body->body.awake ||
        !mirror_write(body, (struct command){COMMAND_HALT, .halt = {body->body.handle}}))
        return false;
    // The daemon is a little ahead of the mirror, and "in place" is where the script saw it.
    struct rotation_write rotation = {body->body.handle, body->body.rotation};
    mirror_set_vector(body, PROPERTY_POSITION, body->body.position);
    mirror_write(body, (struct command){COMMAND_SET_ROTATION, .set_rotation = rotation});
    return true;
}

void add_object_natives(void) {
    static const struct server_native natives[] = {
        {"A3D_CreateObject", create_object, 9, NO_BODY_ID},
        {"A3D_CreateSphere", create_sphere, 7, NO_BODY_ID},
        {"A3D_CreateBox", create_box, 12, NO_BODY_ID},
        {"A3D_CreateCylinder", create_cylinder, 12, NO_BODY_ID},
        {"A3D_CreateCapsule", create_capsule, 12, NO_BODY_ID},
        {"A3D_CreateStaticObject", create_static_object, 8, NO_BODY_ID},
        {"A3D_CreateStaticBox", create_static_box, 10, NO_BODY_ID},
        {"A3D_CreateStaticCylinder", create_static_cylinder, 9, NO_BODY_ID},
        {"A3D_CreateZone", create_zone, 10, NO_BODY_ID},
        {"A3D_CreateZoneSphere", create_zone_sphere, 5, NO_BODY_ID},
        {"A3D_DestroyObject", destroy_object, 1, false},
        {"A3D_IsValidObject", is_valid_object, 1, false},
        {"A3D_MoveObject", move_object, 8, 0},
        {"A3D_StopObject", stop_object, 1, false},
    };
    server_add_natives(natives, COUNT_OF(natives));
}
