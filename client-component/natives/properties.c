// The getters and setters. command_fits() decides which kinds of body a setter suits.
#include "client-component/mirror/ignoring.h"
#include "client-component/natives/native.h"
#include "common/system.h"

enum { MOVING = KIND_BIT(BODY_MOVING), CHARACTER = KIND_BIT(BODY_CHARACTER) };

// The first argument's body, if it is one of these KIND_BITs.
static const struct body *body_among(const struct server_call *call, unsigned kinds) {
    const struct mirror_body *body = arg_body(call, 0);
    return body && (kinds & KIND_BIT(body->body.kind)) ? &body->body : NULL;
}

// A native that gives `result`, an expression of `body`, or `failure` if that is of another kind.
#define GETTER(name, min_args, failure, kinds, result)     \
    NATIVE(name, min_args, failure) {                      \
        const struct body *body = body_among(call, kinds); \
        return body ? (cell)(result) : (failure);          \
    }                                                      \
    struct server_native

static double heading_of(vec3 way) {
    return way.x == 0 && way.y == 0 ? 0 : wrap_degrees(atan2(-way.x, way.y) / RADIANS_PER_DEGREE);
}

GETTER(A3D_GetPosition, 4, false, KINDS_ALL, put_vec3(call, 1, body->position));
GETTER(A3D_GetRotation, 4, false, KINDS_ALL, put_vec3(call, 1, quat_to_euler(body->rotation)));
GETTER(A3D_GetVelocity, 4, false, KINDS_SLEEPING, put_vec3(call, 1, body->velocity));
GETTER(A3D_GetSpeed, 1, 0, KINDS_SLEEPING, cell_from_float(v3_length(body->velocity)));
GETTER(A3D_GetMoveAngle, 1, 0, KINDS_SLEEPING, cell_from_float(heading_of(body->velocity)));
GETTER(A3D_GetSpin, 4, false, MOVING, put_vec3(call, 1, v3_scale(body->spin, 1 / RADIANS_PER_DEGREE)));
GETTER(A3D_GetMass, 1, 0, MOVING, cell_from_float(body->mass));
GETTER(A3D_GetCollisions, 1, 0, MOVING, body->collisions);
GETTER(A3D_GetWorld, 1, -1, KINDS_ALL, body->world);
GETTER(A3D_GetInterior, 1, -1, KINDS_ALL, body->interior);
GETTER(A3D_IsMoving, 1, false, KINDS_ALL, body->awake);
GETTER(A3D_IsFrozen, 1, false, MOVING, body->frozen);
GETTER(A3D_GetGravity, 1, 0, MOVING, cell_from_float(body->gravity));
GETTER(A3D_GetFriction, 1, 0, KINDS_SCRIPTED, cell_from_float(body->friction));
GETTER(A3D_GetRollingFriction, 1, 0, MOVING, cell_from_float(body->rolling_friction));
GETTER(A3D_GetRollingResistance, 1, 0, MOVING, cell_from_float(body->rolling_resistance));
GETTER(A3D_GetAirDrag, 1, 0, MOVING, cell_from_float(body->air_drag));
GETTER(A3D_GetLift, 1, 0, MOVING, cell_from_float(body->lift));
GETTER(A3D_GetBounce, 1, 0, KINDS_SCRIPTED, cell_from_float(body->bounce));
GETTER(A3D_GetCollisionSpeed, 1, 0, MOVING, cell_from_float(body->collision_speed));
GETTER(A3D_GetSyncError, 1, 0, KINDS_SLEEPING, cell_from_float(body->sync_error));
GETTER(A3D_GetAcceleration, 4, false, MOVING, put_vec3(call, 1, body->acceleration));
GETTER(A3D_GetDamping, 3, false, MOVING,
       PUT(call, 1, cell_from_float(body->linear_damping), cell_from_float(body->angular_damping)));
GETTER(A3D_GetBuoyancy, 3, false, MOVING,
       PUT(call, 1, cell_from_float(body->buoyancy), cell_from_float(body->drag)));
GETTER(A3D_IsPlanar, 1, false, MOVING, body->planar);
GETTER(A3D_GetCharacterInput, 5, false, CHARACTER,
       PUT(call, 1, cell_from_float(body->input.x), cell_from_float(body->input.y), body->jump, body->sneak));
GETTER(A3D_GetCharacterRules, 1, 0, CHARACTER, body->rules);
GETTER(A3D_GetCharacterSpeed, 1, 0, CHARACTER, cell_from_float(body->speed_factor));
GETTER(A3D_GetCharacterCollisions, 3, false, CHARACTER,
       PUT(call, 1, (cell)body->obstacles, cell_from_float(body->heavy_mass)));
GETTER(A3D_GetZoneMedium, 1, 0, KIND_BIT(BODY_ZONE), body->medium);
GETTER(A3D_GetCharacterState, 1, 0, CHARACTER, body->state);

static cell set_number(const struct server_call *call, enum property property, double value) {
    struct mirror_body *body = body_to_write(call);
    return body && mirror_set(body, property, value);
}

