// The velocity that an entity's positions bear out, at any speed and however the two clocks fall.
#include "client-component/mirror/pace.h"
#include "tests/support/check.h"
#include "tests/support/dice.h"

#define STEP (1.0 / 60)
#define FASTEST 100.0

enum way_of_moving { WALK, PLAYBACK, PLACED, WAYS };

static struct random dice = {1};

// Its position changes every `period`, and is read once a step. Gives the last velocity.
static vec3 follow(struct pace *pace, vec3 velocity, enum way_of_moving way, double period) {
    vec3 reported = v3_scale(velocity, way == WALK ? 1 : way == PLAYBACK ? 20 : 0), judged = {0};
    double phase = random_between(&dice, 0, period), moved_at = -9, shown = 0;
    for (int step = 0; step * STEP < 1.5; step++) {
        double now = step * STEP, at = floor((now + phase) / period) * period;
        if (at == shown)
            continue;
        pace_note(pace, v3_scale(velocity, at - shown), now - moved_at);
        shown = at, moved_at = now;
        judged = pace_velocity(pace, reported, FASTEST);
        CHECK(v3_length(judged) < 2 * v3_length(velocity));
    }
    return judged;
}

TEST(every_way_of_moving_gives_the_true_velocity_after_any_other) {
    struct pace pace = {0};
    for (int round = 0; round < 3000; round++) {
        vec3 velocity =
            v3_scale(v3_normalize(random_vector(&dice, -1, 1)), 0.1 * pow(600, random_between(&dice, 0, 1)));
        enum way_of_moving way = random_below(&dice, WAYS);
        double period = random_between(&dice, 0.005, 0.15);
        check_context("way %d at %g m/s every %g s", way, v3_length(velocity), period);
        CHECK_VEC(follow(&pace, velocity, way, period), velocity,
                  v3_length(velocity) * (way == PLACED ? 0.2 : 1e-9));
    }
}

TEST(a_teleport_is_no_velocity) {
    for (int round = 0; round < 1000; round++) {
        struct pace pace = {0};
        if (round % 2)
            follow(&pace, v3(0.3, 0, 0), PLACED, 0.05);
        for (int jump = 0; jump < 2; jump++) {
            pace_note(&pace, v3(random_between(&dice, 1, 20), 0, 0), random_between(&dice, STEP, 0.5));
            CHECK_VEC(pace_velocity(&pace, v3_splat(0), FASTEST), v3_splat(0), 0);
        }
    }
}

TEST(a_velocity_that_the_positions_contradict_is_not_believed) {
    struct pace pace = {0};
    for (int step = 0; step < 10; step++)
        pace_note(&pace, v3(0.1, 0, 0), 0.05);
    CHECK_VEC(pace_velocity(&pace, v3(-2, 0, 0), FASTEST), v3(2, 0, 0), 1e-9);
    CHECK_VEC(pace_velocity(&pace, v3(400, 0, 0), FASTEST), v3(2, 0, 0), 1e-9);
}
