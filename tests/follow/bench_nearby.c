// What single players see and are sent, in simulated time. An argument picks city, in-step, rain, links,
// global-links or npcs; `link SECONDS PERCENT` tries one stall and one loss.
#include "tests/follow/outings.h"
#include "tests/support/bench.h"

// Each with another seed. Chance plays a larger part in loss.
enum { STALLED_RUNS = 2, LOSSY_RUNS = 5 };

static void measure_city(void) {
    struct city city = {.places = 20, .resting = 900, .seconds = 10, .apart = 0.5};
    city_run(&city);
    bench_row("nearby, city: distance within 30 m, p99", city.distance.p99, "m", BENCH_AT_MOST, 0.15,
              "median %.3f, worst %.3f", city.distance.median, city.distance.worst);
    bench_row("nearby, city: RPCs for each player", city.mean_rpcs, "/s", BENCH_AT_MOST, 200,
              "most in one second %d", city.most_rpcs);
    bench_row("nearby, city: RPCs for a player 1 km away", (double)city.far_rpcs, "", BENCH_AT_MOST, 0, "%s",
              "");
}

static void measure_city_in_step(void) {
    struct city city = {.places = 20, .resting = 900, .seconds = 5};
    city_run(&city);
    bench_row(
        "nearby, city, all waves in one step: distance within 30 m, p99", city.distance.p99, "m",
        BENCH_AT_MOST, 0.15,
        "median %.3f; %.2f%% of the looks find no object within a metre, %.2f%% within 10 m of the player",
        city.distance.median, city.missing * 100, city.missing_near * 100);
}

static void measure_rain(void) {
    for (int nearby = 1; nearby >= 0; nearby--) {
        struct downpour rain = {.nearby = nearby, .seconds = 30};
        downpour_run(&rain);
        bench_row(nearby ? "nearby, rain: the 50 nearest, median" : "global, rain: the 50 nearest, median",
                  rain.distance.median, "m", nearby ? BENCH_AT_MOST : BENCH_NO_GOAL, 0.2,
                  "p99 %.2f; %.0f RPCs/s, most in one second %d", rain.distance.p99, rain.traffic.rpcs,
                  rain.traffic.most_rpcs);
    }
}

static void measure_link(bool nearby, double stall, double loss) {
    int bans = 0, runs = loss > 0 ? LOSSY_RUNS : STALLED_RUNS;
    double delay = 0, acks = 0, rpcs = 0, distance = 0;
    for (uint64_t seed = 0; seed < (uint64_t)runs; seed++) {
        struct downpour rain = {nearby, true, {.loss = loss, .seed = seed}, stall, .seconds = 20};
        downpour_run(&rain);
        bans += rain.report.banned || rain.report.timed_out;
        delay = max_of(delay, rain.report.worst_delay - stall);
        acks = max_of(acks, rain.report.most_acks);
        rpcs += rain.traffic.rpcs / runs;
        distance += rain.distance.median / runs;
    }
    char name[100];
    int length =
        snprintf(name, sizeof name, "%s, rain, stall %g s, loss %g%%: ", nearby ? "nearby" : "global", stall,
                 loss * 100);
    snprintf(name + length, sizeof name - (size_t)length, "bans");
    bench_row(name, bans, "", nearby || stall <= 1 ? BENCH_AT_MOST : BENCH_NO_GOAL, 0,
              "of %d runs; most acknowledgements in a second %.0f", runs, acks);
    snprintf(name + length, sizeof name - (size_t)length, "worst wait beyond the stall");
    bench_row(name, delay, "s", nearby ? BENCH_AT_MOST : BENCH_NO_GOAL, 1,
              "%.0f RPCs/s; the 50 nearest %.2f m", rpcs, distance);
}

static void measure_links(bool nearby) {
    static const double stalls[] = {0, 0.5, 1, 2, 5};
    for (size_t i = 0; i < COUNT_OF(stalls); i++)
        measure_link(nearby, stalls[i], 0);
    static const double losses[] = {0.001, 0.01, 0.02, 0.03};
    for (size_t i = 0; i < COUNT_OF(losses); i++)
        measure_link(nearby, 0, losses[i]);
}

static void measure_npcs(void) {
    struct spread alone = parade_run(0, 15), crowded = parade_run(200, 15);
    bench_row("follow, 30 balls among 200 NPCs: distance, p99", crowded.p99, "m", BENCH_AT_MOST, alone.p99,
              "median %.3f; with no NPCs %.3f", crowded.median, alone.median);
}

static bool wanted(int argc, char **argv, const char *part) {
    return argc < 2 || strcmp(argv[1], part) == 0;
}

int main(int argc, char **argv) {
    if (argc > 3)
        measure_link(true, strtod(argv[2], NULL), strtod(argv[3], NULL) / 100);
    if (wanted(argc, argv, "city"))
        measure_city();
    if (wanted(argc, argv, "in-step"))
        measure_city_in_step();
    if (wanted(argc, argv, "rain"))
        measure_rain();
    if (wanted(argc, argv, "links"))
        measure_links(true);
    if (wanted(argc, argv, "global-links"))
        measure_links(false);
    if (wanted(argc, argv, "npcs"))
        measure_npcs();
    return 0;
}
