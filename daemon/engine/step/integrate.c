// Takes bodies to the solver, and what it found back to them: speeds, new places and collisions.
#include "daemon/engine/step/state.h"

// A body that is pushed out of an overlap faster than this may be pushed into something else.
#define PUSHED_SPEED 0.1

// Metres in a step: of a move that is always swept, and of the least turn that is ever checked.
#define SWEPT_DISTANCE 0.1
#define WIDE_TURN 0.01

static struct solver_speed solver_speed(vec3 linear, vec3 angular) {
    return (struct solver_speed){to_float3(linear), to_float3(angular)};
}

void load_solver_body(const struct rigid *rigid, struct solver_body *body) {
    const struct body *record = &rigid->record;
    struct solver_speed speed = solver_speed(rigid->velocity, rigid->spin);
    float inverse_mass = (float)rigid->inverse_mass;
    if (rigid->nature != NATURE_MOVING) {
        *body =
            (struct solver_body){speed, speed, .inverse_mass = inverse_mass, .inverse_mass_z = inverse_mass};
        return;
    }
    mat3 axes = mat3_from_quat(record->rotation);
    const mat3 *local = &rigid->inverse_inertia;
    mat3 half = {mat3_mul(&axes, local->x), mat3_mul(&axes, local->y), mat3_mul(&axes, local->z)};
    vec3 x = mat3_mul(&half, v3(axes.x.x, axes.y.x, axes.z.x)),
         y = mat3_mul(&half, v3(axes.x.y, axes.y.y, axes.z.y));
    vec3 z = mat3_mul(&half, v3(axes.x.z, axes.y.z, axes.z.z));
    *body = (struct solver_body){speed,
                                 solver_speed(record->velocity, record->spin),
                                 .inverse_mass = inverse_mass,
                                 .inverse_mass_z = record->planar ? 0 : inverse_mass,
                                 (float)x.x,
                                 (float)x.y,
                                 (float)x.z,
                                 (float)y.y,
                                 (float)y.z,
                                 (float)z.z};
}

// A body that meets two faces of one thing in a step has hit it once, at the greater speed.
static void report_collision(const struct sim *sim, const struct rigid *rigid, struct party other, vec3 point,
                             double speed, struct sim_output *output) {
    if (rigid->nature != NATURE_MOVING || speed < rigid->record.collision_speed)
        return;
    struct event event = {EVENT_COLLIDED, rigid->record.handle, other, point, speed};
    for (size_t i = output->events.count; i > sim->first_event; i--) {
        struct event *earlier = &output->events.items[i - 1];
        if (earlier->subject != event.subject)
            break;
        if (earlier->other.type == other.type && earlier->other.handle == other.handle &&
            earlier->other.id == other.id) {
            *earlier = speed > earlier->amount ? event : *earlier;
            return;
        }
    }
    array_push(&output->events, event);
}

static void report_contact(struct sim *sim, const struct contact *contact, const struct solver_result *result,
                           struct sim_output *output) {
    const struct manifold *manifold = contact->manifold;
    const struct rigid *a = sim->awake.items[contact->a];
    vec3 point = v3_add_scaled(a->convex.centre, a->motion, manifold->time);
    for (int i = 0; i < manifold->count; i++)
        point = v3_add_scaled(point, from_float3(manifold->points[i].arm),
                              result->impulses.normal[i] / result->load);
    // Short of the other body still, the point is put on that.
    if (manifold->time == 0)
        point = v3_add_scaled(point, from_float3(manifold->normal), -manifold_gap(manifold));
    if (contact->footing) {
        report_collision(sim, a, contact->footing->party, point, result->closing, output);
        return;
    }
    const struct rigid *b = sim->awake.items[contact->b];
    report_collision(sim, a, body_party(&b->record), point, result->closing, output);
    report_collision(sim, b, body_party(&a->record), point, result->closing, output);
}

void take_result(struct sim *sim, const struct contact *contact, const struct solver_result *result,
                 struct sim_output *output) {
    struct manifold *manifold = contact->manifold;
    const struct impulses *impulses = &result->impulses;
    if (!isfinite(result->load + result->closing + impulses->friction.x + impulses->twist)) {
        manifold->impulses = (struct impulses){0};
        return;
    }
    // The impulse of a blow is no guide to the next step, unless the blows keep coming.
    bool struck = result->struck != 0;
    if (!struck || manifold->struck)
        manifold->impulses = *impulses;
    manifold->struck = struck;
    if (result->load > 0 && !manifold->touching) {
        manifold->touching = true;
        report_contact(sim, contact, result, output);
    }
}

// The solver's floats can overflow on absurd masses and sizes; such a body then stops for a step.
static vec3 tamed(float3 speed, double limit) {
    vec3 v = from_float3(speed);
    double length2 = v3_length2(v);
    return length2 <= limit * limit ? v : isfinite(length2) ? v3_limit(v, limit) : v3_splat(0);
}

// A body that was knocked out of its tree box must still be found by zones, commands and look-ups.
static void keep_filed(struct sim *sim, struct rigid *rigid) {
    if (v3_length2(v3_sub(rigid->moved, rigid->motion)) < rigid->skin * rigid->skin &&
        v3_length2(rigid->turned) * rigid->outer_radius * rigid->outer_radius < rigid->slack * rigid->slack)
        return;
    if (refit(sim, rigid, aabb_grow(rigid_bounds(rigid), rigid->skin)))
        rigid->stale = rigid->unpaired = true;
}

