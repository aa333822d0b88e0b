#include "tests/sim/lab.h"

static void count_member(void *context, struct zone_member member) {
    (void)member;
    ++*(int *)context;
}

static int member_count(const struct lab *lab) {
    int count = 0;
    sim_visit_zone_members(lab->sim, count_member, &count);
    return count;
}

static void check_crossings(const struct lab *lab, uint64_t zone, int entered, int left) {
    CHECK_INT(lab_count(lab, EVENT_ENTERED, zone), entered);
    CHECK_INT(lab_count(lab, EVENT_LEFT, zone), left);
}

TEST(a_zone_reports_when_the_shapes_touch_and_part_and_stops_nothing) {
    for (int round = 0; round < 2; round++) {
        struct lab lab = lab_empty();
        uint64_t zone = lab_add(&lab, fixed(BODY_ZONE, round ? sphere_spec(1) : cube_spec(2), v3(0, 0, 0)));
        struct body body = undamped(sphere_spec(0.5), v3(-3, 1.2, 0));
        body.gravity = 0;
        body.collisions = 0;
        body.velocity.x = 0.6;
        uint64_t ball = lab_add(&lab, body);
        lab_run(&lab, 10);
        double reach = round ? 0.9 : 1 + sqrt(0.21);
        check_crossings(&lab, zone, 1, 1);
        CHECK_NEAR(lab_event(&lab, EVENT_ENTERED, zone)->position.x, -reach, 0.011);
        CHECK_NEAR(lab_event(&lab, EVENT_LEFT, zone)->position.x, reach, 0.011);
        CHECK_INT(lab_event(&lab, EVENT_LEFT, zone)->other.handle, ball);
        CHECK_VEC(lab_body(&lab, ball)->velocity, body.velocity, 0);
        lab_close(&lab);
    }
}

TEST(a_fast_body_cannot_leap_a_thin_zone) {
    struct lab lab = lab_empty();
    uint64_t line = lab_add(&lab, fixed(BODY_ZONE, box_spec(v3(0.05, 5, 5)), v3(0, 0, 0)));
    struct body body = undamped(sphere_spec(0.1), v3(-12, 0, 0));
    body.velocity.x = 500;
    lab_add(&lab, body);
    lab_run(&lab, 0.2);
    check_crossings(&lab, line, 1, 1);
    CHECK_INT(lab.events.items[0].kind, EVENT_ENTERED);
    lab_close(&lab);
}

TEST(a_body_created_inside_enters_and_sleep_is_not_leaving) {
    struct lab lab = lab_flat();
    uint64_t zone = lab_add(&lab, fixed(BODY_ZONE, cube_spec(4), v3(0, 0, 0)));
    uint64_t crate = lab_add(&lab, moving(cube_spec(1), v3(0, 0, 1)));
    lab_settle(&lab, 2);
    check_crossings(&lab, zone, 1, 0);
    CHECK_INT(member_count(&lab), 1);
    lab_set_vector(&lab, crate, PROPERTY_POSITION, v3(20, 0, 1));
    lab_step(&lab);
    check_crossings(&lab, zone, 1, 1);
    lab_close(&lab);
}

TEST(a_zone_notices_sleepers_without_waking_them) {
    struct lab lab = lab_flat();
    struct body body = moving(cube_spec(1), v3(0, 0, 0.5));
    body.awake = false;
    body.world = 3;
    uint64_t crate = lab_add(&lab, body);
    uint64_t zone = lab_add(&lab, fixed(BODY_ZONE, box_spec(v3(6, 1, 4)), v3(2.5, 0, 0)));
    lab_settle(&lab, STEP);
    check_crossings(&lab, zone, 1, 0);
    lab_apply(&lab,
              (struct command){COMMAND_SET_ROTATION, .set_rotation = {zone, quat_from_euler(v3(0, 0, 90))}});
    lab_settle(&lab, STEP);
    check_crossings(&lab, zone, 1, 1);
    lab_set_vector(&lab, zone, PROPERTY_POSITION, v3(0, 0, 0));
    lab_settle(&lab, STEP);
    check_crossings(&lab, zone, 2, 1);
    lab_set(&lab, zone, PROPERTY_WORLD, 4);
    lab_settle(&lab, STEP);
    check_crossings(&lab, zone, 2, 2);
    lab_set_vector(&lab, zone, PROPERTY_POSITION, v3(-5, 0, 0));
    lab_set(&lab, zone, PROPERTY_WORLD, 3);
    lab_travel(&lab, zone, v3(5, 0, 0), quat_identity(), 10);
    CHECK_INT(sim_active_count(lab.sim), 1);
    lab_settle(&lab, 1.1);
    check_crossings(&lab, zone, 3, 3);
    CHECK_INT(lab_count(&lab, EVENT_MOVED, zone), 1);
    CHECK_INT(lab_count(&lab, EVENT_STOPPED, crate), 0);
    lab_close(&lab);
}

