#include "tests/follow/live.h"

#include "tests/follow/screen.h"

static struct live start(struct host *host, bool floor) {
    host_start(host);
    struct live live = {host, host_load_filterscript(host)};
    if (floor)
        CALL(live.script, "A3D_CreateStaticBox", v3(400, 400, 2), v3(0, 0, -1), v3_splat(0), -1, -1);
    return live;
}

struct live live_start(const struct host_daemon *daemon, const char *space, int max_updates, bool floor) {
    struct host *host = host_create(&(struct host_options){.daemon = daemon, .space = space});
    host_set_int(host, "3dandreas.max_updates", max_updates);
    return start(host, floor);
}

struct live live_start_nearby(const struct host_daemon *daemon, const char *space, bool floor) {
    struct host *host = host_create(&(struct host_options){.daemon = daemon, .space = space});
    host_set_string(host, "3dandreas.objects", "nearby");
    return start(host, floor);
}

int live_box(struct live live, double size, vec3 position, vec3 velocity) {
    int id = CALL(live.script, "A3D_CreateBox", 1271, v3_splat(size), position, v3(10, 20, 30), 1.0, -1, -1);
    CALL(live.script, "A3D_SetVelocity", id, velocity);
    return id;
}

bool live_shows_at_rest(struct live live, int id) {
    vec3 position = {0}, angles = {0};
    if (CALL(live.script, "A3D_IsMoving", id) || !CALL(live.script, "A3D_GetPosition", id, &position) ||
        !CALL(live.script, "A3D_GetRotation", id, &angles))
        return false;
    struct screen *screen = screen_create(0);
    screen_advance(screen, host_rpcs(live.host), host_now(live.host));
    struct drawn drawn;
    bool shown = screen_look(screen, false, CALL(live.script, "A3D_GetObjectID", id), &drawn) ||
                 screen_look(screen, false, CALL(live.script, "A3D_GetPlayerObjectID", id, 0), &drawn);
    free(screen);
    // A3D_GetRotation, like the server, rounds a model that points almost straight up or down.
    double degrees = fabs(cos(angles.x * RADIANS_PER_DEGREE)) < 1e-6 ? 0.22 : 0.1;
    return shown && v3_distance(drawn.position, position) <= 0.001 &&
           attitude_degrees_apart(drawn.attitude, attitude_of_angles(angles)) <= degrees;
}

int live_updates(struct live live) {
    int active, updates = -1;
    double milliseconds;
    CALL(live.script, "A3D_GetStats", &active, &updates, &milliseconds);
    return updates;
}
