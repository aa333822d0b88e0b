#include "daemon/engine/step/state.h"

// Real heaps stay under these numbers of neighbours, and of contacts, with bodies that are not much smaller.
// The limits keep the cost of thousands of bodies at one spot in proportion to their number.
enum { CROWD_LIMIT = 160, THRONG_LIMIT = 24 };

// A search gives up after it has met this many that it had to refuse.
enum { REFUSALS_LIMIT = 32 };

static void unlink_side(struct pair *pair, int side) {
    struct rigid *rigid = side ? pair->b : pair->a;
    struct pair *last = rigid->neighbours.items[rigid->neighbours.count - 1].pair;
    last->places[last->b == rigid] = pair->places[side];
    array_swap_remove(&rigid->neighbours, pair->places[side]);
    rigid->crowd -= pair->crowds[side];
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
    return rigid->nature != NATURE_MOVING || (rigid->record.collisions & rigid_flag(other));
}

struct search {
    struct rigid *rigid;
    uint64_t mark;
    int refusals;
};

static bool consider(void *context, struct rigid *other) {
    struct search *search = context;
    struct rigid *a = search->rigid, *b = other;
    if (other->mark == search->mark || !allows(a, b) || !allows(b, a))
        return true;
    if (b->outer_radius < a->outer_radius) {
        a = other;
        b = search->rigid;
    }
    double extent_a = aabb_extent(a->box), extent_b = aabb_extent(b->box);
    bool crowds_a = 2 * extent_b >= extent_a, crowds_b = 2 * extent_a >= extent_b;
    if ((crowds_a && a->crowd >= CROWD_LIMIT) || (crowds_b && b->crowd >= CROWD_LIMIT))
        return ++search->refusals < REFUSALS_LIMIT;

    struct pair *pair = allocate(1, sizeof *pair);
    *pair = (struct pair){
        0, {(uint32_t)a->neighbours.count, (uint32_t)b->neighbours.count}, {crowds_a, crowds_b}, a, b};
    array_push(&a->neighbours, (struct neighbour){b, pair});
    array_push(&b->neighbours, (struct neighbour){a, pair});
    a->crowd += crowds_a;
    b->crowd += crowds_b;
    return true;
}

void find_pairs(struct sim *sim, struct rigid *rigid) {
    struct search search = {rigid, rigid->mark = ++sim->marks};
    for (size_t i = rigid->neighbours.count; i-- > 0;) {
        struct neighbour neighbour = rigid->neighbours.items[i];
        neighbour.other->mark = search.mark;
        if (!aabb_overlaps(rigid->box, neighbour.other->box))
            drop_pair(neighbour.pair);
    }
    const struct body *record = &rigid->record;
    if (rigid->nature == NATURE_MOVING)
        visit_rigids(sim, NATURE_DRIVEN, rigid->box, record->world, record->interior, consider, &search);
    if (rigid->nature != NATURE_MOVING || (record->collisions & COLLIDE_OBJECTS))
        visit_rigids(sim, NATURE_MOVING, rigid->box, record->world, record->interior, consider, &search);
    rigid->unpaired = search.refusals > 0;
}

static bool part(struct manifold *manifold) {
    manifold->count = 0;
    return false;
}

static bool renew(const struct sim *sim, struct pair *pair) {
    struct manifold *manifold = &pair->manifold;
    const struct rigid *a = pair->a, *b = pair->b;
    bool keep = a->steady && b->steady && pair->step == sim->step_number - 1 && pair->step != 0;
    pair->step = sim->step_number;
    if (keep) {
        manifold_follow(manifold, a, b);
        return manifold->count > 0;
    }
    if (!aabb_overlaps(a->reach, b->reach) || a->sunk || b->sunk ||
        (pair->crowds[0] && a->throng >= THRONG_LIMIT) || (pair->crowds[1] && b->throng >= THRONG_LIMIT))
        return part(manifold);

    struct approach approach = {v3_sub(a->motion, b->motion), a->swing + b->swing, a->slack + b->slack,
                                min_of(a->tolerance, b->tolerance)};
    vec3 hint = from_float3(manifold->normal);
    if (manifold->count == 0 && v3_length2(hint) > 0 &&
        gap_along(&a->convex, &b->convex, hint) > approach.slack + max_of(-v3_dot(approach.motion, hint), 0))
        return false;
    struct touch touch;
    if (!touch_find(&a->convex, &b->convex, &approach, &touch)) {
        manifold->normal = to_float3(touch.normal);
        return part(manifold);
    }
    struct manifold old = *manifold;
    manifold_set(manifold, &touch, &approach, a->convex.centre, b->convex.centre);
    if (manifold_least_gap(manifold, a, b, sim->step) > a->skin + b->skin)
        return part(manifold);
    manifold_set_surface(manifold, &a->record, b->record.friction, b->record.bounce);
    if (old.count > 0)
        manifold_inherit(manifold, &old);
    return true;
}

bool update_pair(const struct sim *sim, struct pair *pair) {
    bool was_joined = pair->manifold.count > 0, joined = renew(sim, pair);
    if (joined != was_joined) {
        pair->a->neighbours.items[pair->places[0]].joined = joined;
        pair->b->neighbours.items[pair->places[1]].joined = joined;
    }
    if (!joined)
        return false;
    pair->a->throng += pair->crowds[0];
    pair->b->throng += pair->crowds[1];
    return true;
}
