// What one space, peer or request can do to the others. Every daemon here has a cap on its address space.
#include "common/system.h"
#include "tests/daemon/bench_shard.h"
#include "tests/host/host.h"
#include "tests/map/fixtures.h"
#include "tests/support/bench.h"
#include "tests/support/scratch.h"
#include "world/command.h"

#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/resource.h>

#define ADDRESS_SPACE_BYTES (6ull << 30)
#define MEGABYTE 1e6

enum { ANY = -1, PATIENCE_SECONDS = 120 };

static struct error error;

static struct host_daemon *start_daemon(const char *config, const char *database) {
    struct host_daemon *daemon =
        host_daemon_create(&(struct host_daemon_options){.config = config, .database = database});
    struct rlimit cap = {ADDRESS_SPACE_BYTES, ADDRESS_SPACE_BYTES};
    fixture_require(prlimit(host_daemon_pid(daemon), RLIMIT_AS, &cap, NULL) == 0 || fail(&error, "no cap"),
                    &error);
    return daemon;
}

static struct client *connect_admin(const struct host_daemon *daemon, const char *space) {
    struct client *client =
        client_connect(host_daemon_address(daemon), (struct hello){.role = ROLE_ADMIN, .space = space},
                       PATIENCE_SECONDS, &error);
    fixture_require(client, &error);
    return client;
}

static void call(struct client *client, enum method method, const void *params, void *result) {
    fixture_require(client_call(client, method, params, result, &error), &error);
}

static vec3 grid_place(uint32_t index, double height) {
    uint32_t row = index / 400;
    return v3(index % 400 * 2.0, row * 2.0, height);
}

static struct body make_body(enum body_kind kind, struct shape_spec shape, vec3 position) {
    struct body body = body_defaults(kind);
    body.shape = shape;
    body.position = position;
    return body;
}

static void add_statics(struct bench_shard *shard, uint32_t count) {
    for (uint32_t index = 0; index < count; index++)
        bench_shard_create(shard, make_body(BODY_STATIC, box_spec(v3_splat(1)), grid_place(index, 500)));
    bench_shard_sync(shard);
}

// Long steps

static void measure_long_steps(int count) {
    enum { HEAP = 12000, SECONDS = 3 };
    struct host_daemon *daemon = start_daemon("{\"max_space_memory\": 160}", NULL);
    struct bench_shard *bystander = bench_shard_join(daemon, "", 1000), *heavy[32];
    struct body drifter = make_body(BODY_MOVING, sphere_spec(1), v3(0, 0, 0));
    drifter.gravity = drifter.linear_damping = 0;
    drifter.velocity = v3(1, 0, 0);
    bench_shard_create(bystander, drifter);
    for (int space = 0; space < count; space++) {
        heavy[space] = bench_shard_join(daemon, "", space + 1);
        for (int index = 0; index < HEAP; index++)
            bench_shard_create(heavy[space],
                               make_body(BODY_MOVING, index % 2 ? sphere_spec(0.12) : box_spec(v3_splat(1)),
                                         v3(0, 0, 1000)));
        bench_shard_send(heavy[space]);
    }
    bench_shard_sync(bystander);
    double start = system_now();
    uint64_t first = bystander->step;
    bench_shard_listen(bystander, start + SECONDS);
    double share = (double)(bystander->step - first) / 60 / (system_now() - start), longest = 0;
    struct client *admin = connect_admin(daemon, "");
    struct daemon_status status;
    call(admin, METHOD_STATUS, NULL, &status);
    ARRAY_EACH (space, &status.spaces)
        longest = fmax(longest, fmax(space->last_step, space->step_age));
    char name[96];
    snprintf(name, sizeof name, "a space beside %d in long steps", count);
    bench_row(name, share, "x real time", BENCH_AT_LEAST, 0.98,
              "each has %d bodies at one spot, and steps of up to %.1f s; the daemon peaked at %.0f MB", HEAP,
              longest, bench_memory(host_daemon_pid(daemon), "VmHWM") / MEGABYTE);
    start = system_now();
    fixture_require(host_daemon_stop(daemon) || fail(&error, "an unclean exit"), &error);
    snprintf(name, sizeof name, "exit at SIGTERM with %d spaces in long steps", count);
    bench_row(name, system_now() - start, "s", BENCH_AT_MOST, 2, "%s",
              strstr(host_daemon_log(daemon), "too long to stop") ? "without tidying up" : "");
    client_close(admin);
    bench_shard_leave(bystander);
    for (int space = 0; space < count; space++)
        bench_shard_leave(heavy[space]);
    host_daemon_destroy(daemon);
}

