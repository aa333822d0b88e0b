#include "tests/sim/lab.h"

static uint64_t add_entity(struct lab *lab, enum body_kind kind, vec3 position) {
    struct body body = body_defaults(kind);
    if (kind == BODY_VEHICLE || kind == BODY_CHARACTER)
        body.shape = box_spec(kind == BODY_VEHICLE ? v3(4, 2, 1.5) : v3(0.6, 0.6, 1.8));
    body.position = position;
    return lab_add(lab, body);
}

TEST(a_ball_bounces_off_each_kind_and_leaves_it_in_place) {
    static const enum hit_type types[] = {HIT_OBJECT, HIT_PLAYER, HIT_VEHICLE, HIT_ACTOR};
    static const double reaches[] = {0.3, 0.35, 2, 0.35};
    for (int i = 0; i < 4; i++) {
        check_context("kind %d", i);
        struct lab lab = lab_empty();
        uint64_t entity = add_entity(&lab, BODY_CHARACTER + i, v3(0, 0, 0));
        struct body body = undamped(sphere_spec(0.1), v3(-4, 0, 0.5));
        body.gravity = 0;
        body.bounce = 0.5;
        body.velocity.x = 10;
        uint64_t ball = lab_add(&lab, body);
        lab_run(&lab, 1);
        const struct event *hit = lab_event(&lab, EVENT_COLLIDED, ball);
        CHECK(hit->other.type == types[i] && hit->other.handle == entity && lab.events.count == 1);
        CHECK_VEC(hit->position, v3(-reaches[i], 0, 0.5), 0.002);
        // A player or a character gives way like 80 kg.
        CHECK_NEAR(lab_body(&lab, ball)->velocity.x, i < 2 ? 10 - 15 * 80.0 / 81 : -5, 1e-3);
        CHECK_VEC(lab_position(&lab, entity), v3(0, 0, 0), 1e-6);
        CHECK_INT(lab.output.motions.count, 1);
        lab_close(&lab);
    }
}

TEST(a_pose_is_carried_on_for_a_tenth_of_a_second) {
    for (enum body_kind kind = BODY_PLAYER; kind <= BODY_ACTOR; kind++) {
        struct lab lab = lab_empty();
        uint64_t entity = add_entity(&lab, kind, v3(0, 0, 0));
        lab_pose(&lab, entity, v3(0, 0, 0), v3(5, 0, 0));
        lab_run(&lab, 0.05);
        CHECK_VEC(lab_position(&lab, entity), v3(0.25, 0, 0), 1e-9);
        CHECK_INT(sim_active_count(lab.sim), kind != BODY_PLAYER);
        lab_settle(&lab, 0.1);
        CHECK_VEC(lab_position(&lab, entity), v3(0.5, 0, 0), 1e-9);
        lab_close(&lab);
    }
}

TEST(a_player_catches_up_at_a_metre_a_second_and_jumps_from_a_metre_behind) {
    struct lab lab = lab_empty();
    uint64_t player = add_entity(&lab, BODY_PLAYER, v3(0, 0, 0));
    lab_pose(&lab, player, v3(0.9, 0, 0), v3(0, 0, 0));
    lab_run(&lab, 0.5);
    CHECK_VEC(lab_position(&lab, player), v3(0.5, 0, 0), 1e-9);
    lab_pose(&lab, player, v3(1.6, 0, 0), v3(0, 0, 0));
    lab_step(&lab);
    CHECK_VEC(lab_position(&lab, player), v3(1.6, 0, 0), 1e-9);
    CHECK(sim_is_idle(lab.sim));
    lab_close(&lab);
}

TEST(a_far_pose_is_a_jump_that_sweeps_nothing_away) {
    static const double limits[] = {1, 0.1, 0.1};
    for (int i = 0; i < 6; i++) {
        check_context("case %d", i);
        struct lab lab = lab_empty();
        bool far = i % 2;
        uint64_t entity = add_entity(&lab, BODY_PLAYER + i / 2, v3(0, 0, 0));
        struct body body = moving(sphere_spec(0.05), v3(i < 2 ? 0.55 : i < 4 ? 2.06 : 0.41, 0, 0));
        body.gravity = 0;
        body.awake = false;
        uint64_t ball = lab_add(&lab, body);
        lab_pose(&lab, entity, v3(limits[i / 2] * (!far ? 0.95 : i < 2 ? 1.05 : 50), 0, 0), v3(0, 0, 0));
        lab_run(&lab, 0.4);
        CHECK_INT(lab_position(&lab, ball).x == body.position.x, far);
        lab_close(&lab);
    }
}

