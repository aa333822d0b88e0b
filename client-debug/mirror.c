#include "client-debug/mirror.h"

#include "common/text.h"

struct mirror *mirror_create(const struct map *map) {
    struct mirror *mirror = allocate(1, sizeof *mirror);
    mirror->map = map;
    mirror->version = 1;
    mirror->removals = map_removals_create(map);
    if (!mirror->removals)
        out_of_memory();
    return mirror;
}

void mirror_destroy(struct mirror *mirror) {
    if (!mirror)
        return;
    ARRAY_EACH (slot, &mirror->slots) {
        array_free(&slot->extras);
        array_free(&slot->ghosts);
    }
    array_free(&mirror->slots);
    array_free(&mirror->free_slots);
    array_free(&mirror->shards);
    table_free(&mirror->by_handle);
    map_removals_destroy(mirror->removals);
    free(mirror);
}

struct mirror_slot *mirror_find(const struct mirror *mirror, uint64_t handle) {
    uint32_t index = table_get(&mirror->by_handle, handle);
    return index == TABLE_ABSENT ? NULL : &mirror->slots.items[index];
}

static const char *find_shard_name(const void *context, uint32_t identity) {
    const struct mirror *mirror = context;
    for (size_t i = 0; i < mirror->shards.count; i++)
        if (mirror->shards.items[i].identity == identity)
            return mirror->shards.items[i].name.text;
    return NULL;
}

struct shard_names mirror_shard_names(const struct mirror *mirror) {
    return (struct shard_names){find_shard_name, mirror};
}

// A body's kind and shape never change.
static bool look_alike(const struct body *a, const struct body *b) {
    return a->world == b->world && a->interior == b->interior && a->medium == b->medium && a->id == b->id &&
           a->model == b->model;
}

static struct mirror_slot *put_body(struct mirror *mirror, const struct body *body) {
    struct mirror_slot *slot = mirror_find(mirror, body->handle);
    if (!slot) {
        if (mirror->free_slots.count == 0) {
            array_push(&mirror->free_slots, (uint32_t)mirror->slots.count);
            array_push(&mirror->slots, (struct mirror_slot){0});
        }
        uint32_t index = mirror->free_slots.items[--mirror->free_slots.count];
        table_set(&mirror->by_handle, body->handle, index);
        slot = &mirror->slots.items[index];
    }
    if (!slot->used || !look_alike(&slot->body, body))
        slot->described = mirror->version;
    slot->used = true;
    slot->moved = mirror->version;
    slot->body = *body;
    return slot;
}

static void put_extras(struct mirror_slot *slot, const struct extra *extras, size_t count) {
    slot->extras.count = 0;
    for (size_t i = 0; i < count; i++)
        array_push(&slot->extras, extras[i]);
}

static void drop_body(struct mirror *mirror, uint64_t handle) {
    struct mirror_slot *slot = mirror_find(mirror, handle);
    if (!slot)
        return;
    table_remove(&mirror->by_handle, handle);
    array_push(&mirror->free_slots, (uint32_t)(slot - mirror->slots.items));
    slot->used = false;
    slot->described = mirror->version;
    slot->extras.count = slot->ghosts.count = 0;
}

void mirror_take_shards(struct mirror *mirror, const struct shard_name *shards, size_t count) {
    mirror->shards.count = 0;
    for (size_t i = 0; i < count; i++) {
        struct mirror_shard shard = {shards[i].identity};
        text_copy(shard.name.text, sizeof shard.name.text, shards[i].name);
        array_push(&mirror->shards, shard);
    }
}

void mirror_take_results(struct mirror *mirror, uint64_t step, const struct recorded_results *results) {
    mirror->version++;
    ARRAY_EACH (motion, &results->motions) {
        struct mirror_slot *slot = mirror_find(mirror, motion->handle);
        if (slot) {
            body_take_motion(&slot->body, motion);
            slot->moved = mirror->version;
        }
    }
    ARRAY_EACH (event, &results->events)
        mirror->events[mirror->event_count++ % MIRROR_EVENTS_KEPT] =
            (struct mirror_event){mirror->version, step, *event};
}

// Each removal of a frame replaces all claims on its placement.
static void take_removals(struct mirror *mirror, const struct frame *frame) {
    struct map_removals *kept = map_removals_create(mirror->map);
    struct table changed = {0};
    if (!kept)
        out_of_memory();
    ARRAY_EACH (removal, &frame->removals) {
        table_set(&changed, removal->placement, 0);
        ARRAY_EACH (claim, &removal->claims)
            map_removals_add(kept, (struct map_removal){removal->placement, claim->world, claim->owner});
    }
    for (size_t i = 0; i < map_removals_count(mirror->removals); i++) {
        struct map_removal entry = map_removals_at(mirror->removals, i);
        if (table_get(&changed, entry.placement) == TABLE_ABSENT)
            map_removals_add(kept, entry);
    }
    table_free(&changed);
    map_removals_destroy(mirror->removals);
    mirror->removals = kept;
    mirror->map_version++;
}

