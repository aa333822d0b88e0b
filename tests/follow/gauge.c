#include "tests/follow/gauge.h"

#include "tests/support/bench.h"

#define SETTLING_SECONDS 0.2

struct watched {
    int id, object;
    bool rest_seen;
};

struct gauge {
    double ground, from;
    uint64_t frame;
    struct screen *screens[2];
    samples distances[2], angles[2];
    struct reading reading;

    ARRAY(aabb) blocks;
    ARRAY(struct watched) shown;
    size_t bodies_seen, rpcs_seen;
    int body_of_object[SCREEN_OBJECTS];
};

static vec3 column(const struct attitude *attitude, int index) {
    return v3(attitude->m[0][index], attitude->m[1][index], attitude->m[2][index]);
}

// Half of its extent along a unit direction.
static double reach_along(const struct shape_spec *shape, const struct attitude *attitude, vec3 direction) {
    if (shape->kind == SHAPE_SPHERE)
        return shape->size.x / 2;
    double along = fabs(v3_dot(direction, column(attitude, (int)shape->axis)));
    double radius = v3_get(shape->size, (int)(shape->axis + 1) % 3) / 2;
    double half_length = v3_get(shape->size, (int)shape->axis) / 2;
    if (shape->kind == SHAPE_CAPSULE)
        return (half_length - radius) * along + radius;
    if (shape->kind == SHAPE_CYLINDER)
        return half_length * along + radius * sqrt(max_of(0, 1 - along * along));
    double reach = 0;
    for (int axis = 0; axis < 3; axis++)
        reach += fabs(v3_dot(direction, column(attitude, axis))) * v3_get(shape->size, axis) / 2;
    return reach;
}

static vec3 centre_of(const struct shape_spec *shape, struct drawn drawn) {
    for (int axis = 0; axis < 3; axis++)
        drawn.position =
            v3_add_scaled(drawn.position, column(&drawn.attitude, axis), v3_get(shape->offset, axis));
    return drawn.position;
}

// The least overlap along any axis that could separate them.
double depth_in_block(const struct shape_spec *shape, struct drawn drawn, aabb block) {
    vec3 centre = centre_of(shape, drawn), apart = v3_sub(centre, aabb_centre(block)),
         half = aabb_half(block);
    vec3 axes[18] = {v3(1, 0, 0), v3(0, 1, 0), v3(0, 0, 1),
                     v3_sub(centre, v3_min(v3_max(centre, block.min), block.max))};
    for (int i = 0; i < 3; i++) {
        axes[4 + i] = column(&drawn.attitude, i);
        for (int j = 0; j < 3; j++)
            axes[7 + 3 * i + j] = v3_cross(axes[4 + i], axes[j]);
    }
    // The ball at each end of a capsule meets an edge or a corner along an axis of its own.
    double core = (v3_get(shape->size, (int)shape->axis) - spec_width(shape)) / 2;
    for (int i = 0; i < 2; i++) {
        vec3 end = v3_add_scaled(centre, axes[4 + shape->axis], i ? core : -core);
        axes[16 + i] = v3_sub(end, v3_min(v3_max(end, block.min), block.max));
    }
    double depth = INFINITY;
    for (size_t i = 0; i < COUNT_OF(axes) && depth > 0; i++) {
        if (v3_length2(axes[i]) < 1e-12)
            continue;
        vec3 axis = v3_normalize(axes[i]);
        depth = min_of(depth, reach_along(shape, &drawn.attitude, axis) + v3_dot(v3_abs(axis), half) -
                                  fabs(v3_dot(axis, apart)));
    }
    return max_of(depth, 0);
}

static double depth_of(const struct gauge *gauge, const struct shape_spec *shape, struct drawn drawn) {
    vec3 centre = centre_of(shape, drawn);
    double depth = gauge->ground - centre.z + reach_along(shape, &drawn.attitude, v3(0, 0, 1));
    aabb around = aabb_around(centre, v3_splat(v3_length(shape->size) / 2));
    ARRAY_EACH (block, &gauge->blocks) {
        if (aabb_overlaps(around, *block))
            depth = max_of(depth, depth_in_block(shape, drawn, *block));
    }
    return max_of(depth, 0);
}

static void keep_worst(double *worst, double value) {
    *worst = max_of(*worst, value);
}

static void notice_bodies(struct gauge *gauge) {
    for (; gauge->bodies_seen < rig.bodies.count; gauge->bodies_seen++) {
        int id = (int)gauge->bodies_seen;
        const struct body *body = rig_body(id);
        if (body && body->kind == BODY_STATIC && body->shape.kind == SHAPE_BOX)
            array_push(&gauge->blocks, aabb_around(body->position, v3_scale(body->shape.size, 0.5)));
        int object = body ? rig_object(id) : SCREEN_OBJECTS;
        if (object < SCREEN_OBJECTS) {
            array_push(&gauge->shown, (struct watched){id, object});
            gauge->body_of_object[object] = id;
        }
    }
}

