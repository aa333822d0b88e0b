#include "daemon/engine/character/slide.h"

// Ground is anything up to 50 degrees steep.
#define GROUND_COSINE 0.64
#define GROUND_TANGENT 1.2

// A walker keeps this far off a wall. If it catches on something all the same, it backs off further
// than the 8 mm by which two pieces of the game's map can be out of line.
#define WALL_CLEARANCE 0.001
#define SNAG_CLEARANCE 0.02
#define SNAG_PROBE 0.1
#define SNAG_COSINE 0.96

// A walker that pushing cannot free is lifted, a little at a time.
#define LIFT_STEP 0.25
#define LIFT_LIMIT 50.0

#define NO_MOTION 1e-9

enum { SLIDES = 6, PUSHES = 8 };

struct sliding_box {
    struct collider_cache *cache;
    vec3 position, half;
    uint64_t ignored;
    vec3 normal; // Of the last hit.
    uint64_t touched;
    vec3 wall;    // As in struct slide_state.
    bool resting; // It has not moved since it came down on ground.
};

// Goes as far as it can, and returns the share of `motion` that is left; 0 if nothing was in the way.
static double advance(struct sliding_box *box, vec3 motion) {
    struct box_hit hit;
    if (v3_length2(motion) < NO_MOTION * NO_MOTION)
        return 0;
    box->resting = false;
    if (!cache_sweep(box->cache, box->position, box->half, motion, box->ignored, &hit, &box->touched)) {
        box->position = v3_add(box->position, motion);
        return 0;
    }
    box->position = v3_add_scaled(box->position, motion, hit.fraction);
    box->normal = hit.normal;
    return 1 - hit.fraction;
}

static bool is_ground(vec3 normal) {
    return normal.z >= GROUND_COSINE;
}

// What is left of `v` once the part that runs into a surface is taken off.
static vec3 clipped(vec3 v, vec3 normal) {
    return v3_add_scaled(v, normal, -min_of(v3_dot(v, normal), 0));
}

// Slides down what is too steep to stand on. True if the fall was cut short, by ground or in a cleft.
static bool fall(struct sliding_box *box, double distance) {
    vec3 motion = {0, 0, -distance}, last = {0, 0, 0};
    for (int i = 0; i < SLIDES; i++) {
        double left = advance(box, motion);
        if (left == 0)
            return false;
        box->resting = is_ground(box->normal);
        if (box->resting)
            return true;
        distance *= left;
        motion = clipped(v3(0, 0, -distance), box->normal);
        if (v3_dot(motion, last) < -NO_MOTION) {
            vec3 cleft = v3_normalize(v3_cross(last, box->normal));
            if (sqrt(1 - min_of(cleft.z * cleft.z, 1)) >= GROUND_COSINE)
                return true;
            motion = v3_scale(cleft, -distance * cleft.z);
        }
        last = box->normal;
    }
    return true;
}

struct walk_result {
    struct sliding_box box;
    vec3 velocity; // What the walls left of it.
    bool blocked;
};

static vec3 over_ground(vec3 motion, vec3 ground) {
    return v3(motion.x, motion.y, max_of(-v3_dot(motion, ground) / ground.z, 0));
}

// Backs off a wall, if that opens the way along it.
static bool sidestep(struct walk_result *result, vec3 wish, vec3 wall, double clearance, vec3 ground) {
    struct sliding_box aside = result->box;
    advance(&aside, over_ground(v3_scale(wall, clearance), ground));
    struct sliding_box probe = aside;
    vec3 along = clipped(wish, wall);
    if (v3_length(along) < NO_MOTION ||
        (advance(&probe, over_ground(v3_scale(v3_normalize(along), SNAG_PROBE), ground)) > 0 &&
         !is_ground(probe.normal)))
        return false;
    aside.wall = wall;
    *result = (struct walk_result){aside, along, true};
    return true;
}

// Sets the way on from a wall that was just met. False in a corner.
static bool turn_along(struct walk_result *result, vec3 wish, vec3 wall, vec3 ground) {
    vec3 last = result->box.wall;
    bool sharp = v3_length2(last) > 0 && v3_dot(wall, last) < SNAG_COSINE;
    if (sharp && v3_dot(clipped(wish, last), wall) < 0 &&
        sidestep(result, wish, last, SNAG_CLEARANCE, ground))
        return true;
    result->velocity = clipped(wish, wall);
    if (v3_dot(result->velocity, last) < -NO_MOTION)
        return sidestep(result, wish, wall, WALL_CLEARANCE, ground) ||
               (sharp && sidestep(result, wish, wall, SNAG_CLEARANCE, ground));
    advance(&result->box, v3_scale(wall, WALL_CLEARANCE));
    result->box.wall = wall;
    return true;
}

