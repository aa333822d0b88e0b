#include "world/character.h"
#include "world/checks.h"
#include "world/command.h"
#include "world/extras.h"
#include "world/joint.h"
#include "world/properties.h"
#include "world/travel.h"

#include <float.h>
#include <string.h>

// Above that of any hull within the limits of a model.
#define INERTIA_LIMIT 1e15

static vec3 capped(vec3 value, double limit) {
    return v3_length(value) > limit * (1 + 1e-12) ? v3_limit(value, limit) : value;
}

static const char *property_name(enum property property) {
    return choice_label(property_choice(), property);
}

static bool check_number_write(enum property property, double value, struct error *error) {
    const struct property_info *info = property_info(property);
    if (!info || info->type == VALUE_vec3)
        return fail(error, "property %u is not a number or a flag", property);
    if (!check_number(value, info->lowest, info->highest, property_name(property), error))
        return false;
    return info->type == VALUE_f64 || value == (double)(int64_t)value ||
           fail(error, "%s is %g, not a whole number", property_name(property), value);
}

static bool check_vector_write(enum property property, vec3 value, struct error *error) {
    const struct property_info *info = property_info(property);
    if (!info || info->type != VALUE_vec3)
        return fail(error, "property %u is not a vector", property);
    return check_vector(value, info->lowest, info->highest, property_name(property), error);
}

bool shape_spec_check(const struct shape_spec *spec, enum body_kind kind, struct error *error) {
    if (!CHOICE_IS_KNOWN(shape_kind, spec->kind))
        return fail(error, "shape kind %u is unknown", spec->kind);
    const struct shape_traits *traits = shape_traits(spec->kind);
    bool fixed = kind == BODY_STATIC || kind == BODY_VEHICLE;
    if (spec->kind == SHAPE_MESH && !fixed)
        return fail(error, "only a static or a vehicle can be a mesh");
    if (spec->kind == SHAPE_COMPOUND && !fixed && kind != BODY_MOVING)
        return fail(error, "only a moving object, a static or a vehicle can be a compound");
    if (kind == BODY_CHARACTER && (spec->kind != SHAPE_BOX || !v3_equal(spec->offset, v3_splat(0))))
        return fail(error, "a character must be a box with no offset");
    if (spec->axis > 2)
        return fail(error, "axis is %u, not 0, 1 or 2", spec->axis);
    double highest = kind == BODY_CHARACTER ? CHARACTER_SIZE_LIMIT : SIZE_LIMIT;
    if (!check_vector(spec->size, traits->from_model ? 0 : SIZE_LOWEST, highest, "size", error) ||
        !check_vector(spec->offset, -SIZE_LIMIT, SIZE_LIMIT, "offset", error))
        return false;
    if (!traits->round)
        return true;
    double length = v3_get(spec->size, (int)spec->axis), width = spec_width(spec);
    if (v3_get(spec->size, (int)(spec->axis + 2) % 3) != width ||
        (spec->kind == SHAPE_SPHERE && length != width))
        return fail(error, "the diameters of a round shape differ");
    return spec->kind != SHAPE_CAPSULE || length >= width ||
           fail(error, "a capsule is shorter than it is wide");
}

static bool check_properties(const struct body *body, struct error *error) {
    const struct property_info *info;
    for (enum property property = 0; (info = property_info(property)); property++) {
        const void *value = (const char *)body + info->offset;
        if (info->type == VALUE_vec3 ? !check_vector_write(property, *(const vec3 *)value, error)
                                     : !check_number_write(property, number_load(info->type, value), error))
            return false;
    }
    return true;
}

static bool check_goal_status(enum goal_status status, struct error *error) {
    return CHOICE_IS_KNOWN(goal_status, status) || fail(error, "goal status %u is unknown", status);
}

static bool check_goal(const struct goal *goal, uint64_t handle, struct error *error) {
    if (!CHOICE_IS_KNOWN(goal_kind, goal->kind))
        return fail(error, "goal kind %u is unknown", goal->kind);
    if (goal->kind == GOAL_BODY && goal->target == handle)
        return fail(error, "a character cannot follow itself");
    return check_goal_status(goal->status, error) && check_position(goal->position, "goal", error) &&
           check_number(goal->range, 0, COORDINATE_LIMIT, "range", error);
}

static bool check_carrier(struct carrier *carrier, struct error *error) {
    if (!carrier->shard)
        *carrier = (struct carrier){0};
    return !carrier->shard || kind_is_entity(carrier->kind) ||
           fail(error, "a body of kind %u carries nothing", carrier->kind);
}

static bool check_body(struct body *body, struct error *error) {
    if (body->handle == 0)
        return fail(error, "handle is 0");
    if (!CHOICE_IS_KNOWN(body_kind, body->kind))
        return fail(error, "body kind %u is unknown", body->kind);
    if (!shape_spec_check(&body->shape, body->kind, error) || !check_properties(body, error) ||
        !check_rotation(&body->rotation, error) || !check_rotation(&body->travel_rotation, error) ||
        !check_position(body->travel_position, "travel_position", error) ||
        !check_number(body->travel_speed, 0, NUMBER_LIMIT, "travel_speed", error) ||
        !check_number(body->turn_speed, 0, SPIN_LIMIT, "turn_speed", error) ||
        !check_any_vector(body->turn_axis, "turn_axis", error) ||
        !check_number(body->fall_distance, 0, NUMBER_LIMIT, "fall_distance", error) ||
        !check_vector(body->inertia, 0, INERTIA_LIMIT, "inertia", error) ||
        !check_vector(body->inertia_products, -INERTIA_LIMIT, INERTIA_LIMIT, "inertia_products", error))
        return false;
    if (!check_goal(&body->goal, body->handle, error))
        return false;
    body->velocity = capped(body->velocity, SPEED_LIMIT);
    vec3 spin = body_limit_spin(body, body->spin);
    if (v3_length(body->spin) > v3_length(spin) * (1 + 1e-12))
        body->spin = spin;
    if (body->kind != BODY_MOVING)
        body->carrier.shard = 0;
    if (!check_carrier(&body->carrier, error))
        return false;
    body->frozen = body->frozen && body->kind == BODY_MOVING && !body_is_carried(body);
    if (body->frozen) {
        body->awake = false;
        body->velocity = body->spin = v3_splat(0);
    }
    if (kind_traits(body->kind)->travels)
        body->awake = body_is_travelling(body);
    return true;
}