static void advance_driven(struct sim *sim, struct rigid *rigid, const struct solver_body *solved,
                           bool loaded) {
    vec3 velocity = loaded ? tamed(solved->move.linear, SPEED_LIMIT) : rigid->velocity;
    if (loaded)
        velocity = v3_add(velocity, tamed(solved->push.linear, SPEED_LIMIT));
    vec3 origin = v3_sub(rigid->convex.centre, rigid->offset);
    rigid->moved = v3_scale(velocity, sim->step);
    origin = within_world(v3_add(origin, rigid->moved));
    rigid->convex.centre = v3_add(origin, rigid->offset);
    rigid->drift += v3_length(rigid->moved);
    if (rigid->record.kind == BODY_PLAYER)
        rigid->record.position = origin;
    if (loaded)
        keep_filed(sim, rigid);
}

// The mean of the speeds at both ends of a step is exact under a steady force: in flight, and along a face
// that the body slides on. Across a contact only the solver's speed keeps the gap right.
static vec3 mean_velocity(const struct rigid *rigid, vec3 velocity, const struct bearing *bearing) {
    vec3 back = v3_scale(v3_sub(rigid->record.velocity, velocity), 0.5);
    if (bearing->loaded == 0)
        return rigid->wet ? velocity : v3_add(velocity, back);
    if (bearing->constraints > 1 || bearing->strikes > 0 || !bearing->slide)
        return velocity;
    vec3 normal = from_float3(bearing->slide->normal);
    return v3_add(velocity, v3_add_scaled(back, normal, -v3_dot(back, normal)));
}

// The solver takes each point to move in a straight line, which is far from true in a wide turn.
static void limit_tumble(struct rigid *rigid) {
    double fraction = tumble_fraction(rigid, rigid->moved, rigid->turned);
    rigid->moved = v3_scale(rigid->moved, fraction);
    rigid->turned = v3_scale(rigid->turned, fraction);
}

// The contacts were found along the expected path. A body that has left it is swept along the new one. It
// keeps its speed, which the next step's contact turns into a rebound.
static void limit_move(const struct sim *sim, struct rigid *rigid, const struct solver_body *solved,
                       const struct bearing *bearing) {
    double distance = v3_length(rigid->moved), fraction = 1;
    bool knocked = bearing->shoves > 0 && distance > 2 * rigid->skin &&
                   v3_distance(rigid->moved, rigid->motion) > 2 * rigid->skin;
    bool pushed = bearing->constraints > 1 &&
                  v3_length2(from_float3(solved->push.linear)) > PUSHED_SPEED * PUSHED_SPEED;
    if (knocked || pushed || distance > min_of(rigid->inner_radius / 4, SWEPT_DISTANCE))
        fraction = clear_fraction(sim, rigid, rigid->moved, knocked);
    rigid->moved = v3_scale(rigid->moved, fraction);

    // Held where no contact explains it, as on a spike, it must not gather speed.
    if (fraction == 0 && rigid->held)
        rigid->record.velocity = v3_splat(0);
    rigid->held = fraction == 0;
}

void advance_body(struct sim *sim, struct rigid *rigid, const struct solver_body *solved,
                  const struct bearing *bearing) {
    if (rigid->nature == NATURE_DRIVEN) {
        advance_driven(sim, rigid, solved, bearing->constraints > 0);
        return;
    }
    struct body *record = &rigid->record;
    vec3 velocity = rigid->velocity, spin = rigid->spin;
    if (bearing->loaded > 0) {
        velocity = tamed(solved->move.linear, SPEED_LIMIT);
        spin = tamed(solved->move.angular, SPIN_LIMIT);
    }
    velocity = mean_velocity(rigid, velocity, bearing);
    if (bearing->constraints > 0) {
        velocity = v3_add(velocity, tamed(solved->push.linear, SPEED_LIMIT));
        spin = v3_add(spin, tamed(solved->push.angular, SPIN_LIMIT));
        rigid->velocity = tamed(solved->speed.linear, SPEED_LIMIT);
        rigid->spin = tamed(solved->speed.angular, SPIN_LIMIT);
    }
    record->velocity = rigid->velocity;
    record->spin = rigid->spin;
    rigid->supported = bearing->loaded > 0 && bearing->strikes == 0;
    rigid->moved = v3_scale(velocity, sim->step);
    rigid->turned = v3_scale(spin, sim->step);
    if (bearing->halt) {
        rigid->moved = v3_scale(rigid->motion, bearing->halt->time);
        rigid->turned = v3_scale(rigid->turned, bearing->halt->time);
    }
    if (record->planar)
        rigid->moved.z = 0;

    bool strays = bearing->constraints > 0 || rigid->wet || rigid->obstacles.count >= OBSTACLES_LIMIT;
    double turn = v3_length(rigid->turned) * rigid->outer_radius;
    rigid->drift += v3_length(rigid->moved) + turn;
    if (turn > max_of(rigid->inner_radius / 2, WIDE_TURN) && rigid->convex.kind != CONVEX_SPHERE)
        limit_tumble(rigid);
    if (strays)
        limit_move(sim, rigid, solved, bearing);
    else
        rigid->held = false;

    quat rotation = integrate_rotation(record->rotation, rigid->turned, false);
    vec3 position = v3_add(record->position, rigid->moved);
    if (v3_length2(rigid->offset) > 0)
        position = v3_add(position, v3_sub(quat_rotate(record->rotation, rigid->offset),
                                           quat_rotate(rotation, rigid->offset)));
    record->position = within_world(position);
    record->rotation = rotation;
    rigid->sunk = position.z < sim->settings.floor || !v3_equal(position, record->position);
    rigid_place(rigid);
    if (strays)
        keep_filed(sim, rigid);
}
