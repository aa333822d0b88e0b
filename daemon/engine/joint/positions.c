// The position stage: Newton's method on the gaps that are left at the end of the step. It gives no velocity.
#include "common/rotation.h"
#include "common/turn.h"
#include "daemon/engine/joint/state.h"

// Metres or radians. After one correction, more are made only for a wider gap.
#define NEARLY_CLOSED_GAP 0.001

// A mechanism is strained from when it is left with such a gap until it is nearly closed.
#define STRAINED_GAP 0.01

#define PUSH_TOLERANCE 0.002 // Metres or radians a second.

// What one correction may do, in radians and metres. The contact solver's takes the smaller gap, because it
// cannot be checked.
#define TURN_LIMIT 0.3
#define GAP_LIMIT 0.25
#define PUSHED_GAP_LIMIT 0.05

// Metres a second. Contacts win over joints, and may open a gap this fast to take a body out of a wall.
#define PUSH_OUT_SPEED 1.0

// How far a step's corrections may move a body that has contacts, which they know nothing of.
#define TOUCHING_MOVE_LIMIT 0.002

// Corrections go on while each leaves less than this share of the sum of the squared gaps.
#define USEFUL_SHARE 0.9

enum {
    HALVINGS_LIMIT = 6,
    STEP_CORRECTIONS = 4,
    ASSEMBLY_CORRECTIONS = 32,
    LAGGING_PASSES = 8,
    PATCH_SWEEPS = 4
};

struct gaps {
    double widest, squares;
};

static struct pose advanced(struct pose pose, struct twist velocity, double seconds) {
    return (struct pose){v3_add_scaled(pose.centre, velocity.linear, seconds),
                         integrate_rotation(pose.rotation, v3_scale(velocity.angular, seconds), false)};
}

void advance_members(struct mechanism *mechanism) {
    for (uint32_t i = 0; i < mechanism->body_count; i++) {
        const struct mechanism_body *body = &mechanism->bodies[i];
        struct twist velocity = {v3_add(body->move.linear, body->push.linear),
                                 v3_add(body->move.angular, body->push.angular)};
        set_pose(&mechanism->members[i],
                 advanced((struct pose){body->centre, body->rotation}, velocity, mechanism->step));
    }
}

// Leaves the errors in the blocks' rows.
static struct gaps measure(struct mechanism *mechanism) {
    struct gaps gaps = {0};
    for (uint32_t i = 0; i < mechanism->joint_count; i++) {
        const struct joint_entry *link = &mechanism->links[i];
        const struct axis *axis = link->axis;
        vec3 errors[2];
        measure_joint(mechanism, i, errors);
        for (uint32_t k = 0; k < link->block_count; k++)
            mechanism->blocks[link->block + k].rows.error = errors[k];
        double past = axis ? axis->measured - clamp(axis->measured, axis->low, axis->high) : 0;
        double square = v3_length2(errors[0]) + v3_length2(errors[1]) + past * past;
        gaps.widest = max_of(gaps.widest, square);
        gaps.squares += square;
    }
    gaps.widest = sqrt(gaps.widest);
    return gaps;
}

// Sets the stage to close that share of the gaps.
static void set_targets(struct mechanism *mechanism, double share) {
    for (uint32_t i = 0; i < mechanism->body_count; i++)
        mechanism->members[i].velocity = (struct twist){0};
    for (struct block *block = mechanism->blocks; block < mechanism->blocks + mechanism->block_count;
         block++) {
        block->target = v3_scale(block->rows.error, -share / mechanism->step);
        block->impulse = v3_splat(0);
    }
    set_position_laws(mechanism);
}

bool begin_pushing(struct mechanism *mechanism) {
    advance_members(mechanism);
    double widest = mechanism->unpushed_gap = measure(mechanism).widest;
    set_targets(mechanism, widest > CLOSED_GAP ? min_of(1, PUSHED_GAP_LIMIT / widest) : 0);
    begin_stage(mechanism, PUSH_TOLERANCE);
    return widest > CLOSED_GAP;
}

