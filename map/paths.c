#include "map/paths.h"

#include "map/format.h"

struct map_graph baked_graph(const struct baked_paths *paths, enum map_graph_kind kind) {
    const char *at =
        (const char *)(paths + 1) + (kind == MAP_FOOTPATHS ? baked_graph_size(paths, MAP_ROADS) : 0);
    const struct map_path_node *nodes = (const struct map_path_node *)at;
    return (struct map_graph){nodes, (const struct map_path_link *)(nodes + paths->node_counts[kind]),
                              paths->node_counts[kind], paths->link_counts[kind]};
}

bool map_graph_check(const struct map_graph *graph, struct error *error) {
    if (graph->node_count > MAP_MAX_PATH_NODES || graph->link_count > MAP_MAX_PATH_LINKS)
        return fail(error, "a graph of paths holds at most %d nodes and %d links", MAP_MAX_PATH_NODES,
                    MAP_MAX_PATH_LINKS);
    uint32_t link = 0;
    for (uint32_t index = 0; index < graph->node_count; index++) {
        const struct map_path_node *node = &graph->nodes[index];
        if (!point_fits(map_vec3(node->position)))
            return fail(error, "path node %u: its position is not finite or is beyond 1,000 km", index);
        if (node->link_count > MAP_MAX_NODE_LINKS || node->link_count > graph->link_count - link)
            return fail(error, "path node %u: it has more than %d links, or more than the graph", index,
                        MAP_MAX_NODE_LINKS);
        for (uint32_t end = link + node->link_count; link < end; link++)
            if (graph->links[link].target >= graph->node_count)
                return fail(error, "path node %u: a link leads to a node that the graph lacks", index);
    }
    return link == graph->link_count || fail(error, "some links of the paths belong to no node");
}
