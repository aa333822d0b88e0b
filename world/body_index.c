#include "world/body_index.h"

#include "common/prefetch.h"

#include <string.h>

// Once a body has moved, its box is this much larger, so that most steps leave the tree alone.
#define MOVING_PADDING 0.4

// Statics are packed anew once this many, and this part of them, have come or gone. That keeps the cost of
// packing in step with the changes.
enum { REPACK_CHANGES = 32, REPACK_PART = 4 };

static const uint32_t GROUP_FLAGS[GROUP_COUNT] = {
    [GROUP_STATICS] = COLLIDE_STATIC,
    [GROUP_OBJECTS] = COLLIDE_OBJECTS,
    [GROUP_ENTITIES] = COLLIDE_PLAYERS | COLLIDE_VEHICLES | COLLIDE_ACTORS,
    [GROUP_ZONES] = COLLIDE_STATIC,
};

static enum body_group group_of(enum body_kind kind) {
    const struct kind_traits *traits = kind_traits(kind);
    if (!traits->solid)
        return GROUP_ZONES;
    return traits->entity ? GROUP_ENTITIES : traits->sleeps ? GROUP_OBJECTS : GROUP_STATICS;
}

// Every list has room for every slot, so that marking a body allocates nothing.
static bool make_room(struct body_index *index, uint32_t slot) {
    size_t count = index->by_slot.count, total = (size_t)slot + 1;
    if (slot < count)
        return true;
    for (int group = 0; group < GROUP_COUNT; group++)
        if (!array_try_reserve(&index->groups[group].stale, total))
            return false;
    if (!array_try_reserve(&index->by_slot, total))
        return false;
    index->by_slot.count = total;
    memset(index->by_slot.items + count, 0, (total - count) * sizeof *index->by_slot.items);
    return true;
}

static aabb box_of(const struct body_index *index, const struct indexed_body *entry) {
    struct shape shape = indexed_shape(entry);
    return aabb_grow(aabb_transform(shape_local_bounds(&shape), body_place(entry->body)), index->margin);
}

static void place_in_tree(struct body_index *index, uint32_t slot) {
    struct indexed_body *entry = &index->by_slot.items[slot];
    struct box_tree *tree = &index->groups[entry->group].tree;
    aabb box = box_of(index, entry);
    if (entry->packed && !entry->body->awake && aabb_contains(index->packed_boxes.items[slot], box))
        return;
    index->changes_since_packing += entry->packed;
    entry->packed = false;
    if (entry->leaf)
        box_tree_move(tree, entry->leaf, box, MOVING_PADDING);
    else if (!(entry->leaf = box_tree_add(tree, box, slot)))
        index->incomplete = true;
}

void body_index_put(struct body_index *index, uint32_t slot, const struct body *body,
                    const struct shape *shape) {
    if (!make_room(index, slot)) {
        index->incomplete = true;
        return;
    }
    struct indexed_body *entry = &index->by_slot.items[slot];
    entry->body = body;
    entry->hull = shape->hull;
    entry->mesh = shape->mesh;
    entry->compound = shape->compound;
    entry->group = group_of(body->kind);
    index->changes_since_packing += entry->group == GROUP_STATICS;
    // An index that packs would only take most of these out of the tree again.
    if (index->packs_statics)
        body_index_moved(index, slot);
    else
        place_in_tree(index, slot);
}

void body_index_moved(struct body_index *index, uint32_t slot) {
    struct indexed_body *entry = slot < index->by_slot.count ? &index->by_slot.items[slot] : NULL;
    if (!entry || entry->marks & 1u << entry->group)
        return;
    entry->marks |= 1u << entry->group;
    index->groups[entry->group].stale.items[index->groups[entry->group].stale.count++] = slot;
}

void body_index_remove(struct body_index *index, uint32_t slot) {
    if (slot >= index->by_slot.count)
        return;
    struct indexed_body *entry = &index->by_slot.items[slot];
    if (entry->leaf)
        box_tree_remove(&index->groups[entry->group].tree, entry->leaf);
    index->changes_since_packing += entry->packed;
    *entry = (struct indexed_body){.marks = entry->marks};
}

void body_index_free(struct body_index *index) {
    array_free(&index->by_slot);
    array_free(&index->packed_boxes);
    packed_tree_free(&index->packed);
    for (int group = 0; group < GROUP_COUNT; group++) {
        box_tree_free(&index->groups[group].tree);
        array_free(&index->groups[group].stale);
    }
    *index = (struct body_index){index->margin, index->packs_statics, index->handles};
}

