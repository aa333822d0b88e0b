// The constraint rows of as many contacts as there are lanes. Part of kernel.c.
#pragma once

#include "daemon/engine/solve/lanes.h"
#include "daemon/engine/solve/solver.h"

#include <stddef.h>

#define SPEED offsetof(struct solver_body, speed)
#define START offsetof(struct solver_body, start)
#define PUSH offsetof(struct solver_body, push)

// No impulse is carried over that would change a speed by more than this.
#define CARRIED_SPEED_LIMIT 1e5f

// One direction in which the speed of a contact is held.
struct row {
    lanes3 lever_a, turn_a; // What a's spin adds to that speed, and what a unit impulse adds to a's spin.
    lanes3 lever_b, turn_b;
    lanes mass, impulse;
    lanes trend; // Where the impulse has been heading.
};

struct point {
    struct row row;
    lanes softness; // 1 / mass.
    lanes gap;
    lanes target; // The least speed at which it must part.
    lanes kept;   // The impulse, while its place is taken by the one that works off an overlap.
    lanes coupling[MANIFOLD_POINTS - 1]; // What a unit impulse at each earlier point adds to its speed.
    lanes closing;                       // The speed at which it meets, if it does.
    lanes loaded;                        // The closing speed that last step's impulse accounts for.
    lanes radius;                        // From where friction acts.
};

struct bundle {
    char *a[LANES], *b[LANES], *results[LANES];
    uint32_t islands[LANES];
    bool two_sided; // Some b is not the ground.
    int point_count;
    lanes3 normal, tangents[2];
    lanes light_a, light_a_z, light_b, light_b_z; // Inverse masses.
    lanes friction, bounce, slop, error;
    lanes slide_softness, twist_softness;
    struct row slides[2], twist;
    struct point points[MANIFOLD_POINTS];
};

struct speeds {
    lanes3 linear_a, angular_a, linear_b, angular_b;
};

LANES_INLINE struct speeds load_speeds(const struct bundle *bundle, size_t which, bool two_sided) {
    block a = gather(bundle->a, which), b = two_sided ? gather(bundle->b, which) : (block){0};
    return (struct speeds){three(&a, 0), three(&a, 3), three(&b, 0), three(&b, 3)};
}

LANES_INLINE block speed_block(lanes3 linear, lanes3 angular) {
    return (block){{linear.x, linear.y, linear.z, angular.x, angular.y, angular.z}};
}

LANES_INLINE void store_speeds(const struct bundle *bundle, size_t which, const struct speeds *speeds,
                               bool two_sided) {
    scatter(bundle->a, which, speed_block(speeds->linear_a, speeds->angular_a));
    if (two_sided)
        scatter(bundle->b, which, speed_block(speeds->linear_b, speeds->angular_b));
}

LANES_INLINE lanes linear_speed(const struct speeds *speeds, lanes3 direction, bool two_sided) {
    return dot3(two_sided ? sub3(speeds->linear_a, speeds->linear_b) : speeds->linear_a, direction);
}

LANES_INLINE lanes angular_speed(const struct speeds *speeds, const struct row *row, bool two_sided) {
    lanes speed = dot3(speeds->angular_a, row->lever_a);
    return two_sided ? speed - dot3(speeds->angular_b, row->lever_b) : speed;
}

LANES_INLINE lanes parting_speed(const struct bundle *bundle, const struct speeds *speeds, int point) {
    return linear_speed(speeds, bundle->normal, true) +
           angular_speed(speeds, &bundle->points[point].row, true);
}

LANES_INLINE void apply_linear(const struct bundle *bundle, struct speeds *speeds, lanes3 impulse,
                               bool two_sided) {
    speeds->linear_a =
        add3(speeds->linear_a, (lanes3){impulse.x * bundle->light_a, impulse.y * bundle->light_a,
                                        impulse.z * bundle->light_a_z});
    if (two_sided)
        speeds->linear_b =
            sub3(speeds->linear_b, (lanes3){impulse.x * bundle->light_b, impulse.y * bundle->light_b,
                                            impulse.z * bundle->light_b_z});
}