static struct walk_result walk(struct sliding_box box, vec3 wish, vec3 ground) {
    struct walk_result result = {box, wish, false};
    double left = 1;
    for (int i = 0; i < SLIDES; i++) {
        left *= advance(&result.box, over_ground(v3_scale(result.velocity, left), ground));
        if (left == 0)
            break;
        vec3 normal = result.box.normal;
        if (is_ground(normal)) {
            ground = normal;
            continue;
        }
        result.blocked = true;
        if (turn_along(&result, wish, v3_normalize(v3(normal.x, normal.y, 0)), ground))
            continue;
        // In a corner it stays put, or it would rattle between the clearances of the two walls.
        if (v3_distance(result.box.position, box.position) < SNAG_CLEARANCE)
            result.box.position = box.position;
        result.box.wall = result.velocity = v3_splat(0);
        break;
    }
    return result;
}

// Comes down on ground that is no further below than `distance`, or stays where it is.
static bool settle(struct sliding_box *box, double distance) {
    struct sliding_box lowered = *box;
    if (advance(&lowered, v3(0, 0, -distance)) == 0 || !is_ground(lowered.normal))
        return false;
    *box = lowered;
    box->resting = true;
    return true;
}

static double progress(const struct walk_result *result, vec3 from, vec3 wish) {
    return v3_dot(v3_sub(result->box.position, from), v3_normalize(wish));
}

static struct walk_result walk_on_ground(struct sliding_box box, vec3 wish) {
    vec3 from = box.position, level = {0, 0, 1};
    double slope_drop = v3_length(wish) * GROUND_TANGENT + TOUCH_DEPTH;
    struct walk_result low = walk(box, wish, is_ground(box.normal) ? box.normal : level);
    if (low.blocked) {
        struct sliding_box raised = box;
        advance(&raised, v3(0, 0, STEP_HEIGHT));
        struct walk_result high = walk(raised, wish, level);
        if (progress(&high, from, wish) >
                progress(&low, from, wish) + SNAG_CLEARANCE * (high.blocked ? 1.5 : 0) &&
            settle(&high.box, high.box.position.z - from.z + min_of(slope_drop, STEP_HEIGHT)))
            return high;
    }
    // Without this, a walker would go down a hill in hops.
    if (!settle(&low.box, low.box.position.z - from.z + min_of(slope_drop, STEP_HEIGHT)))
        low.box.touched = box.touched;
    return low;
}

void slide_move(struct walker *walker) {
    struct slide_state *state = walker->state;
    struct sliding_box box = {walker->cache, walker->position, walker->half, .normal = state->ground,
                              .wall = state->wall};
    box.resting = is_ground(state->ground) && v3_equal(state->position, walker->position);
    vec3 wish = {walker->velocity.x, walker->velocity.y, 0};
    double rise = walker->velocity.z;
    bool cut_short = rise < 0 ? box.resting || fall(&box, -rise) : advance(&box, v3(0, 0, rise)) > 0;
    walker->on_ground = cut_short && rise < 0;

    struct walk_result result = {box, v3_splat(0), false};
    if (v3_length2(wish) >= NO_MOTION * NO_MOTION)
        result = walker->on_ground ? walk_on_ground(box, wish) : walk(box, wish, v3(0, 0, 1));
    walker->position = result.box.position;
    walker->velocity = v3(result.velocity.x, result.velocity.y, cut_short ? 0 : rise);
    walker->against_wall = result.blocked;
    *state = (struct slide_state){.position = walker->position};
    if (v3_dot(wish, result.box.wall) < 0)
        state->wall = result.box.wall;
    if (result.box.resting && result.box.touched == 0)
        state->ground = result.box.normal;
    walker->support = walker->on_ground ? result.box.touched : 0;
}

static void slide(struct sliding_box *box, vec3 motion) {
    for (int i = 0; i < SLIDES; i++) {
        double left = advance(box, motion);
        motion = clipped(v3_scale(motion, left), box->normal);
    }
}

void slide_with_platform(struct walker *walker, vec3 motion, uint64_t platform) {
    struct sliding_box box = {walker->cache, walker->position, walker->half, .ignored = platform};
    slide(&box, motion);
    walker->position = box.position;
}

// Pushes are swept, so the way out of one thing never leads through another.
bool depenetrate(struct walker *walker) {
    struct sliding_box box = {walker->cache, walker->position, walker->half};
    vec3 way;
    bool inside = cache_overlap(box.cache, box.position, box.half, &way);
    for (int i = 0; inside && i < PUSHES; i++) {
        slide(&box, way);
        inside = cache_overlap(box.cache, box.position, box.half, &way);
    }
    for (int i = 1; inside && i * LIFT_STEP <= LIFT_LIMIT; i++) {
        box.position = v3_add(walker->position, v3(0, 0, i * LIFT_STEP));
        inside = cache_overlap(box.cache, box.position, box.half, NULL);
        if (!inside)
            advance(&box, v3(0, 0, -LIFT_STEP));
    }
    if (!inside)
        walker->position = box.position;
    return !inside;
}
