#include "daemon/engine/plan/forecast.h"

#include "daemon/engine/plan/proxy_body.h"
#include "daemon/engine/step/dynamics.h"
#include "daemon/engine/step/tumble.h"
#include "world/command.h"

#define STRAY_MARGIN 0.2 // How far contacts may take the body from its path in the open.
#define STRAY_SPEED 2.0  // And how fast.
#define STOPPED_SPEED 0.01
#define IMPACT_SPEED 0.3 // Slower than this, a corner is only being pressed on by one step's gravity.

// A body that flies, slides or rolls is taken this many steps at a time, unless the arcs of its corners would
// then be further than this from the straight lines that its contacts assume.
enum { LEAP_STEPS = 3 };
#define LEAP_ARC_ERROR 0.004
#define LEAP_IMPACT_SPEED 0.1

#define PLANE_PRECISION 0.002 // A separating plane need not be the best.
#define SURE_GAP 1e-4         // Far more than a sweep counts as a touch.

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

// How it moves through one step or a leap, or through as much of one as comes before a hard impact.
struct forecast_step {
    vec3 travel, turn;
    double seconds;
    bool held, hits;
    bool near_plane, strikes;
};

// Takes the `count` steps after the first `done` as one.
static struct forecast_step take_steps(struct proxy_body *proxy, const struct local_geometry *near,
                                       const struct forecast_request *request, int done, int count) {
    double seconds = count * request->interval;
    vec3 before = proxy->velocity, spin_before = proxy->spin;
    vec3 open = v3_splat(0);
    for (int i = 0; i < count; i++) {
        vec3 last = proxy->velocity;
        apply_flight_forces(request->body, request->acceleration, request->interval, &proxy->velocity,
                            &proxy->spin);
        // A character changes speed and then moves; a rigid body does both at once.
        open = v3_add_scaled(
            open, v3_lerp(last, proxy->velocity, request->body->kind == BODY_MOVING ? 0.5 : 1), 1.0 / count);
    }
    // Where each step moves at the speed that it ends with, their mean lags this far behind the last.
    double lag = (count - 1.0) / (2 * count);
    vec3 spin = proxy->spin;
    struct proxy_step step = {done * request->interval, seconds,
                              v3_scale(request->acceleration, count > 1 ? seconds : 0),
                              count > 1 ? LEAP_IMPACT_SPEED : IMPACT_SPEED, request->bounce_speed};
    struct proxy_response response = proxy_collide(proxy, near, &step);
    if (!response.touching)
        return (struct forecast_step){v3_scale(open, seconds),
                                      v3_scale(v3_lerp(spin, spin_before, lag), seconds), seconds,
                                      .near_plane = response.near_plane};

    double until = response.share * seconds;
    if (response.velocity_change > request->hard_speed + v3_length(step.pressing) &&
        (done > 0 || v3_length(open) * until > request->touch_reach)) {
        proxy->spin = spin;
        return (struct forecast_step){v3_scale(open, until), v3_scale(spin, until), until,
                                      .hits = true,          .near_plane = true,    .strikes = true};
    }
    resist_rolling(proxy, request->body, response.velocity_change);
    if (response.bounces) {
        response.travel = v3_lerp(proxy->velocity, open, response.share);
        response.turning = v3_lerp(proxy->spin, spin, response.share);
    }
    return (struct forecast_step){v3_scale(v3_lerp(response.travel, before, lag), seconds),
                                  v3_scale(v3_lerp(response.turning, spin_before, lag), seconds),
                                  seconds,
                                  .held = true,
                                  .near_plane = true,
                                  .strikes = response.strikes};
}

// How many steps, up to `most`, it can take at once while it is near a plane.
static int leap_near_plane(const struct proxy_body *proxy, double interval, int most) {
    double error = v3_length2(proxy->spin) * interval * interval * (proxy->outer_radius - proxy->radius) / 2;
    while (most > 1 && error * most * most > LEAP_ARC_ERROR)
        most--;
    return most;
}

// Tries up to `most` steps as one, after the step `last`. Gives how many it took, or 0 if something happens
// in them that needs single steps.
static int leap(struct proxy_body *proxy, const struct local_geometry *near,
                const struct forecast_request *request, int done, int most, struct forecast_step *last) {
    int safe = leap_near_plane(proxy, request->interval, most), count = last->near_plane ? safe : most;
    if (count < 2 || last->strikes)
        return 0;
    vec3 velocity = proxy->velocity, spin = proxy->spin;
    struct forecast_step taken = take_steps(proxy, near, request, done, count);
    if (taken.strikes || taken.held != last->held || (taken.near_plane && count > safe)) {
        proxy->velocity = velocity;
        proxy->spin = spin;
        return 0;
    }
    *last = taken;
    return count;
}

