// Joints in the component alone: what natives refuse, send and read, and what frames do to them.
#include "common/rotation.h"
#include "tests/component/mock.h"
#include "tests/support/check.h"
#include "world/command.h"

#include <sys/socket.h>

enum { NO_JOINT = -1, WORLD = -1, OTHER_SHARD = 77 };

#define UP v3(0, 0, 1)

static bool is_joint(struct shard shard, int joint) {
    return CALL(shard.script, "A3D_IsValidJoint", joint);
}

static double position(struct shard shard, int joint) {
    return CALL_FLOAT(shard.script, "A3D_GetJointPosition", joint);
}

static struct joint last_joined(struct mock *mock) {
    mock_catch_up(mock);
    for (size_t i = mock->commands.count; i-- > 0;)
        if (mock->commands.items[i].op == COMMAND_JOIN)
            return mock->commands.items[i].join;
    CHECK(!"no joint was sent");
}

static void send_joint(struct mock *mock, struct joint joint, uint64_t applied) {
    struct frame frame = mock_frame(mock);
    frame.applied = applied;
    frame.joints.items = &joint;
    frame.joints.count = 1;
    mock_send(mock, &frame);
}

TEST(creators_refuse_bad_numbers_bodies_and_kinds_and_say_why) {
    struct mock *mock = mock_start(NULL);
    struct host_script *script = mock->shard.script;
    int a = add_crate(mock->shard, UP), b = add_crate(mock->shard, v3(2, 0, 1)),
        floor = add_floor(mock->shard);
    int zone = add_zone(mock->shard, UP, 1),
        walker = CALL(script, "A3D_CreateCharacter", NO_MODEL, UP, 0.6, 1.8, ANY, ANY);
    const int pairs[][2] = {{a, a},      {floor, a}, {WORLD, a}, {a, zone}, {a, walker},
                            {walker, a}, {a, 99},    {99, a},    {a, -2}};
    for (size_t i = 0; i < COUNT_OF(pairs); i++) {
        check_context("pair %zu", i);
        CHECK_INT(CALL(script, "A3D_CreateBallJoint", pairs[i][0], pairs[i][1], UP), NO_JOINT);
        CHECK_INT(CALL(script, "A3D_CreateHinge", pairs[i][0], pairs[i][1], UP, UP), NO_JOINT);
        CHECK_INT(CALL(script, "A3D_CreateRope", pairs[i][0], pairs[i][1], UP, UP, 1.0), NO_JOINT);
        CHECK_INT(CALL(script, "A3D_CreateSlider", pairs[i][0], pairs[i][1], UP), NO_JOINT);
        CHECK_INT(CALL(script, "A3D_CreateWeld", pairs[i][0], pairs[i][1]), NO_JOINT);
    }
    const double bad[] = {NAN, INFINITY, -INFINITY};
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        vec3 wrong = v3(0, bad[i], 1);
        CHECK_INT(CALL(script, "A3D_CreateBallJoint", a, b, wrong), NO_JOINT);
        CHECK_INT(CALL(script, "A3D_CreateHinge", a, b, wrong, UP), NO_JOINT);
        CHECK_INT(CALL(script, "A3D_CreateHinge", a, b, UP, wrong), NO_JOINT);
        CHECK_INT(CALL(script, "A3D_CreateSlider", a, b, wrong), NO_JOINT);
        CHECK_INT(CALL(script, "A3D_CreateRope", a, b, UP, wrong, 0.0), NO_JOINT);
        CHECK_INT(CALL(script, "A3D_CreateRope", a, b, UP, UP, bad[i]), NO_JOINT);
    }
    CHECK_INT(CALL(script, "A3D_CreateHinge", a, b, UP, v3_splat(0)), NO_JOINT);
    CHECK_INT(CALL(script, "A3D_CreateRope", a, b, UP, UP, -1.0), NO_JOINT);
    CHECK_INT(CALL(script, "A3D_CreateRope", a, b, UP, UP, 20001.0), NO_JOINT);
    CHECK_INT(CALL(script, "A3D_CreateBallJoint", a, WORLD, v3(20002, 0, 0)), NO_JOINT);
    CHECK_INT(CALL(script, "A3D_CreateTowRope", a, 5, UP, UP, 1.0), NO_JOINT);
    mock_catch_up(mock);
    CHECK_INT(mock_count(mock, COMMAND_JOIN), 0);
    CHECK_CONTAINS(host_log(mock->shard.host), "the axis is zero");
    CHECK_CONTAINS(host_log(mock->shard.host), "cannot be joined to itself");
    CHECK(CALL(script, "A3D_CreateHinge", a, b, UP, v3(0, 1e-40, 0)) != NO_JOINT);
    mock_stop(mock);
}

