// What a city costs in real time, with the real component and a real daemon: 200 walking players in 20
// places, each with the waves, and sleeping crates around them and elsewhere. With the argument "mix", each
// place also has what a real server would add: see add_mix() and play_mix().
#include "common/random.h"
#include "tests/follow/live.h"
#include "tests/map/fixtures.h"
#include "tests/support/bench.h"
#include "tests/support/scratch.h"

enum { PLACES = 20, PLACE_PLAYERS = 10, PLACE_CRATES = 900, WAVE_BOXES = 100, ROW = 30 };

#define WAVE_SECONDS 10.0
#define SYNC_SECONDS 0.03

static struct random dice = {1};
static struct live live;
static struct host_entity *players[PLACES * PLACE_PLAYERS];

static vec3 place_centre(int place) {
    int row = place / 5;
    return v3(1000 * (place % 5) - 2000, 1000 * row - 1500, 0);
}

static void add_crates(vec3 corner, int count, int row_length, double apart) {
    for (int i = 0; i < count; i++) {
        int row = i / row_length;
        CALL(live.script, "A3D_CreateBox", 1271, v3_splat(0.8),
             v3_add(corner, v3(i % row_length * apart, row * apart, 0.4)), v3_splat(0), 2.0, -1, -1);
        if (i % 500 == 0)
            host_tick_all();
    }
}

static void on_stopped(struct host_script *script, const struct host_event *event, void *context) {
    (void)context;
    if (CALL(script, "A3D_GetExtra", event->args[0], 0))
        CALL(script, "A3D_DestroyObject", event->args[0]);
}

static void throw_wave(int place) {
    for (int i = 0; i < WAVE_BOXES; i++) {
        vec3 outward = v3(cos(2 * PI * i / WAVE_BOXES), sin(2 * PI * i / WAVE_BOXES), 0);
        vec3 velocity = v3_scale(outward, random_between(&dice, 3, 8));
        velocity.z = random_between(&dice, 2, 5);
        int box =
            CALL(live.script, "A3D_CreateBox", 1271, v3(0.3, 0.2, 0.2),
                 v3_add(place_centre(place), v3(7 * outward.x, 7 * outward.y, 1)), v3_splat(0), 1.0, -1, -1);
        CALL(live.script, "A3D_SetVelocity", box, velocity);
        CALL(live.script, "A3D_SetExtra", box, 0, 1);
    }
}

// Each goes round a circle at 1.5 m/s.
static void walk(double time) {
    for (size_t i = 0; i < COUNT_OF(players); i++) {
        double radius = 3 + 2.5 * (double)(i % PLACE_PLAYERS), angle = (double)i + 1.5 * time / radius;
        players[i]->position =
            v3_add(place_centre((int)i / PLACE_PLAYERS), v3(radius * cos(angle), radius * sin(angle), 0.9));
        players[i]->velocity = v3(-1.5 * sin(angle), 1.5 * cos(angle), 0);
    }
}

static void settle(void) {
    int active = 0, updates = 0;
    double milliseconds;
    HOST_WAIT(CALL(live.script, "A3D_GetStats", &active, &updates, &milliseconds) && active == 0, 120);
    host_run(2);
}

enum { PLACE_WALKERS = 5, CHAIN_LINKS = 8 };
#define SCRIPT_SECONDS 0.05

static struct {
    bool on;
    int walkers[PLACES][PLACE_WALKERS], chains[PLACES][CHAIN_LINKS], doors[PLACES];
    unsigned turns, failures;
    double script_seconds; // In natives.
} mix;

static int made(int id) {
    if (id < 0) {
        fprintf(stderr, "a part of the mix could not be made:\n%s", host_log(live.host));
        exit(1);
    }
    return id;
}

