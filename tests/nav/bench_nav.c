// 500 characters chase players through a town of the synthetic map, in a real daemon.
#include "common/random.h"
#include "common/system.h"
#include "daemon/nav/grid.h"
#include "tests/component/shard.h"
#include "tests/map/fixtures.h"
#include "tests/nav/chase.h"
#include "tests/support/bench.h"
#include "tests/support/check.h"
#include "tests/support/scratch.h"

enum { GOING = 1, NO_WAY = 3, STUCK = 4 };

// Metres: a quarter of what a player runs meanwhile. Chasers wait while their player is inside a building,
// and turn back if they come out on its far side.
#define LEAST_WALK 12.0

static int add_character(struct shard shard, vec3 feet) {
    return CALL(shard.script, "A3D_CreateCharacter", NO_MODEL, v3_add(feet, v3(0, 0, 1.1)), 0.6, 1.8, ANY,
                ANY);
}

static int status_of(struct shard shard, int id) {
    vec3 place;
    double range;
    return CALL(shard.script, "A3D_GetCharacterGoal", id, &place, &range);
}

// From the native to the first frame in which it has moved. Places with no way are timed apart.
static void time_first_paths(struct shard shard, const struct map *map, struct random *random) {
    double seconds[PLACES], longest_refusal = 0;
    size_t found = 0;
    for (int place = 0; place < PLACES; place++) {
        vec3 to;
        int id = add_character(shard, chase_errand(map, place, random, &to));
        CHECK(HOST_WAIT(!is_moving(shard, id), PATIENCE));
        vec3 from = position_of(shard, id);
        double start = system_now();
        CALL(shard.script, "A3D_CharacterGoTo", id, to, 0.5);
        CHECK(HOST_WAIT(flat_distance(position_of(shard, id), from) > 0.01 || status_of(shard, id) != GOING,
                        PATIENCE));
        int status = status_of(shard, id);
        CHECK(status == GOING || status == NO_WAY);
        if (status == GOING)
            seconds[found++] = system_now() - start;
        else
            longest_refusal = max_of(longest_refusal, system_now() - start);
        CALL(shard.script, "A3D_DestroyObject", id);
    }
    CHECK_THAT(found > PLACES / 2, "only %zu places have a way", found);
    bench_row("the first path in a new place, to a goal 40 m off: until the character moves",
              bench_percentile(seconds, found, 0.5), "s", BENCH_AT_MOST, 0.2, "the median of %zu", found);
    bench_row("the same: the longest", bench_percentile(seconds, found, 1), "s", BENCH_AT_MOST, 0.2,
              "the next is %.3f s", seconds[found - 2]);
    if (found < PLACES)
        bench_row("the same: the longest until it is told that there is no way", longest_refusal, "s",
                  BENCH_NO_GOAL, 0, "of %zu", PLACES - found);
}

static void run_for(struct shard shard, struct host_entity **runners, double seconds, double *longest_wait,
                    int watched) {
    static double began;
    began = began ? began : system_now();
    vec3 seen = position_of(shard, watched);
    for (double start = system_now(), moved = start; system_now() < start + seconds;) {
        for (int i = 0; i < PLAYERS; i++)
            runners[i]->position = chase_runner(i, system_now() - began);
        host_run(0.004);
        if (!v3_equal(seen, position_of(shard, watched)))
            moved = system_now();
        seen = position_of(shard, watched);
        *longest_wait = max_of(*longest_wait, system_now() - moved);
    }
}

int main(void) {
    struct error error;
    struct map *map = synthetic_map((struct synthetic){1, 1});
    const char *path = scratch_path("synthetic.a3dmap");
    fixture_require(map_save(map, path, &error), &error);
    struct host_daemon *daemon = host_daemon_create(&(struct host_daemon_options){.database = path});
    struct shard shard = shard_join(daemon, "horde");
    pid_t pid = host_daemon_pid(daemon);
    struct random random = {1};
    time_first_paths(shard, map, &random);

    double memory = bench_memory(pid, "RssAnon"), longest_wait = 0;
    struct host_entity *runners[PLAYERS];
    int chasers[CHASERS], clock = add_drifter(shard, v3(0, 0, 500), v3(1, 0, 0));
    for (int i = 0; i < PLAYERS; i++)
        runners[i] = host_add_player(shard.host, chase_runner(i, 0));
    for (int i = 0; i < CHASERS; i++) {
        chasers[i] = add_character(shard, chase_start(map, i, &random));
        CALL(shard.script, "A3D_CharacterFollowPlayer", chasers[i], runners[i % PLAYERS]->id, 1.5);
    }
    double start = bench_process_time(pid);
    run_for(shard, runners, CHASE_SECONDS, &longest_wait, clock);
    double opening = bench_process_time(pid) - start;
    double walked[CHASERS] = {0};
    for (int second = 0; second < CHASE_SECONDS; second++) {
        vec3 before[CHASERS];
        for (int i = 0; i < CHASERS; i++)
            before[i] = position_of(shard, chasers[i]);
        run_for(shard, runners, 1, &longest_wait, clock);
        for (int i = 0; i < CHASERS; i++)
            walked[i] += flat_distance(position_of(shard, chasers[i]), before[i]);
    }
    double later = bench_process_time(pid) - start - opening;
    int chasing = 0, stuck = 0;
    for (int i = 0; i < CHASERS; i++) {
        chasing += walked[i] >= LEAST_WALK;
        stuck += status_of(shard, chasers[i]) == STUCK;
    }
    bench_row("500 chase 10 players in a town: the whole daemon", 100 * later / CHASE_SECONDS, "% of a core",
              BENCH_AT_MOST, 25, "%s", "");
    bench_row("the same: those who really chase", chasing, "characters", BENCH_AT_LEAST, 0.9 * CHASERS,
              "they walk at least %g m in %g s; the median is %.0f m, and %d end stuck", LEAST_WALK,
              CHASE_SECONDS, bench_percentile(walked, CHASERS, 0.5), stuck);
    bench_row("the same: its first 12 s, with every tile still to build", 100 * opening / CHASE_SECONDS,
              "% of a core", BENCH_NO_GOAL, 0, "%s", "");
    bench_row("the same: the longest time between two steps, as the server sees it", 1000 * longest_wait,
              "ms", BENCH_AT_MOST, 50, "a step is due every 16.7 ms");
    bench_row("the same: the daemon's growth, with the cache", (bench_memory(pid, "RssAnon") - memory) / 1e6,
              "MB", BENCH_AT_MOST, 100, "%s", "");
    host_destroy(shard.host);
    host_daemon_stop(daemon);
    host_daemon_destroy(daemon);
    map_close(map);
    return 0;
}
