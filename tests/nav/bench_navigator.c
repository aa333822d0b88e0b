// Where the time of bench_nav.c goes: the same scenes on one thread, by its processor time.
#include "tests/map/fixtures.h"
#include "tests/nav/chase.h"
#include "tests/nav/field_trip.h"
#include "tests/support/bench.h"
#include "world/character.h"

static void time_first_paths(struct random *random) {
    double seconds[PLACES];
    for (int place = 0; place < PLACES; place++) {
        vec3 to;
        const vec3 *corners;
        uint64_t walker = trip_character(v3_add(chase_errand(trip.map, place, random, &to), v3(0, 0, 0.2)));
        double start = bench_thread_time();
        trip_go_to(walker, to, 0.5);
        while (trip_body(walker)->goal.status == GOAL_GOING && trip_path(walker, &corners) == 0)
            trip_tick();
        seconds[place] = bench_thread_time() - start;
        trip_apply((struct command){COMMAND_DESTROY, .destroy = {walker}});
    }
    bench_row("the first path in a new place: its tiles and searches", bench_percentile(seconds, PLACES, 0.5),
              "s", BENCH_NO_GOAL, 0, "the median of %d; the longest is %.3f s", PLACES,
              bench_percentile(seconds, PLACES, 1));
}

static double time_piles(bool wet) {
    trip_open(fixture_flat_map(v3(9.6, 9.6, 0), 1, 19), ATLAS_BYTES_LIMIT);
    if (wet)
        trip_zone(v3(0, 0, 0), v3(9.6, 19.2, 0.9), MEDIUM_WATER);
    for (int x = 1; x <= 14; x++)
        for (int y = 1; y <= 14; y++)
            trip_block(v3(1.25 * x, 1.25 * y, 0), v3(1.25 * x + 0.1, 1.25 * y + 0.1, 5));
    const walk_point_list *points;
    trip_ask(METHOD_WALK_NEAREST, (struct walk_query){{12, 12, 0}, .radius = 1, -1, -1}, &points);
    double seconds = trip.tile_seconds;
    trip_close();
    return seconds;
}

int main(void) {
    trip_open(synthetic_map((struct synthetic){1, 1}), ATLAS_BYTES_LIMIT);
    struct random random = {1};
    time_first_paths(&random);

    uint64_t players[PLAYERS];
    struct body player = body_defaults(BODY_PLAYER);
    for (int i = 0; i < PLAYERS; i++) {
        player.position = chase_runner(i, 0);
        players[i] = trip_add(player);
    }
    for (int i = 0; i < CHASERS; i++)
        trip_follow(trip_character(v3_add(chase_start(trip.map, i, &random), v3(0, 0, 0.2))),
                    players[i % PLAYERS], 1.5);
    int ticks = (int)(2 * CHASE_SECONDS * CHARACTER_TICK_RATE);
    trip.tiles_built = 0;
    trip.tile_seconds = trip.steering_seconds = 0;
    for (int tick = 0; tick < ticks; tick++) {
        for (int i = 0; i < PLAYERS; i++)
            trip_apply((struct command){
                COMMAND_POSE,
                .pose = {players[i], chase_runner(i, tick / CHARACTER_TICK_RATE), quat_identity()}});
        trip_tick();
    }
    bench_row("one tile of a town", 1000 * trip.tile_seconds / trip.tiles_built, "ms", BENCH_NO_GOAL, 0,
              "the mean of %d", trip.tiles_built);
    bench_row("500 chase: the searches and the steering of one tick", 1000 * trip.steering_seconds / ticks,
              "ms", BENCH_NO_GOAL, 0, "there are 20 ticks a second");
    bench_row("the same: the cache", (double)atlas_memory(trip.atlas) / 1e6, "MB", BENCH_NO_GOAL, 0,
              "it is held to %.0f MB", ATLAS_BYTES_LIMIT / 1048576.0);
    trip_close();

    double dry = time_piles(false), wet = time_piles(true);
    bench_row("a tile of 196 piles, half in water, against the same on dry land", wet / dry, "x",
              BENCH_AT_MOST, 3, "%.1f and %.1f ms", 1000 * wet, 1000 * dry);
    return 0;
}