static bool has_stopped(const struct proxy_body *proxy) {
    double radius = proxy->outer_radius;
    return v3_length2(proxy->velocity) + v3_length2(proxy->spin) * radius * radius <
           STOPPED_SPEED * STOPPED_SPEED;
}

// The samples within a leap of `count` steps, which ends at the last, and in which the velocity had that
// `gain`.
static void fill_leap(struct forecast *forecast, int count, vec3 offset, vec3 gain) {
    const struct forecast_sample *end = &forecast->samples[forecast->last], *start = end - count;
    vec3 from = transform_point(start->pose, offset), to = transform_point(end->pose, offset);
    for (int step = 1; step < count; step++) {
        double share = (double)step / count;
        vec3 centre =
            v3_add_scaled(v3_lerp(from, to, share), gain, (share - 1) * step * forecast->interval / 2);
        quat a = start->pose.rotation, b = end->pose.rotation;
        vec3 part = v3_lerp(v3(a.x, a.y, a.z), v3(b.x, b.y, b.z), share);
        quat rotation = quat_normalize(quat_make(part.x, part.y, part.z, a.w + (b.w - a.w) * share));
        forecast->samples[forecast->last - count + step] = (struct forecast_sample){
            start->time + step * forecast->interval,
            transform_make(v3_sub(centre, quat_rotate(rotation, offset)), rotation),
            v3_lerp(start->spin, end->spin, share), v3_lerp(start->turned, end->turned, share),
            start->cleared & end->cleared};
    }
}

// So that a leap turns by well under half a turn, and its arc stays near the line that its contacts assume.
static int longest_leap(const struct proxy_body *proxy, const struct forecast_request *request, int left) {
    double step2 = request->interval * request->interval;
    bool gentle = v3_length2(proxy->spin) * step2 * LEAP_STEPS * LEAP_STEPS < 1 &&
                  v3_length(request->acceleration) * step2 < LEAP_ARC_ERROR;
    return !gentle ? 1 : left < LEAP_STEPS ? left : LEAP_STEPS;
}

static void simulate(struct forecast *forecast, const struct local_geometry *near,
                     const struct forecast_request *request, int steps) {
    struct proxy_body proxy;
    proxy_make(&proxy, request->body, request->shape, near);
    vec3 offset = shape_centre(request->shape);
    aabb known = aabb_grow(near->box, -proxy.outer_radius);
    struct forecast_sample sample = {0, body_place(request->body), proxy.spin, .cleared = UINT64_MAX};
    forecast->samples[0] = sample;
    struct inertia inertia = inertia_make(shape_unit_inertia(request->shape));
    struct forecast_step taken = {0};
    for (int done = 0, next_leap = 1; done < steps;) {
        vec3 velocity = proxy.velocity;
        int count = 0;
        if (done >= next_leap) {
            count = leap(&proxy, near, request, done, longest_leap(&proxy, request, steps - done), &taken);
            next_leap = count > 0 ? 0 : done + LEAP_STEPS - 1;
        }
        if (count == 0)
            taken = take_steps(&proxy, near, request, done, count = 1);
        proxy.centre = v3_add(proxy.centre, taken.travel);
        if (taken.held || inertia.symmetry == SYMMETRY_FULL)
            proxy.rotation = integrate_rotation(proxy.rotation, taken.turn, true);
        else
            tumble(&inertia, taken.seconds, &proxy.rotation, &proxy.spin);
        if (!aabb_contains(known, aabb_make(proxy.centre, proxy.centre)))
            break;
        // Even a touch at the very start of a step belongs to that step: only its end shows the outcome.
        sample.time =
            done * request->interval + max_of(taken.seconds, FORECAST_LEAST_SHARE * request->interval);
        sample.cleared = proxy_depenetrate(&proxy, near, sample.time, FORECAST_DEPTH);
        sample.pose =
            transform_make(v3_sub(proxy.centre, quat_rotate(proxy.rotation, offset)), proxy.rotation);
        sample.spin = proxy.spin;
        sample.turned = v3_add(sample.turned, taken.turn);
        forecast->samples[forecast->last = done += count] = sample;
        fill_leap(forecast, count, offset, v3_sub(proxy.velocity, velocity));

        bool held = taken.held || v3_length2(request->acceleration) == 0;
        if (taken.hits || (held && done >= request->least_steps && has_stopped(&proxy)))
            break;
    }
}

