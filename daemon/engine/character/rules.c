#include "daemon/engine/character/rules.h"

#include "world/character.h"

#define JUMP_SPEED 0.42
#define SWIM_STROKE 0.04

#define AIR_GRAVITY 0.08
#define AIR_FRICTION 0.98
#define LIQUID_GRAVITY 0.02
#define LEAVING_REACH 0.6
#define LEAVING_SPEED 0.3

#define LADDER_LIMIT 0.15
#define LADDER_CLIMB 0.2

// How much of the box does not count, at each end, when asking what the walker is in.
static const vec3 insets[] = {
    [MEDIUM_WATER] = {0, 0, 0.4}, [MEDIUM_LAVA] = {0.1, 0.1, 0.4}, [MEDIUM_LADDER] = {0, 0, 0}};

static bool is_in(const struct walker *walker, enum medium medium) {
    vec3 half = v3_max(v3_sub(walker->half, insets[medium]), v3_splat(0));
    return cache_touches_medium(walker->cache, aabb_around(walker->position, half), medium);
}

static void jump(struct walker *walker, enum rules rules, bool in_liquid) {
    if (in_liquid)
        walker->velocity.z += SWIM_STROKE;
    if (walker->on_ground && !(in_liquid && rules == RULES_VANILLA))
        walker->velocity.z = JUMP_SPEED;
}

static void accelerate(struct walker *walker, const struct controls *controls, double acceleration) {
    double scale = INPUT_SCALE * (controls->sneak ? SNEAK_SCALE : 1);
    vec3 move = v3_limit(v3(controls->move.x * scale, controls->move.y * scale, 0), 1);
    walker->velocity = v3_add_scaled(walker->velocity, move, acceleration * controls->speed_factor);
}

// Returns how far the walker rose.
static double apply_motion(struct walker *walker) {
    double before = walker->position.z;
    slide_move(walker);
    return walker->position.z - before;
}

static aabb box_ahead(const struct walker *walker, double reach) {
    return aabb_around(v3_add(walker->position, v3_add(walker->velocity, v3(0, 0, reach))), walker->half);
}

static bool touches_liquid(const struct walker *walker, aabb box) {
    return cache_touches_medium(walker->cache, box, MEDIUM_WATER) ||
           cache_touches_medium(walker->cache, box, MEDIUM_LAVA);
}

static void liquid_motion(struct walker *walker, const struct controls *controls, double friction) {
    walker->fall_distance = 0;
    accelerate(walker, controls, LOOSE_ACCELERATION);
    double rise = apply_motion(walker);

    bool leaving = controls->rules == RULES_DOCUMENTED && walker->against_wall &&
                   touches_liquid(walker, box_ahead(walker, LEAVING_REACH));
    walker->velocity = v3_scale(walker->velocity, friction);
    walker->velocity.z -= LIQUID_GRAVITY;
    if (controls->rules == RULES_VANILLA && walker->against_wall) {
        aabb box = box_ahead(walker, LEAVING_REACH - rise);
        leaving = !touches_liquid(walker, box) &&
                  !cache_overlap(walker->cache, aabb_centre(box), aabb_half(box), NULL, NULL);
    }
    if (leaving)
        walker->velocity.z = LEAVING_SPEED;
}

static void hold_ladder(struct walker *walker, bool sneak) {
    walker->velocity.x = clamp(walker->velocity.x, -LADDER_LIMIT, LADDER_LIMIT);
    walker->velocity.y = clamp(walker->velocity.y, -LADDER_LIMIT, LADDER_LIMIT);
    walker->velocity.z = max_of(walker->velocity.z, sneak ? 0 : -LADDER_LIMIT);
    walker->fall_distance = 0;
}

static void normal_motion(struct walker *walker, const struct controls *controls) {
    bool stood = walker->on_ground;
    accelerate(walker, controls, stood ? GROUND_ACCELERATION : LOOSE_ACCELERATION);
    bool holding = is_in(walker, MEDIUM_LADDER);
    if (holding)
        hold_ladder(walker, controls->sneak);

    double rise = apply_motion(walker);
    if (rise < 0 && !holding && !(stood && walker->on_ground))
        walker->fall_distance -= rise;

    if (walker->against_wall && is_in(walker, MEDIUM_LADDER))
        walker->velocity.z = LADDER_CLIMB;
    walker->velocity.z = (walker->velocity.z - AIR_GRAVITY) * AIR_FRICTION;
    walker->velocity.x *= stood ? GROUND_DRAG : AIR_DRAG;
    walker->velocity.y *= stood ? GROUND_DRAG : AIR_DRAG;
}

double walker_tick(struct walker *walker, const struct controls *controls) {
    bool in_water = is_in(walker, MEDIUM_WATER);
    bool in_liquid = in_water || is_in(walker, MEDIUM_LAVA);
    if (controls->jump)
        jump(walker, controls->rules, in_liquid);
    if (in_liquid)
        liquid_motion(walker, controls, in_water ? WATER_FRICTION : LAVA_FRICTION);
    else
        normal_motion(walker, controls);

    double fallen = walker->on_ground ? walker->fall_distance : 0;
    walker->fall_distance -= fallen;
    return fallen;
}

uint32_t walker_state(const struct walker *walker) {
    return (walker->on_ground ? STATE_ON_GROUND : 0) | (walker->against_wall ? STATE_AGAINST_WALL : 0) |
           (is_in(walker, MEDIUM_WATER) ? STATE_IN_WATER : 0) |
           (is_in(walker, MEDIUM_LAVA) ? STATE_IN_LAVA : 0) |
           (is_in(walker, MEDIUM_LADDER) ? STATE_ON_LADDER : 0);
}

struct handling walker_handling(uint32_t state, bool sneak, double speed_factor) {
    double scale = INPUT_SCALE * (sneak ? SNEAK_SCALE : 1) * speed_factor;
    if (state & (STATE_IN_WATER | STATE_IN_LAVA))
        return (struct handling){scale * LOOSE_ACCELERATION,
                                 state & STATE_IN_WATER ? WATER_FRICTION : LAVA_FRICTION};
    return state & STATE_ON_GROUND ? (struct handling){scale * GROUND_ACCELERATION, GROUND_DRAG}
                                   : (struct handling){scale * LOOSE_ACCELERATION, AIR_DRAG};
}
