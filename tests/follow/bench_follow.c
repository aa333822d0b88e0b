// What each scene costs and how it looks, in simulated time. With --table, as Markdown for the docs.
#include "tests/follow/scenes.h"
#include "tests/support/bench.h"

#include <string.h>

#define FROM_SECOND 15
#define UNTIL_SECOND 60
#define SYNC_ERROR 0.1

// Good until the next call.
static const char *row_name(enum scene scene, const char *what) {
    static char name[100];
    snprintf(name, sizeof name, "follow, %s: %s", scene_name(scene), what);
    return name;
}

static void print_looks(enum scene scene, const struct reading *reading) {
    // The bounds are promised only while the budget has room.
    enum bench_goal bound = scene == SCENE_RAIN ? BENCH_NO_GOAL : BENCH_AT_MOST;
    for (int late = 0; late < 2; late++) {
        const struct view *view = &reading->views[late];
        bench_row(row_name(scene, late ? "distance at 100 ms, p99" : "distance, p99"), view->distance.p99,
                  "m", late ? BENCH_NO_GOAL : bound, 1.5 * SYNC_ERROR, "median %.3f, worst %.3f",
                  view->distance.median, view->distance.worst);
        bench_row(row_name(scene, late ? "angle at 100 ms, p99" : "angle, p99"), view->degrees.p99, "degrees",
                  BENCH_NO_GOAL, 0, "median %.1f, worst %.1f", view->degrees.median, view->degrees.worst);
    }
    bench_row(row_name(scene, "depth on the way"), reading->views[0].depth, "m", bound, SYNC_ERROR,
              "%.3f at 100 ms; the bodies themselves %.3f", reading->views[1].depth, reading->body_depth);
    bench_row(row_name(scene, "depth at the end of a move"), reading->end_depth, "m", bound, 0.02, "%s", "");
}

static void print_rows(enum scene scene, const struct reading *reading) {
    const struct traffic *traffic = &reading->traffic;
    bench_row(row_name(scene, "updates"), traffic->updates, "/s", BENCH_AT_MOST, scene_goal(scene),
              "%.1f RPCs/s, %.1f bodies awake", traffic->rpcs, reading->awake);
    if (scene == SCENE_RAIN) {
        bench_row(row_name(scene, "most updates in a second"), traffic->most_updates, "", BENCH_AT_MOST, 1000,
                  "%s", "");
        bench_row(row_name(scene, "most RPCs in a second"), traffic->most_rpcs, "", BENCH_AT_MOST, 1000, "%s",
                  "");
    }
    if (reading->awake > 0)
        print_looks(scene, reading);
    if (reading->rests > 0) {
        bench_row(row_name(scene, "distance at rest"), reading->rest_distance * 1000, "mm", BENCH_AT_MOST, 1,
                  "the worst of %zu", reading->rests);
        bench_row(row_name(scene, "angle at rest"), reading->rest_degrees, "degrees", BENCH_AT_MOST, 0.1,
                  "the worst of %zu", reading->rests);
    }
}

static void print_tables(const struct reading *readings) {
    puts("| Scene | Awake | Updates/s | RPCs/s | Most in one second | Depth, cm: on the way, at the end | At "
         "rest |\n"
         "|---|---|---|---|---|---|---|");
    for (int scene = 0; scene < SCENE_COUNT; scene++) {
        const struct reading *reading = &readings[scene];
        printf("| %s | %.0f | %.1f | %.1f | %d, %d | %.1f, %.1f |", scene_name(scene), reading->awake,
               reading->traffic.updates, reading->traffic.rpcs, reading->traffic.most_updates,
               reading->traffic.most_rpcs, reading->views[0].depth * 100, reading->end_depth * 100);
        if (reading->rests > 0)
            printf(" %.1f mm, %.2f°", reading->rest_distance * 1000, reading->rest_degrees);
        puts(" |");
    }
    puts("\n| Scene | Distance, cm | Angle, ° | Distance at 100 ms | Angle at 100 ms "
         "|\n|---|---|---|---|---|");
    for (int scene = 0; scene < SCENE_COUNT; scene++) {
        if (readings[scene].awake == 0)
            continue;
        printf("| %s |", scene_name(scene));
        for (int late = 0; late < 2; late++) {
            struct spread distance = readings[scene].views[late].distance;
            struct spread degrees = readings[scene].views[late].degrees;
            printf(" %.1f, %.1f, %.1f | %.0f, %.0f, %.0f |", distance.median * 100, distance.p99 * 100,
                   distance.worst * 100, degrees.median, degrees.p99, degrees.worst);
        }
        puts("");
    }
}

int main(int argc, char **argv) {
    bool table = argc > 1 && strcmp(argv[1], "--table") == 0;
    struct reading readings[SCENE_COUNT];
    for (int scene = 0; scene < SCENE_COUNT; scene++) {
        readings[scene] = scene_run(scene, 1, FROM_SECOND, UNTIL_SECOND);
        if (!table)
            print_rows(scene, &readings[scene]);
    }
    if (table)
        print_tables(readings);
    return 0;
}