static void check_targets(struct gauge *gauge) {
    const host_rpc_list *rpcs = host_rpcs(rig.host);
    for (; gauge->rpcs_seen < rpcs->count; gauge->rpcs_seen++) {
        const struct host_rpc *rpc = &rpcs->items[gauge->rpcs_seen];
        if (rpc->kind != HOST_RPC_MOVE || rpc->dynamic || rpc->time < gauge->from)
            continue;
        const struct body *body = &rig.bodies.items[gauge->body_of_object[rpc->id]].body;
        struct drawn end = {rpc->target, attitude_of_angles(rpc->angles)};
        keep_worst(&gauge->reading.end_depth, depth_of(gauge, &body->shape, end));
    }
}

struct drawn body_at(const struct rig_body *record, double time) {
    struct drawn now = {record->body.position, attitude_of_quaternion(record->body.rotation)};
    if (record->moved_in != rig.step)
        return now;
    double back = (rig_step_time(rig.step) - time) * rig.settings.rate;
    vec3 turn = attitude_turn(now.attitude, attitude_of_quaternion(record->before.rotation));
    return (struct drawn){v3_lerp(now.position, record->before.position, back),
                          attitude_turned(now.attitude, v3_scale(turn, back))};
}

static void look_at(struct gauge *gauge, struct watched *watched, double time) {
    const struct rig_body *record = &rig.bodies.items[watched->id];
    struct reading *reading = &gauge->reading;
    bool rests = time > record->still_since + SETTLING_SECONDS && !record->body.awake;
    if (rests && watched->rest_seen)
        return;
    watched->rest_seen = rests;
    reading->awake += record->body.awake;
    struct drawn body = body_at(record, time), drawn;
    keep_worst(&reading->body_depth, depth_of(gauge, &record->body.shape, body));
    for (int view = 0; view < 2; view++) {
        const struct screen *screen = gauge->screens[view];
        if (time < record->born + screen->latency || !screen_look(screen, false, watched->object, &drawn))
            continue;
        double distance = v3_distance(drawn.position, body.position);
        double degrees = attitude_degrees_apart(drawn.attitude, body.attitude);
        if (!rests) {
            array_push(&gauge->distances[view], distance);
            array_push(&gauge->angles[view], degrees);
            keep_worst(&reading->views[view].depth, depth_of(gauge, &record->body.shape, drawn));
        } else if (view == 0) {
            reading->rests++;
            keep_worst(&reading->rest_distance, distance);
            keep_worst(&reading->rest_degrees, degrees);
        }
    }
}

static void on_step(void *context) {
    struct gauge *gauge = context;
    check_targets(gauge);
    notice_bodies(gauge);
    for (double time; (time = (double)gauge->frame * GAUGE_FRAME_SECONDS) <= rig_step_time(rig.step);
         gauge->frame++) {
        if (time < gauge->from)
            continue;
        gauge->reading.frames++;
        for (int view = 0; view < 2; view++)
            screen_advance(gauge->screens[view], host_rpcs(rig.host), time);
        for (size_t i = gauge->shown.count; i-- > 0;) {
            if (rig_body(gauge->shown.items[i].id))
                look_at(gauge, &gauge->shown.items[i], time);
            else
                array_swap_remove(&gauge->shown, i);
        }
    }
}

struct gauge *gauge_start(double ground, double from) {
    struct gauge *gauge = allocate(1, sizeof *gauge);
    gauge->ground = ground;
    gauge->from = max_of(from, rig_now());
    gauge->screens[0] = screen_create(0);
    gauge->screens[1] = screen_create(0.1);
    rig.on_step = on_step;
    rig.step_context = gauge;
    return gauge;
}

struct spread spread_of(samples *values) {
    struct spread spread = {0};
    if (values->count > 0) {
        spread.median = bench_percentile(values->items, values->count, 0.5);
        spread.p99 = values->items[(values->count - 1) * 99 / 100];
        spread.worst = values->items[values->count - 1];
    }
    array_free(values);
    return spread;
}

struct reading gauge_finish(struct gauge *gauge) {
    struct reading reading = gauge->reading;
    reading.traffic = count_traffic(host_rpcs(rig.host), gauge->from, rig_now());
    reading.awake /= max_of(1, (double)reading.frames);
    for (int view = 0; view < 2; view++) {
        reading.views[view].distance = spread_of(&gauge->distances[view]);
        reading.views[view].degrees = spread_of(&gauge->angles[view]);
        free(gauge->screens[view]);
    }
    array_free(&gauge->blocks);
    array_free(&gauge->shown);
    free(gauge);
    rig.on_step = NULL;
    return reading;
}
