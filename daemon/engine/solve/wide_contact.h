// The constraint rows of as many contacts as there are lanes. Part of kernel.c.
#pragma once

#include "daemon/engine/solve/lanes.h"
#include "daemon/engine/solve/task.h"

#include <stddef.h>

#define VELOCITY offsetof(struct solver_body, velocity)
#define START offsetof(struct solver_body, start)
#define PUSH offsetof(struct solver_body, push)

// No warm-start impulse may change a velocity by more than this.
#define WARM_START_LIMIT 1e5f

// One scalar constraint on the relative velocity J v.
struct wide_row {
    lanes3 jacobian_a, response_a; // The angular Jacobian, and the inverse inertia times it.
    lanes3 jacobian_b, response_b;
    lanes effective_mass, impulse;
    lanes direction; // The NNCG search direction.
};

struct wide_point {
    struct wide_row row;
    lanes inverse_effective_mass; // J M^-1 J^T.
    lanes gap;
    lanes target;                        // The least separating velocity.
    lanes kept;                          // The impulse of the velocity stage, during the position stage.
    lanes coupling[MANIFOLD_POINTS - 1]; // J M^-1 J^T with each earlier point.
    lanes closing;                       // The speed at which it meets, if it does.
    lanes loaded;                        // The closing speed that last step's impulse accounts for.
    lanes radius;                        // From where friction acts.
};

struct wide_contact {
    char *a[LANES], *b[LANES], *results[LANES];
    uint32_t islands[LANES];
    bool one_island; // All its contacts are in the island of the first.
    bool two_sided;  // Some b is not the ground.
    bool rolls;      // Some lane has rolling resistance.
    int point_count;
    lane_mask used;
    lanes3 normal, tangents[2];
    lanes inverse_mass_a, inverse_mass_az, inverse_mass_b,
        inverse_mass_bz; // Along z it is 0 for a planar body.
    lanes friction, bounce, slop, error;
    lanes tangent_inverse_mass, twist_inverse_mass;
    struct wide_row tangent_rows[2], twist;
    struct wide_point points[MANIFOLD_POINTS];

    // Rolling resistance, about the two tangents. The rest is set only if some lane has any.
    lanes rolling_arm, rolling_inverse_mass;
    struct wide_row rolling_rows[2];
};

struct velocities {
    lanes3 linear_a, angular_a, linear_b, angular_b;
};

LANES_INLINE struct velocities load_velocities(const struct wide_contact *wide, size_t which,
                                               bool two_sided) {
    block a = gather(wide->a, which), b = two_sided ? gather(wide->b, which) : (block){0};
    return (struct velocities){three(&a, 0), three(&a, 3), three(&b, 0), three(&b, 3)};
}

LANES_INLINE block velocity_block(lanes3 linear, lanes3 angular) {
    return (block){{linear.x, linear.y, linear.z, angular.x, angular.y, angular.z}};
}

LANES_INLINE void store_velocities(const struct wide_contact *wide, size_t which,
                                   const struct velocities *velocities, bool two_sided) {
    scatter(wide->a, which, velocity_block(velocities->linear_a, velocities->angular_a));
    if (two_sided)
        scatter(wide->b, which, velocity_block(velocities->linear_b, velocities->angular_b));
}

LANES_INLINE lanes linear_velocity(const struct velocities *velocities, lanes3 direction, bool two_sided) {
    return dot3(two_sided ? sub3(velocities->linear_a, velocities->linear_b) : velocities->linear_a,
                direction);
}

LANES_INLINE lanes angular_velocity(const struct velocities *velocities, const struct wide_row *row,
                                    bool two_sided) {
    lanes velocity = dot3(velocities->angular_a, row->jacobian_a);
    return two_sided ? velocity - dot3(velocities->angular_b, row->jacobian_b) : velocity;
}

LANES_INLINE lanes separating_velocity(const struct wide_contact *wide, const struct velocities *velocities,
                                       int point) {
    return linear_velocity(velocities, wide->normal, true) +
           angular_velocity(velocities, &wide->points[point].row, true);
}

LANES_INLINE void apply_linear(const struct wide_contact *wide, struct velocities *velocities, lanes3 impulse,
                               bool two_sided) {
    velocities->linear_a = add3(velocities->linear_a,
                                (lanes3){impulse.x * wide->inverse_mass_a, impulse.y * wide->inverse_mass_a,
                                         impulse.z * wide->inverse_mass_az});
    if (two_sided)
        velocities->linear_b = sub3(velocities->linear_b, (lanes3){impulse.x * wide->inverse_mass_b,
                                                                   impulse.y * wide->inverse_mass_b,
                                                                   impulse.z * wide->inverse_mass_bz});
}

LANES_INLINE void apply_angular(struct velocities *velocities, const struct wide_row *row, lanes impulse,
                                bool two_sided) {
    velocities->angular_a = add3(velocities->angular_a, scale3(row->response_a, impulse));
    if (two_sided)
        velocities->angular_b = sub3(velocities->angular_b, scale3(row->response_b, impulse));
}

