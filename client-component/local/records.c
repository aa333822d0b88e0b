#include "client-component/local/records.h"

#include "client-component/local/local_map.h"
#include "client-component/mirror/outbox.h"
#include "client-component/omp/server.h"
#include "world/record_cache.h"

#include <string.h>

// A command is as large as a body, and these are many, so each keeps only the bytes that its op uses.
union record_command {
    struct building_change building;
};

struct pending_command {
    uint64_t mark;
    enum command_op op;
    union record_command record;
};

typedef ARRAY(struct pending_command) pending_list;

static struct record_cache told;
static pending_list pending; // Oldest first.

static struct command unpack(const struct pending_command *entry) {
    struct command command;
    command.op = entry->op;
    memcpy(&command.create, &entry->record, sizeof entry->record);
    return command;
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
    if (!array_try_reserve(&pending, pending.count + 1) || !mirror_send(command))
        return false;
    struct pending_command *entry = &pending.items[pending.count++];
    *entry = (struct pending_command){outbox_mark(), command.op};
    memcpy(&entry->record, &command.create, sizeof entry->record);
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

static void count_command(void *count, const struct command *command) {
    (void)command;
    ++*(size_t *)count;
}

static void send_again(void *kept, const struct command *command) {
    *(bool *)kept &= send_and_keep(*command);
}

static void rebuild(void) {
    pending_list later = pending;
    pending = (pending_list){0};
    size_t commands = later.count;
    record_cache_restate(&told, mirror_identity(), (struct command_sink){count_command, &commands});
    // The outbox counts its room in writes of an extra.
    bool kept = outbox_reserve(commands * (sizeof(union record_command) / sizeof(struct extra_write) + 1));
    record_cache_restate(&told, mirror_identity(), (struct command_sink){send_again, &kept});
    ARRAY_EACH (entry, &later)
        kept &= send_and_keep(unpack(entry));
    array_free(&later);
    record_cache_free(&told);
    if (!kept)
        server_log(SERVER_LOG_ERROR, "some building removals could not be given to the new daemon");
}

void records_connected(const struct welcome *welcome) {
    if (!welcome->resumed)
        rebuild();
    record_cache_expect_listing(&told);
    remake_local_records();
}

static void drop_acknowledged(void) {
    size_t done = 0;
    while (done < pending.count && outbox_is_acknowledged(pending.items[done].mark))
        done++;
    if (done) {
        pending.count -= done;
        memmove(pending.items, pending.items + done, pending.count * sizeof *pending.items);
    }
}

void records_frame(const struct frame *frame) {
    drop_acknowledged();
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
    array_free(&pending);
}
