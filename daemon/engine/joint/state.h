// The state of a mechanism, and what its files ask of each other. Nothing outside this folder includes it.
//
// The same rows and the same factor serve two stages. One finds velocities. The other finds
// pseudo-velocities, which close gaps within the step and are then forgotten.
#pragma once

#include "daemon/engine/bullet/joint_rows.h"
#include "daemon/engine/joint/axis.h"
#include "daemon/engine/joint/mat3.h"
#include "daemon/engine/joint/mechanism.h"
#include "daemon/engine/joint/sparse.h"

#define NO_RANK UINT32_MAX

struct pose {
    vec3 centre;
    quat rotation;
};

// A body as the solver works on it.
struct member {
    struct twist velocity; // Of the present stage.
    struct twist kept;     // Of the velocity stage, during the other.
    vec3 inverse_mass;     // Along each of the world's axes.
    mat3 inverse_inertia;  // In those too, and stiffened.
    struct pose pose;      // Where joints are measured: first at the start of the step, then at its end.
    mat3 axes;             // Of that pose.
    vec3 moments;          // About its own axes, as stiffened.
    vec3 kept_stiffness;   // That of its loads, while a correction has its own.
    struct pose before;    // Until a correction has proved good.
};

// The linear part of a block's rows, which is seldom worth multiplying by.
enum linear_form { LINEAR_IDENTITY, LINEAR_ZERO, LINEAR_ANY };

// A joint has one block of three rows, or two: of points, then of turns.
struct block_plan {
    uint32_t bodies[2];
    uint32_t rank;
    enum linear_form form;
    bool turns;
};

struct block {
    struct joint_rows rows;
    vec3 target, compliance; // Each row is solved for speed + compliance * impulse = target.
    vec3 impulse;
    struct block_plan plan;
};

// What a block needs only among contacts or in a mechanism of several patches.
struct block_memory {
    vec3 target, impulse; // Of the velocity stage, during the other and until the next step.
    vec3 direction;       // For NNCG.
};

struct axis_state {
    struct axis_law law;
    struct axis_piece piece;
    bool lagging; // The factor does not have that piece, so the row is solved by passes.
    double drift; // The speed that the curve of the bodies' paths adds to the row's own.
};

// The z row of a block, if it is not rigid.
struct axis {
    uint32_t joint, block;
    struct axis_state now, kept; // `kept` is the velocity stage's, as in a block_memory.
    double inverse_mass;         // As if no other row were there.
    double position;             // Where the rows were made.
    double measured;             // At the members' poses.
    double low, high;            // The limits for this step.
    double tension;              // Of a rope: the impulse that it is steadied for.
    double swing_mass;           // Of a rope: what steadies it sideways, with its bodies' share.
};

// What the solver keeps for a joint besides.
struct joint_entry {
    enum joint_kind kind;
    uint32_t block, block_count;
    struct axis *axis; // Or NULL.
    vec3 levers[2];    // How far each anchor is from each of its body's axes.
};

// A block at one of its bodies.
struct block_end {
    uint32_t rank, block, side;
};

struct patch_body {
    uint32_t body, first_end, end_count; // The ends are in rising order of rank.
    uint32_t
        hub[2]; // The ranks of its own two nodes, if it has too many blocks to tie each to each; or NO_RANK.
};

// A run of joints that is factored together: nearly always all of them.
struct patch {
    uint32_t first_block, block_count, first_axis, axis_count;
    struct sparse matrix;
    ARRAY(struct patch_body) bodies;
    ARRAY(struct block_end) ends;
    ARRAY(uint32_t) slots; // In the order in which the matrix is filled.
    bool stale;            // The factor is not that of the rows and compliances.
    int factorings;        // That this stage may still spend on changing pieces.
};

struct mechanism {
    uint32_t free_count, body_count, joint_count, block_count, axis_count;
    struct mechanism_joint *joints;
    struct joint_entry *links;
    struct block_plan *plans;
    struct block_memory *memories;
    struct axis *axes;
    vec3 *stiffness;   // For each body, the moments that the loads on it call for.
    uint32_t *degrees; // For each body, how many joints it has.
    ARRAY(struct patch) patches;

    // In the memory that it has been lent, as are the numbers of the patches' matrices.
    struct mechanism_body *bodies;
    struct member *members;
    struct block *blocks;
    size_t room;

    const atomic_bool *abandon;
    double step;
    double softness[2];  // The compliance of every row of points, and of turns.
    double tolerance;    // The least change of speed for which a row changes its piece.
    double unpushed_gap; // The widest, before the contact solver's position stage; infinite without one.
    bool cold;           // Nothing is known from the last step.
    bool fast;           // A body turns too far in this step for its start to say much of its end.
    bool strained;       // The last step could not close its gaps, so the rows give way.
    bool closed;         // The step is known to end with no gap, so there is no need to look.
    bool driving;
    size_t work;
};

static inline bool is_given_up(const struct mechanism *mechanism) {
    return atomic_load_explicit(mechanism->abandon, memory_order_relaxed);
}

// The linear part of the rows times a velocity, and its transpose times an impulse.
static inline vec3 along_rows(const struct block *block, vec3 v) {
    return block->plan.form == LINEAR_IDENTITY ? v
           : block->plan.form == LINEAR_ZERO   ? v3_splat(0)
                                               : mat3_mul_transposed(&block->rows.linear, v);
}

static inline vec3 from_rows(const struct block *block, vec3 v) {
    return block->plan.form == LINEAR_IDENTITY ? v
           : block->plan.form == LINEAR_ZERO   ? v3_splat(0)
                                               : mat3_mul(&block->rows.linear, v);
}

