// The objects of statics, as a player's game draws them through travels, turns and failures.
#include "common/rotation.h"
#include "daemon/engine/collide/hull.h"
#include "tests/follow/visitor.h"
#include "tests/follow/watch.h"

enum { GLOBAL, NEARBY, NONE, DYNAMIC, NO_OBJECT = 65535 };

struct gate {
    int id, way, dynamic;
    struct visitor *visitor;
    double worst_distance, worst_degrees;
};

static int add_model_static(vec3 position) {
    vec3 corners[8];
    for (int i = 0; i < 8; i++)
        corners[i] = v3(i & 1 ? 1 : -1, i & 2 ? 0.1 : -0.1, i & 4 ? 1 : -1);
    rig.hull = rig.hull ? rig.hull : hull_build(corners, COUNT_OF(corners));
    struct body body = rig_wall(v3(2, 0.2, 2), position);
    body.shape.kind = SHAPE_HULL;
    body.shape.model = RIG_MODEL;
    return rig_create(body);
}

static struct gate open_gate(int way, vec3 position) {
    rig_start((struct rig_options){.origin = position, .streamer = true});
    struct gate gate = {add_model_static(v3_add(position, v3(0, 0, 5))), way,
                        .visitor = visitor_join(v3_add(position, v3(0, 0, 1)))};
    if (way == DYNAMIC) {
        gate.dynamic = host_create_dynamic_object(rig.host, RIG_MODEL, v3_splat(0), v3_splat(0));
        CHECK(CALL(rig.script, "A3D_AttachDynamicObject", gate.id, gate.dynamic));
    } else {
        CHECK(CALL(rig.script, "A3D_SetShowMode", gate.id, way));
    }
    visitor_run(gate.visitor, 0.5);
    return gate;
}

static void close_gate(struct gate *gate) {
    struct hull *hull = (struct hull *)rig.hull;
    rig_stop();
    visitor_free(gate->visitor);
    free(hull);
}

static struct drawn look(struct gate *gate) {
    struct drawn drawn;
    if (gate->way != NEARBY)
        return gate->way == DYNAMIC ? seen_now(true, gate->dynamic) : seen_now(false, rig_object(gate->id));
    CHECK(visitor_sees(gate->visitor, gate->id, rig_now(), &drawn));
    return drawn;
}

// Compares the screen with the pose that the test expects, which it works out from the time alone.
static void watch(struct gate *gate, double seconds, transform (*expected)(double time)) {
    gate->worst_distance = gate->worst_degrees = 0;
    for (double start = rig_now(); rig_now() < start + seconds;) {
        visitor_run(gate->visitor, 0.02);
        struct drawn drawn = look(gate);
        transform pose = expected(rig_now() - start);
        gate->worst_distance = max_of(gate->worst_distance, v3_distance(drawn.position, pose.position));
        gate->worst_degrees =
            max_of(gate->worst_degrees,
                   attitude_degrees_apart(drawn.attitude, attitude_of_quaternion(pose.rotation)));
    }
}

static void check_at_rest(struct gate *gate) {
    visitor_run(gate->visitor, 0.3);
    struct drawn drawn = look(gate);
    CHECK(!rig_body(gate->id)->awake);
    CHECK_VEC(drawn.position, rig_body(gate->id)->position, 0.001);
    CHECK(attitude_degrees_apart(drawn.attitude, attitude_of_quaternion(rig_body(gate->id)->rotation)) < 0.1);
}

static void slide(const struct gate *gate, vec3 to, double speed) {
    rig_write(&(struct command){COMMAND_TRAVEL,
                                .travel = {rig_body(gate->id)->handle, to, quat_identity(), speed}});
}

static const int ways[] = {GLOBAL, NEARBY, DYNAMIC};
static const vec3 far_corner = {2500, -1700, 20};

static transform sliding(double time) {
    return transform_make(v3_add(far_corner, v3(2 * min_of(time, 5), 0, 5)), quat_identity());
}

TEST_CASES(a_straight_travel_is_one_move, 3) {
    struct gate gate = open_gate(ways[number], far_corner);
    size_t mark = watch_mark();
    slide(&gate, sliding(5).position, 2);
    watch(&gate, 5.1, sliding);
    // Up to two steps pass before the move leaves.
    CHECK_THAT(gate.worst_distance < 2 * 2.0 / 60, "%g m", gate.worst_distance);
    check_at_rest(&gate);
    CHECK_INT(count_since(mark, HOST_RPC_MOVE), 1);
    close_gate(&gate);
}

static transform swinging(double time) {
    double angle = min_of(time * 45, 90) * RADIANS_PER_DEGREE;
    return transform_make(v3_add(far_corner, v3(cos(angle) - 1, sin(angle), 5)),
                          quat_from_turn(v3(0, 0, angle)));
}

TEST_CASES(a_door_stays_on_its_hinge, 3) {
    struct gate gate = open_gate(ways[number], far_corner);
    size_t mark = watch_mark();
    rig_write(&(struct command){COMMAND_TURN, .turn = {rig_body(gate.id)->handle, swinging(2).rotation,
                                                       PI / 4, .pivot = {-1, 0, 0}}});
    watch(&gate, 2.1, swinging);
    CHECK_THAT(gate.worst_distance < 0.035 && gate.worst_degrees < 1.5, "%g m, %g degrees",
               gate.worst_distance, gate.worst_degrees);
    check_at_rest(&gate);
    CHECK(count_since(mark, HOST_RPC_MOVE) <= 8);
    close_gate(&gate);
}

