// Takes bodies to the solver, and what it found back to them: velocities, new poses and collisions.
#include "daemon/engine/step/state.h"

#include <string.h>

// A body that is pushed out of an overlap faster than this may be pushed into something else.
#define PUSHED_SPEED 0.1

// Metres a second squared. A ball gathers speed faster than this on a fifth of a degree.
#define BALANCED_ACCELERATION 0.02

// Metres in a step: of a move that is always swept, and of the least turn that is ever checked.
#define SWEPT_DISTANCE 0.1
#define WIDE_TURN 0.01

static struct solver_velocity solver_velocity(vec3 linear, vec3 angular) {
    return (struct solver_velocity){to_float3(linear), to_float3(angular)};
}

void load_solver_body(const struct rigid *rigid, struct solver_body *body) {
    const struct body *record = &rigid->record;
    struct solver_velocity now = solver_velocity(rigid->velocity, rigid->spin);
    float inverse_mass = (float)rigid->inverse_mass;
    if (rigid->type != MOTION_DYNAMIC) {
        *body = (struct solver_body){now, now, .inverse_mass = inverse_mass, .inverse_mass_z = inverse_mass};
        return;
    }
    *body = (struct solver_body){now, solver_velocity(record->velocity, record->spin),
                                 .inverse_mass = inverse_mass,
                                 .inverse_mass_z = record->planar ? 0 : inverse_mass};
    const mat3 *local = &rigid->inertia.inverse;
    float *out = body->inverse_inertia;
    if (rigid->inertia.symmetry == SYMMETRY_FULL) {
        out[0] = out[3] = out[5] = (float)(local->x.x * rigid->inverse_mass);
        return;
    }
    // R I^-1 R^T, of which row i is R I^-1 times row i of R.
    mat3 axes = mat3_from_quat(record->rotation);
    mat3 half = {mat3_mul(&axes, local->x), mat3_mul(&axes, local->y), mat3_mul(&axes, local->z)};
    float3 x = to_float3(v3_scale(mat3_mul(&half, v3(axes.x.x, axes.y.x, axes.z.x)), rigid->inverse_mass));
    float3 y = to_float3(v3_scale(mat3_mul(&half, v3(axes.x.y, axes.y.y, axes.z.y)), rigid->inverse_mass));
    float3 z = to_float3(v3_scale(mat3_mul(&half, v3(axes.x.z, axes.y.z, axes.z.z)), rigid->inverse_mass));
    memcpy(out, (float[]){x.x, x.y, x.z, y.y, y.z, z.z}, sizeof body->inverse_inertia);
}

