// What the planner makes of the controls on a body.
#include "tests/sim/pileups.h"
#include "tests/support/check.h"

// How far the first move of a ball goes, which flies at a wall 1.2 m ahead.
static double first_move(enum body_kind kind, bool ignores) {
    struct pileup pileup = pileup_open(0);
    struct body wall = pileup_body(kind, box_spec(v3(1, 4, 4))),
                ball = pileup_body(BODY_MOVING, sphere_spec(0.1));
    wall.position = v3(1.7, 0, 9);
    wall.awake = false;
    uint64_t handle = pileup_add(&pileup, wall, 1);
    ball.position = v3(0, 0, 9);
    ball.velocity.x = 10;
    ball.gravity = ball.linear_damping = 0;
    ball.tracked = true;
    ball.ignored = ignores ? handle : 0;
    pileup_add(&pileup, ball, 1);
    struct step_result result = pileup_step(&pileup);
    CHECK_INT(result.moves.count, 1);
    double end = result.moves.items[0].position.x;
    pileup_close(&pileup);
    return end;
}

TEST(a_move_goes_on_through_what_the_body_ignores) {
    static const enum body_kind kinds[] = {BODY_STATIC, BODY_VEHICLE, BODY_MOVING};
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        check_context("kind %d", kinds[i]);
        CHECK_NEAR(first_move(kinds[i], false), 1.1, 0.02);
        CHECK(first_move(kinds[i], true) > 1.4);
    }
}

// Without the air, each of these moves would end over 10 cm from where the body then is.
TEST(moves_end_where_drag_and_lift_take_the_body) {
    for (int lifts = 0; lifts < 2; lifts++) {
        check_context("%s", lifts ? "lift" : "drag");
        struct pileup pileup = pileup_open(0);
        struct body ball = pileup_body(BODY_MOVING, sphere_spec(0.04));
        ball.position = v3(0, 0, 50);
        ball.velocity.x = 20;
        ball.spin.z = 100;
        ball.gravity = ball.linear_damping = ball.angular_damping = 0;
        ball.air_drag = lifts ? 0 : 0.1;
        ball.lift = lifts ? 0.02 : 0;
        ball.tracked = true;
        uint64_t handle = pileup_add(&pileup, ball, 1);
        struct step_result result = pileup_step(&pileup);
        CHECK_INT(result.moves.count, 1);
        struct move move = result.moves.items[0];
        const struct body *now = engine_body(pileup.engine, handle);
        CHECK(v3_distance(move.position, v3_add_scaled(now->position, now->velocity, move.duration)) > 0.1);
        for (long steps = lround(move.duration * PILEUP_RATE); steps > 0; steps--)
            pileup_step(&pileup);
        CHECK_VEC(engine_body(pileup.engine, handle)->position, move.position, 0.002);
        pileup_close(&pileup);
    }
}