NATIVE_ROW(A3D_SetMass, 2, false, set_number(call, PROPERTY_MASS, arg_float(call, 1)));
NATIVE_ROW(A3D_SetGravity, 2, false, set_number(call, PROPERTY_GRAVITY, arg_float(call, 1)));
NATIVE_ROW(A3D_SetFriction, 2, false, set_number(call, PROPERTY_FRICTION, arg_float(call, 1)));
NATIVE_ROW(A3D_SetRollingFriction, 2, false, set_number(call, PROPERTY_ROLLING_FRICTION, arg_float(call, 1)));
NATIVE_ROW(A3D_SetRollingResistance, 2, false,
           set_number(call, PROPERTY_ROLLING_RESISTANCE, arg_float(call, 1)));
NATIVE_ROW(A3D_SetAirDrag, 2, false, set_number(call, PROPERTY_AIR_DRAG, arg_float(call, 1)));
NATIVE_ROW(A3D_SetLift, 2, false, set_number(call, PROPERTY_LIFT, arg_float(call, 1)));
NATIVE_ROW(A3D_SetBounce, 2, false, set_number(call, PROPERTY_BOUNCE, arg_float(call, 1)));
NATIVE_ROW(A3D_SetCollisionSpeed, 2, false, set_number(call, PROPERTY_COLLISION_SPEED, arg_float(call, 1)));
NATIVE_ROW(A3D_SetSyncError, 2, false, set_number(call, PROPERTY_SYNC_ERROR, arg_float(call, 1)));
NATIVE_ROW(A3D_SetPlanar, 2, false, set_number(call, PROPERTY_PLANAR, arg_int(call, 1) != 0));
NATIVE_ROW(A3D_SetCollisions, 2, false,
           set_number(call, PROPERTY_COLLISIONS, arg_int(call, 1) & COLLIDE_ALL));
NATIVE_ROW(A3D_SetWorld, 2, false, set_number(call, PROPERTY_WORLD, arg_int(call, 1)));
NATIVE_ROW(A3D_SetInterior, 2, false, set_number(call, PROPERTY_INTERIOR, arg_int(call, 1)));
NATIVE_ROW(A3D_SetCharacterRules, 2, false, set_number(call, PROPERTY_RULES, arg_int(call, 1)));
NATIVE_ROW(A3D_SetCharacterSpeed, 2, false, set_number(call, PROPERTY_SPEED_FACTOR, arg_float(call, 1)));
NATIVE_ROW(A3D_SetZoneMedium, 2, false, set_number(call, PROPERTY_MEDIUM, arg_int(call, 1)));

// `unit` is that of the script, in ours.
static cell set_vector(const struct server_call *call, enum property property, double unit) {
    struct mirror_body *body = body_to_write(call);
    return body && mirror_set_vector(body, property, v3_scale(arg_vec3(call, 1), unit));
}

NATIVE_ROW(A3D_SetPosition, 4, false, set_vector(call, PROPERTY_POSITION, 1));
NATIVE_ROW(A3D_SetVelocity, 4, false, set_vector(call, PROPERTY_VELOCITY, 1));
NATIVE_ROW(A3D_SetSpin, 4, false, set_vector(call, PROPERTY_SPIN, RADIANS_PER_DEGREE));
NATIVE_ROW(A3D_SetAcceleration, 4, false, set_vector(call, PROPERTY_ACCELERATION, 1));

// Both or neither. The second value is the third argument.
static cell set_pair(const struct server_call *call, enum property first, double value,
                     enum property second) {
    struct mirror_body *body = body_to_write(call);
    struct command last = {COMMAND_SET, .set = {.property = second, .value = arg_float(call, 2)}};
    struct error error;
    return body && command_check(&last, &error) && mirror_set(body, first, value) &&
           mirror_set(body, second, last.set.value);
}

NATIVE_ROW(A3D_SetDamping, 3, false,
           set_pair(call, PROPERTY_LINEAR_DAMPING, arg_float(call, 1), PROPERTY_ANGULAR_DAMPING));
NATIVE_ROW(A3D_SetBuoyancy, 3, false, set_pair(call, PROPERTY_BUOYANCY, arg_float(call, 1), PROPERTY_DRAG));
NATIVE_ROW(A3D_SetCharacterCollisions, 3, false,
           set_pair(call, PROPERTY_OBSTACLES, arg_int(call, 1), PROPERTY_HEAVY_MASS));

NATIVE(A3D_SetRotation, 4, false) {
    struct mirror_body *body = body_to_write(call);
    vec3 angles = arg_vec3(call, 1);
    if (!body || !v3_finite(angles))
        return false;
    struct rotation_write write = {body->body.handle, quat_from_euler(angles)};
    return mirror_write(body, (struct command){COMMAND_SET_ROTATION, .set_rotation = write});
}

