#include "client-debug/mirror.h"

#include "common/text.h"

#include <string.h>

struct mirror *mirror_create(const struct map *map) {
    struct mirror *mirror = allocate(1, sizeof *mirror);
    mirror->map = map;
    mirror->version = 1;
    if (!record_store_open(&mirror->records, map))
        out_of_memory();
    return mirror;
}

void mirror_destroy(struct mirror *mirror) {
    if (!mirror)
        return;
    ARRAY_EACH (slot, &mirror->slots) {
        array_free(&slot->extras);
        array_free(&slot->shown_poses);
    }
    array_free(&mirror->slots);
    array_free(&mirror->shards);
    handle_table_free(&mirror->handles);
    record_store_close(&mirror->records);
    free(mirror);
}

struct mirror_slot *mirror_find(const struct mirror *mirror, uint64_t handle) {
    uint32_t index = handle_table_slot(&mirror->handles, handle);
    return index == NO_SLOT ? NULL : &mirror->slots.items[index];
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
        uint32_t index = handle_table_add(&mirror->handles, body->handle, mirror);
        if (index == NO_SLOT)
            out_of_memory();
        if (index == mirror->slots.count)
            array_push(&mirror->slots, (struct mirror_slot){0});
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
    handle_table_remove(&mirror->handles, handle);
    slot->used = false;
    slot->described = mirror->version;
    slot->extras.count = slot->shown_poses.count = 0;
}

void mirror_take_shards(struct mirror *mirror, const struct shard_name *shards, size_t count) {
    mirror->shards.count = 0;
    for (size_t i = 0; i < count; i++) {
        struct mirror_shard shard = {shards[i].identity};
        text_copy(shard.name.text, sizeof shard.name.text, shards[i].name);
        array_push(&mirror->shards, shard);
    }
}

uint64_t mirror_first_event(const struct mirror *mirror) {
    return mirror->event_count > MIRROR_EVENTS_KEPT ? mirror->event_count - MIRROR_EVENTS_KEPT : 0;
}

static void note_body(const struct mirror *mirror, uint64_t handle, struct event_body *note) {
    const struct mirror_slot *slot = mirror_find(mirror, handle);
    if (slot)
        *note =
            (struct event_body){true, slot->body.kind, slot->body.id, slot->body.world, slot->body.interior};
}

// Of the latest `count` events.
static void note_bodies(struct mirror *mirror, size_t count) {
    for (size_t age = 1; age <= count && age <= MIRROR_EVENTS_KEPT; age++) {
        struct mirror_event *kept = &mirror->events[(mirror->event_count - age) % MIRROR_EVENTS_KEPT];
        note_body(mirror, kept->event.subject, &kept->subject);
        note_body(mirror, kept->event.other.handle, &kept->other);
    }
}

static void take_events(struct mirror *mirror, uint64_t step, const struct event *events, size_t count) {
    for (size_t i = 0; i < count; i++)
        mirror->events[mirror->event_count++ % MIRROR_EVENTS_KEPT] = (struct mirror_event){step, events[i]};
    note_bodies(mirror, count);
}

static void take_motions(struct mirror *mirror, const struct motion *motions, size_t count) {
    for (size_t i = 0; i < count; i++) {
        struct mirror_slot *slot = mirror_find(mirror, motions[i].handle);
        if (slot) {
            body_take_motion(&slot->body, &motions[i]);
            slot->moved = mirror->version;
        }
    }
}

void mirror_take_results(struct mirror *mirror, uint64_t step, const struct recorded_results *results) {
    mirror->version++;
    take_motions(mirror, results->motions.items, results->motions.count);
    take_events(mirror, step, results->events.items, results->events.count);
    ARRAY_EACH (event, &results->events) {
        struct kept_joint *kept =
            event->kind == EVENT_BROKEN ? joint_set_find(&mirror->records.joints, event->subject) : NULL;
        if (kept) {
            kept->joint.broken = true;
            mirror->joints_version = mirror->version;
        }
    }
}

