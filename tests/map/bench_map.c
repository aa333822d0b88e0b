// What the synthetic map costs to bake, to start a daemon on and to remove buildings from, and how that
// grows with ten times the models and placements.
#include "common/random.h"
#include "common/system.h"
#include "map/lookup/removals.h"
#include "tests/host/host.h"
#include "tests/map/fixtures.h"
#include "tests/support/bench.h"
#include "tests/support/scratch.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { ROUNDS = 5, LARGE_ROUNDS = 3, REMOVALS = 2000 };

// "About ten times": a tree's depth grows too.
#define TENFOLD_GOAL 12
// The daemon's two goals together: the servers must fit in what it leaves of them.
#define TOGETHER_GOAL 65
#define MEMORY_CAP ((rlim_t)4 << 30) // Of each process.
#define MEGABYTE 1e6

struct cost {
    double bake, ready, busy, shared, private;
};

__attribute__((noreturn)) static void give_up(const char *trouble) {
    fprintf(stderr, "bench_map: %s\n", trouble);
    scratch_remove();
    exit(1);
}

#define require(done, trouble) ((done) ? (void)0 : give_up(trouble))

// In a new process, as in real use, so that no round finds its memory warm. The time includes making the
// meshes up, which is a small part of it, and writing the file.
static double time_baking(double scale, const char *path) {
    fflush(stdout);
    pid_t child = fork();
    if (child == 0) {
        struct error error;
        fixture_require(map_save(synthetic_map((struct synthetic){1, scale}), path, &error), &error);
        _exit(0);
    }
    int status = -1;
    struct rusage usage = {0};
    require(child > 0 && wait4(child, &status, 0, &usage) == child && status == 0, "baking failed");
    return (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
           (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) * 1e-6;
}

// From before the process exists until it says that it is ready, by the wall clock. The checks have read
// the whole map by then, so the shared memory, which counts the libraries too, is at its peak.
static struct cost start_daemon(const char *path) {
    char address[256], line[1024];
    snprintf(address, sizeof address, "unix:%s", scratch_path("socket"));
    const char *program = getenv("A3DD");
    int log[2] = {-1, -1};
    require(program && pipe(log) == 0, "A3DD must name the daemon");
    double start = system_now();
    pid_t daemon = fork();
    if (daemon == 0) {
        dup2(log[1], STDERR_FILENO);
        execl(program, program, "--listen", address, "--database", path, (char *)NULL);
        _exit(127);
    }
    require(daemon > 0, "cannot start the daemon");
    close(log[1]);
    FILE *stream = fdopen(log[0], "r");
    bool ready = false, has_map = false;
    while (!ready && fgets(line, sizeof line, stream)) {
        has_map |= strstr(line, " placements") != NULL;
        ready = strstr(line, " is ready");
    }
    struct cost cost = {.ready = system_now() - start};
    if (ready) {
        cost.shared = bench_memory(daemon, "RssFile") + bench_memory(daemon, "RssShmem");
        cost.private = bench_memory(daemon, "RssAnon");
        cost.busy = bench_process_time(daemon);
    }
    kill(daemon, SIGTERM);
    waitpid(daemon, NULL, 0);
    fclose(stream);
    require(ready && has_map, "the daemon did not start on the map");
    return cost;
}

static struct cost measure(double scale, size_t bake_rounds, const char *path) {
    double bakes[ROUNDS], starts[ROUNDS];
    struct cost cost = {0};
    for (size_t round = 0; round < bake_rounds; round++)
        bakes[round] = time_baking(scale, path);
    for (size_t round = 0; round < ROUNDS; round++) {
        cost = start_daemon(path);
        starts[round] = cost.ready;
    }
    cost.bake = bench_percentile(bakes, bake_rounds, 0.5);
    cost.ready = bench_percentile(starts, ROUNDS, 0.5);
    return cost;
}

static void bench_growth(struct cost one) {
    struct cost ten = measure(10, LARGE_ROUNDS, scratch_path("tenfold"));
    bench_row("Map: ten times as large, baking", ten.bake / one.bake, "x", BENCH_AT_MOST, TENFOLD_GOAL,
              "%.1f s", ten.bake);
    bench_row("Map: ten times as large, daemon ready", ten.ready / one.ready, "x", BENCH_AT_MOST,
              TENFOLD_GOAL, "%.0f ms", ten.ready * 1e3);
    bench_row("Map: ten times as large, memory", (ten.shared + ten.private) / (one.shared + one.private), "x",
              BENCH_AT_MOST, TENFOLD_GOAL, "%.0f MB shared, %.0f MB private", ten.shared / MEGABYTE,
              ten.private / MEGABYTE);
}

// Proportional set size: a page that several processes map counts once in their sum.
static double proportional_memory(pid_t process) {
    char path[64], line[256];
    snprintf(path, sizeof path, "/proc/%d/smaps_rollup", (int)process);
    FILE *file = fopen(path, "re");
    require(file, "cannot read smaps_rollup");
    double bytes = 0;
    while (fgets(line, sizeof line, file))
        if (strncmp(line, "Pss:", 4) == 0)
            bytes = strtod(line + 4, NULL) * 1024;
    fclose(file);
    return bytes;
}

// The two stand-in servers are in this process, each with its own copy of the component.
static void bench_sharing(const char *size_name, const char *path, double goal) {
    struct host_daemon *daemon = host_daemon_create(&(struct host_daemon_options){.database = path});
    struct host *hosts[2];
    double before = proportional_memory(getpid()), joining = 0;
    for (int i = 0; i < 2; i++) {
        hosts[i] = host_create(&(struct host_options){.daemon = daemon});
        double start = bench_thread_time();
        host_start(hosts[i]);
        struct host_script *script = host_load_gamemode(hosts[i]);
        require(HOST_WAIT(CALL(script, "A3D_IsConnected"), 20), "a server did not connect");
        joining = bench_thread_time() - start;
        int local = 0, remote = 0;
        CALL(script, "A3D_IsLineOfSight", v3(0, 0, 500), v3(0, 0, -500));
        CALL(script, "A3D_GetRayStats", &local, &remote);
        require(local == 1, "a server does not have the map");
    }
    double total = proportional_memory(getpid()) - before + proportional_memory(host_daemon_pid(daemon));
    char name[96];
    snprintf(name, sizeof name, "Map: %smemory of a daemon and two servers together", size_name);
    bench_row(name, total / MEGABYTE, "MB", BENCH_AT_MOST, goal,
              "a server starts and checks the map in %.0f ms", joining * 1e3);
    host_destroy(hosts[0]);
    host_destroy(hosts[1]);
    host_daemon_destroy(daemon);
}

// Half name a model within 25 cm, as map editors write; half take everything within 10 m.
static void bench_removals(const char *path) {
    struct error error;
    struct map *map = map_open(path, &error);
    fixture_require(map, &error);
    double times[ROUNDS];
    long removed = 0;
    struct random random = {7};
    for (int round = 0; round < ROUNDS; round++) {
        struct map_removals *removals = map_removals_create(map);
        double start = bench_thread_time();
        for (int i = 0; i < REMOVALS; i++) {
            struct map_placement target =
                map_placement_at(map, random_below(&random, map_info(map)->placement_count));
            struct map_selection selection = {i % 2 ? target.model->id : -1, target.transform.position,
                                              i % 2 ? 0.25 : 10, -1, -1};
            removed += map_remove(removals, selection, 1, NULL, NULL);
        }
        times[round] = bench_thread_time() - start;
        map_removals_destroy(removals);
    }
    bench_row("Map: 2,000 building removals", bench_percentile(times, ROUNDS, 0.5) * 1e3, "ms", BENCH_AT_MOST,
              20, "%ld placements go", removed / ROUNDS);
    map_close(map);
}

int main(void) {
    require(setrlimit(RLIMIT_AS, &(struct rlimit){MEMORY_CAP, MEMORY_CAP}) == 0, "cannot cap the memory");
    const char *path = scratch_path("map");
    struct cost one = measure(1, ROUNDS, path);
    bench_row("Map: baking", one.bake, "s", BENCH_AT_MOST, 3, "%s", "processor time");
    bench_row("Map: daemon ready, checks included", one.ready * 1e3, "ms", BENCH_AT_MOST, 50,
              "by the wall clock; %.1f ms of processor time", one.busy * 1e3);
    bench_row("Map: the daemon's shared memory", one.shared / MEGABYTE, "MB", BENCH_AT_MOST, 50, "%s",
              "libraries included");
    bench_row("Map: the daemon's private memory", one.private / MEGABYTE, "MB", BENCH_AT_MOST, 15, "%s", "");
    bench_sharing("", path, TOGETHER_GOAL);
    bench_removals(path);
    bench_growth(one);
    bench_sharing("ten times as large, ", scratch_path("tenfold"), 10 * TOGETHER_GOAL);
    scratch_remove();
    return 0;
}
