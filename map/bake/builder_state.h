// What a builder has collected, for the code that bakes it.
#pragma once

#include "common/array.h"
#include "common/table.h"
#include "map/bake/builder.h"

struct pending_placement {
    transform where; // Rounded and normalised.
    int32_t model, world, interior;
};

struct map_builder {
    ARRAY(struct map_model *) models;
    struct table model_of_id;
    ARRAY(struct pending_placement) placements;
    ARRAY(struct map_vertex) water; // Three for each triangle.
    ARRAY(uint8_t) water_kinds;     // One for each.
    ARRAY(struct map_surface) surfaces;
    ARRAY(struct map_path_node) path_nodes[MAP_GRAPH_KINDS];
    ARRAY(struct map_path_link) path_links[MAP_GRAPH_KINDS];
};
