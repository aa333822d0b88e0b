#include "daemon/engine/plan/track.h"

#include "daemon/engine/plan/swing.h"
#include "world/command.h"

#define CHARACTER_INTERVAL 0.05
#define CHARACTER_GRAVITY 32.0
#define CHARACTER_DAMPING 0.4

// An impact is hard, and ends a move at the touch, if it bends the path by this many sync errors over a
// horizon.
#define HARD_IMPACT 3.0

// The errors of both bodies, in place and in angle, add up to the gap that players see at a joint.
#define JOINTED_ERROR_SHARE 0.5

#define WIDE_GAP 1.1 // Sync errors.
#define WIDE_GAP_SECONDS 0.03

struct track track_make(const struct body *body, const struct shape *shape, double now) {
    transform pose = body_place(body);
    return (struct track){
        .handle = body->handle,
        .sync = {body->sync_error, shape_outer_radius(shape) + v3_length(shape_centre(shape))},
        .character = body->kind == BODY_CHARACTER,
        .travels = kind_traits(body->kind)->travels,
        .has_model = body_has_model(body),
        .tracked = body->tracked,
        .pose = pose,
        .velocity = body->velocity,
        .awake = body->awake,
        .move = still_move(pose, now)};
}

double track_interval(const struct track *track, const struct physics_settings *settings) {
    return max_of(1 / settings->rate, track->character ? CHARACTER_INTERVAL : 0);
}

void track_take_motion(struct track *track, const struct motion *motion) {
    track->last_velocity = track->velocity;
    track->velocity = track->character
                          ? v3_scale(v3_sub(motion->position, track->pose.position), 1 / CHARACTER_INTERVAL)
                          : motion->velocity;
    track->last_spin = track->spin;
    track->spin = motion->spin;
    track->pose = transform_make(motion->position, motion->rotation);
    track->state = motion->state;
    track->awake = motion->awake;
}

// The forecast knows nothing of walking, swimming or climbing: it carries on as the character last moved.
static vec3 describe_character(struct body *body, const struct track *track) {
    bool falls = !(track->state & (STATE_ON_GROUND | STATE_IN_WATER | STATE_IN_LAVA | STATE_ON_LADDER));
    body->position = track->pose.position;
    body->rotation = track->pose.rotation;
    body->velocity = track->velocity;
    body->spin = v3_splat(0);
    body->friction = body->bounce = body->rolling_friction = 0;
    body->linear_damping = falls ? CHARACTER_DAMPING : 0;
    return v3(0, 0, falls ? -CHARACTER_GRAVITY : 0);
}

static vec3 open_acceleration(const struct body *body, const struct track *track, double interval) {
    vec3 acceleration = v3_add(body->acceleration, v3(0, 0, -body->gravity));
    // The water's lift shows in the last step. It changes as the body bobs, so half of it is the better
    // guess.
    double seen = (track->velocity.z - track->last_velocity.z) / interval;
    if (body->buoyancy > 0 && seen > acceleration.z + 1 && seen < body->buoyancy * fabs(body->gravity))
        acceleration.z = seen / 2;
    if (body->planar)
        acceleration.z = 0;
    return v3_limit(acceleration, SPEED_LIMIT / interval);
}

// A move closes its gap evenly, so after an impact it must be short for the gap not to stay wide for long.
static double closing_seconds(const struct track *track, transform shown) {
    double gap = v3_distance(shown.position, track->pose.position), wide = WIDE_GAP * track->sync.error;
    return gap > wide && !track->character ? max_of(GLIDE_SECONDS, WIDE_GAP_SECONDS * gap / (gap - wide))
                                           : INFINITY;
}

// It goes on as it is, through whatever is in its way.
static vec3 describe_carried(struct body *body) {
    body->collisions = 0;
    body->linear_damping = body->rolling_friction = body->air_drag = body->lift = body->buoyancy = 0;
    return v3_splat(0);
}

void track_plan(struct track *track, struct plan_scratch *scratch, const struct sim *sim,
                const struct physics_settings *settings, double now, bool scarce) {
    struct body body = *sim_body(sim, track->handle);
    bool was_jointed = track->jointed;
    track->jointed = sim_is_jointed(sim, track->handle);
    if (track->jointed || was_jointed)
        track->sync.error = body.sync_error * (track->jointed ? JOINTED_ERROR_SHARE : 1);
    double interval = track_interval(track, settings);
    transform shown = shown_pose(&track->move, now);
    double horizon = settings->sync_horizon;
    if (!scarce)
        horizon = min_of(horizon, closing_seconds(track, shown));
    struct forecast_request request = {
        .body = &body,
        .shape = sim_shape(sim, track->handle),
        .acceleration = track->character         ? describe_character(&body, track)
                        : body_is_carried(&body) ? describe_carried(&body)
                                                 : open_acceleration(&body, track, interval),
        .thorough = !scarce,
        .interval = interval,
        .steps = (int)clamp(horizon / interval + 1e-4, 1, FORECAST_STEPS_LIMIT),
        .least_steps = (int)(GLIDE_SECONDS / interval + 1e-4),
        .bounce_speed = settings->bounce_speed,
        .touch_reach = track->sync.error,
        .hard_speed = HARD_IMPACT * track->sync.error / settings->sync_horizon};
    request.hard_speed += v3_length(request.acceleration) * interval;
    if (track->jointed)
        forecast_swing(&scratch->forecast, &scratch->near, sim, request, track->last_velocity,
                       track->last_spin);
    else
        forecast_run(&scratch->forecast, &scratch->near, sim, &request);
    track->move = fit_move(&scratch->forecast, &scratch->near, request.shape, track->sync, shown, now);
}

void track_plan_rest(struct track *track, double now) {
    track->move =
        straight_move(shown_pose(&track->move, now), track->pose, now, GLIDE_SECONDS, GLIDE_SECONDS);
}
