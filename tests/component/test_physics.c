// The main job and each property, from the native through the real daemon and back.
#include "tests/component/shard.h"
#include "tests/map/fixtures.h"
#include "tests/support/check.h"
#include "tests/support/scratch.h"

static void wait_for_rest(struct shard shard, int id) {
    CHECK_THAT(HOST_WAIT(!is_moving(shard, id), PATIENCE), "body %d does not stop", id);
}

static struct shard shard_on_map(void) {
    return shard_start(shard_prepare((struct host_options){.database = save_small_map()}));
}

static const struct host_event *first_hit_of(struct shard shard, int id, enum hit_type type) {
    const struct host_event *event;
    for (int i = 0; (event = host_find_event(shard.host, "A3D_OnCollided", i)); i++)
        if (event->args[0] == id && event->args[1] == (int)type)
            return event;
    return NULL;
}

static bool object_is_at(struct shard shard, int id) {
    const struct host_object *object = host_object(shard.host, CALL(shard.script, "A3D_GetObjectID", id));
    return object && !object->moving && v3_distance(object->position, position_of(shard, id)) < 0.001;
}

TEST(a_ball_and_a_model_fall_on_the_map_hit_it_stop_and_their_objects_follow) {
    struct shard shard = shard_on_map();
    int ball = CALL(shard.script, "A3D_CreateSphere", BALL_MODEL, 0.5, v3(0, 0, 2.5), 1.0, ANY, ANY);
    int crate = CALL(shard.script, "A3D_CreateObject", MAP_CRATE_MODEL, v3(5, 5, 2), v3(0, 0, 30), 0.0, ANY);
    CHECK(CALL(shard.script, "A3D_SetDamping", ball, 0.0, 0.0));
    // 8 cubic metres of wood, at 50 kg each.
    CHECK_NEAR(CALL_FLOAT(shard.script, "A3D_GetMass", crate), 400, 8);
    CHECK(HOST_WAIT(count_events(shard, "A3D_OnStopped") == 2, PATIENCE));

    const struct host_event *hit = first_hit_of(shard, ball, HIT_MAP);
    CHECK(hit && hit->args[2] == MAP_GROUND_MODEL && first_hit_of(shard, crate, HIT_MAP));
    CHECK_NEAR(host_float(hit->args[5]), 0, 0.05);
    CHECK_NEAR(host_float(hit->args[6]), sqrt(2 * 9.81 * 2), 0.25);
    CHECK_VEC(position_of(shard, ball), v3(0, 0, 0.5), 0.01);
    CHECK_VEC(position_of(shard, crate), v3(5, 5, 1), 0.03);
    CHECK(HOST_WAIT(object_is_at(shard, ball) && object_is_at(shard, crate), PATIENCE));

    int active = -1, updates = 0;
    double milliseconds = 0;
    CHECK(CALL(shard.script, "A3D_GetStats", &active, &updates, &milliseconds));
    CHECK(active == 0 && updates >= 2 && milliseconds > 0);
    host_destroy(shard.host);
}

TEST(a_query_on_the_next_line_sees_each_write) {
    struct shard shard = shard_on_map();
    int crate = CALL(shard.script, "A3D_CreateStaticObject", MAP_CRATE_MODEL, v3(3, 3, 9), v3_splat(0), 7);
    struct probe probe = probe_down(shard, 3, 3, 7);
    CHECK(probe.hit && probe.type == HIT_STATIC && probe.id == crate &&
          !CALL(shard.script, "A3D_DidQueryFail"));
    CHECK_NEAR(probe.z, 10, 0.001);
    CHECK_INT(probe_down(shard, 3, 3, 8).type, HIT_MAP);
    CHECK(CALL(shard.script, "A3D_SetWorld", crate, 8) && probe_down(shard, 3, 3, 8).type == HIT_STATIC);
    CHECK(CALL(shard.script, "A3D_DestroyObject", crate) && probe_down(shard, 3, 3, 8).type == HIT_MAP);
    CHECK(!probe_down(shard, 500, 0, ANY).hit && !CALL(shard.script, "A3D_DidQueryFail"));

    CHECK_INT(CALL(shard.script, "A3D_CreateObject", 4242, v3_splat(0), v3_splat(0), 0.0, ANY, ANY), NO_ID);
    CHECK_INT(CALL(shard.script, "A3D_CreateStaticObject", 4242, v3_splat(0), v3_splat(0), ANY, ANY), NO_ID);
    CHECK_INT(
        CALL(shard.script, "A3D_CreateObject", MAP_CRATE_MODEL, v3_splat(0), v3_splat(0), NAN, ANY, ANY),
        NO_ID);

    // More than fit in one batch, or in the socket.
    int last = NO_ID;
    for (int i = 0; i < 3000; i++)
        last =
            CALL(shard.script, "A3D_CreateStaticBox", v3_splat(1), v3(i * 2, 500, 0), v3_splat(0), ANY, ANY);
    CHECK_INT(probe_down(shard, 2999 * 2, 500, ANY).id, last);
    host_destroy(shard.host);
}

