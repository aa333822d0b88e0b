#include "daemon/engine/step/state.h"

// Real heaps stay under these numbers of neighbours, and of contacts, with bodies that are not much smaller.
// The limits keep the cost of thousands of bodies at one spot in proportion to their number.
enum { PAIRS_LIMIT = 160, TOUCHING_LIMIT = 24 };

// A search gives up after it has met this many that it had to refuse.
enum { REFUSALS_LIMIT = 32 };

static void unlink_side(struct pair *pair, int side) {
    struct rigid *rigid = side ? pair->b : pair->a;
    struct pair *last = rigid->neighbours.items[rigid->neighbours.count - 1].pair;
    last->places[last->b == rigid] = pair->places[side];
    array_swap_remove(&rigid->neighbours, pair->places[side]);
    rigid->pair_count -= pair->counted[side];
}

static void drop_pair(struct pair *pair) {
    unlink_side(pair, 0);
    unlink_side(pair, 1);
    free(pair);
}

void drop_pairs(struct rigid *rigid) {
    for (size_t i = rigid->neighbours.count; i-- > 0;)
        drop_pair(rigid->neighbours.items[i].pair);
}

static bool allows(const struct rigid *rigid, const struct rigid *other) {
    return rigid->type != MOTION_DYNAMIC || (rigid->record.collisions & rigid_flag(other));
}

struct pair_search {
    struct rigid *rigid;
    uint64_t mark;
    int refusals;
};

static bool try_pair(void *context, struct rigid *other) {
    struct pair_search *search = context;
    struct rigid *a = search->rigid, *b = other;
    if (other->mark == search->mark || !allows(a, b) || !allows(b, a))
        return true;
    if (b->outer_radius < a->outer_radius) {
        a = other;
        b = search->rigid;
    }
    double extent_a = aabb_extent(a->box), extent_b = aabb_extent(b->box);
    bool counts_for_a = 2 * extent_b >= extent_a, counts_for_b = 2 * extent_a >= extent_b;
    if ((counts_for_a && a->pair_count >= PAIRS_LIMIT) || (counts_for_b && b->pair_count >= PAIRS_LIMIT))
        return ++search->refusals < REFUSALS_LIMIT;

    struct pair *pair = allocate(1, sizeof *pair);
    *pair = (struct pair){0,
                          {(uint32_t)a->neighbours.count, (uint32_t)b->neighbours.count},
                          {counts_for_a, counts_for_b},
                          a,
                          b};
    array_push(&a->neighbours, (struct pair_link){b, pair});
    array_push(&b->neighbours, (struct pair_link){a, pair});
    a->pair_count += counts_for_a;
    b->pair_count += counts_for_b;
    return true;
}

void find_pairs(struct sim *sim, struct rigid *rigid) {
    struct pair_search search = {rigid, rigid->mark = ++sim->marks};
    for (size_t i = rigid->neighbours.count; i-- > 0;) {
        struct pair_link neighbour = rigid->neighbours.items[i];
        neighbour.other->mark = search.mark;
        if (!aabb_overlaps(rigid->box, neighbour.other->box))
            drop_pair(neighbour.pair);
    }
    const struct body *record = &rigid->record;
    if (rigid->type == MOTION_DYNAMIC)
        visit_rigids(sim, MOTION_DRIVEN, rigid->box, record->world, record->interior, try_pair, &search);
    if (rigid->type != MOTION_DYNAMIC || (record->collisions & COLLIDE_OBJECTS))
        visit_rigids(sim, MOTION_DYNAMIC, rigid->box, record->world, record->interior, try_pair, &search);
    rigid->unpaired = search.refusals > 0;
}

static bool clear_points(struct manifold *manifold) {
    manifold->count = 0;
    return false;
}

static bool update_manifold(const struct sim *sim, struct pair *pair) {
    struct manifold *manifold = &pair->manifold;
    const struct rigid *a = pair->a, *b = pair->b;
    bool keep = a->steady && b->steady && pair->step == sim->step_number - 1 && pair->step != 0;
    pair->step = sim->step_number;
    if (keep) {
        manifold_follow(manifold, a, b);
        return manifold->count > 0;
    }
    if (!aabb_overlaps(a->reach, b->reach) || a->sunk || b->sunk ||
        (pair->counted[0] && a->touching_count >= TOUCHING_LIMIT) ||
        (pair->counted[1] && b->touching_count >= TOUCHING_LIMIT))
        return clear_points(manifold);

    struct approach approach = {v3_sub(a->motion, b->motion), a->angular_margin + b->angular_margin,
                                a->margin + b->margin, min_of(a->tolerance, b->tolerance)};
    vec3 hint = from_float3(manifold->normal);
    if (manifold->count == 0 && v3_length2(hint) > 0 &&
        gap_along(&a->convex, &b->convex, hint) > approach.margin + max_of(-v3_dot(approach.motion, hint), 0))
        return false;
    struct collision collision;
    if (!collide(&a->convex, &b->convex, &approach, &collision)) {
        manifold->normal = to_float3(collision.normal);
        return clear_points(manifold);
    }
    struct manifold old = *manifold;
    manifold_set(manifold, &collision, &approach, a->convex.centre, b->convex.centre);
    if (manifold_least_gap(manifold, a, b, sim->step) > a->skin + b->skin)
        return clear_points(manifold);
    manifold_set_surface(manifold, &a->record, b->record.friction, b->record.bounce);
    if (old.count > 0)
        manifold_inherit(manifold, &old);
    return true;
}

bool update_pair(const struct sim *sim, struct pair *pair) {
    bool had_points = pair->manifold.count > 0, has_points = update_manifold(sim, pair);
    if (has_points != had_points) {
        pair->a->neighbours.items[pair->places[0]].has_points = has_points;
        pair->b->neighbours.items[pair->places[1]].has_points = has_points;
    }
    if (!has_points)
        return false;
    pair->a->touching_count += pair->counted[0];
    pair->b->touching_count += pair->counted[1];
    return true;
}
