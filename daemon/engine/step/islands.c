#include "daemon/engine/step/islands.h"

#include "common/vec.h"

// The passes that a group may get. An island takes the first that is enough for it, and stops early if it
// can.
static const int pass_steps[] = {12, 16, 24, 32, 48, 64, 96, 128, 192, 256, 384, 512, 768, 1024};

// Islands of one body are grouped apart, because all their contacts are one-sided.
enum { LONE_CLASS = COUNT_OF(pass_steps), CLASSES };

enum { SMALL_BODIES = 4, SMALL_PASSES = 16 };

// The most passes for an island of this many bodies. A larger one gets fewer in proportion: in a heap the
// weight spreads out, and what one step leaves undone the next starts from.
enum { USUAL_BODIES = 32, USUAL_PASSES = 32, HIGH_MASS_RATIO_PASSES = 128 };

// A stack that is higher than this many bodies gets more, until its passes times its edges come to the limit.
enum { LOW_HEIGHT = 3, TALL_WORK_LIMIT = 100000 };

// A pass hands a load on by about one body, and bending takes longer still to settle.
static double passes_for(const struct island_node *island) {
    double most = island->high_mass_ratio ? HIGH_MASS_RATIO_PASSES : USUAL_PASSES;
    if (island->bodies <= SMALL_BODIES && !island->high_mass_ratio)
        return SMALL_PASSES;
    double above = max_of(0, (double)island->height - LOW_HEIGHT),
           tall = min_of(2 * above * above, (double)TALL_WORK_LIMIT / island->edges);
    return max_of(most * min_of(1, (double)USUAL_BODIES / island->bodies), tall);
}

static size_t class_of(const struct island_node *island) {
    if (island->bodies == 1 && !island->jointed)
        return LONE_CLASS;
    size_t step = 0;
    for (double passes = passes_for(island); step + 1 < COUNT_OF(pass_steps) && pass_steps[step] < passes;)
        step++;
    return step;
}

// Union-find, with path halving.
static uint32_t find_root(struct island_node *nodes, uint32_t index) {
    while (nodes[index].root != index)
        index = nodes[index].root = nodes[nodes[index].root].root;
    return index;
}

static void unite(struct island_node *nodes, const struct constraint_edge *edge) {
    uint32_t a = find_root(nodes, edge->a), b = find_root(nodes, edge->b);
    nodes[a > b ? a : b].root = a > b ? b : a;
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
        unite(nodes, edge);
    }
    ARRAY_EACH (tie, &islands->ties) {
        nodes[tie->a].constraints++;
        unite(nodes, tie);
    }
    // A parent comes before its children, so one pass in order points every body at its root.
    for (uint32_t i = 0; i < body_count; i++) {
        nodes[i].root = nodes[nodes[i].root].root;
        nodes[nodes[i].root].bodies++;
    }
    ARRAY_EACH (edge, &islands->edges) {
        nodes[nodes[edge->a].root].edges++;
        nodes[nodes[edge->a].root].high_mass_ratio |= edge->high_mass_ratio;
        nodes[nodes[edge->a].root].fresh |= edge->fresh;
    }
    ARRAY_EACH (tie, &islands->ties) {
        nodes[nodes[tie->a].root].jointed = true;
        nodes[nodes[tie->a].root].high_mass_ratio |= tie->high_mass_ratio;
    }
}

// A breadth-first search from the ground, for the islands that are large enough to be tall.
static void measure_heights(struct islands *islands, uint32_t body_count) {
    struct island_node *nodes = islands->nodes.items;
    const struct constraint_edge *edges = islands->edges.items;
    array_reserve(&islands->links, 2 * islands->edges.count + 1);
    array_reserve(&islands->members, body_count);
    // Edge i has the ends 2i + 1 at a and 2i + 2 at b, so that 0 is none.
    uint32_t *links = islands->links.items, *queue = islands->members.items, queued = 0;
    for (uint32_t i = 0; i < islands->edges.count; i++) {
        struct island_node *a = &nodes[edges[i].a];
        if (!edges[i].carries || nodes[a->root].bodies <= SMALL_BODIES)
            continue;
        if (edges[i].b != NOWHERE) {
            links[2 * i + 1] = a->first_link;
            a->first_link = 2 * i + 1;
            links[2 * i + 2] = nodes[edges[i].b].first_link;
            nodes[edges[i].b].first_link = 2 * i + 2;
        } else if (a->level == 0) {
            a->level = 1;
            queue[queued++] = edges[i].a;
        }
    }
    for (uint32_t next = 0; next < queued; next++) {
        const struct island_node *node = &nodes[queue[next]];
        nodes[node->root].height = node->level;
        for (uint32_t end = node->first_link; end; end = links[end]) {
            uint32_t other = end % 2 ? edges[end / 2].b : edges[end / 2 - 1].a;
            if (nodes[other].level == 0) {
                nodes[other].level = node->level + 1;
                queue[queued++] = other;
            }
        }
    }
}

static void form_groups(struct islands *islands, uint32_t body_count) {
    // Islands at rest need one pass, and would leave their lanes idle beside the others.
    uint32_t all_open[2][CLASSES];
    for (size_t i = 0; i < CLASSES; i++)
        all_open[0][i] = all_open[1][i] = NOWHERE;
    islands->groups.count = 0;
    for (uint32_t body = 0; body < body_count; body++) {
        struct island_node *node = &islands->nodes.items[body];
        if (node->bodies == 0)
            continue;
        size_t kind = class_of(node);
        if (node->jointed) {
            node->group = (uint32_t)islands->groups.count;
            array_push(&islands->groups, (struct island_group){.member_count = node->bodies,
                                                               .edge_count = node->edges,
                                                               .passes = pass_steps[kind],
                                                               .jointed = true});
            continue;
        }
        uint32_t *open = all_open[node->fresh];
        if (open[kind] == NOWHERE) {
            open[kind] = (uint32_t)islands->groups.count;
            array_push(&islands->groups,
                       (struct island_group){.passes = kind == LONE_CLASS ? SMALL_PASSES : pass_steps[kind],
                                             .heap = kind == 0,
                                             .lone = kind == LONE_CLASS});
        }
        struct island_group *group = &islands->groups.items[node->group = open[kind]];
        group->member_count += node->bodies;
        group->edge_count += node->edges;
        if (group->edge_count >= GROUP_EDGES || group->member_count >= GROUP_MEMBERS)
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
    measure_heights(islands, body_count);
    form_groups(islands, body_count);
    sort_into_groups(islands);
}

void islands_free(struct islands *islands) {
    array_free(&islands->edges);
    array_free(&islands->ties);
    array_free(&islands->nodes);
    array_free(&islands->groups);
    array_free(&islands->links);
    array_free(&islands->members);
    array_free(&islands->group_edges);
}
