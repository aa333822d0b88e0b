// One step: movers, forces, contacts, the solver, then zones.
#include "daemon/sim/world.h"

// Contacts are kept while a body has moved less than this many tolerances.
#define DRIFT_TOLERANCES 2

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
        if (pair->step == sim->step_number || !update_pair(sim, pair))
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

// Bodies that are touched join the end of the list, and touch others in their turn.
static void find_contacts(struct sim *sim) {
    size_t begun = 0;
    sim->contacts.count = 0;
    for (size_t i = 0; i < sim->awake.count; i++) {
        while (begun < sim->awake.count)
            begin(sim, sim->awake.items[begun++]);
        struct rigid *rigid = sim->awake.items[i];
        touch_neighbours(sim, rigid);
        if (rigid->nature == NATURE_MOVING)
            touch_ground(sim, rigid);
    }
}

static void drop_sleepers(struct sim *sim) {
    uint32_t kept = 0;
    ARRAY_EACH (rigid, &sim->awake) {
        if ((*rigid)->slot != NOWHERE) {
            (*rigid)->slot = kept;
            sim->awake.items[kept++] = *rigid;
        }
    }
    sim->awake.count = kept;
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
    find_contacts(sim);
    solve_islands(sim, output);
    drop_sleepers(sim);
    advance_movers(sim, output);
    zones_report(sim, output);
    report_disturbed(sim, output);
}
