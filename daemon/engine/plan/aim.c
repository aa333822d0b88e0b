#include "daemon/engine/plan/aim.h"

#include "common/rotation.h"

// Shares of the sync error.
#define PLANNED_ERROR 0.95 // The rest is left for what the forecast gets wrong.
#define PLANNED_DEPTH 0.55 // The corner of a box can be 1.7 times as deep.
#define CLOSING_ERROR 0.5  // Allowed on top of a gap that is still being closed.

#define CLEAR_TURN 0.5 // Radians. Players can tell which way anything larger goes.

struct aiming {
    const struct forecast *forecast;
    const struct surroundings *near;
    const struct shape *shape;
    struct fit fit;
    transform shown;
    double gap, turn_gap;
    bool round; // Its outline is the same at every angle.
};

struct chord {
    int steps;
    double duration;
    transform to;
    vec3 turn;
    bool lags;
};

static double allowed2(struct fit fit, double gap, double share) {
    double allowed = max_of(fit.error * PLANNED_ERROR, gap * (1 - share) + fit.error * CLOSING_ERROR);
    return allowed * allowed;
}

static bool stays_close(const struct aiming *aiming, const struct chord *chord) {
    // From the middle outwards would fail soonest; from the middle on is nearly as good.
    for (int i = 0; i < chord->steps - 1; i++) {
        int index = 1 + (i + chord->steps / 2) % (chord->steps - 1);
        double share = aiming->forecast->samples[index].time / chord->duration;
        vec3 position = v3_lerp(aiming->shown.position, chord->to.position, share);
        if (v3_length2(v3_sub(position, aiming->forecast->samples[index].pose.position)) >
            allowed2(aiming->fit, aiming->gap, share))
            return false;
    }
    return true;
}

// False if no move of that length can show the turn.
static bool choose_turn(const struct aiming *aiming, struct chord *chord) {
    vec3 turned = aiming->forecast->samples[chord->steps].turned;
    double angle = v3_length(turned);
    bool free = fit_ignores_turns(aiming->fit);
    if (angle > MOST_TURN && !aiming->round && !free && chord->steps > 1)
        return false;
    chord->turn = quat_turn_between(aiming->shown.rotation, chord->to.rotation);
    bool backwards = angle > CLEAR_TURN && v3_dot(chord->turn, turned) < 0;
    chord->lags = angle > MOST_TURN || backwards || v3_length2(chord->turn) > MOST_TURN * MOST_TURN;
    if (!chord->lags || free)
        return true;
    if (!aiming->round) {
        chord->lags = false;
        return chord->steps == 1;
    }
    // A ball turns the right way as fast as a move can show, and catches up when it slows.
    chord->turn = angle > CLEAR_TURN ? v3_scale(turned, min_of(MOST_TURN / angle, 2))
                                     : v3_limit(chord->turn, MOST_TURN);
    chord->to.rotation = quat_mul(quat_from_turn(chord->turn), aiming->shown.rotation);
    return true;
}

static bool turns_close_and_clear(const struct aiming *aiming, const struct chord *chord) {
    const struct forecast *forecast = aiming->forecast;
    struct fit fit = aiming->fit;
    quat step_turn = quat_from_turn(v3_scale(chord->turn, forecast->interval / chord->duration));
    transform pose = aiming->shown;
    double depth = fit.error * PLANNED_DEPTH;
    for (int index = 1; index < chord->steps; index++) {
        double share = forecast->samples[index].time / chord->duration;
        const transform *body = &forecast->samples[index].pose;
        pose.position = v3_lerp(aiming->shown.position, chord->to.position, share);
        pose.rotation = quat_mul(step_turn, pose.rotation);
        double turn_error2 = fit_turn_distance2(fit, pose.rotation, body->rotation);
        if (!chord->lags && !fit_ignores_turns(fit) && turn_error2 > allowed2(fit, aiming->turn_gap, share))
            return false;
        // The forecast is clear, so only a pose that is far from it can be deep in anything.
        double apart = v3_distance(pose.position, body->position) + (aiming->round ? 0 : sqrt(turn_error2));
        if (apart + FORECAST_DEPTH <= depth || aiming->near->obstacle_count == 0)
            continue;
        struct convex solid = shape_convex(aiming->shape, pose);
        if (surroundings_swallow(aiming->near, &solid, index * forecast->interval, depth))
            return false;
    }
    return true;
}

// The first sample from which the last spin alone would lead to the target.
static int steady_sample(const struct aiming *aiming, int steps) {
    const struct forecast_sample *samples = aiming->forecast->samples;
    for (int index = steps - 1; index >= 0; index--) {
        double drift = v3_distance(samples[index].spin, samples[steps].spin) * (steps - index) *
                       aiming->forecast->interval * aiming->fit.reach;
        if (drift > aiming->fit.error / 2)
            return index + 1;
    }
    return 0;
}

struct course aim(const struct forecast *forecast, const struct surroundings *near, const struct shape *shape,
                  struct fit fit, transform shown, double now) {
    const transform *body = &forecast->samples[0].pose;
    struct aiming aiming = {.forecast = forecast,
                            .near = near,
                            .shape = shape,
                            .fit = fit,
                            .shown = shown,
                            .gap = v3_distance(shown.position, body->position),
                            .turn_gap = sqrt(fit_turn_distance2(fit, shown.rotation, body->rotation)),
                            .round = shape->spec.kind == SHAPE_SPHERE &&
                                     v3_length(shape->spec.offset) < FORECAST_DEPTH / 4};

    struct chord chord;
    for (chord.steps = forecast->last;; chord.steps--) {
        chord.to = forecast->samples[chord.steps].pose;
        chord.duration = forecast->samples[chord.steps].time;
        if (stays_close(&aiming, &chord) && choose_turn(&aiming, &chord) &&
            turns_close_and_clear(&aiming, &chord))
            break;
    }

    struct course course = course_between(shown, chord.to, now, chord.duration, forecast->interval);
    course.renewal = now + (chord.steps - 0.5) * forecast->interval;
    course.gap = aiming.gap;
    course.turn_gap = aiming.turn_gap;
    course.lags = chord.lags;
    course.ends_at_touch = forecast->cut_short && chord.steps == forecast->last;
    course.spin = forecast->samples[chord.steps].spin;
    course.steady_from = now + (steady_sample(&aiming, chord.steps) - 0.5) * forecast->interval;
    return course;
}
