#include "daemon/route/path_network.h"

#include "common/table.h"

#define CROSSOVER_REACH 20.0 // From a footpath to a road, or back.
#define CHORD_LENGTH 12.0
#define NO_JUNCTION UINT32_MAX

struct graph_node {
    struct map_vertex position;
    uint32_t flags;
    uint32_t degree, first_way, junction;
};

// Like a stretch, it has two ways: twice its index, plus 1 for backwards.
struct graph_link {
    uint32_t nodes[2];
    uint8_t kind;
    bool is_open[2], is_taken;
};

struct draft_network {
    struct path_network *network;
    ARRAY(struct graph_node) nodes;
    ARRAY(struct graph_link) links;
    struct table link_of_pair;
    uint32_t *ways; // That leave each node.
    uint32_t junction_count;
};

static void add_link(struct draft_network *draft, uint32_t from, uint32_t to, uint8_t kind, bool is_open,
                     bool is_two_way) {
    struct graph_node *nodes = draft->nodes.items;
    uint64_t pair = from < to ? (uint64_t)from << 32 | to : (uint64_t)to << 32 | from;
    uint32_t index = table_get(&draft->link_of_pair, pair);
    if (index == TABLE_ABSENT) {
        if (from == to || nodes[from].degree == NODE_NEIGHBOURS_LIMIT ||
            nodes[to].degree == NODE_NEIGHBOURS_LIMIT)
            return;
        index = (uint32_t)draft->links.count;
        table_set(&draft->link_of_pair, pair, index);
        array_push(&draft->links, (struct graph_link){{from, to}, kind, {is_two_way, is_two_way}});
        nodes[from].degree++;
        nodes[to].degree++;
    }
    struct graph_link *link = &draft->links.items[index];
    link->is_open[link->nodes[0] != from] |= is_open;
}

static uint8_t road_kind(uint32_t from, uint32_t to) {
    return LINK_ROAD | (from & to & MAP_NODE_HIGHWAY ? LINK_HIGHWAY : 0) |
           ((from | to) & MAP_NODE_NO_TRAFFIC ? LINK_NO_TRAFFIC : 0) |
           (from & to & MAP_NODE_BOAT ? LINK_BOAT : 0) | ((from ^ to) & MAP_NODE_BOAT ? LINK_SHORE : 0);
}

static void add_graph(struct draft_network *draft, struct map_graph graph, bool is_roads, bool is_two_way) {
    uint32_t first = (uint32_t)draft->nodes.count;
    for (uint32_t i = 0; i < graph.node_count; i++)
        array_push(&draft->nodes, (struct graph_node){graph.nodes[i].position, graph.nodes[i].flags,
                                                      .junction = NO_JUNCTION});
    const struct map_path_link *link = graph.links;
    for (uint32_t i = 0; i < graph.node_count; i++)
        for (uint32_t left = graph.nodes[i].link_count; left > 0; left--, link++)
            add_link(draft, first + i, first + link->target,
                     is_roads ? road_kind(graph.nodes[i].flags, graph.nodes[link->target].flags) : 0,
                     link->lanes > 0, is_two_way);
}

// Joins each fork and dead end of one graph to the nearest node of the other.
static void add_crossovers(struct draft_network *draft, struct map_graph graph, uint32_t first,
                           struct map_graph other, uint32_t other_first) {
    struct segment_tree tree = {0};
    for (uint32_t i = 0; i < other.node_count; i++)
        if (!(other.nodes[i].flags & MAP_NODE_BOAT))
            array_push(&tree.segments,
                       (struct tree_segment){other.nodes[i].position, other.nodes[i].position, i});
    segment_tree_build(&tree);
    for (uint32_t i = 0; i < graph.node_count; i++) {
        const struct map_path_node *node = &graph.nodes[i];
        struct segment_search search = {map_vec3(node->position), nextafter(CROSSOVER_REACH, 0)};
        struct segment_hit hit;
        if (node->link_count != 2 && !(node->flags & MAP_NODE_BOAT) &&
            segment_tree_nearest(&tree, search, &hit))
            add_link(draft, first + i, other_first + hit.id, 0, true, true);
    }
    segment_tree_free(&tree);
}

static void index_ways(struct draft_network *draft) {
    uint32_t total = 0;
    ARRAY_EACH (node, &draft->nodes)
        node->first_way = total += node->degree;
    draft->ways = allocate(total + 1, sizeof *draft->ways);
    for (uint32_t way = total; way-- > 0;)
        draft->ways[--draft->nodes.items[draft->links.items[way / 2].nodes[way % 2]].first_way] = way;
}

static bool is_junction(const struct draft_network *draft, const struct graph_node *node) {
    if (node->degree != 2)
        return node->degree > 0;
    uint32_t one = draft->ways[node->first_way], other = draft->ways[node->first_way + 1];
    const struct graph_link *a = &draft->links.items[one / 2], *b = &draft->links.items[other / 2];
    return a->kind != b->kind || a->is_open[one % 2] != b->is_open[!(other % 2)] ||
           a->is_open[!(one % 2)] != b->is_open[other % 2];
}

