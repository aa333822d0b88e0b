// An island is the awake bodies that are joined by contacts; it sleeps as one. Islands of like size are
// solved together in groups that fill the solver's lanes and still fit the processor's cache.
#include "daemon/engine/step/state.h"

enum { GROUP_CONTACTS = 48 };

// The most passes that an island gets. Stacks need many, and so does a heavy body on a light one. In a heap
// the weight spreads out, and what one step leaves undone the next starts from.
static const struct {
    uint32_t bodies; // At most.
    bool lopsided;   // It may join bodies of very different masses.
    int passes;
} island_classes[] = {
    {1, false, 16}, {4, false, 16}, {32, false, 32}, {32, true, 128}, {UINT32_MAX, true, 12}};

// For each awake body. All but the first three fields are for the body that stands for its island.
struct island_node {
    uint32_t root;
    uint32_t solver_index;
    struct bearing bearing;
    uint32_t bodies, contacts, group, number;
    bool lopsided, restless, crushed;
};

struct group {
    uint32_t first_member, member_count, first_contact, contact_count;
    int passes;
};

// A mover's contact that is still this far off after the last pass is crushing something.
#define CRUSHING_ERROR 0.05f

static uint32_t find_root(struct island_node *nodes, uint32_t index) {
    while (nodes[index].root != index)
        index = nodes[index].root = nodes[nodes[index].root].root;
    return index;
}

// The root of an island is its first body.
static void join_islands(struct sim *sim) {
    uint32_t count = (uint32_t)sim->awake.count;
    array_reserve(&sim->islands.nodes, count);
    struct island_node *nodes = sim->islands.nodes.items;
    for (uint32_t i = 0; i < count; i++)
        nodes[i] = (struct island_node){.root = i};
    ARRAY_EACH (contact, &sim->contacts) {
        nodes[contact->a].bearing.contacts++;
        if (contact->footing)
            continue;
        nodes[contact->b].bearing.contacts++;
        uint32_t a = find_root(nodes, contact->a), b = find_root(nodes, contact->b);
        nodes[a > b ? a : b].root = a > b ? b : a;
    }
    for (uint32_t i = 0; i < count; i++) {
        nodes[i].root = nodes[nodes[i].root].root;
        nodes[nodes[i].root].bodies++;
    }
    ARRAY_EACH (contact, &sim->contacts) {
        nodes[nodes[contact->a].root].contacts++;
        nodes[nodes[contact->a].root].lopsided |= contact->lopsided;
    }
}

static void form_groups(struct islands *islands, uint32_t body_count) {
    uint32_t open[COUNT_OF(island_classes)];
    for (size_t i = 0; i < COUNT_OF(open); i++)
        open[i] = NOWHERE;
    islands->groups.count = 0;
    for (struct island_node *node = islands->nodes.items; node < islands->nodes.items + body_count; node++) {
        if (node->bodies == 0)
            continue;
        size_t kind = 0;
        while (node->bodies > island_classes[kind].bodies || node->lopsided > island_classes[kind].lopsided)
            kind++;
        if (open[kind] == NOWHERE) {
            open[kind] = (uint32_t)islands->groups.count;
            array_push(&islands->groups, (struct group){.passes = island_classes[kind].passes});
        }
        struct group *group = &islands->groups.items[node->group = open[kind]];
        group->member_count += node->bodies;
        group->contact_count += node->contacts;
        if (group->contact_count >= GROUP_CONTACTS)
            open[kind] = NOWHERE;
    }
}