// Statics that travel stay in their group's tree.
static void pack_statics(struct body_index *index) {
    if (!array_try_reserve(&index->packed_boxes, index->by_slot.count))
        return;
    packed_tree_free(&index->packed);
    index->packed_count = index->changes_since_packing = 0;
    for (uint32_t slot = 0; slot < index->by_slot.count; slot++) {
        struct indexed_body *entry = &index->by_slot.items[slot];
        entry->packed = entry->body && entry->group == GROUP_STATICS && !entry->body->awake;
        if (!entry->packed)
            continue;
        if (entry->leaf)
            box_tree_remove(&index->groups[GROUP_STATICS].tree, entry->leaf);
        entry->leaf = 0;
        index->packed_boxes.items[slot] = box_of(index, entry);
        index->packed_count++;
        index->incomplete |= !packed_tree_add(&index->packed, index->packed_boxes.items[slot], slot);
    }
    index->incomplete |= !packed_tree_build(&index->packed);
}

static void refit(struct body_index *index, enum body_group group) {
    if (group == GROUP_STATICS && index->packs_statics &&
        index->changes_since_packing > REPACK_CHANGES + index->packed_count / REPACK_PART)
        pack_statics(index);
    ARRAY_EACH (slot, &index->groups[group].stale) {
        struct indexed_body *entry = &index->by_slot.items[*slot];
        entry->marks &= ~(1u << group);
        if (entry->body && entry->group == group)
            place_in_tree(index, *slot);
    }
    index->groups[group].stale.count = 0;
}

struct visit {
    const struct body_index *index;
    const struct body_search *search;
};

static bool is_named(const struct party *party, const struct body *body) {
    return party->type == kind_traits(body->kind)->hit_type && party->id == body->id &&
           handle_identity(party->handle) == handle_identity(body->handle);
}

static bool is_carrier(struct party party, const struct carrier *carrier) {
    return carrier->shard == handle_identity(party.handle) && carrier->id == party.id &&
           party.type == kind_traits(carrier->kind)->hit_type;
}

static bool is_carried_by(const struct body_index *index, const struct party *party,
                          const struct body *body) {
    if (!body_is_carried(body))
        return false;
    if (is_carrier(*party, &body->carrier))
        return true;
    uint32_t slot = handle_table_slot(index->handles, party->handle);
    const struct body *other = slot < index->by_slot.count ? index->by_slot.items[slot].body : NULL;
    return other && is_carrier(body_party(other), &body->carrier);
}

bool filter_sees(const struct body_index *index, const struct query_filter *filter, const struct body *body) {
    const struct party *ignored = &filter->ignored;
    return layers_meet(body->world, filter->world) && layers_meet(body->interior, filter->interior) &&
           filter->flags & 1u << kind_traits(body->kind)->hit_type && body->handle != filter->skip &&
           body->handle != filter->skip_too &&
           !(filter->ignores && (body->handle == ignored->handle || is_named(ignored, body) ||
                                 is_carried_by(index, ignored, body)));
}

static bool visit_if_seen(void *context, uint32_t slot) {
    const struct visit *visit = context;
    const struct body_search *search = visit->search;
    const struct indexed_body *entry = &visit->index->by_slot.items[slot];
    return work_spend(search->work, 1) &&
           (!filter_sees(visit->index, search->filter, entry->body) || search->visit(search->context, entry));
}

static bool visit_if_packed(void *context, uint32_t slot) {
    const struct visit *visit = context;
    const struct indexed_body *entry = &visit->index->by_slot.items[slot];
    if (!entry->packed)
        return true;
    // Among many statics neither is in the cache, and asked for together the waits overlap.
    prefetch_bytes(entry->body, offsetof(struct body, model));
    if (entry->mesh)
        __builtin_prefetch(&entry->mesh->tree);
    return visit_if_seen(context, slot);
}

static bool visit_tree(const struct box_tree *tree, struct visit *visit) {
    const struct body_search *search = visit->search;
    if (v3_equal(search->box.min, search->box.max))
        return box_tree_visit_ray(tree, search->box.min, search->by, search->limit, visit_if_seen, visit);
    return box_tree_visit_swept(tree, search->box, search->by, search->limit, visit_if_seen, visit);
}

void body_index_visit(struct body_index *index, const struct body_search *search) {
    struct visit visit = {index, search};
    for (enum body_group group = 0; group < GROUP_COUNT; group++) {
        const struct box_tree *tree = &index->groups[group].tree;
        if (!(search->filter->flags & GROUP_FLAGS[group]) || (group == GROUP_ZONES && !search->zones))
            continue;
        struct work *work = search->work;
        if (work && work->refit_limit && index->groups[group].stale.count > work->refit_limit) {
            work->spent = work->limit + 1;
            return;
        }
        if (index->groups[group].stale.count)
            refit(index, group);
        if (group == GROUP_STATICS && !packed_tree_visit_swept(&index->packed, search->box, search->by,
                                                               search->limit, visit_if_packed, &visit))
            return;
        if (tree->root && !visit_tree(tree, &visit))
            return;
    }
}
