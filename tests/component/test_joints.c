// Joints from natives to the engine and back: shards, outages and vehicles.
#include "common/random.h"
#include "tests/component/pair.h"

enum { NO_JOINT = -1, WORLD = -1 };

#define GRAVITY 9.81

static bool is_joint(struct shard shard, int joint) {
    return CALL(shard.script, "A3D_IsValidJoint", joint);
}

static double position(struct shard shard, int joint) {
    return CALL_FLOAT(shard.script, "A3D_GetJointPosition", joint);
}

// Ties the body's centre to a point straight above it, and gives it weight.
static int hang(struct shard shard, int a, int b, double length) {
    vec3 at = position_of(shard, a);
    int joint = CALL(shard.script, "A3D_CreateRope", a, b, at, v3_add(at, v3(0, 0, length)), 0.0);
    CHECK(joint != NO_JOINT && CALL(shard.script, "A3D_SetGravity", a, GRAVITY));
    return joint;
}

static int count_joints(struct shard shard, int body, int32_t *first) {
    return CALL(shard.script, "A3D_GetObjectJoints", body, host_cells(first, 1), 1);
}

TEST(a_rope_bears_the_weight_and_breaks_under_more) {
    struct shard shard = shard_alone();
    int ball = add_ball(shard, v3(0, 0, 10)), rope = hang(shard, ball, WORLD, 2);
    CHECK(CALL(shard.script, "A3D_SetMass", ball, 10.0) &&
          CALL(shard.script, "A3D_SetJointBreakForce", rope, 150.0));
    CHECK(HOST_WAIT(!is_moving(shard, ball), PATIENCE));
    double force = 0, torque = -1;
    CHECK(CALL(shard.script, "A3D_GetJointLoad", rope, &force, &torque));
    CHECK_NEAR(force, 10 * GRAVITY, 0.5);
    CHECK_NEAR(torque, 0, 0.01);
    CHECK_NEAR(position(shard, rope), 2, 0.002);

    CHECK(CALL(shard.script, "A3D_SetMass", ball, 20.0) && CALL(shard.script, "A3D_Wake", ball));
    CHECK(HOST_WAIT(position_of(shard, ball).z < 9, PATIENCE));
    CHECK(count_events(shard, "A3D_OnJointBroken") == 1 && !is_joint(shard, rope));
    CHECK(!CALL(shard.script, "A3D_GetJointLoad", rope, &force, &torque));
    host_destroy(shard.host);
}

TEST(another_shard_sees_drives_and_destroys_a_joint) {
    struct pair pair = start_pair(NULL);
    struct shard east = pair.east, west = pair.west;
    int door = add_crate(east, v3(1, 0, 5)),
        hinge = CALL(east.script, "A3D_CreateHinge", door, WORLD, v3(0, 0, 5), v3(0, 0, 1));
    CHECK(CALL(east.script, "A3D_SetJointLimits", hinge, 0.0, 60.0));
    int seen = share(east, door, west);
    int32_t theirs = 0;
    CHECK(HOST_WAIT(count_joints(west, seen, &theirs) == 1, PATIENCE));
    CHECK(CALL(west.script, "A3D_SetJointMotor", theirs, 180.0, 100.0));
    CHECK(HOST_WAIT(fabs(position(east, hinge) - 60) < 0.2 && fabs(position(west, theirs) - 60) < 0.2,
                    PATIENCE));
    CHECK_VEC(position_of(east, door), v3(0.5, sqrt(0.75), 5), 0.01);
    double speed = 0, force = 0;
    CHECK(CALL(east.script, "A3D_GetJointMotor", hinge, &speed, &force) && speed == 180 && force == 100);

    CHECK(CALL(west.script, "A3D_DestroyJoint", theirs));
    CHECK(HOST_WAIT(!is_joint(east, hinge) && position_of(east, door).z < 4.5, PATIENCE));
    CHECK_INT(count_events(east, "A3D_OnJointBroken"), 0);
    stop_pair(pair);
}

