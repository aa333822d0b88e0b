// What the daemon is told of players, vehicles and actors.
#include "tests/component/mock.h"
#include "tests/support/check.h"
#include "world/command.h"

static struct entity_pose last_pose(const struct mock *mock) {
    for (size_t i = mock->commands.count; i-- > 0;)
        if (mock->commands.items[i].op == COMMAND_POSE)
            return mock->commands.items[i].pose;
    return (struct entity_pose){0};
}

static void wait_for(struct mock *mock, enum command_op op, int count) {
    CHECK(HOST_WAIT(mock_count(mock, op) >= count, PATIENCE));
    CHECK_INT(mock_count(mock, op), count);
}

TEST(poses_are_dated_only_while_the_space_keeps_a_history) {
    struct mock *mock = mock_start(NULL);
    struct host_entity *player = host_add_player(mock->shard.host, v3_splat(0));
    wait_for(mock, COMMAND_CREATE, 1);
    for (int step = 1; step <= 3; step++) {
        struct frame frame = mock_frame(mock);
        frame.keeps_history = step == 2;
        mock_send(mock, &frame);
        double moved = system_now();
        player->position.x = step;
        wait_for(mock, COMMAND_POSE, step);
        double time = last_pose(mock).time;
        CHECK(frame.keeps_history ? time >= moved && time <= system_now() : time == 0);
    }
    mock_stop(mock);
}

TEST(players_and_actors_are_capsules_and_vehicles_are_boxes) {
    struct mock *mock = mock_start(NULL);
    struct host *host = mock->shard.host;
    host_set_vehicle_model_info(host, 411, 1, v3(2.5, 5.75, 1.25));
    struct host_entity *player = host_add_player(host, v3(1, 2, 3)),
                       *car = host_add_vehicle(host, 411, v3(4, 5, 6));
    struct host_entity *actor = host_add_actor(host, v3(7, 8, 9));
    player->world = 3;
    player->interior = 4;
    car->angles.z = 90;
    wait_for(mock, COMMAND_CREATE, 3);

    struct body body = mock_created(mock, BODY_PLAYER, player->id);
    CHECK(body.shape.kind == SHAPE_CAPSULE && body.mass == 80 && body.friction == 0.2 && body.bounce == 1);
    CHECK(body.world == 3 && body.interior == 4);
    CHECK_VEC(body.shape.size, v3(0.7, 0.7, 1.8), 1e-9);
    CHECK_VEC(body.position, v3(1, 2, 3), 0);
    body = mock_created(mock, BODY_VEHICLE, car->id);
    CHECK_VEC(body.shape.size, v3(2.5, 5.75, 1.25), 0);
    CHECK_VEC(quat_rotate(body.rotation, v3(0, 1, 0)), v3(-1, 0, 0), 1e-6);
    body = mock_created(mock, BODY_ACTOR, actor->id);
    CHECK(body.shape.kind == SHAPE_CAPSULE && body.world == 0 && body.interior < 0);
    CHECK(!is_valid(mock->shard, 0));

    player->world = 5;
    wait_for(mock, COMMAND_SET, 1);
    host_put_in_vehicle(player, car, true);
    wait_for(mock, COMMAND_DESTROY, 1);
    host_remove_entity(host, actor);
    wait_for(mock, COMMAND_DESTROY, 2);
    // As when a vehicle is destroyed, and another takes its id, within one tick.
    car->model = 400;
    wait_for(mock, COMMAND_CREATE, 4);
    CHECK_VEC(mock_created(mock, BODY_VEHICLE, car->id).shape.size, v3(2, 5, 1.5), 0);
    mock_stop(mock);
}

TEST(a_thousand_parked_vehicles_cost_no_traffic) {
    struct mock *mock = mock_start(NULL);
    for (int i = 0; i < 1000; i++)
        host_add_vehicle(mock->shard.host, 411, v3(i * 3, 0, 1))->velocity = v3(0, 7, 0);
    struct host_entity *player = host_add_player(mock->shard.host, v3(0, 9, 1));
    wait_for(mock, COMMAND_CREATE, 1001);
    CHECK_VEC(mock_created(mock, BODY_VEHICLE, 1).velocity, v3_splat(0), 0);
    mock->commands.count = 0;
    player->angles.z = 45;
    host_run(0.3);
    player->position.x = 1;
    wait_for(mock, COMMAND_POSE, 1);
    CHECK_INT(mock->commands.count, 1);
    mock_stop(mock);
}