static bool check_building(const struct building_change *change, struct error *error) {
    if (!CHOICE_IS_KNOWN(building_action, change->action))
        return fail(error, "building action %u is unknown", change->action);
    return check_any_vector(change->centre, "centre", error) &&
           check_number(change->radius, 0, NUMBER_LIMIT, "radius", error);
}

bool command_check(struct command *command, struct error *error) {
    switch (command->op) {
    case COMMAND_CREATE:
        return check_body(&command->create, error);
    case COMMAND_DESTROY:
    case COMMAND_HALT:
    case COMMAND_INSIDE:
    case COMMAND_WAKE:
    case COMMAND_SLEEP:
    case COMMAND_UNJOIN:
        return true;
    case COMMAND_IGNORE:
        return command->ignore.other != command->ignore.handle || fail(error, "a body cannot ignore itself");
    case COMMAND_SET:
        return check_number_write(command->set.property, command->set.value, error);
    case COMMAND_SET_VECTOR:
        return check_vector_write(command->set_vector.property, command->set_vector.value, error);
    case COMMAND_SET_ROTATION:
        return check_rotation(&command->set_rotation.value, error);
    case COMMAND_SET_EXTRA:
        return extra_key_is_valid(command->set_extra.extra.key) ||
               fail(error, "%u is not the key of an extra", command->set_extra.extra.key);
    case COMMAND_PUSH:
        return check_any_vector(command->push.impulse, "impulse", error) &&
               check_position(command->push.point, "point", error);
    case COMMAND_KNOCK_BACK:
        return check_any_vector(command->knock_back.direction, "direction", error) &&
               check_number(command->knock_back.strength, 0, KNOCKBACK_STRENGTH_LIMIT, "strength", error);
    case COMMAND_TRAVEL:
        return check_position(command->travel.position, "position", error) &&
               check_rotation(&command->travel.rotation, error) &&
               check_number(command->travel.speed, FLT_MIN, NUMBER_LIMIT, "speed", error);
    case COMMAND_TURN:
        return check_rotation(&command->turn.rotation, error) &&
               check_number(command->turn.speed, FLT_MIN, NUMBER_LIMIT, "speed", error) &&
               check_vector(command->turn.pivot, -SIZE_LIMIT, SIZE_LIMIT, "pivot", error) &&
               check_any_vector(command->turn.axis, "axis", error);
    case COMMAND_SET_GOAL:
        return check_goal(&command->set_goal.goal, command->set_goal.handle, error);
    case COMMAND_STEER:
        return check_any_vector(command->steer.input, "input", error) &&
               check_goal_status(command->steer.status, error);
    case COMMAND_POSE:
        if (!check_position(command->pose.position, "position", error) ||
            !check_rotation(&command->pose.rotation, error) ||
            !check_any_vector(command->pose.velocity, "velocity", error) ||
            !check_number(command->pose.time, -NUMBER_LIMIT, NUMBER_LIMIT, "time", error))
            return false;
        command->pose.velocity = capped(command->pose.velocity, SPEED_LIMIT);
        return true;
    case COMMAND_BUILDING:
        return check_building(&command->building, error);
    case COMMAND_CARRY:
        return check_carrier(&command->carry.carrier, error);
    case COMMAND_JOIN:
        return joint_check(&command->join, error);
    case COMMAND_SET_JOINT:
        return joint_write_check(&command->set_joint, error);
    case COMMAND_UNKNOWN:
        break;
    }
    return fail(error, "the command is unknown to this release");
}

uint64_t command_handle(const struct command *command) {
    if (command_traits(command->op)->subject != SUBJECT_BODY)
        return 0;
    uint64_t handle;
    memcpy(&handle, &command->destroy, sizeof handle);
    return handle;
}

static bool moves_or_stops(const struct command *command) {
    switch (command->op) {
    case COMMAND_SET:
        return command->set.property == PROPERTY_FROZEN;
    case COMMAND_SET_VECTOR:
        return command->set_vector.property != PROPERTY_ACCELERATION;
    case COMMAND_SET_ROTATION:
    case COMMAND_PUSH:
    case COMMAND_WAKE:
    case COMMAND_SLEEP:
        return true;
    default:
        return false;
    }
}

bool command_fits(const struct command *command, const struct body *body) {
    if (body_is_carried(body) && (command->op == COMMAND_POSE || moves_or_stops(command)))
        return command->op == COMMAND_POSE;
    unsigned kinds = command_traits(command->op)->kinds;
    if (command->op == COMMAND_SET)
        kinds &= property_info(command->set.property)->kinds;
    else if (command->op == COMMAND_SET_VECTOR)
        kinds &= property_info(command->set_vector.property)->kinds;
    return kinds & KIND_BIT(body->kind);
}
