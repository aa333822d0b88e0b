#include "common/box_tree.h"

#include "common/simd.h"

#include <assert.h>
#include <float.h>
#include <string.h>

// In floats, because a walk of the tree mostly waits for memory.
struct rough_box {
    float min[3], max[3];
};

// Node 0 is never used, so that 0 can mean none. Siblings differ in height by one at most.
struct box_node {
    struct rough_box box;
    int32_t height; // 0 for a leaf.
    union {
        uint32_t children[2];
        uint32_t value;
    };
    uint32_t parent; // Or the next free node.
};

// A balanced tree of 2^32 leaves is lower than this.
enum { STACK_DEPTH = 64 };

// Never smaller than `box`.
static struct rough_box roughen(aabb box) {
    struct rough_box rough;
    for (int axis = 0; axis < 3; axis++) {
        double min = v3_get(box.min, axis), max = v3_get(box.max, axis);
        rough.min[axis] = (float)(min - fabs(min) * FLT_EPSILON - FLT_MIN);
        rough.max[axis] = (float)(max + fabs(max) * FLT_EPSILON + FLT_MIN);
    }
    return rough;
}

static aabb widen(struct rough_box box) {
    return aabb_make(v3(box.min[0], box.min[1], box.min[2]), v3(box.max[0], box.max[1], box.max[2]));
}

static struct rough_box unite(struct rough_box a, struct rough_box b) {
    for (int axis = 0; axis < 3; axis++) {
        a.min[axis] = a.min[axis] < b.min[axis] ? a.min[axis] : b.min[axis];
        a.max[axis] = a.max[axis] > b.max[axis] ? a.max[axis] : b.max[axis];
    }
    return a;
}

static bool overlap(struct rough_box a, struct rough_box b) {
    bool all = true;
    for (int axis = 0; axis < 3; axis++)
        all &= (a.min[axis] <= b.max[axis]) & (b.min[axis] <= a.max[axis]);
    return all;
}

static bool same_box(struct rough_box a, struct rough_box b) {
    bool all = true;
    for (int axis = 0; axis < 3; axis++)
        all &= (a.min[axis] == b.min[axis]) & (a.max[axis] == b.max[axis]);
    return all;
}

static float area(struct rough_box box) {
    float x = box.max[0] - box.min[0], y = box.max[1] - box.min[1], z = box.max[2] - box.min[2];
    return x * y + y * z + z * x;
}

static vec3 centre(struct rough_box box) {
    return aabb_centre(widen(box));
}

bool box_tree_try_reserve(struct box_tree *tree, size_t total) {
    return array_try_reserve(&tree->nodes, 2 * total + 1);
}

static uint32_t take_node(struct box_tree *tree) {
    uint32_t index = tree->free_list;
    if (index)
        tree->free_list = tree->nodes.items[index].parent;
    else
        index = (uint32_t)tree->nodes.count++;
    assert(tree->nodes.count <= tree->nodes.capacity);
    return index;
}

static void release_node(struct box_tree *tree, uint32_t index) {
    tree->nodes.items[index].parent = tree->free_list;
    tree->free_list = index;
}

// Puts `fresh` where `old` hangs under `parent`.
static void relink(struct box_tree *tree, uint32_t parent, uint32_t old, uint32_t fresh) {
    struct box_node *nodes = tree->nodes.items;
    nodes[fresh].parent = parent;
    if (parent)
        nodes[parent].children[nodes[parent].children[1] == old] = fresh;
    else
        tree->root = fresh;
}

static void refit(struct box_node *nodes, uint32_t index) {
    const struct box_node *a = &nodes[nodes[index].children[0]], *b = &nodes[nodes[index].children[1]];
    nodes[index].box = unite(a->box, b->box);
    nodes[index].height = 1 + (a->height > b->height ? a->height : b->height);
}

