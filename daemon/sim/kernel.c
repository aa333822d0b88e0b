// Sequential impulses, in three stages:
//  1. Speeds that close no gap by more than it is wide. They carry the bodies through the step.
//  2. A push out of overlaps, which moves the bodies but gives them no speed.
//  3. If anything was struck, the speeds at the end of the step, with the rebound.
#include "daemon/sim/kernel.h"

#include "daemon/sim/bundle.h"

// Passes end once none changes a speed by more than this.
#define SETTLED_SPEED 1e-4f

#define PUSH_FRACTION 0.4f // Of an overlap, in a step.
#define PUSH_SPEED_LIMIT 1.0f
#define REBOUND_SPEED_LIMIT 1000.0f

LANES_INLINE lanes solve_friction(struct bundle *bundle, struct speeds *speeds, bool two_sided) {
    lanes load = {0}, twist_limit = {0}, reach = {0};
    for (int i = 0; i < bundle->point_count; i++) {
        load += bundle->points[i].row.impulse;
        twist_limit += bundle->points[i].row.impulse * bundle->points[i].radius;
    }
    twist_limit *= bundle->friction;
    struct row *twist = &bundle->twist, *slides = bundle->slides;
    lanes wanted = twist->impulse - angular_speed(speeds, twist, two_sided) * twist->mass;
    wanted = most(least(wanted, twist_limit), -twist_limit);
    apply_angular(speeds, twist, wanted - twist->impulse, two_sided);
    twist->impulse = wanted;

    const lanes3 *tangents = bundle->tangents;
    lanes slip_u =
        linear_speed(speeds, tangents[0], two_sided) + angular_speed(speeds, &slides[0], two_sided);
    lanes slip_v =
        linear_speed(speeds, tangents[1], two_sided) + angular_speed(speeds, &slides[1], two_sided);
    lanes u = slides[0].impulse - slip_u * slides[0].mass, v = slides[1].impulse - slip_v * slides[0].mass;
    reach = least(bundle->friction * load / most(root(u * u + v * v), splat(1e-18f)), splat(1));
    lanes more_u = u * reach - slides[0].impulse, more_v = v * reach - slides[1].impulse;
    slides[0].impulse = u * reach;
    slides[1].impulse = v * reach;
    apply_linear(bundle, speeds, add3(scale3(tangents[0], more_u), scale3(tangents[1], more_v)), two_sided);
    apply_angular(speeds, &slides[0], more_u, two_sided);
    apply_angular(speeds, &slides[1], more_v, two_sided);
    return (magnitude(more_u) + magnitude(more_v)) * bundle->slide_softness;
}

LANES_INLINE lanes solve_points(struct bundle *bundle, struct speeds *speeds, bool pushing, bool two_sided) {
    lanes along = linear_speed(speeds, bundle->normal, two_sided), total = {0}, error = {0};
    lanes straight = linear_softness(bundle, bundle->normal, bundle->normal);
    for (int i = 0; i < bundle->point_count; i++) {
        struct point *point = &bundle->points[i];
        lanes *impulse = pushing ? &point->push : &point->row.impulse;
        lanes lack = point->target - along - angular_speed(speeds, &point->row, two_sided);
        lanes more = most(lack * point->row.mass, -*impulse);
        *impulse += more;
        apply_angular(speeds, &point->row, more, two_sided);
        along += more * straight;
        total += more;
        error = most(error, magnitude(more) * point->softness);
    }
    apply_linear(bundle, speeds, scale3(bundle->normal, total), two_sided);
    return error;
}

LANES_INLINE lanes solve_bundle(struct bundle *bundle, bool pushing, bool two_sided) {
    struct speeds speeds = load_speeds(bundle, pushing ? PUSH : SPEED, two_sided);
    lanes error = pushing ? splat(0) : solve_friction(bundle, &speeds, two_sided);
    bundle->error = solve_points(bundle, &speeds, pushing, two_sided);
    store_speeds(bundle, pushing ? PUSH : SPEED, &speeds, two_sided);
    return most(error, bundle->error);
}

LANES_INLINE void iterate(struct bundle *bundles, size_t count, int passes, bool pushing) {
    for (int pass = 0; pass < passes; pass++) {
        lanes error = {0};
        for (struct bundle *bundle = bundles; bundle < bundles + count; bundle++)
            error = most(error, bundle->two_sided ? solve_bundle(bundle, pushing, true)
                                                  : solve_bundle(bundle, pushing, false));
        if (!any(error > (pushing ? 10 * SETTLED_SPEED : SETTLED_SPEED)))
            break;
    }
}

static void solve_speeds(struct bundle *bundles, size_t count, int passes) {
    iterate(bundles, count, passes, false);
}

