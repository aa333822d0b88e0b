// Begins the step of each awake body, and finds the contacts that must be solved.
#include "daemon/engine/step/state.h"

// Contacts are kept while a body has moved less than this many tolerances.
#define DRIFT_TOLERANCES 2

// Up to this many awake bodies fit the cache, and need no prefetching.
enum { CACHED_BODIES = 32 };

// What a contact takes outside the solver's lanes, in arrays that may be half empty.
enum { CONTACT_BYTES = 320 };

// A body with scores of contacts makes the solver take the rest one at a time, at eight times the cost. A
// step has no more of those than this.
enum { LONE_CONTACTS_LIMIT = 8192 };

// A steeper static contact is taken for a wall.
#define GROUND_COSINE 0.5f

enum { SHARE_BODIES = 128 };

// Makes its reach hold the path that it expects.
static inline void take_path(struct sim *sim, struct rigid *rigid) {
    rigid->steady =
        rigid->drift + v3_length(rigid->motion) + rigid->angular_margin < DRIFT_TOLERANCES * rigid->tolerance;
    if (!rigid->steady) {
        rigid->drift = 0;
        if (refit(sim, rigid,
                  aabb_grow(aabb_sweep(rigid_bounds(rigid), rigid->motion), rigid->margin + rigid->skin)))
            rigid->stale = rigid->unpaired = true;
    }
}

static inline void look_around(struct sim *sim, struct rigid *rigid) {
    if (rigid->joint_count > 0)
        wake_linkage(sim, rigid);
    if (rigid->unpaired)
        find_pairs(sim, rigid);
}

// Decides how an awake body would move if it met nothing, and finds whom it might meet.
static void begin(struct sim *sim, struct rigid *rigid) {
    if (rigid->type == MOTION_DYNAMIC) {
        apply_forces(sim, rigid);
        if (rigid->joint_count > 0)
            linkage_of(sim, rigid);
    } else {
        rigid->velocity = drive_velocity(sim, rigid);
        rigid->motion = v3_scale(rigid->velocity, sim->step);
    }
    take_path(sim, rigid);
    look_around(sim, rigid);
    // With nothing near to push, it keeps up with its pose.
    if (rigid->type == MOTION_DRIVEN && rigid->neighbours.count > 0)
        drive_limit_push(sim, rigid);
}

static bool take_contact_room(struct sim *sim, size_t solver_bytes) {
    if (sim->contact_room < CONTACT_BYTES + solver_bytes)
        return false;
    sim->contact_room -= CONTACT_BYTES + solver_bytes;
    return true;
}

// False if a limit leaves the pair's contact out of this step.
static bool admit_contact(struct sim *sim, const struct pair *pair) {
    bool lone = pair->a->contact_count + pair->b->contact_count >= SOLVER_COLOURS;
    if (lone && sim->lone_contacts == LONE_CONTACTS_LIMIT) {
        budget_of(sim)->limits_met |= ENGINE_LIMIT_NEIGHBOURS;
        return false;
    }
    if (!take_contact_room(sim, lone ? SOLVER_WIDE_BYTES : SOLVER_LANE_BYTES)) {
        budget_of(sim)->limits_met |= ENGINE_LIMIT_MEMORY;
        return false;
    }
    sim->lone_contacts += lone;
    pair->a->contact_count++;
    pair->b->contact_count++;
    return true;
}

// Only a body that is thinner than the gap at which contacts begin can have any past its neighbour.
static bool is_adjacent(const struct manifold *manifold, const struct rigid *rigid) {
    return rigid->inner_radius > 2 * rigid->skin || manifold_gap(manifold) < rigid->inner_radius;
}

// A pair's turn comes with the later of its bodies. It reads no more of a link that is not its own.
static bool is_due(const struct rigid *rigid, const struct pair_link *link) {
    bool its_turn_comes = link->other->slot != NOWHERE && link->other->slot > rigid->slot;
    return !its_turn_comes && (link->has_points || aabb_overlaps(rigid->reach, link->other->reach));
}

static void add_contacts(struct sim *sim, const struct rigid *rigid, struct pair *pair) {
    if (!admit_contact(sim, pair))
        return;
    sim->touching_pairs++;
    struct rigid *other = pair->a == rigid ? pair->b : pair->a;
    if (other->slot == NOWHERE)
        wake(sim, other, "touched", rigid->record.handle);
    double ratio = pair->a->inverse_mass / pair->b->inverse_mass;
    size_t next = 0;
    do {
        struct manifold *manifold = pair_manifold(pair, next++);
        array_push(&sim->contacts,
                   (struct contact){manifold, pair->a->slot, pair->b->slot,
                                    .high_mass_ratio = ratio > HIGH_MASS_RATIO || ratio < 1 / HIGH_MASS_RATIO,
                                    .carries = is_adjacent(manifold, pair->a),
                                    .fresh = !pair->a->steady || !pair->b->steady});
    } while (next < pair_manifold_count(pair) && admit_contact(sim, pair));
}

