#include "tests/component/shard.h"

#include "tests/support/check.h"

#include <arpa/inet.h>
#include <unistd.h>

struct host *shard_prepare(struct host_options options) {
    struct host *host = host_create(&options);
    host_set_int(host, "3dandreas.timeout", 30000);
    host_set_int(host, "3dandreas.start_wait", 60000);
    return host;
}

struct shard shard_start(struct host *host) {
    host_start(host);
    return (struct shard){host, host_load_gamemode(host)};
}

struct shard shard_alone(void) {
    struct shard shard = shard_start(shard_prepare((struct host_options){0}));
    CHECK_THAT(is_connected(shard), "no connection:\n%s", host_log(shard.host));
    return shard;
}

struct shard shard_join(const struct host_daemon *daemon, const char *name) {
    struct host *host = shard_prepare((struct host_options){.daemon = daemon, .space = "pitch"});
    host_set_string(host, "3dandreas.name", name);
    struct shard shard = shard_start(host);
    CHECK_THAT(is_connected(shard), "no connection:\n%s", host_log(host));
    return shard;
}

static int made(int id) {
    CHECK(id != NO_ID);
    return id;
}

static int undamped(struct shard shard, int id) {
    CHECK(CALL(shard.script, "A3D_SetDamping", id, 0.0, 0.0));
    return id;
}

int add_floor(struct shard shard) {
    return made(
        CALL(shard.script, "A3D_CreateStaticBox", v3(200, 200, 1), v3(0, 0, -0.5), v3_splat(0), ANY, ANY));
}

int add_ball(struct shard shard, vec3 position) {
    return undamped(shard, CALL(shard.script, "A3D_CreateSphere", NO_MODEL, 0.5, position, 1.0, ANY, ANY));
}

int add_crate(struct shard shard, vec3 position) {
    return undamped(shard, CALL(shard.script, "A3D_CreateBox", NO_MODEL, v3_splat(1), position, v3_splat(0),
                                1.0, ANY, ANY));
}

int add_drifter(struct shard shard, vec3 position, vec3 velocity) {
    int id = add_ball(shard, position);
    CHECK(CALL(shard.script, "A3D_SetGravity", id, 0.0));
    CHECK(CALL(shard.script, "A3D_SetVelocity", id, velocity));
    return id;
}

int add_zone(struct shard shard, vec3 position, double side) {
    return made(CALL(shard.script, "A3D_CreateZone", v3_splat(side), position, v3_splat(0), ANY, ANY));
}

vec3 position_of(struct shard shard, int id) {
    vec3 position = {0};
    CHECK_THAT(CALL(shard.script, "A3D_GetPosition", id, &position), "body %d has no position", id);
    return position;
}

vec3 velocity_of(struct shard shard, int id) {
    vec3 velocity = {0};
    CHECK_THAT(CALL(shard.script, "A3D_GetVelocity", id, &velocity), "body %d has no velocity", id);
    return velocity;
}

bool is_valid(struct shard shard, int id) {
    return CALL(shard.script, "A3D_IsValidObject", id);
}

bool is_moving(struct shard shard, int id) {
    return CALL(shard.script, "A3D_IsMoving", id);
}

bool is_connected(struct shard shard) {
    return CALL(shard.script, "A3D_IsConnected");
}

int count_events(struct shard shard, const char *name) {
    return host_count_events(shard.host, name);
}

int find_tagged(struct shard shard, int tag, int ids) {
    for (int id = 0; id < ids; id++)
        if (CALL(shard.script, "A3D_GetExtra", id, 0) == tag)
            return id;
    return NO_ID;
}

struct probe probe_down(struct shard shard, double x, double y, int world) {
    const double radius = 0.01;
    struct probe probe = {0};
    vec3 centre = {0};
    int material = 0;
    probe.hit = CALL(shard.script, "A3D_SweepSphere", radius, v3(x, y, 50), v3(x, y, -50), &centre,
                     &probe.type, &probe.id, &material, world, COLLIDE_ALL, ANY);
    probe.z = centre.z - radius;
    return probe;
}

void simulate(struct shard shard, double seconds) {
    int clock = add_drifter(shard, v3(0, 5000, 5000), v3(1, 0, 0));
    CHECK(HOST_WAIT(position_of(shard, clock).x >= seconds, PATIENCE));
    CHECK(CALL(shard.script, "A3D_DestroyObject", clock));
}

int free_port(void) {
    struct sockaddr_in address = {AF_INET, 0, {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    int probe = socket(AF_INET, SOCK_STREAM, 0);
    CHECK(bind(probe, (struct sockaddr *)&address, size) == 0 &&
          getsockname(probe, (struct sockaddr *)&address, &size) == 0);
    close(probe);
    return ntohs(address.sin_port);
}