// Trades the child on `side` with the grandchild `which` under its sibling.
static void trade(struct box_tree *tree, uint32_t index, int side, int which) {
    struct box_node *nodes = tree->nodes.items;
    uint32_t child = nodes[index].children[side], sibling = nodes[index].children[!side];
    uint32_t grandchild = nodes[sibling].children[which];
    relink(tree, index, child, grandchild);
    relink(tree, sibling, grandchild, child);
    refit(nodes, sibling);
}

// Evens out the heights under a node; or, if they are even, makes a trade that tightens its boxes.
static void rebalance(struct box_tree *tree, uint32_t index) {
    struct box_node *nodes = tree->nodes.items;
    int low = nodes[nodes[index].children[1]].height < nodes[nodes[index].children[0]].height;
    const struct box_node *lower = &nodes[nodes[index].children[low]],
                          *higher = &nodes[nodes[index].children[!low]];
    int lead = higher->height - lower->height, best = -1;
    float least = lead > 1 ? INFINITY : area(higher->box);
    for (int which = 0; which < 2 && lead > 0; which++) {
        const struct box_node *rises = &nodes[higher->children[which]],
                              *stays = &nodes[higher->children[!which]];
        float cost = area(unite(lower->box, stays->box));
        if (rises->height >= stays->height && cost < least) {
            least = cost;
            best = which;
        }
    }
    if (best >= 0)
        trade(tree, index, low, best);
}

// Stops at the first node that stays as it was.
static void mend_upward(struct box_tree *tree, uint32_t index) {
    for (struct box_node *nodes = tree->nodes.items; index; index = nodes[index].parent) {
        struct box_node before = nodes[index];
        rebalance(tree, index);
        refit(nodes, index);
        if (nodes[index].height == before.height && same_box(nodes[index].box, before.box))
            return;
    }
}

// Down to the leaf whose branch grows least, or among equals the nearest.
static uint32_t find_sibling(const struct box_tree *tree, struct rough_box box) {
    const struct box_node *nodes = tree->nodes.items;
    uint32_t index = tree->root;
    while (nodes[index].height > 0) {
        float growth[2];
        double distance[2];
        for (int side = 0; side < 2; side++) {
            const struct box_node *child = &nodes[nodes[index].children[side]];
            growth[side] = area(unite(child->box, box)) - (child->height > 0 ? area(child->box) : 0);
            distance[side] = v3_length2(v3_sub(centre(child->box), centre(box)));
        }
        index =
            nodes[index].children[growth[0] == growth[1] ? distance[1] < distance[0] : growth[1] < growth[0]];
    }
    return index;
}

static void attach(struct box_tree *tree, uint32_t leaf) {
    struct box_node *nodes = tree->nodes.items;
    if (!tree->root) {
        relink(tree, 0, 0, leaf);
        return;
    }
    uint32_t sibling = find_sibling(tree, nodes[leaf].box), joint = take_node(tree);
    nodes[joint] = (struct box_node){.children = {sibling, leaf}};
    relink(tree, nodes[sibling].parent, sibling, joint);
    nodes[sibling].parent = nodes[leaf].parent = joint;
    mend_upward(tree, joint);
}

static void detach(struct box_tree *tree, uint32_t leaf) {
    struct box_node *nodes = tree->nodes.items;
    uint32_t joint = nodes[leaf].parent;
    if (!joint) {
        tree->root = 0;
        return;
    }
    uint32_t above = nodes[joint].parent;
    relink(tree, above, joint, nodes[joint].children[nodes[joint].children[0] == leaf]);
    release_node(tree, joint);
    mend_upward(tree, above);
}

box_leaf box_tree_add(struct box_tree *tree, aabb box, uint32_t value) {
    size_t used = tree->nodes.count ? tree->nodes.count : 1;
    bool two_free = tree->free_list && tree->nodes.items[tree->free_list].parent;
    if (!two_free && !array_try_reserve(&tree->nodes, used + 2))
        return 0;
    tree->nodes.count = used;
    uint32_t leaf = take_node(tree);
    tree->nodes.items[leaf] = (struct box_node){.box = roughen(box), .value = value};
    attach(tree, leaf);
    return leaf;
}

