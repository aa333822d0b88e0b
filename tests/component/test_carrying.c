// Bodies that players and vehicles carry.
#include "common/random.h"
#include "common/rotation.h"
#include "tests/component/pair.h"

enum { SHOW_NEARBY = 1 };

#define AHEAD v3(0, 1, 0)
#define NO_TURN v3_splat(0)

static int add_shown_ball(struct shard shard, vec3 position) {
    int id = CALL(shard.script, "A3D_CreateSphere", BALL_MODEL, 0.3, position, 1.0, ANY, ANY);
    CHECK(CALL(shard.script, "A3D_SetDamping", id, 0.0, 0.0));
    return id;
}

static bool is_attached(struct shard shard, int id) {
    return CALL(shard.script, "A3D_IsAttached", id);
}

static const struct host_object *object_of(struct shard shard, int id) {
    return host_object(shard.host, CALL(shard.script, "A3D_GetObjectID", id));
}

static bool is_at(struct shard shard, int id, vec3 place) {
    return v3_distance(position_of(shard, id), place) < 0.005;
}

static void walk(struct host_entity *entity, vec3 velocity) {
    entity->travels = true;
    entity->velocity = velocity;
}

TEST(only_a_moving_object_goes_on_a_carrier_that_is_there_and_then_nothing_else_moves_it) {
    struct shard shard = shard_alone();
    struct host_script *script = shard.script;
    struct host_entity *player = host_add_player(shard.host, v3(10, 0, 1)),
                       *dead = host_add_player(shard.host, AHEAD);
    dead->state = HOST_DEAD;
    player->angles.z = 90;
    int ball = add_ball(shard, v3(0, 0, 5));
    CHECK(!CALL(script, "A3D_AttachToPlayer", ball, dead->id, AHEAD, NO_TURN));
    CHECK(!CALL(script, "A3D_AttachToPlayer", ball, -1, AHEAD, NO_TURN) &&
          !CALL(script, "A3D_AttachToVehicle", ball, 1, AHEAD, NO_TURN));
    CHECK(!CALL(script, "A3D_AttachToPlayer", add_floor(shard), player->id, AHEAD, NO_TURN));
    CHECK(!CALL(script, "A3D_AttachToPlayer", ball, player->id, v3(NAN, 0, 0), NO_TURN));
    CHECK(!CALL(script, "A3D_AttachToPlayer", ball, player->id, AHEAD, v3(0, INFINITY, 0)));
    CHECK(!is_attached(shard, ball) && !CALL(script, "A3D_Detach", ball) && is_at(shard, ball, v3(0, 0, 5)));

    CHECK(CALL(script, "A3D_SetFrozen", ball, true) &&
          CALL(script, "A3D_AttachToPlayer", ball, player->id, AHEAD, v3(0, 0, 20)));
    vec3 angles = {0};
    int type = 0, id = -1;
    CHECK(is_at(shard, ball, v3(9, 0, 1)) && CALL(script, "A3D_GetRotation", ball, &angles) &&
          !CALL(script, "A3D_IsFrozen", ball));
    CHECK_VEC(angles, v3(0, 0, 110), 1e-3);
    CHECK(CALL(script, "A3D_GetCarrier", ball, &type, &id) && type == HIT_PLAYER && id == player->id);
    CHECK(!CALL(script, "A3D_SetPosition", ball, AHEAD) && !CALL(script, "A3D_SetVelocity", ball, AHEAD));
    CHECK(!CALL(script, "A3D_ApplyImpulse", ball, AHEAD) && !CALL(script, "A3D_SetFrozen", ball, true));
    CHECK(CALL(script, "A3D_SetMass", ball, 3.0) && CALL(script, "A3D_SetGravity", ball, 20.0));
    simulate(shard, 0.2);
    CHECK(probe_down(shard, 9, 0, ANY).id == ball && is_at(shard, ball, v3(9, 0, 1)));
    CHECK_NEAR(probe_down(shard, 9, 0, ANY).z, 1.5, 0.005);
    host_destroy(shard.host);
}

