#include "world/properties.h"

#include "common/array.h"
#include "world/character.h"

#include <float.h>

enum { MOVING = KIND_BIT(BODY_MOVING), CHARACTER = KIND_BIT(BODY_CHARACTER) };

#define AT(field, type) offsetof(struct body, field), VALUE_##type
#define ANY_NUMBER -NUMBER_LIMIT, NUMBER_LIMIT

static const struct property_info properties[] = {
    [PROPERTY_POSITION] = {AT(position, vec3), -COORDINATE_LIMIT, COORDINATE_LIMIT, KINDS_SCRIPTED, true},
    [PROPERTY_VELOCITY] = {AT(velocity, vec3), ANY_NUMBER, KINDS_SLEEPING, true},
    [PROPERTY_SPIN] = {AT(spin, vec3), ANY_NUMBER, MOVING, true},
    [PROPERTY_ACCELERATION] = {AT(acceleration, vec3), ANY_NUMBER, MOVING, true},
    [PROPERTY_INPUT] = {AT(input, vec3), ANY_NUMBER, CHARACTER, true},
    [PROPERTY_WORLD] = {AT(world, i32), INT32_MIN, INT32_MAX, KINDS_ALL, true},
    [PROPERTY_INTERIOR] = {AT(interior, i32), INT32_MIN, INT32_MAX, KINDS_ALL, true},
    [PROPERTY_MASS] = {AT(mass, f64), MASS_LOWEST, MASS_LIMIT, MOVING, true},
    [PROPERTY_FRICTION] = {AT(friction, f64), ANY_NUMBER, KINDS_SCRIPTED, false, true},
    [PROPERTY_BOUNCE] = {AT(bounce, f64), ANY_NUMBER, KINDS_SCRIPTED, false},
    [PROPERTY_LINEAR_DAMPING] = {AT(linear_damping, f64), ANY_NUMBER, MOVING, false, true},
    [PROPERTY_ANGULAR_DAMPING] = {AT(angular_damping, f64), ANY_NUMBER, MOVING, false, true},
    [PROPERTY_GRAVITY] = {AT(gravity, f64), ANY_NUMBER, MOVING, false, true},
    [PROPERTY_ROLLING_FRICTION] = {AT(rolling_friction, f64), 0, NUMBER_LIMIT, MOVING, false, true},
    [PROPERTY_BUOYANCY] = {AT(buoyancy, f64), 0, NUMBER_LIMIT, MOVING, true},
    [PROPERTY_DRAG] = {AT(drag, f64), 0, NUMBER_LIMIT, MOVING, true},
    [PROPERTY_PLANAR] = {AT(planar, bool), 0, 1, MOVING, true},
    [PROPERTY_COLLISIONS] = {AT(collisions, u32), 0, COLLIDE_ALL | COLLIDE_WATER, MOVING, true},
    [PROPERTY_COLLISION_SPEED] = {AT(collision_speed, f64), 0, NUMBER_LIMIT, MOVING, false},
    [PROPERTY_SYNC_ERROR] = {AT(sync_error, f64), FLT_MIN, NUMBER_LIMIT, KINDS_SLEEPING, false},
    [PROPERTY_TRACKED] = {AT(tracked, bool), 0, 1, KINDS_SHOWING, false},
    [PROPERTY_MEDIUM] = {AT(medium, choice), 0, medium_count - 1, KIND_BIT(BODY_ZONE), false},
    [PROPERTY_RULES] = {AT(rules, choice), 0, rules_count - 1, CHARACTER, true},
    [PROPERTY_JUMP] = {AT(jump, bool), 0, 1, CHARACTER, true},
    [PROPERTY_SNEAK] = {AT(sneak, bool), 0, 1, CHARACTER, true},
    [PROPERTY_ROLLING_RESISTANCE] = {AT(rolling_resistance, f64), 0, NUMBER_LIMIT, MOVING, false, true},
    [PROPERTY_AIR_DRAG] = {AT(air_drag, f64), 0, NUMBER_LIMIT, MOVING, false, true},
    [PROPERTY_LIFT] = {AT(lift, f64), 0, NUMBER_LIMIT, MOVING, false},
    [PROPERTY_FROZEN] = {AT(frozen, bool), 0, 1, MOVING, false, true},
    [PROPERTY_SPEED_FACTOR] = {AT(speed_factor, f64), 0, SPEED_FACTOR_LIMIT, CHARACTER, false, true},
    [PROPERTY_OBSTACLES] = {AT(obstacles, u32), 0, OBSTACLE_ALL, CHARACTER, false, true},
    [PROPERTY_HEAVY_MASS] = {AT(heavy_mass, f64), 0, MASS_LIMIT, CHARACTER, false, true},
};
_Static_assert(COUNT_OF(properties) == property_count, "every property has a row");

const struct property_info *property_info(enum property property) {
    return (size_t)property < COUNT_OF(properties) ? &properties[property] : NULL;
}
