#include "daemon/engine/step/islands.h"

// The most passes that an island gets. Stacks need many, and so does a heavy body on a light one. In a heap
// the weight spreads out, and what one step leaves undone the next starts from.
static const struct {
    uint32_t bodies;      // At most.
    bool high_mass_ratio; // It may join bodies of very different masses.
    int passes;
} island_classes[] = {
    {1, false, 16}, {4, false, 16}, {32, false, 32}, {32, true, 128}, {UINT32_MAX, true, 12}};

// Union-find, with path halving.
static uint32_t find_root(struct island_node *nodes, uint32_t index) {
    while (nodes[index].root != index)
        index = nodes[index].root = nodes[nodes[index].root].root;
    return index;
}

static void join_islands(struct islands *islands, uint32_t body_count) {
    array_reserve(&islands->nodes, body_count);
    struct island_node *nodes = islands->nodes.items;
    for (uint32_t i = 0; i < body_count; i++)
        nodes[i] = (struct island_node){.root = i};
    ARRAY_EACH (edge, &islands->edges) {
        nodes[edge->a].constraints++;
        if (edge->b == NOWHERE)
            continue;
        nodes[edge->b].constraints++;
        uint32_t a = find_root(nodes, edge->a), b = find_root(nodes, edge->b);
        nodes[a > b ? a : b].root = a > b ? b : a;
    }
    // A parent comes before its children, so one pass in order points every body at its root.
    for (uint32_t i = 0; i < body_count; i++) {
        nodes[i].root = nodes[nodes[i].root].root;
        nodes[nodes[i].root].bodies++;
    }
    ARRAY_EACH (edge, &islands->edges) {
        nodes[nodes[edge->a].root].edges++;
        nodes[nodes[edge->a].root].high_mass_ratio |= edge->high_mass_ratio;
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
        while (node->bodies > island_classes[kind].bodies ||
               node->high_mass_ratio > island_classes[kind].high_mass_ratio)
            kind++;
        if (open[kind] == NOWHERE) {
            open[kind] = (uint32_t)islands->groups.count;
            array_push(&islands->groups, (struct island_group){.passes = island_classes[kind].passes});
        }
        struct island_group *group = &islands->groups.items[node->group = open[kind]];
        group->member_count += node->bodies;
        group->edge_count += node->edges;
        if (group->edge_count >= GROUP_EDGES)
            open[kind] = NOWHERE;
    }
}

static void sort_into_groups(struct islands *islands) {
    const struct island_node *nodes = islands->nodes.items;
    uint32_t members = 0, edges = 0;
    ARRAY_EACH (group, &islands->groups) {
        group->first_member = members;
        group->first_edge = edges;
        members += group->member_count;
        edges += group->edge_count;
        group->member_count = group->edge_count = 0;
    }
    array_reserve(&islands->members, members);
    array_reserve(&islands->group_edges, edges);
    for (uint32_t i = 0; i < members; i++) {
        struct island_group *group = &islands->groups.items[nodes[nodes[i].root].group];
        islands->members.items[group->first_member + group->member_count++] = i;
    }
    for (uint32_t i = 0; i < edges; i++) {
        struct island_group *group =
            &islands->groups.items[nodes[nodes[islands->edges.items[i].a].root].group];
        islands->group_edges.items[group->first_edge + group->edge_count++] = i;
    }
}

void islands_build(struct islands *islands, uint32_t body_count) {
    join_islands(islands, body_count);
    form_groups(islands, body_count);
    sort_into_groups(islands);
}

void islands_free(struct islands *islands) {
    array_free(&islands->edges);
    array_free(&islands->nodes);
    array_free(&islands->groups);
    array_free(&islands->members);
    array_free(&islands->group_edges);
}