void mirror_take_frame(struct mirror *mirror, const struct frame *frame) {
    mirror->version++;
    mirror->step = frame->step;
    if (frame->shards.count)
        mirror_take_shards(mirror, frame->shards.items, frame->shards.count);
    ARRAY_EACH (handle, &frame->destroyed)
        drop_body(mirror, *handle);
    ARRAY_EACH (state, &frame->bodies)
        put_extras(put_body(mirror, &state->body), state->extras.items, state->extras.count);
    if (frame->removals.count)
        take_removals(mirror, frame);
    mirror_take_results(mirror, frame->step,
                        &(struct recorded_results){{frame->motions.items, frame->motions.count},
                                                   {frame->events.items, frame->events.count}});
}

static void put_ghost(struct mirror_slot *slot, struct ghost ghost) {
    for (size_t i = 0; i < slot->ghosts.count; i++)
        if (slot->ghosts.items[i].identity == ghost.identity)
            array_swap_remove(&slot->ghosts, i);
    if (!ghost.report.unseen && slot->ghosts.count < SPACE_SHARDS_LIMIT)
        array_push(&slot->ghosts, ghost);
}

void mirror_take_ghosts(struct mirror *mirror, const struct ghost_news *news, double time) {
    mirror->version++;
    for (size_t i = 0; news->gap && i < mirror->slots.count; i++) {
        mirror->slots.items[i].ghosts.count = 0;
        mirror->slots.items[i].haunted = mirror->version;
    }
    ARRAY_EACH (report, &news->reports) {
        struct mirror_slot *slot = mirror_find(mirror, report->handle);
        if (slot) {
            put_ghost(slot, (struct ghost){news->identity, time, *report});
            slot->haunted = mirror->version;
        }
    }
}

static void change_buildings(struct mirror *mirror, const struct building_change *change) {
    struct map_selection selection = {change->model, change->centre, change->radius, change->world,
                                      change->interior};
    if (change->action == BUILDING_REMOVE)
        map_remove(mirror->removals, selection, change->owner, NULL, NULL);
    else if (change->action == BUILDING_RESTORE)
        map_restore(mirror->removals, selection, NULL, NULL);
    else
        map_removals_drop_owner(mirror->removals, change->owner, NULL, NULL);
    mirror->map_version++;
}

void mirror_apply(struct mirror *mirror, const struct command *command) {
    mirror->version++;
    struct mirror_slot *slot = mirror_find(mirror, command_handle(command));
    if (command->op == COMMAND_CREATE) {
        put_body(mirror, &command->create);
    } else if (command->op == COMMAND_BUILDING) {
        change_buildings(mirror, &command->building);
    } else if (command->op == COMMAND_DESTROY) {
        drop_body(mirror, command->destroy.handle);
    } else if (slot && command->op == COMMAND_SET_EXTRA) {
        extras_apply(&slot->extras, &command->set_extra);
    } else if (slot && command_fits(command, &slot->body)) {
        struct body body = slot->body;
        body_apply(&body, command);
        put_body(mirror, &body);
    }
}

static bool same_removals(const struct map_removals *a, const struct map_removals *b) {
    size_t count = map_removals_count(a), index = 0;
    if (count != map_removals_count(b))
        return false;
    for (; index < count; index++) {
        struct map_removal first = map_removals_at(a, index), second = map_removals_at(b, index);
        if (first.placement != second.placement || first.world != second.world || first.owner != second.owner)
            break;
    }
    return index == count;
}

void mirror_assign(struct mirror *mirror, const struct mirror *source) {
    mirror->version++;
    mirror->step = source->step;
    mirror->event_count = 0;
    ARRAY_EACH (slot, &mirror->slots)
        if (slot->used && !mirror_find(source, slot->body.handle))
            drop_body(mirror, slot->body.handle);
    for (size_t index = 0; index < source->slots.count; index++) {
        const struct mirror_slot *original = &source->slots.items[index];
        if (!original->used)
            continue;
        struct mirror_slot *slot = put_body(mirror, &original->body);
        put_extras(slot, original->extras.items, original->extras.count);
        if (slot->ghosts.count || original->ghosts.count)
            slot->haunted = mirror->version;
        slot->ghosts.count = 0;
        for (size_t i = 0; i < original->ghosts.count; i++)
            array_push(&slot->ghosts, original->ghosts.items[i]);
    }
    mirror->shards.count = 0;
    for (size_t i = 0; i < source->shards.count; i++)
        array_push(&mirror->shards, source->shards.items[i]);
    if (same_removals(mirror->removals, source->removals))
        return;
    map_removals_destroy(mirror->removals);
    mirror->removals = map_removals_copy(source->removals);
    if (!mirror->removals)
        out_of_memory();
    mirror->map_version++;
}
