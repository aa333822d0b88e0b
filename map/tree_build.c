#include "map/tree_build.h"

#include "common/array.h"
#include "common/simd.h"

#include <float.h>

enum { BINS = 16, GRID_STEPS = 65535 };

// From this depth on, runs are split in the middle, which reaches the leaves of any tree within
// TREE_MAX_DEPTH.
enum { BLIND_DEPTH = TREE_MAX_DEPTH - 14 };

// Keeps a step of the grid above the tolerance of the ray tests.
#define FINEST_STEP 1e-4

struct extent {
    float4 min, max;
};

// The items from `first` up to `end`.
struct run {
    struct extent bounds, centres;
    uint32_t first, end;
    bool faces_only;
};

struct pending {
    uint32_t first, end, depth;
};

struct building {
    struct tree_item *items;
    struct map_tree header;
    ARRAY(struct tree_node) nodes;
    ARRAY(struct pending) pending; // One for each node.
};

static const struct extent nothing = {{FLT_MAX, FLT_MAX, FLT_MAX, 0}, {-FLT_MAX, -FLT_MAX, -FLT_MAX, 0}};

// A float at or below `value`, without libm.
static float round_down(double value) {
    double rounded = round_to_float(value);
    return rounded <= value ? (float)rounded : (float)(value - fabs(value) * 0x1p-23 - FLT_MIN);
}

struct tree_item tree_item_make(aabb box, uint32_t kind, uint32_t index) {
    return (struct tree_item){{round_down(box.min.x), round_down(box.min.y), round_down(box.min.z)},
                              index,
                              {-round_down(-box.max.x), -round_down(-box.max.y), -round_down(-box.max.z)},
                              kind};
}

static inline struct extent extent_of(const struct tree_item *item) {
    const int4 xyz = {-1, -1, -1, 0};
    return (struct extent){(float4)((int4)f4_load(&item->min) & xyz),
                           (float4)((int4)f4_load(&item->max) & xyz)};
}

static inline struct extent extent_union(struct extent a, struct extent b) {
    return (struct extent){f4_min(a.min, b.min), f4_max(a.max, b.max)};
}

static inline float extent_area(struct extent extent) {
    float4 size = extent.max - extent.min;
    return size[0] * size[1] + size[1] * size[2] + size[2] * size[0];
}

static struct run measure(const struct tree_item *items, uint32_t first, uint32_t end) {
    struct run run = {nothing, nothing, first, end, true};
    for (uint32_t i = first; i < end; i++) {
        struct extent extent = extent_of(&items[i]);
        float4 centre = extent.min + extent.max;
        run.bounds = extent_union(run.bounds, extent);
        run.centres = extent_union(run.centres, (struct extent){centre, centre});
        run.faces_only &= items[i].kind == MAP_PART_FACE;
    }
    return run;
}

static inline int4 bins_of(struct extent extent, const struct run *run, float4 scale) {
    return __builtin_convertvector((extent.min + extent.max - run->centres.min) * scale, int4);
}

// Faces are tested four at a time, so a fifth costs as much as an eighth.
static inline float cost_of(struct extent extent, uint32_t count, bool faces) {
    return extent_area(extent) * (float)(faces ? (count + 3) & ~3u : count);
}

// Orders the run around its cheapest split, and returns where the second half starts.
static uint32_t partition(struct tree_item *items, const struct run *run) {
    uint32_t count = run->end - run->first;
    int bin_count = count < BINS ? (int)count : BINS;
    float4 scale = ((float)bin_count - 0.01f) / f4_max(run->centres.max - run->centres.min, f4_splat(1e-6f));
    struct extent bins[3][BINS];
    uint32_t counts[3][BINS] = {{0}};
    for (int bin = 0; bin < bin_count; bin++)
        bins[0][bin] = bins[1][bin] = bins[2][bin] = nothing;
    for (uint32_t i = run->first; i < run->end; i++) {
        struct extent extent = extent_of(&items[i]);
        int4 bin = bins_of(extent, run, scale);
        for (int axis = 0; axis < 3; axis++) {
            bins[axis][bin[axis]] = extent_union(bins[axis][bin[axis]], extent);
            counts[axis][bin[axis]]++;
        }
    }

    float best_cost = FLT_MAX;
    int best_axis = -1, best_bin = 0;
    for (int axis = 0; axis < 3; axis++) {
        float cost_above[BINS];
        struct extent side = nothing;
        uint32_t held = 0;
        for (int bin = bin_count - 1; bin > 0; bin--) {
            side = extent_union(side, bins[axis][bin]);
            held += counts[axis][bin];
            cost_above[bin] = held ? cost_of(side, held, run->faces_only) : 0;
        }
        side = nothing;
        held = 0;
        for (int bin = 1; bin < bin_count; bin++) {
            side = extent_union(side, bins[axis][bin - 1]);
            held += counts[axis][bin - 1];
            if (held == 0 || held == count)
                continue;
            float cost = cost_of(side, held, run->faces_only) + cost_above[bin];
            // Items along a line have no area: the most even split is then the best.
            if (cost < best_cost || (cost == best_cost && held <= count / 2)) {
                best_cost = cost;
                best_axis = axis;
                best_bin = bin;
            }
        }
    }
    if (best_axis < 0)
        return run->first + count / 2;

    uint32_t middle = run->first;
    for (uint32_t i = run->first; i < run->end; i++) {
        struct tree_item item = items[i];
        items[i] = items[middle];
        items[middle] = item;
        middle += bins_of(extent_of(&item), run, scale)[best_axis] < best_bin;
    }
    return middle;
}

static bool fits_leaf(const struct run *run, uint32_t faces) {
    return run->end - run->first <= (run->faces_only ? faces : 1);
}