static void hold_velocity(struct host *host, void *context) {
    (void)host;
    const struct shard *shard = context;
    CHECK(CALL(shard->script, "A3D_SetVelocity", 0, v3(2, 0, 0)));
    CHECK_VEC(velocity_of(*shard, 0), v3(2, 0, 0), 0);
}

TEST(a_script_that_writes_on_every_tick_sees_its_body_move) {
    struct shard shard = shard_alone();
    int ball = add_drifter(shard, v3(0, 0, 5), v3_splat(0));
    host_on_tick(shard.host, hold_velocity, &shard);
    CHECK(HOST_WAIT(position_of(shard, ball).x > 0.5, PATIENCE));
    host_destroy(shard.host);
}

TEST(properties_that_are_set_later_reach_the_simulation) {
    struct shard shard = shard_alone();
    struct host_script *script = shard.script;
    int floor = add_floor(shard), balls[6];
    for (int i = 0; i < 6; i++)
        balls[i] = add_drifter(shard, v3(0, i * 5, 2), v3_splat(0));
    simulate(shard, 0.05);
    CHECK(CALL(script, "A3D_SetAcceleration", balls[0], v3(3, 0, 4)));
    CHECK(CALL(script, "A3D_SetGravity", balls[1], 9.81) && CALL(script, "A3D_SetPlanar", balls[1], true));
    CHECK(CALL(script, "A3D_SetRollingFriction", balls[1], 8.0) &&
          CALL(script, "A3D_SetVelocity", balls[1], v3(4, 0, 0)));
    CHECK(CALL(script, "A3D_SetCollisions", balls[2], COLLIDE_MAP) &&
          CALL(script, "A3D_SetVelocity", balls[2], v3(0, 0, -300)));
    CHECK(CALL(script, "A3D_SetBounce", balls[3], 1.0) && CALL(script, "A3D_SetBounce", floor, 0.5));
    CHECK(CALL(script, "A3D_SetCollisionSpeed", balls[3], 9.0) &&
          CALL(script, "A3D_SetVelocity", balls[3], v3(0, 0, -8)));
    CHECK(CALL(script, "A3D_SetDamping", balls[4], 6.0, 0.0) &&
          CALL(script, "A3D_SetVelocity", balls[4], v3(6, 0, 0)));
    CHECK(CALL(script, "A3D_SetSpin", balls[5], v3(0, 0, 90)));

    wait_for_rest(shard, balls[1]);
    CHECK_VEC(position_of(shard, balls[1]), v3(4.0 * 4 / 2 / 8, 5, 2), 0.06);
    CHECK_VEC(v3_normalize(velocity_of(shard, balls[0])), v3(0.6, 0, 0.8), 0.001);
    // It passed through the static, and was stopped under `floor`.
    CHECK(!is_moving(shard, balls[2]) && position_of(shard, balls[2]).z < -100);
    CHECK_VEC(velocity_of(shard, balls[3]), v3(0, 0, 4), 0.15);
    CHECK_INT(count_events(shard, "A3D_OnCollided"), 0);
    wait_for_rest(shard, balls[4]);
    CHECK_NEAR(position_of(shard, balls[4]).x, 6.0 / 6, 0.12);
    vec3 angles = {0};
    CHECK(CALL(script, "A3D_GetRotation", balls[5], &angles) && angles.z > 10 && angles.x == 0);
    host_destroy(shard.host);
}