TEST(joints_between_two_shards_outlast_a_cut_and_a_killed_daemon) {
    struct pair pair = start_pair(NULL);
    struct shard east = pair.east, west = pair.west;
    int beam = CALL(west.script, "A3D_CreateStaticBox", v3_splat(1), v3(0, 0, 12), v3_splat(0), ANY, ANY);
    int top = add_drifter(east, v3(0, 0, 10), v3_splat(0)),
        bottom = add_drifter(west, v3(0, 0, 8), v3_splat(0));
    int upper = hang(east, top, share(west, beam, east), 2),
        lower = hang(west, bottom, share(east, top, west), 2);
    int doomed = add_ball(east, v3(5, 0, 10)), cut = hang(east, doomed, WORLD, 1);
    int winched = add_ball(east, v3(10, 0, 10)), winch = hang(east, winched, WORLD, 2);
    CHECK(HOST_WAIT(!is_moving(east, top) && !is_moving(west, bottom) && !is_moving(east, doomed) &&
                        !is_moving(east, winched),
                    PATIENCE));
    host_cut_connections(east.host);
    CHECK(HOST_WAIT(count_events(east, "A3D_OnConnectionRestored") == 1, PATIENCE));

    lose_daemon(pair);
    int late = add_ball(west, v3(15, 0, 10)), made_meanwhile = hang(west, late, WORLD, 1);
    CHECK(CALL(east.script, "A3D_DestroyJoint", cut) && CALL(east.script, "A3D_SetRopeLength", winch, 2.3));
    CHECK_NEAR(position(west, lower), 2, 0.002);
    regain_daemon(pair);
    CHECK(!is_moving(east, top) && !is_moving(west, bottom));
    CHECK(CALL(east.script, "A3D_Wake", top) && CALL(west.script, "A3D_Wake", bottom));
    simulate(east, 0.6);
    CHECK(is_joint(east, upper) && is_joint(west, lower) && is_joint(west, made_meanwhile));
    CHECK_NEAR(position_of(west, bottom).z, 8, 0.005);
    CHECK_NEAR(position_of(west, late).z, 10, 0.005);
    CHECK_NEAR(position_of(east, winched).z, 9.7, 0.01);
    CHECK(position_of(east, doomed).z < 9);
    int32_t any;
    CHECK_INT(count_joints(east, top, &any), 2);

    // Its own joint goes with the shard, and the other with the beam.
    host_stop(west.host);
    CHECK(HOST_WAIT(count_joints(east, top, &any) == 0 && position_of(east, top).z < 9, PATIENCE));
    stop_pair(pair);
}

TEST(a_shard_that_leaves_takes_its_joints_off_the_bodies_of_others) {
    struct pair pair = start_pair(NULL);
    int ball = add_drifter(pair.east, v3(0, 0, 10), v3_splat(0));
    hang(pair.west, share(pair.east, ball, pair.west), WORLD, 1);
    int32_t any;
    CHECK(HOST_WAIT(count_joints(pair.east, ball, &any) == 1, PATIENCE));
    simulate(pair.east, 0.1);
    CHECK(HOST_WAIT(!is_moving(pair.east, ball), PATIENCE));
    CHECK_NEAR(position_of(pair.east, ball).z, 10, 0.005);
    host_stop(pair.west.host);
    CHECK(
        HOST_WAIT(count_joints(pair.east, ball, &any) == 0 && position_of(pair.east, ball).z < 9, PATIENCE));
    stop_pair(pair);
}

TEST(a_tow_rope_follows_its_vehicle_through_a_restart_and_never_its_successor) {
    struct pair pair = start_pair(NULL);
    struct shard east = pair.east;
    add_floor(east);
    int crate = add_crate(east, v3(0, -6, 0.5));
    struct host_entity *truck = host_add_vehicle(east.host, 525, v3(0, 0, 0.75));
    int rope =
        CALL(east.script, "A3D_CreateTowRope", crate, truck->id, v3(0, -5.5, 0.5), v3(0, -2.5, 0.5), 0.0);
    host_put_in_vehicle(host_add_player(east.host, truck->position), truck, true);
    truck->travels = true;
    for (int round = 1; round <= 2; round++) {
        truck->velocity = v3(0, 4, 0);
        CHECK(HOST_WAIT(truck->position.y > 3 * round, PATIENCE));
        truck->velocity = v3_splat(0);
        CHECK(HOST_WAIT(position_of(east, crate).y > truck->position.y - 6.1, PATIENCE));
        CHECK(position_of(east, crate).y < truck->position.y - 3);
        if (round == 1) {
            lose_daemon(pair);
            regain_daemon(pair);
        }
    }
    int id = truck->id;
    host_remove_entity(east.host, truck);
    CHECK_INT(host_add_vehicle(east.host, 525, v3(50, 0, 1))->id, id);
    CHECK(HOST_WAIT(!is_joint(east, rope), PATIENCE));
    simulate(east, 0.2);
    CHECK_NEAR(position_of(east, crate).x, 0, 0.2);
    stop_pair(pair);
}

