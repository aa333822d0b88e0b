// What the natives do within the call, and what they tell the daemon.
#include "common/rotation.h"
#include "tests/component/mock.h"
#include "tests/support/check.h"
#include "world/command.h"

static const vec3 upright = {0, 0, 0};

TEST(every_kind_shares_one_series_of_ids_and_the_last_freed_comes_first) {
    struct mock *mock = mock_start(NULL);
    struct shard shard = mock->shard;
    CHECK_INT(add_ball(shard, v3(0, 0, 5)), 0);
    CHECK_INT(add_floor(shard), 1);
    CHECK_INT(add_zone(shard, v3(0, 0, 0), 2), 2);
    CHECK_INT(CALL(shard.script, "A3D_CreateCharacter", NO_MODEL, v3(0, 0, 1), 0.6, 1.8, ANY, ANY), 3);
    CHECK(CALL(shard.script, "A3D_SetExtra", 0, 3, 77));
    CHECK(CALL(shard.script, "A3D_SetWorld", 0, 9));

    CHECK(CALL(shard.script, "A3D_DestroyObject", 2));
    CHECK(CALL(shard.script, "A3D_DestroyObject", 0));
    CHECK(!CALL(shard.script, "A3D_DestroyObject", 0));
    CHECK(!is_valid(shard, 0) && is_valid(shard, 1) && !is_valid(shard, NO_ID) &&
          !is_valid(shard, INT32_MAX));
    CHECK_INT(add_crate(shard, v3(0, 0, 5)), 0);
    CHECK_INT(add_crate(shard, v3(0, 0, 5)), 2);
    CHECK_INT(add_crate(shard, v3(0, 0, 5)), 4);
    CHECK_INT(CALL(shard.script, "A3D_GetExtra", 0, 3), 0);
    CHECK_INT(CALL(shard.script, "A3D_GetWorld", 0), ANY);
    mock_stop(mock);
}

TEST(creators_send_their_shapes_and_the_table_of_defaults) {
    struct mock *mock = mock_start(NULL);
    struct host_script *script = mock->shard.script;
    struct body ball =
        mock_created(mock, BODY_MOVING, CALL(script, "A3D_CreateSphere", -7, 0.25, v3(1, 2, 3), 0.0, 4, 5));
    CHECK_INT(ball.shape.kind, SHAPE_SPHERE);
    CHECK_VEC(ball.shape.size, v3_splat(0.5), 0);
    CHECK_VEC(ball.position, v3(1, 2, 3), 0);
    CHECK(ball.model == -1 && ball.mass == 1 && ball.world == 4 && ball.interior == 5 && ball.awake &&
          ball.gamemode);
    CHECK(ball.friction == 0.5 && ball.bounce == 0.3 && ball.linear_damping == 0.1 &&
          ball.angular_damping == 0.3);
    CHECK(ball.gravity == 9.81 && ball.collisions == 95 && ball.collision_speed == 1 &&
          ball.sync_error == 0.1);

    struct body box = mock_created(
        mock, BODY_MOVING,
        CALL(script, "A3D_CreateBox", 1220, v3(1, 2, 3), v3(4, 5, 6), v3(0, 0, 90), 8.0, ANY, ANY));
    CHECK(box.shape.kind == SHAPE_BOX && box.model == 1220 && box.mass == 8);
    CHECK_VEC(box.shape.size, v3(1, 2, 3), 0);
    CHECK_VEC(quat_rotate(box.rotation, v3(1, 0, 0)), v3(0, 1, 0), 1e-9);

    const char *const round_natives[] = {"A3D_CreateCylinder", "A3D_CreateCapsule"};
    for (int i = 0; i < 2; i++) {
        struct body body =
            mock_created(mock, BODY_MOVING,
                         CALL(script, round_natives[i], NO_MODEL, 0.5, 3.0, v3(4, 5, 6), upright, 2.0, 1, 2));
        CHECK_INT(body.shape.kind, i == 0 ? SHAPE_CYLINDER : SHAPE_CAPSULE);
        CHECK_VEC(body.shape.size, v3(1, 1, 3), 0);
        CHECK(body.mass == 2 && body.world == 1 && body.interior == 2);
    }

    struct body pillar = mock_created(
        mock, BODY_STATIC, CALL(script, "A3D_CreateStaticCylinder", 2.0, 9.0, v3(1, 1, 1), upright, 6, 7));
    CHECK(pillar.shape.kind == SHAPE_CYLINDER && pillar.friction == 0.5 && pillar.bounce == 1 &&
          !pillar.awake);
    CHECK(pillar.world == 6 && pillar.interior == 7);
    CHECK_VEC(pillar.shape.size, v3(4, 4, 9), 0);
    struct body zone =
        mock_created(mock, BODY_ZONE, CALL(script, "A3D_CreateZoneSphere", 3.0, v3(1, 1, 1), 8, 9));
    CHECK(zone.shape.kind == SHAPE_SPHERE && zone.shape.size.x == 6 && zone.world == 8 && zone.interior == 9);
    CHECK_INT(host_count_objects(mock->shard.host), 1);
    mock_stop(mock);
}

