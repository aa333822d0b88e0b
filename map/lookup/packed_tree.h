// A tree of boxes that is built once and never changes. It is the map's kind of tree, which a ray walks
// several times faster than a box_tree. All zeros is an empty one.
#pragma once

#include "common/box_tree.h"
#include "map/tree_build.h"

struct packed_tree {
    struct owned_tree built;
    ARRAY(struct tree_item) waiting;
};

// Each is false when memory runs out. `value` is below 2^24.
bool packed_tree_add(struct packed_tree *tree, aabb box, uint32_t value);
bool packed_tree_build(struct packed_tree *tree);

void packed_tree_free(struct packed_tree *tree);

// As box_tree_visit_swept, once it is built.
bool packed_tree_visit_swept(const struct packed_tree *tree, aabb box, vec3 by, const double *limit,
                             box_visitor *visit, void *context);