TEST(velocities_are_in_metres_a_second_and_expire) {
    for (int npc = 0; npc <= 1; npc++) {
        struct mock *mock = mock_start(NULL);
        struct host_entity *walker = (npc ? host_add_npc : host_add_player)(mock->shard.host, v3(0, 0, 1));
        wait_for(mock, COMMAND_CREATE, 1);
        walker->velocity = v3(5, 0, 0);
        // A client is believed at once, and an NPC when its positions agree.
        walker->travels = npc;
        CHECK(HOST_WAIT(v3_distance(last_pose(mock).velocity, v3(5, 0, 0)) < 1e-4, PATIENCE));
        // It has gone quiet, and the server still holds its last velocity.
        walker->travels = false;
        CHECK(HOST_WAIT(v3_length2(last_pose(mock).velocity) == 0, PATIENCE));
        mock_stop(mock);
    }
}

TEST(an_npc_that_plays_a_recording_goes_as_fast_as_it_moves) {
    struct mock *mock = mock_start(NULL);
    struct host_entity *car = host_add_vehicle(mock->shard.host, 411, v3(2900, 2900, 1));
    host_put_in_vehicle(host_add_npc(mock->shard.host, car->position), car, true);
    // In a recording it reports what the client did, which is 20 times an NPC's figure.
    car->velocity = v3(0, 20 * 20, 0);
    for (double start = system_now(); mock_count(mock, COMMAND_POSE) < 20; host_tick_all())
        car->position.y = 2900 + 20 * (system_now() - start);
    ARRAY_EACH (command, &mock->commands)
        CHECK(command->op == COMMAND_POSE ? v3_length(command->pose.velocity) < 45
                                          : v3_length2(command->create.velocity) == 0);
    CHECK(v3_length(last_pose(mock).velocity) > 8);
    mock_stop(mock);
}

TEST(a_vehicle_ends_with_its_wheels_and_a_carriage_has_no_body) {
    struct mock *mock = mock_start(NULL);
    struct host *host = mock->shard.host;
    host_set_vehicle_model_info(host, 414, 1, v3(2.52, 7.07, 4.6));
    host_set_vehicle_model_info(host, 414, 5, v3(1, 2.14, -0.62));
    host_set_vehicle_model_info(host, 400, 1, v3(2.33, 5.12, 1.64));
    host_set_vehicle_model_info(host, 400, 5, v3(1, 1.38, -0.61));
    const struct {
        int model;
        double bottom, top;
    } boxes[] = {{414, -0.97, 2.3}, {400, -0.82, 0.82}, {538, -0.75, 0.75}};
    host_add_vehicle(host, 569, v3(0, 0, 1));
    host_add_vehicle(host, 570, v3(0, 0, 1));
    for (int i = 0; i < 3; i++) {
        int id = host_add_vehicle(host, boxes[i].model, v3(0, 0, 1))->id;
        wait_for(mock, COMMAND_CREATE, i + 1);
        struct shape_spec box = mock_created(mock, BODY_VEHICLE, id).shape;
        CHECK_NEAR(box.offset.z - box.size.z / 2, boxes[i].bottom, 1e-5);
        CHECK_NEAR(box.offset.z + box.size.z / 2, boxes[i].top, 1e-5);
    }
    mock_stop(mock);
}

static bool ignores(struct mock *mock, enum body_kind kind, int id) {
    uint64_t other = 0;
    ARRAY_EACH (command, &mock->commands)
        other = command->op == COMMAND_IGNORE ? command->ignore.other : other;
    ARRAY_EACH (command, &mock->commands)
        if (command->op == COMMAND_CREATE && command->create.handle == other)
            return command->create.kind == kind && command->create.id == id;
    return id == NO_ID;
}

