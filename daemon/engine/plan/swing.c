#include "daemon/engine/plan/swing.h"

#include "common/turn.h"
#include "world/command.h"
#include "world/joint.h"

// Metres a second squared, at the centre or at the far end. More is a jerk, which says nothing of the next
// step.
#define SMOOTH_ACCELERATION 35.0

// Metres or radians. A joint nearer to its limit than this is taken to bear on it, and to go on doing so.
#define BEARING_GAP 0.01

enum { WATCHED_JOINTS_LIMIT = 8 };

// The velocity after a step in which it only turns with the spin, as that of a door does.
static vec3 swung(vec3 velocity, vec3 spin, double interval) {
    return quat_rotate(integrate_rotation(quat_identity(), v3_scale(spin, interval), false), velocity);
}

struct swing {
    vec3 acceleration;    // Of its centre.
    bool turns;           // Its velocity turns with its spin,
    vec3 linear, angular; // and these are the accelerations besides.
};

static struct swing swing_of(const struct forecast_request *request, vec3 last_velocity, vec3 last_spin) {
    const struct body *body = request->body;
    double rate = 1 / request->interval;
    vec3 linear = v3_scale(v3_sub(body->velocity, swung(last_velocity, body->spin, request->interval)), rate);
    vec3 angular = v3_scale(v3_sub(body->spin, last_spin), rate);
    // The wheel of a cart keeps its velocity however it spins.
    vec3 plain = v3_scale(v3_sub(body->velocity, last_velocity), rate);
    bool turns = v3_length2(linear) < v3_length2(plain);
    linear = turns ? linear : plain;
    bool smooth = v3_length(linear) < SMOOTH_ACCELERATION &&
                  v3_length(angular) * shape_outer_radius(request->shape) < SMOOTH_ACCELERATION;
    return smooth ? (struct swing){plain, turns, linear, angular} : (struct swing){0};
}

struct limit_search {
    const struct sim *sim;
    const struct body *body;
    struct forecast *forecast;
    int joints;
};

// How far the joint is inside its limits at a sample. Its other body keeps its velocity and spin.
static double clearance(const struct limit_search *search, const struct joint *joint,
                        const struct forecast_sample *sample) {
    bool first = joint->a == search->body->handle;
    const struct body *other = first && !joint->b ? NULL : sim_body(search->sim, first ? joint->b : joint->a);
    transform place = joint_end_place(other);
    if (other)
        place =
            transform_make(v3_add_scaled(place.position, other->velocity, sample->time),
                           integrate_rotation(place.rotation, v3_scale(other->spin, sample->time), false));
    double position =
        first ? joint_position(joint, sample->pose, place) : joint_position(joint, place, sample->pose);
    return joint->kind == JOINT_ROPE   ? joint->length - position
           : joint->kind == JOINT_BALL ? joint->high - position
                                       : min_of(joint->high - position, position - joint->low);
}

static bool end_at_limit(void *context, const struct joint *joint) {
    struct limit_search *search = context;
    struct forecast *forecast = search->forecast;
    bool stops = joint->kind == JOINT_ROPE ? joint->spring_frequency == 0 : joint->limited;
    double before = stops ? clearance(search, joint, forecast->samples) : 0;
    if (before <= BEARING_GAP)
        return ++search->joints < WATCHED_JOINTS_LIMIT;
    for (int index = 1; index <= forecast->last; index++) {
        struct forecast_sample *end = &forecast->samples[index];
        double after = clearance(search, joint, end);
        if (after < 0) {
            double share = before / (before - after);
            end->time = end[-1].time + (end->time - end[-1].time) * max_of(share, FORECAST_LEAST_SHARE);
            end->pose = transform_make(v3_lerp(end[-1].pose.position, end->pose.position, share),
                                       quat_slerp(end[-1].pose.rotation, end->pose.rotation, share));
            end->turned = v3_lerp(end[-1].turned, end->turned, share);
            forecast->last = index;
        }
        before = after;
    }
    return ++search->joints < WATCHED_JOINTS_LIMIT;
}

static void extrapolate(struct forecast *forecast, const struct forecast_request *request,
                        const struct swing *swing, int steps, aabb known) {
    const struct body *body = request->body;
    double interval = request->interval;
    vec3 offset = shape_centre(request->shape), velocity = body->velocity;
    struct forecast_sample sample = forecast->samples[0] =
        (struct forecast_sample){0, body_place(body), body->spin};
    vec3 centre = transform_point(sample.pose, offset);
    for (int step = 1; step <= steps; step++) {
        sample.spin = v3_add_scaled(sample.spin, swing->angular, interval);
        velocity = v3_add_scaled(swing->turns ? swung(velocity, sample.spin, interval) : velocity,
                                 swing->linear, interval);
        centre = v3_add_scaled(centre, velocity, interval);
        if (!aabb_contains(known, aabb_make(centre, centre)))
            break;
        quat rotation = integrate_rotation(sample.pose.rotation, v3_scale(sample.spin, interval), false);
        sample.time = step * interval;
        sample.pose = transform_make(v3_sub(centre, quat_rotate(rotation, offset)), rotation);
        sample.turned = v3_add_scaled(sample.turned, sample.spin, interval);
        forecast->samples[forecast->last = step] = sample;
    }
}

void forecast_swing(struct forecast *forecast, struct local_geometry *near, const struct sim *sim,
                    struct forecast_request request, vec3 last_velocity, vec3 last_spin) {
    struct swing swing = swing_of(&request, last_velocity, last_spin);
    request.acceleration = swing.acceleration;
    int steps = forecast_begin(forecast, near, sim, &request);
    extrapolate(forecast, &request, &swing, steps, aabb_grow(near->box, -shape_outer_radius(request.shape)));
    sim_visit_joints_of(sim, request.body->handle, end_at_limit,
                        &(struct limit_search){sim, request.body, forecast});
    forecast_end(forecast, near, &request);
}