static void sort_into_groups(struct sim *sim) {
    struct islands *islands = &sim->islands;
    const struct island_node *nodes = islands->nodes.items;
    uint32_t members = 0, contacts = 0;
    ARRAY_EACH (group, &islands->groups) {
        group->first_member = members;
        group->first_contact = contacts;
        members += group->member_count;
        contacts += group->contact_count;
        group->member_count = group->contact_count = 0;
    }
    array_reserve(&islands->members, members);
    array_reserve(&islands->contacts, contacts);
    for (uint32_t i = 0; i < members; i++) {
        struct group *group = &islands->groups.items[nodes[nodes[i].root].group];
        islands->members.items[group->first_member + group->member_count++] = i;
    }
    for (uint32_t i = 0; i < contacts; i++) {
        struct group *group = &islands->groups.items[nodes[nodes[sim->contacts.items[i].a].root].group];
        islands->contacts.items[group->first_contact + group->contact_count++] = i;
    }
}

static void solve_group(struct sim *sim, const struct group *group) {
    struct islands *islands = &sim->islands;
    struct island_node *nodes = islands->nodes.items;
    array_reserve(&islands->bodies, 1 + (size_t)group->member_count + group->contact_count);
    array_reserve(&islands->solver_contacts, group->contact_count);
    array_reserve(&islands->results, 1 + (size_t)group->contact_count);
    array_reserve(&islands->numbers, islands->bodies.capacity);
    uint32_t count = 1, island_count = 1, *numbers = islands->numbers.items;
    numbers[0] = 0;
    islands->bodies.items[0] = (struct solver_body){0};
    for (uint32_t i = 0; i < group->member_count; i++) {
        uint32_t slot = islands->members.items[group->first_member + i];
        struct island_node *node = &nodes[slot];

        if (node->bearing.contacts == 0)
            continue;
        if (node->root == slot)
            node->number = island_count++;
        numbers[count] = nodes[node->root].number;
        load_solver_body(sim->awake.items[slot], &islands->bodies.items[node->solver_index = count++]);
    }
    for (uint32_t i = 0; i < group->contact_count; i++) {
        const struct contact *contact =
            &sim->contacts.items[islands->contacts.items[group->first_contact + i]];

        uint32_t b = contact->footing ? 0 : nodes[contact->b].solver_index;
        if (contact->footing && contact->footing->mover) {
            numbers[count] = 0;
            load_solver_body(contact->footing->mover, &islands->bodies.items[b = count++]);
        }
        islands->solver_contacts.items[i] =
            (struct solver_contact){contact->manifold, nodes[contact->a].solver_index, b};
    }
    solver_run(&islands->solver, &(struct solver_task){islands->bodies.items, islands->solver_contacts.items,
                                                       islands->results.items, numbers, count,
                                                       group->contact_count, island_count, (float)sim->step,
                                                       (float)sim->settings.bounce_speed, group->passes});
}

static void bear(struct bearing *bearing, const struct contact *contact, const struct solver_result *result) {
    bearing->loaded++;
    bearing->shoves += !contact->footing || contact->footing->mover;
    bearing->strikes += result->struck != 0;
    if (result->sliding != 0)
        bearing->slide = contact->manifold;
}

// Only a lone impact between two moving objects can be halted: nothing else counts on their going on.
static void halt_if_blocked(struct sim *sim, const struct contact *contact) {
    struct island_node *a = &sim->islands.nodes.items[contact->a], *b = &sim->islands.nodes.items[contact->b];
    if (a->bearing.strikes > 1 || a->bearing.shoves > 1 || b->bearing.strikes > 1 || b->bearing.shoves > 1)
        return;
    const struct rigid *first = sim->awake.items[contact->a], *second = sim->awake.items[contact->b];
    const struct solver_body *solved = sim->islands.bodies.items;
    if (first->nature == NATURE_MOVING && second->nature == NATURE_MOVING &&
        (knock_is_blocked(sim, first, &solved[a->solver_index], second) ||
         knock_is_blocked(sim, second, &solved[b->solver_index], first)))
        a->bearing.halt = b->bearing.halt = contact->manifold;
}

