// A balanced tree of boxes that come, go and move, for finding those near a box or along a segment.
// Boxes are stored a float's rounding larger than they are given.
// All zeros is an empty tree. Look-ups change nothing and allocate nothing.
#pragma once

#include "common/array.h"
#include "common/vec.h"

#include <stdint.h>

// Names an entry until it is removed. 0 is none.
typedef uint32_t box_leaf;

struct box_tree {
    ARRAY(struct box_node) nodes;
    uint32_t root, free_list;
};

// Makes room for `total` entries, so that adding them allocates nothing. False when memory runs out.
bool box_tree_try_reserve(struct box_tree *tree, size_t total);

// 0 when memory runs out.
box_leaf box_tree_add(struct box_tree *tree, aabb box, uint32_t value);
void box_tree_remove(struct box_tree *tree, box_leaf leaf);

// Does nothing if the stored box still holds `box`; else stores it grown by `padding`. Never allocates.
void box_tree_move(struct box_tree *tree, box_leaf leaf, aabb box, double padding);

void box_tree_free(struct box_tree *tree);

// Returns false to end the visit, which then returns false too. It must not change the tree.
typedef bool box_visitor(void *context, uint32_t value);

// Visits the entries whose stored box touches `box`.
bool box_tree_visit(const struct box_tree *tree, aabb box, box_visitor *visit, void *context);

// The same in another order, and faster where it finds hundreds.
bool box_tree_visit_many(const struct box_tree *tree, aabb box, box_visitor *visit, void *context);

// Visits those that `box` touches while it travels by `by` times 0 to `*limit`, nearer ones tending to
// come first. The visitor may lower `*limit`. A ray is a box with no size.
bool box_tree_visit_swept(const struct box_tree *tree, aabb box, vec3 by, const double *limit,
                          box_visitor *visit, void *context);

// The same for a ray, in floats: it is about twice as fast, and may visit a few more entries or in another
// order.
bool box_tree_visit_ray(const struct box_tree *tree, vec3 from, vec3 by, const double *limit,
                        box_visitor *visit, void *context);
