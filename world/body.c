#include "world/character.h"
#include "world/command.h"
#include "world/goal.h"
#include "world/properties.h"

#define PERSON_RADIUS 0.35
#define PERSON_HEIGHT 1.8
#define PERSON_MASS 80.0
#define ENTITY_FRICTION 0.2

// A shorter travel is over at once.
#define TRAVEL_SHORTEST 0.001

struct body body_defaults(enum body_kind kind) {
    struct body body;
    record_init(body_schema(), &body);
    body.kind = kind;
    body.awake = kind_traits(kind)->sleeps;
    if (kind != BODY_MOVING)
        body.bounce = 1;
    if (kind == BODY_CHARACTER || kind_is_entity(kind)) {
        body.friction = ENTITY_FRICTION;
        body.mass = PERSON_MASS;
    }
    if (kind == BODY_PLAYER || kind == BODY_ACTOR)
        body.shape = capsule_spec(PERSON_RADIUS, PERSON_HEIGHT);
    return body;
}

vec3 body_limit_fast_spin(const struct body *body, vec3 spin) {
    const struct shape_spec *spec = &body->shape;
    if (!shape_traits(spec->kind)->round)
        return v3_limit(spin, SPIN_LIMIT);
    double limit = max_of(SPIN_LIMIT, RIM_SPEED_LIMIT / (spec_width(spec) / 2));
    if (spec->kind == SHAPE_SPHERE)
        return v3_limit(spin, limit);
    vec3 axis = quat_rotate(body->rotation, v3(spec->axis == 0, spec->axis == 1, spec->axis == 2));
    spin = v3_limit(spin, limit);
    double along = v3_dot(spin, axis);
    return v3_add_scaled(v3_limit(v3_add_scaled(spin, axis, -along), SPIN_LIMIT), axis, along);
}

static unsigned fall_asleep(struct body *body) {
    body->awake = false;
    body->velocity = body->spin = v3_splat(0);
    return CHANGED_MOTION;
}

// A frozen body loses whatever motion a command has just given it.
static unsigned wake(struct body *body) {
    if (!kind_traits(body->kind)->sleeps || body_is_carried(body))
        return 0;
    if (body->frozen)
        return fall_asleep(body);
    body->awake = true;
    return CHANGED_MOTION;
}

static unsigned end_travel(struct body *body) {
    body->travel_speed = body->turn_speed = 0;
    return fall_asleep(body) | CHANGED_PROPERTY;
}

static unsigned teleported(struct body *body) {
    return CHANGED_POSE | (kind_traits(body->kind)->sleeps ? wake(body) : end_travel(body));
}

static unsigned set_number(struct body *body, const struct number_write *write) {
    const struct property_info *info = property_info(write->property);
    bool unbalanced =
        info->unbalances && number_load(info->type, (char *)body + info->offset) != write->value;
    number_store(info->type, (char *)body + info->offset, write->value);
    body->collisions &= COLLIDE_ALL;
    bool layer = write->property == PROPERTY_WORLD || write->property == PROPERTY_INTERIOR;
    return CHANGED_PROPERTY | (layer ? CHANGED_LAYER : 0) |
           (info->wakes || unbalanced || body->frozen ? wake(body) : 0);
}

static unsigned set_vector(struct body *body, const struct vector_write *write) {
    switch (write->property) {
    case PROPERTY_POSITION:
        body->position = write->value;
        body->fall_distance = 0;
        return teleported(body);
    case PROPERTY_VELOCITY:
        body->velocity = v3_limit(write->value, SPEED_LIMIT);
        return wake(body);
    case PROPERTY_SPIN:
        body->spin = body_limit_spin(body, write->value);
        return wake(body);
    case PROPERTY_INPUT:
        if (body->goal.kind != GOAL_NONE)
            body_take_goal(body, &(struct goal){GOAL_NONE});
        body->input = write->value;
        return CHANGED_PROPERTY | wake(body);
    default:
        *(vec3 *)((char *)body + property_info(write->property)->offset) = write->value;
        return CHANGED_PROPERTY | wake(body);
    }
}

// The spin that an angular impulse gives: Gaussian elimination on the symmetric, positive tensor.
static vec3 solve_inertia(mat3 unit, double mass, vec3 moment) {
    vec3 x = v3_scale(unit.x, mass), y = v3_scale(unit.y, mass), z = v3_scale(unit.z, mass);
    double yx = x.y / x.x, zx = x.z / x.x;
    y = v3_add_scaled(y, x, -yx);
    double zy = y.z / y.y, rest_y = moment.y - yx * moment.x;
    vec3 spin;
    spin.z = (moment.z - zx * moment.x - zy * rest_y) / (z.z - zx * x.z - zy * y.z);
    spin.y = (rest_y - y.z * spin.z) / y.y;
    spin.x = (moment.x - x.y * spin.y - x.z * spin.z) / x.x;
    return spin;
}