TEST(both_moving_objects_hear_of_their_hit_unless_their_worlds_differ) {
    struct shard shard = shard_alone();
    int pairs[3][2];
    for (int i = 0; i < 3; i++) {
        pairs[i][0] = add_drifter(shard, v3(-1, i * 5, 5), v3(2, 0, 0));
        pairs[i][1] = add_drifter(shard, v3(1, i * 5, 5), v3(-2, 0, 0));
    }
    CHECK(CALL(shard.script, "A3D_SetWorld", pairs[0][0], INT32_MAX));
    CHECK(CALL(shard.script, "A3D_SetWorld", pairs[1][0], 1) &&
          CALL(shard.script, "A3D_SetWorld", pairs[1][1], 65537));
    CHECK(CALL(shard.script, "A3D_SetInterior", pairs[2][0], 0) &&
          CALL(shard.script, "A3D_SetInterior", pairs[2][1], 1));
    CHECK(
        HOST_WAIT(position_of(shard, pairs[1][0]).x > 1 && position_of(shard, pairs[2][0]).x > 1, PATIENCE));
    CHECK_INT(count_events(shard, "A3D_OnCollided"), 2);
    for (int side = 0; side < 2; side++) {
        const struct host_event *hit = first_hit_of(shard, pairs[0][side], HIT_OBJECT);
        CHECK(hit && hit->args[2] == pairs[0][!side]);
        CHECK_NEAR(host_float(hit->args[6]), 4, 0.05);
    }
    host_destroy(shard.host);
}

TEST(a_sleeper_wakes_when_its_support_goes_moves_turns_or_changes_world) {
    struct shard shard = shard_alone();
    int shelves[4], crates[4];
    for (int i = 0; i < 4; i++) {
        shelves[i] =
            CALL(shard.script, "A3D_CreateStaticBox", v3(8, 2, 1), v3(0, i * 20, -0.5), v3_splat(0), 1, ANY);
        crates[i] = add_crate(shard, v3(3, i * 20, 0.5));
        CHECK(CALL(shard.script, "A3D_SetWorld", crates[i], 1));
    }
    CHECK(HOST_WAIT(count_events(shard, "A3D_OnStopped") == 4, PATIENCE));
    CHECK(CALL(shard.script, "A3D_DestroyObject", shelves[0]));
    CHECK(CALL(shard.script, "A3D_SetPosition", shelves[1], v3(50, 0, 0)));
    CHECK(CALL(shard.script, "A3D_SetRotation", shelves[2], v3(0, 0, 90)));
    CHECK(CALL(shard.script, "A3D_SetWorld", shelves[3], 2));
    for (int i = 0; i < 4; i++)
        CHECK_THAT(HOST_WAIT(position_of(shard, crates[i]).z < 0, PATIENCE), "crate %d hangs in the air", i);
    host_destroy(shard.host);
}

TEST(zones_report_what_passes_and_what_they_are_moved_over) {
    struct shard shard = shard_alone();
    add_floor(shard);
    int gate = add_zone(shard, v3(0, 0, 5), 1), sweeper = add_zone(shard, v3(20, 0, 0.5), 2);
    int ball = add_drifter(shard, v3(-2, 0, 5), v3(6, 0, 0)), crate = add_crate(shard, v3(25, 0, 0.5));
    CHECK(HOST_WAIT(count_events(shard, "A3D_OnLeft") == 1, PATIENCE));
    const struct host_event *entry = host_find_event(shard.host, "A3D_OnEntered", 0);
    CHECK(entry && entry->args[0] == gate && entry->args[1] == ball);
    CHECK_VEC(velocity_of(shard, ball), v3(6, 0, 0), 1e-6);

    wait_for_rest(shard, crate);
    CHECK_INT(CALL(shard.script, "A3D_MoveObject", sweeper, v3(25, 0, 0.5), 20.0, v3(-1000, -1000, 45)), 250);
    CHECK(HOST_WAIT(count_events(shard, "A3D_OnMoved") == 1, PATIENCE));
    CHECK(!is_moving(shard, sweeper) && count_events(shard, "A3D_OnEntered") == 2);
    CHECK_VEC(position_of(shard, sweeper), v3(25, 0, 0.5), 0);
    CHECK_INT(CALL(shard.script, "A3D_MoveObject", sweeper, v3(25, 0, 0.5), 1.0, v3_splat(0)), 0);
    CHECK(HOST_WAIT(count_events(shard, "A3D_OnMoved") == 2, PATIENCE));

    CHECK(CALL(shard.script, "A3D_DestroyObject", crate));
    CHECK(CALL(shard.script, "A3D_MoveObject", gate, v3(0, 0, 500), 1.0, v3_splat(0)) > 0);
    CHECK(HOST_WAIT(position_of(shard, gate).z > 5.1, PATIENCE) &&
          CALL(shard.script, "A3D_StopObject", gate));
    vec3 stopped = position_of(shard, gate);
    simulate(shard, 0.1);
    CHECK_VEC(position_of(shard, gate), stopped, 0);
    CHECK(count_events(shard, "A3D_OnLeft") == 1 && count_events(shard, "A3D_OnMoved") == 2);
    host_destroy(shard.host);
}

