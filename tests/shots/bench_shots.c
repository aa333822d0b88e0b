// What the history and each kind of query cost, among 1,000 players who run about on the synthetic map.
#include "common/random.h"
#include "protocol/records.h"
#include "tests/daemon/echo.h"
#include "tests/host/host.h"
#include "tests/host/script_words.h"
#include "tests/map/fixtures.h"
#include "tests/support/bench.h"
#include "tests/support/scratch.h"

#include <sys/wait.h>

enum { PLAYERS = 1000, ROUNDS = 9, CALLS = 1000, ARGS_LIMIT = 32, SHOOT_THROUGH = 4 };

// Each runs round a circle of their own, somewhere in a square.
#define FIELD 600.0
#define CIRCLE 20.0
#define SPEED 7.0
#define POSE_SECONDS 0.03

struct server {
    struct host_daemon *daemon;
    struct shard shard;
    struct runner {
        struct host_entity *player;
        vec3 centre;
        double phase, due;
    } runners[PLAYERS];
};

static void send_poses(struct host *host, void *context) {
    struct server *server = context;
    double now = host_now(host);
    for (struct runner *runner = server->runners; runner < server->runners + PLAYERS; runner++) {
        if (now < runner->due)
            continue;
        runner->due += POSE_SECONDS * ceil((now - runner->due) / POSE_SECONDS);
        double angle = runner->phase + now * SPEED / CIRCLE;
        vec3 at = v3_add_scaled(runner->centre, v3(cos(angle), sin(angle), 0), CIRCLE);
        runner->player->position = v3(at.x, at.y, synthetic_height(at.x, at.y) + 1);
        runner->player->velocity = v3(-SPEED * sin(angle), SPEED * cos(angle), 0);
    }
}

static void start(struct server *server, const char *map) {
    struct random random = {1};
    server->daemon = host_daemon_create(&(struct host_daemon_options){.database = map});
    struct host *host = host_create(&(struct host_options){.daemon = server->daemon});
    host_set_int(host, "a3d.timeout", 30000);
    host_start(host);
    server->shard = (struct shard){host, host_load_gamemode(host)};
    for (struct runner *runner = server->runners; runner < server->runners + PLAYERS; runner++) {
        runner->centre.x = random_between(&random, 0, FIELD);
        runner->centre.y = random_between(&random, 0, FIELD);
        runner->phase = random_between(&random, 0, 2 * PI);
        runner->due = random_between(&random, 0, POSE_SECONDS);
        runner->player = host_add_player(host, runner->centre);
        runner->player->ping = (int)random_below(&random, 300);
    }
    host_on_tick(host, send_poses, server);
}

static void stop(struct server *server) {
    host_destroy(server->shard.host);
    host_daemon_destroy(server->daemon);
}

struct comparison {
    double ratio, low, high; // Of the daemons' times: the median and the quartiles.
    double plain;            // The second daemon's seconds in one.
    double ticks, memory;    // What the first server and its daemon take more.
};

// The two run side by side, so that whatever else the machine does falls on both.
static struct comparison compare(struct server servers[2]) {
    enum { WINDOWS = 61, TICKS = 36 };
    double ratios[WINDOWS], plain = 0;
    pid_t daemons[] = {host_daemon_pid(servers[0].daemon), host_daemon_pid(servers[1].daemon)};
    host_run(1.5);
    *host_timing(servers[0].shard.host) = *host_timing(servers[1].shard.host) = (struct host_timing){0};
    double begun = system_now();
    for (int window = 0; window < WINDOWS; window++) {
        double first = bench_process_time(daemons[0]), second = bench_process_time(daemons[1]);
        for (int tick = 0; tick < 2 * TICKS; tick++, system_sleep(0.002))
            host_tick(servers[tick % 2].shard.host);
        second = bench_process_time(daemons[1]) - second;
        ratios[window] = (bench_process_time(daemons[0]) - first) / second;
        plain += second;
    }
    double seconds = system_now() - begun;
    return (struct comparison){
        bench_percentile(ratios, WINDOWS, 0.5),
        bench_percentile(ratios, WINDOWS, 0.25),
        bench_percentile(ratios, WINDOWS, 0.75),
        plain / seconds,
        (host_timing(servers[0].shard.host)->cpu_seconds - host_timing(servers[1].shard.host)->cpu_seconds) /
            seconds,
        bench_memory(daemons[0], "RssAnon") - bench_memory(daemons[1], "RssAnon")};
}

// Two like daemons differ by a few percent, so that is measured before the first starts its history.
static void time_history(struct server servers[2]) {
    struct comparison before = compare(servers);
    CALL(servers[0].shard.script, "A3D_TraceShot", 0, v3_splat(0), v3_splat(1), &(vec3){0}, &(int){0},
         &(int){0}, &(int){0}, 0);
    struct comparison after = compare(servers);
    bench_row("the history of 1,000 running players, added to the daemon's time",
              100 * (after.ratio / before.ratio - 1), "%", BENCH_AT_MOST, 5,
              "quartiles %.1f and %.1f; the two differed by %.1f before; %.1f%% of a core without it",
              100 * (after.low / before.ratio - 1), 100 * (after.high / before.ratio - 1),
              100 * (before.ratio - 1), 100 * after.plain);
    bench_row("the same, added to its memory", (after.memory - before.memory) / (1 << 20), "MB",
              BENCH_NO_GOAL, 0, "%s", "");
    bench_row("the same, added to the server's thread", 100 * (after.ticks - before.ticks), "% of a core",
              BENCH_NO_GOAL, 0, "%s", "");
}