// In each place: five characters that follow players on the navigation mesh, a door, and a hanging chain.
static void add_mix(void) {
    for (int place = 0; place < PLACES; place++) {
        vec3 centre = place_centre(place), post = v3_add(centre, v3(30, 0, 1.2)),
             hook = v3_add(centre, v3(0, 30, 6));
        for (int i = 0; i < PLACE_WALKERS; i++) {
            int walker = mix.walkers[place][i] = made(CALL(
                live.script, "A3D_CreateCharacter", -1, v3_add(centre, v3(2 * i, -28, 1)), 0.6, 1.8, -1, -1));
            made(CALL(live.script, "A3D_CharacterFollowPlayer", walker,
                      players[place * PLACE_PLAYERS + 2 * i]->id, 1.5) -
                 1);
        }
        mix.doors[place] = made(CALL(live.script, "A3D_CreateBox", 1271, v3(1, 0.1, 2),
                                     v3_add(post, v3(0.5, 0, 0)), v3_splat(0), 20.0, -1, -1));
        made(CALL(live.script, "A3D_CreateHinge", mix.doors[place], -1, post, v3(0, 0, 1)));
        for (int i = 0; i < CHAIN_LINKS; i++) {
            int *link = &mix.chains[place][i];
            *link = made(CALL(live.script, "A3D_CreateBox", 1271, v3(0.1, 0.1, 0.4),
                              v3_add(hook, v3(0, 0, -0.25 - 0.5 * i)), v3_splat(0), 1.0, -1, -1));
            made(CALL(live.script, "A3D_CreateBallJoint", *link, i ? link[-1] : -1,
                      v3_add(hook, v3(0, 0, -0.5 * i))));
        }
    }
}

// Twenty times a second the script reads 280 poses, casts a line of sight for every player, asks whether 40
// stand on something, traces five shots, and pushes one place's door and chain.
static void play_mix(void) {
    unsigned turn = mix.turns++;
    vec3 point;
    int type, id, material;
    for (int place = 0; place < PLACES; place++) {
        CALL(live.script, "A3D_GetPosition", mix.doors[place], &point);
        for (int i = 0; i < CHAIN_LINKS + PLACE_WALKERS; i++)
            CALL(live.script, "A3D_GetPosition",
                 i < CHAIN_LINKS ? mix.chains[place][i] : mix.walkers[place][i - CHAIN_LINKS], &point);
    }
    for (unsigned i = 0; i < COUNT_OF(players); i++) {
        vec3 from = players[i]->position, to = players[i ^ 1]->position;
        CALL(live.script, "A3D_IsLineOfSight", from, to);
        if ((i + turn) % 5 == 0)
            CALL(live.script, "A3D_IsPlayerStanding", players[i]->id, &type, &id, &material);
        if ((i + turn) % 40 == 0) {
            CALL(live.script, "A3D_TraceShot", players[i]->id, from, to, &point, &type, &id, &material, 100);
            mix.failures += (unsigned)CALL(live.script, "A3D_DidQueryFail");
        }
    }
    CALL(live.script, "A3D_SetSpin", mix.doors[turn % PLACES], v3(0, 0, turn / PLACES % 2 ? 60 : -60));
    CALL(live.script, "A3D_ApplyImpulse", mix.chains[turn % PLACES][CHAIN_LINKS - 1], v3(1, 0, 0));
}

// The share of a core that the component takes over one round of waves, which the places throw in turn.
static double measure(const struct host_daemon *daemon, double *rpcs, double *daemon_share) {
    double start = system_now(), synced = 0, daemon_start = bench_process_time(host_daemon_pid(daemon));
    *host_timing(live.host) = (struct host_timing){0};
    *rpcs = 0;
    host_rpcs(live.host)->count = 0;
    for (int thrown = 0; system_now() < start + 2 * WAVE_SECONDS;) {
        double time = system_now() - start;
        mix.script_seconds -= bench_thread_time();
        if (time >= thrown * WAVE_SECONDS / PLACES)
            throw_wave(thrown++ % PLACES);
        if (mix.on && time >= mix.turns * SCRIPT_SECONDS)
            play_mix();
        mix.script_seconds += bench_thread_time();
        if (time >= synced + SYNC_SECONDS)
            walk(synced = time);
        host_tick_all();
        *rpcs += (double)host_rpcs(live.host)->count / (2 * WAVE_SECONDS);
        host_rpcs(live.host)->count = host_events(live.host)->count = 0;
    }
    *daemon_share = (bench_process_time(host_daemon_pid(daemon)) - daemon_start) / (2 * WAVE_SECONDS);
    return host_timing(live.host)->cpu_seconds / (2 * WAVE_SECONDS);
}

