#include "client-component/local/records.h"

#include "client-component/local/local_map.h"
#include "client-component/mirror/outbox.h"
#include "client-component/omp/server.h"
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

static struct record_cache told;
static pending_list pending; // Oldest first.
static ARRAY(struct script_release) releases;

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
static void apply_pending(void) {
    ARRAY_EACH (entry, &pending) {
        struct command command = unpack(entry);
        apply_locally(&command);
    }
}

static void remake_local_records(void) {
    struct record_store *store = local_records();
    if (!store)
        return;
    record_store_clear(store);
    if (!record_cache_fill(&told, store))
        local_map_give_up();
    apply_pending();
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

static void send_again(void *kept, const struct command *command) {
    outbox_reserve(1, sizeof *command);
    *(bool *)kept &= send_and_keep(*command);
}

static void rebuild(void) {
    pending_list later = pending;
    pending = (pending_list){0};
    bool kept = true;
    record_cache_restate(&told, mirror_identity(), (struct command_sink){send_again, &kept});
    ARRAY_EACH (entry, &later) {
        struct command command = unpack(entry);
        send_again(&kept, &command);
    }
    drop_first(&later, later.count);
    array_free(&later);
    record_cache_free(&told);
    if (!kept)
        server_log(SERVER_LOG_ERROR, "some of this server's changes could not be given to the new daemon");
}

void records_connected(const struct welcome *welcome) {
    if (!welcome->resumed)
        rebuild();
    record_cache_expect_listing(&told);
    remake_local_records();
}

void records_frame(const struct frame *frame) {
    size_t done = 0;
    while (done < pending.count && outbox_is_acknowledged(pending.items[done].mark))
        done++;
    drop_first(&pending, done);
    bool has_records = frame_has_records(frame);
    struct record_store *store = has_records ? local_records() : NULL;
    if (!record_cache_take_frame(&told, frame) || (store && !record_store_take_frame(store, frame)))
        local_map_give_up();
    // A command that the daemon refused is still in the local map.
    if (frame->listed || frame->refusals.count)
        remake_local_records();
    else if (has_records)
        apply_pending();
}

void records_stop(void) {
    record_cache_free(&told);
    drop_first(&pending, pending.count);
    array_free(&pending);
    array_free(&releases);
}
