#include "client-component/local/obstacles.h"

#include "client-component/local/custom_models.h"
#include "client-component/local/local_map.h"
#include "client-component/local/packed_tree.h"
#include "client-component/mirror/shelf.h"
#include "client-component/settings.h"
#include "world/primitive.h"

#include <string.h>

#define MOVING_PADDING 0.4

// Statics are packed anew once this many, and this part of them, have come or gone. That keeps the cost of
// packing in step with the changes.
enum { REPACK_CHANGES = 32, REPACK_PART = 4 };

enum group { GROUP_STATICS, GROUP_OBJECTS, GROUP_ENTITIES, GROUP_COUNT };

static const uint32_t GROUP_FLAGS[GROUP_COUNT] = {
    [GROUP_STATICS] = COLLIDE_STATIC,
    [GROUP_OBJECTS] = COLLIDE_OBJECTS,
    [GROUP_ENTITIES] = COLLIDE_PLAYERS | COLLIDE_VEHICLES | COLLIDE_ACTORS,
};

struct obstacle {
    const struct map_model *model;
    box_leaf leaf; // In its group's tree, if it is not packed.
    bool alive;
    bool packed;   // The packed tree's entry for this slot is this body, where it is now.
    uint8_t marks; // Bit n: the slot is in group n's `stale`. A mark may outlive its body.
    aabb packed_box;
};

static struct {
    ARRAY(struct obstacle) by_slot;
    struct {
        struct box_tree tree; // Of slots.
        ARRAY(uint32_t) stale;
    } groups[GROUP_COUNT];
    struct packed_tree packed; // Of statics.
    size_t packed_count, changes_since_packing;
    bool incomplete;
} all;

static enum group group_of(enum body_kind kind) {
    return kind == BODY_STATIC ? GROUP_STATICS : kind_is_entity(kind) ? GROUP_ENTITIES : GROUP_OBJECTS;
}

static const struct map_model *model_behind(const struct mirror_body *body) {
    const struct shape_spec *shape = &body->body.shape;
    // Another shard may have given the space other collision under a custom id.
    if (shape->kind < SHAPE_HULL || (shape->model < 0 && settings()->space[0]))
        return NULL;
    const struct map_model *custom = custom_model_collision(shape->model);
    return custom || !local_map() ? custom : map_find_model(local_map(), shape->model);
}

// Every list has room for every slot, so that a setter allocates nothing.
static bool make_room(uint32_t slot) {
    size_t count = all.by_slot.count;
    if (slot < count)
        return true;
    for (int group = 0; group < GROUP_COUNT; group++)
        if (!array_try_reserve(&all.groups[group].stale, (size_t)slot + 1))
            return false;
    if (!array_try_reserve(&all.by_slot, (size_t)slot + 1))
        return false;
    all.by_slot.count = (size_t)slot + 1;
    memset(all.by_slot.items + count, 0, (all.by_slot.count - count) * sizeof *all.by_slot.items);
    return true;
}

void obstacles_changed(const struct mirror_body *body) {
    if (body->body.kind == BODY_ZONE)
        return;
    if (!make_room(body->slot)) {
        all.incomplete = true;
        return;
    }
    struct obstacle *obstacle = &all.by_slot.items[body->slot];
    enum group group = group_of(body->body.kind);
    if (!obstacle->alive) {
        obstacle->alive = true;
        obstacle->model = model_behind(body);
        all.changes_since_packing += group == GROUP_STATICS;
    }
    if (!(obstacle->marks & 1u << group)) {
        obstacle->marks |= 1u << group;
        all.groups[group].stale.items[all.groups[group].stale.count++] = body->slot;
    }
}

void obstacles_gone(const struct mirror_body *body) {
    if (body->slot >= all.by_slot.count)
        return;
    struct obstacle *obstacle = &all.by_slot.items[body->slot];
    if (obstacle->leaf)
        box_tree_remove(&all.groups[group_of(body->body.kind)].tree, obstacle->leaf);
    all.changes_since_packing += obstacle->packed;
    *obstacle = (struct obstacle){.marks = obstacle->marks};
}

void obstacles_map_changed(void) {
    for (uint32_t slot = 0; slot < all.by_slot.count; slot++) {
        const struct mirror_body *body = all.by_slot.items[slot].alive ? mirror_by_slot(slot) : NULL;
        if (body) {
            all.by_slot.items[slot].alive = false;
            obstacles_changed(body);
        }
    }
}