static void solve_overlaps(struct bundle *bundles, size_t count, int passes) {
    iterate(bundles, count, passes, true);
}

LANES_INLINE lanes3 friction_impulse(const struct bundle *bundle) {
    return add3(scale3(bundle->tangents[0], bundle->slides[0].impulse),
                scale3(bundle->tangents[1], bundle->slides[1].impulse));
}

static void warm_start(const struct bundle *bundle) {
    struct speeds speeds = load_speeds(bundle, SPEED, true);
    lanes load = {0};
    for (int i = 0; i < bundle->point_count; i++) {
        apply_angular(&speeds, &bundle->points[i].row, bundle->points[i].row.impulse, true);
        load += bundle->points[i].row.impulse;
    }
    for (int i = 0; i < 2; i++)
        apply_angular(&speeds, &bundle->slides[i], bundle->slides[i].impulse, true);
    apply_angular(&speeds, &bundle->twist, bundle->twist.impulse, true);
    apply_linear(bundle, &speeds, add3(friction_impulse(bundle), scale3(bundle->normal, load)), true);
    store_speeds(bundle, SPEED, &speeds, bundle->two_sided);
}

struct outlook {
    bool overlaps, struck;
};

// Reports the first stage and sets the targets of the second. Each point is left with its gap at the end of
// the step, and with the speed of its impact or 0.
static void review(struct bundle *bundle, const struct solver_task *task, struct outlook *outlook) {
    struct speeds speeds = load_speeds(bundle, SPEED, true);
    lanes3 friction = friction_impulse(bundle);
    block impulses = {{[4] = friction.x, friction.y, friction.z, bundle->twist.impulse}};
    lanes load = {0}, closing = {0}, zero = {0};
    for (int i = 0; i < bundle->point_count; i++)
        load += impulses.at[i] = bundle->points[i].row.impulse;
    lane_mask struck = {0}, overlaps = {0};
    float rate = 1 / task->step;
    for (int i = 0; i < bundle->point_count; i++) {
        struct point *point = &bundle->points[i];
        point->gap += parting_speed(bundle, &speeds, i) * task->step;
        lane_mask met = (load > 0) & ((point->gap < bundle->slop / 2) | (point->row.impulse > 0));
        lane_mask impact = met & (point->closing > most(2 * point->loaded, splat(task->bounce_speed)));
        closing = most(closing, only(met, point->closing));
        point->closing = only(impact, point->closing);
        struck |= impact;

        lanes excess = (-point->gap - bundle->slop) * rate;
        point->target = least(least(excess, excess * PUSH_FRACTION), splat(PUSH_SPEED_LIMIT));
        overlaps |= (point->gap < -1.25f * bundle->slop) & (point->row.mass > zero);
    }
    lane_mask sliding = root(dot3(friction, friction)) >= 0.999f * bundle->friction * load;
    scatter(bundle->results, offsetof(struct solver_result, impulses), impulses);
    scatter(bundle->results, offsetof(struct solver_result, load),
            (block){{load, closing, bundle->error, only(struck, splat(1)), only(sliding, splat(1))}});
    outlook->overlaps |= any(overlaps);
    outlook->struck |= any(struck);
}

static void aim_rebound(struct bundle *bundle, float rate) {
    for (int i = 0; i < bundle->point_count; i++) {
        struct point *point = &bundle->points[i];
        lanes rebound = least(point->closing * bundle->bounce, splat(REBOUND_SPEED_LIMIT));
        point->target = pick(point->closing > 0, rebound, -most(point->gap, splat(0)) * rate);
    }
}

static void run(const struct solver_task *task, const uint32_t *order, size_t count, void *memory) {
    struct bundle *bundles = memory;
    for (size_t i = 0; i < count; i++)
        bundle_prepare(&bundles[i], task, order + i * LANES);
    for (size_t i = 0; i < count; i++)
        warm_start(&bundles[i]);
    solve_speeds(bundles, count, task->passes);
    for (size_t i = 0; i < task->body_count; i++)
        task->bodies[i].move = task->bodies[i].speed;

    struct outlook outlook = {0};
    for (size_t i = 0; i < count; i++)
        review(&bundles[i], task, &outlook);
    if (outlook.overlaps)
        solve_overlaps(bundles, count, task->passes / 3);
    if (outlook.struck) {
        for (size_t i = 0; i < count; i++)
            aim_rebound(&bundles[i], 1 / task->step);
        solve_speeds(bundles, count, task->passes);
    }
}

#ifdef KERNEL_AVX2
const struct kernel *kernel_avx2(void) {
#else
const struct kernel *kernel_portable(void) {
#endif
    static const struct kernel kernel = {LANES, sizeof(struct bundle), run};
    return &kernel;
}
