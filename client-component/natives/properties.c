// The getters and setters. command_fits() decides which kinds of body a setter suits.
#include "client-component/natives/bodies.h"
#include "client-component/natives/natives.h"
#include "common/rotation.h"

// A moving object, or with `or_character` a character too.
static const struct body *moving_body(const struct server_call *call, bool or_character) {
    const struct mirror_body *body = arg_body(call, 0);
    bool suits =
        body && (body->body.kind == BODY_MOVING || (or_character && body->body.kind == BODY_CHARACTER));
    return suits ? &body->body : NULL;
}

static cell set_number(const struct server_call *call, enum property property, double value) {
    struct mirror_body *body = body_to_write(call);
    return body && mirror_set(body, property, value);
}

static cell set_vector(const struct server_call *call, enum property property, vec3 value) {
    struct mirror_body *body = body_to_write(call);
    return body && mirror_set_vector(body, property, value);
}

// Both or neither.
static cell set_two_numbers(const struct server_call *call, enum property first, enum property second) {
    struct mirror_body *body = body_to_write(call);
    struct command last = {COMMAND_SET, .set = {.property = second, .value = arg_float(call, 2)}};
    struct error error;
    return body && command_check(&last, &error) && mirror_set(body, first, arg_float(call, 1)) &&
           mirror_set(body, second, last.set.value);
}

static cell get_position(const struct server_call *call) {
    const struct mirror_body *body = arg_body(call, 0);
    return body && put_vec3(call, 1, body->body.position);
}

static cell set_position(const struct server_call *call) {
    return set_vector(call, PROPERTY_POSITION, arg_vec3(call, 1));
}

static cell get_rotation(const struct server_call *call) {
    const struct mirror_body *body = arg_body(call, 0);
    return body && put_vec3(call, 1, quat_to_euler(body->body.rotation));
}

static cell set_rotation(const struct server_call *call) {
    struct mirror_body *body = body_to_write(call);
    vec3 angles = arg_vec3(call, 1);
    if (!body || !v3_finite(angles))
        return false;
    struct rotation_write write = {body->body.handle, quat_from_euler(angles)};
    return mirror_write(body, (struct command){COMMAND_SET_ROTATION, .set_rotation = write});
}

static cell get_velocity(const struct server_call *call) {
    const struct body *body = moving_body(call, true);
    return body && put_vec3(call, 1, body->velocity);
}

static cell set_velocity(const struct server_call *call) {
    return set_vector(call, PROPERTY_VELOCITY, arg_vec3(call, 1));
}

static cell get_speed(const struct server_call *call) {
    const struct body *body = moving_body(call, true);
    return float_result(body ? v3_length(body->velocity) : 0);
}

static cell get_move_angle(const struct server_call *call) {
    const struct body *body = moving_body(call, true);
    if (!body || (body->velocity.x == 0 && body->velocity.y == 0))
        return float_result(0);
    return float_result(wrap_degrees(atan2(-body->velocity.x, body->velocity.y) / RADIANS_PER_DEGREE));
}

static cell get_spin(const struct server_call *call) {
    const struct body *body = moving_body(call, false);
    return body && put_vec3(call, 1, v3_scale(body->spin, 1 / RADIANS_PER_DEGREE));
}

static cell set_spin(const struct server_call *call) {
    return set_vector(call, PROPERTY_SPIN, v3_scale(arg_vec3(call, 1), RADIANS_PER_DEGREE));
}

static cell get_mass(const struct server_call *call) {
    const struct body *body = moving_body(call, false);
    return float_result(body ? body->mass : 0);
}

static cell set_mass(const struct server_call *call) {
    return set_number(call, PROPERTY_MASS, arg_float(call, 1));
}

static cell push(const struct server_call *call, bool at_point) {
    struct mirror_body *body = body_to_write(call);
    if (!body)
        return false;
    struct impulse impulse = {body->body.handle, arg_vec3(call, 1), at_point,
                              at_point ? arg_vec3(call, 4) : v3_splat(0)};
    return mirror_write(body, (struct command){COMMAND_PUSH, .push = impulse});
}

static cell apply_impulse(const struct server_call *call) {
    return push(call, false);
}

static cell apply_impulse_at(const struct server_call *call) {
    return push(call, true);
}

static cell set_acceleration(const struct server_call *call) {
    return set_vector(call, PROPERTY_ACCELERATION, arg_vec3(call, 1));
}

static cell set_gravity(const struct server_call *call) {
    return set_number(call, PROPERTY_GRAVITY, arg_float(call, 1));
}

static cell set_rolling_friction(const struct server_call *call) {
    return set_number(call, PROPERTY_ROLLING_FRICTION, arg_float(call, 1));
}

static cell set_planar(const struct server_call *call) {
    return set_number(call, PROPERTY_PLANAR, arg_int(call, 1) != 0);
}

static cell set_collisions(const struct server_call *call) {
    return set_number(call, PROPERTY_COLLISIONS, arg_int(call, 1) & COLLIDE_ALL);
}

static cell get_collisions(const struct server_call *call) {
    const struct body *body = moving_body(call, false);
    return body ? (cell)body->collisions : 0;
}

