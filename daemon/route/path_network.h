// The map's path graphs as junctions, and the stretches that run from one to the next.
//
// A junction is a node with other than two neighbours, or one where the kind of link or its permitted
// directions change. A leg is a stretch in one direction: twice the stretch's index, plus 1 for backwards.
#pragma once

#include "daemon/route/segment_tree.h"
#include "map/paths.h"

// Further links of a node are left out.
enum { NODE_NEIGHBOURS_LIMIT = 32 };

enum link_kind {
    LINK_HIGHWAY = 1,
    LINK_NO_TRAFFIC = 2,
    LINK_BOAT = 4,
    LINK_SHORE = 8, // From a boat's node to another: nobody uses it.
    LINK_ROAD = 16, // Of the graph of roads.
};

struct stretch_point {
    struct map_vertex position;
    float along; // Metres from the stretch's first point.
    uint32_t stretch;
};

// What is given twice is by direction, and belongs to the start of that leg.
struct stretch {
    uint32_t first_point, last_point;
    uint32_t junctions[2];
    float headings[2]; // Of the chord of its first 12 m, in degrees to the left of east.
    float length;
    uint8_t kind;
    bool is_open[2]; // To traffic.
};

struct path_network {
    ARRAY(struct stretch) stretches;
    ARRAY(struct stretch_point) points;
    ARRAY(uint32_t) first_exits; // By junction, and one more. A junction has an exit for each neighbour.
    ARRAY(uint32_t) exits;       // Legs.
    struct segment_tree tree;    // Of the links. An id is the index of a link's first point.
};

// That of roads, or else that of walkers: both graphs, joined where they come near, and all two-way.
void path_network_build(struct path_network *network, const struct map *map, bool for_walkers);
void path_network_free(struct path_network *network);

static inline uint32_t junction_count(const struct path_network *network) {
    return (uint32_t)network->first_exits.count - 1;
}

static inline uint32_t junction_degree(const struct path_network *network, uint32_t junction) {
    return network->first_exits.items[junction + 1] - network->first_exits.items[junction];
}

static inline const struct stretch *leg_stretch(const struct path_network *network, uint32_t leg) {
    return &network->stretches.items[leg / 2];
}

static inline uint32_t leg_reversed(uint32_t leg) {
    return leg ^ 1;
}

static inline uint32_t leg_start(const struct path_network *network, uint32_t leg) {
    return leg_stretch(network, leg)->junctions[leg % 2];
}

static inline uint32_t leg_end(const struct path_network *network, uint32_t leg) {
    return leg_start(network, leg_reversed(leg));
}