TEST(uneven_poses_push_a_crate_at_an_even_speed) {
    for (int i = 0; i < 6; i++) {
        enum body_kind kind = BODY_PLAYER + i / 2;
        double speed = i % 2 ? (kind == BODY_VEHICLE ? 15 : 6) : 2;
        check_context("kind %d at %g m/s", kind, speed);
        struct lab lab = lab_flat();
        struct body body = moving(box_spec(v3(1, 1, 0.8)), v3(-25, 0, 0.4));
        body.bounce = 0;
        body.mass = 5;
        uint64_t crate = lab_add(&lab, body);
        vec3 start = v3(-28, 0, 0.8);
        struct client client = {add_entity(&lab, kind, start), start, v3(speed, 0, 0), {(uint64_t)i}};
        while (client.now < 2) {
            lab_step_client(&lab, &client);
            CHECK(lab_body(&lab, crate)->velocity.x < speed + 1);
            CHECK_NEAR(lab_position(&lab, client.handle).x, -28 + speed * client.now, 0.035 * speed + 0.02);
        }
        CHECK_NEAR(lab_body(&lab, crate)->velocity.x, speed, 1);
        lab_close(&lab);
    }
}

TEST(a_heavy_crate_stops_a_player_but_not_a_vehicle_or_an_actor) {
    for (enum body_kind kind = BODY_PLAYER; kind <= BODY_ACTOR; kind++) {
        struct lab lab = lab_flat();
        struct body body = moving(cube_spec(2), v3(kind == BODY_VEHICLE ? 3.2 : 1.55, 0, 1));
        body.mass = 50000;
        body.bounce = 0;
        uint64_t block = lab_add(&lab, body);
        struct client client = {add_entity(&lab, kind, v3(0, 0, 1)), v3(0, 0, 1), v3(1, 0, 0)};
        while (client.now < 0.8)
            lab_step_client(&lab, &client);
        CHECK_NEAR(lab_position(&lab, client.handle).x, kind == BODY_PLAYER ? 0.2 : 0.8, 0.03);
        CHECK_NEAR(lab_position(&lab, block).x - body.position.x, kind == BODY_PLAYER ? 0 : 0.6, 0.03);
        // The player still leans on it, and both may sleep.
        lab_settle(&lab, 2);
        lab_destroy(&lab, block);
        lab_settle(&lab, 2);
        CHECK_NEAR(lab_position(&lab, client.handle).x, 0.88, 0.03);
        lab_close(&lab);
    }
}

TEST(a_crate_that_a_vehicle_rams_does_not_enter_the_wall_behind_it) {
    struct lab lab = lab_flat();
    lab_add_triangle(&lab, v3(0.55, -9, -1), v3(0.55, 9, -1), v3(0.55, 0, 9));
    uint64_t crate = lab_add(&lab, moving(cube_spec(0.8), v3(0, 0, 0.4)));
    struct client client = {add_entity(&lab, BODY_VEHICLE, v3(-6, 0, 0.8)), v3(-6, 0, 0.8), v3(30, 0, 0)};
    while (client.now < 0.5) {
        lab_step_client(&lab, &client);
        CHECK_THAT(lab_bounds(&lab, crate).max.x < 0.6, "at %g", lab_bounds(&lab, crate).max.x);
    }
    CHECK_INT(lab_event(&lab, EVENT_COLLIDED, crate)->other.type, HIT_VEHICLE);
    lab_close(&lab);
}

TEST(a_vehicle_turns_with_its_pose_and_a_player_stays_upright) {
    for (enum body_kind kind = BODY_PLAYER; kind <= BODY_ACTOR; kind++) {
        struct lab lab = lab_empty();
        uint64_t entity = add_entity(&lab, kind, v3(0, 0, 0));
        lab_apply(&lab,
                  (struct command){COMMAND_POSE, .pose = {entity, {0, 0, 0}, quat_from_euler(v3(0, 90, 0))}});
        lab_settle(&lab, STEP);
        lab_add(&lab, moving(sphere_spec(0.1), v3(0, 0, 4)));
        lab_run(&lab, 1);
        CHECK_NEAR(lab_event(&lab, EVENT_COLLIDED, 0)->position.z, kind == BODY_VEHICLE ? 2 : 0.9, 0.002);
        lab_close(&lab);
    }
}

