// What a space holds that is not a body, as records: building removals and joints. Commands change records,
// and frames carry the changed ones whole. The daemon and a3dctl replicate every kind through this file. The
// component keeps those that change the map in a store and in record_cache.h, and joints in its mirror.
// record_type.h says what a new kind must supply. Nothing here aborts.
#pragma once

#include "common/array.h"
#include "common/error.h"
#include "map/lookup/removals.h"
#include "world/joint_set.h"

struct record_key {
    enum record_kind kind;
    uint64_t id;
};

// Both are told from inside a store, and must leave it alone.
struct key_sink {
    void (*take)(void *context, struct record_key key);
    void *context;
};

struct command_sink {
    void (*take)(void *context, const struct command *command);
    void *context;
};

// The records of one space, each kind in the form that its users need.
struct record_store {
    const struct map *map; // Outlives the store.
    struct map_removals *removals;
    struct joint_set joints;
};

// Each is false when memory runs out.
bool record_store_open(struct record_store *store, const struct map *map);
bool record_store_copy(struct record_store *copy, const struct record_store *store);
void record_store_close(struct record_store *store);
void record_store_clear(struct record_store *store);
// Moves it to another copy of the same map.
void record_store_rebind(struct record_store *store, const struct map *map);
// Whether they change the map in the same way.
bool record_stores_equal(const struct record_store *a, const struct record_store *b);

// Whether a shard of that identity may give a command whose subject is a record.
bool record_command_is_permitted(const struct command *command, uint32_t identity, struct error *error);

// Whether such a command can make a store larger; and whether it may take more than a millisecond or so.
bool record_command_adds(const struct command *command);
bool record_command_is_slow(const struct record_store *store, const struct command *command);

// About how many bytes it holds. Takes constant time.
size_t record_store_memory(const struct record_store *store);

// Applies such a command, which is checked, and tells `changed` of each key at least once, if it has a
// `take`. False, with nothing changed, at a limit.
bool record_store_apply(struct record_store *store, const struct command *command, struct key_sink changed,
                        struct error *error);

// Tells of each key at least once.
void record_store_list(const struct record_store *store, struct key_sink keys);

// Gives commands that make its changes to the map in an empty store.
void record_store_restate(const struct record_store *store, struct command_sink commands);

// Makes a command that takes away some of what a shard holds. False once it holds nothing.
bool record_store_next_release(const struct record_store *store, uint32_t identity, struct command *command);

// Puts the records of a frame in place of those with their keys: all, or those that change the map. False
// when memory runs out.
bool record_store_take_frame(struct record_store *store, const struct frame *frame);
bool record_store_take_map_changes(struct record_store *store, const struct frame *frame);

bool frame_changes_map(const struct frame *frame);
bool record_kind_changes_map(enum record_kind kind);

// The records of a frame that is being put together. All zeros is none.
struct record_batch {
    ARRAY(char) lists[RECORD_KIND_COUNT];
    ARRAY(void *) owned;
};

// Adds a record as it is now, or as gone. Returns about how many bytes that adds to the frame, or 0 when
// memory runs out.
size_t record_batch_add(struct record_batch *batch, const struct record_store *store, struct record_key key);

// Points the frame's lists at the batch.
void record_batch_attach(const struct record_batch *batch, struct frame *frame);
void record_batch_free(struct record_batch *batch);
