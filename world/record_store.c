#include "world/record_type.h"

#include <string.h>

const struct record_type *record_type(enum record_kind kind) {
    static const struct record_type *(*const types[])(void) = {
        [RECORD_REMOVAL] = removal_type, [RECORD_JOINT] = joint_type};
    _Static_assert(COUNT_OF(types) == RECORD_KIND_COUNT, "every kind of record has a type");
    return types[kind]();
}

bool record_store_open(struct record_store *store, const struct map *map) {
    *store = (struct record_store){map, map_removals_create(map)};
    return store->removals;
}

bool record_store_copy(struct record_store *copy, const struct record_store *store) {
    *copy = (struct record_store){store->map, map_removals_copy(store->removals)};
    return copy->removals && joint_set_copy(&copy->joints, &store->joints);
}

void record_store_close(struct record_store *store) {
    map_removals_destroy(store->removals);
    joint_set_free(&store->joints);
    *store = (struct record_store){0};
}

void record_store_clear(struct record_store *store) {
    map_removals_clear(store->removals);
    joint_set_free(&store->joints);
}

void record_store_rebind(struct record_store *store, const struct map *map) {
    store->map = map;
    map_removals_rebind(store->removals, map);
}

bool record_stores_equal(const struct record_store *a, const struct record_store *b) {
    return map_removals_equal(a->removals, b->removals);
}

static const struct record_type *type_of(const struct command *command) {
    return record_type(command_traits(command->op)->record_kind);
}

bool record_command_is_permitted(const struct command *command, uint32_t identity, struct error *error) {
    return type_of(command)->is_permitted(command, identity, error);
}

bool record_command_adds(const struct command *command) {
    return type_of(command)->adds(command);
}

bool record_command_is_slow(const struct record_store *store, const struct command *command) {
    return type_of(command)->is_slow(store, command);
}

size_t record_store_memory(const struct record_store *store) {
    size_t bytes = 0;
    EACH_KIND (kind)
        bytes += record_type(kind)->memory(store);
    return bytes;
}

bool record_store_apply(struct record_store *store, const struct command *command, struct key_sink changed,
                        struct error *error) {
    return type_of(command)->apply(store, command, changed, error);
}

void record_store_list(const struct record_store *store, struct key_sink keys) {
    EACH_KIND (kind)
        record_type(kind)->list(store, keys);
}

void record_store_restate(const struct record_store *store, struct command_sink commands) {
    EACH_KIND (kind)
        if (record_kind_changes_map(kind))
            record_type(kind)->restate_all(store, commands);
}

bool record_store_next_release(const struct record_store *store, uint32_t identity, struct command *command) {
    EACH_KIND (kind)
        if (record_type(kind)->next_release(store, identity, command))
            return true;
    return false;
}

bool record_kind_changes_map(enum record_kind kind) {
    return record_type(kind)->restate;
}

static bool take_records(struct record_store *store, const struct frame *frame, bool all) {
    bool whole = true;
    EACH_KIND (kind) {
        struct any_list records = frame_records(frame, kind);
        for (size_t i = 0; i < records.count && (all || record_kind_changes_map(kind)); i++)
            whole &= record_type(kind)->put(store, record_at(records, kind, i));
    }
    return whole;
}

bool record_store_take_frame(struct record_store *store, const struct frame *frame) {
    return take_records(store, frame, true);
}

bool record_store_take_map_changes(struct record_store *store, const struct frame *frame) {
    return take_records(store, frame, false);
}

bool frame_changes_map(const struct frame *frame) {
    EACH_KIND (kind)
        if (record_kind_changes_map(kind) && frame_records(frame, kind).count)
            return true;
    return false;
}

size_t record_batch_add(struct record_batch *batch, const struct record_store *store, struct record_key key) {
    const struct record_type *type = record_type(key.kind);
    size_t end = batch->lists[key.kind].count;
    void *record = type->get(store, key.id);
    if (!record || !array_try_reserve(&batch->lists[key.kind], end + type->size) ||
        !array_try_push(&batch->owned, record)) {
        free(record);
        return 0;
    }
    memcpy(batch->lists[key.kind].items + end, record, type->size);
    batch->lists[key.kind].count += type->size;
    return type->bytes(record);
}

void record_batch_attach(const struct record_batch *batch, struct frame *frame) {
    EACH_KIND (kind) {
        const struct record_type *type = record_type(kind);
        list_store((char *)frame + type->frame_list,
                   (struct any_list){batch->lists[kind].items, batch->lists[kind].count / type->size});
    }
}

void record_batch_free(struct record_batch *batch) {
    ARRAY_EACH (record, &batch->owned)
        free(*record);
    array_free(&batch->owned);
    EACH_KIND (kind)
        array_free(&batch->lists[kind]);
}
