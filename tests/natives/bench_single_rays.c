// Single calls of the ray natives in the component, against Jolt's rays in a 64-bit process of their own.
//
// Jolt gets the crowd as more placements of its map, each player as a box of triangles. Both sides cast the
// same rays, in turn.
#include "common/random.h"
#include "common/rotation.h"
#include "protocol/records.h"
#include "tests/host/host.h"
#include "tests/host/script_words.h"
#include "tests/map/fixtures.h"
#include "tests/support/bench.h"
#include "tests/support/scratch.h"

#include <libgen.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    RAYS = 20000,
    ROUNDS = 9,
    STATICS = 20000,
    PLAYERS = 500,
    OBJECTS = 1000,
    REMOVALS = 2000,
    PLAYER_MODEL = 900000
};

static const struct synthetic WORLD = {1, 1};

struct peer {
    pid_t process;
    FILE *input, *output;
};

struct bench {
    struct shard shard;
    pid_t daemon;
    struct map *map; // Whose placements the rays start near.
    struct peer peer;
    const char *scene;
};

static void require(bool condition, const char *what) {
    if (!condition) {
        fprintf(stderr, "%s\n", what);
        exit(1);
    }
}

static const char *save(struct map *map, const char *name) {
    struct error error;
    require(map_save(map, scratch_path(name), &error), error.text);
    return scratch_path(name);
}

static struct peer start_peer(const char *program, const char *map_path) {
    int to[2], from[2];
    require(pipe(to) == 0 && pipe(from) == 0, "no pipe");
    pid_t process = fork();
    if (process == 0) {
        dup2(to[0], STDIN_FILENO);
        dup2(from[1], STDOUT_FILENO);
        close(to[1]);
        execl(program, program, map_path, (char *)NULL);
        _exit(1);
    }
    close(to[0]);
    close(from[1]);
    return (struct peer){process, fdopen(to[1], "w"), fdopen(from[0], "r")};
}

static void stop_peer(struct peer peer) {
    fclose(peer.input);
    fclose(peer.output);
    waitpid(peer.process, NULL, 0);
}

struct run {
    double seconds;
    long hits;
};

static struct run run_peer(struct peer peer, const char *kind, int seed) {
    char line[128], *rest;
    fprintf(peer.input, "%s %d %d\n", kind, seed, RAYS);
    require(fflush(peer.input) == 0 && fgets(line, sizeof line, peer.output), "Jolt gave no answer");
    double seconds = strtod(line, &rest);
    return (struct run){seconds, strtol(rest, NULL, 10)};
}

enum kind { KIND_RAY, KIND_GROUND, KIND_SIGHT };
static const char *const KINDS[] = {"ray", "ground", "sight"};
static const char *const NATIVES[] = {"A3D_RayCast", "A3D_FindGround", "A3D_IsLineOfSight"};

static void fill_call(int32_t *params, enum kind kind, const struct fixture_ray *ray, int32_t out) {
    int32_t *at = params + 1;
    for (int i = 0; i < (kind == KIND_GROUND ? 3 : 6); i++)
        *at++ = host_cell((float)v3_get(i < 3 ? ray->from : ray->to, i % 3));
    for (int i = 0; i < (kind == KIND_RAY ? 6 : kind == KIND_GROUND); i++)
        *at++ = out + 4 * i;
    *at++ = 0;
    *at++ = kind == KIND_RAY ? COLLIDE_ALL : COLLIDE_MAP | COLLIDE_STATIC;
    if (kind == KIND_GROUND)
        *at++ = host_cell((float)(ray->from.z - ray->to.z));
    *at++ = ANY;
    params[0] = 4 * (int32_t)(at - params - 1);
}

// A ray that crosses the socket costs the daemon's time too.
static double time_spent(pid_t daemon) {
    return bench_thread_time() + bench_process_time(daemon);
}

static struct run run_ours(const struct bench *bench, enum kind kind, int seed) {
    static struct fixture_ray rays[RAYS];
    static int32_t calls[RAYS][16];
    int32_t out;
    host_script_data(bench->shard.script, 6, &out);
    synthetic_rays(bench->map, kind == KIND_GROUND ? SYNTHETIC_RAYS_GROUND : SYNTHETIC_RAYS_100M,
                   (uint64_t)seed, rays, RAYS);
    for (int i = 0; i < RAYS; i++)
        fill_call(calls[i], kind, &rays[i], out);
    host_native native = host_find_native(bench->shard.host, NATIVES[kind]);
    void *amx = host_enter(bench->shard.script);
    long results = 0;
    double start = time_spent(bench->daemon);
    for (int i = 0; i < RAYS; i++)
        results += native(amx, calls[i]);
    return (struct run){time_spent(bench->daemon) - start, kind == KIND_SIGHT ? RAYS - results : results};
}

