#include "tests/follow/watch.h"

size_t watch_mark(void) {
    rig.moves.count = 0;
    return host_rpcs(rig.host)->count;
}

int count_since(size_t mark, enum host_rpc_kind kind) {
    const host_rpc_list *rpcs = host_rpcs(rig.host);
    int count = 0;
    for (size_t i = mark; i < rpcs->count; i++)
        count += rpcs->items[i].kind == kind;
    return count;
}

const struct host_rpc *rpc_since(size_t mark, enum host_rpc_kind kind, int number) {
    const host_rpc_list *rpcs = host_rpcs(rig.host);
    int left = number < 0 ? count_since(mark, kind) + number : number;
    for (size_t i = mark; i < rpcs->count; i++) {
        if (rpcs->items[i].kind == kind && left-- == 0)
            return &rpcs->items[i];
    }
    check_fail(__FILE__, __LINE__, "no RPC number %d of kind %d was sent", number, kind);
}

double rpc_duration(const struct host_rpc *move) {
    return v3_distance(move->position, move->target) / move->speed;
}

struct drawn seen_now(bool dynamic, int object) {
    struct screen *screen = screen_create(0);
    screen_advance(screen, host_rpcs(rig.host), rig_now());
    struct drawn drawn;
    CHECK(screen_look(screen, dynamic, object, &drawn));
    free(screen);
    return drawn;
}

void check_rests_on(bool dynamic, int object, int id) {
    const struct body *body = rig_body(id);
    struct attitude attitude = attitude_of_quaternion(body->rotation);
    struct drawn drawn = seen_now(dynamic, object);
    CHECK_NEAR(v3_distance(drawn.position, body->position), 0, 0.001);
    CHECK_NEAR(attitude_degrees_apart(drawn.attitude, attitude), 0, 0.1);

    const struct host_object *kept = (dynamic ? host_dynamic_object : host_object)(rig.host, object);
    CHECK(kept && !kept->moving);
    CHECK_NEAR(v3_distance(kept->position, body->position), 0, 0.001);
    CHECK_NEAR(attitude_degrees_apart(attitude_of_angles(kept->angles), attitude), 0, 0.1);
}

void check_quality(const struct reading *reading, double sync_error) {
    CHECK(reading->frames > 0);
    CHECK_NEAR(reading->views[0].distance.p99, 0, 1.5 * sync_error);
    CHECK_NEAR(reading->views[0].depth, 0, sync_error);
    CHECK_NEAR(reading->end_depth, 0, 0.02);
    CHECK_NEAR(reading->rest_distance, 0, 0.001);
    CHECK_NEAR(reading->rest_degrees, 0, 0.1);
}

struct body weightless(struct body body) {
    body.gravity = body.linear_damping = body.angular_damping = 0;
    return body;
}
