// The cost of a step, against Jolt and against Bullet's stock world.
// An argument runs only the rows whose name holds it. With A3D_BENCH_STEPS set, that many steps are timed in
// one run; with A3D_BENCH_ALONE set, only ours runs, which suits a profiler.
#include "tests/sim/scenes.h"
#include "tests/support/bench.h"

#include <stdlib.h>
#include <string.h>

enum { RUNS = 3, TURNS = 10 };

struct side {
    enum scene_kind kind;
    uint32_t count;
    const struct peer *(*peer)(void);
};

// The time of `top` over that of `bottom`.
struct row {
    const char *name;
    double goal; // 0 for none.
    struct side top, bottom;
    uint32_t steps;
    bool from_start; // With no warm-up.
};

#define AGAINST(peer, kind, count) \
    {kind, count, peer_ours}, {    \
        kind, count, peer          \
    }

static const struct row rows[] = {
    {"Step: 500 open, against Bullet's stock world", 0.25, AGAINST(peer_bullet, SCENE_OPEN, 500),
     SCENE_TIMED_STEPS},
    {"Step: 500 open", 0.5, AGAINST(peer_jolt, SCENE_OPEN, 500), SCENE_TIMED_STEPS},
    {"Step: 2,000 open", 0.5, AGAINST(peer_jolt, SCENE_OPEN, 2000), SCENE_TIMED_STEPS},
    {"Step: 500 in a pile", 0.5, AGAINST(peer_jolt, SCENE_PILE, 500), SCENE_TIMED_STEPS},
    {"Step: 2,000 in a pile", 0.5, AGAINST(peer_jolt, SCENE_PILE, 2000), SCENE_TIMED_STEPS},
    {"Step: 500 cylinders, piled", 0.7, AGAINST(peer_jolt, SCENE_BARRELS, 500), SCENE_TIMED_STEPS},
    {"Step: 500 hulls of 20 points, piled", 0.6, AGAINST(peer_jolt, SCENE_ROCKS, 500), SCENE_TIMED_STEPS},
    {"Step: 500 capsules, piled", 0.6, AGAINST(peer_jolt, SCENE_CAPSULES, 500), SCENE_TIMED_STEPS},
    {"Step: 500 of all five shapes, piled", 0.6, AGAINST(peer_jolt, SCENE_JUMBLE, 500), SCENE_TIMED_STEPS},
    {"Step: 500 hulls", 0.7, AGAINST(peer_jolt, SCENE_HULLS, 500), SCENE_TIMED_STEPS},
    {"Step: 500 mixed on the synthetic map", 0.7, AGAINST(peer_jolt, SCENE_MIXED, 500), SCENE_TIMED_STEPS},
    {"Step: 100 chains of 10 links", 1, AGAINST(peer_jolt, SCENE_CHAINS, 1000), 300, true},
    {"Step: a loaded bridge", 0, AGAINST(peer_jolt, SCENE_BRIDGES, 31), 300, true},
    {"Step: one awake among 10,000", 0.25, AGAINST(peer_jolt, SCENE_ONE_AWAKE, 10000), SCENE_TIMED_STEPS},
    {"Step: one awake among 100,000", 0.25, AGAINST(peer_jolt, SCENE_ONE_AWAKE, 100000), SCENE_TIMED_STEPS},
    {"Step: one awake among 100,000, against 10,000",
     2,
     {SCENE_ONE_AWAKE, 100000, peer_ours},
     {SCENE_ONE_AWAKE, 10000, peer_ours},
     10 * SCENE_TIMED_STEPS},
    {"Step: 2,000 worlds at one spot, against 200",
     20,
     {SCENE_WORLDS, 2000, peer_ours},
     {SCENE_WORLDS, 200, peer_ours},
     SCENE_TIMED_STEPS},
    {"Step: 20,000 open, against 2,000",
     11,
     {SCENE_OPEN, 20000, peer_ours},
     {SCENE_OPEN, 2000, peer_ours},
     SCENE_TIMED_STEPS},
};