void box_tree_remove(struct box_tree *tree, box_leaf leaf) {
    detach(tree, leaf);
    release_node(tree, leaf);
}

void box_tree_move(struct box_tree *tree, box_leaf leaf, aabb box, double padding) {
    if (aabb_contains(widen(tree->nodes.items[leaf].box), box))
        return;
    detach(tree, leaf);
    tree->nodes.items[leaf].box = roughen(aabb_grow(box, padding));
    attach(tree, leaf);
}

void box_tree_free(struct box_tree *tree) {
    array_free(&tree->nodes);
    *tree = (struct box_tree){0};
}

bool box_tree_visit(const struct box_tree *tree, aabb box, box_visitor *visit, void *context) {
    const struct box_node *nodes = tree->nodes.items;
    struct rough_box rough = roughen(box);
    uint32_t stack[STACK_DEPTH];
    stack[0] = tree->root;
    for (size_t count = tree->root && overlap(nodes[tree->root].box, rough); count > 0;) {
        const struct box_node *node = &nodes[stack[--count]];
        if (node->height == 0) {
            if (!visit(context, node->value))
                return false;
            continue;
        }
        // With no branch on either child, the waits for the two overlap.
        assert(count + 2 <= STACK_DEPTH);
        for (int side = 1; side >= 0; side--) {
            stack[count] = node->children[side];
            count += overlap(nodes[node->children[side]].box, rough);
        }
    }
    return true;
}

bool box_tree_visit_many(const struct box_tree *tree, aabb box, box_visitor *visit, void *context) {
    // So many nodes are tested with no branch between them, so that their waits for memory overlap.
    enum { WAVE = 32 };
    const struct box_node *nodes = tree->nodes.items;
    struct rough_box rough = roughen(box);
    // The deepest are on top, and no level has more than the children of one wave.
    uint32_t stack[2 * WAVE * STACK_DEPTH], values[WAVE];
    struct box_node wave[WAVE];
    stack[0] = tree->root;
    for (size_t count = tree->root != 0; count > 0;) {
        size_t taken = count < WAVE ? count : WAVE, found = 0;
        count -= taken;
        assert(count + 2 * taken <= sizeof stack / sizeof *stack);
        for (size_t i = 0; i < taken; i++)
            wave[i] = nodes[stack[count + i]];
        for (const struct box_node *node = wave; node < wave + taken; node++) {
            bool touches = overlap(node->box, rough), is_leaf = node->height == 0;
            values[found] = node->value;
            found += touches & is_leaf;
            memcpy(stack + count, node->children, sizeof node->children);
            count += 2 * (size_t)(touches & !is_leaf);
        }
        for (size_t i = 0; i < found; i++)
            if (!visit(context, values[i]))
                return false;
    }
    return true;
}

// Finite even for no motion, so that a box that only touches gives 0 and not NaN.
static double reciprocal(double motion) {
    return fabs(motion) > 1e-200 ? 1 / motion : 1e200;
}

static bool meets_on_the_way(aabb target, aabb box, vec3 inverse, double limit) {
    vec3 near = v3_mul(v3_sub(target.min, box.max), inverse),
         far = v3_mul(v3_sub(target.max, box.min), inverse);
    vec3 enter = v3_min(near, far), leave = v3_max(near, far);
    return max_of(max_of(enter.x, enter.y), max_of(enter.z, 0)) <=
           min_of(min_of(leave.x, leave.y), min_of(leave.z, limit));
}

