#include "world/properties.h"

#include "common/array.h"

#include <float.h>

enum {
    MOVING = KIND_BIT(BODY_MOVING),
    CHARACTER = KIND_BIT(BODY_CHARACTER),
    LIVELY = MOVING | CHARACTER,
    SCRIPTED = LIVELY | KIND_BIT(BODY_STATIC) | KIND_BIT(BODY_ZONE),
    EVERY = SCRIPTED | KIND_BIT(BODY_PLAYER) | KIND_BIT(BODY_VEHICLE) | KIND_BIT(BODY_ACTOR),
};

#define AT(field, type) offsetof(struct body, field), VALUE_##type
#define ANY_NUMBER -NUMBER_LIMIT, NUMBER_LIMIT

static const struct property_info properties[] = {
    [PROPERTY_POSITION] = {AT(position, vec3), -COORDINATE_LIMIT, COORDINATE_LIMIT, SCRIPTED, true},
    [PROPERTY_VELOCITY] = {AT(velocity, vec3), ANY_NUMBER, LIVELY, true},
    [PROPERTY_SPIN] = {AT(spin, vec3), ANY_NUMBER, MOVING, true},
    [PROPERTY_ACCELERATION] = {AT(acceleration, vec3), ANY_NUMBER, MOVING, true},
    [PROPERTY_INPUT] = {AT(input, vec3), ANY_NUMBER, CHARACTER, true},
    [PROPERTY_WORLD] = {AT(world, i32), INT32_MIN, INT32_MAX, EVERY, true},
    [PROPERTY_INTERIOR] = {AT(interior, i32), INT32_MIN, INT32_MAX, EVERY, true},
    [PROPERTY_MASS] = {AT(mass, f64), MASS_LOWEST, MASS_LIMIT, MOVING, true},
    [PROPERTY_FRICTION] = {AT(friction, f64), ANY_NUMBER, SCRIPTED, false},
    [PROPERTY_BOUNCE] = {AT(bounce, f64), ANY_NUMBER, SCRIPTED, false},
    [PROPERTY_LINEAR_DAMPING] = {AT(linear_damping, f64), ANY_NUMBER, MOVING, false},
    [PROPERTY_ANGULAR_DAMPING] = {AT(angular_damping, f64), ANY_NUMBER, MOVING, false},
    [PROPERTY_GRAVITY] = {AT(gravity, f64), ANY_NUMBER, MOVING, false},
    [PROPERTY_ROLLING_FRICTION] = {AT(rolling_friction, f64), 0, NUMBER_LIMIT, MOVING, false},
    [PROPERTY_BUOYANCY] = {AT(buoyancy, f64), 0, NUMBER_LIMIT, MOVING, true},
    [PROPERTY_DRAG] = {AT(drag, f64), 0, NUMBER_LIMIT, MOVING, true},
    [PROPERTY_PLANAR] = {AT(planar, bool), 0, 1, MOVING, true},
    [PROPERTY_COLLISIONS] = {AT(collisions, u32), 0, COLLIDE_ALL | COLLIDE_WATER, MOVING, true},
    [PROPERTY_COLLISION_SPEED] = {AT(collision_speed, f64), 0, NUMBER_LIMIT, MOVING, false},
    [PROPERTY_SYNC_ERROR] = {AT(sync_error, f64), FLT_MIN, NUMBER_LIMIT, LIVELY, false},
    [PROPERTY_TRACKED] = {AT(tracked, bool), 0, 1, LIVELY, false},
    [PROPERTY_MEDIUM] = {AT(medium, choice), MEDIUM_NONE, MEDIUM_LADDER, KIND_BIT(BODY_ZONE), false},
    [PROPERTY_RULES] = {AT(rules, choice), RULES_DOCUMENTED, RULES_VANILLA, CHARACTER, true},
    [PROPERTY_JUMP] = {AT(jump, bool), 0, 1, CHARACTER, true},
    [PROPERTY_SNEAK] = {AT(sneak, bool), 0, 1, CHARACTER, true},
};

const struct property_info *property_info(enum property property) {
    return (size_t)property < COUNT_OF(properties) ? &properties[property] : NULL;
}
