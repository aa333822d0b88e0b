#include "daemon/engine/plan/forecast.h"

#include "daemon/engine/plan/proxy_body.h"
#include "daemon/engine/step/dynamics.h"
#include "daemon/engine/step/tumble.h"
#include "world/command.h"

#define STRAY_MARGIN 0.2 // How far contacts may take the body from its path in the open.
#define STRAY_SPEED 2.0  // And how fast.
#define STOPPED_SPEED 0.01
#define SURE_GAP 1e-4 // Far more than a sweep counts as a touch.

// Gives the steps that it gathered for, which is 0 if there are too many parts even for one.
static int gather(struct local_geometry *near, const struct sim *sim,
                  const struct forecast_request *request) {
    const struct body *body = request->body;
    vec3 centre = transform_point(body_place(body), shape_centre(request->shape));
    int steps = request->steps;
    for (; steps > 0; steps /= 2) {
        double time = steps * request->interval;
        double reach = shape_outer_radius(request->shape) + min_of(STRAY_MARGIN, STRAY_SPEED * time);
        aabb path = aabb_sweep(aabb_make(centre, centre), v3_scale(body->velocity, time));
        path = aabb_sweep(path, v3_scale(request->acceleration, time * time / 2));
        if (local_geometry_gather(near, sim, body, centre, aabb_grow(path, reach), request->thorough))
            break;
    }
    return steps;
}

// `pressed` is the velocity that the contacts took from it. Their friction then slows its centre too.
static void resist_rolling(struct proxy_body *proxy, const struct body *body, double pressed) {
    vec3 inverse = proxy->inverse_inertia;
    double loss = body->rolling_resistance * pressed * (proxy->radius + proxy->rim_radius) *
                  max_of(inverse.x, max_of(inverse.y, inverse.z));
    if (loss > 0)
        proxy->spin = v3_limit(proxy->spin, max_of(0, v3_length(proxy->spin) - loss));
}

// How it moves through one step, or through as much of one as comes before a hard impact.
struct forecast_step {
    vec3 travel, turn;
    double seconds;
    bool held, hits;
};

static struct forecast_step take_step(struct proxy_body *proxy, const struct local_geometry *near,
                                      const struct forecast_request *request, int step) {
    double interval = request->interval;
    vec3 before = proxy->velocity;
    apply_flight_forces(request->body, request->acceleration, interval, &proxy->velocity, &proxy->spin);
    // A character changes speed and then moves; a rigid body does both at once.
    vec3 open = v3_lerp(before, proxy->velocity, request->body->kind == BODY_MOVING ? 0.5 : 1);
    vec3 spin = proxy->spin;
    struct proxy_response response =
        proxy_collide(proxy, near, (step - 1) * interval, interval, request->bounce_speed);
    if (!response.touching)
        return (struct forecast_step){v3_scale(open, interval), v3_scale(spin, interval), interval};

    double until = response.share * interval;
    if (response.velocity_change > request->hard_speed &&
        (step > 1 || v3_length(open) * until > request->touch_reach)) {
        proxy->spin = spin;
        return (struct forecast_step){v3_scale(open, until), v3_scale(spin, until), until, .hits = true};
    }
    resist_rolling(proxy, request->body, response.velocity_change);
    if (response.bounces) {
        response.travel = v3_lerp(proxy->velocity, open, response.share);
        response.turning = v3_lerp(proxy->spin, spin, response.share);
    }
    return (struct forecast_step){v3_scale(response.travel, interval), v3_scale(response.turning, interval),
                                  interval, .held = true};
}

static bool has_stopped(const struct proxy_body *proxy) {
    double radius = proxy->outer_radius;
    return v3_length2(proxy->velocity) + v3_length2(proxy->spin) * radius * radius <
           STOPPED_SPEED * STOPPED_SPEED;
}

