// Impacts that pass through touching bodies, as in Newton's cradle. The solver meets all contacts at once,
// which makes a row of balls act as one heavy body. In truth the blow goes from each to the next. So here
// every contact that is closing gets an impact of its own, over and over, until none is. Each such impact
// keeps the momentum, and with a bounce of up to 1 adds no energy.
#include "daemon/engine/step/state.h"

// What is still closing after this many sweeps is an impact in the next step.
enum { SWEEPS_LIMIT = 64 };

#define CLOSING_LOWEST 1e-4

// One side of a contact. Its velocities are kept in the solver body's `start`, which is free by now.
struct side {
    struct solver_body *body;
    vec3 jacobian;        // The arm across the normal.
    vec3 linear, angular; // What a unit impulse adds to the body's velocity and spin.
};

// A contact as one point with no friction.
struct link {
    const struct chain_contact *source;
    struct side sides[2];
    vec3 normal;
    double inverse_mass;
    bool passed; // It has taken an impact.
};

static struct side side_of(struct solver_body *body, vec3 arm, vec3 normal) {
    const float *m = body->inverse_inertia;
    mat3 inverse = {{m[0], m[1], m[2]}, {m[1], m[3], m[4]}, {m[2], m[4], m[5]}};
    vec3 jacobian = v3_cross(arm, normal);
    return (struct side){body, jacobian,
                         v3_mul(normal, v3(body->inverse_mass, body->inverse_mass, body->inverse_mass_z)),
                         mat3_mul(&inverse, jacobian)};
}

// False if the contact stays open in this step.
static bool make_link(const struct chain_contact *source, struct link *link) {
    const struct manifold *manifold = source->contact->manifold;
    double gap = manifold_gap(manifold), points = 0;
    if (source->result->load <= 0 && gap > manifold->slop)
        return false;
    vec3 arm = v3_splat(0), normal = from_float3(manifold->normal);
    for (int i = 0; i < manifold->count; i++) {
        if (manifold->points[i].gap <= gap + manifold->slop) {
            arm = v3_add(arm, from_float3(manifold->points[i].arm));
            points++;
        }
    }
    arm = v3_scale(arm, 1 / points);
    *link =
        (struct link){source,
                      {side_of(source->bodies[0], arm, normal),
                       side_of(source->bodies[1], v3_add(arm, from_float3(manifold->arm_offset)), normal)},
                      normal};
    for (const struct side *side = link->sides; side < link->sides + 2; side++)
        link->inverse_mass += v3_dot(side->linear, normal) + v3_dot(side->angular, side->jacobian);
    return link->inverse_mass > 0.01 * source->bodies[0]->inverse_mass;
}

static double speed_of(const struct side *side, vec3 normal) {
    const struct solver_velocity *now = &side->body->start;
    return v3_dot(from_float3(now->linear), normal) + v3_dot(from_float3(now->angular), side->jacobian);
}

static void give_impulse(const struct side *side, double impulse) {
    struct solver_velocity *now = &side->body->start;
    now->linear = to_float3(v3_add_scaled(from_float3(now->linear), side->linear, impulse));
    now->angular = to_float3(v3_add_scaled(from_float3(now->angular), side->angular, impulse));
}

// False if it is not closing.
static bool strike(struct link *link, double bounce_speed) {
    double closing = speed_of(&link->sides[1], link->normal) - speed_of(&link->sides[0], link->normal);
    if (!(closing > CLOSING_LOWEST))
        return false;
    // More than 1 would be applied again at every pass back and forth.
    double bounce = min_of(link->source->contact->manifold->bounce, link->passed ? 1 : INFINITY);
    double impulse = closing * (1 + (closing > bounce_speed ? bounce : 0)) / link->inverse_mass;
    give_impulse(&link->sides[0], impulse);
    give_impulse(&link->sides[1], -impulse);
    link->passed |= closing > bounce_speed;
    return true;
}

// Whether it joins two bodies that only touched, and would pass a blow on.
static bool only_touched(const struct chain_contact *source) {
    return !source->contact->static_contact && source->result->struck == 0 &&
           source->contact->manifold->bounce >= CHAIN_BOUNCE_LOWEST;
}

// In a heap, or with a player pushing, there are lasting forces between the bodies that only the solver can
// find.
static bool is_loose(const struct sim *sim, const struct contact *contact) {
    if (contact->static_contact)
        return true;
    const float *impulses = contact->manifold->impulses.normal;
    const struct rigid *a = sim->awake.items[contact->a], *b = sim->awake.items[contact->b];
    double pressed =
        (impulses[0] + impulses[1] + impulses[2] + impulses[3]) * min_of(a->inverse_mass, b->inverse_mass);
    return contact->manifold->struck || pressed < sim->settings.bounce_speed / 4;
}

static void start_from(struct solver_body *body, const struct rigid *rigid) {
    bool dynamic = rigid && rigid->type == MOTION_DYNAMIC;
    body->start = (struct solver_velocity){0};
    if (rigid)
        body->start = (struct solver_velocity){to_float3(dynamic ? rigid->record.velocity : rigid->velocity),
                                               to_float3(dynamic ? rigid->record.spin : rigid->spin)};
}

void solve_impact_chain(const struct sim *sim, const struct chain_contact *contacts, size_t count) {
    struct link links[CHAIN_CONTACTS_LIMIT], *end = links;
    bool may_pass = false;
    for (const struct chain_contact *source = contacts; source < contacts + count; source++) {
        const struct contact *contact = source->contact;
        if (!is_loose(sim, contact))
            return;
        if (!make_link(source, end))
            continue;
        end++;
        may_pass |= only_touched(source);
        start_from(source->bodies[0], sim->awake.items[contact->a]);
        start_from(source->bodies[1],
                   contact->static_contact ? contact->static_contact->mover : sim->awake.items[contact->b]);
    }
    bool closing = may_pass, passed = false;
    for (int sweep = 0; sweep < SWEEPS_LIMIT && closing; sweep++) {
        closing = false;
        for (struct link *link = links; link < end; link++)
            closing |= strike(link, sim->settings.bounce_speed);
    }
    for (const struct link *link = links; link < end; link++)
        passed |= link->passed && only_touched(link->source);
    for (const struct link *link = links; passed && link < end; link++) {
        struct solver_result *result = link->source->result;
        // Or the solver's impulses would start the next step.
        result->struck = link->passed || !link->source->contact->static_contact ? 1 : result->struck;
        for (int i = 0; i < 2; i++)
            link->sides[i].body->velocity = link->sides[i].body->start;
    }
}