static void compare(const struct bench *bench, enum kind kind, enum bench_goal goal) {
    double ratios[ROUNDS], ours[ROUNDS], theirs[ROUNDS];
    long our_hits = 0, their_hits = 0;
    int local[2] = {0}, remote[2] = {0};
    run_ours(bench, kind, 0);
    run_peer(bench->peer, KINDS[kind], 0);
    CALL(bench->shard.script, "A3D_GetRayStats", &local[0], &remote[0]);
    for (int round = 0; round < ROUNDS; round++) {
        host_tick_all();
        struct run our_run = run_ours(bench, kind, round + 1),
                   their_run = run_peer(bench->peer, KINDS[kind], round + 1);
        ours[round] = our_run.seconds / RAYS * 1e6;
        theirs[round] = their_run.seconds / RAYS * 1e6;
        ratios[round] = ours[round] / theirs[round];
        our_hits += our_run.hits;
        their_hits += their_run.hits;
    }
    CALL(bench->shard.script, "A3D_GetRayStats", &local[1], &remote[1]);
    require(labs(our_hits - their_hits) < their_hits / 100, "the two sides do not hit the same things");
    char name[128];
    snprintf(name, sizeof name, "single %s, %s, %d-bit", NATIVES[kind], bench->scene,
             (int)(8 * sizeof(void *)));
    double median = bench_percentile(ratios, ROUNDS, 0.5);
    bench_row(name, median, "x Jolt", goal, kind == KIND_RAY ? 0.6 : 1,
              "%.2f to %.2f; %.2f us against %.2f; %.2f%% stayed local; %ld hits against %ld", ratios[0],
              ratios[ROUNDS - 1], bench_percentile(ours, ROUNDS, 0.5), bench_percentile(theirs, ROUNDS, 0.5),
              100.0 * (local[1] - local[0]) / (ROUNDS * RAYS), our_hits, their_hits);
}

// Within 40 m of a placement, `height` above the terrain.
static vec3 busy_spot(const struct map *map, struct random *random, double height) {
    vec3 spot =
        map_placement_at(map, random_below(random, map_info(map)->placement_count)).transform.position;
    spot.x = (float)(spot.x + random_between(random, -40, 40));
    spot.y = (float)(spot.y + random_between(random, -40, 40));
    spot.z = (float)(synthetic_height(spot.x, spot.y) + height);
    return spot;
}

// Adds the statics and the players to the server, and returns a map that has them as placements.
static struct map *add_crowd(struct shard shard, const struct map *map) {
    struct map_builder *builder = synthetic_builder(WORLD);
    struct random random = {2};
    for (int made = 0; made < STATICS;) {
        const struct map_model *model =
            map_placement_at(map, random_below(&random, map_info(map)->placement_count)).model;
        vec3 position = busy_spot(map, &random, 0), angles = v3(0, 0, random_below(&random, 360));
        if (aabb_half(model->bounds).x > 30) // Terrain.
            continue;
        require(CALL(shard.script, "A3D_CreateStaticObject", model->id, position, angles, ANY, ANY) >= 0,
                "no static");
        fixture_place(builder, model->id, position, quat_from_euler(angles));
        made++;
    }
    fixture_add_box_mesh(builder, PLAYER_MODEL, aabb_around(v3_splat(0), v3(0.3, 0.3, 0.9)), 0);
    for (int i = 0; i < PLAYERS; i++)
        fixture_place(builder, PLAYER_MODEL,
                      host_add_player(shard.host, busy_spot(map, &random, 1))->position, quat_identity());
    host_run(0.1);
    return fixture_bake(builder);
}

static bool all_asleep(struct shard shard) {
    int active = 0, updates;
    double milliseconds;
    return CALL(shard.script, "A3D_GetStats", &active, &updates, &milliseconds) && active == 0;
}