// Gives the planes that the body stayed clear of all the way.
static uint64_t simulate(struct forecast *forecast, const struct local_geometry *near,
                         const struct forecast_request *request, int steps) {
    struct proxy_body proxy;
    proxy_make(&proxy, request->body, request->shape, near);
    vec3 offset = shape_centre(request->shape);
    aabb known = aabb_grow(near->box, -proxy.outer_radius);
    struct forecast_sample sample = {0, body_place(request->body), proxy.spin};
    forecast->samples[0] = sample;
    struct inertia inertia = inertia_make(shape_unit_inertia(request->shape));
    uint64_t cleared = UINT64_MAX;
    for (int step = 1; step <= steps; step++) {
        struct forecast_step taken = take_step(&proxy, near, request, step);
        proxy.centre = v3_add(proxy.centre, taken.travel);
        if (taken.held || inertia.symmetry == SYMMETRY_FULL)
            proxy.rotation = integrate_rotation(proxy.rotation, taken.turn, true);
        else
            tumble(&inertia, taken.seconds, &proxy.rotation, &proxy.spin);
        if (!aabb_contains(known, aabb_make(proxy.centre, proxy.centre)))
            break;
        // Even a touch at the very start of a step belongs to that step: only its end shows the outcome.
        sample.time =
            (step - 1) * request->interval + max_of(taken.seconds, FORECAST_LEAST_SHARE * request->interval);
        cleared &= proxy_depenetrate(&proxy, near, sample.time, FORECAST_DEPTH);
        sample.pose =
            transform_make(v3_sub(proxy.centre, quat_rotate(proxy.rotation, offset)), proxy.rotation);
        sample.spin = proxy.spin;
        sample.turned = v3_add(sample.turned, taken.turn);
        forecast->samples[forecast->last = step] = sample;

        bool held = taken.held || v3_length2(request->acceleration) == 0;
        if (taken.hits || (held && step >= request->least_steps && has_stopped(&proxy)))
            break;
    }
    return cleared;
}

// An obstacle that the planes do not account for.
struct suspect {
    const struct obstacle *obstacle;
    // A plane that has all of it behind, and that had the body in front when it was found; or a zero normal.
    vec3 normal;
    double offset;
};

static double height_over(const struct suspect *suspect, const struct convex *core) {
    return v3_dot(suspect->normal, convex_support(core, v3_neg(suspect->normal))) - core->radius -
           suspect->offset;
}

static bool stays_in_front(const struct suspect *suspect, const struct convex *before,
                           const struct convex *after) {
    double approach = min_of(v3_dot(suspect->normal, v3_sub(after->centre, before->centre)), 0);
    return v3_length2(suspect->normal) > 0 && height_over(suspect, after) > SURE_GAP &&
           height_over(suspect, before) + approach > SURE_GAP;
}

// A separating plane mostly lasts for several steps, and costs far less to check than a sweep.
static bool is_separated(struct suspect *suspect, const struct convex *before, const struct convex *after) {
    if (stays_in_front(suspect, before, after))
        return true;
    const struct convex *solid = &suspect->obstacle->convex;
    suspect->normal = convex_distance(after, solid).normal;
    if (v3_length2(suspect->normal) == 0)
        return false;
    suspect->offset = v3_dot(suspect->normal, convex_support(solid, suspect->normal)) + solid->radius;
    return stays_in_front(suspect, before, after);
}