// One letter for each argument or three: the player, their position, a point 100 m and one 2 m away from
// it, an output, the world or interior, all kinds, the map and statics, and a few numbers.
static const struct query {
    const char *native, *arguments, *note;
} QUERIES[] = {
    {"A3D_TraceShot", "pPFoooooo*", ""},
    {"A3D_RayCast", "PFoooooo*a*", ""},
    {"A3D_RayCast", "PFoooooo*a*tkp", " with filters"},
    {"A3D_IsLineOfSight", "PF*s*", ""},
    {"A3D_IsPointInsideSolid", "Poo*s*", ""},
    {"A3D_IsPlayerStanding", "pooo2a", ""},
    {"A3D_RayCastAll", "PFoooooo1*s*", ""},
    {"A3D_SweepSphere", "rPNoooooo*s*", ""},
    {"A3D_SweepCapsule", "r2PNoooooo*s*", ""},
    {"A3D_OverlapSphere", "P2oo1*a*", ""},
};

static void fill_call(int32_t *params, const char *letters, const struct host_entity *player, double heading,
                      int32_t out) {
    int32_t *at = params + 1;
    for (; *letters; letters++) {
        if (strchr("PFN", *letters)) {
            double reach = *letters == 'F' ? 100 : *letters == 'N' ? 2 : 0;
            vec3 point = v3_add_scaled(player->position, v3(cos(heading), sin(heading), 0), reach);
            for (int axis = 0; axis < 3; axis++)
                *at++ = host_cell((float)v3_get(point, axis));
            continue;
        }
        const int32_t values[128] = {['p'] = player->id,
                                     ['o'] = out,
                                     ['*'] = ANY,
                                     ['a'] = COLLIDE_ALL,
                                     ['t'] = SHOOT_THROUGH,
                                     ['k'] = HIT_PLAYER,
                                     ['1'] = 1,
                                     ['2'] = host_cell(2),
                                     ['r'] = host_cell(0.35f),
                                     ['s'] = COLLIDE_MAP | COLLIDE_STATIC};
        *at++ = values[(int)*letters];
    }
    params[0] = 4 * (int32_t)(at - params - 1);
}

// The median time of a round of calls, with the server's ticks in between; of echoes if `query` is NULL.
static double time_round(struct server *server, const struct query *query, struct socket *echo,
                         struct random *random, long *results) {
    static double times[CALLS];
    static int32_t out;
    static double next_tick;
    if (!out)
        host_script_data(server->shard.script, 1, &out);
    host_native native = query ? host_find_native(server->shard.host, query->native) : NULL;
    for (int call = 0; call < CALLS; call++) {
        if (system_now() > next_tick) {
            host_tick(server->shard.host);
            next_tick = system_now() + 0.005;
        }
        if (!query) {
            times[call] = time_echo(echo);
            continue;
        }
        int32_t params[ARGS_LIMIT];
        const struct host_entity *player = server->runners[random_below(random, PLAYERS)].player;
        fill_call(params, query->arguments, player, random_between(random, 0, 2 * PI), out);
        void *amx = host_enter(server->shard.script);
        double begun = system_now();
        *results += native(amx, params) != 0;
        times[call] = system_now() - begun;
    }
    return bench_percentile(times, CALLS, 0.5);
}

static void time_query(struct server *server, const struct query *query, struct socket *echo) {
    double times[ROUNDS], ratios[ROUNDS];
    struct random random = {2};
    long results = 0;
    for (int round = 0; round < ROUNDS; round++) {
        times[round] = time_round(server, query, echo, &random, &results);
        ratios[round] = times[round] / time_round(server, NULL, echo, &random, &results);
    }
    fixture_require(!CALL(server->shard.script, "A3D_DidQueryFail") &&
                        !CALL(server->shard.script, "A3D_DidShotLackHistory"),
                    &(struct error){"a query got no full answer"});
    char name[128];
    snprintf(name, sizeof name, "%s%s among 1,000 running players", query->native, query->note);
    double time = bench_percentile(times, ROUNDS, 0.5) * 1e6, ratio = bench_percentile(ratios, ROUNDS, 0.5);
    double share = 100.0 * (double)results / (ROUNDS * CALLS);
    if (query == QUERIES)
        bench_row(name, ratio, "x a bare echo", BENCH_AT_MOST, 2, "%.2f to %.2f; %.1f us; %.0f%% hit",
                  ratios[0], ratios[ROUNDS - 1], time, share);
    else
        bench_row(name, time, "us", BENCH_NO_GOAL, 0, "%.2f x a bare echo; %.0f%% true", ratio, share);
}

int main(void) {
    static struct server servers[2];
    pid_t process;
    struct socket *echo = start_echo(&process);
    struct map *map = synthetic_map((struct synthetic){1, 1});
    struct error error;
    fixture_require(map_save(map, scratch_path("world"), &error), &error);
    map_close(map);
    start(&servers[0], scratch_path("world"));
    start(&servers[1], scratch_path("world"));
    time_history(servers);
    stop(&servers[1]);
    for (size_t i = 0; i < COUNT_OF(QUERIES); i++)
        time_query(&servers[0], &QUERIES[i], echo);
    stop(&servers[0]);
    socket_close(echo);
    waitpid(process, NULL, 0);
    scratch_remove();
    return 0;
}