TEST(setters_keep_to_their_kinds_and_ranges_and_getters_give_what_was_set) {
    struct mock *mock = mock_start(NULL);
    struct host_script *script = mock->shard.script;
    int a = add_crate(mock->shard, UP);
    int ball = CALL(script, "A3D_CreateBallJoint", a, WORLD, v3(0, 0, 3)),
        hinge = CALL(script, "A3D_CreateHinge", a, WORLD, UP, UP);
    int rope = CALL(script, "A3D_CreateRope", a, WORLD, UP, v3(3, 4, 1), 0.0),
        weld = CALL(script, "A3D_CreateWeld", a, WORLD);
    int slider = CALL(script, "A3D_CreateSlider", a, WORLD, UP);
    CHECK(!CALL(script, "A3D_SetJointLimits", hinge, 10.0, -10.0) &&
          !CALL(script, "A3D_SetJointLimits", hinge, -181.0, 181.0));
    CHECK(!CALL(script, "A3D_SetJointLimits", ball, -10.0, 10.0) &&
          !CALL(script, "A3D_SetJointLimits", ball, 0.0, 181.0));
    CHECK(!CALL(script, "A3D_SetJointLimits", rope, 0.0, 1.0) &&
          !CALL(script, "A3D_SetJointLimits", weld, 0.0, 0.0));
    CHECK(!CALL(script, "A3D_SetJointLimits", slider, (double)NAN, 1.0) &&
          !CALL(script, "A3D_SetJointMotor", ball, 1.0, 1.0));
    CHECK(!CALL(script, "A3D_SetJointMotor", hinge, 2701.0, 1.0) &&
          !CALL(script, "A3D_SetJointMotor", hinge, 1.0, -1.0));
    CHECK(!CALL(script, "A3D_SetJointSpring", weld, 1.0, 0.0, 0.0) &&
          !CALL(script, "A3D_SetJointSpring", hinge, -1.0, 0.0, 0.0));
    CHECK(!CALL(script, "A3D_SetJointBreakForce", weld, -1.0) &&
          !CALL(script, "A3D_SetJointBreakForce", weld, (double)INFINITY));
    CHECK(!CALL(script, "A3D_SetRopeLength", hinge, 1.0) && !CALL(script, "A3D_SetJointMotor", 99, 1.0, 1.0));
    mock_catch_up(mock);
    CHECK_INT(mock_count(mock, COMMAND_SET_JOINT), 0);

    double x = 0, y = 0, z = 0;
    CHECK(!CALL(script, "A3D_GetJointLimits", hinge, &x, &y));
    CHECK(CALL(script, "A3D_SetJointLimits", hinge, -180.0, 180.0) &&
          CALL(script, "A3D_SetJointLimits", hinge, -10.0, 95.0));
    CHECK(CALL(script, "A3D_GetJointLimits", hinge, &x, &y) && x == -10 && y == 95);
    CHECK(CALL(script, "A3D_RemoveJointLimits", hinge) && !CALL(script, "A3D_GetJointLimits", hinge, &x, &y));
    CHECK(CALL(script, "A3D_SetJointSpring", slider, 2.0, 0.5, -0.25));
    CHECK(CALL(script, "A3D_GetJointSpring", slider, &x, &y, &z) && x == 2 && y == 0.5 && z == -0.25);
    CHECK(CALL(script, "A3D_SetJointBreakForce", weld, 500.0) &&
          CALL_FLOAT(script, "A3D_GetJointBreakForce", weld) == 500);
    CHECK(!CALL(script, "A3D_GetJointCollisions", ball) &&
          CALL(script, "A3D_SetJointCollisions", ball, true) && CALL(script, "A3D_GetJointCollisions", ball));
    CHECK_NEAR(CALL_FLOAT(script, "A3D_GetRopeLength", rope), 5, 0);
    CHECK(CALL(script, "A3D_SetRopeLength", rope, 7.0) && CALL_FLOAT(script, "A3D_GetRopeLength", rope) == 7);
    CHECK(CALL(script, "A3D_SetRopeLength", rope, 0.0) && CALL_FLOAT(script, "A3D_GetRopeLength", rope) == 5);
    CHECK(CALL(script, "A3D_GetJointType", slider) == JOINT_SLIDER &&
          CALL(script, "A3D_GetJointType", 99) == -1);

    mock_catch_up(mock);
    mock->commands.count = 0;
    for (int again = 0; again < 3; again++)
        CHECK(CALL(script, "A3D_SetJointMotor", hinge, 2700.0, 40.0));
    CHECK(CALL(script, "A3D_GetJointMotor", hinge, &x, &y) && x == 2700 && y == 40);
    mock_catch_up(mock);
    CHECK_INT(mock->commands.count, 1);
    CHECK_VEC(mock->commands.items[0].set_joint.values, v3(15 * PI, 40, 0), 1e-9);
    mock_stop(mock);
}

