// Sequential impulses, in three stages:
//  1. Velocity: speculative contacts close no gap by more than its width. This moves the bodies.
//  2. Position: split impulses push the bodies out of overlaps, and give them no velocity.
//  3. Restitution: if anything was struck, the velocities at the end of the step, with the rebound.
#include "daemon/engine/solve/kernel.h"

#include "daemon/engine/solve/passes.h"

#define PUSH_FRACTION 0.4f // Of an overlap, in a step.
#define PUSH_SPEED_LIMIT 1.0f
#define REBOUND_SPEED_LIMIT 1000.0f

_Static_assert(sizeof(struct wide_contact) * 17 / 16 <= (size_t)LANES * SOLVER_LANE_BYTES, "the bound holds");

LANES_INLINE lanes3 friction_impulse(const struct wide_contact *wide) {
    return add3(scale3(wide->tangents[0], wide->tangent_rows[0].impulse),
                scale3(wide->tangents[1], wide->tangent_rows[1].impulse));
}

static void warm_start(const struct wide_contact *wide) {
    struct velocities velocities = load_velocities(wide, VELOCITY, true);
    lanes load = {0};
    for (int i = 0; i < wide->point_count; i++) {
        apply_angular(&velocities, &wide->points[i].row, wide->points[i].row.impulse, true);
        load += wide->points[i].row.impulse;
    }
    for (int i = 0; i < 2; i++)
        apply_angular(&velocities, &wide->tangent_rows[i], wide->tangent_rows[i].impulse, true);
    apply_angular(&velocities, &wide->twist, wide->twist.impulse, true);
    for (int i = 0; wide->rolls && i < 2; i++)
        apply_angular(&velocities, &wide->rolling_rows[i], wide->rolling_rows[i].impulse, true);
    apply_linear(wide, &velocities, add3(friction_impulse(wide), scale3(wide->normal, load)), true);
    store_velocities(wide, VELOCITY, &velocities, wide->two_sided);
}

// False if no island needs that stage.
static bool begin_stage(const struct kernel_work *work, enum solver_stage stage) {
    bool needed = false;
    for (struct island_progress *island = work->islands; island < work->islands + work->task->island_count;
         island++) {
        *island = (struct island_progress){.beta = island->stages & stage ? 0 : -1, .stages = island->stages};
        needed |= island->beta == 0;
    }
    return needed;
}

// Reports the first stage and sets the targets of the second. Each point is left with its gap at the end of
// the step, and with the closing speed of its impact or 0.
static void finish_velocity_stage(const struct kernel_work *work, struct wide_contact *wide) {
    const struct solver_task *task = work->task;
    struct velocities velocities = load_velocities(wide, VELOCITY, true);
    lanes3 friction = friction_impulse(wide);
    block impulses = {{[4] = friction.x, friction.y, friction.z, wide->twist.impulse}};
    lanes load = {0}, closing = {0}, zero = {0};
    for (int i = 0; i < wide->point_count; i++)
        load += impulses.at[i] = wide->points[i].row.impulse;
    lane_mask struck = {0}, overlaps = {0};
    float rate = 1 / task->step;
    for (int i = 0; i < wide->point_count; i++) {
        struct wide_point *point = &wide->points[i];
        point->gap += separating_velocity(wide, &velocities, i) * task->step;
        lane_mask met = (load > 0) & ((point->gap < wide->slop / 2) | (point->row.impulse > 0));
        lane_mask impact = met & (point->closing > vmax(2 * point->loaded, splat(task->bounce_speed)));
        closing = vmax(closing, masked(met, point->closing));
        point->closing = masked(impact, point->closing);
        struck |= impact;
        point->kept = point->row.impulse;
        point->row.impulse = zero;

        lanes excess = (-point->gap - wide->slop) * rate;
        point->target = vmin(vmin(excess, excess * PUSH_FRACTION), splat(PUSH_SPEED_LIMIT));
        overlaps |= (point->gap < -1.25f * wide->slop) & (point->row.effective_mass > zero);
    }
    lane_mask sliding = vsqrt(dot3(friction, friction)) >= 0.999f * wide->friction * load;
    lanes3 rolling = {0};
    for (int i = 0; wide->rolls && i < 2; i++)
        rolling = add3(rolling, scale3(wide->tangents[i], wide->rolling_rows[i].impulse));
    scatter(wide->results, offsetof(struct solver_result, impulses), impulses);
    scatter(wide->results, offsetof(struct solver_result, load),
            (block){{load, closing, wide->error, masked(struck, splat(1)), masked(sliding, splat(1)),
                     rolling.x, rolling.y, rolling.z}});
    lane_mask stages = (overlaps & (int)STAGE_POSITION) | (struck & (int)STAGE_RESTITUTION);
    for (int lane = 0; lane < LANES; lane++)
        work->islands[wide->islands[lane]].stages |= (uint32_t)stages[lane];
}