TEST(calls_with_the_older_shorter_signatures_work) {
    struct mock *mock = mock_start(NULL);
    struct host_script *script = mock->shard.script;
    vec3 size = v3_splat(1), place = v3(1, 2, 3);
    int ids[] = {
        CALL(script, "A3D_CreateSphere", NO_MODEL, 0.5, place, 1.0, 7),
        CALL(script, "A3D_CreateBox", NO_MODEL, size, place, upright, 1.0, 7),
        CALL(script, "A3D_CreateStaticBox", size, place, upright, 7),
        CALL(script, "A3D_CreateStaticCylinder", 1.0, 1.0, place, upright, 7),
        CALL(script, "A3D_CreateZone", size, place, upright, 7),
        CALL(script, "A3D_CreateZoneSphere", 1.0, place, 7),
    };
    for (size_t i = 0; i < COUNT_OF(ids); i++) {
        check_context("creator %zu", i);
        CHECK_VEC(position_of(mock->shard, ids[i]), place, 0);
        CHECK_INT(CALL(script, "A3D_GetWorld", ids[i]), 7);
        CHECK_INT(CALL(script, "A3D_GetInterior", ids[i]), ANY);
    }
    CHECK_INT(CALL(script, "A3D_CreateSphere", NO_MODEL, 0.5, place), NO_ID);
    CHECK(!CALL(script, "A3D_SetPosition", ids[0], 1.0));
    CHECK_INT(CALL(script, "A3D_GetWorld"), -1);
    mock_stop(mock);
}

