// A3D_OnObjectShot and A3D_ApplyShot.
#include "tests/shots/range.h"

enum { DESERT_EAGLE = 24, BAT = 5, BEACH_BALL = 1598 };

static int add_target(struct shard shard, vec3 position) {
    int id =
        CALL(shard.script, "A3D_CreateBox", BEACH_BALL, v3_splat(1), position, v3_splat(0), 3.0, ANY, ANY);
    CHECK(CALL(shard.script, "A3D_SetGravity", id, 0.0));
    return id;
}

static vec3 vector_in(const struct host_event *event, int index) {
    return v3(host_float(event->args[index]), host_float(event->args[index + 1]),
              host_float(event->args[index + 2]));
}

// NULL if the shot raises no callback.
static const struct host_event *shoot(struct shard shard, struct host_entity *player, int object,
                                      vec3 point) {
    host_events(shard.host)->count = 0;
    player->shot_origin = v3_add(point, v3(-6, 0, 8));
    player->shot_point = point;
    host_shoot_object(shard.host, player, object);
    host_tick(shard.host);
    CHECK(count_events(shard, "A3D_OnObjectShot") <= 1);
    return host_find_event(shard.host, "A3D_OnObjectShot", 0);
}

TEST(a_bullet_names_the_body_of_a_global_a_nearby_or_a_streamer_object) {
    struct shard shard = shard_start(shard_prepare((struct host_options){.streamer = true}));
    host_load_filterscript(shard.host);
    host_add_player(shard.host, v3(0, 50, 0));
    struct host_entity *player = host_add_player(shard.host, v3(0, 5, 0));
    int bodies[3], objects[3];
    for (int i = 0; i < 3; i++)
        bodies[i] = add_target(shard, v3(10 * i, 0, 0));
    objects[0] = CALL(shard.script, "A3D_GetObjectID", bodies[0]);
    CHECK(CALL(shard.script, "A3D_SetShowMode", bodies[1], 1));
    CHECK(
        HOST_WAIT((objects[1] = CALL(shard.script, "A3D_GetPlayerObjectID", bodies[1], player->id)) != 65535,
                  PATIENCE));
    int dynamic = host_create_dynamic_object(shard.host, BEACH_BALL, v3(20, 0, 0), v3_splat(0));
    objects[2] = host_create_player_object(shard.host, player->id, BEACH_BALL, v3(20, 0, 0), v3_splat(0));
    CHECK(!shoot(shard, player, objects[2], v3(20, 0, 0)));
    host_stream_dynamic_object(shard.host, dynamic, objects[2]);
    CHECK(!shoot(shard, player, objects[2], v3(20, 0, 0)));
    CHECK(CALL(shard.script, "A3D_AttachDynamicObject", bodies[2], dynamic));

    for (int i = 0; i < 3; i++) {
        const struct host_event *event = shoot(shard, player, objects[i], v3(10 * i, 0.25, 0.5));
        CHECK(event && event->script_id == host_script_id(shard.script) && event->count == 9);
        CHECK(event->args[0] == bodies[i] && event->args[1] == player->id && event->args[2] == DESERT_EAGLE);
        CHECK_VEC(vector_in(event, 3), v3(10 * i, 0.25, 0.5), 1e-6);
        CHECK_VEC(vector_in(event, 6), v3(0.6, 0, -0.8), 1e-6);
    }
    CHECK_VEC(vector_in(shoot(shard, player, objects[0], v3(900, 0.25, -7)), 3), v3(0.5, 0.25, -0.5), 1e-6);
    CHECK(!shoot(shard, player, objects[0], v3(NAN, 0, 0)));
    CHECK(!shoot(shard, player, host_create_object(shard.host, BEACH_BALL, v3_splat(0), v3_splat(0)),
                 v3_splat(0)));

    // Its successor takes over both of its ids before the callback is due.
    host_shoot_object(shard.host, player, objects[0]);
    CHECK(CALL(shard.script, "A3D_DestroyObject", bodies[0]));
    CHECK_INT(add_target(shard, v3_splat(0)), bodies[0]);
    host_run(0.05);
    CHECK_INT(count_events(shard, "A3D_OnObjectShot"), 0);
    host_destroy(shard.host);
}

TEST(a_shot_gives_a_body_the_momentum_of_its_bullet) {
    struct shard shard = shard_alone();
    int box = add_target(shard, v3_splat(0));
    CHECK(!CALL(shard.script, "A3D_ApplyShot", box, BAT, v3_splat(0), v3(1, 0, 0), 1.0));
    CHECK(!CALL(shard.script, "A3D_ApplyShot", box, -1, v3_splat(0), v3(1, 0, 0), 1.0));
    CHECK(!CALL(shard.script, "A3D_ApplyShot", box, DESERT_EAGLE, v3_splat(0), v3_splat(0), 1.0));
    CHECK(!CALL(shard.script, "A3D_ApplyShot", box, DESERT_EAGLE, v3_splat(0), v3(1, 0, 0), (double)NAN));
    CHECK(
        !CALL(shard.script, "A3D_ApplyShot", add_floor(shard), DESERT_EAGLE, v3_splat(0), v3(1, 0, 0), 1.0));
    CHECK(CALL(shard.script, "A3D_ApplyShot", box, DESERT_EAGLE, v3(-0.5, 0.25, 0), v3(50, 0, 0), 2.0));
    // 18 kg·m/s on 3 kg, and a moment of 4.5 on the 0.5 kg·m² of that cube.
    vec3 spin = {0};
    CHECK_VEC(velocity_of(shard, box), v3(6, 0, 0), 1e-5);
    CHECK(CALL(shard.script, "A3D_GetSpin", box, &spin));
    CHECK_VEC(spin, v3(0, 0, -9 / RADIANS_PER_DEGREE), 1e-2);
    host_destroy(shard.host);
}
