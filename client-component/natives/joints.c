// Making, changing and reading joints. docs/scripting/joints.md describes them.
#include "client-component/mirror/joints.h"

#include "client-component/local/creation.h"
#include "client-component/mirror/entities.h"
#include "client-component/natives/native.h"
#include "world/checks.h"

// Where a new joint is, in the world.
struct joint_site {
    vec3 point_a, point_b, axis;
    double length; // Of a rope. 0 for the distance between the points.
};

struct joint_ends {
    const struct body *a, *b;
    int vehicle;
};

static bool find_first_end(const struct server_call *call, struct joint_ends *ends, struct error *error) {
    const struct mirror_body *a = body_to_write(call);
    *ends = (struct joint_ends){a ? &a->body : NULL, NULL, NO_VEHICLE};
    if (!a)
        return fail(error, "there is no body %d", (int)arg_int(call, 0));
    return a->body.kind == BODY_MOVING ||
           fail(error, "the first body must be a moving object, and %d is none", a->id);
}

static bool find_ends(const struct server_call *call, struct joint_ends *ends, struct error *error) {
    if (!find_first_end(call, ends, error))
        return false;
    if (arg_int(call, 1) == NO_BODY_ID)
        return true;
    const struct mirror_body *b = arg_body(call, 1);
    if (!b)
        return fail(error, "there is no body %d", (int)arg_int(call, 1));
    ends->b = &b->body;
    return joint_fits(JOINT_BALL, ends->a, ends->b) ||
           fail(error, "the second body must be a moving object or a static, and %d is neither", b->id);
}

static bool find_tow_ends(const struct server_call *call, struct joint_ends *ends, struct error *error) {
    if (!find_first_end(call, ends, error))
        return false;
    ends->vehicle = arg_int(call, 1);
    const struct mirror_body *b = entities_body_now(SERVER_VEHICLE, ends->vehicle);
    ends->b = b ? &b->body : NULL;
    return b || fail(error, "vehicle %d has no body: it does not exist or is wrecked, or a3d.vehicles is off",
                     ends->vehicle);
}

static bool check_site(const struct joint_site *site, struct error *error) {
    return check_position(site->point_a, "a point", error) &&
           check_position(site->point_b, "a point", error) &&
           check_any_vector(site->axis, "the axis", error) &&
           (!v3_equal(site->axis, v3_splat(0)) || fail(error, "the axis is zero"));
}

static cell make(const struct server_call *call, enum joint_kind kind, struct joint_ends ends,
                 struct joint_site site, struct error *error) {
    if (!check_site(&site, error))
        return NO_JOINT_ID;
    struct joint joint = joint_between(kind, ends.a, ends.b, site.point_a, site.point_b, site.axis);
    joint.length = site.length == 0 ? joint.length : site.length;
    joint.script = server_script_id(call->script);
    joint.gamemode = server_script_is_gamemode(call->script);
    return joints_create(joint, server_script_serial(call->script), ends.vehicle, error);
}

static struct joint_site site_of(const struct server_call *call, enum joint_kind kind, const struct body *a) {
    vec3 up = v3(0, 0, 1), centre = body_centre(a);
    switch (kind) {
    case JOINT_BALL: {
        // Its limits are a cone about the line to the body.
        vec3 point = arg_vec3(call, 2), way = v3_sub(centre, point);
        return (struct joint_site){point, point, v3_length(way) >= SIZE_LOWEST ? way : up};
    }
    case JOINT_HINGE:
        return (struct joint_site){arg_vec3(call, 2), arg_vec3(call, 2), arg_vec3_or(call, 5, up)};
    case JOINT_ROPE:
        return (struct joint_site){arg_vec3(call, 2), arg_vec3(call, 5), up, arg_float_or(call, 8, 0)};
    case JOINT_SLIDER:
        return (struct joint_site){centre, centre, arg_vec3_or(call, 2, up)};
    case JOINT_WELD:
        break;
    }
    return (struct joint_site){centre, centre, up};
}

typedef bool end_finder(const struct server_call *call, struct joint_ends *ends, struct error *error);

static cell create(const struct server_call *call, enum joint_kind kind, end_finder *find) {
    struct joint_ends ends;
    struct error error;
    cell id =
        find(call, &ends, &error) ? make(call, kind, ends, site_of(call, kind, ends.a), &error) : NO_JOINT_ID;
    if (id == NO_JOINT_ID)
        creation_failed(call->name, NO_MODEL_ID, "%s", error.text);
    return id;
}

#define CREATOR(name, min_args, kind, find) NATIVE_ROW(name, min_args, NO_JOINT_ID, create(call, kind, find))

CREATOR(A3D_CreateBallJoint, 5, JOINT_BALL, find_ends);
CREATOR(A3D_CreateHinge, 5, JOINT_HINGE, find_ends);
CREATOR(A3D_CreateRope, 8, JOINT_ROPE, find_ends);
CREATOR(A3D_CreateTowRope, 8, JOINT_ROPE, find_tow_ends);
CREATOR(A3D_CreateSlider, 2, JOINT_SLIDER, find_ends);
CREATOR(A3D_CreateWeld, 2, JOINT_WELD, find_ends);

static const struct joint *arg_joint(const struct server_call *call) {
    return joints_by_id(arg_int(call, 0));
}