void obstacles_stop(void) {
    array_free(&all.by_slot);
    packed_tree_free(&all.packed);
    for (int group = 0; group < GROUP_COUNT; group++) {
        box_tree_free(&all.groups[group].tree);
        array_free(&all.groups[group].stale);
    }
}

aabb obstacle_bounds(const struct shape_spec *shape, const struct map_model *model) {
    if (model)
        return model->bounds;
    // A hull's offset is its centre of mass, which may lie anywhere in its box.
    return aabb_around(shape->offset, v3_scale(shape->size, shape->kind == SHAPE_HULL ? 1 : 0.5));
}

static aabb box_of(const struct body *body, const struct obstacle *obstacle) {
    return aabb_grow(aabb_transform(obstacle_bounds(&body->shape, obstacle->model), body_place(body)),
                     MIRROR_ROUNDING);
}

// Statics that travel stay in their group's tree.
static void pack_statics(void) {
    packed_tree_free(&all.packed);
    all.packed_count = all.changes_since_packing = 0;
    for (uint32_t slot = 0; slot < all.by_slot.count; slot++) {
        struct obstacle *obstacle = &all.by_slot.items[slot];
        const struct mirror_body *body = obstacle->alive ? mirror_by_slot(slot) : NULL;
        obstacle->packed = body && body->body.kind == BODY_STATIC && !body->body.awake;
        if (!obstacle->packed)
            continue;
        if (obstacle->leaf)
            box_tree_remove(&all.groups[GROUP_STATICS].tree, obstacle->leaf);
        obstacle->leaf = 0;
        obstacle->packed_box = box_of(&body->body, obstacle);
        all.packed_count++;
        all.incomplete |= !packed_tree_add(&all.packed, obstacle->packed_box, slot);
    }
    all.incomplete |= !packed_tree_build(&all.packed);
}

static void place_in_tree(struct box_tree *tree, uint32_t slot, const struct body *body) {
    struct obstacle *obstacle = &all.by_slot.items[slot];
    aabb box = box_of(body, obstacle);
    if (obstacle->packed && !body->awake && aabb_contains(obstacle->packed_box, box))
        return;
    all.changes_since_packing += obstacle->packed;
    obstacle->packed = false;
    if (obstacle->leaf)
        box_tree_move(tree, obstacle->leaf, box, MOVING_PADDING);
    else if (!(obstacle->leaf = box_tree_add(tree, box, slot)))
        all.incomplete = true;
}

static void catch_up(enum group group) {
    if (group == GROUP_STATICS && all.changes_since_packing > REPACK_CHANGES + all.packed_count / REPACK_PART)
        pack_statics();
    ARRAY_EACH (slot, &all.groups[group].stale) {
        struct obstacle *obstacle = &all.by_slot.items[*slot];
        obstacle->marks &= ~(1u << group);
        const struct mirror_body *body = obstacle->alive ? mirror_by_slot(*slot) : NULL;
        if (body && group_of(body->body.kind) == group)
            place_in_tree(&all.groups[group].tree, *slot, &body->body);
    }
    all.groups[group].stale.count = 0;
}

struct search {
    const struct query_filter *filter;
    obstacle_visitor *visit;
    void *context;
};

static bool visit_if_seen(void *context, uint32_t slot) {
    const struct search *search = context;
    struct mirror_body *body = mirror_by_slot(slot);
    return !filter_sees(search->filter, &body->body) ||
           search->visit(search->context, body, all.by_slot.items[slot].model);
}

static bool visit_if_packed(void *context, uint32_t slot) {
    return !all.by_slot.items[slot].packed || visit_if_seen(context, slot);
}

bool obstacles_visit(const struct query_filter *filter, aabb box, vec3 by, const double *limit,
                     obstacle_visitor *visit, void *context) {
    struct search search = {filter, visit, context};
    for (enum group group = 0; group < GROUP_COUNT; group++) {
        if (!(filter->flags & GROUP_FLAGS[group]))
            continue;
        if (group == GROUP_OBJECTS)
            shelf_visit_moved(obstacles_changed);
        if (all.groups[group].stale.count)
            catch_up(group);
        if (group == GROUP_STATICS &&
            !packed_tree_visit_swept(&all.packed, box, by, limit, visit_if_packed, &search))
            break;
        if (all.groups[group].tree.root &&
            !box_tree_visit_swept(&all.groups[group].tree, box, by, limit, visit_if_seen, &search))
            break;
    }
    return !all.incomplete;
}