TEST(creators_refuse_each_bad_number) {
    static const struct {
        const char *name;
        int count, first_float, floats, sizes;
    } creators[] = {
        {"A3D_CreateSphere", 8, 1, 5, 1},     {"A3D_CreateBox", 13, 1, 10, 3},
        {"A3D_CreateCylinder", 12, 1, 9, 2},  {"A3D_CreateCapsule", 12, 1, 9, 2},
        {"A3D_CreateStaticBox", 11, 0, 9, 3}, {"A3D_CreateStaticCylinder", 10, 0, 8, 2},
        {"A3D_CreateZone", 11, 0, 9, 3},      {"A3D_CreateZoneSphere", 6, 0, 4, 1},
        {"A3D_CreateCharacter", 8, 1, 5, 0},
    };
    const float bad[] = {NAN, INFINITY, -INFINITY, 0, -1, 1e9f};
    struct mock *mock = mock_start(NULL);
    void *amx = host_enter(mock->shard.script);
    for (size_t c = 0; c < COUNT_OF(creators); c++) {
        host_native native = host_find_native(mock->shard.host, creators[c].name);
        int32_t params[16] = {4 * creators[c].count, NO_MODEL};
        int32_t *floats = params + 1 + creators[c].first_float;
        for (int i = 0; i < creators[c].floats; i++)
            floats[i] = host_cell(i == 0 ? 0.5f : 2);
        for (int i = 0; i < creators[c].floats; i++) {
            bool is_size = i < creators[c].sizes || (creators[c].sizes == 0 && i >= 3);
            for (size_t b = 0; b < (is_size ? COUNT_OF(bad) : 3); b++) {
                check_context("%s, float %d is %g", creators[c].name, i, bad[b]);
                int32_t good = floats[i];
                floats[i] = host_cell(bad[b]);
                CHECK_INT(native(amx, params), NO_ID);
                floats[i] = good;
            }
        }
        CHECK_INT(native(amx, params), c);
    }
    CHECK_INT(CALL(mock->shard.script, "A3D_CreateZoneSphere", 1.0, v3(0, 100001, 0), ANY, ANY), NO_ID);
    mock_catch_up(mock);
    CHECK_INT(mock->commands.count, COUNT_OF(creators));
    mock_stop(mock);
}

TEST(setters_refuse_bad_numbers_ids_and_kinds_and_send_nothing) {
    static const struct {
        const char *name;
        int floats;
        bool for_statics, takes_negative;
    } setters[] = {
        {"A3D_SetPosition", 3, true, true},
        {"A3D_SetRotation", 3, true, true},
        {"A3D_SetVelocity", 3, false, true},
        {"A3D_SetSpin", 3, false, true},
        {"A3D_ApplyImpulse", 3, false, true},
        {"A3D_ApplyImpulseAt", 6, false, true},
        {"A3D_SetAcceleration", 3, false, true},
        {"A3D_SetGravity", 1, false, true},
        {"A3D_SetRollingFriction", 1},
        {"A3D_SetCollisionSpeed", 1},
        {"A3D_SetFriction", 1, true, true},
        {"A3D_SetBounce", 1, true, true},
        {"A3D_SetDamping", 2, false, true},
        {"A3D_SetBuoyancy", 2},
        {"A3D_SetSyncError", 1},
        {"A3D_SetMass", 1},
    };
    struct mock *mock = mock_start(NULL);
    int ball = add_ball(mock->shard, v3(0, 0, 5)), floor = add_floor(mock->shard);
    mock_catch_up(mock);
    for (size_t s = 0; s < COUNT_OF(setters); s++) {
        check_context("%s", setters[s].name);
        host_native native = host_find_native(mock->shard.host, setters[s].name);
        void *amx = host_enter(mock->shard.script);
        int32_t one = host_cell(1),
                params[] = {4 + 4 * setters[s].floats, ball, one, one, one, one, one, one};
        mock->commands.count = 0;
        for (int i = 0; i < setters[s].floats; i++) {
            const float bad[] = {NAN, INFINITY, setters[s].takes_negative ? -INFINITY : -1};
            for (size_t b = 0; b < COUNT_OF(bad); b++) {
                params[2 + i] = host_cell(bad[b]);
                CHECK(!native(amx, params));
            }
            params[2 + i] = one;
        }
        params[1] = 2;
        CHECK(!native(amx, params));
        mock_catch_up(mock);
        CHECK_INT(mock->commands.count, 0);

        params[1] = floor;
        CHECK_INT(native(host_enter(mock->shard.script), params), setters[s].for_statics);
        params[1] = ball;
        CHECK(native(amx, params));
        mock_catch_up(mock);
        CHECK(mock->commands.count > 0);
    }
    CHECK(!CALL(mock->shard.script, "A3D_SetSyncError", ball, 0.0));
    CHECK(!CALL(mock->shard.script, "A3D_SetMass", ball, 0.0));
    mock_stop(mock);
}

