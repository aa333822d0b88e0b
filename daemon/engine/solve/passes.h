// Passes of sequential impulses over prepared bundles. Part of kernel.c.
//
// Plain passes hand a load down a stack, or from a heavy body to a light one, only a little at a time. So
// after each pass an island also goes on in the direction that its impulses have been taking (the nonsmooth
// nonlinear conjugate gradient method). Each island does that, and stops, by its own figures: its result
// does not depend on what shares its bundles.
#pragma once

#include "daemon/engine/solve/wide_contact.h"

// An island is settled once a pass changes no speed by more than this.
#define SETTLED_SPEED 4e-4f
#define SETTLED_PUSH 2e-3f

enum { GROUND_PASSES = 3 };

struct workspace {
    const struct solver_task *task;
    struct bundle *bundles;
    size_t count;
    struct progress *islands;
    uint32_t *going; // Room for the number of every body and every island.
};

// Numbers of those that have yet to settle.
struct going {
    uint32_t *items;
    size_t count;
};

// What a pass did to one bundle.
struct stride {
    lane_mask active;
    lanes error, energy;
};

LANES_INLINE lanes change_impulse(struct row *row, lanes by, lanes softness, struct stride *stride) {
    by = only(stride->active, by);
    row->impulse += by;
    row->trend += by;
    stride->energy += by * (by * softness);
    stride->error = most(stride->error, magnitude(by * softness));
    return by;
}

LANES_INLINE void solve_friction(struct bundle *bundle, struct speeds *speeds, struct stride *stride,
                                 bool two_sided) {
    lanes load = {0}, twist_limit = {0};
    for (int i = 0; i < bundle->point_count; i++) {
        lanes impulse = most(bundle->points[i].row.impulse, splat(0));
        load += impulse;
        twist_limit += impulse * bundle->points[i].radius;
    }
    twist_limit *= bundle->friction;
    struct row *twist = &bundle->twist, *slides = bundle->slides;
    lanes wanted = twist->impulse - angular_speed(speeds, twist, two_sided) * twist->mass;
    wanted = most(least(wanted, twist_limit), -twist_limit);
    apply_angular(speeds, twist,
                  change_impulse(twist, wanted - twist->impulse, bundle->twist_softness, stride), two_sided);

    const lanes3 *tangents = bundle->tangents;
    lanes slip_u =
        linear_speed(speeds, tangents[0], two_sided) + angular_speed(speeds, &slides[0], two_sided);
    lanes slip_v =
        linear_speed(speeds, tangents[1], two_sided) + angular_speed(speeds, &slides[1], two_sided);
    lanes u = slides[0].impulse - slip_u * slides[0].mass, v = slides[1].impulse - slip_v * slides[0].mass;
    lanes limit = bundle->friction * load, length2 = u * u + v * v;
    lane_mask slipping = length2 > limit * limit;
    if (any(slipping)) {
        lanes share = pick(slipping, limit / root(most(length2, splat(1e-37f))), splat(1));
        u *= share;
        v *= share;
    }
    u = change_impulse(&slides[0], u - slides[0].impulse, bundle->slide_softness, stride);
    v = change_impulse(&slides[1], v - slides[1].impulse, bundle->slide_softness, stride);
    apply_linear(bundle, speeds, add3(scale3(tangents[0], u), scale3(tangents[1], v)), two_sided);
    apply_angular(speeds, &slides[0], u, two_sided);
    apply_angular(speeds, &slides[1], v, two_sided);
}

LANES_INLINE void solve_points(struct bundle *bundle, struct speeds *speeds, struct stride *stride,
                               bool two_sided) {
    lanes along = linear_speed(speeds, bundle->normal, two_sided), total = {0};
    // What each point lacks is found at once, and then corrected for the points before it. That keeps the
    // chain of results that wait for each other short.
    lanes changes[MANIFOLD_POINTS];
    const struct speeds before = *speeds;
#pragma GCC unroll 4
    for (int i = 0; i < MANIFOLD_POINTS; i++) {
        if (i >= bundle->point_count)
            break;
        struct point *point = &bundle->points[i];
        lanes lack = point->target - along - angular_speed(&before, &point->row, two_sided);
#pragma GCC unroll 3
        for (int j = 0; j < i; j++)
            lack -= changes[j] * point->coupling[j];
        changes[i] = change_impulse(&point->row, most(lack * point->row.mass, -point->row.impulse),
                                    point->softness, stride);
        apply_angular(speeds, &point->row, changes[i], two_sided);
        total += changes[i];
    }
    apply_linear(bundle, speeds, scale3(bundle->normal, total), two_sided);
}

LANES_INLINE void follow_trend(struct row *row, lanes momentum) {
    row->trend *= momentum;
    row->impulse += row->trend;
}

