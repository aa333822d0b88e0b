// Passes of sequential impulses (projected Gauss-Seidel) over prepared wide contacts. Part of kernel.c.
//
// Plain passes hand a load down a stack, or from a heavy body to a light one, only a little at a time. So
// each pass is followed by a step of the nonsmooth nonlinear conjugate gradient method (NNCG; Silcowitz,
// Niebe and Erleben, 2010). With d the change that the pass made, beta = |d|^2 / |last d|^2, the impulses go
// on by beta * direction, and the direction becomes that plus the next d. A beta of 1 or more restarts the
// search. Each island has its own beta and stops by itself, so its result does not depend on what shares its
// lanes.
#pragma once

#include "daemon/engine/solve/wide_contact.h"

// An island has converged once a pass changes no velocity by more than this.
#define CONVERGED_VELOCITY 4e-4f
#define CONVERGED_PUSH 2e-3f

enum { GROUND_PASSES = 3 };

// An island needs many passes because each removes little of the error, so a small change proves less there.
// Past this many passes the threshold falls with their square, until it nears the rounding of floats.
#define USUAL_PASSES 24.0f
#define CONVERGED_LOWEST 1e-6f

LANES_INLINE float converged_velocity(int passes) {
    float share = fminf(1, USUAL_PASSES / (float)passes);
    return fmaxf(CONVERGED_VELOCITY * share * share, CONVERGED_LOWEST);
}

struct kernel_work {
    const struct solver_task *task;
    struct wide_contact *wides;
    size_t count;
    struct island_progress *islands;
    uint32_t *unconverged; // Room for the number of every body and every island.
};

LANES_INLINE bool goes_on(const struct solver_task *task) {
    return !atomic_load_explicit(task->abandon, memory_order_relaxed);
}

// The numbers of the bodies, or of the islands, that have yet to converge.
struct unconverged {
    uint32_t *items;
    size_t count;
};

// What a pass did to one wide contact.
struct pass_change {
    lane_mask active;
    lanes error, residual;
};

LANES_INLINE lanes change_impulse(struct wide_row *row, lanes by, lanes inverse_mass,
                                  struct pass_change *change) {
    by = masked(change->active, by);
    row->impulse += by;
    row->direction += by;
    change->residual += by * (by * inverse_mass);
    change->error = vmax(change->error, vabs(by * inverse_mass));
    return by;
}

// Like friction, but on the spin: the impulse that would stop the rolling, cut to a disc.
LANES_INLINE void solve_rolling(struct wide_contact *wide, struct velocities *velocities, lanes load,
                                struct pass_change *change, bool two_sided) {
    struct wide_row *rows = wide->rolling_rows;
    lanes wanted[2], limit = wide->rolling_arm * load;
    for (int i = 0; i < 2; i++)
        wanted[i] =
            rows[i].impulse - angular_velocity(velocities, &rows[i], two_sided) * rows[0].effective_mass;
    lanes length2 = wanted[0] * wanted[0] + wanted[1] * wanted[1];
    lanes share = blend(length2 > limit * limit, limit / vsqrt(vmax(length2, splat(1e-37f))), splat(1));
    for (int i = 0; i < 2; i++)
        apply_angular(
            velocities, &rows[i],
            change_impulse(&rows[i], wanted[i] * share - rows[i].impulse, wide->rolling_inverse_mass, change),
            two_sided);
}

LANES_INLINE void solve_friction(struct wide_contact *wide, struct velocities *velocities,
                                 struct pass_change *change, bool two_sided) {
    lanes load = {0}, twist_limit = {0};
    for (int i = 0; i < wide->point_count; i++) {
        lanes impulse = vmax(wide->points[i].row.impulse, splat(0));
        load += impulse;
        twist_limit += impulse * wide->points[i].radius;
    }
    twist_limit *= wide->friction;
    if (wide->rolls) {
        // It also stops a ball that spins on the spot.
        twist_limit += wide->rolling_arm * load;
        solve_rolling(wide, velocities, load, change, two_sided);
    }
    struct wide_row *twist = &wide->twist, *tangent_rows = wide->tangent_rows;
    lanes wanted = twist->impulse - angular_velocity(velocities, twist, two_sided) * twist->effective_mass;
    wanted = vmax(vmin(wanted, twist_limit), -twist_limit);
    apply_angular(velocities, twist,
                  change_impulse(twist, wanted - twist->impulse, wide->twist_inverse_mass, change),
                  two_sided);

    const lanes3 *tangents = wide->tangents;
    lanes slip_u = linear_velocity(velocities, tangents[0], two_sided) +
                   angular_velocity(velocities, &tangent_rows[0], two_sided);
    lanes slip_v = linear_velocity(velocities, tangents[1], two_sided) +
                   angular_velocity(velocities, &tangent_rows[1], two_sided);
    lanes u = tangent_rows[0].impulse - slip_u * tangent_rows[0].effective_mass,
          v = tangent_rows[1].impulse - slip_v * tangent_rows[0].effective_mass;
    lanes limit = wide->friction * load, length2 = u * u + v * v;
    lane_mask slipping = length2 > limit * limit;
    if (any(slipping)) {
        lanes share = blend(slipping, limit / vsqrt(vmax(length2, splat(1e-37f))), splat(1));
        u *= share;
        v *= share;
    }
    u = change_impulse(&tangent_rows[0], u - tangent_rows[0].impulse, wide->tangent_inverse_mass, change);
    v = change_impulse(&tangent_rows[1], v - tangent_rows[1].impulse, wide->tangent_inverse_mass, change);
    apply_linear(wide, velocities, add3(scale3(tangents[0], u), scale3(tangents[1], v)), two_sided);
    apply_angular(velocities, &tangent_rows[0], u, two_sided);
    apply_angular(velocities, &tangent_rows[1], v, two_sided);
}