static void collide_pairs(struct sim *sim, struct rigid *rigid) {
    for (size_t i = 0; i < rigid->neighbours.count && !is_abandoned_at(sim, i); i++) {
        const struct pair_link *link = &rigid->neighbours.items[i];
        if (is_due(rigid, link) && link->pair->step != sim->step_number && update_pair(sim, link->pair))
            add_contacts(sim, rigid, link->pair);
    }
}

// Static contacts are never refused. They stay in the solver's memory for long only as part of a large
// island, so it returns how many may be.
static size_t collide_statics(const struct sim *sim, struct rigid *rigid, contact_list *contacts) {
    update_static_contacts(sim, rigid);
    ARRAY_EACH (static_contact, &rigid->static_contacts) {
        struct manifold *manifold = &static_contact->manifold;
        array_push(contacts, (struct contact){manifold, rigid->slot, NOWHERE, static_contact,
                                              .carries = manifold->normal.z > GROUND_COSINE &&
                                                         is_adjacent(manifold, rigid),
                                              .fresh = !rigid->steady});
        if (static_contact->mover)
            rigid->rest_time = -sim->step;
    }
    return rigid->neighbours.count > 0 ? rigid->static_contacts.count : 0;
}

static void take_static_room(struct sim *sim, size_t count) {
    while (count-- > 0 && take_contact_room(sim, SOLVER_LANE_BYTES)) {
    }
}

static void prefetch_lists(const struct rigid *rigid) {
    if (rigid->type == MOTION_DRIVEN)
        prefetch(&rigid->drive, sizeof rigid->drive);
    prefetch(rigid->neighbours.items, rigid->neighbours.count * sizeof *rigid->neighbours.items);
    prefetch(rigid->static_contacts.items,
             rigid->static_contacts.count * sizeof *rigid->static_contacts.items);
    if (!rigid->steady)
        prefetch(rigid->candidates.items, rigid->candidates.count * sizeof *rigid->candidates.items);
}

static void prefetch_neighbours(const struct rigid *rigid) {
    ARRAY_EACH (link, &rigid->neighbours) {
        prefetch(link->other, offsetof(struct rigid, box));
        prefetch(link->pair,
                 link->has_points ? sizeof(struct pair) : offsetof(struct pair, manifold.friction));
    }
}

// Sleepers that are touched join the end of the list, and touch others in their turn. Prefetching is a
// pipeline: the body 5 ahead, the lists of the one 3 ahead, and what the lists of the next point at.
// True if any of the bodies is fast.
static bool find_in_turn(struct sim *sim, size_t first) {
    const rigid_list *awake = &sim->awake;
    bool any_fast = false;
    for (size_t i = first; i < awake->count && !is_abandoned(sim); i++) {
        struct rigid *rigid = awake->items[i];
        bool ahead = awake->count > CACHED_BODIES && i + 5 < awake->count;
        if (ahead)
            prefetch_lists(awake->items[i + 3]);
        begin(sim, rigid);
        any_fast |= rigid_is_fast(rigid);
        if (ahead)
            prefetch_neighbours(awake->items[i + 1]);
        collide_pairs(sim, rigid);
        if (ahead)
            prefetch_rigid(awake->items[i + 5]);
        if (rigid->type == MOTION_DYNAMIC)
            take_static_room(sim, collide_statics(sim, rigid, &sim->contacts));
    }
    return any_fast;
}

// The bodies of a share, among the first `total` of the awake list.
struct slice {
    struct rigid *const *first, *const *end;
};

static struct slice slice_of(const struct sim *sim, size_t index, const size_t *total) {
    size_t first = index * SHARE_BODIES;
    return (struct slice){sim->awake.items + first,
                          sim->awake.items + (first + SHARE_BODIES < *total ? first + SHARE_BODIES : *total)};
}

// All that concerns one moving object alone.
static void begin_share(struct sim *sim, size_t index, void *total) {
    struct slice slice = slice_of(sim, index, total);
    struct share *share = sim->share;
    for (int i = 0; i < 5 && slice.first + i < slice.end; i++)
        prefetch_rigid(slice.first[i]);
    for (struct rigid *const *at = slice.first; at < slice.end && !is_abandoned(sim); at++) {
        struct rigid *rigid = *at;
        if (slice.end - at > 3)
            prefetch_lists(at[3]);
        if (rigid->type == MOTION_DYNAMIC) {
            apply_forces(sim, rigid);
            take_path(sim, rigid);
            share->any_fast |= rigid_is_fast(rigid);
        }
        if (slice.end - at > 5)
            prefetch_rigid(at[5]);
        if (rigid->type == MOTION_DYNAMIC)
            share->among_neighbours += collide_statics(sim, rigid, &share->contacts);
        if (rigid->type != MOTION_DYNAMIC || rigid->unpaired || rigid->joint_count > 0)
            array_push(&share->left, rigid->slot);
    }
}