LANES_INLINE void solve_bundle(const struct workspace *work, struct bundle *bundle, bool pushing,
                               bool two_sided) {
    lanes momentum = {0};
#pragma GCC unroll 8
    for (int lane = 0; lane < LANES; lane++)
        momentum[lane] = work->islands[bundle->islands[lane]].momentum;
    struct stride stride = {momentum >= 0};
    if (!any(stride.active))
        return;
    momentum = most(momentum, splat(0));
    for (int i = 0; i < bundle->point_count; i++)
        follow_trend(&bundle->points[i].row, momentum);
    struct speeds speeds = load_speeds(bundle, pushing ? PUSH : SPEED, two_sided);
    if (!pushing) {
        follow_trend(&bundle->slides[0], momentum);
        follow_trend(&bundle->slides[1], momentum);
        follow_trend(&bundle->twist, momentum);
        solve_friction(bundle, &speeds, &stride, two_sided);
    }
    solve_points(bundle, &speeds, &stride, two_sided);
    store_speeds(bundle, pushing ? PUSH : SPEED, &speeds, two_sided);
    bundle->error = pick(stride.active, stride.error, bundle->error);
#pragma GCC unroll 8
    for (int lane = 0; lane < LANES; lane++) {
        struct progress *island = &work->islands[bundle->islands[lane]];
        island->energy += stride.energy[lane];
        island->error = island->error > stride.error[lane] ? island->error : stride.error[lane];
    }
}

// Sets each island's momentum for the next pass. False if all have settled.
static bool judge_pass(const struct workspace *work, struct going *islands, float settled, bool may_leap) {
    size_t kept = 0;
    for (size_t i = 0; i < islands->count; i++) {
        struct progress *island = &work->islands[islands->items[kept] = islands->items[i]];
        bool goes_on = island->error > settled, leaps = may_leap & (island->energy < island->last_energy);
        const float momenta[] = {-1, -1, 0, island->energy / island->last_energy};
        island->momentum = momenta[2 * goes_on + leaps];
        island->last_energy = island->energy;
        island->energy = island->error = 0;
        kept += goes_on;
    }
    return (islands->count = kept) > 0;
}

// Does to the speeds what follow_trend will do to the impulses. `start` holds them as the last pass found
// them.
static void leap(const struct workspace *work, struct going *bodies, size_t which) {
    size_t kept = 0;
    for (size_t i = 0; i < bodies->count; i++)
        kept += work->islands[work->task->islands[bodies->items[kept] = bodies->items[i]]].momentum >= 0;
    bodies->count = kept;
    for (size_t i = 0; i < kept; i++) {
        struct solver_body *body = &work->task->bodies[bodies->items[i]];
        float momentum = work->islands[work->task->islands[bodies->items[i]]].momentum;
        for (size_t at = 0; at < sizeof body->trend; at += sizeof(lanes)) {
            lanes speed, last, trend;
            memcpy(&speed, (char *)body + which + at, sizeof speed);
            memcpy(&last, (char *)&body->start + at, sizeof last);
            memcpy(&trend, (char *)&body->trend + at, sizeof trend);
            trend = (trend + (speed - last)) * momentum;
            speed += trend;
            memcpy((char *)body + which + at, &speed, sizeof speed);
            memcpy((char *)&body->start + at, &speed, sizeof speed);
            memcpy((char *)&body->trend + at, &trend, sizeof trend);
        }
    }
}

// All but number 0, which never moves.
static struct going all_going(uint32_t *room, size_t count) {
    for (uint32_t i = 1; i < count; i++)
        room[i - 1] = i;
    return (struct going){room, count - 1};
}

LANES_INLINE void run_passes(const struct workspace *work, int passes, bool pushing) {
    struct going bodies = all_going(work->going, work->task->body_count);
    struct going islands = all_going(work->going + bodies.count, work->task->island_count);
    struct bundle *end = work->bundles + work->count, *ground = end;
    while (ground > work->bundles && !ground[-1].two_sided)
        ground--;
    // If the contacts cannot all be met, those with the ground get the last word.
    for (int pass = 0; pass < passes + GROUND_PASSES; pass++) {
        for (struct bundle *bundle = work->bundles; pass < passes && bundle < ground; bundle++)
            solve_bundle(work, bundle, pushing, true);
        for (struct bundle *bundle = ground; bundle < end; bundle++)
            solve_bundle(work, bundle, pushing, false);
        if (!judge_pass(work, &islands, pushing ? SETTLED_PUSH : SETTLED_SPEED, pass + 1 < passes))
            break;
        leap(work, &bodies, pushing ? PUSH : SPEED);
    }
}

static void solve_speeds(const struct workspace *work, int passes) {
    run_passes(work, passes, false);
}

static void solve_overlaps(const struct workspace *work, int passes) {
    run_passes(work, passes, true);
}