// A flood of statics

struct flood {
    const struct host_daemon *daemon;
    double rate; // Creations a second.
    atomic_bool stop;
    double made, seconds; // The second is its thread's processor time.
};

// Each static lasts for 50,000 creations, so most could be told to the other server.
static void *flood_with_statics(void *context) {
    enum { RUN = 2000, STANDING = 50000 };
    struct flood *flood = context;
    struct bench_shard *shard = bench_shard_join(flood->daemon, "shared", 1);
    for (double start = system_now(); !flood->stop; flood->made += RUN) {
        for (int index = 0; index < RUN; index++) {
            uint64_t handle =
                bench_shard_create(shard, make_body(BODY_STATIC, box_spec(v3_splat(1)),
                                                    grid_place(shard->last_serial % STANDING, 0)));
            if (shard->last_serial > STANDING)
                array_push(&shard->commands,
                           (struct command){COMMAND_DESTROY, .destroy = {handle - STANDING}});
        }
        bench_shard_send(shard);
        bench_shard_listen(shard, start + flood->made / flood->rate);
    }
    flood->seconds = bench_thread_time();
    bench_shard_leave(shard);
    return NULL;
}

static struct host *start_server(const struct host_daemon *daemon, struct host_script **script) {
    struct host *host = host_create(&(struct host_options){.daemon = daemon, .space = "shared"});
    host_start(host);
    *script = host_load_gamemode(host);
    host_run(0.1);
    return host;
}

static void measure_flood(double rate) {
    enum { SECONDS = 5 };
    struct host_daemon *daemon = start_daemon(NULL, NULL);
    struct host_script *script;
    struct host *host = start_server(daemon, &script);
    struct flood flood = {daemon, rate};
    pthread_t thread;
    pthread_create(&thread, NULL, flood_with_statics, &flood);
    int asked = 0, failed = 0;
    double start = system_now(), used = bench_thread_time(), longest = 0;
    for (; system_now() < start + SECONDS; asked++) {
        vec3 point;
        int type, id, material;
        double before = system_now();
        CALL(script, "A3D_SweepSphere", 0.1, grid_place(asked * 37, 9), grid_place(asked * 37, -9), &point,
             &type, &id, &material, ANY, COLLIDE_ALL, ANY);
        longest = fmax(longest, system_now() - before);
        failed += CALL(script, "A3D_DidQueryFail");
        host_tick_all();
        host_events(host)->count = 0;
    }
    used = (bench_thread_time() - used) / SECONDS;
    flood.stop = true;
    pthread_join(thread, NULL);
    char name[96];
    snprintf(name, sizeof name, "failed queries beside a peer that tries to churn %.0f statics a second",
             rate);
    bench_row(name, failed, "queries", BENCH_AT_MOST, 0,
              "of %d; the longest took %.1f ms; the peer reached %.0f a second; each static cost the daemon "
              "%.1f us, and the peer %.1f us",
              asked, longest * 1e3, flood.made / SECONDS,
              bench_process_time(host_daemon_pid(daemon)) / flood.made * 1e6,
              flood.seconds / flood.made * 1e6);
    snprintf(name, sizeof name, "a server's thread beside a peer that tries to churn %.0f statics a second",
             rate);
    bench_row(name, used * 100, "% of a core", BENCH_AT_MOST, 10, "%s", "with a query in every tick");
    host_destroy(host);
    host_daemon_destroy(daemon);
}

// Events

static void count_event(struct host_script *script, const struct host_event *event, void *counter) {
    (void)script, (void)event;
    ++*(int *)counter;
}