TEST(it_costs_no_updates_pushes_others_enters_zones_and_leaves_with_its_carriers_velocity) {
    struct shard shard = shard_alone();
    struct host_entity *player = host_add_player(shard.host, v3(0, 0, 10));
    int ball = add_shown_ball(shard, v3(5, 5, 5)), target = add_drifter(shard, v3(1.5, 1.5, 10), v3_splat(0));
    add_zone(shard, v3(1.5, 2.5, 10), 0.5);
    CHECK(CALL(shard.script, "A3D_SetGravity", ball, 0.0));
    CHECK(CALL(shard.script, "A3D_AttachToPlayer", ball, player->id, v3(1.5, 0, 0), v3(0, 0, 30)));
    struct host_attachment attachment = object_of(shard, ball)->attachment;
    CHECK(attachment.attached && !attachment.to_vehicle && attachment.id == player->id);
    CHECK_VEC(attachment.offset, v3(1.5, 0, 0), 0);
    CHECK_VEC(attachment.angles, v3(0, 0, 30), 1e-4);

    host_rpcs(shard.host)->count = 0;
    walk(player, v3(0, 4, 0));
    CHECK(HOST_WAIT(player->position.y > 4 && count_events(shard, "A3D_OnEntered") == 2, PATIENCE));
    CHECK_INT(host_rpcs(shard.host)->count, 0);
    CHECK(velocity_of(shard, target).y > 3.5 && velocity_of(shard, target).y < 9.1);

    int object = object_of(shard, ball)->id;
    CHECK(CALL(shard.script, "A3D_Detach", ball) &&
          is_at(shard, ball, v3_add(player->position, v3(1.5, 0, 0))));
    CHECK(object_of(shard, ball)->id == object && !object_of(shard, ball)->attachment.attached);
    CHECK_VEC(object_of(shard, ball)->position, position_of(shard, ball), 1e-3);
    CHECK_INT(host_rpcs(shard.host)->count, 3);
    double from = position_of(shard, ball).y;
    walk(player, v3_splat(0));
    CHECK(HOST_WAIT(object_of(shard, ball)->position.y > from + 1, PATIENCE));
    CHECK_VEC(velocity_of(shard, ball), v3(0, 4, 0), 1e-3);
    CHECK_INT(count_events(shard, "A3D_OnDropped"), 0);
    host_destroy(shard.host);
}

TEST(a_character_is_not_stopped_by_what_its_npc_carries_and_drops_it_at_its_own_speed) {
    enum { ALL_OBSTACLES = 31 };
    struct shard shard = shard_alone();
    add_floor(shard);
    int walker = CALL(shard.script, "A3D_CreateCharacter", NO_MODEL, v3(0, 0, 0.9), 0.6, 1.8, ANY, ANY);
    int npc = host_add_npc(shard.host, v3(0, 0, 1))->id, crate = add_crate(shard, v3(9, 9, 0.5));
    CHECK(CALL(shard.script, "A3D_AttachNPC", walker, npc) &&
          CALL(shard.script, "A3D_SetMass", crate, 500.0));
    CHECK(CALL(shard.script, "A3D_SetCharacterCollisions", walker, ALL_OBSTACLES, 80.0));
    CHECK(CALL(shard.script, "A3D_AttachToPlayer", crate, npc, v3(0, 0.7, 0), NO_TURN));
    CHECK(CALL(shard.script, "A3D_SetCharacterInput", walker, 0.0, 1.0, false, false));
    CHECK(HOST_WAIT(position_of(shard, walker).y > 3, PATIENCE));
    // A late tick.
    host_pause(shard.host, true);
    host_run(0.3);
    host_pause(shard.host, false);
    CHECK(HOST_WAIT(position_of(shard, crate).y > 4.7, PATIENCE));
    CHECK(CALL(shard.script, "A3D_Detach", crate));
    CHECK_VEC(velocity_of(shard, crate), v3(0, 4.317, 0), 0.01);
    // Now it is an obstacle again.
    CHECK(HOST_WAIT(CALL(shard.script, "A3D_GetCharacterState", walker) & STATE_AGAINST_WALL, PATIENCE));
    host_destroy(shard.host);
}