TEST(each_setter_writes_its_own_field) {
    struct mock *mock = mock_start(NULL);
    struct host_script *script = mock->shard.script;
    int ball = add_ball(mock->shard, v3(0, 0, 5));
    CHECK(CALL(script, "A3D_SetAcceleration", ball, v3(1, 2, 3)) &&
          CALL(script, "A3D_SetGravity", ball, -4.0));
    CHECK(CALL(script, "A3D_SetRollingFriction", ball, 5.0) && CALL(script, "A3D_SetPlanar", ball, 7));
    CHECK(CALL(script, "A3D_SetCollisionSpeed", ball, 6.0) && CALL(script, "A3D_SetFriction", ball, 7.0));
    CHECK(CALL(script, "A3D_SetBounce", ball, 8.0) && CALL(script, "A3D_SetDamping", ball, 9.0, 10.0));
    CHECK(CALL(script, "A3D_SetBuoyancy", ball, 11.0, 12.0) && CALL(script, "A3D_SetSyncError", ball, 13.0));
    CHECK(CALL(script, "A3D_SetWorld", ball, INT32_MAX) && CALL(script, "A3D_SetInterior", ball, INT32_MIN));
    CHECK(CALL(script, "A3D_SetMass", ball, 14.0) && CALL(script, "A3D_SetCollisions", ball, -2));
    struct body body = mock_created(mock, BODY_MOVING, ball);
    CHECK_VEC(body.acceleration, v3(1, 2, 3), 0);
    CHECK(body.gravity == -4 && body.rolling_friction == 5 && body.planar && body.collision_speed == 6);
    CHECK(body.friction == 7 && body.bounce == 8 && body.linear_damping == 9 && body.angular_damping == 10);
    CHECK(body.buoyancy == 11 && body.drag == 12 && body.sync_error == 13 && body.mass == 14);
    CHECK_INT(CALL(script, "A3D_GetWorld", ball), INT32_MAX);
    CHECK_INT(CALL(script, "A3D_GetInterior", ball), INT32_MIN);
    CHECK_INT(CALL(script, "A3D_GetCollisions", ball), 94);
    mock_stop(mock);
}

TEST(getters_see_each_write_at_once) {
    struct mock *mock = mock_start(NULL);
    struct shard shard = mock->shard;
    int ball = add_ball(shard, v3(0, 0, 5));
    vec3 value = {0};
    CHECK(is_moving(shard, ball));
    CHECK(CALL(shard.script, "A3D_SetVelocity", ball, v3(3, 0, 4)));
    CHECK(CALL(shard.script, "A3D_SetPosition", ball, v3(7, 8, 9)));
    CHECK_VEC(position_of(shard, ball), v3(7, 8, 9), 0);
    CHECK_NEAR(CALL_FLOAT(shard.script, "A3D_GetSpeed", ball), 5, 1e-6);
    CHECK_NEAR(CALL_FLOAT(shard.script, "A3D_GetMoveAngle", ball), 270, 1e-4);
    CHECK(CALL(shard.script, "A3D_SetMass", ball, 4.0) &&
          CALL(shard.script, "A3D_ApplyImpulse", ball, v3(-24, 0, 0)));
    CHECK_NEAR(CALL_FLOAT(shard.script, "A3D_GetMass", ball), 4, 0);
    CHECK_VEC(velocity_of(shard, ball), v3(-3, 0, 4), 1e-6);
    CHECK_NEAR(CALL_FLOAT(shard.script, "A3D_GetMoveAngle", ball), 90, 1e-4);

    // A solid ball of 4 kg and 0.5 m has a moment of inertia of 0.4, so 0.5 kg m2/s turns it at 1.25 rad/s.
    CHECK(CALL(shard.script, "A3D_ApplyImpulseAt", ball, v3(0, 1, 0), v3(7.5, 8, 9)));
    CHECK(CALL(shard.script, "A3D_GetSpin", ball, &value));
    CHECK_VEC(value, v3(0, 0, 1.25 / RADIANS_PER_DEGREE), 1e-3);

    CHECK(CALL(shard.script, "A3D_SetVelocity", ball, v3(0, 9000, 0)));
    CHECK_VEC(velocity_of(shard, ball), v3(0, 500, 0), 1e-3);
    CHECK(CALL(shard.script, "A3D_SetSpin", ball, v3(1e6, 0, 0)) &&
          CALL(shard.script, "A3D_GetSpin", ball, &value));
    CHECK_NEAR(value.x * RADIANS_PER_DEGREE, RIM_SPEED_LIMIT / 0.5, 0.2); // That is its radius.
    CHECK(CALL(shard.script, "A3D_SetRotation", ball, v3(-10, 380, 30)));
    CHECK(CALL(shard.script, "A3D_GetRotation", ball, &value));
    CHECK_VEC(value, v3(350, 20, 30), 1e-3);
    mock_stop(mock);
}