void mirror_take_frame(struct mirror *mirror, const struct frame *frame) {
    mirror->version++;
    mirror->step = frame->step;
    if (frame->shards.count)
        mirror_take_shards(mirror, frame->shards.items, frame->shards.count);
    // An event may name a body that this frame destroys, or one that it brings.
    take_events(mirror, frame->step, frame->events.items, frame->events.count);
    ARRAY_EACH (handle, &frame->destroyed)
        drop_body(mirror, *handle);
    ARRAY_EACH (state, &frame->bodies)
        put_extras(put_body(mirror, &state->body), state->extras.items, state->extras.count);
    record_store_take_frame(&mirror->records, frame);
    mirror->map_version += frame_changes_map(frame);
    if (frame->joints.count)
        mirror->joints_version = mirror->version;
    take_motions(mirror, frame->motions.items, frame->motions.count);
    note_bodies(mirror, frame->events.count);
}

static void put_shown_pose(struct mirror_slot *slot, struct shown_pose pose) {
    for (size_t i = 0; i < slot->shown_poses.count; i++)
        if (slot->shown_poses.items[i].identity == pose.identity)
            array_swap_remove(&slot->shown_poses, i);
    if (!pose.report.unseen && slot->shown_poses.count < SPACE_SHARDS_LIMIT)
        array_push(&slot->shown_poses, pose);
}

void mirror_take_shown_poses(struct mirror *mirror, const struct ghost_news *news, double time) {
    mirror->version++;
    for (size_t i = 0; news->gap && i < mirror->slots.count; i++) {
        mirror->slots.items[i].shown_poses.count = 0;
        mirror->slots.items[i].shown = mirror->version;
    }
    ARRAY_EACH (report, &news->reports) {
        struct mirror_slot *slot = mirror_find(mirror, report->handle);
        if (slot) {
            put_shown_pose(slot, (struct shown_pose){news->identity, time, *report});
            slot->shown = mirror->version;
        }
    }
}

void mirror_apply(struct mirror *mirror, const struct command *command) {
    mirror->version++;
    struct mirror_slot *slot = mirror_find(mirror, command_handle(command));
    if (command->op == COMMAND_CREATE) {
        put_body(mirror, &command->create);
    } else if (command_traits(command->op)->subject == SUBJECT_RECORD) {
        struct error ignored;
        bool applied = record_store_apply(&mirror->records, command, (struct key_sink){0}, &ignored);
        if (record_kind_changes_map(command_traits(command->op)->record_kind))
            mirror->map_version += applied;
        else
            mirror->joints_version = mirror->version;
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

void mirror_assign(struct mirror *mirror, const struct mirror *source) {
    mirror->version++;
    mirror->step = source->step;
    mirror->event_count = source->event_count;
    memcpy(mirror->events, source->events, sizeof mirror->events);
    ARRAY_EACH (slot, &mirror->slots)
        if (slot->used && !mirror_find(source, slot->body.handle))
            drop_body(mirror, slot->body.handle);
    for (size_t index = 0; index < source->slots.count; index++) {
        const struct mirror_slot *original = &source->slots.items[index];
        if (!original->used)
            continue;
        struct mirror_slot *slot = put_body(mirror, &original->body);
        put_extras(slot, original->extras.items, original->extras.count);
        if (slot->shown_poses.count || original->shown_poses.count)
            slot->shown = mirror->version;
        slot->shown_poses.count = 0;
        for (size_t i = 0; i < original->shown_poses.count; i++)
            array_push(&slot->shown_poses, original->shown_poses.items[i]);
    }
    mirror->shards.count = 0;
    for (size_t i = 0; i < source->shards.count; i++)
        array_push(&mirror->shards, source->shards.items[i]);
    if (joint_set_count(&mirror->records.joints) + joint_set_count(&source->records.joints) > 0)
        mirror->joints_version = mirror->version;
    if (record_stores_equal(&mirror->records, &source->records)) {
        joint_set_free(&mirror->records.joints);
        if (!joint_set_copy(&mirror->records.joints, &source->records.joints))
            out_of_memory();
        return;
    }
    record_store_close(&mirror->records);
    if (!record_store_copy(&mirror->records, &source->records))
        out_of_memory();
    mirror->map_version++;
}