static void measure_events(int zones) {
    enum { BODIES = 2000 };
    struct host_daemon *daemon = start_daemon(NULL, NULL);
    struct host_script *script;
    struct host *host = start_server(daemon, &script);
    int entered = 0;
    host_on_public(script, "A3D_OnEntered", count_event, &entered);
    for (uint32_t index = 0; index < BODIES; index++)
        CALL(script, "A3D_SetGravity",
             CALL(script, "A3D_CreateSphere", -1, 0.5, grid_place(index, 0), 1.0, ANY, ANY), 0.0);
    for (int index = 0; index < zones; index++)
        CALL(script, "A3D_CreateZone", v3_splat(2000), v3(0, 0, 0), v3(0, 0, 0), ANY, ANY);
    double start = system_now();
    (void)HOST_WAIT((host_events(host)->count = 0, entered == zones * BODIES), 20);
    char name[96];
    snprintf(name, sizeof name, "events lost of %d at once", zones * BODIES);
    bench_row(name, zones * BODIES - entered, "events", BENCH_AT_MOST, 0,
              "the script had them after %.2f s; the daemon peaked at %.0f MB", system_now() - start,
              bench_memory(host_daemon_pid(daemon), "VmHWM") / MEGABYTE);
    host_destroy(host);
    host_daemon_destroy(daemon);
}

// Requests that could hold the loop

// Pings all the time, from another space. A ping's wait counts only as far as the loop thread ran meanwhile.
static struct {
    const struct host_daemon *daemon;
    atomic_bool stop;
    _Atomic double longest;
} pinger;

static double loop_seconds(void) {
    char path[64], text[64] = "";
    snprintf(path, sizeof path, "/proc/%d/schedstat", (int)host_daemon_pid(pinger.daemon));
    FILE *file = fopen(path, "r");
    bool read = file && fgets(text, sizeof text, file);
    if (file)
        fclose(file);
    return read ? strtod(text, NULL) * 1e-9 : system_now();
}

static void *ping(void *client) {
    struct error failure;
    while (!pinger.stop) {
        double used = loop_seconds(), start = system_now();
        fixture_require(client_call(client, METHOD_PING, NULL, NULL, &failure), &failure);
        double wait = system_now() - start;
        wait = fmin(wait, loop_seconds() - used);
        if (wait > pinger.longest)
            pinger.longest = wait;
        system_sleep(0.0002);
    }
    return NULL;
}

static void hold_row(const char *what, uint32_t count) {
    static double start;
    char name[128];
    double took = system_now() - start;
    system_sleep(0.3);
    snprintf(name, sizeof name, "loop held by %s, %u bodies", what ? what : "", count);
    if (what)
        bench_row(name, pinger.longest * 1e3, "ms", BENCH_AT_MOST, 5, "it took %.2f s in all", took);
    pinger.longest = 0;
    start = system_now();
}

// A COL record with that many vertices on a sphere, and as many faces.
static struct bytes ball_of_points(uint32_t count) {
    size_t size = 92 + 28 * (size_t)count;
    uint32_t *words = allocate(size, 1);
    memcpy(words, "COLL", 4);
    words[1] = (uint32_t)size - 8;
    words[21] = words[22 + 3 * count] = count;
    for (uint32_t index = 0; index < count; index++) {
        double z = 1 - 2 * (index + 0.5) / count, across = sqrt(1 - z * z), angle = index * 2.39996;
        memcpy(&words[22 + 3 * index],
               (float[]){(float)(across * cos(angle)), (float)(across * sin(angle)), (float)z}, 12);
        memcpy(&words[23 + 3 * count + 4 * index],
               (uint32_t[]){index, (index + 1) % count, (index + 2) % count}, 12);
    }
    return (struct bytes){words, size};
}

static void change_all_buildings(struct bench_shard *shard, enum building_action action, int worlds) {
    for (int world = 0; world < worlds; world++)
        array_push(&shard->commands,
                   (struct command){COMMAND_BUILDING, .building = {action, handle_make(shard->identity, 0),
                                                                   -1, .radius = 9000, world, -1}});
    bench_shard_sync(shard);
}

