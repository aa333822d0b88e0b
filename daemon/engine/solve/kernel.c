// Sequential impulses, in three stages:
//  1. Speeds that close no gap by more than it is wide. They carry the bodies through the step.
//  2. A push out of overlaps, which moves the bodies but gives them no speed.
//  3. If anything was struck, the speeds at the end of the step, with the rebound.
#include "daemon/engine/solve/kernel.h"

#include "daemon/engine/solve/passes.h"

#define PUSH_FRACTION 0.4f // Of an overlap, in a step.
#define PUSH_SPEED_LIMIT 1.0f
#define REBOUND_SPEED_LIMIT 1000.0f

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

// False if no island needs that stage.
static bool begin_stage(const struct workspace *work, enum stage stage) {
    bool needed = false;
    for (struct progress *island = work->islands; island < work->islands + work->task->island_count;
         island++) {
        *island = (struct progress){.momentum = island->stages & stage ? 0 : -1, .stages = island->stages};
        needed |= island->momentum == 0;
    }
    return needed;
}

// Reports the first stage and sets the targets of the second. Each point is left with its gap at the end of
// the step, and with the speed of its impact or 0.
static void review(const struct workspace *work, struct bundle *bundle) {
    const struct solver_task *task = work->task;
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
        point->kept = point->row.impulse;
        point->row.impulse = zero;

        lanes excess = (-point->gap - bundle->slop) * rate;
        point->target = least(least(excess, excess * PUSH_FRACTION), splat(PUSH_SPEED_LIMIT));
        overlaps |= (point->gap < -1.25f * bundle->slop) & (point->row.mass > zero);
    }
    lane_mask sliding = root(dot3(friction, friction)) >= 0.999f * bundle->friction * load;
    scatter(bundle->results, offsetof(struct solver_result, impulses), impulses);
    scatter(bundle->results, offsetof(struct solver_result, load),
            (block){{load, closing, bundle->error, only(struck, splat(1)), only(sliding, splat(1))}});
    lane_mask stages = (overlaps & (int)STAGE_OVERLAPS) | (struck & (int)STAGE_REBOUND);
    for (int lane = 0; lane < LANES; lane++)
        work->islands[bundle->islands[lane]].stages |= (uint32_t)stages[lane];
}

static void aim_rebound(struct bundle *bundle, float rate) {
    for (int i = 0; i < bundle->point_count; i++) {
        struct point *point = &bundle->points[i];
        point->row.impulse = point->kept;
        lanes rebound = least(point->closing * bundle->bounce, splat(REBOUND_SPEED_LIMIT));
        point->target = pick(point->closing > 0, rebound, -most(point->gap, splat(0)) * rate);
    }
}

static void run(const struct solver_task *task, const uint32_t *order, size_t count, void *memory,
                struct progress *islands, uint32_t *going) {
    struct bundle *bundles = memory;
    const struct workspace work = {task, bundles, count, islands, going};
    for (size_t i = 0; i < count; i++)
        bundle_prepare(&bundles[i], task, order + i * LANES);
    for (size_t i = 0; i < count; i++)
        warm_start(&bundles[i]);
    for (size_t i = 0; i < task->island_count; i++)
        islands[i].stages = i > 0 ? STAGE_SPEEDS : 0;
    begin_stage(&work, STAGE_SPEEDS);
    solve_speeds(&work, task->passes);
    for (size_t i = 0; i < task->body_count; i++)
        task->bodies[i].move = task->bodies[i].speed;

    for (size_t i = 0; i < count; i++)
        review(&work, &bundles[i]);
    if (begin_stage(&work, STAGE_OVERLAPS))
        solve_overlaps(&work, task->passes / 2);
    if (begin_stage(&work, STAGE_REBOUND)) {
        for (size_t i = 0; i < count; i++)
            aim_rebound(&bundles[i], 1 / task->step);
        solve_speeds(&work, task->passes);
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