static vec3 position_along(const struct path_network *network, const struct stretch *stretch, double along) {
    const struct stretch_point *point = &network->points.items[stretch->first_point];
    while (point + 1 < &network->points.items[stretch->last_point] && point[1].along < along)
        point++;
    double span = point[1].along - point->along;
    return v3_lerp(map_vec3(point->position), map_vec3(point[1].position),
                   span > 0 ? clamp((along - point->along) / span, 0, 1) : 0);
}

static float chord_heading(const struct path_network *network, const struct stretch *stretch, double from,
                           double to) {
    vec3 chord = v3_sub(position_along(network, stretch, to), position_along(network, stretch, from));
    return (float)(atan2(chord.y, chord.x) / RADIANS_PER_DEGREE);
}

static void trace_stretch(struct draft_network *draft, const struct graph_node *node, uint32_t way) {
    struct path_network *network = draft->network;
    const struct graph_link *first = &draft->links.items[way / 2];
    uint32_t index = (uint32_t)network->stretches.count;
    struct stretch stretch = {(uint32_t)network->points.count, .junctions = {node->junction},
                              .kind = first->kind,
                              .is_open = {first->is_open[way % 2], first->is_open[!(way % 2)]}};
    array_push(&network->points, (struct stretch_point){node->position, 0, index});
    double length = 0;
    do {
        struct graph_link *link = &draft->links.items[way / 2];
        const struct graph_node *next = &draft->nodes.items[link->nodes[!(way % 2)]];
        link->is_taken = true;
        length += v3_distance(map_vec3(node->position), map_vec3(next->position));
        array_push(&network->tree.segments, (struct tree_segment){node->position, next->position,
                                                                  (uint32_t)network->points.count - 1});
        array_push(&network->points, (struct stretch_point){next->position, (float)length, index});
        node = next;
        way = draft->ways[node->first_way + (draft->ways[node->first_way] / 2 == way / 2)];
    } while (node->junction == NO_JUNCTION);
    stretch.last_point = (uint32_t)network->points.count - 1;
    stretch.junctions[1] = node->junction;
    stretch.length = (float)length;
    stretch.headings[0] = chord_heading(network, &stretch, 0, CHORD_LENGTH);
    stretch.headings[1] = chord_heading(network, &stretch, length, length - CHORD_LENGTH);
    array_push(&network->stretches, stretch);
}

static void trace_from(struct draft_network *draft, const struct graph_node *node) {
    for (uint32_t i = node->first_way; i < node->first_way + node->degree; i++)
        if (!draft->links.items[draft->ways[i] / 2].is_taken)
            trace_stretch(draft, node, draft->ways[i]);
}

static void trace_stretches(struct draft_network *draft) {
    ARRAY_EACH (node, &draft->nodes)
        if (is_junction(draft, node))
            node->junction = draft->junction_count++;
    ARRAY_EACH (node, &draft->nodes)
        if (node->junction != NO_JUNCTION)
            trace_from(draft, node);
    // What is left are rings.
    ARRAY_EACH (node, &draft->nodes) {
        if (node->degree > 0 && !draft->links.items[draft->ways[node->first_way] / 2].is_taken) {
            node->junction = draft->junction_count++;
            trace_from(draft, node);
        }
    }
}

static void index_exits(struct path_network *network, uint32_t junctions) {
    uint32_t legs = 2 * (uint32_t)network->stretches.count;
    array_pad(&network->first_exits, junctions + 1);
    array_pad(&network->exits, legs);
    uint32_t *first = network->first_exits.items;
    for (uint32_t leg = 0; leg < legs; leg++)
        first[leg_start(network, leg)]++;
    for (uint32_t junction = 1; junction <= junctions; junction++)
        first[junction] += first[junction - 1];
    for (uint32_t leg = legs; leg-- > 0;)
        network->exits.items[--first[leg_start(network, leg)]] = leg;
}

void path_network_build(struct path_network *network, const struct map *map, bool for_walkers) {
    *network = (struct path_network){0};
    struct draft_network draft = {network};
    struct map_graph roads = map_graph(map, MAP_ROADS), footpaths = map_graph(map, MAP_FOOTPATHS);
    add_graph(&draft, roads, true, for_walkers);
    if (for_walkers) {
        add_graph(&draft, footpaths, false, true);
        add_crossovers(&draft, roads, 0, footpaths, roads.node_count);
        add_crossovers(&draft, footpaths, roads.node_count, roads, 0);
    }
    index_ways(&draft);
    trace_stretches(&draft);
    index_exits(network, draft.junction_count);
    segment_tree_build(&network->tree);
    array_free(&draft.nodes);
    array_free(&draft.links);
    table_free(&draft.link_of_pair);
    free(draft.ways);
}

void path_network_free(struct path_network *network) {
    array_free(&network->stretches);
    array_free(&network->points);
    array_free(&network->first_exits);
    array_free(&network->exits);
    segment_tree_free(&network->tree);
}
