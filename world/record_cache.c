#include "world/record_cache.h"

#include "world/record_type.h"

void record_cache_expect_listing(struct record_cache *cache) {
    EACH_KIND (kind)
        for (size_t slot = 0; slot < cache->by_id[kind].slots.count; slot++)
            cache->unlisted[kind].items[slot] = true;
}

static void forget(struct record_cache *cache, enum record_kind kind, void *record) {
    if (record)
        handle_table_remove(&cache->by_id[kind], record_type(kind)->id(record));
    free(record);
}

static bool keep(struct record_cache *cache, enum record_kind kind, const void *record) {
    const struct record_type *type = record_type(kind);
    struct handle_table *table = &cache->by_id[kind];
    forget(cache, kind, handle_table_find(table, type->id(record)));
    if (type->is_gone(record))
        return true;
    void *copy = type->copy(record);
    uint32_t slot = copy && array_try_reserve(&cache->unlisted[kind], table->slots.count + 1)
                        ? handle_table_add(table, type->id(record), copy)
                        : NO_SLOT;
    if (slot == NO_SLOT) {
        free(copy);
        return false;
    }
    cache->unlisted[kind].items[slot] = false;
    return true;
}

bool record_cache_take_frame(struct record_cache *cache, const struct frame *frame) {
    bool whole = true;
    EACH_KIND (kind) {
        struct any_list records = frame_records(frame, kind);
        for (size_t i = 0; i < records.count && record_kind_changes_map(kind); i++)
            whole &= keep(cache, kind, record_at(records, kind, i));
        for (size_t slot = 0; frame->listed && slot < cache->by_id[kind].slots.count; slot++)
            if (cache->unlisted[kind].items[slot])
                forget(cache, kind, cache->by_id[kind].slots.items[slot]);
    }
    return whole;
}

// NULL at the end. The record is of the cursor's kind.
static const void *next_record(const struct record_cache *cache, struct record_cursor *cursor) {
    for (; cursor->kind < RECORD_KIND_COUNT; *cursor = (struct record_cursor){cursor->kind + 1}) {
        const struct handle_table *table = &cache->by_id[cursor->kind];
        while (cursor->slot < handle_table_slot_limit(table))
            if (table->slots.items[cursor->slot++])
                return table->slots.items[cursor->slot - 1];
    }
    return NULL;
}

bool record_cache_fill_next(const struct record_cache *cache, struct record_cursor *cursor,
                            struct record_store *store, bool *whole) {
    const void *record = next_record(cache, cursor);
    if (record)
        *whole &= record_type(cursor->kind)->put(store, record);
    return record;
}

bool record_cache_restate_next(const struct record_cache *cache, struct record_cursor *cursor,
                               uint32_t identity, struct command_sink commands) {
    const void *record = next_record(cache, cursor);
    if (record)
        record_type(cursor->kind)->restate(record, identity, commands);
    return record;
}

void record_cache_free(struct record_cache *cache) {
    EACH_KIND (kind) {
        ARRAY_EACH (record, &cache->by_id[kind].slots)
            free(*record);
        handle_table_free(&cache->by_id[kind]);
        array_free(&cache->unlisted[kind]);
    }
}