TEST(destruction_is_not_leaving_and_a_successor_starts_afresh) {
    struct lab lab = lab_flat();
    struct body zone = fixed(BODY_ZONE, cube_spec(4), v3(0, 0, 0)),
                crate = moving(cube_spec(1), v3(0, 0, 0.5));
    zone.handle = lab_add(&lab, zone);
    crate.handle = lab_add(&lab, crate);
    lab_step(&lab);
    lab_destroy(&lab, zone.handle);
    CHECK_INT(member_count(&lab), 0);
    zone.handle = lab_add(&lab, zone);
    lab_step(&lab);
    lab_destroy(&lab, crate.handle);
    lab_add(&lab, crate);
    lab_settle(&lab, 1);
    check_crossings(&lab, 0, 3, 0);
    lab_close(&lab);
}

TEST(a_rebuilt_space_repeats_no_entry_and_reports_who_has_left) {
    struct lab lab = lab_flat();
    uint64_t zone = handle_make(1, 1), inside = handle_make(1, 2), outside = handle_make(1, 3);
    const struct zone_member seeds[] = {
        {zone, inside}, {zone, inside}, {zone, outside}, {zone, 99}, {inside, zone}};
    for (size_t i = 0; i < COUNT_OF(seeds); i++)
        lab_apply(&lab, (struct command){COMMAND_INSIDE, .inside = seeds[i]});
    lab_add(&lab, fixed(BODY_ZONE, cube_spec(4), v3(0, 0, 0)));
    struct body body = moving(cube_spec(1), v3(0, 0, 0.5));
    body.awake = false;
    lab_add(&lab, body);
    body.position.x = 10;
    lab_add(&lab, body);
    lab_settle(&lab, STEP);
    check_crossings(&lab, zone, 0, 1);
    CHECK_INT(lab_event(&lab, EVENT_LEFT, zone)->other.handle, outside);
    CHECK_INT(member_count(&lab), 1);
    lab_close(&lab);
}

TEST(zones_notice_characters_but_no_other_kind) {
    struct lab lab = lab_empty();
    uint64_t zone = lab_add(&lab, fixed(BODY_ZONE, cube_spec(4), v3(0, 0, 0))), character = 0;
    for (enum body_kind kind = BODY_STATIC; kind <= BODY_ACTOR; kind++) {
        uint64_t handle = lab_add(&lab, fixed(kind, cube_spec(1), v3(2.4, 0, 0)));
        character = kind == BODY_CHARACTER ? handle : character;
    }
    lab_step(&lab);
    check_crossings(&lab, zone, 1, 0);
    CHECK_INT(lab_event(&lab, EVENT_ENTERED, zone)->other.handle, character);
    sim_drive_character(lab.sim, character, v3(2.6, 0, 0), v3(4, 0, 0));
    lab_step(&lab);
    check_crossings(&lab, zone, 1, 1);
    lab_close(&lab);
}

TEST(a_fast_zone_cannot_leap_a_body) {
    for (int i = 0; i < 20; i++) {
        check_context("case %d", i);
        struct lab lab = lab_flat();
        struct body body = moving(sphere_spec(0.1), v3(0.23 * i, 0, 0.1));
        body.awake = i % 2;
        lab_add(&lab, body);
        uint64_t line = lab_add(&lab, fixed(BODY_ZONE, box_spec(v3(0.05, 5, 5)), v3(-5, 0, 0)));
        lab_travel(&lab, line, v3(5, 0, 0), quat_identity(), 100);
        lab_settle(&lab, 1);
        check_crossings(&lab, line, 1, 1);
        // Its last move is not made again for a body that comes later.
        lab_add(&lab, moving(sphere_spec(0.1), v3(4.7, 0, 0.1)));
        lab_settle(&lab, 1);
        check_crossings(&lab, line, 1, 1);
        lab_close(&lab);
    }
}

TEST(a_tumbling_body_that_has_left_a_zone_does_not_enter_it_again_by_its_turn) {
    for (int i = 0; i < 420; i++) {
        check_context("case %d", i);
        struct lab lab = lab_empty();
        uint64_t zone = lab_add(&lab, fixed(BODY_ZONE, cube_spec(10), v3(-5, 0, 0)));
        struct body body = undamped(box_spec(v3(1, 0.05, 0.05)), v3(-1 - 0.004 * i, 0, 0));
        body.gravity = 0;
        // Its ends go slower about its middle than it flies, so none ever moves back.
        body.velocity.x = 8;
        body.spin.z = 15;
        lab_add(&lab, body);
        lab_run(&lab, 0.5);
        check_crossings(&lab, zone, 1, 1);
        lab_close(&lab);
    }
}
