// Takes each group of islands through the solver, and its bodies through the step.
#include "daemon/engine/step/state.h"

// A mover's contact that is still this far off after the last pass is crushing something.
#define CRUSHING_ERROR 0.05f

// A larger group is left to the step's own thread, so that no other keeps the memory for one.
enum { SHARE_GROUPS = 6, SHARED_EDGES_LIMIT = 2048 };

struct body_solution {
    struct constraint_summary summary;
    uint32_t solver_index;
    uint32_t island; // Its number in the solver's task. This and the flags are kept in an island's root.
    bool restless, crushed, chained;
    bool pulled, borne; // A body is giving way to a force; something holds one up.
};

static struct body_solution *root_of(const struct sim *sim, uint32_t slot) {
    return &sim->solutions.items[sim->islands.nodes.items[slot].root];
}

static const struct contact *contact_at(const struct sim *sim, const struct island_group *group,
                                        uint32_t index) {
    return &sim->contacts.items[sim->islands.group_edges.items[group->first_edge + index]];
}

uint32_t solver_index_of(const struct sim *sim, uint32_t slot) {
    return sim->solutions.items[slot].solver_index;
}

struct solver_task load_group(struct sim *sim, const struct island_group *group) {
    struct solving *solving = &sim->solving;
    struct body_solution *solutions = sim->solutions.items;
    array_reserve(&solving->bodies, 1 + (size_t)group->member_count + group->edge_count);
    array_reserve(&solving->contacts, group->edge_count);
    array_reserve(&solving->results, 1 + (size_t)group->edge_count);
    array_reserve(&solving->islands, solving->bodies.capacity);
    uint32_t count = 1, island_count = 1, *islands = solving->islands.items;
    islands[0] = 0;
    solving->bodies.items[0] = (struct solver_body){0};
    for (uint32_t i = 0; i < group->member_count; i++) {
        uint32_t slot = sim->islands.members.items[group->first_member + i];
        const struct island_node *node = &sim->islands.nodes.items[slot];
        solutions[slot] = (struct body_solution){{node->constraints}};
        if (node->constraints == 0)
            continue;
        if (node->root == slot)
            solutions[slot].island = island_count++;
        islands[count] = solutions[node->root].island;
        struct solver_body *body = &solving->bodies.items[solutions[slot].solver_index = count++];
        // With no contacts, the joints fill in what they use.
        if (group->edge_count > 0)
            load_solver_body(sim->awake.items[slot], body);
        else
            *body = (struct solver_body){0};
    }
    for (uint32_t i = 0; i < group->edge_count; i++) {
        const struct contact *contact = contact_at(sim, group, i);
        uint32_t b = contact->static_contact ? 0 : solutions[contact->b].solver_index;
        if (contact->static_contact && contact->static_contact->mover) {
            islands[count] = 0;
            load_solver_body(contact->static_contact->mover, &solving->bodies.items[b = count++]);
        }
        solving->contacts.items[i] =
            (struct solver_contact){contact->manifold, solutions[contact->a].solver_index, b};
    }
    return (struct solver_task){solving->bodies.items,
                                solving->contacts.items,
                                solving->results.items,
                                islands,
                                count,
                                group->edge_count,
                                island_count,
                                (float)sim->step,
                                (float)sim->settings.bounce_speed,
                                group->passes,
                                group->heap ? group->passes / 2 : group->passes,
                                budget_of(sim)->abandon};
}

static void pass_impacts_on(struct sim *sim, const struct island_group *group) {
    struct solving *solving = &sim->solving;
    const struct solver_contact *contacts = solving->contacts.items;
    for (uint32_t i = 0; i < group->edge_count; i++) {
        if (solving->results.items[i].struck == 0 || contacts[i].manifold->bounce < CHAIN_BOUNCE_LOWEST)
            continue;
        uint32_t root = sim->islands.nodes.items[contact_at(sim, group, i)->a].root;
        const struct island_node *island = &sim->islands.nodes.items[root];
        struct body_solution *solution = &sim->solutions.items[root];
        if (solution->chained || island->bodies < 2 || island->edges > CHAIN_CONTACTS_LIMIT)
            continue;
        solution->chained = true;
        struct chain_contact chain[CHAIN_CONTACTS_LIMIT];
        size_t count = 0;
        for (uint32_t k = 0; k < group->edge_count; k++)
            if (root_of(sim, contact_at(sim, group, k)->a) == solution)
                chain[count++] = (struct chain_contact){
                    contact_at(sim, group, k),
                    &solving->results.items[k],
                    {&solving->bodies.items[contacts[k].a], &solving->bodies.items[contacts[k].b]}};
        solve_impact_chain(sim, chain, count);
    }
}