LANES_INLINE void apply_angular(struct speeds *speeds, const struct row *row, lanes impulse, bool two_sided) {
    speeds->angular_a = add3(speeds->angular_a, scale3(row->turn_a, impulse));
    if (two_sided)
        speeds->angular_b = sub3(speeds->angular_b, scale3(row->turn_b, impulse));
}

// What a unit impulse along `u` adds to the linear speed along `v`.
LANES_INLINE lanes linear_softness(const struct bundle *bundle, lanes3 u, lanes3 v) {
    return (u.x * v.x + u.y * v.y) * (bundle->light_a + bundle->light_b) +
           u.z * v.z * (bundle->light_a_z + bundle->light_b_z);
}

LANES_INLINE lanes angular_softness(const struct row *u, const struct row *v) {
    return dot3(u->turn_a, v->lever_a) + dot3(u->turn_b, v->lever_b);
}

LANES_INLINE lanes3 by_inertia(const block *mass, lanes3 v) {
    const lanes *m = mass->at + 2;
    return (lanes3){m[0] * v.x + m[1] * v.y + m[2] * v.z, m[1] * v.x + m[3] * v.y + m[4] * v.z,
                    m[2] * v.x + m[4] * v.y + m[5] * v.z};
}

LANES_INLINE void set_levers(struct row *row, const block masses[2], lanes3 lever_a, lanes3 lever_b) {
    row->trend = splat(0);
    row->lever_a = lever_a;
    row->lever_b = lever_b;
    row->turn_a = by_inertia(&masses[0], lever_a);
    row->turn_b = by_inertia(&masses[1], lever_b);
}

// A row that can hardly move its bodies, such as the floor under one that keeps its height, is left out.
LANES_INLINE lanes mass_of(lanes softness, lanes lowest) {
    return only(softness > lowest, 1 / most(softness, splat(1e-30f)));
}

LANES_INLINE void set_tangents(struct bundle *bundle) {
    lanes3 n = bundle->normal;
    lanes sign = pick(n.z < 0, splat(-1), splat(1)), a = -1 / (sign + n.z), b = n.x * n.y * a;
    bundle->tangents[0] = (lanes3){1 + sign * n.x * n.x * a, sign * b, -sign * n.x};
    bundle->tangents[1] = (lanes3){b, sign + n.y * n.y * a, -n.y};
}

// Friction acts once for the whole contact, amid the points that will touch in this step.
LANES_INLINE void prepare_friction(struct bundle *bundle, const block masses[2], const lanes3 arms[],
                                   const lanes end_gaps[], lanes3 lever, const block *impulses) {
    lanes lowest = end_gaps[0], total = {0};
    for (int i = 1; i < bundle->point_count; i++)
        lowest = least(lowest, end_gaps[i]);
    lanes3 middle = {0};
    for (int i = 0; i < bundle->point_count; i++) {
        lanes weight = most(2 * bundle->slop - (end_gaps[i] - lowest), splat(0));
        middle = add3(middle, scale3(arms[i], weight));
        total += weight;
    }
    middle = scale3(middle, 1 / most(total, splat(1e-30f)));
    for (int i = 0; i < bundle->point_count; i++) {
        lanes3 apart = sub3(arms[i], middle);
        bundle->points[i].radius = root(dot3(apart, apart));
    }

    set_tangents(bundle);
    const lanes3 *t = bundle->tangents;
    struct row *slides = bundle->slides;
    for (int i = 0; i < 2; i++) {
        set_levers(&slides[i], masses, cross3(middle, t[i]), cross3(add3(middle, lever), t[i]));
        slides[i].impulse = dot3(three(impulses, 4), t[i]);
    }
    // One mass for both directions, or friction would not point against the slide. This is the lighter.
    lanes p = linear_softness(bundle, t[0], t[0]) + angular_softness(&slides[0], &slides[0]);
    lanes q = linear_softness(bundle, t[1], t[1]) + angular_softness(&slides[1], &slides[1]);
    lanes r = linear_softness(bundle, t[0], t[1]) + angular_softness(&slides[0], &slides[1]);
    bundle->slide_softness = (p + q) / 2 + root((p - q) * (p - q) / 4 + r * r);
    slides[0].mass = mass_of(bundle->slide_softness, splat(0));

    set_levers(&bundle->twist, masses, bundle->normal, bundle->normal);
    bundle->twist_softness = angular_softness(&bundle->twist, &bundle->twist);
    bundle->twist.mass = mass_of(bundle->twist_softness, splat(0));
    bundle->twist.impulse = impulses->at[7];
}

