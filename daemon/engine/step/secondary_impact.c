// Continuous collision for secondary impacts. A body that an impact deflects has no contacts with what lies
// on its new path. If something does, the two that collided end the step where they met, and the next step
// finds it. The contacts further along the old path, which it will never reach, are dropped.
#include "daemon/engine/step/state.h"

// Of its inner radius. A body that strays less than this meets others near enough to the right place.
#define DEFLECTION_SHARE 0.25

// A body goes on much as it did after hitting one that is this many times lighter.
#define LIGHT_RATIO 8.0

// Impacts that are this many tolerances apart along a path come at once.
#define AT_ONCE_TOLERANCES 4

struct secondary_sweep {
    const struct rigid *rigid, *partner;
    vec3 motion;
};

// Whether the solver has already stopped the body at a side of its partner that faces that way.
static bool is_solved(const struct secondary_sweep *sweep, vec3 normal) {
    ARRAY_EACH (link, &sweep->rigid->neighbours) {
        for (size_t i = 0; link->other == sweep->partner && i < pair_manifold_count(link->pair); i++) {
            const struct manifold *manifold = pair_manifold(link->pair, i);
            double cosine = v3_dot(from_float3(manifold->normal), normal);
            if (manifold->touching && (link->pair->a == sweep->rigid ? cosine : -cosine) > SAME_CONTACT)
                return true;
        }
    }
    return false;
}

// A compound partner has other sides than the one that was hit, and moves along.
static bool hits_part(const struct secondary_sweep *sweep, const struct convex *own,
                      const struct rigid *other) {
    bool partner = other == sweep->partner;
    vec3 motion = partner ? v3_sub(sweep->motion, other->motion) : sweep->motion;
    aabb path = other->parts ? aabb_sweep(convex_bounds(own), motion) : aabb_empty();
    struct convex_hit hit;
    for (size_t i = 0; i < rigid_part_count(other); i++)
        if ((!other->parts || aabb_overlaps(path, other->parts[i].bounds)) &&
            convex_sweep(own, motion, rigid_convex(other, i), &hit) &&
            (!partner || (hit.fraction > 0 && !is_solved(sweep, hit.normal))))
            return true;
    return false;
}

static bool is_missed(void *context, struct rigid *other) {
    const struct secondary_sweep *sweep = context;
    if (other == sweep->rigid || (other == sweep->partner && !other->parts) || other->sunk ||
        bodies_ignore(&sweep->rigid->record, &other->record) || !(other->record.collisions & COLLIDE_OBJECTS))
        return true;
    for (size_t i = 0; i < rigid_part_count(sweep->rigid); i++)
        if (hits_part(sweep, rigid_convex(sweep->rigid, i), other))
            return false;
    return true;
}

bool has_secondary_impact(const struct sim *sim, const struct rigid *rigid, const struct solver_body *solved,
                          const struct rigid *partner) {
    vec3 motion = v3_scale(from_float3(solved->move.linear), sim->step);
    double stray = v3_distance(motion, rigid->motion);
    if (!isfinite(stray) || stray < max_of(2 * rigid->skin, DEFLECTION_SHARE * rigid->inner_radius))
        return false;
    motion = v3_limit(motion, SPEED_LIMIT * sim->step);
    struct lookup lookup = lookup_near(rigid, aabb_sweep(rigid_bounds(rigid), motion));
    return !visit_rigids(sim, MOTION_DYNAMIC, &lookup, is_missed,
                         &(struct secondary_sweep){rigid, partner, motion}) ||
           sweep_fraction(sim, rigid, motion, true) < 1;
}

// Lowers `horizon` to the time after which a fast body is no longer on its expected path.
static void limit_horizon(const struct rigid *rigid, const struct rigid *other,
                          const struct manifold *manifold, double *horizon) {
    if (other->type != MOTION_DYNAMIC || !rigid_is_fast(rigid) ||
        other->inverse_mass > LIGHT_RATIO * rigid->inverse_mass)
        return;
    *horizon =
        min_of(*horizon, manifold->time + AT_ONCE_TOLERANCES * rigid->tolerance / v3_length(rigid->motion));
}

// Whether the contact lies past the horizon of one of its bodies, and the other would not bring it about.
static bool is_unreached(const struct sim *sim, const struct contact *contact, const double *horizons) {
    double time = contact->manifold->time;
    if (contact->static_contact)
        return time > horizons[contact->a] && !contact->static_contact->mover;
    const struct rigid *a = sim->awake.items[contact->a], *b = sim->awake.items[contact->b];
    return a->type == MOTION_DYNAMIC && b->type == MOTION_DYNAMIC &&
           ((time > horizons[contact->a] && !rigid_is_fast(b)) ||
            (time > horizons[contact->b] && !rigid_is_fast(a)));
}

void drop_unreached_contacts(struct sim *sim) {
    double *horizons = allocate(sim->awake.count, sizeof *horizons);
    for (size_t i = 0; i < sim->awake.count; i++)
        horizons[i] = INFINITY;
    ARRAY_EACH (contact, &sim->contacts) {
        if (contact->static_contact)
            continue;
        const struct rigid *a = sim->awake.items[contact->a], *b = sim->awake.items[contact->b];
        double closing = v3_dot(v3_sub(b->motion, a->motion), from_float3(contact->manifold->normal));
        if (contact->manifold->time == 0 && closing < manifold_gap(contact->manifold) + a->skin + b->skin)
            continue;
        limit_horizon(a, b, contact->manifold, &horizons[contact->a]);
        limit_horizon(b, a, contact->manifold, &horizons[contact->b]);
    }
    size_t kept = 0;
    ARRAY_EACH (contact, &sim->contacts)
        if (!is_unreached(sim, contact, horizons))
            sim->contacts.items[kept++] = *contact;
    sim->contacts.count = kept;
    free(horizons);
}