// An obstacle that the planes do not account for.
struct suspect {
    const struct obstacle *obstacle;
    // A plane that has all of it behind, and that had the body in front when it was found; or a zero normal.
    vec3 normal;
    double offset;
    int sample;    // The last at which the body was measured against that plane,
    double height; // and how far in front it was.
};

// One part of the body, a little smaller than it is, in the step to sample `index`.
struct stride {
    int index;
    struct convex cores[2];
    aabb bounds[2];
};

static double height_over(const struct suspect *suspect, const struct convex *core) {
    return v3_dot(suspect->normal, convex_support(core, v3_neg(suspect->normal))) - core->radius -
           suspect->offset;
}

static bool stays_in_front(struct suspect *suspect, const struct convex cores[2], int index) {
    if (v3_length2(suspect->normal) == 0)
        return false;
    double approach = min_of(v3_dot(suspect->normal, v3_sub(cores[1].centre, cores[0].centre)), 0);
    double before = suspect->sample == index - 1 ? suspect->height : height_over(suspect, &cores[0]);
    suspect->sample = index;
    suspect->height = height_over(suspect, &cores[1]);
    return suspect->height > SURE_GAP && before + approach > SURE_GAP;
}

// A separating plane mostly lasts for several steps, and costs far less to check than a sweep.
static bool is_separated(struct suspect *suspect, const struct convex cores[2], int index) {
    if (stays_in_front(suspect, cores, index))
        return true;
    const struct convex *solid = &suspect->obstacle->convex;
    vec3 guess = v3_length2(suspect->normal) > 0 ? suspect->normal : v3_sub(cores[1].centre, solid->centre);
    suspect->normal = convex_gap_within(&cores[1], solid, guess, INFINITY, PLANE_PRECISION).normal;
    if (v3_length2(suspect->normal) == 0)
        return false;
    suspect->offset = v3_dot(suspect->normal, convex_support(solid, suspect->normal)) + solid->radius;
    suspect->sample = -1;
    return stays_in_front(suspect, cores, index);
}

// The share of the stride that passes before the body meets the obstacle; 1 or more if it does not.
static double touch_share(const struct forecast *forecast, const struct stride *stride,
                          struct suspect *suspect) {
    const struct obstacle *obstacle = suspect->obstacle;
    const struct convex *cores = stride->cores;
    aabb swept = aabb_union(stride->bounds[0], stride->bounds[1]);
    struct convex drifted[2];
    if (v3_length2(obstacle->velocity) > 0) {
        for (int i = 0; i < 2; i++)
            drifted[i] = convex_moved(
                &cores[i], v3_scale(obstacle->velocity, -forecast->samples[stride->index - 1 + i].time));
        cores = drifted;
        swept = aabb_union(convex_bounds(&cores[0]), convex_bounds(&cores[1]));
    }
    if (!aabb_overlaps(swept, obstacle->bounds) || is_separated(suspect, cores, stride->index))
        return INFINITY;
    struct convex_hit hit;
    bool touches = convex_sweep(&cores[0], v3_sub(cores[1].centre, cores[0].centre), &obstacle->convex, &hit);
    if (touches && hit.fraction == 0 && stride->index == 1)
        return NAN; // It is in there now, and only the simulation knows the way out.
    return touches ? hit.fraction : convex_overlap(&cores[1], &obstacle->convex) ? 0 : INFINITY;
}

static void place_stride(struct stride *stride, const struct forecast *forecast, const struct shape *shape,
                         size_t part, int index) {
    if (stride->index == index)
        return;
    bool follows = index > 1 && stride->index == index - 1;
    if (follows) {
        stride->cores[0] = stride->cores[1];
        stride->bounds[0] = stride->bounds[1];
    }
    for (int end = follows; end < 2; end++) {
        struct convex solid = shape_part_convex(shape, part, forecast->samples[index - 1 + end].pose);
        stride->cores[end] = convex_shrunk(&solid, FORECAST_DEPTH);
        stride->bounds[end] = convex_bounds(&stride->cores[end]);
    }
    stride->index = index;
}