// `other` is NULL for what stands still.
static void add_to_summary(struct constraint_summary *summary, const struct contact *contact,
                           const struct rigid *other, const struct solver_result *result) {
    if (!other || other->type != MOTION_DYNAMIC) {
        summary->supports++;
        bool posed = other && other->record.kind != BODY_STATIC;
        if (posed && (!summary->entity || other->drive.trusted_speed > summary->entity->drive.trusted_speed))
            summary->entity = other;
    }
    summary->loaded++;
    summary->pushers += !contact->static_contact || contact->static_contact->mover;
    summary->impacts += result->struck != 0;
    if (result->sliding != 0)
        summary->slide = contact->manifold;
}

// Ends the step of both bodies at their impact if either would run into something else. Only for a lone
// impact of two moving objects: any other contact was solved on the assumption that they go on.
static void halt_if_blocked(struct sim *sim, const struct contact *contact) {
    struct body_solution *solutions = sim->solutions.items, *a = &solutions[contact->a],
                         *b = &solutions[contact->b];
    if (a->summary.impacts > 1 || a->summary.pushers > 1 || b->summary.impacts > 1 || b->summary.pushers > 1)
        return;
    const struct rigid *first = sim->awake.items[contact->a], *second = sim->awake.items[contact->b];
    const struct solver_body *solved = sim->solving.bodies.items;
    if (first->type == MOTION_DYNAMIC && second->type == MOTION_DYNAMIC &&
        (has_secondary_impact(sim, first, &solved[a->solver_index], second) ||
         has_secondary_impact(sim, second, &solved[b->solver_index], first)))
        a->summary.halt = b->summary.halt = contact->manifold;
}

static void take_results(struct sim *sim, const struct island_group *group, struct sim_output *output) {
    struct body_solution *solutions = sim->solutions.items;
    const struct solver_result *results = sim->solving.results.items;
    bool any_crushed = false, any_impact = false;
    for (uint32_t i = 0; i < group->edge_count && !is_abandoned_at(sim, i); i++) {
        const struct contact *contact = contact_at(sim, group, i);
        take_result(sim, contact, &results[i], output);
        if (results[i].load == 0)
            continue;
        add_to_summary(&solutions[contact->a].summary, contact,
                       contact->static_contact ? contact->static_contact->mover
                                               : sim->awake.items[contact->b],
                       &results[i]);
        any_impact |= results[i].struck != 0 && !contact->static_contact;
        if (!contact->static_contact)
            add_to_summary(&solutions[contact->b].summary, contact, sim->awake.items[contact->a],
                           &results[i]);
        else if (contact->static_contact->mover && results[i].error > CRUSHING_ERROR)
            any_crushed = root_of(sim, contact->a)->crushed = true;
    }
    for (uint32_t i = 0; any_impact && !group->jointed && i < group->edge_count && !is_abandoned(sim); i++)
        if (results[i].struck != 0 && !contact_at(sim, group, i)->static_contact)
            halt_if_blocked(sim, contact_at(sim, group, i));
    // Between a mover and a wall the impulses would grow without end, and go off like a spring on release.
    for (uint32_t i = 0; any_crushed && i < group->edge_count; i++)
        if (root_of(sim, contact_at(sim, group, i)->a)->crushed)
            contact_at(sim, group, i)->manifold->impulses = (struct impulses){0};
}

// Prefetches one member's share of the next group.
static void prefetch_next(const struct sim *sim, const struct island_group *group, uint32_t member) {
    const struct islands *islands = &sim->islands;
    const struct island_group *next = group + 1;
    if (next == islands->groups.items + islands->groups.count || next->edge_count > 4 * GROUP_EDGES)
        return;
    uint32_t parts = group->member_count;
    for (uint32_t i = member; i < next->member_count; i += parts) {
        const struct rigid *rigid = sim->awake.items[islands->members.items[next->first_member + i]];
        if (rigid) // Else a share has put it to sleep.
            prefetch_rigid(rigid);
    }
    // In a share, only lone bodies have yet to be solved.
    for (uint32_t i = member; i < next->edge_count && (next->lone || !sim->share); i += parts)
        prefetch(contact_at(sim, next, i)->manifold, sizeof(struct static_contact));
}