// A body that meets two faces of one thing in a step has hit it once, at the greater speed.
static void report_collision(const struct sim *sim, const struct rigid *rigid, struct party other, vec3 point,
                             double speed, struct sim_output *output) {
    if (rigid->type != MOTION_DYNAMIC || speed < rigid->record.collision_speed)
        return;
    struct event event = {EVENT_COLLIDED, rigid->record.handle, other, point, speed};
    for (size_t i = output->events.count; i > sim->first_event; i--) {
        struct event *earlier = &output->events.items[i - 1];
        if (earlier->subject == other.handle)
            continue;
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
    // The mean, weighted by impulse, lies on a. If a has not been advanced to the impact, cross the gap to b.
    if (manifold->time == 0)
        point = v3_add_scaled(point, from_float3(manifold->normal), -manifold_gap(manifold));
    if (contact->static_contact) {
        report_collision(sim, a, contact->static_contact->party, point, result->closing, output);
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
    if (!isfinite(result->load + result->closing + impulses->friction.x + impulses->twist +
                  result->rolling.x)) {
        manifold->impulses = (struct impulses){0};
        manifold->rolling = (float3){0};
        return;
    }
    // An impact's impulse is a bad warm start for the next step, unless the impacts keep coming.
    bool struck = result->struck != 0;
    if (!struck || manifold->struck) {
        manifold->impulses = *impulses;
        manifold->rolling = result->rolling;
    }
    manifold->struck = struck;
    if (result->load > 0 && !manifold->touching) {
        manifold->touching = true;
        report_contact(sim, contact, result, output);
    }
}

// The solver's floats can overflow on absurd masses and sizes; such a body then stops for a step.
static vec3 limit_velocity(float3 solved) {
    vec3 v = from_float3(solved);
    double length2 = v3_length2(v);
    return length2 <= SPEED_LIMIT * SPEED_LIMIT ? v
           : isfinite(length2)                  ? v3_limit(v, SPEED_LIMIT)
                                                : v3_splat(0);
}

static inline vec3 limit_spin(const struct rigid *rigid, float3 solved) {
    vec3 spin = from_float3(solved);
    double length2 = v3_length2(spin);
    return length2 <= SPIN_LIMIT * SPIN_LIMIT ? spin
           : isfinite(length2)                ? body_limit_fast_spin(&rigid->record, spin)
                                              : v3_splat(0);
}

// A body that was deflected out of its tree box must still be found by zones, commands and look-ups.
static void refit_if_outside(struct sim *sim, struct rigid *rigid) {
    if (v3_length2(v3_sub(rigid->moved, rigid->motion)) < rigid->skin * rigid->skin &&
        v3_length2(rigid->turned) * rigid->outer_radius * rigid->outer_radius < rigid->margin * rigid->margin)
        return;
    if (refit(sim, rigid, aabb_grow(rigid_bounds(rigid), rigid->skin)))
        rigid->stale = rigid->unpaired = true;
}

static void advance_driven(struct sim *sim, struct rigid *rigid, const struct solver_body *solved,
                           bool constrained) {
    vec3 velocity = constrained
                        ? v3_add(limit_velocity(solved->move.linear), limit_velocity(solved->push.linear))
                        : rigid->velocity;
    rigid->moved = v3_scale(velocity, sim->step);
    vec3 origin = within_world(v3_add(v3_sub(rigid->convex.centre, rigid->offset), rigid->moved));
    rigid->convex.centre = v3_add(origin, rigid->offset);
    rigid->drift += v3_length(rigid->moved);
    if (rigid->record.kind == BODY_PLAYER)
        rigid->record.position = origin;
    if (constrained)
        refit_if_outside(sim, rigid);
}

// The trapezoidal rule is exact under a steady force: in flight, and along a face that the body slides on.
// Along a contact's normal only the solver's velocity keeps the gap right.
static vec3 mean_velocity(const struct rigid *rigid, vec3 velocity,
                          const struct constraint_summary *summary) {
    vec3 back = v3_scale(v3_sub(rigid->record.velocity, velocity), 0.5);
    if (summary->loaded == 0)
        return rigid->wet ? velocity : v3_add(velocity, back);
    if (summary->constraints > 1 || summary->impacts > 0 || !summary->slide)
        return velocity;
    vec3 normal = from_float3(summary->slide->normal);
    return v3_add(velocity, v3_add_scaled(back, normal, -v3_dot(back, normal)));
}

// The solver takes each point to move in a straight line, which is far from true in a wide turn.
static void limit_rotation(struct rigid *rigid) {
    double fraction = rotation_fraction(rigid, rigid->moved, rigid->turned);
    rigid->moved = v3_scale(rigid->moved, fraction);
    rigid->turned = v3_scale(rigid->turned, fraction);
}

// The contacts were found along the expected path. A body that has left it is swept along the new one. It
// keeps its velocity, which the next step's contact turns into a rebound.
static void limit_move(const struct sim *sim, struct rigid *rigid, const struct solver_body *solved,
                       const struct constraint_summary *summary) {
    double distance = v3_length(rigid->moved), fraction = 1;
    bool deflected = summary->pushers > 0 && distance > 2 * rigid->skin &&
                     v3_distance(rigid->moved, rigid->motion) > 2 * rigid->skin;
    bool pushed = summary->constraints > 1 &&
                  v3_length2(from_float3(solved->push.linear)) > PUSHED_SPEED * PUSHED_SPEED;
    if (deflected || pushed || distance > min_of(rigid->inner_radius / 4, SWEPT_DISTANCE))
        fraction = sweep_fraction(sim, rigid, rigid->moved, deflected);
    rigid->moved = v3_scale(rigid->moved, fraction);

    // A body that the sweep stops twice running, as on a spike, has no contact to cancel gravity. Without
    // this it would gather speed where it hangs.
    if (fraction == 0 && rigid->held)
        rigid->record.velocity = v3_splat(0);
    rigid->held = fraction == 0;
}

// A slow body may still be on its way, as at the top of a roll up a gentle slope. Such an
// acceleration is the same from step to step, unlike the solver's noise. Among other moving bodies there is
// little but noise.
static void judge_balance(const struct sim *sim, struct rigid *rigid) {
    vec3 change = v3_sub(rigid->velocity, rigid->record.velocity);
    double change2 = v3_length2(change), least = BALANCED_ACCELERATION * sim->step;
    rigid->balanced = change2 < least * least || rigid->contact_count > 0 || rigid->held || rigid->wet ||
                      v3_length2(v3_sub(change, rigid->last_change)) > change2 / 4;
    rigid->last_change = change;
}

// Wedged between an entity and the ground, a body would otherwise shoot out far faster than the entity goes.
static vec3 limit_leaving(const struct rigid *rigid, const struct rigid *entity, vec3 velocity) {
    double own = v3_length(rigid->velocity) * max_of(1, rigid->record.bounce);
    return v3_limit(velocity, 2 * entity->drive.trusted_speed + max_of(own, CATCH_UP_SPEED));
}

void advance_body(struct sim *sim, struct rigid *rigid, const struct solver_body *solved,
                  const struct constraint_summary *summary) {
    if (rigid->type == MOTION_DRIVEN) {
        advance_driven(sim, rigid, solved, summary->constraints > 0);
        return;
    }
    struct body *record = &rigid->record;
    vec3 velocity = rigid->velocity, spin = rigid->spin;
    if (summary->loaded > 0) {
        velocity = limit_velocity(solved->move.linear);
        spin = limit_spin(rigid, solved->move.angular);
    }
    velocity = mean_velocity(rigid, velocity, summary);
    if (summary->constraints > 0) {
        velocity = v3_add(velocity, limit_velocity(solved->push.linear));
        spin = v3_add(spin, limit_spin(rigid, solved->push.angular));
        vec3 last = limit_velocity(solved->velocity.linear);
        rigid->velocity = summary->entity ? limit_leaving(rigid, summary->entity, last) : last;
        rigid->spin = limit_spin(rigid, solved->velocity.angular);
    }
    judge_balance(sim, rigid);
    record->velocity = rigid->velocity;
    record->spin = rigid->spin;
    rigid->supported = summary->loaded > 0 && summary->impacts == 0;
    rigid->moved = v3_scale(velocity, sim->step);
    rigid->turned = v3_scale(spin, sim->step);
    if (summary->halt) {
        rigid->moved = v3_scale(rigid->motion, summary->halt->time);
        rigid->turned = v3_scale(rigid->turned, summary->halt->time);
    }
    if (record->planar)
        rigid->moved.z = 0;

    bool strays = summary->constraints > 0 || rigid->wet || rigid->candidates_cut;
    double turn = v3_length(rigid->turned) * rigid->outer_radius;
    rigid->drift += v3_length(rigid->moved) + turn;
    if (turn > max_of(rigid->inner_radius / 2, WIDE_TURN) && rigid->convex.kind != CONVEX_SPHERE)
        limit_rotation(rigid);
    if (strays)
        limit_move(sim, rigid, solved, summary);
    else
        rigid->held = false;

    quat rotation = record->rotation;
    if (summary->loaded == 0 && rigid->inertia.symmetry != SYMMETRY_FULL &&
        v3_equal(rigid->turned, v3_scale(record->spin, sim->step)))
        tumble(&rigid->inertia, sim->step, &rotation, &record->spin);
    else
        rotation = integrate_rotation(rotation, rigid->turned, false);
    vec3 position = v3_add(record->position, rigid->moved);
    if (v3_length2(rigid->offset) > 0)
        position = v3_add(position, v3_sub(quat_rotate(record->rotation, rigid->offset),
                                           quat_rotate(rotation, rigid->offset)));
    record->position = within_world(position);
    record->rotation = rotation;
    record->spin = body_limit_spin(record, record->spin);
    rigid->sunk = position.z < sim->settings.floor || !v3_equal(position, record->position);
    rigid_place(rigid);
    if (strays)
        refit_if_outside(sim, rigid);
}