// Splits the largest run until there are four, and returns how many there are.
static int split_in_four(struct tree_item *items, struct pending whole, struct run runs[4]) {
    int count = whole.end > whole.first;
    runs[0] = measure(items, whole.first, whole.end);
    bool blind = whole.depth >= BLIND_DEPTH;
    while (count < 4) {
        int largest = -1;
        float largest_size = -1;
        for (int i = 0; i < count; i++) {
            float size = blind ? (float)(runs[i].end - runs[i].first) : extent_area(runs[i].bounds);
            if (fits_leaf(&runs[i], LEAF_MAX_FACES))
                size = 0; // It could be a leaf, so split it last.
            else
                size += FLT_MIN;
            if (!fits_leaf(&runs[i], 4) && size > largest_size) {
                largest = i;
                largest_size = size;
            }
        }
        if (largest < 0)
            break;
        struct run run = runs[largest];
        uint32_t middle = blind ? run.first + (run.end - run.first) / 2 : partition(items, &run);
        runs[largest] = measure(items, run.first, middle);
        runs[count++] = measure(items, middle, run.end);
    }
    return count;
}

static void set_bounds(struct tree_node *node, int slot, struct extent bounds, const struct map_tree *tree) {
    for (int axis = 0; axis < 3; axis++) {
        double corner = v3_get(map_vec3(tree->min), axis), scale = v3_get(map_vec3(tree->scale), axis);
        node->bounds[axis][0][slot] = (uint16_t)clamp((bounds.min[axis] - corner) * scale, 0, GRID_STEPS);
        node->bounds[axis][1][slot] = (uint16_t)clamp((bounds.max[axis] - corner) * scale + 1, 0, GRID_STEPS);
    }
}

static bool build_node(struct building *building, struct pending whole) {
    struct run runs[4];
    int count = split_in_four(building->items, whole, runs);
    struct tree_node node = {0};
    for (int slot = count; slot < 4; slot++) {
        node.children[slot] = LEAF_EMPTY;
        for (int axis = 0; axis < 3; axis++)
            node.bounds[axis][0][slot] = GRID_STEPS;
    }
    for (int slot = 0; slot < count; slot++) {
        const struct run *run = &runs[slot];
        set_bounds(&node, slot, run->bounds, &building->header);
        if (fits_leaf(run, LEAF_MAX_FACES)) {
            const struct tree_item *item = &building->items[run->first];
            node.children[slot] =
                leaf_make(item->kind, run->faces_only ? run->first : item->index, run->end - run->first);
            continue;
        }
        node.children[slot] = (uint32_t)building->pending.count;
        if (!array_try_push(&building->pending, (struct pending){run->first, run->end, whole.depth + 1}))
            return false;
    }
    return array_try_push(&building->nodes, node);
}

// Leaves of faces count all items before them, but only the faces among those are stored.
static bool renumber_faces(struct building *building, uint32_t item_count) {
    uint32_t *faces_before = malloc(item_count * sizeof *faces_before);
    if (!faces_before)
        return false;
    for (uint32_t i = 0, faces = 0; i < item_count; i++) {
        faces_before[i] = faces;
        faces += building->items[i].kind == MAP_PART_FACE;
    }
    ARRAY_EACH (node, &building->nodes) {
        for (int slot = 0; slot < 4; slot++) {
            uint32_t child = node->children[slot];
            if (child & LEAF_BIT && leaf_kind(child) == MAP_PART_FACE && leaf_count(child))
                node->children[slot] =
                    leaf_make(MAP_PART_FACE, faces_before[leaf_first(child)], leaf_count(child));
        }
    }
    free(faces_before);
    return true;
}

static void lay_grid(struct map_tree *tree, const struct tree_item *items, uint32_t count) {
    struct extent all = count ? measure(items, 0, count).bounds : (struct extent){{0}, {0}};
    tree->min = (struct map_vertex){all.min[0], all.min[1], all.min[2]};
    tree->max = (struct map_vertex){all.max[0], all.max[1], all.max[2]};
    vec3 size = v3_sub(map_vec3(tree->max), map_vec3(tree->min));
    vec3 step = v3_max(v3_scale(size, 1.0 / (GRID_STEPS - 2)), v3_splat(FINEST_STEP));
    tree->scale = vertex_from(v3(1 / step.x, 1 / step.y, 1 / step.z));
    vec3 reach = v3_max(v3_abs(map_vec3(tree->min)), v3_abs(map_vec3(tree->max)));
    tree->reach = (float)max_of(reach.x, max_of(reach.y, reach.z));
}

struct owned_tree tree_build(struct tree_item *items, uint32_t item_count, struct map_tree counts) {
    struct building building = {.items = items, .header = counts};
    lay_grid(&building.header, items, item_count);
    bool built = array_try_push(&building.pending, (struct pending){0, item_count, 1});
    for (size_t next = 0; built && next < building.pending.count; next++)
        built = build_node(&building, building.pending.items[next]);
    if (built && counts.face_count && counts.face_count < item_count)
        built = renumber_faces(&building, item_count);

    building.header.node_count = (uint32_t)building.nodes.count;
    struct owned_tree owned = {NULL, built ? calloc(1, (size_t)tree_size(&building.header) + LINE) : NULL};
    if (owned.memory) {
        owned.tree = (struct map_tree *)(uintptr_t)round_to_line((uintptr_t)owned.memory);
        *owned.tree = building.header;
        memcpy(owned.tree + 1, building.nodes.items, building.nodes.count * sizeof(struct tree_node));
    }
    array_free(&building.nodes);
    array_free(&building.pending);
    return owned;
}