// The linear and the angular part of J_v M^-1 J_u^T: what a unit impulse along u adds to the velocity along
// v.
LANES_INLINE lanes linear_response(const struct wide_contact *wide, lanes3 u, lanes3 v) {
    return (u.x * v.x + u.y * v.y) * (wide->inverse_mass_a + wide->inverse_mass_b) +
           u.z * v.z * (wide->inverse_mass_az + wide->inverse_mass_bz);
}

LANES_INLINE lanes angular_response(const struct wide_row *u, const struct wide_row *v) {
    return dot3(u->response_a, v->jacobian_a) + dot3(u->response_b, v->jacobian_b);
}

LANES_INLINE lanes3 times_inverse_inertia(const block *mass, lanes3 v) {
    const lanes *m = mass->at + 2;
    return (lanes3){m[0] * v.x + m[1] * v.y + m[2] * v.z, m[1] * v.x + m[3] * v.y + m[4] * v.z,
                    m[2] * v.x + m[4] * v.y + m[5] * v.z};
}

LANES_INLINE void set_jacobians(struct wide_row *row, const block masses[2], lanes3 jacobian_a,
                                lanes3 jacobian_b) {
    row->direction = splat(0);
    row->jacobian_a = jacobian_a;
    row->jacobian_b = jacobian_b;
    row->response_a = times_inverse_inertia(&masses[0], jacobian_a);
    row->response_b = times_inverse_inertia(&masses[1], jacobian_b);
}

// A row that can hardly move its bodies, such as the floor under one that keeps its height, is left out.
LANES_INLINE lanes effective_mass_of(lanes inverse_effective_mass, lanes lowest) {
    return masked(inverse_effective_mass > lowest, 1 / vmax(inverse_effective_mass, splat(1e-30f)));
}

// The branchless orthonormal basis of Duff and others (2017).
LANES_INLINE void set_tangents(struct wide_contact *wide) {
    lanes3 n = wide->normal;
    lanes sign = blend(n.z < 0, splat(-1), splat(1)), a = -1 / (sign + n.z), b = n.x * n.y * a;
    wide->tangents[0] = (lanes3){1 + sign * n.x * n.x * a, sign * b, -sign * n.x};
    wide->tangents[1] = (lanes3){b, sign + n.y * n.y * a, -n.y};
}

// The larger eigenvalue of [p r; r q]. As one inverse mass for two directions it never overshoots.
LANES_INLINE lanes larger_eigenvalue(lanes p, lanes q, lanes r) {
    return (p + q) / 2 + vsqrt((p - q) * (p - q) / 4 + r * r);
}

static void prepare_rolling(struct wide_contact *wide, const block masses[2], char *const manifolds[LANES]) {
    // The block that ends with them.
    block tail = gather(manifolds, offsetof(struct manifold, impulses.friction));
    lanes3 impulse = three(&tail, 4);
    wide->rolling_arm = tail.at[7];
    struct wide_row *rows = wide->rolling_rows;
    for (int i = 0; i < 2; i++) {
        set_jacobians(&rows[i], masses, wide->tangents[i], wide->tangents[i]);
        rows[i].impulse = masked(wide->rolling_arm > 0, dot3(impulse, wide->tangents[i]));
    }
    wide->rolling_inverse_mass =
        masked(wide->rolling_arm > 0,
               larger_eigenvalue(angular_response(&rows[0], &rows[0]), angular_response(&rows[1], &rows[1]),
                                 angular_response(&rows[0], &rows[1])));
    rows[0].effective_mass = effective_mass_of(wide->rolling_inverse_mass, splat(0));
}

// Friction acts once for the whole contact, amid the points that will touch in this step.
LANES_INLINE void prepare_friction(struct wide_contact *wide, const block masses[2], const lanes3 arms[],
                                   const lanes end_gaps[], lanes3 arm_offset, const block *impulses) {
    lanes lowest = end_gaps[0], total = {0};
    for (int i = 1; i < wide->point_count; i++)
        lowest = vmin(lowest, end_gaps[i]);
    lanes3 middle = {0};
    for (int i = 0; i < wide->point_count; i++) {
        lanes weight = vmax(2 * wide->slop - (end_gaps[i] - lowest), splat(0));
        middle = add3(middle, scale3(arms[i], weight));
        total += weight;
    }
    middle = scale3(middle, 1 / vmax(total, splat(1e-30f)));
    for (int i = 0; i < wide->point_count; i++) {
        lanes3 apart = sub3(arms[i], middle);
        wide->points[i].radius = vsqrt(dot3(apart, apart));
    }

    set_tangents(wide);
    const lanes3 *t = wide->tangents;
    struct wide_row *tangent_rows = wide->tangent_rows;
    for (int i = 0; i < 2; i++) {
        set_jacobians(&tangent_rows[i], masses, cross3(middle, t[i]), cross3(add3(middle, arm_offset), t[i]));
        tangent_rows[i].impulse = dot3(three(impulses, 4), t[i]);
    }
    // One effective mass for both directions, or friction would not oppose the slide.
    lanes p = linear_response(wide, t[0], t[0]) + angular_response(&tangent_rows[0], &tangent_rows[0]);
    lanes q = linear_response(wide, t[1], t[1]) + angular_response(&tangent_rows[1], &tangent_rows[1]);
    lanes r = linear_response(wide, t[0], t[1]) + angular_response(&tangent_rows[0], &tangent_rows[1]);
    wide->tangent_inverse_mass = larger_eigenvalue(p, q, r);
    tangent_rows[0].effective_mass = effective_mass_of(wide->tangent_inverse_mass, splat(0));

    set_jacobians(&wide->twist, masses, wide->normal, wide->normal);
    wide->twist_inverse_mass = angular_response(&wide->twist, &wide->twist);
    wide->twist.effective_mass = effective_mass_of(wide->twist_inverse_mass, splat(0));
    wide->twist.impulse = impulses->at[7];
}

