// The long trials of a daemon that dies or hangs.
#include "common/random.h"
#include "tests/component/agreement.h"
#include "tests/component/ledger.h"
#include "tests/support/bench.h"
#include "tests/support/scratch.h"

#include <signal.h>

enum { SHARDS = 3, CRATES = 200, IDS = 4096, KILLS = 100, FROZEN_SECONDS = 10 };

#define TIMEOUT_MS 100

struct trial {
    struct host_daemon *daemon;
    struct shard shards[SHARDS];
    int crates[SHARDS][CRATES], clocks[SHARDS];
    struct random random;
    int last_tag;
    double longest_tick;
};

static int tagged(struct trial *trial, struct shard shard, int id) {
    CALL(shard.script, "A3D_SetExtra", id, 0, ++trial->last_tag);
    return id;
}

static int drop_crate(struct trial *trial, struct shard shard) {
    vec3 place = v3(random_between(&trial->random, -40, 40), random_between(&trial->random, -40, 40), 2);
    return tagged(
        trial, shard,
        CALL(shard.script, "A3D_CreateBox", 1220, v3_splat(0.8), place, v3_splat(0), 2.0, ANY, ANY));
}

static void start_trial(struct trial *trial) {
    *trial = (struct trial){host_daemon_create(NULL), .random = {1}};
    for (int i = 0; i < SHARDS; i++) {
        struct host *host = host_create(&(struct host_options){.daemon = trial->daemon, .space = "pitch"});
        host_set_int(host, "3dandreas.timeout", TIMEOUT_MS);
        struct shard shard = trial->shards[i] = shard_start(host);
        if (i == 0)
            tagged(trial, shard, add_floor(shard));
        trial->clocks[i] = tagged(trial, shard, add_drifter(shard, v3(0, 500 + 5 * i, 0), v3(1, 0, 0)));
        for (int crate = 0; crate < CRATES; crate++)
            trial->crates[i][crate] = drop_crate(trial, shard);
        for (int player = 0; player < 20; player++)
            host_add_player(host, v3(player * 3 - 30, i * 9, 0.9));
    }
}

static void end_trial(struct trial *trial) {
    for (int i = 0; i < SHARDS; i++)
        host_destroy(trial->shards[i].host);
    host_daemon_destroy(trial->daemon);
}

// Each script throws a crate, now and then replaces one, and asks its questions. That and the tick are timed.
static void tick_under_load(struct trial *trial, int queries) {
    system_sleep(0.005);
    for (int i = 0; i < SHARDS; i++) {
        struct shard shard = trial->shards[i];
        double start = system_now();
        int *crate = &trial->crates[i][random_below(&trial->random, CRATES)];
        CALL(shard.script, "A3D_SetVelocity", *crate, v3(0, 0, 3));
        if (random_below(&trial->random, 20) == 0) {
            CALL(shard.script, "A3D_DestroyObject", *crate);
            *crate = drop_crate(trial, shard);
        }
        for (int query = 0; query < queries; query++)
            probe_down(shard, query, 0, ANY);
        host_tick(shard.host);
        trial->longest_tick = max_of(trial->longest_tick, system_now() - start);
        host_rpcs(shard.host)->count = 0;
    }
}

static void run_under_load(struct trial *trial, double seconds, int queries) {
    for (double end = system_now() + seconds; system_now() < end;)
        tick_under_load(trial, queries);
}

static double seconds_until_every_clock_moves(struct trial *trial, double start) {
    double before[SHARDS];
    for (int i = 0; i < SHARDS; i++)
        before[i] = position_of(trial->shards[i], trial->clocks[i]).x;
    for (int moved = 0; moved < SHARDS && system_now() < start + PATIENCE;) {
        tick_under_load(trial, 1);
        while (moved < SHARDS &&
               position_of(trial->shards[moved], trial->clocks[moved]).x > before[moved] + 0.01)
            moved++;
    }
    return system_now() - start;
}

// Bodies that a mirror has too many or too few of, or that a script was told it had lost.
static int count_wrong_bodies(struct trial *trial) {
    for (int i = 0; i < SHARDS; i++)
        CALL(trial->shards[i].script, "A3D_SetVelocity", trial->clocks[i], v3_splat(0));
    struct shard witness = shard_join(trial->daemon, "witness");
    int wrong = 0;
    for (int i = 0; i < SHARDS; i++) {
        struct error difference;
        struct shard shard = trial->shards[i];
        if (!HOST_WAIT(mirrors_agree(shard, witness, IDS, &difference), PATIENCE)) {
            fprintf(stderr, "shard %d: %s\n", i, difference.text);
            wrong++;
        }
        wrong += abs(count_bodies(shard, IDS) - (1 + SHARDS * (CRATES + 1))) +
                 count_events(shard, "A3D_OnObjectLost");
    }
    host_destroy(witness.host);
    return wrong;
}

