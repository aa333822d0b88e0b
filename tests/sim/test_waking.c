#include "map/lookup/removals.h"
#include "tests/sim/lab.h"

// A crate asleep on a support of that kind, and another asleep on the ground nearby.
struct shelf {
    struct lab lab;
    uint64_t support, crate, bystander;
};

static struct shelf shelf_of(enum body_kind kind) {
    struct shelf shelf = {lab_flat()};
    struct body support = fixed(kind, box_spec(v3(2, 1, 1)), v3(0, 0, 0.5)),
                crate = moving(cube_spec(0.4), v3(0.75, 0, 1.2));
    support.world = crate.world = support.interior = crate.interior = 0;
    support.mass = 50;
    shelf.support = lab_add(&shelf.lab, support);
    shelf.crate = lab_add(&shelf.lab, crate);
    shelf.bystander = lab_add(&shelf.lab, moving(cube_spec(0.4), v3(1.6, 0, 0.2)));
    lab_settle(&shelf.lab, 1);
    shelf.lab.events.count = 0;
    return shelf;
}

enum loss { DESTROYED, MOVED, OTHER_WORLD, OTHER_INTERIOR, TURNED, LOSSES };

TEST(a_body_falls_when_its_support_goes) {
    static const enum body_kind kinds[] = {BODY_STATIC, BODY_MOVING, BODY_VEHICLE, BODY_CHARACTER};
    for (int i = 0; i < 4 * LOSSES; i++) {
        enum body_kind kind = kinds[i / LOSSES];
        enum loss loss = i % LOSSES;
        if (loss == TURNED && kind == BODY_CHARACTER)
            continue;
        check_context("kind %d, loss %d", kind, loss);
        struct shelf shelf = shelf_of(kind);
        struct lab *lab = &shelf.lab;
        quat turned = quat_from_euler(v3(0, 0, 90));
        if (loss == DESTROYED)
            lab_destroy(lab, shelf.support);
        else if (loss == OTHER_WORLD || loss == OTHER_INTERIOR)
            lab_set(lab, shelf.support, loss == OTHER_WORLD ? PROPERTY_WORLD : PROPERTY_INTERIOR, 7);
        else if (kind == BODY_VEHICLE)
            lab_apply(lab,
                      (struct command){COMMAND_POSE,
                                       .pose = {shelf.support, {loss == MOVED ? -35 : 0, 0, 0.5}, turned}});
        else if (loss == MOVED)
            lab_set_vector(lab, shelf.support, PROPERTY_POSITION, v3(-10, 0, 0.5));
        else
            lab_apply(lab, (struct command){COMMAND_SET_ROTATION, .set_rotation = {shelf.support, turned}});
        lab_settle(lab, 3);
        CHECK_NEAR(lab_position(lab, shelf.crate).z, 0.2, 0.002);
        CHECK_INT(lab_count(lab, EVENT_STOPPED, shelf.crate), 1);
        CHECK_INT(lab_count(lab, EVENT_STOPPED, shelf.bystander), 0);
        lab_close(lab);
    }
}

TEST(a_push_wakes_a_body_and_what_it_touches_but_a_value_that_is_not_new_does_not) {
    struct shelf shelf = shelf_of(BODY_MOVING);
    struct lab *lab = &shelf.lab;
    lab_set(lab, shelf.crate, PROPERTY_GRAVITY, lab_body(lab, shelf.crate)->gravity);
    lab_set(lab, shelf.crate, PROPERTY_FRICTION, lab_body(lab, shelf.crate)->friction);
    CHECK(sim_is_idle(lab->sim));
    lab_apply(lab, (struct command){COMMAND_PUSH, .push = {shelf.support, {0, 20, 0}}});
    lab_step(lab);
    CHECK(lab_body(lab, shelf.crate)->awake && !lab_body(lab, shelf.bystander)->awake);
    uint64_t culprit;
    CHECK_TEXT(sim_wake_reason(lab->sim, shelf.support, &culprit), "pushed");
    CHECK_TEXT(sim_wake_reason(lab->sim, shelf.crate, &culprit), "touched");
    CHECK_INT(culprit, shelf.support);
    lab_close(lab);
}

TEST(a_hit_wakes_a_sleeper_within_the_step) {
    struct shelf shelf = shelf_of(BODY_STATIC);
    struct body body = undamped(sphere_spec(0.1), v3(1.6, -10, 0.2));
    body.gravity = body.bounce = 0;
    body.velocity.y = 200;
    uint64_t shot = lab_add(&shelf.lab, body);
    lab_run(&shelf.lab, 3 * STEP);
    CHECK_NEAR(lab_body(&shelf.lab, shelf.bystander)->velocity.y, 100, 1);
    CHECK_INT(lab_event(&shelf.lab, EVENT_COLLIDED, shelf.bystander)->other.handle, shot);
    lab_close(&shelf.lab);
}