// Scripts hold an input by repeating it, and that must not wake a character that stands still.
NATIVE(A3D_SetCharacterInput, 5, false) {
    struct mirror_body *body = body_to_write(call);
    if (!body || body->body.kind != BODY_CHARACTER)
        return false;
    vec3 input = v3(arg_float(call, 1), arg_float(call, 2), 0);
    bool jump = arg_int(call, 3), sneak = arg_int(call, 4);
    return (v3_equal(input, body->body.input) || mirror_set_vector(body, PROPERTY_INPUT, input)) &&
           (jump == body->body.jump || mirror_set(body, PROPERTY_JUMP, jump)) &&
           (sneak == body->body.sneak || mirror_set(body, PROPERTY_SNEAK, sneak));
}

NATIVE(A3D_KnockBack, 3, false) {
    struct mirror_body *body = body_to_write(call);
    if (!body)
        return false;
    struct knockback blow = {body->body.handle, v3(arg_float(call, 1), arg_float(call, 2), 0),
                             arg_float_or(call, 3, 1)};
    return mirror_write(body, (struct command){COMMAND_KNOCK_BACK, .knock_back = blow});
}

static cell push(const struct server_call *call, bool at_point) {
    struct mirror_body *body = body_to_write(call);
    if (!body)
        return false;
    struct impulse impulse = {body->body.handle, arg_vec3(call, 1), at_point,
                              at_point ? arg_vec3(call, 4) : v3_splat(0)};
    return mirror_write(body, (struct command){COMMAND_PUSH, .push = impulse});
}

NATIVE_ROW(A3D_ApplyImpulse, 4, false, push(call, false));
NATIVE_ROW(A3D_ApplyImpulseAt, 7, false, push(call, true));

NATIVE(A3D_Wake, 1, false) {
    struct mirror_body *body = body_to_write(call);
    return body && !body->body.frozen &&
           mirror_write(body, (struct command){COMMAND_WAKE, .wake = {body->body.handle}});
}

NATIVE(A3D_Sleep, 1, false) {
    struct mirror_body *body = body_to_write(call);
    return body && mirror_write(body, (struct command){COMMAND_SLEEP, .sleep = {body->body.handle}});
}

NATIVE(A3D_SetFrozen, 2, false) {
    struct mirror_body *body = body_to_write(call);
    bool frozen = arg_int(call, 1), was_awake = body && body->body.awake;
    if (!body || !mirror_set(body, PROPERTY_FROZEN, frozen))
        return false;
    if (frozen && was_awake)
        mirror_hold_pose(body);
    return true;
}

// The third argument is the time.
static cell ignore(const struct server_call *call, struct mirror_body *body, struct body_name what) {
    double seconds = arg_float_or(call, 2, 0);
    return body && isfinite(seconds) && seconds >= 0 &&
           ignoring_start(body, what, seconds > 0 ? system_now() + seconds : INFINITY);
}

static cell ignore_entity(const struct server_call *call, enum server_entity_kind kind) {
    return ignore(call, body_to_write(call),
                  (struct body_name){.is_entity = true, server_entity_ref(kind, arg_int(call, 1))});
}

NATIVE(A3D_IgnoreObject, 2, false) {
    struct mirror_body *body = body_to_write(call), *other = arg_body(call, 1);
    return other && kind_traits(other->body.kind)->solid &&
           ignore(call, body, (struct body_name){other->body.handle});
}

NATIVE_ROW(A3D_IgnorePlayer, 2, false, ignore_entity(call, SERVER_PLAYER));
NATIVE_ROW(A3D_IgnoreVehicle, 2, false, ignore_entity(call, SERVER_VEHICLE));
NATIVE_ROW(A3D_IgnoreActor, 2, false, ignore_entity(call, SERVER_ACTOR));
NATIVE_ROW(A3D_IgnoreNothing, 1, false, ignore(call, body_to_write(call), (struct body_name){0}));

static const struct extra *find_extra(const struct server_call *call) {
    const struct mirror_body *body = arg_body(call, 0);
    return body ? extras_find(&body->extras, (uint32_t)arg_int(call, 1)) : NULL;
}

static bool has_extra(const struct server_call *call) {
    return (arg_body(call, 0) && (uint32_t)arg_int(call, 1) < EXTRA_SLOTS) || find_extra(call);
}

static cell write_extra(const struct server_call *call, cell value, bool erase) {
    struct mirror_body *body = body_to_write(call);
    if (!body)
        return false;
    struct extra_write write = {body->body.handle, {(uint32_t)arg_int(call, 1), value}, erase};
    return mirror_write(body, (struct command){COMMAND_SET_EXTRA, .set_extra = write});
}

NATIVE_ROW(A3D_SetExtra, 3, false, write_extra(call, arg_int(call, 2), false));
NATIVE_ROW(A3D_HasExtra, 2, false, has_extra(call));
NATIVE_ROW(A3D_RemoveExtra, 2, false, has_extra(call) && write_extra(call, 0, true));

NATIVE(A3D_GetExtra, 2, 0) {
    const struct extra *extra = find_extra(call);
    return extra ? extra->value : 0;
}
