// Takes each group of islands through the solver, and its bodies through the step.
#include "daemon/engine/step/state.h"

// A mover's contact that is still this far off after the last pass is crushing something.
#define CRUSHING_ERROR 0.05f

// A steeper static contact is taken for a wall.
#define GROUND_COSINE 0.5f

struct body_solution {
    struct constraint_summary summary;
    uint32_t solver_index;
    uint32_t island; // Its number in the solver's task. This and the flags are kept in an island's root.
    bool restless, crushed, chained;
    bool pulled, borne; // A body is giving way to a force; something holds one up.
};

static struct body_solution *root_of(const struct sim *sim, uint32_t slot) {
    return &sim->solving.solutions.items[sim->islands.nodes.items[slot].root];
}

static const struct contact *contact_at(const struct sim *sim, const struct island_group *group,
                                        uint32_t index) {
    return &sim->contacts.items[sim->islands.group_edges.items[group->first_edge + index]];
}

uint32_t solver_index_of(const struct sim *sim, uint32_t slot) {
    return sim->solving.solutions.items[slot].solver_index;
}

struct solver_task load_group(struct sim *sim, const struct island_group *group) {
    struct solving *solving = &sim->solving;
    struct body_solution *solutions = solving->solutions.items;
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
        // Joints alone read nothing from it.
        if (group->edge_count > 0)
            load_solver_body(sim->awake.items[slot], body);
        else
            body->push = (struct solver_velocity){0};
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
        struct body_solution *solution = &solving->solutions.items[root];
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
    struct body_solution *solutions = sim->solving.solutions.items, *a = &solutions[contact->a],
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
    struct body_solution *solutions = sim->solving.solutions.items;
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
    for (uint32_t i = member; i < next->member_count; i += parts)
        prefetch_rigid(sim->awake.items[islands->members.items[next->first_member + i]]);
    for (uint32_t i = member; i < next->edge_count; i += parts)
        prefetch(contact_at(sim, next, i)->manifold, sizeof(struct static_contact));
}

static void finish_group(struct sim *sim, const struct island_group *group, struct sim_output *output) {
    const uint32_t *members = sim->islands.members.items + group->first_member;
    for (uint32_t i = 0; i < group->member_count && !is_abandoned(sim); i++) {
        struct body_solution *solution = &sim->solving.solutions.items[members[i]];
        struct rigid *rigid = sim->awake.items[members[i]];
        if (rigid->linkage) {
            solution->summary.loaded++;
            solution->summary.supports += rigid->linkage->bodies.count > rigid->linkage->free_count;
        }
        prefetch_next(sim, group, i);
        advance_body(sim, rigid, &sim->solving.bodies.items[solution->solver_index], &solution->summary);
        rigid->touching_count = rigid->contact_count = 0;
        struct body_solution *root = root_of(sim, members[i]);
        root->restless |= !may_sleep(sim, rigid, solution->summary.constraints > 0);
        root->borne |= solution->summary.supports > 0 || rigid->held || rigid->wet;
        root->pulled |= !root->restless && rigid->type == MOTION_DYNAMIC && is_pulled(rigid);
    }
    if (group->jointed)
        sink_linkages(sim);
    for (uint32_t i = 0; i < group->member_count && !is_abandoned(sim); i++) {
        struct rigid *rigid = sim->awake.items[members[i]];
        const struct body_solution *root = root_of(sim, members[i]);
        if (rigid->sunk || (!root->restless && (root->borne || !root->pulled)))
            fall_asleep(sim, rigid, output);
        if (rigid->type == MOTION_DYNAMIC) {
            array_push(&output->motions, body_motion(&rigid->record));
            zones_note_body(sim, rigid);
        }
    }
}

void solve_islands(struct sim *sim, struct sim_output *output) {
    // Edge i is contact i.
    sim->islands.edges.count = 0;
    ARRAY_EACH (contact, &sim->contacts)
        array_push(
            &sim->islands.edges,
            (struct constraint_edge){contact->a, contact->b, contact->high_mass_ratio,
                                     contact->adjacent && (!contact->static_contact ||
                                                           contact->manifold->normal.z > GROUND_COSINE)});
    tie_islands(sim);
    islands_build(&sim->islands, (uint32_t)sim->awake.count);
    array_reserve(&sim->solving.solutions, sim->awake.count);
    ARRAY_EACH (group, &sim->islands.groups) {
        if (is_abandoned(sim))
            return;
        if (group->jointed) {
            solve_jointed_group(sim, group, output);
        } else {
            struct solver_task task = load_group(sim, group);
            solver_run(&sim->solving.solver, &task);
        }
        if (is_abandoned(sim))
            return;
        if (!group->jointed)
            pass_impacts_on(sim, group);
        take_results(sim, group, output);
        finish_group(sim, group, output);
    }
}

size_t scratch_memory(const struct sim *sim) {
    const struct islands *islands = &sim->islands;
    const struct solving *solving = &sim->solving;
    return ARRAY_BYTES(&sim->contacts) + ARRAY_BYTES(&islands->edges) + ARRAY_BYTES(&islands->ties) +
           ARRAY_BYTES(&islands->nodes) + ARRAY_BYTES(&islands->groups) + ARRAY_BYTES(&islands->links) +
           ARRAY_BYTES(&islands->members) + ARRAY_BYTES(&islands->group_edges) +
           ARRAY_BYTES(&solving->solutions) + ARRAY_BYTES(&solving->islands) + ARRAY_BYTES(&solving->bodies) +
           ARRAY_BYTES(&solving->contacts) + ARRAY_BYTES(&solving->results) +
           solver_memory(&solving->solver) + ARRAY_BYTES(&solving->mechanism_room);
}

void solving_free(struct solving *solving) {
    array_free(&solving->solutions);
    array_free(&solving->islands);
    array_free(&solving->bodies);
    array_free(&solving->contacts);
    array_free(&solving->results);
    array_free(&solving->mechanism_room);
    solver_free(&solving->solver);
}
