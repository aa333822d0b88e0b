// What the natives that create bodies share.
#pragma once

#include "client-component/local/creation.h"
#include "client-component/natives/native.h"

// The world and the interior are the arguments from `layers` on. Gives the new id, or NO_BODY_ID.
static inline cell create_for_script(const struct server_call *call, struct body *body, int layers) {
    body->world = arg_int_or(call, layers, -1);
    body->interior = arg_int_or(call, layers + 1, -1);
    const struct mirror_body *created = creation_add(call->name, body, call->script);
    return created ? created->id : NO_BODY_ID;
}

// 0 or less means the default. One that is not finite is left for command_check() to refuse.
static inline double arg_mass(const struct server_call *call, int index, double fallback) {
    double mass = arg_float(call, index);
    return mass > 0 || !isfinite(mass) ? mass : fallback;
}

static inline quat arg_rotation(const struct server_call *call, int index) {
    return rotation_from_script(arg_vec3(call, index));
}

// For a native with the arguments of A3D_CreateObject.
cell create_of_model(const struct server_call *call, enum model_detail detail);