TEST(a_light_body_stops_a_character_that_minds_heavy_ones_while_it_is_carried) {
    enum { HEAVY_OBSTACLES = 2 };
    struct shard shard = shard_alone();
    add_floor(shard);
    int crate = add_crate(shard, v3(9, 9, 0.5));
    int walker = CALL(shard.script, "A3D_CreateCharacter", NO_MODEL, v3(-2, 1, 0.9), 0.6, 1.8, ANY, ANY);
    CHECK(CALL(shard.script, "A3D_AttachToPlayer", crate, host_add_player(shard.host, v3(0, 0, 1))->id, AHEAD,
               NO_TURN));
    CHECK(CALL(shard.script, "A3D_SetCharacterCollisions", walker, HEAVY_OBSTACLES, 80.0));
    CHECK(CALL(shard.script, "A3D_SetCharacterInput", walker, 1.0, 0.0, false, false));
    simulate(shard, 0.8);
    CHECK_NEAR(position_of(shard, walker).x, -0.8, 0.04);
    host_destroy(shard.host);
}

TEST(a_zone_that_comes_to_a_carried_body_at_rest_notices_it) {
    struct shard shard = shard_alone();
    int ball = add_ball(shard, AHEAD);
    CHECK(CALL(shard.script, "A3D_AttachToPlayer", ball, host_add_player(shard.host, v3(9, 0, 1))->id, AHEAD,
               NO_TURN));
    simulate(shard, 0.1);
    add_zone(shard, v3(9, 1, 1), 0.2);
    CHECK(HOST_WAIT(count_events(shard, "A3D_OnEntered") == 1, PATIENCE));
    host_destroy(shard.host);
}

TEST(it_follows_a_player_into_a_vehicle_and_a_world_and_drops_when_the_carrier_goes) {
    struct shard shard = shard_alone();
    struct host_entity *player = host_add_player(shard.host, v3(0, 0, 10)),
                       *car = host_add_vehicle(shard.host, 411, v3(20, 0, 10));
    int ball = add_shown_ball(shard, AHEAD), cargo = add_ball(shard, v3(20, -1, 12));
    CHECK(CALL(shard.script, "A3D_SetWorld", ball, 0) &&
          CALL(shard.script, "A3D_AttachToPlayer", ball, player->id, AHEAD, NO_TURN));
    CHECK(CALL(shard.script, "A3D_FastenToVehicle", cargo, car->id) && is_at(shard, cargo, v3(20, -1, 12)));
    host_respawn_player(shard.host, player);
    CHECK(HOST_WAIT(object_of(shard, ball)->attachment.attached, PATIENCE));

    host_put_in_vehicle(player, car, true);
    car->angles.z = 90;
    player->world = car->world = 7;
    CHECK(HOST_WAIT(is_at(shard, ball, v3(19, 0, 10)) && is_at(shard, cargo, v3(21, 0, 12)), PATIENCE));
    CHECK(CALL(shard.script, "A3D_GetWorld", ball) == 7 && CALL(shard.script, "A3D_GetWorld", cargo) == ANY);

    int id = player->id;
    host_remove_entity(shard.host, player);
    CHECK_INT(host_add_player(shard.host, v3(90, 0, 10))->id, id);
    CHECK(HOST_WAIT(count_events(shard, "A3D_OnDropped") == 1, PATIENCE));
    CHECK(!is_attached(shard, ball) && is_attached(shard, cargo) &&
          !object_of(shard, ball)->attachment.attached);
    car->wrecked = true;
    CHECK(HOST_WAIT(count_events(shard, "A3D_OnDropped") == 2 && position_of(shard, cargo).z < 11, PATIENCE));
    CHECK_INT(host_find_event(shard.host, "A3D_OnDropped", 1)->args[0], cargo);
    host_destroy(shard.host);
}

