#include "tests/natives/visit.h"

#include "tests/support/scratch.h"

#include <unistd.h>

#define TOKEN "the-token-of-a-visit"

// Of the latest visit; empty for the Unix socket.
static char tcp_address[64];

static struct visit start_server(struct host_daemon *daemon, const char *space) {
    struct host *host = shard_prepare((struct host_options){.daemon = daemon, .space = space});
    if (*tcp_address) {
        host_set_string(host, "3dandreas.daemon", tcp_address);
        host_set_string(host, "3dandreas.token", TOKEN);
    }
    struct shard shard = shard_start(host);
    return (struct visit){daemon, shard.host, shard.script};
}

static const char *map_path(void) {
    return scratch_path("town.a3dmap");
}

// The daemon opens its map as it starts, and the component when it connects.
static bool map_is_hidden;

static void start_daemon(struct host_daemon *daemon) {
    CHECK(access(map_path(), F_OK) == 0 || rename(scratch_path("hidden"), map_path()) == 0);
    size_t logged = strlen(host_daemon_log(daemon));
    host_daemon_start(daemon);
    // It listens before it has read its map.
    for (double deadline = system_now() + PATIENCE; !strstr(host_daemon_log(daemon) + logged, "is ready");
         system_sleep(0.002))
        CHECK(system_now() < deadline);
    CHECK(!map_is_hidden || rename(map_path(), scratch_path("hidden")) == 0);
}

struct visit visit_open(struct map *map, enum map_access access, const char *space) {
    struct error error;
    CHECK_THAT(map_save(map, map_path(), &error), "%s", error.text);
    map_close(map);
    map_is_hidden = access == MAP_ELSEWHERE;
    struct host_daemon_options options = {.database = map_path(), .not_yet = true};
    const char *const listen[] = {"--listen", tcp_address, NULL};
    *tcp_address = '\0';
    if (access != MAP_AT_HAND) {
        snprintf(tcp_address, sizeof tcp_address, "tcp:127.0.0.1:%d", free_port());
        options.config = "{\"tokens\": [{\"token\": \"" TOKEN "\", \"role\": \"shard\"}]}";
        options.arguments = listen;
    }
    struct host_daemon *daemon = host_daemon_create(&options);
    start_daemon(daemon);
    return start_server(daemon, space);
}

void visit_close(struct visit visit) {
    host_destroy(visit.host);
    host_daemon_destroy(visit.daemon);
}

struct visit visit_join(struct visit first, const char *space) {
    return start_server(first.daemon, space);
}

void visit_lose_daemon(struct visit visit) {
    host_daemon_kill(visit.daemon);
    CHECK(HOST_WAIT(!CALL(visit.script, "A3D_IsConnected"), PATIENCE));
}

void visit_regain_daemon(struct visit visit) {
    start_daemon(visit.daemon);
    CHECK(HOST_WAIT(CALL(visit.script, "A3D_IsConnected"), PATIENCE));
}

void visit_both_ways(void (*run)(struct visit visit, struct host_script *script)) {
    for (enum map_access access = MAP_AT_HAND; access <= MAP_ELSEWHERE; access++) {
        check_context("the map is %s", access == MAP_AT_HAND ? "at hand" : "elsewhere");
        struct visit visit = visit_open(town_map(), access, NULL);
        top_at(visit.script, 0, 0, ANY);
        CHECK_INT(ray_stats(visit.script).local, access == MAP_AT_HAND);
        run(visit, visit.script);
        visit_close(visit);
    }
}

struct answer untouched_answer(void) {
    return (struct answer){false, v3_splat(UNTOUCHED), v3_splat(UNTOUCHED), UNTOUCHED, UNTOUCHED, UNTOUCHED};
}

struct answer ray_in(struct host_script *script, vec3 from, vec3 to, int world, int flags, int interior) {
    struct answer answer = untouched_answer();
    answer.hit = CALL(script, "A3D_RayCastNormal", from, to, &answer.point, &answer.normal, &answer.type,
                      &answer.id, &answer.material, world, flags, interior);
    return answer;
}

double top_at(struct host_script *script, double x, double y, int world) {
    return ray_in(script, v3(x, y, 50), v3(x, y, -50), world, COLLIDE_ALL, ANY).point.z;
}

struct ray_stats ray_stats(struct host_script *script) {
    struct ray_stats stats = {0};
    CHECK(CALL(script, "A3D_GetRayStats", &stats.local, &stats.remote));
    return stats;
}