// `solved` is what its members' `solver_index`es point into.
static void advance_group(struct sim *sim, const struct island_group *group,
                          const struct solver_body *solved) {
    const uint32_t *members = sim->islands.members.items + group->first_member;
    for (uint32_t i = 0; i < group->member_count && !is_abandoned(sim); i++) {
        struct body_solution *solution = &sim->solutions.items[members[i]];
        struct rigid *rigid = sim->awake.items[members[i]];
        if (rigid->linkage) {
            solution->summary.loaded++;
            solution->summary.supports += rigid->linkage->bodies.count > rigid->linkage->free_count;
        }
        prefetch_next(sim, group, i);
        advance_body(sim, rigid, &solved[solution->solver_index], &solution->summary);
        rigid->touching_count = rigid->contact_count = 0;
        struct body_solution *root = root_of(sim, members[i]);
        root->restless |= !may_sleep(sim, rigid, solution->summary.constraints > 0);
        root->borne |= solution->summary.supports > 0 || rigid->held || rigid->wet;
        root->pulled |= !root->restless && rigid->type == MOTION_DYNAMIC && is_pulled(rigid);
    }
    if (group->jointed)
        sink_linkages(sim);
}

static bool comes_to_rest(const struct sim *sim, const struct rigid *rigid) {
    const struct body_solution *root = root_of(sim, rigid->slot);
    return rigid->sunk || (!root->restless && (root->borne || !root->pulled));
}

// False if the step has been abandoned.
static bool solve_group(struct sim *sim, const struct island_group *group, struct sim_output *output) {
    if (is_abandoned(sim))
        return false;
    if (group->jointed) {
        solve_jointed_group(sim, group, output);
    } else {
        struct solver_task task = load_group(sim, group);
        solver_run(&sim->solving.solver, &task);
    }
    if (is_abandoned(sim))
        return false;
    if (!group->jointed)
        pass_impacts_on(sim, group);
    take_results(sim, group, output);
    return true;
}

static void step_group(struct sim *sim, const struct island_group *group, struct sim_output *output) {
    if (!solve_group(sim, group, output))
        return;
    advance_group(sim, group, sim->solving.bodies.items);
    array_reserve(&output->motions, output->motions.count + group->member_count);
    for (uint32_t i = 0; i < group->member_count && !is_abandoned(sim); i++) {
        struct rigid *rigid = sim->awake.items[sim->islands.members.items[group->first_member + i]];
        if (comes_to_rest(sim, rigid))
            fall_asleep(sim, rigid, output);
        if (rigid->type == MOTION_DYNAMIC) {
            output->motions.items[output->motions.count++] = body_motion(&rigid->record);
            zones_note_body(sim, rigid);
        }
    }
}

static bool is_shared(const struct island_group *group) {
    return !group->jointed && group->edge_count <= SHARED_EDGES_LIMIT;
}

static const struct island_group *share_end(const struct sim *sim, size_t index) {
    size_t end = (index + 1) * SHARE_GROUPS;
    return sim->islands.groups.items + (end < sim->islands.groups.count ? end : sim->islands.groups.count);
}

// What the solver is loaded from, for a group that no other has gone before.
static void prefetch_group(const struct sim *sim, const struct island_group *group) {
    for (uint32_t i = 0; i < group->member_count && group->edge_count <= 4 * GROUP_EDGES; i++) {
        const struct rigid *rigid = sim->awake.items[sim->islands.members.items[group->first_member + i]];
        prefetch(rigid, sizeof rigid->type);
        prefetch(&rigid->velocity, offsetof(struct rigid, rest_centre) - offsetof(struct rigid, velocity));
        prefetch(&rigid->record.rotation, offsetof(struct body, world) - offsetof(struct body, rotation));
        prefetch(&rigid->record.planar, sizeof rigid->record.planar);
    }
    for (uint32_t i = 0; i < group->edge_count && group->edge_count <= 4 * GROUP_EDGES; i++)
        prefetch(contact_at(sim, group, i)->manifold, sizeof(struct manifold));
}

// An impact between two bodies looks at those around them, so these groups are all solved before any body
// moves.
static void solve_share(struct sim *sim, size_t index, void *unused) {
    (void)unused;
    for (const struct island_group *group = &sim->islands.groups.items[index * SHARE_GROUPS];
         group < share_end(sim, index); group++) {
        if (group->lone || !is_shared(group))
            continue;
        prefetch_group(sim, group);
        if (!solve_group(sim, group, &sim->share->output))
            return;
        for (uint32_t i = 0; i < group->member_count; i++) {
            uint32_t slot = sim->islands.members.items[group->first_member + i];
            sim->shares.solved.items[slot] =
                sim->solving.bodies.items[sim->solutions.items[slot].solver_index];
            sim->solutions.items[slot].solver_index = slot;
        }
    }
}