TEST(positions_follow_from_the_poses_with_no_answer_from_the_daemon) {
    struct mock *mock = mock_start(NULL);
    struct shard shard = mock->shard;
    struct host_script *script = shard.script;
    vec3 at = v3(2900, 2900, 10);
    int a = CALL(script, "A3D_CreateBox", NO_MODEL, v3_splat(1), at, v3(0, 0, 40), 1.0, ANY, ANY);
    int b = CALL(script, "A3D_CreateStaticBox", v3_splat(1), at, v3(0, 0, 10), ANY, ANY);
    int up = CALL(script, "A3D_CreateHinge", a, b, at, UP),
        down = CALL(script, "A3D_CreateHinge", a, WORLD, at, v3(0, 0, -3));
    int slider = CALL(script, "A3D_CreateSlider", a, WORLD, v3(3, 0, 4));
    int ball = CALL(script, "A3D_CreateBallJoint", a, WORLD, v3_add(at, UP));
    int rope = CALL(script, "A3D_CreateRope", a, b, at, v3_add(at, v3(0, 0, -1)), 0.0);
    CHECK(fabs(position(shard, up)) + fabs(position(shard, down)) + fabs(position(shard, ball)) < 1e-5);

    CHECK(CALL(script, "A3D_SetRotation", a, v3(0, 0, 70)));
    CHECK_NEAR(position(shard, up), 30, 1e-4);
    CHECK_NEAR(position(shard, down), -30, 1e-4);
    CHECK_NEAR(position(shard, ball), 0, 1e-4);
    CHECK(CALL(script, "A3D_SetRotation", b, v3(0, 0, 200)));
    CHECK_NEAR(position(shard, up), -160, 1e-4);
    CHECK(CALL(script, "A3D_SetJointLimits", up, 0.0, 270.0));
    CHECK_NEAR(position(shard, up), 200, 1e-4);
    CHECK(CALL(script, "A3D_SetRotation", a, v3(25, 0, 40)));
    CHECK_NEAR(position(shard, ball), 25, 1e-4);

    CHECK(CALL(script, "A3D_SetPosition", a, v3_add(at, v3(-3, 0, -5))));
    CHECK_NEAR(position(shard, slider), -5.8, 1e-4);
    CHECK_NEAR(position(shard, rope), 5, 1e-4);
    vec3 end_a = {0}, end_b = {0};
    CHECK(CALL(script, "A3D_GetJointAnchors", rope, &end_a, &end_b));
    CHECK_VEC(end_a, v3(2897, 2900, 5), 1e-3);
    CHECK_VEC(end_b, v3(2900, 2900, 9), 1e-3);
    mock_stop(mock);
}

TEST(a_joint_goes_with_either_body_or_its_script_and_its_id_is_not_reused) {
    struct mock *mock = mock_start(NULL);
    struct shard shard = mock->shard, side = {shard.host, host_load_filterscript(shard.host)};
    int a = add_crate(shard, UP), b = add_crate(shard, UP), c = add_crate(shard, UP),
        floor = add_floor(shard);
    int first = CALL(shard.script, "A3D_CreateWeld", a, b),
        second = CALL(shard.script, "A3D_CreateWeld", b, c);
    int grounded = CALL(shard.script, "A3D_CreateWeld", c, floor),
        sides = CALL(side.script, "A3D_CreateWeld", a, c);
    int32_t ids[2] = {0};
    int ends[2] = {0};
    CHECK_INT(CALL(shard.script, "A3D_GetObjectJoints", c, host_cells(ids, 2), 2), 3);
    CHECK(ids[0] == sides && ids[1] == grounded);
    CHECK(CALL(shard.script, "A3D_GetJointObjects", grounded, &ends[0], &ends[1]) && ends[0] == c &&
          ends[1] == floor);

    CHECK(CALL(shard.script, "A3D_Sleep", a) && CALL(shard.script, "A3D_DestroyObject", b) &&
          is_moving(shard, a));
    CHECK(!is_joint(shard, first) && !is_joint(shard, second) && is_joint(shard, grounded));
    host_unload_script(side.script);
    CHECK(!is_joint(shard, sides) && is_valid(shard, a));
    CHECK(CALL(shard.script, "A3D_DestroyObject", floor) && !is_joint(shard, grounded));
    CHECK(CALL(shard.script, "A3D_CreateWeld", a, c) > sides &&
          !CALL(shard.script, "A3D_DestroyJoint", first));
    mock_catch_up(mock);
    CHECK(mock_count(mock, COMMAND_UNJOIN) == 4 && count_events(shard, "A3D_OnJointBroken") == 0);
    mock_stop(mock);
}

