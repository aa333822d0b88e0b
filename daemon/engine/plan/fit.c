#include "daemon/engine/plan/fit.h"

#include "common/rotation.h"

// Shares of the sync error.
#define PLANNED_ERROR 0.95 // The rest is left for what the forecast gets wrong.
#define PLANNED_DEPTH 0.55 // The corner of a box can be 1.7 times as deep.
#define CLOSING_ERROR 0.5  // Allowed on top of a gap that is still being closed.

#define CLEAR_TURN 0.5 // Radians. Players can tell which way anything larger goes.

struct move_fit {
    const struct forecast *forecast;
    const struct local_geometry *near;
    const struct shape *shape;
    struct sync_tolerance sync;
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

static double allowed2(struct sync_tolerance sync, double gap, double share) {
    double allowed = max_of(sync.error * PLANNED_ERROR, gap * (1 - share) + sync.error * CLOSING_ERROR);
    return allowed * allowed;
}

static bool stays_close(const struct move_fit *fit, const struct chord *chord) {
    // Starts in the middle, where a chord is furthest from its arc and so fails soonest.
    for (int i = 0; i < chord->steps - 1; i++) {
        int index = 1 + (i + chord->steps / 2) % (chord->steps - 1);
        double share = fit->forecast->samples[index].time / chord->duration;
        vec3 position = v3_lerp(fit->shown.position, chord->to.position, share);
        if (v3_length2(v3_sub(position, fit->forecast->samples[index].pose.position)) >
            allowed2(fit->sync, fit->gap, share))
            return false;
    }
    return true;
}

// False if no move of that length can show the turn.
static bool choose_turn(const struct move_fit *fit, struct chord *chord) {
    vec3 turned = fit->forecast->samples[chord->steps].turned;
    double angle = v3_length(turned);
    bool free = tolerates_any_turn(fit->sync);
    if (angle > MOST_TURN && !fit->round && !free && chord->steps > 1)
        return false;
    chord->turn = quat_turn_between(fit->shown.rotation, chord->to.rotation);
    bool backwards = angle > CLEAR_TURN && v3_dot(chord->turn, turned) < 0;
    chord->lags = angle > MOST_TURN || backwards || v3_length2(chord->turn) > MOST_TURN * MOST_TURN;
    if (!chord->lags || free)
        return true;
    if (!fit->round) {
        chord->lags = false;
        return chord->steps == 1;
    }
    // A ball turns the right way as fast as a move can show, and catches up when it slows.
    chord->turn = angle > CLEAR_TURN ? v3_scale(turned, min_of(MOST_TURN / angle, 2))
                                     : v3_limit(chord->turn, MOST_TURN);
    chord->to.rotation = quat_mul(quat_from_turn(chord->turn), fit->shown.rotation);
    return true;
}

static bool turns_close_and_clear(const struct move_fit *fit, const struct chord *chord) {
    const struct forecast *forecast = fit->forecast;
    struct sync_tolerance sync = fit->sync;
    quat step_turn = quat_from_turn(v3_scale(chord->turn, forecast->interval / chord->duration));
    transform pose = fit->shown;
    double depth = sync.error * PLANNED_DEPTH;
    for (int index = 1; index < chord->steps; index++) {
        double share = forecast->samples[index].time / chord->duration;
        const transform *body = &forecast->samples[index].pose;
        pose.position = v3_lerp(fit->shown.position, chord->to.position, share);
        pose.rotation = quat_mul(step_turn, pose.rotation);
        double turn_error2 = turn_distance2(sync, pose.rotation, body->rotation);
        if (!chord->lags && !tolerates_any_turn(sync) && turn_error2 > allowed2(sync, fit->turn_gap, share))
            return false;
        // The forecast is clear, so only a pose that is far from it can be deep in anything.
        double apart = v3_distance(pose.position, body->position) + (fit->round ? 0 : sqrt(turn_error2));
        if (apart + FORECAST_DEPTH <= depth || fit->near->obstacle_count == 0)
            continue;
        if (local_geometry_overlaps(fit->near, fit->shape, pose, index * forecast->interval, depth))
            return false;
    }
    return true;
}

// The first sample from which the last spin alone would lead to the target.
static int steady_sample(const struct move_fit *fit, int steps) {
    const struct forecast_sample *samples = fit->forecast->samples;
    for (int index = steps - 1; index >= 0; index--) {
        double drift = v3_distance(samples[index].spin, samples[steps].spin) * (steps - index) *
                       fit->forecast->interval * fit->sync.reach;
        if (drift > fit->sync.error / 2)
            return index + 1;
    }
    return 0;
}

struct current_move fit_move(const struct forecast *forecast, const struct local_geometry *near,
                             const struct shape *shape, struct sync_tolerance sync, transform shown,
                             double now) {
    const transform *body = &forecast->samples[0].pose;
    struct move_fit fit = {.forecast = forecast,
                           .near = near,
                           .shape = shape,
                           .sync = sync,
                           .shown = shown,
                           .gap = v3_distance(shown.position, body->position),
                           .turn_gap = sqrt(turn_distance2(sync, shown.rotation, body->rotation)),
                           .round = shape->spec.kind == SHAPE_SPHERE &&
                                    v3_length(shape->spec.offset) < FORECAST_DEPTH / 4};

    struct chord chord;
    for (chord.steps = forecast->last;; chord.steps--) {
        chord.to = forecast->samples[chord.steps].pose;
        chord.duration = forecast->samples[chord.steps].time;
        if (stays_close(&fit, &chord) && choose_turn(&fit, &chord) && turns_close_and_clear(&fit, &chord))
            break;
    }

    struct current_move move = straight_move(shown, chord.to, now, chord.duration, forecast->interval);
    move.renewal = now + (chord.steps - 0.5) * forecast->interval;
    move.gap = fit.gap;
    move.turn_gap = fit.turn_gap;
    move.lags = chord.lags;
    move.ends_at_touch = forecast->cut_short && chord.steps == forecast->last;
    move.spin = forecast->samples[chord.steps].spin;
    move.steady_from = now + (steady_sample(&fit, chord.steps) - 0.5) * forecast->interval;
    return move;
}