static void solve_correction(struct mechanism *mechanism, double share, bool afresh) {
    if (afresh) {
        stiffen_members(mechanism, false);
        make_rows(mechanism);
    }
    set_targets(mechanism, share);
    for (int i = 0; i < (mechanism_is_exact(mechanism) ? 1 : PATCH_SWEEPS); i++)
        sweep(mechanism, LAGGING_PASSES);
}

static double widest_turn(const struct mechanism *mechanism) {
    double square = 0;
    for (uint32_t i = 0; i < mechanism->free_count; i++)
        square = max_of(square, v3_length2(mechanism->members[i].velocity.angular));
    return sqrt(square) * mechanism->step;
}

// The rows hold only for small turns. If the correction has wide ones, it is solved again with the bodies
// stiffened for its impulses, which makes it move them rather than turn them.
static void find_correction(struct mechanism *mechanism, double share, bool afresh) {
    solve_correction(mechanism, share, afresh);
    if (widest_turn(mechanism) <= TURN_LIMIT)
        return;
    // For the next step they are stiffened by their loads alone.
    for (uint32_t i = 0; i < mechanism->free_count; i++)
        mechanism->members[i].kept_stiffness = mechanism->stiffness[i];
    weigh_loads(mechanism);
    solve_correction(mechanism, share, true);
    for (uint32_t i = 0; i < mechanism->free_count; i++)
        mechanism->stiffness[i] = mechanism->members[i].kept_stiffness;
}

static double touching_move(const struct mechanism *mechanism) {
    double furthest = 0;
    for (uint32_t i = 0; i < mechanism->free_count; i++) {
        const struct mechanism_body *body = &mechanism->bodies[i];
        const struct twist *velocity = &mechanism->members[i].velocity;
        if (body->touches) // Twice its radius of gyration stands for its size.
            furthest = max_of(furthest, v3_length(velocity->linear) +
                                            2 * sqrt(v3_dot(velocity->angular, velocity->angular) *
                                                     v3_length(diagonal_of(body->inertia))));
    }
    return furthest * mechanism->step;
}

static void shift_members(struct mechanism *mechanism, double share) {
    for (struct member *member = mechanism->members; member < mechanism->members + mechanism->free_count;
         member++) {
        struct twist shift = {member->velocity.linear,
                              v3_limit(member->velocity.angular, TURN_LIMIT / mechanism->step)};
        member->before = member->pose;
        set_pose(member, advanced(member->pose, shift, share * mechanism->step));
    }
}

static void shift_back(struct mechanism *mechanism) {
    for (uint32_t i = 0; i < mechanism->free_count; i++)
        set_pose(&mechanism->members[i], mechanism->members[i].before);
}

struct closing {
    bool moved;
    double left; // The widest gap.
};

// The first correction uses the factor that there is, if that is near enough.
static struct closing close_gaps(struct mechanism *mechanism, struct gaps gaps) {
    bool afresh = mechanism->fast;
    double leeway = TOUCHING_MOVE_LIMIT;
    bool moved = false;
    begin_stage(mechanism, PUSH_TOLERANCE);
    for (int i = 0;
         i < STEP_CORRECTIONS && leeway > 0 && gaps.widest > (moved ? NEARLY_CLOSED_GAP : CLOSED_GAP); i++) {
        find_correction(mechanism, min_of(1, GAP_LIMIT / gaps.widest), afresh);
        double wanted = touching_move(mechanism);
        shift_members(mechanism, wanted > leeway ? leeway / wanted : 1);
        struct gaps left = measure(mechanism);
        bool useful = left.squares < USEFUL_SHARE * gaps.squares;
        if (left.squares < gaps.squares) {
            gaps = left;
            leeway -= wanted;
            moved = true;
        } else {
            shift_back(mechanism);
        }
        if (afresh && !useful)
            break;
        afresh = true;
    }
    return (struct closing){moved, gaps.widest};
}