// Whether the step to sample `index` needs the true shape. `reach` is that shape's, from the model's origin.
static bool may_touch(const struct forecast *forecast, int index, double reach,
                      const struct suspect *suspect) {
    const struct forecast_sample *end = &forecast->samples[index], *before = end - 1;
    const struct obstacle *obstacle = suspect->obstacle;
    if (obstacle->planes & before->cleared & end->cleared)
        return false;
    vec3 from = v3_add_scaled(before->pose.position, obstacle->velocity, -before->time),
         to = v3_add_scaled(end->pose.position, obstacle->velocity, -end->time);
    if (v3_length2(suspect->normal) > 0 &&
        min_of(v3_dot(suspect->normal, from), v3_dot(suspect->normal, to)) - suspect->offset > reach)
        return false;
    return aabb_overlaps(aabb_grow(aabb_make(v3_min(from, to), v3_max(from, to)), reach), obstacle->bounds);
}

// It keeps the rotation that was swept, which is known to fit.
static void end_within_stride(struct forecast *forecast, const struct local_geometry *near,
                              const struct shape *shape, const struct stride *stride, double share) {
    struct forecast_sample *end = &forecast->samples[stride->index], *before = end - 1;
    vec3 travel = v3_scale(v3_sub(stride->cores[1].centre, stride->cores[0].centre), share);
    double time = before->time + (end->time - before->time) * max_of(share, FORECAST_LEAST_SHARE);
    uint64_t cleared = before->cleared & end->cleared;
    *end = *before;
    end->time = time;
    end->cleared = cleared;
    end->pose.position = v3_add(before->pose.position, travel);
    // The whole step may have relied on its turn to stay clear of something else.
    if (local_geometry_overlaps(near, shape, end->pose, time, 1.1 * FORECAST_DEPTH))
        end->pose = before->pose;
    forecast->last = stride->index;
}

// Corners and planes miss edges, poles and round things. A sweep of the true shape finds those.
static void end_at_unforeseen_touch(struct forecast *forecast, struct local_geometry *near,
                                    const struct shape *shape, size_t part) {
    uint64_t always_cleared = UINT64_MAX;
    for (int index = 0; index <= forecast->last; index++)
        always_cleared &= forecast->samples[index].cleared;
    struct suspect suspects[NEAR_PARTS_LIMIT];
    int count = 0;
    for (int i = 0; i < near->obstacle_count; i++) {
        if (!(near->obstacles[i].planes & always_cleared))
            suspects[count++] = (struct suspect){&near->obstacles[i]};
    }
    double reach = shape_outer_radius(shape) + v3_length(shape_centre(shape));
    struct stride stride;
    stride.index = 0;
    for (int index = 1; index <= forecast->last && count > 0; index++) {
        double share = INFINITY;
        for (int i = 0; i < count; i++) {
            if (!may_touch(forecast, index, reach, &suspects[i]))
                continue;
            place_stride(&stride, forecast, shape, part, index);
            double own = touch_share(forecast, &stride, &suspects[i]);
            if (isnan(own))
                suspects[i--] = suspects[--count];
            else
                share = min_of(share, own);
        }
        if (share <= 1)
            end_within_stride(forecast, near, shape, &stride, share);
    }
}

int forecast_begin(struct forecast *forecast, struct local_geometry *near, const struct sim *sim,
                   const struct forecast_request *request) {
    forecast->interval = request->interval;
    forecast->last = 0;
    return gather(near, sim, request);
}

void forecast_end(struct forecast *forecast, struct local_geometry *near,
                  const struct forecast_request *request) {
    for (size_t part = 0; part < shape_part_count(request->shape); part++)
        end_at_unforeseen_touch(forecast, near, request->shape, part);
    if (forecast->last == 0) {
        // With nothing known of the way ahead, the one safe place is where the body is.
        forecast->samples[forecast->last = 1] = forecast->samples[0];
        forecast->samples[1].time = request->interval;
    }
    forecast->cut_short = forecast->samples[forecast->last].time < request->steps * request->interval - 1e-9;
}

// A forecast that got nowhere ends where the body is, and a blow may have pressed that into a face.
static void lift_out(struct forecast_sample *end, const struct local_geometry *near,
                     const struct forecast_request *request) {
    struct proxy_body proxy;
    proxy_make(&proxy, request->body, request->shape, near);
    vec3 before = proxy.centre;
    proxy_depenetrate(&proxy, near, end->time, FORECAST_DEPTH);
    end->pose.position = v3_add(end->pose.position, v3_sub(proxy.centre, before));
}

void forecast_run(struct forecast *forecast, struct local_geometry *near, const struct sim *sim,
                  const struct forecast_request *request) {
    int steps = forecast_begin(forecast, near, sim, request);
    simulate(forecast, near, request, steps);
    forecast_end(forecast, near, request);
    if (forecast->last == 1 && v3_equal(forecast->samples[1].pose.position, request->body->position))
        lift_out(&forecast->samples[1], near, request);
}