TEST(a_streamer_object_is_attached_and_is_left_loose_however_it_parts_from_the_body) {
    struct shard shard = shard_start(shard_prepare((struct host_options){.streamer = true}));
    struct host_entity *car = host_add_vehicle(shard.host, 411, v3(0, 0, 10));
    int ball = add_ball(shard, v3(0, 0, 20)),
        id = host_create_dynamic_object(shard.host, BALL_MODEL, AHEAD, NO_TURN);
    const struct host_object *object = host_dynamic_object(shard.host, id);
    CHECK(CALL(shard.script, "A3D_AttachDynamicObject", ball, id) && HOST_WAIT(object->moving, PATIENCE));
    CHECK(CALL(shard.script, "A3D_AttachToVehicle", ball, car->id, v3(0, 0, 2), NO_TURN));
    CHECK(HOST_WAIT(object->attachment.attached, PATIENCE) && object->attachment.to_vehicle);
    host_rpcs(shard.host)->count = 0;
    walk(car, v3(0, 10, 0));
    CHECK(HOST_WAIT(car->position.y > 3, PATIENCE));
    CHECK_INT(host_rpcs(shard.host)->count, 0);
    walk(car, v3_splat(0));
    CHECK(CALL(shard.script, "A3D_Detach", ball) &&
          HOST_WAIT(object->moving && object->position.z < 11.8, PATIENCE));

    CHECK(CALL(shard.script, "A3D_AttachToVehicle", ball, car->id, v3(0, 0, 3), NO_TURN) &&
          HOST_WAIT(object->attachment.attached, PATIENCE));
    int heir = add_drifter(shard, v3(9, 9, 9), v3(1, 0, 0));
    CHECK(CALL(shard.script, "A3D_AttachDynamicObject", heir, id) && !object->attachment.attached);
    CHECK(HOST_WAIT(object->position.x > 9.1, PATIENCE));
    CHECK(CALL(shard.script, "A3D_AttachDynamicObject", ball, id) &&
          HOST_WAIT(object->attachment.attached, PATIENCE));
    CHECK(CALL(shard.script, "A3D_DestroyObject", ball) && !object->attachment.attached);
    CHECK_VEC(object->position, v3_add(car->position, v3(0, 0, 3)), 1e-3);
    host_destroy(shard.host);
}

static const struct host_object *player_object_of(struct shard shard, int id,
                                                  const struct host_entity *player) {
    return host_player_object(shard.host, player->id,
                              CALL(shard.script, "A3D_GetPlayerObjectID", id, player->id));
}

static bool has_it_attached(struct shard shard, int id, const struct host_entity *player, bool attached) {
    const struct host_object *object = player_object_of(shard, id, player);
    return object && object->attachment.attached == attached;
}

TEST(each_nearby_player_has_it_attached_and_later_ones_too) {
    struct shard shard = shard_alone();
    struct host_entity *early = host_add_player(shard.host, v3(5, 0, 10)),
                       *car = host_add_vehicle(shard.host, 411, v3(0, 0, 10));
    int ball = add_shown_ball(shard, v3(0, 0, 20));
    CHECK(CALL(shard.script, "A3D_SetShowMode", ball, SHOW_NEARBY));
    CHECK(HOST_WAIT(player_object_of(shard, ball, early) && player_object_of(shard, ball, early)->moving,
                    PATIENCE));
    CHECK(CALL(shard.script, "A3D_AttachToVehicle", ball, car->id, v3(0, 0, 2), NO_TURN));
    struct host_entity *late = host_add_player(shard.host, v3(-5, 0, 10));
    CHECK(HOST_WAIT(has_it_attached(shard, ball, early, true) && has_it_attached(shard, ball, late, true),
                    PATIENCE));
    CHECK(!player_object_of(shard, ball, early)->moving &&
          player_object_of(shard, ball, late)->attachment.to_vehicle);

    host_rpcs(shard.host)->count = 0;
    walk(car, v3(0, 10, 0));
    CHECK(HOST_WAIT(car->position.y > 5, PATIENCE));
    CHECK_INT(host_rpcs(shard.host)->count, 0);
    walk(car, v3_splat(0));
    CHECK(CALL(shard.script, "A3D_Detach", ball) && CALL(shard.script, "A3D_SetFrozen", ball, true));
    CHECK(HOST_WAIT(has_it_attached(shard, ball, early, false) && has_it_attached(shard, ball, late, false),
                    PATIENCE));
    CHECK_VEC(player_object_of(shard, ball, late)->position, v3_add(car->position, v3(0, 0, 2)), 0.01);
    CHECK_INT(count_events(shard, "A3D_OnStreamIn"), 2);
    host_destroy(shard.host);
}

