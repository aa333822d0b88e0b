// Walks a tree with a box that travels along a line; a ray is a box of no size.
//
// The walk is in floats, widened by more than they can err, so it may offer a leaf too many but never one
// too few. What lies in a leaf is then judged in doubles.
#pragma once

#include "common/simd.h"
#include "map/format.h"

#define WALK_END 0

struct tree_walk {
    // By axis: where the box's leading and trailing sides start, on the grid; and 1 / speed.
    float4 leading[3], trailing[3], inverse_delta[3];
    uint32_t entry_side[3]; // 8 where the box comes from above, else 0: an offset in a node's bounds.
    const struct tree_node *nodes;
    uintptr_t items, item_size; // Where leaves lead. It is only a hint for the cache.
    struct walk_step {
        uint32_t child;
        float fraction;
    } * top, stack[3 * TREE_MAX_DEPTH + 4];
};

ALWAYS_INLINE float4 f4_from_vec3(vec3 v) {
    return (float4){(float)v.x, (float)v.y, (float)v.z, 0};
}

ALWAYS_INLINE void walk_start(struct tree_walk *walk, const struct map_tree *tree, aabb box, vec3 by) {
    const int4 xyz = {-1, -1, -1, 0};
    const float4 huge = f4_splat(1e30f);
    float4 corner = (float4)((int4)f4_load(&tree->min) & xyz);
    float4 scale = (float4)((int4)f4_load(&tree->scale) & xyz);
    float4 low = f4_max(f4_from_vec3(box.min), -huge), high = f4_min(f4_from_vec3(box.max), huge);
    float4 margin = f4_abs(corner) * scale * 0x1p-20f + 1;
    low = (low - f4_abs(low) * 0x1p-20f - corner) * scale - margin + GRID_BIAS;
    high = (high + f4_abs(high) * 0x1p-20f - corner) * scale + margin + GRID_BIAS;

    float4 inverse_delta = f4_max(f4_min(1 / (f4_from_vec3(by) * scale), huge), -huge);
    int4 falling = inverse_delta < 0;
    float4 leading = f4_select(falling, low, high), trailing = f4_select(falling, high, low);
    for (int axis = 0; axis < 3; axis++) {
        walk->leading[axis] = f4_splat(leading[axis]);
        walk->trailing[axis] = f4_splat(trailing[axis]);
        walk->inverse_delta[axis] = f4_splat(inverse_delta[axis]);
        walk->entry_side[axis] = (uint32_t)falling[axis] & 8;
    }
    walk->nodes = tree_nodes(tree);
    walk->items = (uintptr_t)tree_faces(tree);
    walk->item_size = sizeof(struct map_face);
    walk->stack[0] = (struct walk_step){0, 0};
    walk->top = walk->stack + 1;
}

// One bit for each child that the box meets before `limit`; `*entry` is when it meets each.
ALWAYS_INLINE unsigned walk_test(const struct tree_walk *walk, const struct tree_node *node, float limit,
                                 float4 *entry) {
    float4 enter[3], leave[3];
    for (int axis = 0; axis < 3; axis++) {
        const char *sides = (const char *)node->bounds[axis];
        uint32_t side = walk->entry_side[axis];
        enter[axis] = (f4_from_grid(sides + side) - walk->leading[axis]) * walk->inverse_delta[axis];
        leave[axis] = (f4_from_grid(sides + (side ^ 8)) - walk->trailing[axis]) * walk->inverse_delta[axis];
    }
    *entry = f4_max(f4_max(enter[0], enter[1]), f4_max(enter[2], f4_splat(0)));
    return mask_bits(*entry <= f4_min(f4_min(leave[0], leave[1]), f4_min(leave[2], f4_splat(limit))));
}

// A ray spends most of its time waiting for memory, so it asks for all four children before it tests them.
ALWAYS_INLINE void walk_prefetch(const struct tree_walk *walk, uint32_t child) {
    uintptr_t node = (uintptr_t)walk->nodes + child * sizeof(struct tree_node);
    uintptr_t item = walk->items + leaf_first(child) * walk->item_size;
    __builtin_prefetch((const void *)(child & LEAF_BIT ? item : node));
}

// The next leaf that the box meets before `limit`, or WALK_END. With `nearest_first`, each node's children
// are taken in the order in which the box meets them.
ALWAYS_INLINE uint32_t walk_next(struct tree_walk *walk, float limit, bool nearest_first) {
    struct walk_step *top = walk->top;
    while (top > walk->stack) {
        struct walk_step step = *--top;
        if (step.fraction > limit)
            continue;
        while (!(step.child & LEAF_BIT)) {
            const struct tree_node *node = &walk->nodes[step.child];
            for (int slot = 0; nearest_first && slot < 4; slot++)
                walk_prefetch(walk, node->children[slot]);
            float4 entry;
            unsigned met = walk_test(walk, node, limit, &entry);
            if (!met) {
                step.child = LEAF_EMPTY;
                break;
            }
            int slot = __builtin_ctz(met);
            step = (struct walk_step){node->children[slot], entry[slot]};
            struct walk_step *siblings = top;
            while (met &= met - 1) {
                slot = __builtin_ctz(met);
                struct walk_step later = {node->children[slot], entry[slot]};
                if (nearest_first && later.fraction < step.fraction) {
                    *top++ = step;
                    step = later;
                    continue;
                }
                struct walk_step *at = top++;
                for (; nearest_first && at > siblings && at[-1].fraction < later.fraction; at--)
                    *at = at[-1];
                *at = later;
            }
        }
        if (leaf_count(step.child)) {
            walk->top = top;
            return step.child;
        }
    }
    walk->top = top;
    return WALK_END;
}

// False if a side is NaN or the box is inside out.
static inline bool box_is_walkable(aabb box) {
    return box.min.x <= box.max.x && box.min.y <= box.max.y && box.min.z <= box.max.z;
}
