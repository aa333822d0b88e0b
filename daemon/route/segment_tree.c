#include "daemon/route/segment_tree.h"

#include "world/route_line.h"

enum { LEAF_SEGMENTS = 4 };

struct segment_box {
    struct map_vertex min, max;
};

// Puts a zero after each of 16 bits.
static uint32_t spread_bits(uint32_t bits) {
    bits = (bits | bits << 8) & 0x00ff00ff;
    bits = (bits | bits << 4) & 0x0f0f0f0f;
    bits = (bits | bits << 2) & 0x33333333;
    return (bits | bits << 1) & 0x55555555;
}

static int compare_order(const void *left, const void *right) {
    const struct tree_segment *a = left, *b = right;
    return a->order != b->order ? (a->order > b->order) - (a->order < b->order)
                                : (a->id > b->id) - (a->id < b->id);
}

// Along a Morton curve, so that each run of them lies close together.
static void sort_segments(struct segment_tree *tree) {
    aabb span = aabb_empty();
    ARRAY_EACH (segment, &tree->segments)
        span = aabb_include(span, map_vec3(segment->from));
    double scale = UINT16_MAX / max_of(max_of(span.max.x - span.min.x, span.max.y - span.min.y), 1);
    ARRAY_EACH (segment, &tree->segments)
        segment->order = spread_bits((uint32_t)((segment->from.x - span.min.x) * scale)) |
                         spread_bits((uint32_t)((segment->from.y - span.min.y) * scale)) << 1;
    if (tree->segments.count > 0)
        qsort(tree->segments.items, tree->segments.count, sizeof *tree->segments.items, compare_order);
}

static void include(struct segment_box *box, struct map_vertex low, struct map_vertex high) {
    box->min =
        (struct map_vertex){fminf(box->min.x, low.x), fminf(box->min.y, low.y), fminf(box->min.z, low.z)};
    box->max =
        (struct map_vertex){fmaxf(box->max.x, high.x), fmaxf(box->max.y, high.y), fmaxf(box->max.z, high.z)};
}

void segment_tree_build(struct segment_tree *tree) {
    sort_segments(tree);
    for (tree->first_leaf = 1; tree->first_leaf * LEAF_SEGMENTS < tree->segments.count;)
        tree->first_leaf *= 2;
    tree->boxes = allocate(2 * tree->first_leaf, sizeof *tree->boxes);
    for (size_t i = 1; i < 2 * tree->first_leaf; i++)
        tree->boxes[i] =
            (struct segment_box){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
    for (size_t i = 0; i < tree->segments.count; i++) {
        const struct tree_segment *segment = &tree->segments.items[i];
        struct segment_box *box = &tree->boxes[tree->first_leaf + i / LEAF_SEGMENTS];
        include(box, segment->from, segment->from);
        include(box, segment->to, segment->to);
    }
    for (size_t i = 2 * tree->first_leaf - 1; i > 1; i--)
        include(&tree->boxes[i / 2], tree->boxes[i].min, tree->boxes[i].max);
}

void segment_tree_free(struct segment_tree *tree) {
    array_free(&tree->segments);
    free(tree->boxes);
}

struct descent {
    const struct segment_tree *tree;
    struct segment_search search;
    double nearest; // Squared.
    struct segment_hit hit;
    bool found;
};

static double distance_to_box(const struct descent *descent, size_t index) {
    const struct segment_box *box = &descent->tree->boxes[index];
    vec3 point = descent->search.point;
    return route_distance2(
        v3_max(v3_max(v3_sub(map_vec3(box->min), point), v3_sub(point, map_vec3(box->max))), v3_splat(0)));
}

static void try_leaf(struct descent *descent, size_t leaf) {
    const struct segment_search *search = &descent->search;
    const struct segment_tree *tree = descent->tree;
    for (size_t i = leaf * LEAF_SEGMENTS; i < (leaf + 1) * LEAF_SEGMENTS && i < tree->segments.count; i++) {
        const struct tree_segment *segment = &tree->segments.items[i];
        double fraction;
        double distance =
            route_project(map_vec3(segment->from), map_vec3(segment->to), search->point, &fraction);
        if ((descent->found ? distance < descent->nearest : distance <= descent->nearest) &&
            (!search->accepts || search->accepts(search->context, segment->id))) {
            descent->nearest = distance;
            descent->hit = (struct segment_hit){segment->id, fraction};
            descent->found = true;
        }
    }
}

static void descend(struct descent *descent, size_t index) {
    if (index >= descent->tree->first_leaf) {
        try_leaf(descent, index - descent->tree->first_leaf);
        return;
    }
    double distances[] = {distance_to_box(descent, 2 * index), distance_to_box(descent, 2 * index + 1)};
    size_t nearer = distances[1] < distances[0];
    if (distances[nearer] <= descent->nearest)
        descend(descent, 2 * index + nearer);
    if (distances[!nearer] <= descent->nearest)
        descend(descent, 2 * index + !nearer);
}

bool segment_tree_nearest(const struct segment_tree *tree, struct segment_search search,
                          struct segment_hit *hit) {
    struct descent descent = {tree, search, search.reach * search.reach};
    descend(&descent, 1);
    *hit = descent.hit;
    return descent.found;
}