TEST(balls_bounce_off_players_vehicles_and_actors_of_their_world) {
    struct shard shard = shard_alone();
    host_add_player(shard.host, v3(50, 50, 0));
    const struct host_entity *targets[] = {host_add_player(shard.host, v3(0, 0, 5)),
                                           host_add_vehicle(shard.host, 411, v3(0, 10, 5)),
                                           host_add_actor(shard.host, v3(0, 20, 5))};
    host_add_actor(shard.host, v3(0, 30, 5))->world = 4;
    CHECK(HOST_WAIT(probe_down(shard, 0, 30, 4).hit, PATIENCE));
    int balls[4];
    for (int i = 0; i < 4; i++) {
        balls[i] = add_drifter(shard, v3(-3, i * 10, 5), v3(6, 0, 0));
        CHECK(CALL(shard.script, "A3D_SetWorld", balls[i], 0));
    }
    CHECK(HOST_WAIT(position_of(shard, balls[3]).x > 1, PATIENCE));
    const enum hit_type types[] = {HIT_PLAYER, HIT_VEHICLE, HIT_ACTOR};
    for (int i = 0; i < 3; i++) {
        const struct host_event *hit = first_hit_of(shard, balls[i], types[i]);
        CHECK(hit && hit->args[2] == targets[i]->id && velocity_of(shard, balls[i]).x < 0);
    }
    host_destroy(shard.host);
}

TEST(a_character_lands_walks_and_meets_water) {
    struct shard shard = shard_alone();
    add_floor(shard);
    CHECK(CALL(shard.script, "A3D_SetZoneMedium", add_zone(shard, v3(6, 0, 0), 8), MEDIUM_WATER));
    int walker = CALL(shard.script, "A3D_CreateCharacter", NO_MODEL, v3(0, 0, 2.9), 0.6, 1.8, ANY, ANY);
    CHECK(HOST_WAIT(count_events(shard, "A3D_OnCharacterLanded") == 1, PATIENCE));
    CHECK_NEAR(host_float(host_find_event(shard.host, "A3D_OnCharacterLanded", 0)->args[1]), 2, 0.01);
    CHECK_INT(CALL(shard.script, "A3D_GetCharacterState", walker), STATE_ON_GROUND);
    const struct host_event *change = host_find_event(shard.host, "A3D_OnCharacterStateChanged", 0);
    CHECK(change && change->args[0] == walker && change->args[1] == STATE_ON_GROUND && change->args[2] == 0);

    CHECK(CALL(shard.script, "A3D_SetCharacterInput", walker, 1.0, 0.0, false, false));
    CHECK(HOST_WAIT(CALL(shard.script, "A3D_GetCharacterState", walker) & STATE_IN_WATER, PATIENCE));
    CHECK(position_of(shard, walker).x >= 1.69);
    CHECK(HOST_WAIT(count_events(shard, "A3D_OnEntered") == 1, PATIENCE));
    host_destroy(shard.host);
}

TEST(a_filterscripts_bodies_outlive_a_restart_and_get_new_objects) {
    struct shard shard = shard_alone(), filter = {shard.host, host_load_filterscript(shard.host)};
    int floor = add_floor(shard);
    int ball = CALL(filter.script, "A3D_CreateSphere", BALL_MODEL, 0.5, v3(0, 0, 0.5), 1.0, ANY, ANY);
    wait_for_rest(filter, ball);
    host_restart_gamemode(shard.host);
    CHECK(!is_valid(filter, floor));
    CHECK(HOST_WAIT(position_of(filter, ball).z < 0 && host_count_objects(filter.host) == 1, PATIENCE));
    CHECK_INT(host_object(filter.host, CALL(filter.script, "A3D_GetObjectID", ball))->model, BALL_MODEL);
    host_destroy(filter.host);
}