TEST(a_body_ignores_its_thrower_on_foot_and_in_a_vehicle_until_they_leave) {
    struct mock *mock = mock_start(NULL);
    struct host *host = mock->shard.host;
    struct host_script *script = mock->shard.script;
    int ball = add_ball(mock->shard, v3(0, 0, 1));
    mock_catch_up(mock);
    struct host_entity *player = host_add_player(host, v3(0, 0, 1)),
                       *car = host_add_vehicle(host, 411, v3(5, 0, 1));
    CHECK(!CALL(script, "A3D_IgnorePlayer", ball, 7) &&
          !CALL(script, "A3D_IgnorePlayer", ball, player->id, -1.0) &&
          !CALL(script, "A3D_IgnoreObject", ball, ball));
    CHECK(CALL(script, "A3D_IgnorePlayer", ball, player->id));
    CHECK(HOST_WAIT(ignores(mock, BODY_PLAYER, player->id), PATIENCE));
    host_put_in_vehicle(player, car, false);
    CHECK(HOST_WAIT(ignores(mock, BODY_VEHICLE, car->id), PATIENCE));
    host_remove_entity(host, player);
    CHECK(HOST_WAIT(ignores(mock, BODY_PLAYER, NO_ID), PATIENCE));
    CHECK(CALL(script, "A3D_IgnoreVehicle", ball, car->id, 0.05));
    int before = mock_count(mock, COMMAND_IGNORE);
    wait_for(mock, COMMAND_IGNORE, before + 2);
    CHECK(ignores(mock, BODY_PLAYER, NO_ID));
    mock_stop(mock);
}

TEST(a_player_at_an_impossible_place_has_no_body_until_they_return) {
    struct mock *mock = mock_start(NULL);
    struct host_entity *player = host_add_player(mock->shard.host, v3(0, 0, 1));
    wait_for(mock, COMMAND_CREATE, 1);
    const double places[] = {1e20, NAN};
    for (int i = 0; i < 2; i++) {
        player->position.x = places[i];
        wait_for(mock, COMMAND_DESTROY, i + 1);
        player->position.x = 0;
        wait_for(mock, COMMAND_CREATE, i + 2);
    }
    player->state = HOST_SPECTATING;
    wait_for(mock, COMMAND_DESTROY, 3);
    mock_stop(mock);
}

TEST(entities_are_created_again_after_a_cut) {
    struct mock *mock = mock_start(NULL);
    host_add_player(mock->shard.host, v3(0, 0, 1));
    wait_for(mock, COMMAND_CREATE, 1);
    mock->welcome.resumed = true;
    mock->welcome.applied = mock->last_batch;
    mock_reconnect(mock);
    wait_for(mock, COMMAND_CREATE, 1);
    mock_stop(mock);
}

static void leave_vehicles_out(struct mock *mock) {
    host_set_bool(mock->shard.host, "3dandreas.vehicles", false);
}

TEST(vehicles_can_be_left_out) {
    struct mock *mock = mock_start(leave_vehicles_out);
    host_add_vehicle(mock->shard.host, 411, v3(0, 0, 1));
    host_add_actor(mock->shard.host, v3(0, 0, 1));
    wait_for(mock, COMMAND_CREATE, 1);
    CHECK_INT(mock->commands.items[0].create.kind, BODY_ACTOR);
    mock_stop(mock);
}

TEST(an_actor_that_follows_a_character_has_no_capsule) {
    struct mock *mock = mock_start(NULL);
    int actor = host_add_actor(mock->shard.host, v3(0, 0, 1))->id;
    wait_for(mock, COMMAND_CREATE, 1);
    int walker = CALL(mock->shard.script, "A3D_CreateCharacter", NO_MODEL, v3(0, 0, 1), 0.6, 1.8, ANY, ANY);
    CHECK(CALL(mock->shard.script, "A3D_AttachActor", walker, actor));
    wait_for(mock, COMMAND_DESTROY, 1);
    CHECK(CALL(mock->shard.script, "A3D_DestroyObject", walker));
    wait_for(mock, COMMAND_CREATE, 3);
    mock_stop(mock);
}
