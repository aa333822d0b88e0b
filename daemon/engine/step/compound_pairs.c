// A pair with a compound in it. The parts of the larger body are to the smaller what static candidates are,
// so a ball feels no seam in the floor of a cart, and the pair has a manifold for each side that they touch
// on.
#include "daemon/engine/step/narrow_phase.h"

// A pair gets this many even with no memory to spare.
enum { ASSURED_MANIFOLDS = 1 };

static size_t gather_parts(const struct pair *pair, struct static_candidate *candidates) {
    const struct rigid *a = pair->a, *b = pair->b;
    aabb near = aabb_grow(aabb_sweep(a->reach, v3_neg(b->motion)), b->margin);
    size_t count = 0;
    for (size_t i = 0; i < rigid_part_count(b); i++) {
        aabb bounds = b->parts ? b->parts[i].bounds : rigid_bounds(b);
        if (aabb_overlaps(bounds, near))
            candidates[count++] =
                (struct static_candidate){bounds, *rigid_convex(b, i), .party = {HIT_OBJECT}, .mover = b};
    }
    return count;
}

static void inherit(struct manifold *manifold, struct manifold *old, size_t old_count) {
    struct manifold *best = NULL;
    double most = SAME_CONTACT;
    for (size_t i = 0; i < old_count; i++) {
        double cosine = v3_dot(from_float3(old[i].normal), from_float3(manifold->normal));
        best = cosine > most ? &old[i] : best;
        most = max_of(cosine, most);
    }
    if (best)
        manifold_take_over(manifold, best);
}

bool collide_compound_pair(const struct sim *sim, struct pair *pair) {
    const struct rigid *a = pair->a, *b = pair->b;
    struct static_candidate candidates[COMPOUND_PARTS_LIMIT];
    struct collision_list list;
    size_t count = gather_parts(pair, candidates), old_count = pair->manifolds.count;
    find_collisions(a, candidates, count, sim->step, &list);
    budget_of(sim)->work += count * rigid_part_count(a);

    struct manifold old[COLLISIONS_LIMIT];
    if (old_count > 0)
        memcpy(old, pair->manifolds.items, old_count * sizeof *old);
    pair->manifolds.count = 0;
    for (const struct static_collision *found = list.items; found < list.items + list.count; found++) {
        if (found->hidden)
            continue;
        struct manifold manifold;
        manifold_set(&manifold, &found->collision, &found->approach, a->convex.centre, b->convex.centre);
        if (manifold_least_gap(&manifold, a, b, sim->step) > a->skin + b->skin)
            continue;
        manifold_set_surface(&manifold, a, b, b->record.friction, b->record.bounce);
        inherit(&manifold, old, old_count);
        if (!budget_make_room(budget_of(sim), &pair->manifolds, ASSURED_MANIFOLDS))
            break;
        array_push(&pair->manifolds, manifold);
    }
    return pair->manifolds.count > 0;
}