static void bundle_prepare(struct bundle *bundle, const struct solver_task *task, const uint32_t *order) {
    struct manifold nothing = {.normal.z = 1, .slop = 1};
    for (int i = 0; i < MANIFOLD_POINTS; i++)
        nothing.points[i].gap = NO_POINT_GAP;
    char *manifolds[LANES];
    bundle->two_sided = false;
    bundle->point_count = 1;
    for (int lane = 0; lane < LANES; lane++) {
        struct solver_contact contact = order[lane] < task->contact_count ? task->contacts[order[lane]]
                                                                          : (struct solver_contact){&nothing};
        manifolds[lane] = (char *)contact.manifold;
        bundle->a[lane] = (char *)&task->bodies[contact.a];
        bundle->b[lane] = (char *)&task->bodies[contact.b];
        bundle->results[lane] = (char *)&task->results[order[lane]];
        bundle->islands[lane] = task->islands[contact.a];
        bundle->error[lane] = 0;
        bundle->slop[lane] = contact.manifold->slop;
        bundle->two_sided |= contact.b != 0;
        if (contact.manifold->count > bundle->point_count)
            bundle->point_count = contact.manifold->count;
    }
    block head = gather(manifolds, 0), impulses = gather(manifolds, offsetof(struct manifold, impulses));
    block masses[2] = {gather(bundle->a, offsetof(struct solver_body, inverse_mass)),
                       gather(bundle->b, offsetof(struct solver_body, inverse_mass))};
    block points[2] = {gather(manifolds, offsetof(struct manifold, points[0])),
                       gather(manifolds, offsetof(struct manifold, points[2]))};
    struct speeds before = load_speeds(bundle, START, true), after = load_speeds(bundle, SPEED, true);
    lanes3 normal = bundle->normal = three(&head, 0), lever = three(&head, 4), arms[MANIFOLD_POINTS];
    bundle->friction = head.at[3];
    bundle->bounce = head.at[7];
    bundle->light_a = masses[0].at[0];
    bundle->light_a_z = masses[0].at[1];
    bundle->light_b = masses[1].at[0];
    bundle->light_b_z = masses[1].at[1];

    lanes end_gaps[MANIFOLD_POINTS] = {0}, straight = linear_softness(bundle, normal, normal), zero = {0};
    float rate = 1 / task->step;
    for (int i = 0; i < bundle->point_count; i++) {
        struct point *point = &bundle->points[i];
        arms[i] = three(&points[i / 2], i % 2 * 4);
        point->gap = points[i / 2].at[i % 2 * 4 + 3];
        set_levers(&point->row, masses, cross3(arms[i], normal), cross3(add3(arms[i], lever), normal));
        point->softness = straight + angular_softness(&point->row, &point->row);
        point->row.mass = mass_of(point->softness, 0.01f * (bundle->light_a + bundle->light_b));
        point->row.impulse = least(impulses.at[i], CARRIED_SPEED_LIMIT * point->row.mass);
        point->loaded = point->row.impulse * point->softness;
        for (int j = 0; j < i; j++)
            point->coupling[j] = straight + angular_softness(&bundle->points[j].row, &point->row);

        // It meets at the speed that it has once this step's forces have taken it across the gap.
        lanes open = most(point->gap, zero);
        lanes was = -parting_speed(bundle, &before, i), is = -parting_speed(bundle, &after, i);
        point->target = -open * rate;
        point->closing = only(was >= 0, root(most(was * was + 2 * (is - was) * rate * open, zero)));
        end_gaps[i] = most(point->gap - is * task->step, zero);
    }
    prepare_friction(bundle, masses, arms, end_gaps, lever, &impulses);
}
