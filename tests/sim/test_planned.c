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