TEST(a_carried_body_drags_what_is_joined_to_it) {
    struct shard shard = shard_alone();
    struct host_entity *player = host_add_player(shard.host, v3(0, 0, 10));
    int handle = add_ball(shard, v3(0, 1, 10)), bucket = add_ball(shard, v3(0, 1, 8));
    hang(shard, bucket, handle, 2);
    CHECK(CALL(shard.script, "A3D_AttachToPlayer", handle, player->id, v3(0, 1, 0), v3_splat(0)));
    CHECK(HOST_WAIT(!is_moving(shard, bucket), PATIENCE));
    player->travels = true;
    player->velocity = v3(0, 0, 2);
    CHECK(HOST_WAIT(position_of(shard, bucket).z > 9, PATIENCE));
    CHECK(player->position.z > 10.8);
    host_destroy(shard.host);
}

enum { BODIES = 6, MOST_JOINTS = 256 };

// Each joint's break force is its name, and its motor's force the setting that is fought over.
static double sum_of_joints(struct shard shard, int body) {
    int32_t ids[MOST_JOINTS] = {0};
    double sum = 0, speed, force = 0;
    for (int i = CALL(shard.script, "A3D_GetObjectJoints", body, host_cells(ids, MOST_JOINTS), MOST_JOINTS);
         i-- > 0;) {
        CHECK(CALL(shard.script, "A3D_GetJointMotor", ids[i], &speed, &force));
        sum += sqrt(CALL_FLOAT(shard.script, "A3D_GetJointBreakForce", ids[i]) - 1e6) * (1 + force);
    }
    return sum;
}

static bool joints_agree(const struct shard shards[2], int ids[2][BODIES]) {
    for (int i = 0; i < BODIES; i++)
        if (fabs(sum_of_joints(shards[0], ids[0][i]) - sum_of_joints(shards[1], ids[1][i])) > 1e-6)
            return false;
    return true;
}

static void change_some_joint(struct shard shard, const int *bodies, struct random *dice, int number) {
    int a = bodies[random_below(dice, BODIES)], b = bodies[random_below(dice, BODIES)];
    int32_t joint = NO_JOINT;
    uint32_t choice = count_joints(shard, a, &joint) ? random_below(dice, 4) : 0;
    if (choice == 0) {
        joint = CALL(shard.script, "A3D_CreateSlider", a, a == b ? WORLD : b, v3(0, 0, 1));
        CHECK(CALL(shard.script, "A3D_SetJointBreakForce", joint, 1e6 + number));
    } else if (choice == 1) {
        CHECK(CALL(shard.script, "A3D_DestroyJoint", joint));
    } else {
        CHECK(CALL(shard.script, "A3D_SetJointMotor", joint, 0.0, (double)number));
    }
}

TEST(two_shards_come_to_agree_after_random_changes_cuts_and_restarts) {
    struct pair pair = start_pair(NULL);
    const struct shard shards[2] = {pair.east, pair.west};
    struct random dice = {17};
    int ids[2][BODIES], number = 0;
    for (int i = 0; i < BODIES; i++) {
        ids[i % 2][i] = add_drifter(shards[i % 2], v3(3 * i, 0, 10), v3_splat(0));
        ids[1 - i % 2][i] = share(shards[i % 2], ids[i % 2][i], shards[1 - i % 2]);
    }
    for (int round = 0; round < 9; round++) {
        check_context("round %d", round);
        for (int turn = 0; turn < 40; turn++) {
            int which = (int)random_below(&dice, 2);
            change_some_joint(shards[which], ids[which], &dice, ++number);
            if (random_below(&dice, 3) == 0)
                host_tick_all();
            if (turn == 20 && round % 3 == 1)
                host_cut_connections(shards[which].host);
            if (turn == 15 && round % 3 == 2)
                host_daemon_kill(pair.daemon);
            if (turn == 25 && round % 3 == 2)
                host_daemon_start(pair.daemon);
        }
        CHECK(HOST_WAIT(is_connected(pair.east) && is_connected(pair.west), PATIENCE));
        simulate(pair.east, 0.05);
        CHECK(HOST_WAIT(joints_agree(shards, ids), 10));
    }
    CHECK(sum_of_joints(pair.east, ids[0][0]) > 0);
    stop_pair(pair);
}
