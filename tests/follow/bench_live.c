// The waves and the rain in real time, with the real component and a real daemon.
#include "common/random.h"
#include "tests/follow/live.h"
#include "tests/follow/screen.h"
#include "tests/follow/traffic.h"
#include "tests/support/bench.h"

enum { WAVE_BOXES = 100, WAVES = 2, RAIN_BOXES = 900, RAIN_SECONDS = 15 };

#define WAVE_SECONDS 10.0

static struct random dice = {1};
static struct live live;

static double between(double low, double high) {
    return random_between(&dice, low, high);
}

static void add_raindrop(void) {
    double x = between(-30, 30), y = between(-30, 30);
    live_box(live, 0.5, v3(x, y, between(10, 100)), v3_splat(0));
}

static void on_stopped(struct host_script *script, const struct host_event *event, void *rains) {
    CALL(script, "A3D_DestroyObject", event->args[0]);
    if (rains)
        add_raindrop();
}

typedef ARRAY(double) samples;

// Scripts learn of a step a little after it was due, so this is the gap to a body that is a few milliseconds
// old.
static void compare_new_poses(struct screen *screen, const int *boxes, vec3 *last, samples *distances) {
    screen_advance(screen, host_rpcs(live.host), host_now(live.host));
    for (int i = 0; i < WAVE_BOXES; i++) {
        vec3 position;
        struct drawn drawn;
        if (!CALL(live.script, "A3D_GetPosition", boxes[i], &position) || v3_equal(position, last[i]))
            continue;
        last[i] = position;
        if (screen_look(screen, false, CALL(live.script, "A3D_GetObjectID", boxes[i]), &drawn))
            array_push(distances, v3_distance(drawn.position, position));
    }
}

static void run_waves(const struct host_daemon *daemon) {
    live = live_start(daemon, NULL, 1000, true);
    host_on_public(live.script, "A3D_OnStopped", on_stopped, NULL);
    struct screen *screen = screen_create(0);
    samples distances = {0};
    double start = host_now(live.host);
    for (int wave = 1; wave <= WAVES; wave++) {
        int boxes[WAVE_BOXES];
        vec3 last[WAVE_BOXES];
        for (int i = 0; i < WAVE_BOXES; i++) {
            vec3 outward = v3(cos(2 * PI * i / WAVE_BOXES), sin(2 * PI * i / WAVE_BOXES), 0);
            vec3 velocity = v3_scale(outward, between(3, 8));
            velocity.z = between(2, 5);
            boxes[i] = CALL(live.script, "A3D_CreateBox", 1271, v3(0.3, 0.2, 0.2),
                            v3_add_scaled(v3(0, 0, 1), outward, 7), v3(0, 0, between(0, 360)), 1.0, -1, -1);
            CALL(live.script, "A3D_SetVelocity", boxes[i], velocity);
            CALL(live.script, "A3D_GetPosition", boxes[i], &last[i]);
        }
        while (host_now(live.host) < start + wave * WAVE_SECONDS) {
            host_tick_all();
            compare_new_poses(screen, boxes, last, &distances);
        }
    }
    struct traffic traffic = count_traffic(host_rpcs(live.host), start, host_now(live.host));
    bench_row("follow in real time, waves: updates", traffic.updates, "/s", BENCH_AT_MOST, 125,
              "%.1f RPCs/s; %d waves, no players", traffic.rpcs, WAVES);
    double median = bench_percentile(distances.items, distances.count, 0.5);
    bench_row("follow in real time, waves: distance, p99",
              bench_percentile(distances.items, distances.count, 0.99), "m", BENCH_AT_MOST, 0.15,
              "median %.3f; from A3D_GetPosition as each step arrives", median);
    array_free(&distances);
    free(screen);
    host_destroy(live.host);
}

static void run_rain(const struct host_daemon *daemon) {
    live = live_start(daemon, NULL, 1000, true);
    host_on_public(live.script, "A3D_OnStopped", on_stopped, &live);
    host_run(1.1);
    double start = host_now(live.host);
    for (int i = 0; i < RAIN_BOXES; i++)
        add_raindrop();
    host_run(RAIN_SECONDS);
    struct traffic traffic = count_traffic(host_rpcs(live.host), start + 2, host_now(live.host));
    bench_row("follow in real time, rain: most updates in a second", traffic.most_updates, "", BENCH_AT_MOST,
              1000, "%.0f on average", traffic.updates);
    bench_row("follow in real time, rain: most RPCs in a second", traffic.most_rpcs, "", BENCH_AT_MOST, 1000,
              "%.0f on average", traffic.rpcs);
    host_destroy(live.host);
}

int main(void) {
    struct host_daemon *daemon = host_daemon_create(NULL);
    run_waves(daemon);
    run_rain(daemon);
    host_daemon_destroy(daemon);
    return 0;
}
