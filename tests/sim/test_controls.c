// Waking, sleeping, freezing and ignoring, at a script's word.
#include "tests/sim/storm.h"

static void tell(struct lab *lab, enum command_op op, uint64_t handle) {
    lab_apply(lab, (struct command){op, .wake = {handle}});
}

static void ignore(struct lab *lab, uint64_t handle, uint64_t other) {
    lab_apply(lab, (struct command){COMMAND_IGNORE, .ignore = {handle, other}});
}

TEST(a_body_that_is_put_to_sleep_hangs_until_it_is_woken) {
    struct lab lab = lab_flat();
    uint64_t crate = lab_add(&lab, moving(cube_spec(1), v3(0, 0, 5)));
    lab_run(&lab, 0.3);
    vec3 place = lab_position(&lab, crate);
    tell(&lab, COMMAND_SLEEP, crate);
    tell(&lab, COMMAND_WAKE, crate);
    tell(&lab, COMMAND_SLEEP, crate);
    lab_step(&lab);
    CHECK(lab.output.motions.count == 1 && !lab.output.motions.items[0].awake && sim_is_idle(lab.sim));
    CHECK_VEC(lab_position(&lab, crate), place, 0);
    CHECK_INT(lab.events.count, 0);
    tell(&lab, COMMAND_WAKE, crate);
    lab_settle(&lab, 3);
    CHECK_NEAR(lab_position(&lab, crate).z, 0.5, 0.002);
    lab_close(&lab);
}

TEST(a_frozen_body_stays_whatever_pushes_it_and_carries_others) {
    for (int from_the_start = 0; from_the_start < 2; from_the_start++) {
        struct lab lab = lab_flat();
        struct body body = moving(cube_spec(1), v3(0, 0, 3));
        body.frozen = from_the_start;
        uint64_t shelf = lab_add(&lab, body);
        lab_set(&lab, shelf, PROPERTY_FROZEN, 1);
        body = moving(cube_spec(0.5), v3(0, 0, 5));
        body.mass = 1e5;
        uint64_t load = lab_add(&lab, body),
                 zone = lab_add(&lab, fixed(BODY_ZONE, cube_spec(1), v3(0, 0, 2.5)));
        lab_apply(&lab, (struct command){COMMAND_PUSH, .push = {shelf, {100, 0, 0}}});
        lab_set_vector(&lab, shelf, PROPERTY_VELOCITY, v3(0, 5, 0));
        tell(&lab, COMMAND_WAKE, shelf);
        lab_settle(&lab, 3);
        CHECK_VEC(lab_position(&lab, shelf), v3(0, 0, 3), 0);
        CHECK_VEC(lab_body(&lab, shelf)->velocity, v3(0, 0, 0), 0);
        CHECK_NEAR(lab_position(&lab, load).z, 3.75, 0.002);
        const struct party hit = lab_event(&lab, EVENT_COLLIDED, load)->other;
        CHECK(hit.type == HIT_OBJECT && hit.handle == shelf && lab_count(&lab, EVENT_ENTERED, zone) == 1);

        // Put elsewhere it is still frozen, and its load falls. Freed, it falls too.
        lab_set_vector(&lab, shelf, PROPERTY_POSITION, v3(5, 0, 3));
        uint64_t second = lab_add(&lab, moving(cube_spec(0.5), v3(5, 0, 4)));
        lab_settle(&lab, 3);
        CHECK_NEAR(lab_position(&lab, load).z, 0.25, 0.002);
        CHECK_NEAR(lab_position(&lab, second).z, 3.75, 0.002);
        lab_set(&lab, shelf, PROPERTY_FROZEN, 0);
        lab_settle(&lab, 4);
        CHECK_NEAR(lab_position(&lab, shelf).z, 0.5, 0.002);
        CHECK(lab_position(&lab, second).z < 1.3);
        lab_close(&lab);
    }
}

TEST(a_frozen_body_that_is_destroyed_drops_its_load) {
    struct lab lab = lab_flat();
    uint64_t shelf = lab_add(&lab, moving(cube_spec(1), v3(0, 0, 3))),
             load = lab_add(&lab, moving(cube_spec(0.5), v3(0, 0, 3.8)));
    lab_set(&lab, shelf, PROPERTY_FROZEN, 1);
    lab_run(&lab, 0.3);
    lab_destroy(&lab, shelf);
    lab_settle(&lab, 3);
    CHECK_NEAR(lab_position(&lab, load).z, 0.25, 0.002);
    lab_close(&lab);
}

TEST(a_body_passes_through_what_it_ignores_and_only_that) {
    static const enum body_kind kinds[] = {BODY_MOVING, BODY_MOVING,  BODY_STATIC, BODY_CHARACTER,
                                           BODY_PLAYER, BODY_VEHICLE, BODY_ACTOR};
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        check_context("case %zu", i);
        struct lab lab = lab_empty();
        struct body target = body_defaults(kinds[i]), ball = undamped(sphere_spec(0.1), v3(-2, 0, 0));
        target.shape = cube_spec(1);
        target.gravity = ball.gravity = 0;
        target.mass = 1000;
        target.bounce = ball.bounce = 1;
        ball.velocity.x = 10;
        uint64_t first = lab_add(&lab, target), shot = lab_add(&lab, ball);
        target.position.x = 3;
        uint64_t second = lab_add(&lab, target);
        ignore(&lab, i == 1 ? first : shot, i == 1 ? shot : first);
        lab_run(&lab, 0.6);
        CHECK_INT(lab_count(&lab, EVENT_COLLIDED, shot), 1);
        CHECK(lab_event(&lab, EVENT_COLLIDED, shot)->other.handle == second);
        ignore(&lab, i == 1 ? first : shot, 0);
        lab_run(&lab, 0.1);
        CHECK_INT(lab_count(&lab, EVENT_COLLIDED, shot), 2);
        lab_close(&lab);
    }
}

TEST(a_sleeper_falls_through_a_support_that_comes_to_ignore_it) {
    struct lab lab = lab_flat();
    uint64_t lower = lab_add(&lab, moving(cube_spec(1), v3(0, 0, 0.5))),
             upper = lab_add(&lab, moving(cube_spec(0.5), v3(0, 0, 1.25)));
    lab_settle(&lab, 1);
    ignore(&lab, lower, upper);
    lab_settle(&lab, 3);
    CHECK_NEAR(lab_position(&lab, upper).z, 0.25, 0.002);
    lab_close(&lab);
}

TEST(a_storm_of_controls_gives_the_same_bits_with_either_solver_and_any_handles) {
    for (uint64_t seed = 0; seed < 6; seed++) {
        check_context("seed %d", (int)seed);
        struct storm storm = {seed, 120, seed % 2, .controls = true}, other = storm;
        other.portable = true;
        other.scramble = 77;
        CHECK(storm_run(storm) == storm_run(other));
    }
}
