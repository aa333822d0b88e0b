// Creating and destroying bodies.
#include "client-component/natives/objects.h"

// From `index` on come the position, the angles unless it is a sphere, the mass if it moves, and the layers.
// One that moves has its model in the first argument.
static cell create_shape(const struct server_call *call, enum body_kind kind, struct shape_spec shape,
                         int index) {
    struct body body = creation_defaults(kind, shape, arg_vec3(call, index));
    index += 3;
    if (shape.kind != SHAPE_SPHERE) {
        body.rotation = arg_rotation(call, index);
        index += 3;
    }
    if (kind == BODY_MOVING) {
        body.mass = arg_mass(call, index++, body.mass);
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

cell create_of_model(const struct server_call *call, enum model_detail detail) {
    struct body body;
    if (!creation_moving(call->name, arg_int(call, 0), detail, &body))
        return NO_BODY_ID;
    body.position = arg_vec3(call, 1);
    body.rotation = arg_rotation(call, 4);
    body.mass = arg_mass(call, 7, body.mass);
    return create_for_script(call, &body, 8);
}

NATIVE_ROW(A3D_CreateObject, 9, NO_BODY_ID, create_of_model(call, MODEL_WHOLE));

NATIVE(A3D_CreateStaticObject, 8, NO_BODY_ID) {
    struct body body;
    if (!creation_static(call->name, arg_int(call, 0), &body))
        return NO_BODY_ID;
    body.position = arg_vec3(call, 1);
    body.rotation = arg_rotation(call, 4);
    return create_for_script(call, &body, 7);
}

NATIVE(A3D_CreateCharacter, 8, NO_BODY_ID) {
    double width = arg_float(call, 4), height = arg_float(call, 5);
    struct body body =
        creation_defaults(BODY_CHARACTER, box_spec(v3(width, width, height)), arg_vec3(call, 1));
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