// From its place and shape to its surface.
static void prefetch_touching(const struct rigid *rigid) {
    prefetch(&rigid->convex, offsetof(struct rigid, inertia) - offsetof(struct rigid, convex));
    prefetch(&rigid->bounce_limit, sizeof rigid->bounce_limit);
    prefetch(&rigid->record.friction, 2 * sizeof(double));
    prefetch(&rigid->record.rolling_resistance, sizeof(double));
}

// A pipeline: a body, its links, the bodies at their ends, and the pairs that are due.
static void prefetch_for_pairs(struct rigid *const *at, struct rigid *const *end) {
    if (end - at > 12) {
        prefetch(at[12], offsetof(struct rigid, box));
        prefetch(&at[12]->neighbours, sizeof at[12]->neighbours);
    }
    if (end - at > 9)
        prefetch(at[9]->neighbours.items, at[9]->neighbours.count * sizeof(struct pair_link));
    for (size_t i = 0; end - at > 6 && i < at[6]->neighbours.count; i++)
        prefetch(at[6]->neighbours.items[i].other, offsetof(struct rigid, box));
    for (size_t i = 0; end - at > 3 && i < at[3]->neighbours.count; i++) {
        const struct pair_link *link = &at[3]->neighbours.items[i];
        if (is_due(at[3], link)) {
            prefetch(link->pair, sizeof(struct pair));
            prefetch_touching(at[3]);
            prefetch_touching(link->other);
        }
    }
}

static void renew_share(struct sim *sim, size_t index, void *total) {
    struct slice slice = slice_of(sim, index, total);
    for (struct rigid *const *at = slice.first; at < slice.end && !is_abandoned(sim); at++) {
        prefetch_for_pairs(at, slice.end);
        for (size_t i = 0; i < (*at)->neighbours.count && !is_abandoned_at(sim, i); i++) {
            const struct pair_link *link = &(*at)->neighbours.items[i];
            if (!is_due(*at, link))
                continue;
            bool limited = pair_is_limited(link->pair);
            if (limited || renew_pair(sim, link->pair))
                array_push(&sim->share->pairs, (struct due_pair){*at, link->pair, !limited});
        }
    }
}

static bool take_beginnings(struct sim *sim, const struct share *share) {
    array_append(&sim->contacts, &share->contacts);
    take_static_room(sim, share->among_neighbours);
    bool any_fast = share->any_fast;
    for (size_t i = 0; i < share->left.count && !is_abandoned(sim); i++) {
        struct rigid *rigid = sim->awake.items[share->left.items[i]];
        if (rigid->type == MOTION_DYNAMIC) {
            look_around(sim, rigid);
        } else {
            begin(sim, rigid);
            any_fast |= rigid_is_fast(rigid);
        }
    }
    return any_fast;
}

static void take_pairs(struct sim *sim, const struct share *share) {
    ARRAY_EACH (due, &share->pairs)
        prefetch(due->pair, sizeof(struct pair));
    ARRAY_EACH (due, &share->pairs) {
        for (int side = 0; side < 2; side++) {
            const struct rigid *rigid = side ? due->pair->b : due->pair->a;
            prefetch(rigid, offsetof(struct rigid, reach));
            prefetch(&rigid->skin, offsetof(struct rigid, inertia) - offsetof(struct rigid, skin));
        }
    }
    for (size_t i = 0; i < share->pairs.count && !is_abandoned_at(sim, i); i++) {
        struct due_pair due = share->pairs.items[i];
        if (due.renewed)
            count_touch(due.pair);
        if (due.renewed || update_pair(sim, due.pair))
            add_contacts(sim, due.rigid, due.pair);
    }
}

// Does what find_in_turn() would for the first `total` bodies.
static bool find_in_shares(struct sim *sim, size_t total) {
    size_t count = (total + SHARE_BODIES - 1) / SHARE_BODIES;
    bool any_fast = false;
    const struct share *shares = run_shares(sim, count, begin_share, &total);
    put_refitted(sim, shares, count);
    for (size_t i = 0; i < count; i++)
        any_fast |= take_beginnings(sim, &shares[i]);
    shares = run_shares(sim, count, renew_share, &total);
    for (size_t i = 0; i < count && !is_abandoned(sim); i++)
        take_pairs(sim, &shares[i]);
    return any_fast;
}

void find_contacts(struct sim *sim) {
    sim->contacts.count = sim->lone_contacts = 0;
    sim->contact_room = budget_for_contacts(budget_of(sim));
    sim->in_shares = is_worth_sharing(sim);
    sim->touching_pairs = 0;
    size_t shared = sim->in_shares ? sim->awake.count : 0;
    bool any_fast = shared > 0 && find_in_shares(sim, shared);
    any_fast |= find_in_turn(sim, shared);
    if (any_fast && !is_abandoned(sim))
        drop_unreached_contacts(sim);
}
