#include "daemon/engine/step/state.h"

// Real heaps stay under these numbers of neighbours, and of contacts, with bodies that are not much smaller.
// The limits keep the cost of thousands of bodies at one spot in proportion to their number.
enum { PAIRS_LIMIT = 160, TOUCHING_LIMIT = 24 };

// A body with more such neighbours is crowded. It cannot keep clear of them all, so a few pairs will do,
// and those count towards the limits of the other body, however large that is.
enum { CROWDED_PAIRS_LIMIT = 12 };

// With the allocator's header.
#define PAIR_BYTES (sizeof(struct pair) + 16)

static void unlink_side(struct pair *pair, int side) {
    struct rigid *rigid = side ? pair->b : pair->a;
    struct pair *last = rigid->neighbours.items[rigid->neighbours.count - 1].pair;
    last->places[last->b == rigid] = pair->places[side];
    array_swap_remove(&rigid->neighbours, pair->places[side]);
    rigid->pair_count -= pair->counted[side];
}

static void drop_pair(struct sim *sim, struct pair *pair) {
    unlink_side(pair, 0);
    unlink_side(pair, 1);
    budget_of(sim)->lists -= PAIR_BYTES;
    budget_free(budget_of(sim), &pair->manifolds);
    free(pair);
}

void drop_pairs(struct sim *sim, struct rigid *rigid) {
    for (size_t i = rigid->neighbours.count; i-- > 0;)
        drop_pair(sim, rigid->neighbours.items[i].pair);
}

void drop_pair_between(struct sim *sim, struct rigid *a, struct rigid *b) {
    const struct rigid *fewer = a->neighbours.count < b->neighbours.count ? a : b;
    ARRAY_EACH (link, &fewer->neighbours) {
        if (link->other == a || link->other == b) {
            drop_pair(sim, link->pair);
            return;
        }
    }
}

static bool allows(const struct rigid *rigid, const struct rigid *other) {
    return rigid->type != MOTION_DYNAMIC ||
           (!rigid->record.frozen && rigid->record.ignored != other->record.handle &&
            (rigid->record.collisions & rigid_flag(other)) &&
            (!rigid->sheltered || other->type == MOTION_DYNAMIC));
}

// Whether a pair counts towards the limits of `rigid`.
static bool counts_for(const struct rigid *rigid, const struct rigid *other) {
    return 2 * aabb_extent(other->box) >= aabb_extent(rigid->box);
}

static bool is_full(const struct rigid *rigid, bool counted) {
    return rigid->crowded ? rigid->neighbours.count >= CROWDED_PAIRS_LIMIT
                          : counted && rigid->pair_count >= PAIRS_LIMIT;
}

// False if a limit refuses it.
static bool add_pair(struct sim *sim, struct rigid *a, struct rigid *b) {
    struct budget *budget = budget_of(sim);
    bool counted[2] = {b->crowded || counts_for(a, b), a->crowded || counts_for(b, a)};
    if (is_full(a, counted[0]) || is_full(b, counted[1])) {
        budget->limits_met |= ENGINE_LIMIT_NEIGHBOURS;
        return false;
    }
    if (!budget_allows(budget, PAIR_BYTES) || !budget_make_room(budget, &a->neighbours, 0) ||
        !budget_make_room(budget, &b->neighbours, 0))
        return false;
    budget->lists += PAIR_BYTES;
    struct pair *pair = allocate(1, sizeof *pair);
    *pair = (struct pair){0,
                          {(uint32_t)a->neighbours.count, (uint32_t)b->neighbours.count},
                          {counted[0], counted[1]},
                          a->parts || b->parts,
                          a,
                          b};
    array_push(&a->neighbours, (struct pair_link){b, pair});
    array_push(&b->neighbours, (struct pair_link){a, pair});
    a->pair_count += counted[0];
    b->pair_count += counted[1];
    return true;
}

struct pair_search {
    struct sim *sim;
    const struct rigid *rigid;
    uint32_t counted; // Neighbours that count towards its limits, with or without a pair.
};

static bool note_neighbour(void *context, struct rigid *other) {
    struct pair_search *search = context;
    const struct rigid *rigid = search->rigid;
    if (other == rigid || !allows(rigid, other) || !allows(other, rigid) || rigids_joined(rigid, other))
        return true;
    if (other->mark != rigid->mark)
        array_push(&search->sim->found, other);
    search->counted += counts_for(rigid, other);
    return search->counted <= PAIRS_LIMIT;
}

// A pair that this step has looked at must stay, because sim->contacts may point at its manifold.
static void shed_pairs(struct sim *sim, struct rigid *rigid) {
    for (size_t i = rigid->neighbours.count; i-- > 0 && rigid->neighbours.count > CROWDED_PAIRS_LIMIT;)
        if (rigid->neighbours.items[i].pair->step != sim->step_number || sim->step_number == 0)
            drop_pair(sim, rigid->neighbours.items[i].pair);
}

