#include "daemon/engine/plan/current_move.h"

#include "common/rotation.h"

#define STILL_SPEED 0.03   // Slower bodies are about to fall asleep.
#define STILL_SHARE 0.25   // Of the sync error: how far off such a body's object may wait for that.
#define HARDEST_BRAKING 40 // Metres a second squared. More is an impact, which says nothing of the next step.
#define DELIVERY_SECONDS 0.005

struct current_move still_move(transform pose, double now) {
    return (struct current_move){.from = pose, .to = pose, .start = now, .end = now, .renewal = now - 1};
}

struct current_move straight_move(transform from, transform to, double now, double duration,
                                  double interval) {
    vec3 turn = quat_turn_between(from.rotation, to.rotation);
    return (struct current_move){.from = from,
                                 .to = to,
                                 .start = now,
                                 .end = now + duration,
                                 .renewal = now + duration - interval / 2,
                                 .spin = v3_scale(turn, 1 / duration),
                                 .steady_from = now,
                                 .shown = from.rotation,
                                 .step_turn = quat_from_turn(v3_scale(turn, interval / duration)),
                                 .shown_time = now};
}

static double progress(const struct current_move *move, double now) {
    return now >= move->end ? 1 : (now - move->start) / (move->end - move->start);
}

vec3 shown_position(const struct current_move *move, double now) {
    return v3_lerp(move->from.position, move->to.position, progress(move, now));
}

transform shown_pose(const struct current_move *move, double now) {
    if (now >= move->end)
        return move->to;
    return transform_make(shown_position(move, now),
                          quat_slerp(move->from.rotation, move->to.rotation, progress(move, now)));
}

static double square(double x) {
    return x * x;
}

static bool strays(const struct current_move *move, struct sync_tolerance sync, const struct motion *motion,
                   vec3 velocity, double now, double interval) {
    double allowed2 = square(sync.error + move->gap * (1 - progress(move, now)));
    if (v3_length2(v3_sub(shown_position(move, now), motion->position)) > allowed2)
        return true;
    // After an impact, waiting for the next step to prove it would only make the gap wider.
    double next = now + interval;
    vec3 expected = v3_add_scaled(motion->position, velocity, interval);
    return next < move->renewal && v3_length2(v3_sub(shown_position(move, next), expected)) > 1.5 * allowed2;
}

// Whether the body will halt before the target. It stops within v^2 / 2a.
static bool overshoots(const struct current_move *move, struct sync_tolerance sync,
                       const struct motion *motion, vec3 velocity, vec3 last_velocity, double interval) {
    vec3 ahead = v3_sub(move->to.position, motion->position);
    double speed2 = v3_length2(velocity);
    if (speed2 < square(STILL_SPEED))
        return v3_length2(last_velocity) < square(STILL_SPEED) && v3_length2(ahead) > square(sync.error);
    // A body that rises slows too, but goes on falling; only what slows it along the ground brings it to a
    // stop.
    vec3 level = v3(velocity.x, velocity.y, 0);
    double speed = v3_length(level);
    double braking = (v3_length(v3(last_velocity.x, last_velocity.y, 0)) - speed) / interval;
    if (braking <= 0 || braking > HARDEST_BRAKING || square(velocity.z) > speed2 / 2)
        return false;
    return v3_dot(ahead, level) / speed - speed * speed / (2 * braking) > sync.error;
}

static bool turns_wrongly(struct current_move *move, struct sync_tolerance sync, const struct motion *motion,
                          double now, double interval) {
    if (fabs(now - interval - move->shown_time) < 1e-6)
        move->shown = quat_mul(move->step_turn, move->shown);
    else
        move->shown = shown_pose(move, now).rotation;
    move->shown_time = now;
    double allowed = sync.error + move->turn_gap * (1 - progress(move, now));
    if (!move->lags && turn_distance2(sync, move->shown, motion->rotation) > square(allowed))
        return true;
    if (now < move->steady_from)
        return false;
    double fastest = move->lags ? MOST_TURN / (move->end - move->start) : INFINITY;
    vec3 change = v3_sub(v3_limit(motion->spin, fastest), v3_limit(move->spin, fastest));
    return v3_length2(change) * square((move->end - now) * sync.reach) > square(sync.error);
}

static bool still_needs_move(const struct current_move *move, struct sync_tolerance sync,
                             const struct motion *motion, vec3 velocity) {
    double allowed2 = square(sync.error * STILL_SHARE);
    return v3_length2(velocity) > square(STILL_SPEED) ||
           v3_length2(motion->spin) * square(sync.reach) > square(STILL_SPEED) ||
           v3_length2(v3_sub(move->to.position, motion->position)) > allowed2 ||
           turn_distance2(sync, move->to.rotation, motion->rotation) > allowed2;
}

bool needs_replan(struct current_move *move, struct sync_tolerance sync, const struct motion *motion,
                  vec3 velocity, vec3 last_velocity, double now, double interval) {
    if (now > move->renewal)
        return still_needs_move(move, sync, motion, velocity);
    // An object stands between one move and the next, and a fast body would leave it too far behind.
    if (!move->ends_at_touch && now + interval > move->renewal &&
        v3_length2(velocity) * square(DELIVERY_SECONDS) > square(sync.error / 2))
        return true;
    return strays(move, sync, motion, velocity, now, interval) ||
           overshoots(move, sync, motion, velocity, last_velocity, interval) ||
           (!tolerates_any_turn(sync) && turns_wrongly(move, sync, motion, now, interval));
}
