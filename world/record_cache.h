// The records that frames have told of, kept as they came. That takes no map, and is enough to tell a new
// daemon one shard's part of them. All zeros is an empty cache. Nothing here aborts.
#pragma once

#include "world/handle_table.h"
#include "world/record_store.h"

struct record_cache {
    struct handle_table by_id[RECORD_KIND_COUNT];
    ARRAY(bool) unlisted[RECORD_KIND_COUNT]; // By slot: no frame has named it since the last greeting.
};

// Call it after a greeting. The frame that is `listed` then drops what no frame has named since.
void record_cache_expect_listing(struct record_cache *cache);

// False if memory ran out for some record.
bool record_cache_take_frame(struct record_cache *cache, const struct frame *frame);

// A place in a walk of the cache, which may miss what changes meanwhile. All zeros is the start.
struct record_cursor {
    enum record_kind kind;
    uint32_t slot;
};

// Puts the next record in a store, and clears `whole` if memory runs out. False at the end.
bool record_cache_fill_next(const struct record_cache *cache, struct record_cursor *cursor,
                            struct record_store *store, bool *whole);

// Gives the commands that make a shard's part of the next record, which may be none. False at the end.
bool record_cache_restate_next(const struct record_cache *cache, struct record_cursor *cursor,
                               uint32_t identity, struct command_sink commands);

void record_cache_free(struct record_cache *cache);