static struct scene_cost measure(struct side side, uint64_t seed, uint32_t warm_steps, uint32_t steps) {
    struct scene *scene = scene_create(side.kind, side.count, seed);
    struct scene_cost cost = scene_measure(scene, side.peer(), warm_steps, steps);
    scene_destroy(scene);
    return cost;
}

// The two take turns, so that a change in the machine's speed falls on both.
static void measure_both(const struct row *row, uint64_t seed, uint32_t warm_steps, uint32_t steps,
                         struct scene_cost costs[2]) {
    struct scene_trial trials[2];
    for (int i = 0; i < 2; i++) {
        struct side side = i ? row->bottom : row->top;
        trials[i] = scene_trial_start(scene_create(side.kind, side.count, seed), side.peer());
        scene_trial_run(&trials[i], warm_steps);
        costs[i] = (struct scene_cost){0};
    }
    for (int turn = 0; turn < 2 * TURNS; turn++) {
        struct scene_cost cost = scene_trial_run(&trials[turn % 2], (steps + TURNS - 1) / TURNS);
        costs[turn % 2].seconds += cost.seconds / TURNS;
        costs[turn % 2].awake += cost.awake / TURNS;
    }
    for (int i = 0; i < 2; i++) {
        trials[i].peer->destroy(trials[i].world);
        scene_destroy(trials[i].scene);
    }
}

static double median(double *values, int count) {
    return bench_percentile(values, (size_t)count, 0.5);
}

static void compare(const struct row *row) {
    const char *shortened = getenv("A3D_BENCH_STEPS");
    uint32_t steps = shortened ? (uint32_t)max_of(1, strtod(shortened, NULL)) : row->steps;
    uint32_t warm_steps = row->from_start ? 0 : SCENE_WARM_STEPS;
    if (getenv("A3D_BENCH_ALONE")) {
        struct scene_cost cost = measure(row->top, 1, warm_steps, steps);
        bench_row(row->name, cost.seconds * 1e6, "us", BENCH_NO_GOAL, 0, "%.0f awake", cost.awake);
        return;
    }
    if (!row->bottom.peer()) {
        bench_skip(row->name, "needs Jolt, and a processor with AVX2");
        return;
    }
    int runs = shortened ? 1 : RUNS;
    double ratios[RUNS], times[2][RUNS], awake[2][RUNS];
    for (int run = 0; run < runs; run++) {
        struct scene_cost costs[2];
        measure_both(row, 1 + (uint64_t)run, warm_steps, steps, costs);
        for (int side = 0; side < 2; side++) {
            times[side][run] = costs[side].seconds * 1e6;
            awake[side][run] = costs[side].awake;
        }
        ratios[run] = times[0][run] / times[1][run];
    }
    double ratio = median(ratios, runs);
    bool alone = row->bottom.peer == peer_ours;
    bench_row(row->name, ratio,
              alone                           ? "x"
              : row->bottom.peer == peer_jolt ? "x Jolt"
                                              : "x Bullet",
              row->goal > 0 ? BENCH_AT_MOST : BENCH_NO_GOAL, row->goal,
              "%.3g to %.3g in %d runs; %.4g us with %.0f awake, against %.4g us with %.0f awake", ratios[0],
              ratios[runs - 1], runs, median(times[0], runs), median(awake[0], runs), median(times[1], runs),
              median(awake[1], runs));
}

int main(int count, char **arguments) {
    const char *wanted = count > 1 ? arguments[1] : "", *sleepers = "Step: 10,000 sleepers";
    if (strstr(sleepers, wanted)) {
        struct scene_cost cost = measure((struct side){SCENE_ASLEEP, 10000, peer_ours}, 1, SCENE_WARM_STEPS,
                                         100 * SCENE_TIMED_STEPS);
        bench_row(sleepers, cost.seconds * 1e6, "us", BENCH_AT_MOST, 5, "%.0f awake", cost.awake);
    }
    for (const struct row *row = rows; row < rows + sizeof rows / sizeof *rows; row++)
        if (strstr(row->name, wanted))
            compare(row);
    return 0;
}
