#include "tests/follow/screen.h"

static struct attitude product(struct attitude a, struct attitude b) {
    struct attitude result = {0};
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 3; column++) {
            for (int k = 0; k < 3; k++)
                result.m[row][column] += a.m[row][k] * b.m[k][column];
        }
    }
    return result;
}

static struct attitude transposed(struct attitude a) {
    struct attitude result;
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 3; column++)
            result.m[row][column] = a.m[column][row];
    }
    return result;
}

// Rodrigues' formula.
static struct attitude about(vec3 axis, double angle) {
    double c = cos(angle), s = sin(angle), t = 1 - c, x = axis.x, y = axis.y, z = axis.z;
    return (struct attitude){{{t * x * x + c, t * x * y - s * z, t * x * z + s * y},
                              {t * x * y + s * z, t * y * y + c, t * y * z - s * x},
                              {t * x * z - s * y, t * y * z + s * x, t * z * z + c}}};
}

struct attitude attitude_of_angles(vec3 degrees) {
    vec3 radians = v3_scale(degrees, PI / 180);
    return product(about(v3(0, 0, 1), radians.z),
                   product(about(v3(1, 0, 0), radians.x), about(v3(0, 1, 0), radians.y)));
}

struct attitude attitude_of_quaternion(quat q) {
    vec3 axis = v3(q.x, q.y, q.z);
    return about(v3_normalize(axis), 2 * atan2(v3_length(axis), q.w));
}

vec3 attitude_turn(struct attitude from, struct attitude to) {
    struct attitude r = product(to, transposed(from));
    vec3 skew = v3(r.m[2][1] - r.m[1][2], r.m[0][2] - r.m[2][0], r.m[1][0] - r.m[0][1]);
    double cosine = (r.m[0][0] + r.m[1][1] + r.m[2][2] - 1) / 2, angle = atan2(v3_length(skew) / 2, cosine);
    if (cosine > -0.99)
        return v3_scale(v3_normalize(skew), angle);
    // Near half a turn the skew part fades, and the symmetric part gives the axis.
    int k = r.m[0][0] > r.m[1][1] ? 0 : 1;
    k = r.m[2][2] > r.m[k][k] ? 2 : k;
    double column[3];
    for (int row = 0; row < 3; row++)
        column[row] = (r.m[row][k] + r.m[k][row]) / 2 - (row == k ? cosine : 0);
    vec3 axis = v3_normalize(v3(column[0], column[1], column[2]));
    return v3_scale(axis, v3_dot(axis, skew) < 0 ? -angle : angle);
}

double attitude_degrees_apart(struct attitude a, struct attitude b) {
    return v3_length(attitude_turn(a, b)) * 180 / PI;
}

struct attitude attitude_turned(struct attitude from, vec3 turn) {
    return product(about(v3_normalize(turn), v3_length(turn)), from);
}

struct screen *screen_create(double latency) {
    struct screen *screen = allocate(1, sizeof *screen);
    screen->latency = latency;
    return screen;
}

static struct drawn draw(const struct screen_object *object, double now) {
    if (!(object->duration > 0))
        return object->from;
    double share = min_of(1, (now - object->start) / object->duration);
    return (struct drawn){v3_lerp(object->from.position, object->target, share),
                          product(about(object->axis, object->angle * share), object->from.attitude)};
}

static void begin_move(struct screen_object *object, vec3 target, struct attitude attitude, double speed,
                       double now) {
    vec3 turn = attitude_turn(object->from.attitude, attitude);
    object->target = target;
    object->axis = v3_normalize(turn);
    object->angle = v3_length(turn);
    object->start = now;
    object->duration = v3_distance(object->from.position, target) / speed;
}

static void take(struct screen *screen, const struct host_rpc *rpc, double now) {
    if (rpc->kind > HOST_RPC_SET_ROTATION || rpc->id >= SCREEN_OBJECTS ||
        (rpc->personal && rpc->player != screen->player))
        return;
    struct screen_object *object = &screen->objects[rpc->dynamic][rpc->id], before = *object;
    bool travels = before.duration > 0 && now < before.start + before.duration;
    *object = (struct screen_object){.exists = rpc->kind != HOST_RPC_DESTROY, .from = draw(&before, now)};
    if (rpc->kind == HOST_RPC_CREATE || rpc->kind == HOST_RPC_SET_POSITION)
        object->from.position = rpc->position;
    if (rpc->kind == HOST_RPC_CREATE || rpc->kind == HOST_RPC_SET_ROTATION)
        object->from.attitude = attitude_of_angles(rpc->angles);

    if (rpc->kind == HOST_RPC_MOVE) {
        begin_move(object, rpc->target, attitude_of_angles(rpc->angles), rpc->speed, now);
    } else if (travels && (rpc->kind == HOST_RPC_SET_POSITION || rpc->kind == HOST_RPC_SET_ROTATION)) {
        // Neither ends a move.
        begin_move(object, before.target, draw(&before, INFINITY).attitude,
                   v3_distance(before.from.position, before.target) / before.duration, now);
    }
}

void screen_advance(struct screen *screen, const host_rpc_list *rpcs, double now) {
    for (; screen->taken < rpcs->count; screen->taken++) {
        const struct host_rpc *rpc = &rpcs->items[screen->taken];
        if (rpc->time + screen->latency > now)
            break;
        take(screen, rpc, rpc->time + screen->latency);
    }
    screen->now = now;
}

bool screen_look(const struct screen *screen, bool dynamic, int id, struct drawn *drawn) {
    if (id < 0 || id >= SCREEN_OBJECTS || !screen->objects[dynamic][id].exists)
        return false;
    *drawn = draw(&screen->objects[dynamic][id], screen->now);
    return true;
}
