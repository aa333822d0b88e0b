// One step: movers, forces, contacts, the solver, then zones.
#include "daemon/engine/step/state.h"

// Contacts are kept while a body has moved less than this many tolerances.
#define DRIFT_TOLERANCES 2

// Up to this many awake bodies fit the cache, and need no prefetching.
enum { CACHED_BODIES = 32 };

// A longer list than this is sorted once in so many steps.
enum { SORTED_BODIES = 1000, SORT_PERIOD = 16 };

// What a contact takes outside the solver's lanes, in arrays that may be half empty.
enum { CONTACT_BYTES = 320 };

// A body with scores of contacts makes the solver take the rest one at a time, at eight times the cost. A
// step has no more of those than this.
enum { LONE_CONTACTS_LIMIT = 8192 };

// More scratch memory than this is given back once nothing is awake.
enum { KEPT_SCRATCH_BYTES = 1 << 20 };

// Decides how an awake body would move if it met nothing, and finds whom it might meet.
static void begin(struct sim *sim, struct rigid *rigid) {
    if (rigid->type == MOTION_DYNAMIC) {
        apply_forces(sim, rigid);
        if (rigid->joint_count > 0)
            wake_linkage(sim, rigid);
    } else {
        rigid->velocity = drive_velocity(sim, rigid);
        rigid->motion = v3_scale(rigid->velocity, sim->step);
    }
    rigid->steady =
        rigid->drift + v3_length(rigid->motion) + rigid->angular_margin < DRIFT_TOLERANCES * rigid->tolerance;
    if (!rigid->steady) {
        rigid->drift = 0;
        if (refit(sim, rigid,
                  aabb_grow(aabb_sweep(rigid_bounds(rigid), rigid->motion), rigid->margin + rigid->skin)))
            rigid->stale = rigid->unpaired = true;
    }
    if (rigid->unpaired)
        find_pairs(sim, rigid);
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

static void collide_pairs(struct sim *sim, struct rigid *rigid) {
    for (size_t i = 0; i < rigid->neighbours.count; i++) {
        struct pair_link neighbour = rigid->neighbours.items[i];
        struct pair *pair = neighbour.pair;
        bool its_turn_comes = neighbour.other->slot != NOWHERE && neighbour.other->slot > rigid->slot;
        if (its_turn_comes ||
            (!neighbour.has_points && !aabb_overlaps(rigid->reach, neighbour.other->reach)) ||
            pair->step == sim->step_number || !update_pair(sim, pair) || !admit_contact(sim, pair))
            continue;
        if (is_abandoned_at(sim, i))
            return;
        if (neighbour.other->slot == NOWHERE)
            wake(sim, neighbour.other, "touched", rigid->record.handle);
        double ratio = pair->a->inverse_mass / pair->b->inverse_mass;
        size_t next = 0;
        do {
            struct manifold *manifold = pair_manifold(pair, next++);
            array_push(&sim->contacts, (struct contact){manifold, pair->a->slot, pair->b->slot,
                                                        .high_mass_ratio = ratio > HIGH_MASS_RATIO ||
                                                                           ratio < 1 / HIGH_MASS_RATIO,
                                                        .adjacent = is_adjacent(manifold, pair->a)});
        } while (next < pair_manifold_count(pair) && admit_contact(sim, pair));
    }
}

static void collide_statics(struct sim *sim, struct rigid *rigid) {
    update_static_contacts(sim, rigid);
    ARRAY_EACH (static_contact, &rigid->static_contacts) {
        array_push(&sim->contacts,
                   (struct contact){&static_contact->manifold, rigid->slot, NOWHERE, static_contact,
                                    .adjacent = is_adjacent(&static_contact->manifold, rigid)});
        // Never refused. It stays in the solver's memory for long only as part of a large island.
        if (rigid->neighbours.count > 0)
            take_contact_room(sim, SOLVER_LANE_BYTES);
        if (static_contact->mover)
            rigid->rest_time = -sim->step;
    }
}

static void prefetch_lists(const struct rigid *rigid) {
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
static void find_contacts(struct sim *sim) {
    const rigid_list *awake = &sim->awake;
    bool any_fast = false;
    sim->contacts.count = sim->lone_contacts = 0;
    sim->contact_room = budget_for_contacts(budget_of(sim));
    for (size_t i = 0; i < awake->count && !is_abandoned(sim); i++) {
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
            collide_statics(sim, rigid);
    }
    if (any_fast)
        drop_unreached_contacts(sim);
}

static int compare_indices(const void *a, const void *b) {
    uint32_t first = *(const uint32_t *)a, second = *(const uint32_t *)b;
    return (first > second) - (first < second);
}

// Bodies lie in memory roughly in the order of their indices, and a long list is walked faster that way.
static void sort_awake(struct sim *sim) {
    uint32_t count = (uint32_t)sim->awake.count, *indices = allocate(count, sizeof *indices);
    for (uint32_t i = 0; i < count; i++)
        indices[i] = sim->awake.items[i]->index;
    qsort(indices, count, sizeof *indices, compare_indices);
    for (uint32_t i = 0; i < count; i++) {
        sim->awake.items[i] = handle_table_at(&sim->bodies, indices[i]);
        sim->awake.items[i]->slot = i;
    }
    free(indices);
}

// Fills the gaps from the end, which leaves the other bodies' memory alone.
static void drop_sleepers(struct sim *sim) {
    for (size_t slot = sim->awake.count; slot-- > 0;) {
        if (sim->awake.items[slot])
            continue;
        array_swap_remove(&sim->awake, slot);
        if (slot < sim->awake.count)
            sim->awake.items[slot]->slot = (uint32_t)slot;
    }
}

static void report_disturbed(struct sim *sim, struct sim_output *output) {
    ARRAY_EACH (handle, &sim->disturbed) {
        struct rigid *character = find_rigid(sim, *handle);
        if (character) {
            character->disturbed = false;
            array_push(&output->disturbed, *handle);
        }
    }
    sim->disturbed.count = 0;
}

static void trim_scratch(struct sim *sim) {
    size_t bytes = scratch_memory(sim);
    if (bytes <= KEPT_SCRATCH_BYTES || (sim->awake.count > 0 && bytes <= budget_for_contacts(budget_of(sim))))
        return;
    array_free(&sim->contacts);
    islands_free(&sim->islands);
    solving_free(&sim->solving);
}

// Ends a stage. The next gets a full pool of visits.
static void finish_stage(struct sim *sim) {
    notices_deliver(sim);
    sim->accounts->shared_visits = 0;
}

void sim_step(struct sim *sim, struct sim_output *output) {
    sim->accounts->part_visits = 0;
    if (sim_is_idle(sim) || is_abandoned(sim))
        return;
    if (++sim->step_number == 0)
        sim->step_number = 1;
    sim->first_event = output->events.count;
    finish_stage(sim);
    zones_restore_members(sim);
    plan_movers(sim);
    follow_teleports(sim);
    finish_stage(sim);
    if (sim->awake.count > SORTED_BODIES && sim->step_number % SORT_PERIOD == 0)
        sort_awake(sim);
    find_contacts(sim);
    if (is_abandoned(sim))
        return;
    solve_islands(sim, output);
    drop_sleepers(sim);
    drop_broken_joints(sim);
    advance_movers(sim, output);
    finish_stage(sim);
    zones_report(sim, output);
    finish_stage(sim);
    report_disturbed(sim, output);
    report_stopped(sim, output);
    trim_scratch(sim);
}