TEST(another_shards_player_carries_it_through_a_restart_until_that_shard_leaves) {
    struct pair pair = start_pair(NULL);
    struct shard east = pair.east, west = pair.west;
    struct host_entity *player = host_add_player(west.host, v3(0, 0, 10)),
                       *rival = host_add_player(east.host, v3(30, 0, 10));
    int ball = add_shown_ball(east, v3(0, 0, 5)), seen = share(east, ball, west);
    CHECK(CALL(east.script, "A3D_AttachToPlayer", ball, rival->id, AHEAD, NO_TURN) &&
          HOST_WAIT(is_attached(west, seen), PATIENCE));
    CHECK(CALL(west.script, "A3D_AttachToPlayer", seen, player->id, AHEAD, NO_TURN));
    CHECK(HOST_WAIT(count_events(east, "A3D_OnDropped") == 1 && !object_of(east, ball)->attachment.attached,
                    PATIENCE));
    int type = 0, id = 0;
    CHECK(CALL(east.script, "A3D_GetCarrier", ball, &type, &id) && id >= 65536);

    for (int round = 1; round <= 2; round++) {
        walk(player, v3(5, 0, 0));
        CHECK(HOST_WAIT(player->position.x > 2 * round, PATIENCE));
        walk(player, v3_splat(0));
        vec3 place = v3_add(player->position, AHEAD);
        CHECK(
            HOST_WAIT(is_at(east, ball, place) && v3_distance(object_of(east, ball)->position, place) < 0.005,
                      PATIENCE));
        CHECK(object_of(west, seen)->attachment.attached);
        if (round == 1) {
            lose_daemon(pair);
            regain_daemon(pair);
        }
    }
    CHECK(count_events(west, "A3D_OnDropped") == 0 && count_events(east, "A3D_OnStopped") == 0);
    host_stop(west.host);
    CHECK(HOST_WAIT(!is_attached(east, ball) && position_of(east, ball).z < 9, PATIENCE));
    stop_pair(pair);
}

TEST(a_body_that_was_let_go_while_the_daemon_was_away_is_free) {
    struct pair pair = start_pair(NULL);
    int ball = add_ball(pair.east, AHEAD), seen = share(pair.east, ball, pair.west);
    CHECK(CALL(pair.west.script, "A3D_AttachToPlayer", seen,
               host_add_player(pair.west.host, v3(0, 0, 10))->id, AHEAD, NO_TURN));
    CHECK(HOST_WAIT(is_at(pair.east, ball, v3(0, 1, 10)), PATIENCE));
    lose_daemon(pair);
    CHECK(CALL(pair.west.script, "A3D_Detach", seen));
    regain_daemon(pair);
    CHECK(HOST_WAIT(!is_attached(pair.east, ball) && position_of(pair.east, ball).z < 9, PATIENCE));
    stop_pair(pair);
}