static cell set_collision_speed(const struct server_call *call) {
    return set_number(call, PROPERTY_COLLISION_SPEED, arg_float(call, 1));
}

static cell set_world(const struct server_call *call) {
    return set_number(call, PROPERTY_WORLD, arg_int(call, 1));
}

static cell get_world(const struct server_call *call) {
    const struct mirror_body *body = arg_body(call, 0);
    return body ? body->body.world : -1;
}

static cell set_interior(const struct server_call *call) {
    return set_number(call, PROPERTY_INTERIOR, arg_int(call, 1));
}

static cell get_interior(const struct server_call *call) {
    const struct mirror_body *body = arg_body(call, 0);
    return body ? body->body.interior : -1;
}

static cell set_friction(const struct server_call *call) {
    return set_number(call, PROPERTY_FRICTION, arg_float(call, 1));
}

static cell set_bounce(const struct server_call *call) {
    return set_number(call, PROPERTY_BOUNCE, arg_float(call, 1));
}

static cell set_damping(const struct server_call *call) {
    return set_two_numbers(call, PROPERTY_LINEAR_DAMPING, PROPERTY_ANGULAR_DAMPING);
}

static cell set_buoyancy(const struct server_call *call) {
    return set_two_numbers(call, PROPERTY_BUOYANCY, PROPERTY_DRAG);
}

static cell set_sync_error(const struct server_call *call) {
    return set_number(call, PROPERTY_SYNC_ERROR, arg_float(call, 1));
}

static cell is_moving(const struct server_call *call) {
    const struct mirror_body *body = arg_body(call, 0);
    return body && body->body.awake;
}

static const struct extra *find_extra(const struct server_call *call) {
    const struct mirror_body *body = arg_body(call, 0);
    return body ? extras_find(&body->extras, (uint32_t)arg_int(call, 1)) : NULL;
}

static cell write_extra(const struct server_call *call, cell value, bool erase) {
    struct mirror_body *body = body_to_write(call);
    if (!body)
        return false;
    struct extra_write write = {body->body.handle, {(uint32_t)arg_int(call, 1), value}, erase};
    return mirror_write(body, (struct command){COMMAND_SET_EXTRA, .set_extra = write});
}

static cell set_extra(const struct server_call *call) {
    return write_extra(call, arg_int(call, 2), false);
}

static cell get_extra(const struct server_call *call) {
    const struct extra *extra = find_extra(call);
    return extra ? extra->value : 0;
}

static cell has_extra(const struct server_call *call) {
    return (arg_body(call, 0) && (uint32_t)arg_int(call, 1) < EXTRA_SLOTS) || find_extra(call);
}

static cell remove_extra(const struct server_call *call) {
    return has_extra(call) && write_extra(call, 0, true);
}

void add_property_natives(void) {
    static const struct server_native natives[] = {
        {"A3D_GetPosition", get_position, 4, false},
        {"A3D_SetPosition", set_position, 4, false},
        {"A3D_GetRotation", get_rotation, 4, false},
        {"A3D_SetRotation", set_rotation, 4, false},
        {"A3D_GetVelocity", get_velocity, 4, false},
        {"A3D_SetVelocity", set_velocity, 4, false},
        {"A3D_GetSpeed", get_speed, 1, 0},
        {"A3D_GetMoveAngle", get_move_angle, 1, 0},
        {"A3D_GetSpin", get_spin, 4, false},
        {"A3D_SetSpin", set_spin, 4, false},
        {"A3D_GetMass", get_mass, 1, 0},
        {"A3D_SetMass", set_mass, 2, false},
        {"A3D_ApplyImpulse", apply_impulse, 4, false},
        {"A3D_ApplyImpulseAt", apply_impulse_at, 7, false},
        {"A3D_SetAcceleration", set_acceleration, 4, false},
        {"A3D_SetGravity", set_gravity, 2, false},
        {"A3D_SetRollingFriction", set_rolling_friction, 2, false},
        {"A3D_SetPlanar", set_planar, 2, false},
        {"A3D_SetCollisions", set_collisions, 2, false},
        {"A3D_GetCollisions", get_collisions, 1, 0},
        {"A3D_SetCollisionSpeed", set_collision_speed, 2, false},
        {"A3D_SetWorld", set_world, 2, false},
        {"A3D_GetWorld", get_world, 1, -1},
        {"A3D_SetInterior", set_interior, 2, false},
        {"A3D_GetInterior", get_interior, 1, -1},
        {"A3D_SetFriction", set_friction, 2, false},
        {"A3D_SetBounce", set_bounce, 2, false},
        {"A3D_SetDamping", set_damping, 3, false},
        {"A3D_SetBuoyancy", set_buoyancy, 3, false},
        {"A3D_SetSyncError", set_sync_error, 2, false},
        {"A3D_IsMoving", is_moving, 1, false},
        {"A3D_SetExtra", set_extra, 3, false},
        {"A3D_GetExtra", get_extra, 2, 0},
        {"A3D_HasExtra", has_extra, 2, false},
        {"A3D_RemoveExtra", remove_extra, 2, false},
    };
    server_add_natives(natives, COUNT_OF(natives));
}
