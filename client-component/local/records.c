#include "client-component/local/records.h"

#include "client-component/local/local_map.h"
#include "client-component/mirror/outbox.h"
#include "common/system.h"
#include "world/record_cache.h"

struct pending_command {
    uint64_t mark;
    void *bytes; // As much of the command as the outbox keeps.
};

// What takes back the records that a script holds.
struct script_release {
    uint32_t script;
    struct command command;
};

typedef ARRAY(struct pending_command) pending_list;

// While more commands than this are unacknowledged, applying them again over each frame would cost their
// number squared. The local store then skips the frames, and is made anew at the next barrier.
enum { REPLAYED_LIMIT = 256 };

static struct record_cache told;
static pending_list pending; // Those that are not settled, oldest first.
static size_t acknowledged;  // Of those.
static ARRAY(struct script_release) releases;
static bool listed; // The daemon has told of every record since the greeting.

// What the last daemon told, kept until a barrier shows that the new one has told it all back.
static struct {
    bool kept;
    struct record_cache cache;
    struct record_cursor cursor;
} earlier;

// A store that is filled from `told` a part at each barrier, and then takes the local one's place.
#define REMAKE_SECONDS 0.02
static struct {
    struct record_store store;
    struct record_cursor cursor;
    bool begun;
} remake;

static struct command unpack(const struct pending_command *entry) {
    struct command command;
    memcpy(&command, entry->bytes, outbox_command_size(*(const enum command_op *)entry->bytes));
    return command;
}

static void drop_first(pending_list *list, size_t count) {
    for (size_t i = 0; i < count; i++)
        free(list->items[i].bytes);
    list->count -= count;
    if (count > 0)
        memmove(list->items, list->items + count, list->count * sizeof *list->items);
}

static void apply_locally(const struct command *command) {
    struct record_store *store = local_records();
    struct error error;
    if (store && !record_store_apply(store, command, (struct key_sink){0}, &error))
        local_map_give_up();
}

// Each command only sets or clears, so applying a run of them twice is the same as once.
static void apply_unacknowledged(void) {
    for (size_t i = acknowledged; i < pending.count; i++) {
        struct command command = unpack(&pending.items[i]);
        apply_locally(&command);
    }
}

static bool send_and_keep(struct command command) {
    struct error error;
    size_t size = outbox_command_size(command.op);
    void *bytes = command_check(&command, &error) && array_try_reserve(&pending, pending.count + 1)
                      ? malloc(size)
                      : NULL;
    if (!bytes)
        return false;
    outbox_add(NULL, &command);
    pending.items[pending.count++] = (struct pending_command){outbox_mark(), memcpy(bytes, &command, size)};
    return true;
}

bool records_submit(struct command command) {
    if (!send_and_keep(command))
        return false;
    apply_locally(&command);
    return true;
}

size_t records_waiting(void) {
    return pending.count;
}

bool records_release_with(uint32_t script, struct command command) {
    ARRAY_EACH (release, &releases)
        if (release->script == script && release->command.op == command.op)
            return true;
    return array_try_push(&releases, (struct script_release){script, command});
}

void records_script_unloading(uint32_t script) {
    for (size_t i = releases.count; i-- > 0;) {
        if (releases.items[i].script == script) {
            records_submit(releases.items[i].command);
            array_swap_remove(&releases, i);
        }
    }
}

bool records_restate(struct command_sink commands) {
    return record_cache_restate_next(&earlier.cache, &earlier.cursor, mirror_identity(), commands);
}

static void forget_earlier(void) {
    record_cache_free(&earlier.cache);
    memset(&earlier, 0, sizeof earlier);
}

static void begin_rebuild(void) {
    // After a rebuild that was cut short, `told` has only a part.
    if (earlier.kept)
        record_cache_free(&told);
    else
        earlier.cache = told;
    told = (struct record_cache){0};
    earlier.kept = true;
    earlier.cursor = (struct record_cursor){0};
    acknowledged = 0;
    // These follow the bodies, so that they wake what lies on a building that they remove.
    ARRAY_EACH (entry, &pending) {
        struct command command = unpack(entry);
        outbox_reserve(1, sizeof command);
        outbox_add(NULL, &command);
        entry->mark = outbox_mark();
    }
}

static void end_remake(void) {
    record_store_close(&remake.store);
    memset(&remake, 0, sizeof remake);
}

// Whether the store is now made, or given up for want of memory.
static bool continue_remake(struct record_store *store) {
    bool whole = remake.begun || (remake.begun = record_store_open(&remake.store, store->map));
    double deadline = system_now() + REMAKE_SECONDS;
    while (whole && record_cache_fill_next(&told, &remake.cursor, &remake.store, &whole))
        if (whole && system_now() > deadline)
            return false;
    struct record_store old = *store;
    if (whole) {
        *store = remake.store;
        remake.store = old;
        apply_unacknowledged();
    } else {
        local_map_give_up();
    }
    end_remake();
    return true;
}

void records_connected(const struct welcome *welcome, bool other_map) {
    end_remake();
    if (!welcome->resumed)
        begin_rebuild();
    record_cache_expect_listing(&told);
    listed = false;
    local_map_set_trust(other_map || local_map_trust() == TRUST_NONE ? TRUST_NONE : TRUST_LAST_KNOWN);
}

void records_frame(const struct frame *frame) {
    while (acknowledged < pending.count && outbox_is_acknowledged(pending.items[acknowledged].mark))
        acknowledged++;
    listed |= frame->listed;
    if (!record_cache_take_frame(&told, frame) ||
        (remake.begun && !record_store_take_map_changes(&remake.store, frame)))
        local_map_give_up();
    struct record_store *store = local_map_trust() == TRUST_CURRENT ? local_records() : NULL;
    bool has_records = store && frame_changes_map(frame);
    // A command that the daemon refused is still in the store.
    if ((store && frame->refusals.count > 0 && pending.count > 0) ||
        (has_records && pending.count - acknowledged > REPLAYED_LIMIT))
        local_map_set_trust(TRUST_LAST_KNOWN);
    else if (has_records && !record_store_take_map_changes(store, frame))
        local_map_give_up();
    else if (has_records)
        apply_unacknowledged();
}

bool records_await_barrier(void) {
    return pending.count > 0 || (listed && local_map_trust() != TRUST_CURRENT);
}

void records_settle(uint64_t mark) {
    size_t settled = 0;
    while (settled < pending.count && pending.items[settled].mark <= mark)
        settled++;
    drop_first(&pending, settled);
    acknowledged = acknowledged > settled ? acknowledged - settled : 0;
    forget_earlier();
    if (listed && local_map_trust() != TRUST_CURRENT &&
        (!local_records() || continue_remake(local_records())))
        local_map_set_trust(TRUST_CURRENT);
}

void records_stop(void) {
    record_cache_free(&told);
    end_remake();
    forget_earlier();
    drop_first(&pending, pending.count);
    acknowledged = 0;
    listed = false;
    array_free(&pending);
    array_free(&releases);
}
