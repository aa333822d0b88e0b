// 500 characters chase players through a town of the synthetic map, in a real daemon.
#include "common/random.h"
#include "common/system.h"
#include "daemon/nav/grid.h"
#include "tests/component/shard.h"
#include "tests/map/fixtures.h"
#include "tests/support/bench.h"
#include "tests/support/check.h"
#include "tests/support/scratch.h"

enum { CHASERS = 500, PLAYERS = 10, PLACES = 15, GOING = 1, STUCK = 4 };

#define CHASE_SECONDS 12.0
#define RUNNING_SPEED 4.0

// The middle of the largest town.
static const vec3 town = {1800, -1620, 0};

static vec3 on_ground(vec3 point, double above) {
    return v3(point.x, point.y, synthetic_height(point.x, point.y) + above);
}

// Where a ray from the sky meets the terrain and nothing else, so not inside a building.
static vec3 open_ground_near(const struct map *map, vec3 centre, double radius, struct random *random) {
    for (;; radius *= 1.02) {
        vec3 point = on_ground(v3_add(centre, v3(random_between(random, -radius, radius),
                                                 random_between(random, -radius, radius), 0)),
                               0);
        bool open = true;
        struct map_hit hit;
        for (int corner = 0; corner < 4; corner++) {
            vec3 sky = v3(point.x + (corner % 2 ? 0.7 : -0.7), point.y + (corner < 2 ? 0.7 : -0.7), 500);
            open =
                open && map_ray(map, MAP_EVERYTHING, sky, v3(sky.x, sky.y, -500), &hit) && hit.surface == 9;
        }
        if (open)
            return v3(point.x, point.y, 500 - 1000 * hit.fraction);
    }
}

static int add_character(struct shard shard, vec3 feet) {
    return CALL(shard.script, "A3D_CreateCharacter", NO_MODEL, v3_add(feet, v3(0, 0, 1.1)), 0.6, 1.8, ANY,
                ANY);
}

static int status_of(struct shard shard, int id) {
    vec3 place;
    double range;
    return CALL(shard.script, "A3D_GetCharacterGoal", id, &place, &range);
}

// From the native to the first frame in which it has moved, or in which there is no way.
static void time_first_paths(struct shard shard, const struct map *map, struct random *random) {
    double seconds[PLACES];
    for (int place = 0; place < PLACES; place++) {
        vec3 centre = v3_add(town, v3(-600 + 80 * place, 400 + 200 * (place % 2), 0));
        int id = add_character(shard, open_ground_near(map, centre, 10, random));
        CHECK(HOST_WAIT(!is_moving(shard, id), PATIENCE));
        vec3 from = position_of(shard, id),
             to = open_ground_near(map, v3_add(centre, v3(30, 25, 0)), 8, random);
        double start = system_now();
        CALL(shard.script, "A3D_CharacterGoTo", id, to, 0.5);
        CHECK(HOST_WAIT(flat_distance(position_of(shard, id), from) > 0.01 || status_of(shard, id) != GOING,
                        PATIENCE));
        seconds[place] = system_now() - start;
        CALL(shard.script, "A3D_DestroyObject", id);
    }
    bench_row("the first path in a new place, 40 m long: until the character moves",
              bench_percentile(seconds, PLACES, 1), "s", BENCH_AT_MOST, 0.2,
              "the longest of %d; the median is %.3f s", PLACES, bench_percentile(seconds, PLACES, 0.5));
}

struct runner {
    struct host_entity *player;
    vec3 centre;
};

// Each runs round a circle of 40 m, through whatever is there.
static void run_for(struct shard shard, const struct runner *runners, double seconds, double *longest_wait,
                    int watched) {
    static double began;
    began = began ? began : system_now();
    vec3 seen = position_of(shard, watched);
    for (double start = system_now(), moved = start; system_now() < start + seconds;) {
        double angle = (system_now() - began) * RUNNING_SPEED / 40;
        for (int i = 0; i < PLAYERS; i++)
            runners[i].player->position =
                on_ground(v3_add_scaled(runners[i].centre, v3(cos(angle), sin(angle), 0), 40), 1);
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
    struct runner runners[PLAYERS];
    int chasers[CHASERS], clock = add_drifter(shard, v3(0, 0, 500), v3(1, 0, 0));
    for (int i = 0; i < PLAYERS; i++) {
        int row = i / 5;
        runners[i].centre = v3_add(town, v3(150 * (i % 5 - 2), 150 * row, 0));
        runners[i].player =
            host_add_player(shard.host, on_ground(v3_add(runners[i].centre, v3(40, 0, 0)), 1));
    }
    for (int i = 0; i < CHASERS; i++) {
        chasers[i] = add_character(shard, open_ground_near(map, runners[i % PLAYERS].centre, 50, &random));
        CALL(shard.script, "A3D_CharacterFollowPlayer", chasers[i], runners[i % PLAYERS].player->id, 1.5);
    }
    double start = bench_process_time(pid);
    run_for(shard, runners, CHASE_SECONDS, &longest_wait, clock);
    double opening = bench_process_time(pid) - start;
    run_for(shard, runners, CHASE_SECONDS, &longest_wait, clock);
    double later = bench_process_time(pid) - start - opening;
    int near = 0, stuck = 0;
    for (int i = 0; i < CHASERS; i++) {
        near += flat_distance(position_of(shard, chasers[i]), runners[i % PLAYERS].player->position) < 40;
        stuck += status_of(shard, chasers[i]) == STUCK;
    }
    bench_row("500 chase 10 players in a town: the whole daemon", 100 * later / CHASE_SECONDS, "% of a core",
              BENCH_AT_MOST, 25, "%d end within 40 m of their player, and %d stuck", near, stuck);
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