static transform spinning(double time) {
    return transform_make(v3(0, 0, 1005), quat_from_turn(v3(0, 0, time * PI / 2)));
}

TEST_CASES(a_spin_goes_round_and_round_on_the_spot_high_up, 3) {
    struct gate gate = open_gate(ways[number], v3(0, 0, 1000));
    size_t mark = watch_mark();
    uint64_t handle = rig_body(gate.id)->handle;
    rig_write(&(struct command){COMMAND_TURN, .turn = {handle, quat_identity(), PI / 2, .axis = {0, 0, 1}}});
    watch(&gate, 10, spinning);
    // A step of delay, and a fifth of a move of 30 degrees.
    CHECK_THAT(gate.worst_distance < 0.02 && gate.worst_degrees < 1.5 + 6, "%g m, %g degrees",
               gate.worst_distance, gate.worst_degrees);
    CHECK(count_since(mark, HOST_RPC_MOVE) <= 31);
    rig_write_elsewhere(&(struct command){COMMAND_HALT, .halt = {handle}});
    check_at_rest(&gate);
    close_gate(&gate);
}

static vec3 resumed_from;

static transform resumed(double time) {
    return transform_make(v3_add(resumed_from, v3(time, 0, 0)), quat_identity());
}

TEST_CASES(the_object_follows_a_new_travel_a_teleport_and_a_new_daemon, 3) {
    struct gate gate = open_gate(ways[number], v3_splat(0));
    slide(&gate, v3(0, 100, 5), 1);
    visitor_run(gate.visitor, 1);
    slide(&gate, v3(0, 0, 5), 4);
    visitor_run(gate.visitor, 0.3);
    check_at_rest(&gate);

    slide(&gate, v3(0, 100, 5), 1);
    visitor_run(gate.visitor, 0.5);
    rig_set_vector(gate.id, PROPERTY_POSITION, v3(3, 3, 5));
    check_at_rest(&gate);
    rig_write(&(struct command){
        COMMAND_TRAVEL, .travel = {rig_body(gate.id)->handle, {3, 3, 5}, quat_from_turn(v3(0, 0, 1)), 1}});
    check_at_rest(&gate);
    rig_set_rotation(gate.id, quat_identity());

    slide(&gate, v3(6, 3, 5), 1);
    visitor_run(gate.visitor, 0.5);
    rig_lose_daemon();
    visitor_run(gate.visitor, 0.5);
    rig_restore_daemon();
    visitor_run(gate.visitor, 0.2);
    resumed_from = rig_body(gate.id)->position;
    watch(&gate, 2, resumed);
    CHECK_THAT(gate.worst_distance < 0.1, "%g m", gate.worst_distance);
    visitor_run(gate.visitor, 0.5);
    check_at_rest(&gate);
    close_gate(&gate);
}

TEST_CASES(a_static_shows_only_while_it_is_asked_to, 1) {
    struct gate gate = open_gate(NONE, v3_splat(number));
    slide(&gate, v3(50, 0, 5), 1);
    visitor_run(gate.visitor, 1);
    CHECK(host_count_objects(rig.host) == 0 && rig.moves.count == 0);
    CHECK_INT(CALL(rig.script, "A3D_GetShowMode", gate.id), NONE);

    CHECK(CALL(rig.script, "A3D_SetShowMode", gate.id, gate.way = GLOBAL));
    CHECK_INT(host_object(rig.host, rig_object(gate.id))->model, RIG_MODEL);
    CHECK_INT(CALL(rig.script, "A3D_GetObjectPhysic", rig_object(gate.id), false), gate.id);
    resumed_from = rig_body(gate.id)->position;
    watch(&gate, 1, resumed);
    CHECK_THAT(gate.worst_distance < 0.05, "%g m", gate.worst_distance);
    CHECK(CALL(rig.script, "A3D_SetShowMode", gate.id, NONE));
    CHECK(host_count_objects(rig.host) == 0 && rig_object(gate.id) == NO_OBJECT);

    int box = rig_create(rig_wall(v3_splat(1), v3(9, 9, 9)));
    int object = host_create_dynamic_object(rig.host, RIG_MODEL, v3_splat(0), v3_splat(0));
    CHECK(!CALL(rig.script, "A3D_SetShowMode", box, GLOBAL));
    CHECK(CALL(rig.script, "A3D_AttachDynamicObject", box, object));
    CHECK_INT(CALL(rig.script, "A3D_GetDynamicObjectID", box), object);
    CHECK_VEC(host_dynamic_object(rig.host, object)->position, v3(9, 9, 9), 0);
    CHECK(CALL(rig.script, "A3D_DetachDynamicObject", box));
    CHECK(CALL(rig.script, "A3D_GetDynamicObjectID", box) == 0 && host_count_objects(rig.host) == 0);
    close_gate(&gate);
}
