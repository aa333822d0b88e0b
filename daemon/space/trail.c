#include "daemon/space/trail.h"

#include "common/rotation.h"

// A body that has been silent for longer than this stood still, and its first step took as long as a client
// leaves between two poses.
#define PAUSE_SECONDS 0.25
#define FIRST_STEP_SECONDS 0.03

// A step is a teleport if it ends further from where the velocity leads than these explain: a pose that comes
// early or late, a change of speed, and a few paces' doubt.
#define JITTER_SECONDS 0.04
#define ACCELERATION_LIMIT 20.0
#define STEP_SLACK 0.3

// In m/s. Steps that are alike are motion, as when a player rides on a train, unless they are faster.
#define MEASURED_SPEED_LIMIT 100.0

static vec3 load(const float v[3]) {
    return v3(v[0], v[1], v[2]);
}

static void store(float to[3], vec3 v) {
    to[0] = (float)v.x;
    to[1] = (float)v.y;
    to[2] = (float)v.z;
}

static quat rotation_of(const struct past_pose *pose) {
    return quat_normalize(
        quat_make(pose->rotation[0], pose->rotation[1], pose->rotation[2], pose->rotation[3]));
}

static struct past_pose pose_of(const struct trail_step *to, double time) {
    quat q = to->rotation;
    struct past_pose pose = {time, .rotation = {(float)q.x, (float)q.y, (float)q.z, (float)q.w}, to->world,
                             to->interior};
    store(pose.position, to->position);
    return pose;
}

static bool is_same_place(const struct past_pose *a, const struct past_pose *b) {
    return v3_equal(load(a->position), load(b->position)) && a->rotation[0] == b->rotation[0] &&
           a->rotation[1] == b->rotation[1] && a->rotation[2] == b->rotation[2] &&
           a->rotation[3] == b->rotation[3] && a->world == b->world && a->interior == b->interior;
}

struct trail trail_start(const struct body *body, double time) {
    struct trail_step here = trail_step_of(body);
    struct trail trail = {pose_of(&here, time), .posed = body_is_posed(body)};
    // Any other body may have been given a velocity that has not moved it yet.
    if (trail.posed)
        store(trail.velocity, body->velocity);
    return trail;
}

static vec3 extrapolate(const struct trail *trail, double time) {
    double seconds = clamp(time - trail->latest.time, 0, TRAIL_EXTRAPOLATION_SECONDS);
    return v3_add_scaled(load(trail->latest.position), load(trail->velocity), trail->posed ? seconds : 0);
}

// How long it was on its way, of the `gap` between two poses.
static double seconds_of_step(const struct trail *trail, vec3 step, vec3 velocity, double gap) {
    if (v3_length2(load(trail->velocity)) > 0)
        return gap;
    if (v3_length2(velocity) > 0)
        return min_of(min_of(gap, PAUSE_SECONDS), v3_length(step) / v3_length(velocity));
    return gap > PAUSE_SECONDS ? FIRST_STEP_SECONDS : gap;
}

static bool explains(vec3 velocity, vec3 step, double seconds) {
    double miss2 = v3_length2(v3_add_scaled(step, velocity, -seconds));
    double slack = STEP_SLACK + ACCELERATION_LIMIT * seconds * seconds / 2;
    return miss2 <= slack * slack || sqrt(miss2) <= slack + v3_length(velocity) * JITTER_SECONDS;
}

static bool is_teleport(const struct trail *trail, vec3 step, vec3 velocity, double seconds) {
    vec3 measured = load(trail->measured);
    return !explains(velocity, step, seconds) &&
           !explains(v3_lerp(load(trail->velocity), velocity, 0.5), step, seconds) &&
           !(v3_dot(measured, step) > 0 && v3_length(measured) <= MEASURED_SPEED_LIMIT &&
             explains(measured, step, seconds));
}

static void advance(struct trail *trail, struct pose_log *log, struct past_pose next, double now) {
    next.earlier = pose_log_add(log, &trail->latest, now);
    trail->latest = next;
}

bool trail_extend(struct trail *trail, struct pose_log *log, const struct trail_step *to, double time,
                  bool jumped, double now) {
    struct past_pose next = pose_of(to, max_of(time, trail->latest.time));
    if (is_same_place(&next, &trail->latest) && (!trail->posed || v3_length2(to->velocity) == 0)) {
        store(trail->velocity, v3_splat(0));
        return false;
    }
    vec3 step = v3_sub(load(next.position), load(trail->latest.position));
    double gap = next.time - trail->latest.time, seconds = seconds_of_step(trail, step, to->velocity, gap);
    jumped |= is_teleport(trail, step, to->velocity, seconds);

    if (gap > 0 && (jumped || seconds < gap)) {
        struct past_pose departure = trail->latest;
        departure.time = jumped ? next.time : next.time - seconds;
        store(departure.position, extrapolate(trail, departure.time));
        advance(trail, log, departure, now);
    }
    if (gap > 0 || jumped) {
        advance(trail, log, next, now);
    } else {
        next.earlier = trail->latest.earlier;
        trail->latest = next;
    }
    store(trail->velocity, to->velocity);
    if (seconds > 0)
        store(trail->measured, v3_scale(step, 1 / max_of(seconds, 0.001)));
    return true;
}

struct trail_moment trail_find(const struct trail *trail, const struct pose_log *log, double time) {
    struct trail_moment moment = {&trail->latest, .poses_read = 1};
    for (const struct past_pose *earlier;
         moment.pose->time > time && (earlier = pose_log_find(log, moment.pose->earlier));
         moment.poses_read++) {
        moment.next = moment.pose;
        moment.pose = earlier;
    }
    moment.position = moment.next ? load(moment.pose->position) : extrapolate(trail, time);
    if (moment.next && moment.pose->time < time) {
        moment.share = (time - moment.pose->time) / (moment.next->time - moment.pose->time);
        moment.position = v3_lerp(moment.position, load(moment.next->position), moment.share);
    }
    return moment;
}

void trail_moment_apply(const struct trail_moment *moment, struct body *body) {
    body->position = moment->position;
    body->rotation = rotation_of(moment->pose);
    if (moment->share > 0)
        body->rotation = quat_slerp(body->rotation, rotation_of(moment->next), moment->share);
    body->world = moment->pose->world;
    body->interior = moment->pose->interior;
}