static void measure_holds(const char *map, uint32_t count) {
    struct host_daemon *daemon = start_daemon("{\"max_bodies\": 262144}", map);
    struct bench_shard *keeper = bench_shard_join(daemon, "s", 1), *shard = bench_shard_join(daemon, "s", 2);
    struct client *admin = connect_admin(daemon, "s"), *pinging = connect_admin(daemon, "");
    struct query_filter all = {-1, -1, COLLIDE_ALL};
    pthread_t thread;
    pinger.daemon = daemon;
    pinger.stop = false;
    pthread_create(&thread, NULL, ping, pinging);

    hold_row(NULL, 0);
    add_statics(shard, count);
    hold_row("making statics", count);
    call(admin, METHOD_RECORD, NULL, NULL);
    for (double end = system_now() + 1.5; system_now() < end;)
        fixture_require(client_poll(admin, 0.05, &error), &error);
    call(admin, METHOD_STOP_RECORDING, NULL, NULL);
    hold_row("a recording", count);
    call(admin, METHOD_EXPLAIN_RAY,
         &(struct ray_question){grid_place(0, 500), grid_place(count, 500), -1, -1}, NULL);
    call(admin, METHOD_CONTACTS, &(struct contact_search){.radius = 9000, -1, -1}, NULL);
    struct body_page page = {0};
    do
        call(admin, METHOD_FIND_BODIES,
             &(struct body_criteria){.id = -1, -1, -1, -1, .radius = 1, .cursor = page.next}, &page);
    while (page.next);
    hold_row("a3dctl's ray, contacts and list", count);
    struct bench_shard *late = bench_shard_join(daemon, "s", 3);
    bench_shard_sync(late);
    bench_shard_leave(late);
    hold_row("a late joiner", count);
    call(shard->client, METHOD_OVERLAP,
         &(struct overlap_query){box_spec(v3(2000, 2000, 10)), v3(0, 0, 500), quat_identity(), all, 65536},
         NULL);
    client_call(shard->client, METHOD_SWEEP,
                &(struct sweep_query){300, v3(-3000, 0, 900), v3(3000, 0, 0), all}, NULL, &error);
    hold_row("the largest queries", count);
    for (uint32_t index = 0; index < count; index++)
        array_push(
            &shard->commands,
            (struct command){COMMAND_SET_VECTOR, .set_vector = {handle_make(2, index + 1), PROPERTY_POSITION,
                                                                grid_place(count - index, 600)}});
    bench_shard_sync(shard);
    call(shard->client, METHOD_RAY, &(struct ray_query){v3(2, 0, 700), v3(2, 0, 0), all}, NULL);
    hold_row("moving all, and a ray", count);
    struct bytes collision = ball_of_points(60000);
    call(shard->client, METHOD_DEFINE_MODEL, &(struct custom_model){-1000, collision}, NULL);
    call(shard->client, METHOD_MODEL, &(struct model_request){-1000}, NULL);
    free((void *)collision.data);
    hold_row("a model of 60,000 faces and its hull", count);
    change_all_buildings(shard, BUILDING_REMOVE, 10);
    change_all_buildings(shard, BUILDING_RESTORE, 1);
    hold_row("removing every building in ten worlds", count);
    bench_shard_leave(shard);
    for (struct space_status status = {.shards.count = 2}; status.shards.count > 1; system_sleep(0.01))
        call(admin, METHOD_WATCH, &(struct watch_request){"s"}, &status);
    hold_row("a shard that leaves", count);
    add_statics(keeper, count);
    hold_row(NULL, 0);
    bench_shard_leave(keeper);
    hold_row("a space that closes", count);

    pinger.stop = true;
    pthread_join(thread, NULL);
    client_close(pinging);
    client_close(admin);
    host_daemon_destroy(daemon);
}

int main(int count, char **words) {
    const char *part = count > 1 ? words[1] : "";
    signal(SIGPIPE, SIG_IGN);
    if (strstr("steps", part)) {
        measure_long_steps(2);
        measure_long_steps(20);
    }
    if (strstr("flood", part)) {
        measure_flood(200000);
        measure_flood(2000000); // Far past its quota, which holds it to 250,000.
    }
    if (strstr("events", part)) {
        measure_events(40);
        measure_events(500);
    }
    if (strstr("holds", part)) {
        struct map *map = synthetic_map((struct synthetic){1, 1});
        const char *path = scratch_path("large.map");
        fixture_require(map_save(map, path, &error), &error);
        map_close(map);
        measure_holds(path, 131000);
        measure_holds(path, 262000);
    }
    scratch_remove();
    return 0;
}
