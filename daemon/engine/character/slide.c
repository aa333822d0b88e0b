#include "daemon/engine/character/slide.h"

// A little more than the steepest ground drops over TREAD_DEPTH.
#define TREAD_DROP 0.251

// A walker that catches on something along a wall backs off further than the 8 mm by which two pieces of the
// game's map can be out of line.
#define SNAG_CLEARANCE 0.02
#define SNAG_PROBE 0.1
#define SNAG_COSINE 0.96

// A walker that pushing cannot free is lifted, a little at a time.
#define LIFT_STEP 0.25
#define LIFT_LIMIT 50.0

#define NO_MOTION 1e-9

enum { SLIDES = 6, PUSHES = 8, STRIDES_LIMIT = 16 };

struct sliding_box {
    struct collider_cache *cache;
    vec3 position, half;
    const struct solid_filter *filter;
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
    if (!cache_sweep(box->cache, box->position, box->half, motion, box->filter, &hit, &box->touched)) {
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
    bool blocked, stepped_up;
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

// For a box on the ground: whether it has only a narrow ledge of a wall under it. If so, `off` gets the place
// beside that ledge.
static bool is_on_ledge(struct sliding_box box, vec3 *off) {
    static const struct solid_filter no_people = {SOLID_PERSON};
    static const vec3 ways[] = {{1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}};
    const double reach = TREAD_DEPTH * sqrt(2);
    for (size_t i = 0; i < COUNT_OF(ways); i++) {
        struct sliding_box probe = box, aside = box;
        probe.filter = box.filter ? box.filter : &no_people;
        if (advance(&probe, v3_scale(ways[i], reach)) == 0 || fabs(probe.normal.z) >= GROUND_COSINE)
            continue;
        vec3 wall = v3_normalize(v3(probe.normal.x, probe.normal.y, 0));
        double gap = v3_dot(v3_sub(box.position, probe.position), wall);
        if (gap < TREAD_DEPTH && advance(&aside, v3_scale(wall, TREAD_DEPTH - gap)) == 0 &&
            !settle(&aside, TREAD_DROP)) {
            *off = aside.position;
            return true;
        }
    }
    return false;
}

// Comes down to no lower than a step below `height`.
static bool settle_below(struct sliding_box *box, double height) {
    return settle(box, box->position.z - height + STEP_HEIGHT + WALL_CLEARANCE);
}

// Replaces `low`, the walk that was blocked, if the walker gets further by first rising that much.
static bool step_up(struct sliding_box box, vec3 wish, double rise, struct walk_result *low) {
    vec3 from = box.position, off;
    advance(&box, v3(0, 0, rise));
    struct walk_result high = walk(box, wish, v3(0, 0, 1));
    if (progress(&high, from, wish) <=
            progress(low, from, wish) + SNAG_CLEARANCE * (high.blocked ? 1.5 : 0) ||
        !settle_below(&high.box, from.z) || (high.box.position.z > from.z && is_on_ledge(high.box, &off)))
        return false;
    high.stepped_up = true;
    *low = high;
    return true;
}

// The result's box is `resting` unless the ground has ended.
static struct walk_result stride(struct sliding_box box, vec3 wish) {
    struct walk_result result = walk(box, wish, is_ground(box.normal) ? box.normal : v3(0, 0, 1));
    if (result.blocked) {
        if (step_up(box, wish, STEP_HEIGHT, &result))
            return result;
        // A doorway over a step may leave less room than that.
        struct sliding_box ahead = box;
        ahead.position = v3_add(box.position, wish);
        double left = advance(&ahead, v3(0, 0, STEP_HEIGHT));
        if (left > 0 && left < 1 && step_up(box, wish, (1 - left) * STEP_HEIGHT, &result))
            return result;
    }
    // Without this, a walker would go down a hill or stairs in hops.
    if (!settle_below(&result.box, box.position.z)) {
        result.box.touched = box.touched;
        result.box.resting = false;
    }
    return result;
}

// One stride takes one step up or down. So where a long one fails, it is done again in strides that cannot
// span two.
static struct walk_result walk_on_ground(struct sliding_box box, vec3 wish) {
    struct walk_result result = stride(box, wish);
    double length = v3_length(wish);
    bool cut_short = result.blocked && (result.stepped_up || length > 2 * TREAD_DEPTH);
    if (length <= TREAD_DEPTH || (result.box.resting && !cut_short))
        return result;
    int strides = (int)min_of(ceil(length / TREAD_DEPTH), STRIDES_LIMIT);
    bool blocked = false;
    result = (struct walk_result){box, v3_scale(wish, 1.0 / strides)};
    for (int i = 0; i < strides && v3_length2(result.velocity) > 0; i++) {
        result = i == 0 || result.box.resting ? stride(result.box, result.velocity)
                                              : walk(result.box, result.velocity, v3(0, 0, 1));
        blocked |= result.blocked;
    }
    return (struct walk_result){result.box, v3_scale(result.velocity, strides), blocked};
}

void slide_move(struct walker *walker) {
    struct slide_state *state = walker->state;
    struct sliding_box box = {walker->cache, walker->position, walker->half, .normal = state->ground,
                              .wall = state->wall};
    box.resting = is_ground(state->ground) && v3_equal(state->position, walker->position);
    vec3 wish = {walker->velocity.x, walker->velocity.y, 0};
    double rise = walker->velocity.z;
    bool cut_short = rise < 0 ? box.resting || fall(&box, -rise) : advance(&box, v3(0, 0, rise)) > 0;
    bool lands = rise < 0 && box.resting && !walker->on_ground;
    if (lands && is_on_ledge(box, &box.position))
        cut_short = box.resting = false;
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

void slide_along(struct walker *walker, vec3 motion, const struct solid_filter *filter) {
    struct sliding_box box = {walker->cache, walker->position, walker->half, filter};
    for (int i = 0; i < SLIDES; i++) {
        double left = advance(&box, motion);
        motion = clipped(v3_scale(motion, left), box.normal);
    }
    walker->position = box.position;
}

void slide_pushed(struct walker *walker, vec3 push, const struct solid_filter *filter) {
    vec3 level = v3(push.x, push.y, 0);
    slide_along(walker, v3(0, 0, push.z), filter);
    if (v3_length(level) < NO_MOTION)
        return;
    struct sliding_box box = {walker->cache, walker->position, walker->half, filter};
    bool stays_down = walker->on_ground && push.z <= NO_MOTION;
    walker->position = (stays_down ? walk_on_ground(box, level) : walk(box, level, v3(0, 0, 1))).box.position;
}

// Pushes are swept, so the way out of one thing never leads through another.
bool slide_out(struct walker *walker, const struct solid_filter *filter) {
    struct walker pushed = *walker;
    struct solid_filter no_people = filter ? *filter : (struct solid_filter){0};
    no_people.skipped_kinds |= SOLID_PERSON;
    vec3 way;
    for (int i = 0; cache_overlap(pushed.cache, pushed.position, pushed.half, filter, &way); i++) {
        if (i == PUSHES)
            return false;
        slide_along(&pushed, way, &no_people);
    }
    walker->position = pushed.position;
    return true;
}

bool depenetrate(struct walker *walker) {
    // A crate that lies on its head must not get it lifted onto that crate.
    static const struct solid_filter fixed = {SOLID_BODY | SOLID_PERSON};
    if (slide_out(walker, NULL) || slide_out(walker, &fixed))
        return true;
    struct sliding_box box = {walker->cache, walker->position, walker->half, &fixed};
    for (int i = 1; i * LIFT_STEP <= LIFT_LIMIT; i++) {
        box.position = v3_add(walker->position, v3(0, 0, i * LIFT_STEP));
        if (!cache_overlap(box.cache, box.position, box.half, &fixed, NULL)) {
            advance(&box, v3(0, 0, -LIFT_STEP));
            walker->position = box.position;
            return true;
        }
    }
    return false;
}