void find_pairs(struct sim *sim, struct rigid *rigid) {
    rigid->mark = ++sim->marks;
    for (size_t i = rigid->neighbours.count; i-- > 0;) {
        struct pair_link neighbour = rigid->neighbours.items[i];
        neighbour.other->mark = rigid->mark;
        if (!aabb_overlaps(rigid->box, neighbour.other->box))
            drop_pair(sim, neighbour.pair);
    }
    struct pair_search search = {sim, rigid};
    struct lookup lookup = lookup_near(rigid, rigid->box);
    lookup.visits += rigid->neighbours.count;
    sim->found.count = 0;
    if (rigid->type == MOTION_DYNAMIC)
        visit_rigids(sim, MOTION_DRIVEN, &lookup, note_neighbour, &search);
    if (rigid->type != MOTION_DYNAMIC || (rigid->record.collisions & COLLIDE_OBJECTS))
        visit_rigids(sim, MOTION_DYNAMIC, &lookup, note_neighbour, &search);
    rigid->crowded = search.counted > PAIRS_LIMIT;
    rigid->unpaired = rigid->crowded || lookup.cut;
    budget_of(sim)->limits_met |= rigid->unpaired ? ENGINE_LIMIT_NEIGHBOURS : 0;
    if (rigid->crowded)
        shed_pairs(sim, rigid);
    for (size_t i = 0; i < sim->found.count && !is_full(rigid, false); i++) {
        struct rigid *other = sim->found.items[i];
        rigid->unpaired |= !(other->outer_radius < rigid->outer_radius ? add_pair(sim, other, rigid)
                                                                       : add_pair(sim, rigid, other));
    }
}

// A body of any size may become crowded after the pair was made, and then counts too.
static bool contact_counts(const struct pair *pair, int side) {
    return pair->counted[side] || pair->a->crowded || pair->b->crowded;
}

static bool clear_points(struct pair *pair) {
    if (pair->of_compound)
        pair->manifolds.count = 0;
    pair->manifold.count = 0;
    return false;
}

static bool update_manifold(const struct sim *sim, struct pair *pair) {
    struct manifold *manifold = &pair->manifold;
    const struct rigid *a = pair->a, *b = pair->b;
    bool keep = a->steady && b->steady && pair->step == sim->step_number - 1 && pair->step != 0;
    pair->step = sim->step_number;
    if (keep) {
        for (size_t i = 0; i < pair_manifold_count(pair); i++)
            manifold_follow(pair_manifold(pair, i), a, b);
        return pair_manifold_count(pair) > 0;
    }
    if (!aabb_overlaps(a->reach, b->reach) || a->sunk || b->sunk)
        return clear_points(pair);
    if ((contact_counts(pair, 0) && a->touching_count >= TOUCHING_LIMIT) ||
        (contact_counts(pair, 1) && b->touching_count >= TOUCHING_LIMIT)) {
        budget_of(sim)->limits_met |= ENGINE_LIMIT_NEIGHBOURS;
        return clear_points(pair);
    }
    if (pair->of_compound)
        return collide_compound_pair(sim, pair);
    budget_of(sim)->work++;

    struct approach approach = {v3_sub(a->motion, b->motion), a->angular_margin + b->angular_margin,
                                a->margin + b->margin, min_of(a->tolerance, b->tolerance)};
    vec3 hint = approach.hint = from_float3(manifold->normal);
    if (manifold->count == 0 && v3_length2(hint) > 0 &&
        gap_along(&a->convex, &b->convex, hint) > approach.margin + max_of(-v3_dot(approach.motion, hint), 0))
        return false;
    struct collision collision;
    if (!collide(&a->convex, &b->convex, &approach, &collision)) {
        manifold->normal = to_float3(collision.normal);
        return clear_points(pair);
    }
    struct manifold old = *manifold;
    manifold_set(manifold, &collision, &approach, a->convex.centre, b->convex.centre);
    if (manifold_least_gap(manifold, a, b, sim->step) > a->skin + b->skin)
        return clear_points(pair);
    manifold_set_surface(manifold, a, b, b->record.friction, b->record.bounce);
    if (old.count > 0)
        manifold_inherit(manifold, &old);
    return true;
}

bool renew_pair(const struct sim *sim, struct pair *pair) {
    bool had_points = pair_manifold_count(pair) > 0, has_points = update_manifold(sim, pair);
    if (has_points != had_points) {
        pair->a->neighbours.items[pair->places[0]].has_points = has_points;
        pair->b->neighbours.items[pair->places[1]].has_points = has_points;
    }
    return has_points;
}

void count_touch(const struct pair *pair) {
    pair->a->touching_count += contact_counts(pair, 0);
    pair->b->touching_count += contact_counts(pair, 1);
}

bool pair_is_limited(const struct pair *pair) {
    return pair->a->pair_count > TOUCHING_LIMIT || pair->b->pair_count > TOUCHING_LIMIT || pair->a->crowded ||
           pair->b->crowded;
}

bool update_pair(const struct sim *sim, struct pair *pair) {
    bool has_points = renew_pair(sim, pair);
    if (has_points)
        count_touch(pair);
    return has_points;
}