TEST(forty_zones_over_two_thousand_bodies_report_every_entry) {
    enum { ZONES = 40, BODIES = 2000 };
    struct host_daemon *daemon = host_daemon_create(NULL);
    struct shard shard = shard_start(shard_prepare((struct host_options){.daemon = daemon}));
    for (int i = 0; i < BODIES; i++)
        add_drifter(shard, v3(2 * i, 0, 0), v3_splat(0));
    for (int i = 0; i < ZONES; i++)
        add_zone(shard, v3(BODIES, 0, 0), 3 * BODIES);
    CHECK(HOST_WAIT(count_events(shard, "A3D_OnEntered") == ZONES * BODIES, PATIENCE));
    host_destroy(shard.host);
    host_daemon_destroy(daemon);
}

// A tetrahedron with three edges of 1, 2 and 3 m along the axes, as FIXTURE_MODEL.
static const char *save_tetrahedron_map(void) {
    static const struct map_vertex vertices[] = {{0, 0, 0}, {1, 0, 0}, {0, 2, 0}, {0, 0, 3}};
    static const uint32_t corners[] = {0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3};
    struct map_model_source source = {FIXTURE_MODEL, .vertices = vertices, .corners = corners,
                                      .vertex_count = 4, .face_count = 4};
    struct error error;
    struct map_builder *builder = map_builder_create();
    fixture_require(map_builder_add_model(builder, &source, &error), &error);
    fixture_place(builder, FIXTURE_MODEL, v3(90, 0, 0), quat_identity());
    struct map *map = fixture_bake(builder);
    const char *path = scratch_path("tetrahedron.a3dmap");
    fixture_require(map_save(map, path, &error), &error);
    map_close(map);
    return path;
}

static vec3 spin_of(struct shard shard, int id) {
    vec3 spin = {0};
    CHECK(CALL(shard.script, "A3D_GetSpin", id, &spin));
    return v3_scale(spin, RADIANS_PER_DEGREE);
}

// With edges a, b and c, the covariances of its points are 3 a^2 / 80 and -a b / 80.
TEST(a_push_spins_a_hull_by_its_true_inertia_in_the_mirror_and_in_the_engine) {
    const mat3 inertia = {
        {39 / 80.0, 2 / 80.0, 3 / 80.0}, {2 / 80.0, 30 / 80.0, 6 / 80.0}, {3 / 80.0, 6 / 80.0, 15 / 80.0}};
    const vec3 start = {0, 0, 20}, point = {1, 0, 0}, centre = {0.25, 0.5, 0.75},
               impulse = {0.02, -0.04, 0.01};
    const double mass = 4;
    struct shard shard =
        shard_start(shard_prepare((struct host_options){.database = save_tetrahedron_map()}));
    int hull = CALL(shard.script, "A3D_CreateObject", FIXTURE_MODEL, start, v3_splat(0), mass, ANY);
    CHECK(CALL(shard.script, "A3D_SetGravity", hull, 0.0) &&
          CALL(shard.script, "A3D_SetDamping", hull, 0.0, 0.0));
    CHECK(CALL(shard.script, "A3D_SetPosition", hull, start) &&
          CALL(shard.script, "A3D_SetVelocity", hull, v3(0, 0, 1)));
    CHECK(CALL(shard.script, "A3D_ApplyImpulseAt", hull, impulse, v3_add(start, point)));
    vec3 mirrored = spin_of(shard, hull), moment = v3_cross(v3_sub(point, centre), impulse);
    CHECK_VEC(v3_scale(mat3_mul(&inertia, mirrored), mass), moment, 0.001 * v3_length(moment));

    // Only the engine moves it. So slow a spin hardly changes by tumbling meanwhile.
    CHECK(HOST_WAIT(position_of(shard, hull).z > start.z + 0.01, PATIENCE));
    CHECK_VEC(spin_of(shard, hull), mirrored, 0.03 * v3_length(mirrored));
    host_destroy(shard.host);
}
