// The graphs along which the game's traffic and pedestrians move.
#pragma once

#include "common/error.h"
#include "map/parts.h"

struct map;

enum map_graph_kind { MAP_ROADS, MAP_FOOTPATHS, MAP_GRAPH_KINDS };

// Of one graph.
enum { MAP_MAX_PATH_NODES = 1 << 17, MAP_MAX_PATH_LINKS = 1 << 19, MAP_MAX_NODE_LINKS = 16 };

enum { MAP_NODE_HIGHWAY = 1, MAP_NODE_NO_TRAFFIC = 2, MAP_NODE_BOAT = 4, MAP_NODE_FLAGS = 7 };

struct map_path_node {
    struct map_vertex position;
    uint32_t flags;
    uint32_t link_count; // Its links follow those of the node before it.
};

// Both ends list a link. Its length is the distance between them.
struct map_path_link {
    uint32_t target;
    uint32_t lanes; // In this direction: 0 against a one-way road.
};

struct map_graph {
    const struct map_path_node *nodes;
    const struct map_path_link *links;
    uint32_t node_count, link_count;
};

// It has no nodes if the map has no paths.
struct map_graph map_graph(const struct map *map, enum map_graph_kind kind);

// Whether it keeps to the limits, and all its numbers are in range. If not, the error names the node.
bool map_graph_check(const struct map_graph *graph, struct error *error);