static void prepare_wide_contact(struct wide_contact *wide, const struct solver_task *task,
                                 const uint32_t *order) {
    struct manifold nothing = {.normal.z = 1, .slop = 1};
    for (int i = 0; i < MANIFOLD_POINTS; i++)
        nothing.points[i].gap = NO_POINT_GAP;
    char *manifolds[LANES];
    wide->two_sided = wide->rolls = false;
    wide->one_island = true;
    wide->point_count = 1;
    for (int lane = 0; lane < LANES; lane++) {
        struct solver_contact contact = order[lane] < task->contact_count ? task->contacts[order[lane]]
                                                                          : (struct solver_contact){&nothing};
        manifolds[lane] = (char *)contact.manifold;
        wide->a[lane] = (char *)&task->bodies[contact.a];
        wide->b[lane] = (char *)&task->bodies[contact.b];
        wide->results[lane] = (char *)&task->results[order[lane]];
        wide->islands[lane] = task->islands[contact.a];
        wide->used[lane] = contact.a ? -1 : 0;
        wide->one_island &= !contact.a || wide->islands[lane] == wide->islands[0];
        wide->error[lane] = 0;
        wide->slop[lane] = contact.manifold->slop;
        wide->two_sided |= contact.b != 0;
        wide->rolls |= contact.manifold->rolling_arm > 0;
        if (contact.manifold->count > wide->point_count)
            wide->point_count = contact.manifold->count;
    }
    block head = gather(manifolds, 0), impulses = gather(manifolds, offsetof(struct manifold, impulses));
    block masses[2] = {gather(wide->a, offsetof(struct solver_body, inverse_mass)),
                       gather(wide->b, offsetof(struct solver_body, inverse_mass))};
    block points[2] = {gather(manifolds, offsetof(struct manifold, points[0])),
                       gather(manifolds, offsetof(struct manifold, points[2]))};
    struct velocities before = load_velocities(wide, START, true),
                      after = load_velocities(wide, VELOCITY, true);
    lanes3 normal = wide->normal = three(&head, 0), arm_offset = three(&head, 4), arms[MANIFOLD_POINTS];
    wide->friction = head.at[3];
    wide->bounce = head.at[7];
    wide->inverse_mass_a = masses[0].at[0];
    wide->inverse_mass_az = masses[0].at[1];
    wide->inverse_mass_b = masses[1].at[0];
    wide->inverse_mass_bz = masses[1].at[1];

    lanes end_gaps[MANIFOLD_POINTS] = {0}, linear_part = linear_response(wide, normal, normal), zero = {0};
    float rate = 1 / task->step;
    for (int i = 0; i < wide->point_count; i++) {
        struct wide_point *point = &wide->points[i];
        arms[i] = three(&points[i / 2], i % 2 * 4);
        point->gap = points[i / 2].at[i % 2 * 4 + 3];
        set_jacobians(&point->row, masses, cross3(arms[i], normal),
                      cross3(add3(arms[i], arm_offset), normal));
        point->inverse_effective_mass = linear_part + angular_response(&point->row, &point->row);
        point->row.effective_mass = effective_mass_of(point->inverse_effective_mass,
                                                      0.01f * (wide->inverse_mass_a + wide->inverse_mass_b));
        point->row.impulse = vmin(impulses.at[i], WARM_START_LIMIT * point->row.effective_mass);
        point->loaded = point->row.impulse * point->inverse_effective_mass;
        for (int j = 0; j < i; j++)
            point->coupling[j] = linear_part + angular_response(&wide->points[j].row, &point->row);

        // The closing speed once this step's forces have taken it across the gap, by v^2 = u^2 + 2 a s.
        lanes open = vmax(point->gap, zero);
        lanes was = -separating_velocity(wide, &before, i), is = -separating_velocity(wide, &after, i);
        point->target = -open * rate;
        point->closing = masked(was >= 0, vsqrt(vmax(was * was + 2 * (is - was) * rate * open, zero)));
        end_gaps[i] = vmax(point->gap - is * task->step, zero);
    }
    prepare_friction(wide, masses, arms, end_gaps, arm_offset, &impulses);
    if (wide->rolls)
        prepare_rolling(wide, masses, manifolds);
}