LANES_INLINE void solve_points(struct wide_contact *wide, struct velocities *velocities,
                               struct pass_change *change, bool two_sided) {
    lanes along = linear_velocity(velocities, wide->normal, two_sided), total = {0};
    // Each point's velocity error is found at once, and then corrected for the points before it. That keeps
    // the chain of results that wait for each other short.
    lanes changes[MANIFOLD_POINTS];
    const struct velocities before = *velocities;
#pragma GCC unroll 4
    for (int i = 0; i < MANIFOLD_POINTS; i++) {
        if (i >= wide->point_count)
            break;
        struct wide_point *point = &wide->points[i];
        lanes error = point->target - along - angular_velocity(&before, &point->row, two_sided);
#pragma GCC unroll 3
        for (int j = 0; j < i; j++)
            error -= changes[j] * point->coupling[j];
        changes[i] = change_impulse(&point->row, vmax(error * point->row.effective_mass, -point->row.impulse),
                                    point->inverse_effective_mass, change);
        apply_angular(velocities, &point->row, changes[i], two_sided);
        total += changes[i];
    }
    apply_linear(wide, velocities, scale3(wide->normal, total), two_sided);
}

LANES_INLINE void extrapolate_impulse(struct wide_row *row, lanes beta) {
    row->direction *= beta;
    row->impulse += row->direction;
}

// Negative in the lanes that are empty or have converged.
LANES_INLINE lanes betas_of(const struct kernel_work *work, const struct wide_contact *wide) {
    if (wide->one_island)
        return blend(wide->used, splat(work->islands[wide->islands[0]].beta), splat(-1));
    lanes beta = {0};
#pragma GCC unroll 8
    for (int lane = 0; lane < LANES; lane++)
        beta[lane] = work->islands[wide->islands[lane]].beta;
    return beta;
}

LANES_INLINE void add_lane(struct island_progress *island, const struct pass_change *change, int lane) {
    island->residual += change->residual[lane];
    island->error = island->error > change->error[lane] ? island->error : change->error[lane];
}

// Lane by lane, so that the sums are the same at any width. In a heap they stay in registers meanwhile.
LANES_INLINE void add_to_islands(const struct kernel_work *work, const struct wide_contact *wide,
                                 const struct pass_change *change) {
    if (wide->one_island) {
        struct island_progress *island = &work->islands[wide->islands[0]],
                               sums = {.residual = island->residual, .error = island->error};
#pragma GCC unroll 8
        for (int lane = 0; lane < LANES; lane++)
            add_lane(&sums, change, lane);
        island->residual = sums.residual;
        island->error = sums.error;
        return;
    }
#pragma GCC unroll 8
    for (int lane = 0; lane < LANES; lane++)
        add_lane(&work->islands[wide->islands[lane]], change, lane);
}

LANES_INLINE void solve_wide_contact(const struct kernel_work *work, struct wide_contact *wide, bool pushing,
                                     bool two_sided) {
    lanes beta = betas_of(work, wide);
    struct pass_change change = {beta >= 0};
    if (!any(change.active))
        return;
    beta = vmax(beta, splat(0));
    for (int i = 0; i < wide->point_count; i++)
        extrapolate_impulse(&wide->points[i].row, beta);
    struct velocities velocities = load_velocities(wide, pushing ? PUSH : VELOCITY, two_sided);
    if (!pushing) {
        extrapolate_impulse(&wide->tangent_rows[0], beta);
        extrapolate_impulse(&wide->tangent_rows[1], beta);
        extrapolate_impulse(&wide->twist, beta);
        for (int i = 0; wide->rolls && i < 2; i++)
            extrapolate_impulse(&wide->rolling_rows[i], beta);
        solve_friction(wide, &velocities, &change, two_sided);
    }
    solve_points(wide, &velocities, &change, two_sided);
    store_velocities(wide, pushing ? PUSH : VELOCITY, &velocities, two_sided);
    wide->error = blend(change.active, change.error, wide->error);
    add_to_islands(work, wide, &change);
}