TEST(an_old_frame_undoes_no_write_and_a_break_is_told_once_to_the_maker) {
    struct mock *mock = mock_start(NULL);
    struct shard shard = mock->shard, side = {shard.host, host_load_filterscript(shard.host)};
    int weld = CALL(side.script, "A3D_CreateWeld", add_crate(shard, UP), WORLD);
    struct joint joint = last_joined(mock);
    uint64_t before = mock->last_batch;
    CHECK(CALL(shard.script, "A3D_SetJointBreakForce", weld, 50.0));
    mock_catch_up(mock);
    send_joint(mock, joint, before);
    CHECK_NEAR(CALL_FLOAT(shard.script, "A3D_GetJointBreakForce", weld), 50, 0);
    joint.break_force = 70;
    send_joint(mock, joint, mock->last_batch);
    CHECK_NEAR(CALL_FLOAT(shard.script, "A3D_GetJointBreakForce", weld), 70, 0);

    joint.broken = true;
    for (int again = 0; again < 2; again++)
        send_joint(mock, joint, mock->last_batch);
    mock_catch_up(mock);
    const struct host_event *event = host_find_event(shard.host, "A3D_OnJointBroken", 0);
    CHECK(count_events(shard, "A3D_OnJointBroken") == 1 && !is_joint(shard, weld));
    CHECK(event->args[0] == weld && event->script_id == host_script_id(side.script));
    CHECK_INT(mock_count(mock, COMMAND_UNJOIN), 1);
    mock_stop(mock);
}

TEST(a_foreign_joint_shows_once_its_bodies_have_come_and_stays_destroyed) {
    struct mock *mock = mock_start(NULL);
    struct shard shard = mock->shard;
    int own = add_crate(shard, UP);
    struct body foreign = body_defaults(BODY_MOVING);
    foreign.handle = handle_make(OTHER_SHARD, 1);
    foreign.shape = sphere_spec(1);
    struct joint joint = {handle_make(OTHER_SHARD, 2),
                          JOINT_WELD,
                          mock_created(mock, BODY_MOVING, own).handle,
                          foreign.handle,
                          .frame_a = quat_identity(),
                          .frame_b = quat_identity()};
    int32_t id = 0;
    send_joint(mock, joint, mock->last_batch);
    CHECK_INT(CALL(shard.script, "A3D_GetObjectJoints", own, host_cells(&id, 1), 1), 0);
    mock_send_body(mock, foreign, mock->last_batch);
    CHECK_INT(CALL(shard.script, "A3D_GetObjectJoints", own, host_cells(&id, 1), 1), 1);

    uint64_t before = mock->last_batch;
    CHECK(CALL(shard.script, "A3D_DestroyJoint", id));
    send_joint(mock, joint, before);
    CHECK_INT(CALL(shard.script, "A3D_GetObjectJoints", own, host_cells(&id, 1), 1), 0);
    mock_stop(mock);
}

TEST(a_space_takes_its_limit_of_joints_and_no_more) {
    struct mock *mock = mock_start(NULL);
    struct host_script *script = mock->shard.script;
    int a = add_crate(mock->shard, UP), last = NO_JOINT;
    host_native weld = host_find_native(mock->shard.host, "A3D_CreateWeld");
    // The mock never acknowledges, and the component would wait for that.
    mock->deaf = true;
    shutdown(mock->peer, SHUT_RDWR);
    CHECK(HOST_WAIT(!is_connected(mock->shard), PATIENCE));
    for (int i = 0; i < SPACE_JOINTS_LIMIT; i++)
        CHECK((last = weld(host_enter(script), (int32_t[]){8, a, WORLD})) != NO_JOINT);
    CHECK_INT(CALL(script, "A3D_CreateWeld", a, WORLD), NO_JOINT);
    CHECK_CONTAINS(host_log(mock->shard.host), "limit of 65536 joints");
    CHECK(CALL(script, "A3D_DestroyJoint", last) && CALL(script, "A3D_CreateWeld", a, WORLD) != NO_JOINT);
    CHECK(CALL(script, "A3D_DestroyObject", a) && !is_joint(mock->shard, 1));
    mock_stop(mock);
}

static void be_old(struct mock *mock) {
    mock->welcome.commands = COMMAND_IGNORE + 1;
}

TEST(with_a_daemon_that_lacks_them_joints_and_carrying_fail) {
    struct mock *mock = mock_start(be_old);
    CHECK(HOST_WAIT(is_connected(mock->shard), PATIENCE));
    int a = add_crate(mock->shard, UP), player = host_add_player(mock->shard.host, UP)->id;
    CHECK_INT(CALL(mock->shard.script, "A3D_CreateWeld", a, WORLD), NO_JOINT);
    CHECK(!CALL(mock->shard.script, "A3D_AttachToPlayer", a, player, UP, UP));
    CHECK(!CALL(mock->shard.script, "A3D_IsAttached", a));
    CHECK_CONTAINS(host_log(mock->shard.host), "older release");
    mock_stop(mock);
}
