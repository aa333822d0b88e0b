#include "daemon/engine/character/stride.h"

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

struct mover {
    struct terrain *terrain;
    vec3 position, half;
    uint64_t ignored;
    vec3 normal; // Of the last touch.
    uint64_t touched;
    vec3 wall;    // As in struct footing.
    bool resting; // It has not moved since it came down on ground.
};

// Goes as far as it can, and returns the share of `motion` that is left; 0 if nothing was in the way.
static double advance(struct mover *mover, vec3 motion) {
    struct touch touch;
    if (v3_length2(motion) < NO_MOTION * NO_MOTION)
        return 0;
    mover->resting = false;
    if (!terrain_sweep(mover->terrain, mover->position, mover->half, motion, mover->ignored, &touch,
                       &mover->touched)) {
        mover->position = v3_add(mover->position, motion);
        return 0;
    }
    mover->position = v3_add_scaled(mover->position, motion, touch.fraction);
    mover->normal = touch.normal;
    return 1 - touch.fraction;
}

static bool is_ground(vec3 normal) {
    return normal.z >= GROUND_COSINE;
}

// What is left of `v` once the part that runs into a surface is taken off.
static vec3 clipped(vec3 v, vec3 normal) {
    return v3_add_scaled(v, normal, -min_of(v3_dot(v, normal), 0));
}

// Slides down what is too steep to stand on. True if the fall was cut short, by ground or in a cleft.
static bool fall(struct mover *mover, double distance) {
    vec3 motion = {0, 0, -distance}, last = {0, 0, 0};
    for (int i = 0; i < SLIDES; i++) {
        double left = advance(mover, motion);
        if (left == 0)
            return false;
        mover->resting = is_ground(mover->normal);
        if (mover->resting)
            return true;
        distance *= left;
        motion = clipped(v3(0, 0, -distance), mover->normal);
        if (v3_dot(motion, last) < -NO_MOTION) {
            vec3 cleft = v3_normalize(v3_cross(last, mover->normal));
            if (sqrt(1 - min_of(cleft.z * cleft.z, 1)) >= GROUND_COSINE)
                return true;
            motion = v3_scale(cleft, -distance * cleft.z);
        }
        last = mover->normal;
    }
    return true;
}

struct passage {
    struct mover mover;
    vec3 velocity; // What the walls left of it.
    bool blocked;
};

static vec3 over_ground(vec3 motion, vec3 ground) {
    return v3(motion.x, motion.y, max_of(-v3_dot(motion, ground) / ground.z, 0));
}

// Backs off a wall, if that opens the way along it.
static bool sidestep(struct passage *passage, vec3 wish, vec3 wall, double clearance, vec3 ground) {
    struct mover aside = passage->mover;
    advance(&aside, over_ground(v3_scale(wall, clearance), ground));
    struct mover probe = aside;
    vec3 along = clipped(wish, wall);
    if (v3_length(along) < NO_MOTION ||
        (advance(&probe, over_ground(v3_scale(v3_normalize(along), SNAG_PROBE), ground)) > 0 &&
         !is_ground(probe.normal)))
        return false;
    aside.wall = wall;
    *passage = (struct passage){aside, along, true};
    return true;
}

// Sets the way on from a wall that was just met. False in a corner.
static bool turn_along(struct passage *passage, vec3 wish, vec3 wall, vec3 ground) {
    vec3 last = passage->mover.wall;
    bool sharp = v3_length2(last) > 0 && v3_dot(wall, last) < SNAG_COSINE;
    if (sharp && v3_dot(clipped(wish, last), wall) < 0 &&
        sidestep(passage, wish, last, SNAG_CLEARANCE, ground))
        return true;
    passage->velocity = clipped(wish, wall);
    if (v3_dot(passage->velocity, last) < -NO_MOTION)
        return sidestep(passage, wish, wall, WALL_CLEARANCE, ground) ||
               (sharp && sidestep(passage, wish, wall, SNAG_CLEARANCE, ground));
    advance(&passage->mover, v3_scale(wall, WALL_CLEARANCE));
    passage->mover.wall = wall;
    return true;
}

static struct passage walk(struct mover mover, vec3 wish, vec3 ground) {
    struct passage passage = {mover, wish, false};
    double left = 1;
    for (int i = 0; i < SLIDES; i++) {
        left *= advance(&passage.mover, over_ground(v3_scale(passage.velocity, left), ground));
        if (left == 0)
            break;
        vec3 normal = passage.mover.normal;
        if (is_ground(normal)) {
            ground = normal;
            continue;
        }
        passage.blocked = true;
        if (turn_along(&passage, wish, v3_normalize(v3(normal.x, normal.y, 0)), ground))
            continue;
        // Or it would rattle between the clearances of the two walls.
        if (v3_distance(passage.mover.position, mover.position) < SNAG_CLEARANCE)
            passage.mover.position = mover.position;
        passage.mover.wall = passage.velocity = v3_splat(0);
        break;
    }
    return passage;
}