TEST(a_body_falls_if_its_carriers_shard_does_not_outlast_the_daemon) {
    struct pair pair = start_pair("{\"rebuild_wait\": 0.2}");
    int ball = add_ball(pair.east, AHEAD), seen = share(pair.east, ball, pair.west);
    CHECK(CALL(pair.west.script, "A3D_AttachToPlayer", seen,
               host_add_player(pair.west.host, v3(0, 0, 10))->id, AHEAD, NO_TURN));
    CHECK(HOST_WAIT(is_at(pair.east, ball, v3(0, 1, 10)), PATIENCE));
    lose_daemon(pair);
    host_stop(pair.west.host);
    host_daemon_start(pair.daemon);
    CHECK(HOST_WAIT(!is_attached(pair.east, ball) && position_of(pair.east, ball).z < 9, PATIENCE));
    stop_pair(pair);
}

enum { BODIES = 4 };

// Gives whether the two agree on who carries the body, and its carrier's server alone has it attached, where
// the other sees it.
static bool carriers_agree(const struct shard shards[2], const int ids[2],
                           struct host_entity *const players[2]) {
    int type, carriers[2] = {NO_ID, NO_ID};
    for (int i = 0; i < 2; i++) {
        CALL(shards[i].script, "A3D_GetCarrier", ids[i], &type, &carriers[i]);
        bool carries = carriers[i] == players[i]->id;
        if (object_of(shards[i], ids[i])->attachment.attached != carries ||
            (carries && !is_at(shards[1 - i], ids[1 - i], v3_add(players[i]->position, AHEAD))))
            return false;
    }
    return (carriers[0] == NO_ID) == (carriers[1] == NO_ID) &&
           (carriers[0] == NO_ID || (carriers[0] == players[0]->id) != (carriers[1] == players[1]->id));
}

TEST(two_shards_that_fight_over_joined_bodies_come_to_agree) {
    struct pair pair = start_pair(NULL);
    const struct shard shards[2] = {pair.east, pair.west};
    struct host_entity *const players[2] = {host_add_player(pair.east.host, v3(0, 0, 1)),
                                            host_add_player(pair.west.host, v3(0, 5, 1))};
    struct random random = {3};
    int ids[BODIES][2];
    add_floor(pair.east);
    for (int i = 0; i < BODIES; i++) {
        ids[i][i % 2] = add_shown_ball(shards[i % 2], v3(i, 2, 0.3));
        ids[i][1 - i % 2] = share(shards[i % 2], ids[i][i % 2], shards[1 - i % 2]);
    }
    CHECK(CALL(pair.east.script, "A3D_CreateWeld", ids[0][0], ids[1][0]) > 0);
    for (int round = 0; round < 9; round++) {
        // One runs while the other stands, so a late pose of the runner's would stay uncorrected.
        walk(players[round % 2], v3(round % 4 < 2 ? 5 : -5, 0, 0));
        for (int turn = 0; turn < 24; turn++) {
            int which = (int)random_below(&random, 2), id = ids[random_below(&random, BODIES)][which];
            uint32_t choice = random_below(&random, 8);
            if (choice < 5)
                CHECK(
                    CALL(shards[which].script, "A3D_AttachToPlayer", id, players[which]->id, AHEAD, NO_TURN));
            else
                CALL(shards[which].script, choice == 5 ? "A3D_SetFrozen" : "A3D_Detach", id, true);
            host_tick_all();
            if (turn == 20 && round % 3 == 1)
                host_cut_connections(shards[which].host);
            if (turn == 15 && round % 3 == 2)
                host_daemon_kill(pair.daemon);
        }
        walk(players[round % 2], v3_splat(0));
        if (round % 3 == 2)
            host_daemon_start(pair.daemon);
        CHECK(HOST_WAIT(is_connected(pair.east) && is_connected(pair.west), PATIENCE));
        simulate(pair.east, 0.05);
        for (int i = 0; i < BODIES; i++) {
            check_context("round %d, body %d", round, i);
            CHECK(HOST_WAIT(carriers_agree(shards, ids[i], players), 10));
        }
    }
    stop_pair(pair);
}