TEST(failed_getters_leave_their_outputs) {
    struct mock *mock = mock_start(NULL);
    struct host_script *script = mock->shard.script;
    int floor = add_floor(mock->shard);
    vec3 value = v3(1, 2, 3);
    CHECK(!CALL(script, "A3D_GetPosition", 5, &value) && !CALL(script, "A3D_GetRotation", NO_ID, &value));
    CHECK(!CALL(script, "A3D_GetVelocity", floor, &value) && !CALL(script, "A3D_GetSpin", floor, &value));
    CHECK(!CALL(script, "A3D_GetPosition", floor, &value.x, &value.y, 0x7ffffff0));
    CHECK_VEC(value, v3(1, 2, 3), 0);
    CHECK(CALL(script, "A3D_GetSpeed", floor) == 0 && CALL(script, "A3D_GetCollisions", floor) == 0);

    int32_t address, *name = host_script_data(script, 4, &address);
    CHECK(!CALL(script, "A3D_GetShardName", address, 1 << 28) &&
          !CALL(script, "A3D_GetShardName", address, 0));
    CHECK_INT(name[0], 0);
    mock_stop(mock);
}

TEST(extras_have_eight_slots_and_any_keys) {
    enum { KEY = 0x40000000 | 12345 };
    struct mock *mock = mock_start(NULL);
    struct host_script *script = mock->shard.script;
    int zone = add_zone(mock->shard, v3(0, 0, 0), 1);
    for (int slot = 0; slot < 8; slot++)
        CHECK(CALL(script, "A3D_HasExtra", zone, slot) &&
              CALL(script, "A3D_SetExtra", zone, slot, -slot - 1));
    CHECK_INT(CALL(script, "A3D_GetExtra", zone, 7), -8);
    CHECK(CALL(script, "A3D_RemoveExtra", zone, 7) && CALL(script, "A3D_RemoveExtra", zone, 7));
    CHECK(CALL(script, "A3D_GetExtra", zone, 7) == 0 && CALL(script, "A3D_HasExtra", zone, 7));

    const int bad_slots[] = {8, -1, 0x3fffffff, INT32_MIN | KEY};
    for (size_t i = 0; i < COUNT_OF(bad_slots); i++)
        CHECK(!CALL(script, "A3D_SetExtra", zone, bad_slots[i], 1) &&
              !CALL(script, "A3D_HasExtra", zone, bad_slots[i]));
    CHECK(!CALL(script, "A3D_HasExtra", zone, KEY) && !CALL(script, "A3D_RemoveExtra", zone, KEY));
    CHECK(CALL(script, "A3D_SetExtra", zone, KEY, 0) && CALL(script, "A3D_HasExtra", zone, KEY));
    CHECK(CALL(script, "A3D_RemoveExtra", zone, KEY) && !CALL(script, "A3D_HasExtra", zone, KEY));
    CHECK(!CALL(script, "A3D_HasExtra", zone + 1, 0) && !CALL(script, "A3D_SetExtra", zone + 1, 0, 1));

    int kept = 7;
    while (CALL(script, "A3D_SetExtra", zone, KEY + kept, kept))
        kept++;
    CHECK_INT(kept, BODY_EXTRAS_LIMIT);
    CHECK_INT(CALL(script, "A3D_GetExtra", zone, KEY + 1000), 1000);
    mock_stop(mock);
}