// Comes down on ground that is no further below than `distance`, or stays where it is.
static bool settle(struct mover *mover, double distance) {
    struct mover lowered = *mover;
    if (advance(&lowered, v3(0, 0, -distance)) == 0 || !is_ground(lowered.normal))
        return false;
    *mover = lowered;
    mover->resting = true;
    return true;
}

static double progress(const struct passage *passage, vec3 from, vec3 wish) {
    return v3_dot(v3_sub(passage->mover.position, from), v3_normalize(wish));
}

static struct passage walk_on_ground(struct mover mover, vec3 wish) {
    vec3 from = mover.position, level = {0, 0, 1};
    double slope_drop = v3_length(wish) * GROUND_TANGENT + TOUCH_DEPTH;
    struct passage low = walk(mover, wish, is_ground(mover.normal) ? mover.normal : level);
    if (low.blocked) {
        struct mover raised = mover;
        advance(&raised, v3(0, 0, STEP_HEIGHT));
        struct passage high = walk(raised, wish, level);
        if (progress(&high, from, wish) >
                progress(&low, from, wish) + SNAG_CLEARANCE * (high.blocked ? 1.5 : 0) &&
            settle(&high.mover, high.mover.position.z - from.z + min_of(slope_drop, STEP_HEIGHT)))
            return high;
    }
    // Without this, a walker would go down a hill in hops.
    if (!settle(&low.mover, low.mover.position.z - from.z + min_of(slope_drop, STEP_HEIGHT)))
        low.mover.touched = mover.touched;
    return low;
}

uint64_t stride(struct terrain *terrain, struct walker *walker, struct footing *footing) {
    struct mover mover = {terrain, walker->position, walker->half, .normal = footing->ground,
                          .wall = footing->wall};
    mover.resting = is_ground(footing->ground) && v3_equal(footing->position, walker->position);
    vec3 wish = {walker->velocity.x, walker->velocity.y, 0};
    double rise = walker->velocity.z;
    bool cut_short = rise < 0 ? mover.resting || fall(&mover, -rise) : advance(&mover, v3(0, 0, rise)) > 0;
    walker->on_ground = cut_short && rise < 0;

    struct passage passage = {mover, v3_splat(0), false};
    if (v3_length2(wish) >= NO_MOTION * NO_MOTION)
        passage = walker->on_ground ? walk_on_ground(mover, wish) : walk(mover, wish, v3(0, 0, 1));
    walker->position = passage.mover.position;
    walker->velocity = v3(passage.velocity.x, passage.velocity.y, cut_short ? 0 : rise);
    walker->against_wall = passage.blocked;
    *footing = (struct footing){.position = walker->position};
    if (v3_dot(wish, passage.mover.wall) < 0)
        footing->wall = passage.mover.wall;
    if (passage.mover.resting && passage.mover.touched == 0)
        footing->ground = passage.mover.normal;
    return walker->on_ground ? passage.mover.touched : 0;
}

static void slide(struct mover *mover, vec3 motion) {
    for (int i = 0; i < SLIDES; i++) {
        double left = advance(mover, motion);
        motion = clipped(v3_scale(motion, left), mover->normal);
    }
}

void stride_carried(struct terrain *terrain, struct walker *walker, vec3 motion, uint64_t carrier) {
    struct mover mover = {terrain, walker->position, walker->half, .ignored = carrier};
    slide(&mover, motion);
    walker->position = mover.position;
}

// Pushes are swept, so the way out of one thing never leads through another.
bool stride_out(struct terrain *terrain, struct walker *walker) {
    struct mover mover = {terrain, walker->position, walker->half};
    vec3 way;
    bool inside = terrain_overlap(terrain, mover.position, mover.half, &way);
    for (int i = 0; inside && i < PUSHES; i++) {
        slide(&mover, way);
        inside = terrain_overlap(terrain, mover.position, mover.half, &way);
    }
    for (int i = 1; inside && i * LIFT_STEP <= LIFT_LIMIT; i++) {
        mover.position = v3_add(walker->position, v3(0, 0, i * LIFT_STEP));
        inside = terrain_overlap(terrain, mover.position, mover.half, &way);
        if (!inside)
            advance(&mover, v3(0, 0, -LIFT_STEP));
    }
    if (!inside)
        walker->position = mover.position;
    return !inside;
}
