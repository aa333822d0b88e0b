// The baked file: little-endian, free of pointers, and laid out alike in 32-bit and 64-bit programs.
//
// A header, then its sections in the order of `enum section`, each starting on a multiple of LINE bytes.
// The paths, if there are any, come last. A reader that knows nothing of them can still use the file.
#pragma once

#include "common/error.h"
#include "map/parts.h"
#include "map/paths.h"

#include <assert.h>

#define BAKED_MAGIC "A3DMAP\r\n"
#define BAKED_MAGIC_SIZE 8
#define BAKED_VERSION 1

// A cache line. What a ray reads is packed into as few as possible.
#define LINE 64

static inline uint64_t round_to_line(uint64_t size) {
    return (size + LINE - 1) / LINE * LINE;
}

enum section {
    SECTION_SURFACES,       // struct map_surface
    SECTION_MODELS,         // struct baked_model, in rising order of id
    SECTION_PLACEMENTS,     // struct baked_placement
    SECTION_PLACEMENT_TREE, // A tree over the placements' bounds.
    SECTION_ORIGIN_TREE,    // A tree over their origins.
    SECTION_WATER_TREE,     // A tree with the water as its faces.
    SECTION_MODEL_TREES,    // The models' trees, in the models' order.
    SECTION_COUNT
};

struct baked_header {
    char magic[BAKED_MAGIC_SIZE];
    uint32_t version, size;
    uint64_t checksum;  // Of all that follows the first LINE bytes.
    uint8_t unused[40]; // Zeros.
    struct {
        uint32_t offset, size;
    } sections[SECTION_COUNT], paths; // The last is all zeros if there are none.
};

// Followed by the nodes and then the links of each graph.
struct baked_paths {
    uint32_t node_counts[MAP_GRAPH_KINDS], link_counts[MAP_GRAPH_KINDS];
};

static inline uint64_t baked_graph_size(const struct baked_paths *paths, enum map_graph_kind kind) {
    return (uint64_t)paths->node_counts[kind] * sizeof(struct map_path_node) +
           (uint64_t)paths->link_counts[kind] * sizeof(struct map_path_link);
}

static inline uint64_t baked_paths_size(const struct baked_paths *paths) {
    return sizeof *paths + baked_graph_size(paths, MAP_ROADS) + baked_graph_size(paths, MAP_FOOTPATHS);
}

struct map_graph baked_graph(const struct baked_paths *paths, enum map_graph_kind kind);

// The surface of a face of the water.
enum water_kind { WATER_DEEP, WATER_LIMITED };

// In metres: how far down WATER_LIMITED reaches.
#define LIMITED_WATER_DEPTH 20.0

struct baked_model {
    int32_t id;
    uint32_t tree; // An offset in the file.
    char name[MAP_NAME_SIZE];
    struct map_bounds stored;
    uint32_t has_physics;
    struct map_physics physics;
};

struct baked_placement {
    quat rotation;
    struct map_vertex position;
    uint32_t model; // An index.
    uint32_t tree;  // The model's, repeated to spare a ray one trip to memory.
    int32_t world, interior;
    uint32_t unused;
};

// A child is the index of a node, or a leaf: a run of items of one kind. An unused child is an empty run.
#define LEAF_BIT 0x80000000u
#define LEAF_EMPTY LEAF_BIT
#define LEAF_MAX_FACES 8
#define TREE_MAX_DEPTH 40

static inline uint32_t leaf_make(uint32_t kind, uint32_t first, uint32_t count) {
    return LEAF_BIT | kind << 28 | count << 24 | first;
}
static inline uint32_t leaf_kind(uint32_t leaf) {
    return leaf >> 28 & 7;
}
static inline uint32_t leaf_count(uint32_t leaf) {
    return leaf >> 24 & 15;
}
static inline uint32_t leaf_first(uint32_t leaf) {
    return leaf & 0xffffff;
}

// The kind of a leaf is an enum map_part_kind or this. Only faces come in runs longer than one.
#define LEAF_PLACEMENT 3