static void try_kills(void) {
    struct trial trial;
    double delays[KILLS];
    start_trial(&trial);
    run_under_load(&trial, 0.5, 1);
    for (int round = 0; round < KILLS; round++) {
        run_under_load(&trial, random_between(&trial.random, 0, 0.3), 1);
        host_daemon_kill(trial.daemon);
        run_under_load(&trial, random_between(&trial.random, 0.02, 0.2), 1);
        double start = system_now();
        host_daemon_start(trial.daemon);
        delays[round] = seconds_until_every_clock_moves(&trial, start);
    }
    bench_row("kill -9 of the daemon, 100 times: longest wait for the simulation",
              bench_percentile(delays, KILLS, 1), "s", BENCH_AT_MOST, 1,
              "median %.3f s; %d shards with %d bodies and 20 players each",
              bench_percentile(delays, KILLS, 0.5), SHARDS, CRATES);
    bench_row("kill -9 of the daemon, 100 times: bodies lost or doubled", count_wrong_bodies(&trial),
              "bodies", BENCH_AT_MOST, 0, "%d were created in all", trial.last_tag);
    end_trial(&trial);
}

static void try_every_kind_of_state(void) {
    enum { CUBES = 3400, LEDGER_KILLS = 1000 };
    struct host_daemon *daemon =
        host_daemon_create(&(struct host_daemon_options){.database = save_cubes(SHARDS * CUBES)});
    struct ledger ledgers[SHARDS];
    for (int i = 0; i < SHARDS; i++)
        ledger_open(&ledgers[i], daemon, i, CUBES);
    int early = ledgers_endure(ledgers, SHARDS, daemon, LEDGER_KILLS), faults = 0;
    for (int i = 0; i < SHARDS; i++)
        faults += ledger_audit(&ledgers[i], daemon);
    bench_row("kill -9 of the daemon, 1,000 times, with every kind of state: things lost", faults, "faults",
              BENCH_AT_MOST, 0, "%d kills came during a rebuild; %d shards that start with %d removals each",
              early, SHARDS, CUBES);
    for (int i = 0; i < SHARDS; i++)
        ledger_close(&ledgers[i]);
    host_daemon_destroy(daemon);
}

static void try_hang(void) {
    enum { QUERIES = 100 };
    struct trial trial;
    start_trial(&trial);
    run_under_load(&trial, 1, 1);
    host_daemon_freeze(trial.daemon, true);
    trial.longest_tick = 0;
    run_under_load(&trial, FROZEN_SECONDS, QUERIES);
    double longest = trial.longest_tick, start = system_now();
    host_daemon_freeze(trial.daemon, false);
    double delay = seconds_until_every_clock_moves(&trial, start);
    bench_row("SIGSTOP of the daemon for 10 s: longest server tick", longest * 1000, "ms", BENCH_AT_MOST,
              TIMEOUT_MS + 10, "%d queries a tick; simulation resumed after %.3f s", QUERIES, delay);
    bench_row("SIGSTOP of the daemon for 10 s: bodies lost or doubled", count_wrong_bodies(&trial), "bodies",
              BENCH_AT_MOST, 0, "%d were created in all", trial.last_tag);
    end_trial(&trial);
}

static void try_private_hang(void) {
    struct shard shard = shard_start(host_create(&(struct host_options){0}));
    int floor = add_floor(shard);
    char path[256];
    snprintf(path, sizeof path, "%s/a3d.sock", host_folder(shard.host));
    pid_t daemon = host_socket_owner(path);
    if (daemon > 0)
        kill(daemon, SIGSTOP);
    double start = system_now();
    bool back = HOST_WAIT(count_events(shard, "A3D_OnConnectionRestored") > 0, PATIENCE) &&
                probe_down(shard, 0, 0, ANY).hit && is_valid(shard, floor);
    bench_row("SIGSTOP of a private daemon, for good: time until it is replaced",
              back ? system_now() - start : PATIENCE, "s", BENCH_AT_MOST, 33, "%s", "it is given 30 s");
    host_destroy(shard.host);
}

int main(void) {
    try_kills();
    try_every_kind_of_state();
    try_hang();
    try_private_hang();
    scratch_remove();
    return 0;
}