TEST(entities_meet_only_moving_objects_and_cost_nothing_at_rest) {
    struct lab lab = lab_flat();
    for (int i = 0; i < 1000; i++)
        add_entity(&lab, BODY_CHARACTER + i % 4, v3(0.01 * i, 0, 0));
    uint64_t vehicle = add_entity(&lab, BODY_VEHICLE, v3(0, 9, 0.75));
    lab_add(&lab, moving(cube_spec(0.5), v3(0, 9, 1.75)));
    lab_settle(&lab, 0.6);
    lab_pose(&lab, vehicle, v3(0, 9, 0.75), v3(0, 0, 0));
    uint64_t player = add_entity(&lab, BODY_PLAYER, v3(0, 0, 0));
    lab_pose(&lab, player, v3(0.2, 0, -0.2), v3(0, 0, 0));
    lab_settle(&lab, 0.3);
    CHECK_VEC(lab_position(&lab, player), v3(0.2, 0, -0.2), 1e-6);
    CHECK_INT(lab.events.count, 1);
    lab_close(&lab);
}

TEST(a_character_pushes_a_crate_like_a_player) {
    struct lab lab = lab_flat();
    struct body body = moving(cube_spec(0.8), v3(1, 0, 0.4));
    body.bounce = 0;
    uint64_t crate = lab_add(&lab, body), character = add_entity(&lab, BODY_CHARACTER, v3(0, 0, 0.9));
    lab_settle(&lab, 1);
    for (int tick = 1; tick <= 20; tick++) {
        sim_drive_character(lab.sim, character, v3(0.2 * tick, 0, 0.9), v3(4, 0, 0));
        lab_run(&lab, 0.05);
        CHECK(lab_body(&lab, crate)->velocity.x < 5);
    }
    CHECK_NEAR(lab_position(&lab, crate).x, 4.7, 0.15);
    CHECK_VEC(lab_body(&lab, character)->velocity, v3(4, 0, 0), 0);
    lab_close(&lab);
}

TEST(a_character_is_told_of_changes_near_it) {
    struct lab lab = lab_flat();
    uint64_t character = add_entity(&lab, BODY_CHARACTER, v3(0, 0, 0.9));
    for (int change = 0; change < 7; change++) {
        check_context("change %d", change);
        uint64_t last = handle_make(1, (uint32_t)lab.last_handle);
        if (change <= 1)
            lab_add(&lab, fixed(change ? BODY_STATIC : BODY_ZONE, cube_spec(1), v3(0.8, 0, 0.5)));
        else if (change == 2)
            lab_travel(&lab, last, v3(0.8, 0, 0.52), quat_identity(), 1);
        else if (change == 4)
            lab_destroy(&lab, last);
        else if (change == 5)
            lab_apply(&lab,
                      (struct command){COMMAND_BUILDING,
                                       .building = {.model = -1, .radius = 1, .world = -1, .interior = -1}});
        else if (change == 6)
            lab_add(&lab, fixed(BODY_STATIC, cube_spec(1), v3(10, 0, 0)));
        lab_step(&lab);
        CHECK_INT(lab.output.disturbed.count, change < 6);
        CHECK(change == 6 || lab.output.disturbed.items[0] == character);
    }
    lab_close(&lab);
}

TEST(a_player_that_is_pushed_a_metre_back_jumps_even_as_it_falls_asleep) {
    for (int i = 0; i < 100; i++) {
        check_context("case %d", i);
        struct lab lab = lab_empty();
        struct body body = undamped(cube_spec(2), v3(1.35, 0, 0));
        body.gravity = body.bounce = 0;
        body.mass = 1e6;
        body.velocity.x = -0.025;
        lab_add(&lab, body);
        uint64_t player = add_entity(&lab, BODY_PLAYER, v3(0, 0, 0));
        vec3 pose = v3(0.985 + 0.0001 * i, 0, 0);
        lab_pose(&lab, player, pose, v3(0, 0, 0));
        for (int step = 0; step < 40; step++) {
            lab_step(&lab);
            CHECK(!sim_is_idle(lab.sim) || v3_distance(lab_position(&lab, player), pose) <= 1);
        }
        lab_close(&lab);
    }
}