static void allow_three_bodies(struct mock *mock) {
    mock->welcome.bodies_limit = 3;
}

TEST(a_full_world_refuses_and_players_count) {
    struct mock *mock = mock_start(allow_three_bodies);
    host_add_player(mock->shard.host, v3(0, 0, 1));
    CHECK(HOST_WAIT(mock_count(mock, COMMAND_CREATE) == 1, PATIENCE));
    add_floor(mock->shard);
    int ball = add_ball(mock->shard, v3(0, 0, 5));
    CHECK_INT(CALL(mock->shard.script, "A3D_CreateSphere", BALL_MODEL, 1.0, v3(0, 0, 0), 1.0, ANY, ANY),
              NO_ID);
    CHECK_INT(host_count_objects(mock->shard.host), 0);
    CHECK(CALL(mock->shard.script, "A3D_DestroyObject", ball));
    CHECK_INT(add_ball(mock->shard, v3(0, 0, 5)), ball);
    mock_stop(mock);
}

TEST(a_script_takes_its_bodies_with_it_and_others_may_use_them_until_then) {
    struct mock *mock = mock_start(NULL);
    struct shard filter = {mock->shard.host, host_load_filterscript(mock->shard.host)};
    int kept = add_floor(mock->shard), zone = add_zone(filter, v3(0, 0, 0), 1);
    int ball = CALL(filter.script, "A3D_CreateSphere", BALL_MODEL, 1.0, v3(0, 0, 0), 1.0, ANY, ANY);
    CHECK(!mock_created(mock, BODY_MOVING, ball).gamemode);
    CHECK(CALL(mock->shard.script, "A3D_SetPosition", ball, v3(1, 1, 1)));
    CHECK_VEC(position_of(filter, ball), v3(1, 1, 1), 0);

    host_unload_script(filter.script);
    CHECK(is_valid(mock->shard, kept) && !is_valid(mock->shard, zone) && !is_valid(mock->shard, ball));
    CHECK_INT(host_count_objects(mock->shard.host), 0);
    mock_catch_up(mock);
    CHECK_INT(mock_count(mock, COMMAND_DESTROY), 2);
    mock_stop(mock);
}

TEST(a_travel_gives_its_duration_and_keeps_axes) {
    struct mock *mock = mock_start(NULL);
    struct shard shard = mock->shard;
    const vec3 keep = v3_splat(-1000);
    int ball = add_ball(shard, v3(0, 0, 5));
    int door = CALL(shard.script, "A3D_CreateStaticBox", v3_splat(1), v3(0, 0, 0), v3(10, 20, 30), ANY, ANY);
    CHECK_INT(CALL(shard.script, "A3D_MoveObject", ball, v3(3, 4, 0), 1.0, keep), 0);
    CHECK_INT(CALL(shard.script, "A3D_MoveObject", door, v3(3, 4, 0), 0.0, keep), 0);
    CHECK_INT(CALL(shard.script, "A3D_MoveObject", door, v3(3, 4, 0), 1.0, v3(NAN, 0, 0)), 0);
    CHECK(!is_moving(shard, door) && !CALL(shard.script, "A3D_StopObject", door));
    CHECK(!CALL(shard.script, "A3D_StopObject", ball) && is_moving(shard, ball));

    CHECK_INT(CALL(shard.script, "A3D_MoveObject", door, v3(3, 4, 0), 3.0, v3(-1000, -1000, 90)), 1667);
    CHECK(is_moving(shard, door));
    CHECK_VEC(quat_to_euler(mock_created(mock, BODY_STATIC, door).travel_rotation), v3(10, 20, 90), 1e-4);
    CHECK(CALL(shard.script, "A3D_StopObject", door) && !is_moving(shard, door));
    CHECK_INT(CALL(shard.script, "A3D_MoveObject", door, v3(0, 0, 0.0005), 0.0001, keep), 0);
    CHECK_VEC(position_of(shard, door), v3(0, 0, 0.0005), 1e-9);
    CHECK(CALL(shard.script, "A3D_SetPosition", door, v3(1, 1, 1)) && !is_moving(shard, door));
    mock_stop(mock);
}