// `motions` has a place for each member of each group. Those that are not filled get a handle of 0.
static void advance_share(struct sim *sim, size_t index, void *motions) {
    prefetch_group(sim, &sim->islands.groups.items[index * SHARE_GROUPS]);
    for (const struct island_group *group = &sim->islands.groups.items[index * SHARE_GROUPS];
         group < share_end(sim, index); group++) {
        if (group->lone && is_shared(group) && !solve_group(sim, group, &sim->share->output))
            return;
        if (is_shared(group))
            advance_group(sim, group, group->lone ? sim->solving.bodies.items : sim->shares.solved.items);
        for (uint32_t member = group->first_member; member < group->first_member + group->member_count;
             member++) {
            const struct rigid *rigid = sim->awake.items[sim->islands.members.items[member]];
            struct motion *motion = (struct motion *)motions + member;
            if (is_shared(group) && rigid->type == MOTION_DYNAMIC)
                *motion = body_motion(&rigid->record);
            else
                motion->handle = 0;
            if (is_shared(group) && comes_to_rest(sim, rigid))
                array_push(&sim->share->left, member);
        }
    }
}

static void take_events(const struct share *shares, size_t count, struct sim_output *output) {
    for (size_t i = 0; i < count; i++)
        array_append(&output->events, &shares[i].output.events);
}

static void take_sleepers(struct sim *sim, const struct share *share, struct motion *motions,
                          struct sim_output *output) {
    for (size_t i = 0; i < share->left.count && !is_abandoned(sim); i++) {
        struct rigid *rigid = sim->awake.items[sim->islands.members.items[share->left.items[i]]];
        fall_asleep(sim, rigid, output);
        if (rigid->type == MOTION_DYNAMIC)
            motions[share->left.items[i]] = body_motion(&rigid->record);
    }
}

// Does what step_group() would for the groups that are shared.
static void step_in_shares(struct sim *sim, struct sim_output *output) {
    size_t count = (sim->islands.groups.count + SHARE_GROUPS - 1) / SHARE_GROUPS, total = sim->awake.count;
    array_reserve(&sim->shares.solved, total);
    take_events(run_shares(sim, count, solve_share, NULL), count, output);
    array_reserve(&output->motions, output->motions.count + total);
    struct motion *motions = output->motions.items + output->motions.count;
    const struct share *shares = run_shares(sim, count, advance_share, motions);
    if (is_abandoned(sim))
        return;
    take_events(shares, count, output);
    put_refitted(sim, shares, count);
    for (size_t member = 0; sim->trees[MOTION_SENSOR].count > 0 && member < total; member++)
        if (motions[member].handle)
            zones_note_body(sim, sim->awake.items[sim->islands.members.items[member]]);
    bool gaps = sim->awake_driven > 0;
    ARRAY_EACH (group, &sim->islands.groups)
        gaps |= !is_shared(group);
    for (size_t i = 0; i < count; i++)
        take_sleepers(sim, &shares[i], motions, output);
    size_t kept = gaps ? 0 : total;
    for (size_t member = kept; member < total; member++)
        if (motions[member].handle)
            motions[kept++] = motions[member];
    output->motions.count += kept;
}

void solve_islands(struct sim *sim, struct sim_output *output) {
    // Edge i is contact i.
    sim->islands.edges.count = 0;
    ARRAY_EACH (contact, &sim->contacts)
        array_push(&sim->islands.edges,
                   (struct constraint_edge){contact->a, contact->b, contact->high_mass_ratio,
                                            contact->carries, contact->fresh});
    tie_islands(sim);
    islands_build(&sim->islands, (uint32_t)sim->awake.count);
    array_reserve(&sim->solutions, sim->awake.count);
    if (sim->in_shares)
        step_in_shares(sim, output);
    ARRAY_EACH (group, &sim->islands.groups)
        if (!sim->in_shares || !is_shared(group))
            step_group(sim, group, output);
}

size_t solving_memory(const struct solving *solving) {
    return ARRAY_BYTES(&solving->islands) + ARRAY_BYTES(&solving->bodies) + ARRAY_BYTES(&solving->contacts) +
           ARRAY_BYTES(&solving->results) + solver_memory(&solving->solver) +
           ARRAY_BYTES(&solving->mechanism_room);
}

size_t scratch_memory(const struct sim *sim) {
    const struct islands *islands = &sim->islands;
    return ARRAY_BYTES(&sim->contacts) + ARRAY_BYTES(&islands->edges) + ARRAY_BYTES(&islands->ties) +
           ARRAY_BYTES(&islands->nodes) + ARRAY_BYTES(&islands->groups) + ARRAY_BYTES(&islands->links) +
           ARRAY_BYTES(&islands->members) + ARRAY_BYTES(&islands->group_edges) +
           ARRAY_BYTES(&sim->solutions) + solving_memory(&sim->solving) + shares_memory(&sim->shares);
}

void solving_free(struct solving *solving) {
    array_free(&solving->islands);
    array_free(&solving->bodies);
    array_free(&solving->contacts);
    array_free(&solving->results);
    array_free(&solving->mechanism_room);
    solver_free(&solving->solver);
}