static void take_results(struct sim *sim, const struct group *group, struct sim_output *output) {
    struct islands *islands = &sim->islands;
    struct island_node *nodes = islands->nodes.items;
    const uint32_t *indices = islands->contacts.items;
    bool any_crushed = false, any_knocked = false;
    for (uint32_t i = 0; i < group->contact_count; i++) {
        const struct contact *contact = &sim->contacts.items[indices[group->first_contact + i]];
        const struct solver_result *result = &islands->results.items[i];
        take_result(sim, contact, result, output);
        if (result->load == 0)
            continue;
        bear(&nodes[contact->a].bearing, contact, result);
        any_knocked |= result->struck != 0 && !contact->footing;
        if (!contact->footing)
            bear(&nodes[contact->b].bearing, contact, result);
        else if (contact->footing->mover && result->error > CRUSHING_ERROR)
            any_crushed = nodes[nodes[contact->a].root].crushed = true;
    }
    for (uint32_t i = 0; any_knocked && i < group->contact_count; i++) {
        if (islands->results.items[i].struck == 0)
            continue;
        const struct contact *contact = &sim->contacts.items[indices[group->first_contact + i]];
        if (!contact->footing)
            halt_if_blocked(sim, contact);
    }
    // Between a mover and a wall the impulses would grow without end, and go off like a spring on release.
    for (uint32_t i = 0; any_crushed && i < group->contact_count; i++) {
        const struct contact *contact = &sim->contacts.items[indices[group->first_contact + i]];
        if (nodes[nodes[contact->a].root].crushed)
            contact->manifold->impulses = (struct impulses){0};
    }
}

// Asks for the share of the next group's memory that goes with one member of this group.
static void prefetch_next(const struct sim *sim, const struct group *group, uint32_t member) {
    const struct islands *islands = &sim->islands;
    const struct group *next = group + 1;
    if (next == islands->groups.items + islands->groups.count || next->contact_count > 4 * GROUP_CONTACTS)
        return;
    uint32_t parts = group->member_count;
    for (uint32_t i = member; i < next->member_count; i += parts)
        prefetch_rigid(sim->awake.items[islands->members.items[next->first_member + i]]);
    for (uint32_t i = member; i < next->contact_count; i += parts)
        prefetch(sim->contacts.items[islands->contacts.items[next->first_contact + i]].manifold,
                 sizeof(struct footing));
}

static void finish_group(struct sim *sim, const struct group *group, struct sim_output *output) {
    struct island_node *nodes = sim->islands.nodes.items;
    const uint32_t *members = sim->islands.members.items + group->first_member;
    for (uint32_t i = 0; i < group->member_count; i++) {
        const struct island_node *node = &nodes[members[i]];
        struct rigid *rigid = sim->awake.items[members[i]];
        prefetch_next(sim, group, i);
        advance_body(sim, rigid, &sim->islands.bodies.items[node->solver_index], &node->bearing);
        rigid->throng = 0;
        nodes[node->root].restless |= !may_sleep(sim, rigid, node->bearing.contacts > 0);
    }
    for (uint32_t i = 0; i < group->member_count; i++) {
        struct rigid *rigid = sim->awake.items[members[i]];
        if (rigid->sunk || !nodes[nodes[members[i]].root].restless)
            fall_asleep(sim, rigid, output);
        if (rigid->nature == NATURE_MOVING) {
            array_push(&output->motions, body_motion(&rigid->record));
            zones_note_body(sim, rigid);
        }
    }
}

void solve_islands(struct sim *sim, struct sim_output *output) {
    if (sim->awake.count == 0)
        return;
    join_islands(sim);
    form_groups(&sim->islands, (uint32_t)sim->awake.count);
    sort_into_groups(sim);
    ARRAY_EACH (group, &sim->islands.groups) {
        solve_group(sim, group);
        take_results(sim, group, output);
        finish_group(sim, group, output);
    }
}

void islands_free(struct islands *islands) {
    array_free(&islands->nodes);
    array_free(&islands->groups);
    array_free(&islands->members);
    array_free(&islands->numbers);
    array_free(&islands->contacts);
    array_free(&islands->bodies);
    array_free(&islands->solver_contacts);
    array_free(&islands->results);
    solver_free(&islands->solver);
}
