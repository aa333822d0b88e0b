#include "daemon/route/segment_tree.h"

#include "common/random.h"
#include "world/route_line.h"

enum { LEAF_SEGMENTS = 8 };

struct segment_box {
    struct map_vertex min, max;
};

// A node of the tree, and its segments.
struct branch {
    size_t index, first, end;
};

static struct branch half_of(struct branch branch, bool second) {
    size_t middle = (branch.first + branch.end) / 2;
    return (struct branch){2 * branch.index + second, second ? middle : branch.first,
                           second ? branch.end : middle};
}

static float place_of(const struct tree_segment *segment, bool by_y) {
    return by_y ? segment->from.y + segment->to.y : segment->from.x + segment->to.x;
}

// Quickselect: afterwards none of the first half lies past any of the second.
static void partition(struct tree_segment *segments, struct branch branch, bool by_y, struct random *random) {
    ptrdiff_t low = (ptrdiff_t)branch.first, high = (ptrdiff_t)branch.end - 1;
    for (ptrdiff_t middle = (ptrdiff_t)half_of(branch, false).end; low < high;) {
        float pivot = place_of(&segments[low + random_below(random, (uint32_t)(high - low + 1))], by_y);
        ptrdiff_t left = low, right = high;
        while (left <= right) {
            while (place_of(&segments[left], by_y) < pivot)
                left++;
            while (place_of(&segments[right], by_y) > pivot)
                right--;
            if (left <= right) {
                struct tree_segment swapped = segments[left];
                segments[left++] = segments[right];
                segments[right--] = swapped;
            }
        }
        low = right < middle ? left : low;
        high = middle < left ? right : high;
    }
}

static void build(struct segment_tree *tree, struct branch branch, struct random *random) {
    aabb box = aabb_empty();
    for (size_t i = branch.first; i < branch.end; i++)
        box = aabb_include(aabb_include(box, map_vec3(tree->segments.items[i].from)),
                           map_vec3(tree->segments.items[i].to));
    if (branch.end > branch.first)
        tree->boxes[branch.index] =
            (struct segment_box){{(float)box.min.x, (float)box.min.y, (float)box.min.z},
                                 {(float)box.max.x, (float)box.max.y, (float)box.max.z}};
    if (branch.end - branch.first <= LEAF_SEGMENTS)
        return;
    partition(tree->segments.items, branch, box.max.y - box.min.y > box.max.x - box.min.x, random);
    build(tree, half_of(branch, false), random);
    build(tree, half_of(branch, true), random);
}

void segment_tree_build(struct segment_tree *tree) {
    size_t leaves = 1;
    while (leaves * LEAF_SEGMENTS < tree->segments.count)
        leaves *= 2;
    tree->boxes = allocate(2 * leaves, sizeof *tree->boxes);
    build(tree, (struct branch){1, 0, tree->segments.count}, &(struct random){1});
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

static void try_leaf(struct descent *descent, struct branch leaf) {
    const struct segment_search *search = &descent->search;
    const struct segment_tree *tree = descent->tree;
    for (size_t i = leaf.first; i < leaf.end; i++) {
        const struct tree_segment *segment = &tree->segments.items[i];
        double fraction;
        double distance =
            route_project(map_vec3(segment->from), map_vec3(segment->to), search->point, &fraction);
        bool wins_tie = !descent->found || segment->id < descent->hit.id;
        if ((distance < descent->nearest || (distance == descent->nearest && wins_tie)) &&
            (!search->accepts || search->accepts(search->context, segment->id))) {
            descent->nearest = distance;
            descent->hit = (struct segment_hit){segment->id, fraction};
            descent->found = true;
        }
    }
}

static void descend(struct descent *descent, struct branch branch) {
    if (branch.end - branch.first <= LEAF_SEGMENTS) {
        try_leaf(descent, branch);
        return;
    }
    double distances[] = {distance_to_box(descent, 2 * branch.index),
                          distance_to_box(descent, 2 * branch.index + 1)};
    bool nearer = distances[1] < distances[0];
    if (distances[nearer] <= descent->nearest)
        descend(descent, half_of(branch, nearer));
    if (distances[!nearer] <= descent->nearest)
        descend(descent, half_of(branch, !nearer));
}

bool segment_tree_nearest(const struct segment_tree *tree, struct segment_search search,
                          struct segment_hit *hit) {
    struct descent descent = {tree, search, search.reach * search.reach};
    descend(&descent, (struct branch){1, 0, tree->segments.count});
    *hit = descent.hit;
    return descent.found;
}