// What one of a script's units of the joint's position is in ours.
static double unit_of(const struct joint *joint) {
    return joint_traits(joint->kind)->turns ? RADIANS_PER_DEGREE : 1;
}

static double position_of(const struct joint *joint) {
    transform a, b;
    return joints_places(joint, &a, &b) ? joint_position(joint, a, b) : 0;
}

// `values` is in terms of `joint` and `unit`.
#define SETTER(name, min_args, setting, values)                           \
    NATIVE(name, min_args, false) {                                       \
        link_make_room();                                                 \
        const struct joint *joint = arg_joint(call);                      \
        __attribute__((unused)) double unit = joint ? unit_of(joint) : 1; \
        return joint && joints_write(arg_int(call, 0), setting, values);  \
    }                                                                     \
    struct server_native

SETTER(A3D_SetJointLimits, 3, JOINT_SET_LIMITS, v3(arg_float(call, 1) * unit, arg_float(call, 2) * unit, 0));
SETTER(A3D_RemoveJointLimits, 1, JOINT_SET_NO_LIMITS, v3_splat(0));
SETTER(A3D_SetJointMotor, 3, JOINT_SET_MOTOR, v3(arg_float(call, 1) * unit, arg_float(call, 2), 0));
SETTER(A3D_SetJointSpring, 2, JOINT_SET_SPRING,
       v3(arg_float(call, 1), arg_float_or(call, 2, 0), arg_float_or(call, 3, 0) * unit));
SETTER(A3D_SetJointBreakForce, 2, JOINT_SET_BREAK_FORCE, v3(arg_float(call, 1), 0, 0));
SETTER(A3D_SetRopeLength, 2, JOINT_SET_LENGTH,
       v3(arg_float(call, 1) == 0 ? position_of(joint) : arg_float(call, 1), 0, 0));
SETTER(A3D_SetJointCollisions, 2, JOINT_SET_COLLIDE, v3(arg_int(call, 1) != 0, 0, 0));

NATIVE(A3D_DestroyJoint, 1, false) {
    link_make_room();
    return joints_destroy(arg_int(call, 0));
}

// `result` is in terms of `joint`.
#define GETTER(name, min_args, failure, result)      \
    NATIVE(name, min_args, failure) {                \
        const struct joint *joint = arg_joint(call); \
        return joint ? (cell)(result) : (failure);   \
    }                                                \
    struct server_native

static cell in_script_units(const struct joint *joint, double value) {
    return cell_from_float(value / unit_of(joint));
}

static bool has_setting(const struct joint *joint, enum joint_setting setting) {
    return joint_traits(joint->kind)->settings & JOINT_SETTING_BIT(setting);
}

static cell id_of(uint64_t handle) {
    const struct mirror_body *body = mirror_by_handle(handle);
    return body ? body->id : NO_BODY_ID;
}

static bool put_anchors(const struct server_call *call, const struct joint *joint) {
    transform a, b;
    if (!joints_places(joint, &a, &b))
        return false;
    vec3 point_a = transform_point(a, joint->anchor_a), point_b = transform_point(b, joint->anchor_b);
    return PUT(call, 1, VECTOR_CELLS(point_a), VECTOR_CELLS(point_b));
}

GETTER(A3D_IsValidJoint, 1, false, true);
GETTER(A3D_GetJointType, 1, -1, joint->kind);
GETTER(A3D_GetJointObjects, 3, false, PUT(call, 1, id_of(joint->a), id_of(joint->b)));
GETTER(A3D_GetJointAnchors, 7, false, put_anchors(call, joint));
GETTER(A3D_GetJointPosition, 1, 0, in_script_units(joint, position_of(joint)));
GETTER(A3D_GetJointLimits, 3, false,
       joint->limited &&PUT(call, 1, in_script_units(joint, joint->low),
                            in_script_units(joint, joint->high)));
GETTER(A3D_GetJointMotor, 3, false,
       has_setting(joint, JOINT_SET_MOTOR) &&
           PUT(call, 1, in_script_units(joint, joint->motor_speed), cell_from_float(joint->motor_force)));
GETTER(A3D_GetJointSpring, 4, false,
       has_setting(joint, JOINT_SET_SPRING) &&
           PUT(call, 1, cell_from_float(joint->spring_frequency), cell_from_float(joint->spring_damping),
               in_script_units(joint, joint->spring_rest)));
GETTER(A3D_GetJointBreakForce, 1, 0, cell_from_float(joint->break_force));
GETTER(A3D_GetRopeLength, 1, 0, cell_from_float(joint->length));
GETTER(A3D_GetJointCollisions, 1, false, joint->collide);

NATIVE(A3D_GetObjectJoints, 3, 0) {
    const struct mirror_body *body = arg_body(call, 0);
    cell *ids = arg_array(call, 1, arg_int(call, 2));
    return body && ids ? joints_of_body(body->body.handle, ids, arg_int(call, 2)) : 0;
}

NATIVE(A3D_GetJointLoad, 3, false) {
    const struct joint *joint = arg_joint(call);
    struct joint_load load;
    if (!joint || !put_cells(call, 1, NULL, 2))
        return answer_nothing();
    return link_call(METHOD_JOINT_LOAD, &(struct joint_target){joint->handle}, &load) && load.handle &&
           PUT(call, 1, cell_from_float(load.force), cell_from_float(load.torque));
}
