#include "daemon/engine/plan/course.h"

#include "common/rotation.h"

#define STILL_SPEED 0.03   // Slower bodies are about to fall asleep.
#define STILL_SHARE 0.25   // Of the sync error: how far off such a body's object may wait for that.
#define HARDEST_BRAKING 40 // Metres a second squared. More is a blow, which says nothing of the next step.
#define DELIVERY_SECONDS 0.005

struct course course_still(transform pose, double now) {
    return (struct course){.from = pose, .to = pose, .start = now, .end = now, .renewal = now - 1};
}

struct course course_between(transform from, transform to, double now, double duration, double interval) {
    vec3 turn = quat_turn_between(from.rotation, to.rotation);
    return (struct course){.from = from,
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

static double progress(const struct course *course, double now) {
    return now >= course->end ? 1 : (now - course->start) / (course->end - course->start);
}

vec3 course_position(const struct course *course, double now) {
    return v3_lerp(course->from.position, course->to.position, progress(course, now));
}

transform course_pose(const struct course *course, double now) {
    if (now >= course->end)
        return course->to;
    return transform_make(course_position(course, now),
                          quat_slerp(course->from.rotation, course->to.rotation, progress(course, now)));
}

static double square(double x) {
    return x * x;
}

static bool strays(const struct course *course, struct fit fit, const struct motion *motion, vec3 velocity,
                   double now, double interval) {
    double allowed2 = square(fit.error + course->gap * (1 - progress(course, now)));
    if (v3_length2(v3_sub(course_position(course, now), motion->position)) > allowed2)
        return true;
    // After a blow, waiting for the next step to prove it would only make the gap wider.
    double next = now + interval;
    vec3 expected = v3_add_scaled(motion->position, velocity, interval);
    return next < course->renewal &&
           v3_length2(v3_sub(course_position(course, next), expected)) > 1.5 * allowed2;
}

// Whether the body will halt before the target. It stops within v^2 / 2a.
static bool overshoots(const struct course *course, struct fit fit, const struct motion *motion,
                       vec3 velocity, vec3 last_velocity, double interval) {
    vec3 ahead = v3_sub(course->to.position, motion->position);
    double speed2 = v3_length2(velocity);
    if (speed2 < square(STILL_SPEED))
        return v3_length2(last_velocity) < square(STILL_SPEED) && v3_length2(ahead) > square(fit.error);
    // A body that rises slows too, but goes on falling; only what slows it along the ground brings it to a
    // stop.
    vec3 level = v3(velocity.x, velocity.y, 0);
    double speed = v3_length(level);
    double braking = (v3_length(v3(last_velocity.x, last_velocity.y, 0)) - speed) / interval;
    if (braking <= 0 || braking > HARDEST_BRAKING || square(velocity.z) > speed2 / 2)
        return false;
    return v3_dot(ahead, level) / speed - speed * speed / (2 * braking) > fit.error;
}

static bool misturns(struct course *course, struct fit fit, const struct motion *motion, double now,
                     double interval) {
    if (fabs(now - interval - course->shown_time) < 1e-6)
        course->shown = quat_mul(course->step_turn, course->shown);
    else
        course->shown = course_pose(course, now).rotation;
    course->shown_time = now;
    double allowed = fit.error + course->turn_gap * (1 - progress(course, now));
    if (!course->lags && fit_turn_distance2(fit, course->shown, motion->rotation) > square(allowed))
        return true;
    if (now < course->steady_from)
        return false;
    double fastest = course->lags ? MOST_TURN / (course->end - course->start) : INFINITY;
    vec3 change = v3_sub(v3_limit(motion->spin, fastest), v3_limit(course->spin, fastest));
    return v3_length2(change) * square((course->end - now) * fit.reach) > square(fit.error);
}

static bool still_needs_move(const struct course *course, struct fit fit, const struct motion *motion,
                             vec3 velocity) {
    double allowed2 = square(fit.error * STILL_SHARE);
    return v3_length2(velocity) > square(STILL_SPEED) ||
           v3_length2(motion->spin) * square(fit.reach) > square(STILL_SPEED) ||
           v3_length2(v3_sub(course->to.position, motion->position)) > allowed2 ||
           fit_turn_distance2(fit, course->to.rotation, motion->rotation) > allowed2;
}

bool course_review(struct course *course, struct fit fit, const struct motion *motion, vec3 velocity,
                   vec3 last_velocity, double now, double interval) {
    if (now > course->renewal)
        return still_needs_move(course, fit, motion, velocity);
    // An object stands between one move and the next, and a fast body would leave it too far behind.
    if (!course->ends_at_touch && now + interval > course->renewal &&
        v3_length2(velocity) * square(DELIVERY_SECONDS) > square(fit.error / 2))
        return true;
    return strays(course, fit, motion, velocity, now, interval) ||
           overshoots(course, fit, motion, velocity, last_velocity, interval) ||
           (!fit_ignores_turns(fit) && misturns(course, fit, motion, now, interval));
}