static inline vec3 block_speed(const struct block *block, const struct twist *a, const struct twist *b) {
    const struct joint_rows *rows = &block->rows;
    return v3_add(along_rows(block, v3_sub(a->linear, b->linear)),
                  v3_add(mat3_mul_transposed(&rows->angular[0], a->angular),
                         mat3_mul_transposed(&rows->angular[1], b->angular)));
}

static inline vec3 present_speed(const struct mechanism *mechanism, const struct block *block) {
    return block_speed(block, &mechanism->members[block->plan.bodies[0]].velocity,
                       &mechanism->members[block->plan.bodies[1]].velocity);
}

static inline void give_impulse(const struct mechanism *mechanism, struct block *block, vec3 impulse) {
    struct member *a = &mechanism->members[block->plan.bodies[0]],
                  *b = &mechanism->members[block->plan.bodies[1]];
    vec3 linear = from_rows(block, impulse);
    vec3 turn_a = mat3_mul(&a->inverse_inertia, mat3_mul(&block->rows.angular[0], impulse));
    vec3 turn_b = mat3_mul(&b->inverse_inertia, mat3_mul(&block->rows.angular[1], impulse));
    a->velocity = (struct twist){v3_add(a->velocity.linear, v3_mul(linear, a->inverse_mass)),
                                 v3_add(a->velocity.angular, turn_a)};
    b->velocity = (struct twist){v3_sub(b->velocity.linear, v3_mul(linear, b->inverse_mass)),
                                 v3_add(b->velocity.angular, turn_b)};
    block->impulse = v3_add(block->impulse, impulse);
}

static inline void set_pose(struct member *member, struct pose pose) {
    member->pose = pose;
    member->axes = mat3_from_quat(pose.rotation);
}

// rows.c

// Makes the rows at the members' poses, with their errors and the positions of the axes.
void make_rows(struct mechanism *mechanism);

// The errors of a joint at the members' poses, along the rows that its blocks have. Sets its axis'
// `measured`.
void measure_any_joint(const struct mechanism *mechanism, uint32_t joint, vec3 errors[2]);

// The same. A plain ball joint's error is the way between its anchors, which takes no rows.
static inline void measure_joint(const struct mechanism *mechanism, uint32_t index, vec3 errors[2]) {
    const struct mechanism_joint *joint = &mechanism->joints[index];
    const struct joint_entry *link = &mechanism->links[index];
    if (link->kind != JOINT_BALL || link->axis || joint->broken) {
        measure_any_joint(mechanism, index, errors);
        return;
    }
    const struct member *a = &mechanism->members[joint->bodies[0]],
                        *b = &mechanism->members[joint->bodies[1]];
    errors[0] = v3_add(v3_sub(a->pose.centre, b->pose.centre),
                       v3_sub(mat3_mul(&a->axes, joint->arms[0]), mat3_mul(&b->axes, joint->arms[1])));
    errors[1] = v3_splat(0);
}

// The inverse mass that one row, from 0 to 2, feels by itself.
double row_inverse_mass(const struct mechanism *mechanism, const struct block *block, int row);

// laws.c

// Each sets the laws of all axes for a stage, and their blocks' targets and compliances.
void set_velocity_laws(struct mechanism *mechanism);
void set_position_laws(struct mechanism *mechanism);

void set_axis_limits(const struct mechanism *mechanism, struct axis *axis, double take_up);

// stiffness.c

// Sets the members' inverse masses and inertias at their poses. With `slowing`, also slows the stiffened
// spins.
void stiffen_members(struct mechanism *mechanism, bool slowing);

// Sets the members' `stiffness` from the present impulses. False if that is far above what they were given.
bool weigh_loads(struct mechanism *mechanism);

// Sets its `tension` from the present impulse.
void weigh_rope(const struct mechanism *mechanism, struct axis *axis);

// Sets the two rows across a rope.
void steady_rope(struct mechanism *mechanism, struct axis *axis);

// anchors.c

// Slows the anchors' members if the bodies cannot follow them. Call it with the rows made and no impulses.
void temper_anchors(struct mechanism *mechanism);

// patch.c

// Divides the joints into patches.
void make_patches(struct mechanism *mechanism);
void patch_free(struct patch *patch);

// Solves its rows exactly, on the pieces that they have.
void patch_solve(struct mechanism *mechanism, struct patch *patch);

// pieces.c

// Has each patch solve afresh, with a new allowance of factorings.
void begin_stage(struct mechanism *mechanism, double tolerance);

// Gives the axis' block the target and the compliance of its piece. True if the compliance has changed.
bool follow_piece(const struct mechanism *mechanism, struct axis *axis);
void follow_pieces(struct mechanism *mechanism);

// Solves each patch in turn. A row that has no factoring to spare gets up to `passes` passes.
void sweep(struct mechanism *mechanism, int passes);

// velocities.c

// Predicts the end of the step from the members' velocities, and sets the targets so that the joints hold
// there. Returns the largest change that this makes to a prediction, in metres or radians.
double aim(struct mechanism *mechanism);

// The bodies' `move`s are the members' velocities.
void keep_moves(struct mechanism *mechanism);

// Between the velocity stage and the other.
void keep_velocity_stage(struct mechanism *mechanism);
void resume_velocity_stage(struct mechanism *mechanism);

// positions.c

// Metres or radians. A narrower gap is left alone.
#define CLOSED_GAP 0.00025

// Puts the members at the end of the step, where the bodies' `move` and `push` take them.
void advance_members(struct mechanism *mechanism);

// Sets the position stage going from the gaps at the end of the step. False if there are none to speak of.
bool begin_pushing(struct mechanism *mechanism);

static inline void mark_stale(struct mechanism *mechanism) {
    ARRAY_EACH (patch, &mechanism->patches)
        patch->stale = true;
}
