// What planning costs beside the step that it follows, with every body shown and the default budget.
// An argument runs only the rows whose name holds it.
#include "daemon/engine/plan/plan.h"
#include "tests/sim/scenes.h"
#include "tests/support/bench.h"

enum { TIMED_STEPS = 600 };

static const char *only;

static void apply_commands(struct scene *scene, uint32_t step, struct sim *sim, struct planner *planner) {
    struct scene_commands commands = scene_commands(scene, step);
    for (size_t i = 0; i < commands.count; i++) {
        struct command command = commands.items[i];
        struct shape shape = {0};
        if (command.op == COMMAND_CREATE) {
            command.create.tracked = true;
            shape = scene_shape(scene, &command.create);
        }
        sim_apply(sim, &command, &shape);
        planner_apply(planner, &command);
    }
}

static void measure(const char *name, enum scene_kind kind, uint32_t count, double goal) {
    if (only && !strstr(name, only))
        return;
    struct scene *scene = scene_create(kind, count, 1);
    struct physics_settings settings = scene_settings();
    struct sim *sim = sim_create(scene_map(scene), &settings);
    struct planner *planner = planner_create(sim, &settings);
    planner_budget(planner, SCENE_IDENTITY, &(struct move_budget){.updates_limit = 1000, .allowance = 900});
    struct sim_output output = {0};
    move_list moves = {0};
    double stepping = 0, planning = 0;
    size_t planned = 0;
    apply_commands(scene, 0, sim, planner);
    for (uint32_t step = 1; step <= SCENE_WARM_STEPS + TIMED_STEPS; step++) {
        if (step == SCENE_WARM_STEPS + 1)
            stepping = planning = 0, planned = 0;
        output.motions.count = output.events.count = moves.count = 0;
        apply_commands(scene, step, sim, planner);
        double start = bench_thread_time();
        sim_step(sim, &output);
        double stepped = bench_thread_time();
        planner_step(planner, step, &output, &moves);
        planning += bench_thread_time() - stepped;
        stepping += stepped - start;
        ARRAY_EACH (move, &moves) {
            planned += !move->rest;
        }
    }
    bench_row(name, planning / stepping, "x our step", goal > 0 ? BENCH_AT_MOST : BENCH_NO_GOAL, goal,
              "%.0f us a step against %.0f; %.1f us a move", planning / TIMED_STEPS * 1e6,
              stepping / TIMED_STEPS * 1e6, planning / (double)planned * 1e6);
    array_free(&moves);
    array_free(&output.motions);
    array_free(&output.events);
    array_free(&output.disturbed);
    planner_destroy(planner);
    sim_destroy(sim);
    scene_destroy(scene);
}

int main(int count, char **words) {
    only = count > 1 ? words[1] : NULL;
    measure("planning: 2,000 open", SCENE_OPEN, 2000, 0.2);
    measure("planning: 500 in a pile", SCENE_PILE, 500, 0);
    measure("planning: 500 mixed on the map", SCENE_MIXED, 500, 0.4);
    return 0;
}
