// One step: movers, forces, contacts, the solver, then zones.
#include "daemon/engine/step/state.h"

// A longer list than this is sorted once in so many steps.
enum { SORTED_BODIES = 1000, SORT_PERIOD = 16 };

// More scratch memory than this is given back once nothing is awake.
enum { KEPT_SCRATCH_BYTES = 1 << 20 };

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
    shares_free(&sim->shares);
    array_free(&sim->solutions);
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
    review_shelters(sim);
    finish_stage(sim);
    if (sim->awake.count > SORTED_BODIES && sim->step_number % SORT_PERIOD == 0)
        sort_awake(sim);
    find_contacts(sim);
    if (is_abandoned(sim))
        return;
    solve_islands(sim, output);
    drop_sleepers(sim);
    tear_joints(sim, output);
    drop_broken_joints(sim);
    advance_movers(sim, output);
    finish_stage(sim);
    zones_report(sim, output);
    finish_stage(sim);
    report_disturbed(sim, output);
    report_stopped(sim, output);
    trim_scratch(sim);
}
