// One busy space on two threads, against one. It goes by the clock, so it needs two idle cores.
// With A3D_BENCH_STEPS set, that many steps are timed.
#include "common/system.h"
#include "daemon/engine/step/sim.h"
#include "tests/sim/on_pool.h"
#include "tests/sim/scenes.h"
#include "tests/support/bench.h"

enum { BODIES = 20000, TURN_STEPS = 120 };

struct timing {
    uint32_t steps;
    double seconds[2]; // Alone, and with help.
    bool same;
};

static void step_scene(struct sim *sim, struct scene *scene, uint32_t step, struct sim_output *output) {
    struct scene_commands commands = scene_commands(scene, step);
    ARRAY_EACH (command, &commands) {
        struct shape shape = step == 0 ? scene_shape(scene, &command->create) : (struct shape){0};
        sim_apply(sim, command, &shape);
    }
    output->motions.count = output->events.count = 0;
    sim_step(sim, output);
}

// The two take turns, so that a change in the machine's speed meets both.
static void time_both(struct pool_run *run) {
    struct timing *timing = run->context;
    struct scene *scene = scene_create(SCENE_OPEN, BODIES, 1);
    struct physics_settings settings = scene_settings();
    struct sim *sims[2] = {sim_create(scene_map(scene), &settings), sim_create(scene_map(scene), &settings)};
    struct sim_output outputs[2] = {0};
    sim_set_crew(sims[1], crew_of(run));
    for (uint32_t first = 0; first < SCENE_WARM_STEPS + timing->steps; first += TURN_STEPS) {
        for (int side = 0; side < 2; side++) {
            double start = system_now();
            for (uint32_t step = first; step < first + TURN_STEPS; step++)
                step_scene(sims[side], scene, step, &outputs[side]);
            timing->seconds[side] += first < SCENE_WARM_STEPS ? 0 : system_now() - start;
        }
    }
    timing->same = outputs[0].motions.count == outputs[1].motions.count;
    for (size_t i = 0; timing->same && i < outputs[0].motions.count; i++)
        timing->same = v3_equal(outputs[0].motions.items[i].position, outputs[1].motions.items[i].position);
    for (int side = 0; side < 2; side++) {
        sim_destroy(sims[side]);
        array_free(&outputs[side].motions);
        array_free(&outputs[side].events);
    }
    scene_destroy(scene);
}

int main(void) {
    const char *shortened = getenv("A3D_BENCH_STEPS");
    double steps = shortened ? max_of(1, strtod(shortened, NULL)) : SCENE_TIMED_STEPS;
    struct timing timing = {(uint32_t)ceil(steps / TURN_STEPS) * TURN_STEPS};
    run_on_pool(2, time_both, &timing);
    bench_row("Step: 20,000 open on two threads, against one", timing.seconds[0] / timing.seconds[1],
              "x the steps a second", BENCH_AT_LEAST, 1.6, "%.4g us against %.4g us; %s",
              timing.seconds[1] * 1e6 / timing.steps, timing.seconds[0] * 1e6 / timing.steps,
              timing.same ? "the same bits" : "DIFFERENT bits");
    return !timing.same;
}
