// One step: movers, forces, contacts, the solver, then zones.
#include "daemon/engine/step/state.h"

// Contacts are kept while a body has moved less than this many tolerances.
#define DRIFT_TOLERANCES 2

// No more awake bodies than this stay in the cache by themselves.
enum { CACHED_BODIES = 32 };

// A longer list than this is sorted once in so many steps.
enum { SORTED_BODIES = 1000, SORT_PERIOD = 16 };

#define LOPSIDED_RATIO 8.0

// Decides how an awake body would move if it met nothing, and finds whom it might meet.
static void begin(struct sim *sim, struct rigid *rigid) {
    if (rigid->nature == NATURE_MOVING) {
        apply_forces(sim, rigid);
    } else {
        rigid->velocity = drive_velocity(sim, rigid);
        rigid->motion = v3_scale(rigid->velocity, sim->step);
    }
    rigid->steady =
        rigid->drift + v3_length(rigid->motion) + rigid->swing < DRIFT_TOLERANCES * rigid->tolerance;
    if (!rigid->steady) {
        rigid->drift = 0;
        if (refit(sim, rigid,
                  aabb_grow(aabb_sweep(rigid_bounds(rigid), rigid->motion), rigid->slack + rigid->skin)))
            rigid->stale = rigid->unpaired = true;
    }
    if (rigid->unpaired)
        find_pairs(sim, rigid);
}

static void touch_neighbours(struct sim *sim, struct rigid *rigid) {
    for (size_t i = 0; i < rigid->neighbours.count; i++) {
        struct neighbour neighbour = rigid->neighbours.items[i];
        struct pair *pair = neighbour.pair;
        bool its_turn_comes = neighbour.other->slot != NOWHERE && neighbour.other->slot > rigid->slot;
        if (its_turn_comes || (!neighbour.joined && !aabb_overlaps(rigid->reach, neighbour.other->reach)) ||
            pair->step == sim->step_number || !update_pair(sim, pair))
            continue;
        if (neighbour.other->slot == NOWHERE)
            wake(sim, neighbour.other, "touched", rigid->record.handle);
        double ratio = pair->a->inverse_mass / pair->b->inverse_mass;
        array_push(&sim->contacts,
                   (struct contact){&pair->manifold, pair->a->slot, pair->b->slot,
                                    .lopsided = ratio > LOPSIDED_RATIO || ratio < 1 / LOPSIDED_RATIO});
    }
}

static void touch_ground(struct sim *sim, struct rigid *rigid) {
    update_footings(sim, rigid);
    ARRAY_EACH (footing, &rigid->footings) {
        array_push(&sim->contacts, (struct contact){&footing->manifold, rigid->slot, NOWHERE, footing});
        if (footing->mover)
            rigid->rest_time = -sim->step;
    }
}

static void prefetch_lists(const struct rigid *rigid) {
    prefetch(rigid->neighbours.items, rigid->neighbours.count * sizeof *rigid->neighbours.items);
    prefetch(rigid->footings.items, rigid->footings.count * sizeof *rigid->footings.items);
    if (!rigid->steady)
        prefetch(rigid->obstacles.items, rigid->obstacles.count * sizeof *rigid->obstacles.items);
}

static void prefetch_neighbours(const struct rigid *rigid) {
    for (size_t i = 0; i < rigid->neighbours.count; i++) {
        prefetch(rigid->neighbours.items[i].other, offsetof(struct rigid, box));
        prefetch(rigid->neighbours.items[i].pair, rigid->neighbours.items[i].joined
                                                      ? sizeof(struct pair)
                                                      : offsetof(struct pair, manifold.friction));
    }
}

// Sleepers that are touched join the end of the list, and touch others in their turn. Memory is asked for a
// few bodies ahead, a little at a time, each part through the pointers in the part before.
static void find_contacts(struct sim *sim) {
    const rigid_list *awake = &sim->awake;
    bool any_fast = false;
    sim->contacts.count = 0;
    for (size_t i = 0; i < awake->count; i++) {
        struct rigid *rigid = awake->items[i];
        bool ahead = awake->count > CACHED_BODIES && i + 5 < awake->count;
        if (ahead)
            prefetch_lists(awake->items[i + 3]);
        begin(sim, rigid);
        any_fast |= knock_is_fast(rigid);
        if (ahead)
            prefetch_neighbours(awake->items[i + 1]);
        touch_neighbours(sim, rigid);
        if (ahead)
            prefetch_rigid(awake->items[i + 5]);
        if (rigid->nature == NATURE_MOVING)
            touch_ground(sim, rigid);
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

void sim_step(struct sim *sim, struct sim_output *output) {
    if (sim_is_idle(sim))
        return;
    if (++sim->step_number == 0)
        sim->step_number = 1;
    sim->first_event = output->events.count;
    zones_take_seeds(sim);
    plan_movers(sim);
    if (sim->awake.count > SORTED_BODIES && sim->step_number % SORT_PERIOD == 0)
        sort_awake(sim);
    find_contacts(sim);
    solve_islands(sim, output);
    drop_sleepers(sim);
    advance_movers(sim, output);
    zones_report(sim, output);
    report_disturbed(sim, output);
}