TEST(a_static_that_is_put_on_a_sleeper_wakes_it) {
    struct shelf shelf = shelf_of(BODY_STATIC);
    uint64_t slab = lab_add(&shelf.lab, fixed(BODY_STATIC, cube_spec(1), v3(20, 0, 0)));
    lab_set_vector(&shelf.lab, slab, PROPERTY_POSITION, v3(1.9, 0, -0.4));
    lab_settle(&shelf.lab, 2);
    CHECK_NEAR(lab_position(&shelf.lab, shelf.bystander).z, 0.3, 0.002);
    lab_close(&shelf.lab);
}

TEST(a_static_made_in_front_of_an_awake_body_stops_it) {
    struct lab lab = lab_empty();
    uint64_t ball = lab_add(&lab, moving(sphere_spec(0.5), v3(0, 0, 0)));
    lab_step(&lab);
    lab_add(&lab, fixed(BODY_STATIC, cube_spec(1), v3(0, 0, -1.03)));
    while (!sim_is_idle(lab.sim)) {
        lab_step(&lab);
        CHECK(lab_position(&lab, ball).z > -0.032);
    }
    lab_close(&lab);
}

TEST(bodies_created_asleep_stay_asleep_until_they_are_hit) {
    struct lab lab = lab_flat();
    uint64_t top = 0;
    for (int i = 0; i < 5; i++) {
        struct body body = moving(cube_spec(1), v3(0, 0, 0.5 + i));
        body.awake = false;
        top = lab_add(&lab, body);
    }
    lab_add(&lab, fixed(BODY_STATIC, cube_spec(1), v3(1, 0, 0.5)));
    lab_add(&lab, fixed(BODY_PLAYER, capsule_spec(0.35, 1.8), v3(-0.85, 0, 1)));
    CHECK(sim_is_idle(lab.sim));
    lab_step(&lab);
    CHECK_INT(lab.output.motions.count + lab.events.count, 0);
    lab_add(&lab, moving(cube_spec(0.5), v3(0, 0, 5.5)));
    lab_settle(&lab, 2);
    CHECK_INT(lab_count(&lab, EVENT_STOPPED, 0), 6);
    CHECK_VEC(lab_position(&lab, top), v3(0, 0, 4.5), 0.01);
    lab_close(&lab);
}

static void change_building(struct lab *lab, enum building_action action, uint64_t owner, int32_t world) {
    lab_apply(lab, (struct command){COMMAND_BUILDING,
                                    .building = {action, owner, FIXTURE_MODEL, {0, 0, 0}, 1, world, -1}});
}

// Puts a ball on the ground in that world, and says whether it stays there.
static bool ground_holds(struct lab *lab, int32_t world) {
    struct body body = moving(sphere_spec(0.2), v3(9, 9, 0.2));
    body.world = world;
    uint64_t ball = lab_add(lab, body);
    lab_run(lab, 0.3);
    bool held = lab_position(lab, ball).z > 0.19;
    lab_destroy(lab, ball);
    return held;
}

TEST(a_removed_building_drops_what_lay_on_it_in_that_world_alone) {
    struct lab lab = lab_flat();
    uint64_t crates[3];
    for (int i = 0; i < 3; i++) {
        struct body body = moving(cube_spec(1), v3(2 * i, 0, 0.5));
        body.world = i - 1;
        crates[i] = lab_add(&lab, body);
    }
    lab_settle(&lab, 1);
    change_building(&lab, BUILDING_REMOVE, 5, 1);
    CHECK(!lab_body(&lab, crates[1])->awake);
    lab_run(&lab, 1);
    for (int i = 0; i < 3; i++)
        CHECK_INT(lab_position(&lab, crates[i]).z < 0, i == 2);
    CHECK_INT(map_removals_count(sim_removals(lab.sim)), 1);
    change_building(&lab, BUILDING_RESTORE, 6, 1);
    CHECK(ground_holds(&lab, 1));
    lab_close(&lab);
}

TEST(a_removal_holds_until_every_owner_has_released_it) {
    struct lab lab = lab_flat();
    change_building(&lab, BUILDING_REMOVE, 5, -1);
    change_building(&lab, BUILDING_REMOVE, 6, -1);
    change_building(&lab, BUILDING_RELEASE, 5, -1);
    CHECK(!ground_holds(&lab, -1) && !ground_holds(&lab, 3));
    change_building(&lab, BUILDING_RELEASE, 6, -1);
    CHECK(ground_holds(&lab, -1) && ground_holds(&lab, 3));
    lab_close(&lab);
}

TEST(commands_for_bodies_that_are_gone_or_of_the_wrong_kind_do_nothing) {
    struct shelf shelf = shelf_of(BODY_STATIC);
    lab_set_vector(&shelf.lab, shelf.support, PROPERTY_VELOCITY, v3(1, 0, 0));
    lab_travel(&shelf.lab, shelf.crate, v3(5, 0, 0), quat_identity(), 1);
    lab_pose(&shelf.lab, shelf.crate, v3(5, 0, 0), v3(0, 0, 0));
    lab_destroy(&shelf.lab, shelf.crate + 100);
    sim_drive_character(shelf.lab.sim, shelf.crate, v3(5, 0, 0), v3(0, 0, 0));
    CHECK(sim_is_idle(shelf.lab.sim) && !sim_body(shelf.lab.sim, shelf.crate + 100));
    lab_close(&shelf.lab);
}