static void add_objects(struct shard shard, const struct map *map) {
    struct random random = {3};
    for (int i = 0; i < OBJECTS; i++) {
        int crate = CALL(shard.script, "A3D_CreateBox", ANY, v3_splat(1), busy_spot(map, &random, 1),
                         v3_splat(0), 1.0, ANY, ANY);
        CALL(shard.script, "A3D_SetGravity", crate, 0.0);
        CALL(shard.script, "A3D_SetCollisions", crate, 0);
    }
    host_run(0.1);
    require(HOST_WAIT(all_asleep(shard), PATIENCE), "the objects do not fall asleep");
}

// The processor time of both processes, until the daemon has applied them all.
static void time_removals(struct shard shard, pid_t daemon, const struct map *map) {
    double times[ROUNDS], walls[ROUNDS];
    int removed = 0;
    for (int round = 0; round < ROUNDS; round++) {
        double wall_start = system_now(), start = time_spent(daemon);
        removed = 0;
        for (uint32_t i = 0; i < REMOVALS; i++) {
            struct map_placement placement =
                map_placement_at(map, i * (map_info(map)->placement_count / REMOVALS));
            removed += CALL(shard.script, "A3D_RemoveBuilding", placement.model->id,
                            placement.transform.position, 0.25, ANY, ANY);
        }
        CALL(shard.script, "A3D_OverlapSphere", v3_splat(0), 1.0, &(int){0}, &(int){0}, 1);
        times[round] = (time_spent(daemon) - start) * 1e3;
        walls[round] = (system_now() - wall_start) * 1e3;
        require(CALL(shard.script, "A3D_RestoreBuilding", ANY, v3_splat(0), 1e5, ANY, ANY) == removed,
                "not all came back");
        host_run(0.1);
    }
    char name[128];
    snprintf(name, sizeof name, "2,000 calls of A3D_RemoveBuilding, %d-bit", (int)(8 * sizeof(void *)));
    double median = bench_percentile(times, ROUNDS, 0.5);
    bench_row(name, median, "ms", BENCH_AT_MOST, 20,
              "CPU of server and daemon, %.1f to %.1f; %.1f by the wall clock; %d removed", times[0],
              times[ROUNDS - 1], bench_percentile(walls, ROUNDS, 0.5), removed);
}

static void compare_scenes(struct shard shard, pid_t daemon, struct map *map, const char *peer_program) {
    struct bench bench = {shard, daemon, map, start_peer(peer_program, scratch_path("world")), "map alone"};
    for (enum kind kind = KIND_RAY; kind <= KIND_SIGHT; kind++)
        compare(&bench, kind, BENCH_AT_MOST);
    stop_peer(bench.peer);

    bench.map = add_crowd(shard, map);
    bench.peer = start_peer(peer_program, save(bench.map, "crowded"));
    bench.scene = "20,000 statics and 500 players";
    for (enum kind kind = KIND_RAY; kind <= KIND_SIGHT; kind++)
        compare(&bench, kind, BENCH_AT_MOST);
    add_objects(shard, map);
    bench.scene = "the same and 1,000 moving objects that Jolt lacks";
    compare(&bench, KIND_RAY, BENCH_NO_GOAL);
    stop_peer(bench.peer);
    map_close(bench.map);
}

int main(void) {
    char daemon_path[1024], peer_program[1200];
    require(getenv("A3DD"), "A3DD must name the daemon");
    snprintf(daemon_path, sizeof daemon_path, "%s", getenv("A3DD"));
    snprintf(peer_program, sizeof peer_program, "%s/../tests/map/jolt_rays", dirname(daemon_path));

    struct map *map = synthetic_map(WORLD);
    struct host_daemon *daemon =
        host_daemon_create(&(struct host_daemon_options){.database = save(map, "world")});

    struct shard shard = {host_create(&(struct host_options){.daemon = daemon})};
    host_set_int(shard.host, "3dandreas.timeout", 30000);
    host_start(shard.host);
    shard.script = host_load_gamemode(shard.host);
    time_removals(shard, host_daemon_pid(daemon), map);
    if (access(peer_program, X_OK) == 0)
        compare_scenes(shard, host_daemon_pid(daemon), map, peer_program);
    else
        bench_skip("single rays against Jolt", "Jolt is not installed");
    host_destroy(shard.host);
    host_daemon_destroy(daemon);
    map_close(map);
    scratch_remove();
    return 0;
}