bool box_tree_visit_swept(const struct box_tree *tree, aabb box, vec3 by, const double *limit,
                          box_visitor *visit, void *context) {
    const struct box_node *nodes = tree->nodes.items;
    vec3 inverse = {reciprocal(by.x), reciprocal(by.y), reciprocal(by.z)};
    box = aabb_grow(box, 1e-9);
    uint32_t stack[STACK_DEPTH];
    stack[0] = tree->root;
    for (size_t count = tree->root != 0; count > 0;) {
        const struct box_node *node = &nodes[stack[--count]];
        if (!meets_on_the_way(widen(node->box), box, inverse, *limit))
            continue;
        if (node->height == 0) {
            if (!visit(context, node->value))
                return false;
            continue;
        }
        int first = v3_dot(v3_sub(centre(nodes[node->children[1]].box), centre(nodes[node->children[0]].box)),
                           by) < 0;
        assert(count + 2 <= STACK_DEPTH);
        stack[count++] = node->children[!first];
        stack[count++] = node->children[first];
    }
    return true;
}

// A ray in floats. Boxes count as larger by `low` and `high` than the rounding of any of this can amount to.
struct rough_ray {
    float4 low, high, inverse;
};

// Where the ray enters the box, or infinity if it does not before `limit`.
ALWAYS_INLINE float entry_into(const struct rough_ray *ray, const struct rough_box *box, float limit) {
    const int4 xyz = {-1, -1, -1, 0};
    // The fourth number that each load takes belongs to the node too.
    float4 near = ((float4)((int4)f4_load(box->min) & xyz) - ray->high) * ray->inverse;
    float4 far =
        ((float4)((int4)f4_load((const char *)box + sizeof box->min) & xyz) - ray->low) * ray->inverse;
    float4 enter = f4_min(near, far), leave = f4_select(xyz, f4_max(near, far), f4_splat(limit));
    enter = f4_max(enter, __builtin_shufflevector(enter, enter, 2, 3, 0, 1));
    leave = f4_min(leave, __builtin_shufflevector(leave, leave, 2, 3, 0, 1));
    enter = f4_max(enter, __builtin_shufflevector(enter, enter, 1, 0, 3, 2));
    leave = f4_min(leave, __builtin_shufflevector(leave, leave, 1, 0, 3, 2));
    return enter[0] <= leave[0] ? enter[0] : INFINITY;
}

bool box_tree_visit_ray(const struct box_tree *tree, vec3 from, vec3 by, const double *limit,
                        box_visitor *visit, void *context) {
    double size = v3_length(from) + v3_length(by);
    if (!(size < 1e9))
        return box_tree_visit_swept(tree, aabb_make(from, from), by, limit, visit, context);
    float4 start = {(float)from.x, (float)from.y, (float)from.z, 0};
    float margin = (float)size * 0x1p-20f + 1e-6f;
    float4 inverse = 1 / (float4){(float)by.x, (float)by.y, (float)by.z, INFINITY};
    const struct rough_ray ray = {start - margin, start + margin,
                                  f4_max(f4_min(inverse, f4_splat(1e20f)), f4_splat(-1e20f))};
    const struct box_node *nodes = tree->nodes.items;
    struct {
        uint32_t node;
        float entry;
    } stack[STACK_DEPTH];
    stack[0].node = tree->root;
    stack[0].entry = tree->root ? entry_into(&ray, &nodes[tree->root].box, (float)*limit) : INFINITY;
    for (size_t count = 1; count > 0;) {
        if (stack[--count].entry > (float)*limit)
            continue;
        const struct box_node *node = &nodes[stack[count].node];
        if (node->height == 0) {
            if (!visit(context, node->value))
                return false;
            continue;
        }
        float entries[] = {entry_into(&ray, &nodes[node->children[0]].box, (float)*limit),
                           entry_into(&ray, &nodes[node->children[1]].box, (float)*limit)};
        int first = entries[1] < entries[0];
        assert(count + 2 <= STACK_DEPTH);
        for (int turn = 1; turn >= 0; turn--) {
            stack[count].node = node->children[first ^ turn];
            stack[count].entry = entries[first ^ turn];
            count += entries[first ^ turn] < INFINITY;
        }
    }
    return true;
}