// The share of the step to sample `index` that passes before the body meets the obstacle; 1 or more if it
// does not.
static double touch_share(const struct forecast *forecast, const struct convex *cores, aabb swept, int index,
                          struct suspect *suspect) {
    const struct obstacle *obstacle = suspect->obstacle;
    struct convex drifted[2];
    if (v3_length2(obstacle->velocity) > 0) {
        for (int i = 0; i < 2; i++)
            drifted[i] =
                convex_moved(&cores[i], v3_scale(obstacle->velocity, -forecast->samples[index - 1 + i].time));
        cores = drifted;
        swept = aabb_union(convex_bounds(&cores[0]), convex_bounds(&cores[1]));
    }
    if (!aabb_overlaps(swept, obstacle->bounds) || is_separated(suspect, &cores[0], &cores[1]))
        return INFINITY;
    struct convex_hit hit;
    bool touches = convex_sweep(&cores[0], v3_sub(cores[1].centre, cores[0].centre), &obstacle->convex, &hit);
    if (touches && hit.fraction == 0 && index == 1)
        return NAN; // It is in there now, and only the simulation knows the way out.
    return touches ? hit.fraction : convex_overlap(&cores[1], &obstacle->convex) ? 0 : INFINITY;
}

// Corners and planes miss edges, poles and round things. A sweep of the true shape finds those.
static void end_at_unforeseen_touch(struct forecast *forecast, struct local_geometry *near,
                                    const struct shape *shape, size_t part, uint64_t cleared) {
    struct suspect suspects[NEAR_PARTS_LIMIT];
    int count = 0;
    for (int i = 0; i < near->obstacle_count; i++) {
        if (!(near->obstacles[i].planes & cleared))
            suspects[count++] = (struct suspect){&near->obstacles[i]};
    }
    struct convex cores[2];
    aabb bounds[2];
    for (int index = 0; index <= forecast->last && count > 0; index++) {
        struct convex solid = shape_part_convex(shape, part, forecast->samples[index].pose);
        cores[index > 0] = convex_shrunk(&solid, FORECAST_DEPTH);
        bounds[index > 0] = convex_bounds(&cores[index > 0]);
        if (index == 0)
            continue;
        aabb swept = aabb_union(bounds[0], bounds[1]);
        double share = INFINITY;
        for (int i = 0; i < count; i++) {
            double own = touch_share(forecast, cores, swept, index, &suspects[i]);
            if (isnan(own))
                suspects[i--] = suspects[--count];
            else
                share = min_of(share, own);
        }
        if (share <= 1) {
            // It keeps the rotation that was swept, which is known to fit.
            struct forecast_sample *end = &forecast->samples[index], *before = end - 1;
            vec3 travel = v3_scale(v3_sub(cores[1].centre, cores[0].centre), share);
            double time = before->time + (end->time - before->time) * max_of(share, FORECAST_LEAST_SHARE);
            *end = *before;
            end->time = time;
            end->pose.position = v3_add(before->pose.position, travel);
            // The whole step may have relied on its turn to stay clear of something else.
            if (local_geometry_overlaps(near, shape, end->pose, time, 1.1 * FORECAST_DEPTH))
                end->pose = before->pose;
            forecast->last = index;
        }
        cores[0] = cores[1];
        bounds[0] = bounds[1];
    }
}

int forecast_begin(struct forecast *forecast, struct local_geometry *near, const struct sim *sim,
                   const struct forecast_request *request) {
    forecast->interval = request->interval;
    forecast->last = 0;
    return gather(near, sim, request);
}

void forecast_end(struct forecast *forecast, struct local_geometry *near,
                  const struct forecast_request *request, uint64_t cleared) {
    for (size_t part = 0; part < shape_part_count(request->shape); part++)
        end_at_unforeseen_touch(forecast, near, request->shape, part, cleared);
    if (forecast->last == 0) {
        // With nothing known of the way ahead, the one safe place is where the body is.
        forecast->samples[forecast->last = 1] = forecast->samples[0];
        forecast->samples[1].time = request->interval;
    }
    forecast->cut_short = forecast->samples[forecast->last].time < request->steps * request->interval - 1e-9;
}

void forecast_run(struct forecast *forecast, struct local_geometry *near, const struct sim *sim,
                  const struct forecast_request *request) {
    int steps = forecast_begin(forecast, near, sim, request);
    forecast_end(forecast, near, request, simulate(forecast, near, request, steps));
}