TEST(character_natives_suit_only_their_kinds) {
    struct mock *mock = mock_start(NULL);
    struct host_script *script = mock->shard.script;
    int ball = add_ball(mock->shard, v3(0, 0, 5)), zone = add_zone(mock->shard, v3(0, 0, 0), 1);
    int walker = CALL(script, "A3D_CreateCharacter", NO_MODEL, v3(0, 0, 1), 0.5, 2.0, ANY, ANY);
    CHECK_VEC(mock_created(mock, BODY_CHARACTER, walker).shape.size, v3(0.5, 0.5, 2), 0);
    mock->commands.count = 0;
    CHECK(!CALL(script, "A3D_SetCharacterInput", ball, 0.0, 0.0, false, false));
    CHECK(!CALL(script, "A3D_SetCharacterInput", walker, NAN, 0.0, true, true));
    CHECK(!CALL(script, "A3D_KnockBack", ball, 1.0, 0.0) &&
          !CALL(script, "A3D_KnockBack", walker, INFINITY, 0.0));
    CHECK(!CALL(script, "A3D_SetCharacterRules", ball, 1) &&
          !CALL(script, "A3D_SetCharacterRules", walker, 2));
    CHECK(!CALL(script, "A3D_SetZoneMedium", walker, 1) && !CALL(script, "A3D_SetZoneMedium", zone, 4));
    // Repeating the held input is no write, or it would keep a standing character awake.
    CHECK(CALL(script, "A3D_SetCharacterInput", walker, 0.0, 0.0, false, false));
    mock_catch_up(mock);
    CHECK_INT(mock->commands.count, 0);

    // 0.4 m a tick, up and sideways.
    CHECK(CALL(script, "A3D_KnockBack", walker, 0.0, 2.0));
    CHECK_VEC(velocity_of(mock->shard, walker), v3(0, 8, 8), 1e-5);
    mock_stop(mock);
}

TEST(stats_count_what_is_awake) {
    struct mock *mock = mock_start(NULL);
    struct shard shard = mock->shard;
    int ball = add_ball(shard, v3(0, 0, 5)), floor = add_floor(shard), active = 0, updates = -1;
    double milliseconds = 0;
    add_zone(shard, v3(0, 0, 0), 1);
    host_add_player(shard.host, v3(9, 9, 1))->velocity = v3(1, 0, 0);
    struct body asleep = mock_created(mock, BODY_MOVING, ball);
    CHECK(CALL(shard.script, "A3D_GetStats", &active, &updates, &milliseconds));
    CHECK(active == 2 && updates == 0);

    asleep.awake = false;
    mock_send_motion(mock, body_motion(&asleep), mock->last_batch);
    mock_send(mock, &(struct frame){.applied = mock->last_batch, .busy = 70});
    CHECK(CALL(shard.script, "A3D_GetStats", &active, &updates, &milliseconds));
    CHECK(active == 1 && milliseconds >= 70000);
    CHECK(CALL(shard.script, "A3D_MoveObject", floor, v3(0, 0, 9), 1.0, upright) > 0);
    CHECK(CALL(shard.script, "A3D_GetStats", &active, &updates, &milliseconds));
    CHECK_INT(active, 2);
    mock_stop(mock);
}
