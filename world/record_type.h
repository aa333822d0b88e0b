// What a kind of record supplies to record_store.c and record_cache.c. A record is a struct of the protocol.
#pragma once

#include "protocol/schema.h"
#include "world/record_store.h"

struct record_type {
    size_t size;
    size_t frame_list; // The offset of its LIST in `struct frame`.

    size_t (*bytes)(const void *record); // With its lists.

    // Of a record alone, which is all that a shard with no map has. Only a kind that changes the map has
    // these, and `restate_all`.
    uint64_t (*id)(const void *record);
    bool (*is_gone)(const void *record);
    void *(*copy)(const void *record); // One block for free(), or NULL.
    // The commands that make the part of it that `identity` holds.
    void (*restate)(const void *record, uint32_t identity, struct command_sink commands);

    // Of a store. See the functions of like names in record_store.h.
    void *(*get)(const struct record_store *store, uint64_t id); // One block for free(), or NULL.
    bool (*put)(struct record_store *store, const void *record);
    bool (*is_permitted)(const struct command *command, uint32_t identity, struct error *error);
    bool (*adds)(const struct command *command);
    bool (*is_slow)(const struct record_store *store, const struct command *command);
    size_t (*memory)(const struct record_store *store);
    bool (*apply)(struct record_store *store, const struct command *command, struct key_sink changed,
                  struct error *error);
    void (*list)(const struct record_store *store, struct key_sink keys);
    void (*restate_all)(const struct record_store *store, struct command_sink commands);
    bool (*next_release)(const struct record_store *store, uint32_t identity, struct command *command);
};

// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define EACH_KIND(kind) for (enum record_kind kind = 0; kind < RECORD_KIND_COUNT; kind++)

const struct record_type *record_type(enum record_kind kind);

// One for each kind.
const struct record_type *removal_type(void);
const struct record_type *joint_type(void);

static inline struct any_list frame_records(const struct frame *frame, enum record_kind kind) {
    return list_load((const char *)frame + record_type(kind)->frame_list);
}

static inline const void *record_at(struct any_list list, enum record_kind kind, size_t index) {
    return (const char *)list.items + index * record_type(kind)->size;
}