static void prepare_restitution(struct wide_contact *wide, float rate) {
    for (int i = 0; i < wide->point_count; i++) {
        struct wide_point *point = &wide->points[i];
        point->row.impulse = point->kept;
        lanes rebound = vmin(point->closing * wide->bounce, splat(REBOUND_SPEED_LIMIT));
        point->target = blend(point->closing > 0, rebound, -vmax(point->gap, splat(0)) * rate);
    }
}

// The coupling takes up the warm start before any contact is solved, or the contacts would undo it.
static void solve_coupled_velocities(const struct kernel_work *work) {
    const struct solver_coupling *coupling = work->task->coupling;
    coupling->pass(coupling, STAGE_VELOCITY, 0);
    if (coupling->aim(coupling))
        coupling->pass(coupling, STAGE_VELOCITY, 0);
    solve_velocities(work, work->task->passes);
    if (!goes_on(work->task) || !coupling->aim(coupling))
        return;
    coupling->pass(coupling, STAGE_VELOCITY, 0);
    begin_stage(work, STAGE_VELOCITY);
    solve_velocities(work, work->task->passes / 2);
}

static void run(const struct solver_task *task, const uint32_t *order, size_t count, void *memory,
                struct island_progress *islands, uint32_t *unconverged) {
    struct wide_contact *wides = memory;
    const struct kernel_work work = {task, wides, count, islands, unconverged};
    for (size_t i = 0; i < count && goes_on(task); i++)
        prepare_wide_contact(&wides[i], task, order + i * LANES);
    for (size_t i = 0; i < count && goes_on(task); i++)
        warm_start(&wides[i]);
    if (!goes_on(task))
        return;
    for (size_t i = 0; i < task->island_count; i++)
        islands[i].stages = i > 0 ? STAGE_VELOCITY : 0;
    begin_stage(&work, STAGE_VELOCITY);
    const struct solver_coupling *coupling = task->coupling;
    if (coupling)
        solve_coupled_velocities(&work);
    else
        solve_velocities(&work, task->passes);
    for (size_t i = 0; i < task->body_count; i++)
        task->bodies[i].move = task->bodies[i].velocity;

    for (size_t i = 0; i < count && goes_on(task); i++)
        finish_velocity_stage(&work, &wides[i]);
    if (coupling && coupling->begin_positions(coupling)) {
        islands[1].stages |= STAGE_POSITION;
        coupling->pass(coupling, STAGE_POSITION, 0);
    }
    if (begin_stage(&work, STAGE_POSITION))
        run_passes(&work, task->passes / 2, true);
    if (coupling)
        coupling->end_positions(coupling);
    if (begin_stage(&work, STAGE_RESTITUTION)) {
        for (size_t i = 0; i < count && goes_on(task); i++)
            prepare_restitution(&wides[i], 1 / task->step);
        solve_velocities(&work, task->rebound_passes);
    }
}

#ifdef KERNEL_AVX2
const struct kernel *kernel_avx2(void) {
#else
const struct kernel *kernel_portable(void) {
#endif
    static const struct kernel kernel = {LANES, sizeof(struct wide_contact), run};
    return &kernel;
}