// Sets each island's beta for the next pass. False if all have converged.
static bool check_convergence(const struct kernel_work *work, struct unconverged *islands, float threshold,
                              bool may_extrapolate) {
    size_t kept = 0;
    for (size_t i = 0; i < islands->count; i++) {
        struct island_progress *island = &work->islands[islands->items[kept] = islands->items[i]];
        bool unfinished = island->error > threshold,
             extrapolates = may_extrapolate & (island->residual < island->last_residual);
        const float betas[] = {-1, -1, 0, island->residual / island->last_residual};
        island->beta = betas[2 * unfinished + extrapolates];
        island->last_residual = island->residual;
        island->residual = island->error = 0;
        kept += unfinished;
    }
    return (islands->count = kept) > 0;
}

// Does to the velocities what extrapolate_impulse() will do to the impulses, in which they are linear.
// `start` holds them as the last pass found them.
static void extrapolate_velocities(const struct kernel_work *work, struct unconverged *bodies, size_t which) {
    size_t kept = 0;
    for (size_t i = 0; i < bodies->count; i++)
        kept += work->islands[work->task->islands[bodies->items[kept] = bodies->items[i]]].beta >= 0;
    bodies->count = kept;
    for (size_t i = 0; i < kept; i++) {
        struct solver_body *body = &work->task->bodies[bodies->items[i]];
        float beta = work->islands[work->task->islands[bodies->items[i]]].beta;
        for (size_t at = 0; at < sizeof body->direction; at += sizeof(lanes)) {
            lanes velocity, last, direction;
            memcpy(&velocity, (char *)body + which + at, sizeof velocity);
            memcpy(&last, (char *)&body->start + at, sizeof last);
            memcpy(&direction, (char *)&body->direction + at, sizeof direction);
            direction = (direction + (velocity - last)) * beta;
            velocity += direction;
            memcpy((char *)body + which + at, &velocity, sizeof velocity);
            memcpy((char *)&body->start + at, &velocity, sizeof velocity);
            memcpy((char *)&body->direction + at, &direction, sizeof direction);
        }
    }
}

// All but number 0, which never moves.
static struct unconverged all_unconverged(uint32_t *room, size_t count) {
    for (uint32_t i = 1; i < count; i++)
        room[i - 1] = i;
    return (struct unconverged){room, count - 1};
}

static void solve_coupling(const struct kernel_work *work, enum solver_stage stage) {
    struct island_progress *island = &work->islands[1];
    struct coupling_change change = work->task->coupling->pass(work->task->coupling, stage, island->beta);
    island->residual += change.residual;
    island->error = fmaxf(island->error, change.error);
}

LANES_INLINE void run_passes(const struct kernel_work *work, int passes, bool pushing) {
    struct unconverged bodies = all_unconverged(work->unconverged, work->task->body_count);
    struct unconverged islands = all_unconverged(work->unconverged + bodies.count, work->task->island_count);
    struct wide_contact *end = work->wides + work->count, *ground = end;
    while (ground > work->wides && !ground[-1].two_sided)
        ground--;
    // A coupling undoes most of each pass, so there a pass's change is the whole error, however many it
    // needs.
    float threshold = pushing                ? CONVERGED_PUSH
                      : work->task->coupling ? CONVERGED_VELOCITY
                                             : converged_velocity(passes);
    // If the contacts cannot all be met, those with the ground are solved last, and so win.
    for (int pass = 0; pass < passes + GROUND_PASSES; pass++) {
        for (struct wide_contact *wide = work->wides; pass < passes && wide < ground && goes_on(work->task);
             wide++)
            solve_wide_contact(work, wide, pushing, true);
        if (work->task->coupling && pass < passes)
            solve_coupling(work, pushing ? STAGE_POSITION : STAGE_VELOCITY);
        for (struct wide_contact *wide = ground; wide < end; wide++)
            solve_wide_contact(work, wide, pushing, false);
        if (!goes_on(work->task) || !check_convergence(work, &islands, threshold, pass + 1 < passes))
            break;
        extrapolate_velocities(work, &bodies, pushing ? PUSH : VELOCITY);
    }
}

// Two stages call this, and share one inlined copy of the passes.
static void solve_velocities(const struct kernel_work *work, int passes) {
    run_passes(work, passes, false);
}