struct tree_node {
    uint16_t bounds[3][2][4]; // By axis, low or high, and child; on the tree's grid, rounded outwards.
    uint32_t children[4];
};

// Followed by its nodes, breadth first, then by its faces, vertices, boxes and spheres, then by at least
// four spare bytes, so that a vertex can be loaded as four floats.
struct map_tree {
    struct map_vertex min; // The corner of the grid, and with `max` the bounds of all items.
    uint32_t node_count;
    struct map_vertex scale; // Grid steps in a metre.
    uint32_t face_count;
    struct map_vertex max;
    uint32_t vertex_count, box_count, sphere_count;
    float reach; // No coordinate is larger.
    int32_t id;
};

static_assert(sizeof(struct baked_header) == 2 * LINE && sizeof(struct baked_placement) == LINE &&
                  sizeof(struct tree_node) == LINE && sizeof(struct map_tree) == LINE &&
                  sizeof(struct baked_model) == 108 && sizeof(struct map_surface) == 60 &&
                  sizeof(struct map_face) == 8 && sizeof(struct map_box) == 28 &&
                  sizeof(struct map_sphere) == 20 && sizeof(struct map_path_node) == 20 &&
                  sizeof(struct map_path_link) == 8,
              "the layout is that of the file");

static inline const struct tree_node *tree_nodes(const struct map_tree *tree) {
    return (const struct tree_node *)(tree + 1);
}
static inline const struct map_face *tree_faces(const struct map_tree *tree) {
    return (const struct map_face *)(tree_nodes(tree) + tree->node_count);
}
static inline const struct map_vertex *tree_vertices(const struct map_tree *tree) {
    return (const struct map_vertex *)(tree_faces(tree) + tree->face_count);
}
static inline const struct map_box *tree_boxes(const struct map_tree *tree) {
    return (const struct map_box *)(tree_vertices(tree) + tree->vertex_count);
}
static inline const struct map_sphere *tree_spheres(const struct map_tree *tree) {
    return (const struct map_sphere *)(tree_boxes(tree) + tree->box_count);
}
static inline aabb tree_bounds(const struct map_tree *tree) {
    return aabb_make(map_vec3(tree->min), map_vec3(tree->max));
}

static inline uint64_t tree_size(const struct map_tree *tree) {
    return round_to_line(sizeof *tree + (uint64_t)tree->node_count * sizeof(struct tree_node) +
                         (uint64_t)tree->face_count * sizeof(struct map_face) +
                         (uint64_t)tree->vertex_count * sizeof(struct map_vertex) +
                         (uint64_t)tree->box_count * sizeof(struct map_box) +
                         (uint64_t)tree->sphere_count * sizeof(struct map_sphere) + sizeof(float));
}

// A model with no name, physics or stored bounds, whose parts are those of `tree`.
struct map_model model_view(const struct map_tree *tree);

static inline struct map_vertex vertex_from(vec3 v) {
    return (struct map_vertex){(float)v.x, (float)v.y, (float)v.z};
}

// GCC 12's vectoriser drops a plain cast to float whose result is widened again.
static inline double round_to_float(double value) {
    volatile float rounded = (float)value;
    return rounded;
}
static inline vec3 round_to_floats(vec3 v) {
    return v3(round_to_float(v.x), round_to_float(v.y), round_to_float(v.z));
}

// False for NaN too.
static inline bool coordinate_fits(double value) {
    return fabs(value) <= MAP_MAX_COORDINATE;
}
static inline bool point_fits(vec3 v) {
    return coordinate_fits(v.x) && coordinate_fits(v.y) && coordinate_fits(v.z);
}

// Detects damage and names contents; it is no defence against forgery. Never 0.
uint64_t map_checksum(const void *data, size_t size);

// Checks everything that a look-up relies on. `bytes` is aligned to 16 bytes.
bool baked_validate(const void *bytes, size_t size, struct error *error);