static void set_push(struct mechanism_body *body, struct pose end, double rate) {
    body->push.linear = v3_sub(v3_scale(v3_sub(end.centre, body->centre), rate), body->move.linear);
    // A small ball may come near half a turn in a step, which two rotations cannot tell from the other way
    // round.
    if (v3_length2(body->move.angular) < (PI - 1) * (PI - 1) * rate * rate)
        body->push.angular =
            v3_sub(v3_scale(quat_turn_between(body->rotation, end.rotation), rate), body->move.angular);
}

// Takes off a velocity what a push has undone of it, and adds nothing.
static vec3 less_undone(vec3 velocity, vec3 push) {
    double against = -v3_dot(velocity, push);
    return against > 0 ? v3_add_scaled(velocity, push, min_of(1, against / v3_length2(push))) : velocity;
}

// The contact solver's push is one linear step. Among ropes that are nearly in line it can be far too long,
// and is then halved until it has done no harm. Returns the gaps that are left.
static struct gaps take_pushes(struct mechanism *mechanism) {
    for (int halvings = 0;; halvings++) {
        advance_members(mechanism);
        struct gaps gaps = measure(mechanism);
        if (gaps.widest <= mechanism->unpushed_gap + PUSH_OUT_SPEED * mechanism->step ||
            halvings == HALVINGS_LIMIT)
            return gaps;
        for (uint32_t i = 0; i < mechanism->free_count; i++) {
            struct twist *push = &mechanism->bodies[i].push;
            *push = (struct twist){v3_scale(push->linear, 0.5), v3_scale(push->angular, 0.5)};
        }
    }
}

void mechanism_finish(struct mechanism *mechanism) {
    if (mechanism->closed)
        return;
    struct gaps gaps = take_pushes(mechanism);
    struct closing closing = close_gaps(mechanism, gaps);
    for (uint32_t i = 0; closing.moved && i < mechanism->free_count; i++)
        set_push(&mechanism->bodies[i], mechanism->members[i].pose, 1 / mechanism->step);
    mechanism->strained = closing.left > (mechanism->strained ? NEARLY_CLOSED_GAP : STRAINED_GAP);
    // Where gaps stay open, only corrections hold the bodies up. They would gather speed where they hang.
    for (uint32_t i = 0; closing.left > NEARLY_CLOSED_GAP && i < mechanism->free_count; i++) {
        struct mechanism_body *body = &mechanism->bodies[i];
        body->velocity = (struct twist){less_undone(body->velocity.linear, body->push.linear),
                                        less_undone(body->velocity.angular, body->push.angular)};
    }
}

static void begin_assembly(struct mechanism *mechanism, double step) {
    for (uint32_t i = 0; i < mechanism->free_count; i++)
        mechanism->stiffness[i] = v3_splat(0);
    mechanism->cold = true;
    mechanism->strained = false;
    mechanism_begin(mechanism, step);
    mechanism->cold = true;
    for (struct axis *axis = mechanism->axes; axis < mechanism->axes + mechanism->axis_count; axis++) {
        set_axis_limits(mechanism, axis, INFINITY);
        axis->kept = (struct axis_state){0};
    }
}

bool mechanism_holds(struct mechanism *mechanism, double step) {
    begin_assembly(mechanism, step);
    return measure(mechanism).widest <= NEARLY_CLOSED_GAP;
}

bool mechanism_assemble(struct mechanism *mechanism, double step) {
    begin_assembly(mechanism, step);
    // The way may be long and need not lead downhill, as when a straight chain must buckle.
    double left = measure(mechanism).widest;
    for (int i = 0; i < ASSEMBLY_CORRECTIONS && left > CLOSED_GAP && !is_given_up(mechanism); i++) {
        begin_stage(mechanism, PUSH_TOLERANCE);
        find_correction(mechanism, 1, i > 0);
        shift_members(mechanism, 1);
        left = measure(mechanism).widest;
    }
    for (uint32_t i = 0; i < mechanism->free_count; i++) {
        mechanism->bodies[i].centre = mechanism->members[i].pose.centre;
        mechanism->bodies[i].rotation = mechanism->members[i].pose.rotation;
    }
    return left <= NEARLY_CLOSED_GAP;
}