// A daemon that is short of processor time drops steps, and the component then has too little to do.
static bool kept_up(const char *name, double rpcs) {
    enum { LEAST_RPCS = 22000 }; // The waves cost a player 110 a second before any crate is swapped.
    if (rpcs < LEAST_RPCS)
        bench_skip(name, "the machine is too busy to run the city in real time");
    return rpcs >= LEAST_RPCS;
}

static void measure_mix(const struct host_daemon *daemon) {
    add_mix();
    host_run(3);
    mix.on = true;
    double rpcs, in_daemon, in_ticks = measure(daemon, &rpcs, &in_daemon);
    double in_natives = mix.script_seconds / (2 * WAVE_SECONDS);
    const char *name = "a real server's mix: the daemon";
    if (!kept_up(name, mix.failures ? 0 : rpcs))
        return;
    bench_row(
        name, in_daemon * 100, "% of a core", BENCH_NO_GOAL, 0,
        "the city with 100 walkers, 180 joints, 4,900 queries and 5,600 poses read a second; %.0f RPCs/s",
        rpcs);
    bench_row(
        "a real server's mix: the server's thread", (in_ticks + in_natives) * 100, "% of a core",
        BENCH_NO_GOAL, 0,
        "%.1f%% in ticks and %.1f%% in natives, with the stand-in's share of both; longest tick %.1f ms",
        in_ticks * 100, in_natives * 100, host_timing(live.host)->longest_tick * 1000);
}

static void measure_city(const struct host_daemon *daemon) {
    double rpcs, in_daemon, share = measure(daemon, &rpcs, &in_daemon);
    const char *name = "nearby in real time, city: the component";
    bool valid = kept_up(name, rpcs);
    if (valid)
        bench_row(name, share * 100, "% of a core", BENCH_AT_MOST, 5,
                  "%.0f RPCs/s; longest tick %.1f ms; the daemon %.0f%%", rpcs,
                  host_timing(live.host)->longest_tick * 1000, in_daemon * 100);

    add_crates(v3(3000, -2000, 0), 10 * PLACES * (PLACE_CRATES + WAVE_BOXES), 500, 5);
    settle();
    double crowded = measure(daemon, &rpcs, &in_daemon);
    name = "nearby in real time, city: with ten times the bodies elsewhere";
    if (kept_up(name, valid ? rpcs : 0))
        bench_row(name, crowded / share, "times", BENCH_AT_MOST, 1.5,
                  "%.1f%% of a core; %.0f RPCs/s; the daemon %.0f%%", crowded * 100, rpcs, in_daemon * 100);
}

static const char *save_ground(void) {
    struct error error;
    struct map *map = fixture_flat_map(v3_splat(0), 150, 40);
    const char *path = scratch_path("ground.a3dmap");
    fixture_require(map_save(map, path, &error), &error);
    map_close(map);
    return path;
}

int main(int argc, char **argv) {
    // A real server has a map, and so answers most rays itself.
    bool mixed = argc > 1 && strcmp(argv[1], "mix") == 0;
    struct host_daemon *daemon = host_daemon_create(&(struct host_daemon_options){
        .database = mixed ? save_ground() : NULL, .config = "{\"max_bodies\": 250000}"});
    live = live_start_nearby(daemon, NULL, false);
    if (!mixed)
        CALL(live.script, "A3D_CreateStaticBox", v3(12000, 12000, 2), v3(0, 0, -1), v3_splat(0), -1, -1);
    host_on_public(live.script, "A3D_OnStopped", on_stopped, NULL);
    for (int place = 0; place < PLACES; place++)
        add_crates(v3_sub(place_centre(place), v3(145, 145, 0)), PLACE_CRATES, ROW, 10);
    for (size_t i = 0; i < COUNT_OF(players); i++)
        players[i] = host_add_player(live.host, v3_splat(0));
    walk(0);
    settle();
    (mixed ? measure_mix : measure_city)(daemon);
    host_destroy(live.host);
    host_daemon_destroy(daemon);
    return 0;
}