static unsigned push(struct body *body, const struct impulse *impulse) {
    body->velocity = v3_limit(v3_add_scaled(body->velocity, impulse->impulse, 1 / body->mass), SPEED_LIMIT);
    if (impulse->at_point && body->kind == BODY_MOVING) {
        vec3 arm = v3_sub(impulse->point, transform_point(body_place(body), body->shape.offset));
        vec3 moment = quat_unrotate(body->rotation, v3_cross(arm, impulse->impulse));
        vec3 change = solve_inertia(body_unit_inertia(body), body->mass, moment);
        body->spin = body_limit_spin(body, v3_add(body->spin, quat_rotate(body->rotation, change)));
    }
    return wake(body);
}

static unsigned knock_back(struct body *body, const struct knockback *blow) {
    vec3 per_tick = knocked_back(v3_scale(body->velocity, 1 / CHARACTER_TICK_RATE), blow, body->rules);
    body->velocity = v3_limit(v3_scale(per_tick, CHARACTER_TICK_RATE), SPEED_LIMIT);
    return wake(body);
}

static unsigned start_travel(struct body *body, const struct travel *travel) {
    body->awake = true;
    body->travel_position = travel->position;
    body->travel_rotation = travel->rotation;
    body->travel_speed = travel->speed;
    body->turn_speed = 0;
    if (v3_distance(body->position, travel->position) >= TRAVEL_SHORTEST)
        return CHANGED_MOTION | CHANGED_PROPERTY;
    body->position = travel->position;
    body->rotation = travel->rotation;
    return CHANGED_MOTION | CHANGED_PROPERTY | CHANGED_POSE;
}

static unsigned start_turn(struct body *body, const struct turn *turn) {
    body->awake = true;
    body->travel_position = within_world(transform_point(body_place(body), turn->pivot));
    body->travel_rotation = turn->rotation;
    body->travel_speed = 0;
    body->turn_speed = min_of(turn->speed, SPIN_LIMIT);
    body->turn_axis = turn->axis;
    return CHANGED_MOTION | CHANGED_PROPERTY;
}

static unsigned carry(struct body *body, struct carrier carrier) {
    bool was_carried = body_is_carried(body);
    body->carrier = carrier;
    if (!body_is_carried(body))
        return was_carried ? CHANGED_PROPERTY | wake(body) : 0;
    body->frozen = false;
    return CHANGED_PROPERTY | fall_asleep(body);
}

unsigned body_apply(struct body *body, const struct command *command) {
    switch (command->op) {
    case COMMAND_SET:
        return set_number(body, &command->set);
    case COMMAND_SET_VECTOR:
        return set_vector(body, &command->set_vector);
    case COMMAND_SET_ROTATION:
        body->rotation = command->set_rotation.value;
        return teleported(body);
    case COMMAND_PUSH:
        return push(body, &command->push);
    case COMMAND_KNOCK_BACK:
        return knock_back(body, &command->knock_back);
    case COMMAND_TRAVEL:
        return start_travel(body, &command->travel);
    case COMMAND_TURN:
        return start_turn(body, &command->turn);
    case COMMAND_HALT:
        return end_travel(body);
    case COMMAND_WAKE:
        return wake(body);
    case COMMAND_SLEEP:
        return fall_asleep(body);
    case COMMAND_IGNORE:
        body->ignored = command->ignore.other;
        return CHANGED_PROPERTY | wake(body);
    case COMMAND_SET_GOAL:
        body_take_goal(body, &command->set_goal.goal);
        return CHANGED_PROPERTY | wake(body);
    case COMMAND_STEER:
        return body_take_steering(body, &command->steer) ? CHANGED_PROPERTY | wake(body) : 0;
    case COMMAND_POSE:
        body->position = command->pose.position;
        body->rotation = command->pose.rotation;
        body->velocity = command->pose.velocity;
        if (body_is_carried(body))
            body->awake = v3_length2(body->velocity) > 0;
        return CHANGED_MOTION;
    case COMMAND_CARRY:
        return carry(body, command->carry.carrier);
    default:
        return 0;
    }
}

// The fields of characters lie apart from the rest, and for thousands of bodies that is a wait for memory
// each.
struct motion body_motion(const struct body *body) {
    struct motion motion = {body->handle,   body->position, body->rotation,
                            body->velocity, body->spin,     body->awake};
    if (body->kind == BODY_CHARACTER) {
        motion.state = body->state;
        motion.fall_distance = body->fall_distance;
    }
    return motion;
}

void body_take_motion(struct body *body, const struct motion *motion) {
    body->position = motion->position;
    body->rotation = motion->rotation;
    body->velocity = motion->velocity;
    body->spin = motion->spin;
    body->awake = motion->awake;
    if (body->kind == BODY_CHARACTER) {
        body->state = motion->state;
        body->fall_distance = motion->fall_distance;
    }
}
