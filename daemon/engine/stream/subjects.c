#include "daemon/engine/stream/subjects.h"

#include "daemon/engine/stream/audience.h"

// How far a body moves before its place in the tree is renewed, in metres.
#define TREE_PADDING 4.0

static uint64_t world_key(int32_t world) {
    return world < 0 ? UINT32_MAX : (uint32_t)world;
}

static struct box_tree *tree_of(const struct stream *stream, int32_t world) {
    uint32_t index = table_get(&stream->tree_of_world, world_key(world));
    return index == TABLE_ABSENT ? NULL : &stream->trees.items[index];
}

static aabb point_box(const struct subject *subject) {
    return (aabb){subject->pose.position, subject->pose.position};
}

static void enter_tree(struct stream *stream, struct subject *subject) {
    if (!tree_of(stream, subject->world)) {
        uint32_t index = stream->spare_trees.count > 0
                             ? stream->spare_trees.items[--stream->spare_trees.count]
                             : (uint32_t)stream->trees.count;
        array_pad(&stream->trees, index + 1);
        table_set(&stream->tree_of_world, world_key(subject->world), index);
    }
    subject->leaf = box_tree_add(tree_of(stream, subject->world), point_box(subject), subject->slot);
    if (!subject->leaf)
        out_of_memory();
}

static void leave_tree(struct stream *stream, const struct subject *subject) {
    struct box_tree *tree = tree_of(stream, subject->world);
    box_tree_remove(tree, subject->leaf);
    stream->changed = stream->now;
    if (tree->root)
        return;
    box_tree_free(tree);
    *tree = (struct box_tree){0};
    array_push(&stream->spare_trees, (uint32_t)(tree - stream->trees.items));
    table_remove(&stream->tree_of_world, world_key(subject->world));
}

static void mark_fresh(struct stream *stream, struct subject *subject) {
    if (!subject->fresh)
        array_push(&stream->fresh, subject->handle);
    subject->fresh = stream->busy = true;
}

void subject_join(struct stream *stream, const struct audience *audience, const struct body *body) {
    struct subject *subject = subject_find(stream, body->handle);
    if (!subject) {
        subject = allocate(1, sizeof *subject);
        *subject = (struct subject){.world = body->world,
                                    .interior = body->interior,
                                    .pose = body_place(body),
                                    .handle = body->handle,
                                    .sync = {.reach = v3_length(body->shape.size) / 2},
                                    .travels = kind_traits(body->kind)->travels,
                                    .carrier = body->carrier.shard};
        subject->slot = handle_table_add(&stream->subjects, body->handle, subject);
        if (subject->slot == NO_SLOT)
            out_of_memory();
        enter_tree(stream, subject);
    }
    if (!subject_is_in(subject, audience))
        mark_fresh(stream, subject);
    subject->audiences[audience->bit / 64] |= (uint64_t)1 << audience->bit % 64;
}

void subject_leave(struct stream *stream, const struct audience *audience, struct subject *subject) {
    subject->audiences[audience->bit / 64] &= ~((uint64_t)1 << audience->bit % 64);
    for (struct viewer_sight *sight = subject->sights, *next; sight; sight = next) {
        next = sight->next;
        if (viewer_find(audience, sight->viewer->state.player) == sight->viewer)
            sight_hide(stream, sight);
    }
    stream->changed = stream->now;
    uint64_t others = 0;
    for (size_t i = 0; i < COUNT_OF(subject->audiences); i++)
        others |= subject->audiences[i];
    if (!others)
        subject_remove(stream, subject);
}

void subject_remove(struct stream *stream, struct subject *subject) {
    while (subject->sights) {
        subject->sights->viewer->credit -= !(subject->sights->wants & WANT_SHOW);
        sight_remove(stream, subject->sights);
    }
    leave_tree(stream, subject);
    handle_table_remove(&stream->subjects, subject->handle);
    free(subject);
}

static void subject_move(struct stream *stream, struct subject *subject, transform pose) {
    subject->pose = pose;
    box_tree_move(tree_of(stream, subject->world), subject->leaf, point_box(subject), TREE_PADDING);
    stream->changed = stream->now;
}

void subjects_take_motions(struct stream *stream, const struct motion *motions, size_t count) {
    uint32_t slots[HANDLE_RUN];
    handle_table_find_run(&stream->subjects, &motions->handle, sizeof *motions, count,
                          offsetof(struct subject, sync), slots);
    for (size_t i = 0; i < count; i++)
        if (slots[i] != NO_SLOT)
            subject_move(stream, handle_table_at(&stream->subjects, slots[i]),
                         transform_make(motions[i].position, motions[i].rotation));
}

void subject_teleport(struct stream *stream, struct subject *subject, transform pose) {
    // A shorter jump changes little in who sees it, and waits for the viewers' turns.
    if (v3_distance(subject->pose.position, pose.position) > TREE_PADDING)
        mark_fresh(stream, subject);
    stream->busy = true;
    subject_move(stream, subject, pose);
    subject_halt_move(stream, subject);
    for (struct viewer_sight *sight = subject->sights; sight; sight = sight->next)
        sight_want(sight, WANT_PLACE, 0, stream->now);
}

void subject_set_layer(struct stream *stream, struct subject *subject, int32_t world, int32_t interior) {
    leave_tree(stream, subject);
    subject->world = world;
    subject->interior = interior;
    enter_tree(stream, subject);
    mark_fresh(stream, subject);
}

bool subjects_visit(const struct stream *stream, int32_t world, aabb box, box_visitor *visit, void *context) {
    if (world < 0) {
        ARRAY_EACH (tree, &stream->trees)
            if (!box_tree_visit_many(tree, box, visit, context))
                return false;
        return true;
    }
    const struct box_tree *own = tree_of(stream, world), *everywhere = tree_of(stream, -1);
    return (!own || box_tree_visit_many(own, box, visit, context)) &&
           (!everywhere || box_tree_visit_many(everywhere, box, visit, context));
}
