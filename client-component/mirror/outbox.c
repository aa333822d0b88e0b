#include "client-component/mirror/outbox.h"

#include "common/table.h"

#include <string.h>

// A position counts the bytes logged since start-up, from 1, so an old one never names a new entry.
struct entry {
    uint64_t previous; // The same body's write before this one.
    uint64_t next;     // Scratch for outbox_replay(). Of a creation, the entry that keeps a withdrawn body.
    uint64_t size;     // Of the command, cut to the record that it uses, which follows.
};

struct sealed_batch {
    uint64_t number;
    uint64_t log_end;
    size_t size;
};

enum { LARGEST_ENTRY = sizeof(struct entry) + sizeof(struct command) };

static struct {
    bool open;
    byte_buffer log;
    uint64_t base;         // The position of the log's first byte.
    uint64_t acknowledged; // The entries before this are done with.
    uint64_t sealed;       // The entries before this are in batches.
    uint64_t last_change;  // The latest entry that changes a body which the daemon will have by then.
    size_t waiting;

    uint64_t last_batch;
    ARRAY(struct sealed_batch) batches;
    byte_buffer bytes;
    size_t first_batch, first_byte; // What lies before these is acknowledged.

    struct table destroying;
    ARRAY(struct command) commands;
} outbox = {.base = 1, .acknowledged = 1, .sealed = 1};

static struct entry *entry_at(uint64_t position) {
    return (struct entry *)(outbox.log.items + (position - outbox.base));
}

static uint64_t position_after(uint64_t position) {
    return position + sizeof(struct entry) + entry_at(position)->size;
}

static void copy_command(struct command *command, const struct entry *entry) {
    memcpy(command, entry + 1, (size_t)entry->size);
}

size_t outbox_command_size(enum command_op op) {
    size_t record = op == COMMAND_CREATE ? sizeof(struct target) : command_info(op)->record()->size;
    return (offsetof(struct command, create) + record + 7) & ~(size_t)7;
}

uint64_t outbox_mark(void) {
    return outbox.base + outbox.log.count;
}

uint64_t outbox_sealed_mark(void) {
    return outbox.sealed;
}

bool outbox_is_acknowledged(uint64_t mark) {
    return mark <= outbox.acknowledged;
}

void outbox_abandon(void) {
    outbox.open = false;
    outbox.base = outbox.acknowledged = outbox.sealed = outbox_mark();
    outbox.log.count = outbox.waiting = 0;
    array_free(&outbox.batches);
    array_free(&outbox.bytes);
    outbox.first_batch = outbox.first_byte = 0;
    table_clear(&outbox.destroying);
}

bool outbox_open(uint64_t next_batch) {
    outbox_abandon();
    outbox.last_batch = next_batch - 1;
    outbox.open = array_try_reserve(&outbox.log, (size_t)OUTBOX_LOG_BYTES);
    return outbox.open;
}

bool outbox_is_open(void) {
    return outbox.open;
}

bool outbox_is_crowded(void) {
    return outbox_mark() - outbox.acknowledged > outbox.log.capacity / 4;
}

void outbox_reserve(uint64_t commands, size_t size) {
    uint64_t bytes = commands * (sizeof(struct entry) + size);
    if (bytes >= SIZE_MAX / 4 ||
        !array_try_reserve(&outbox.log, outbox.log.count + (size_t)bytes + OUTBOX_LOG_BYTES / 2))
        outbox_abandon();
}

// Whether `later` leaves no trace of `earlier`, the write to the same body just before it.
static bool supersedes(const struct command *later, const struct command *earlier) {
    if (later->op != earlier->op)
        return false;
    switch (later->op) {
    case COMMAND_SET:
        // Freezing takes the velocity away for good.
        return later->set.property == earlier->set.property && later->set.property != PROPERTY_FROZEN;
    case COMMAND_SET_VECTOR:
        return later->set_vector.property == earlier->set_vector.property;
    case COMMAND_SET_EXTRA:
        return later->set_extra.extra.key == earlier->set_extra.extra.key;
    case COMMAND_SET_ROTATION:
    case COMMAND_POSE:
        return true;
    default:
        return false;
    }
}

// Gives its position; 0 if the log was full, and is abandoned.
static uint64_t append(const struct command *command, size_t size, uint64_t previous) {
    if (outbox.log.capacity - outbox.log.count < LARGEST_ENTRY) {
        outbox_abandon();
        return 0;
    }
    uint64_t position = outbox_mark();
    struct entry *entry = entry_at(position);
    *entry = (struct entry){.previous = previous, .size = size};
    memcpy(entry + 1, command, size);
    outbox.log.count += sizeof *entry + size;
    outbox.waiting++;
    if (command->op != COMMAND_CREATE && command->op != COMMAND_SET_EXTRA)
        outbox.last_change = position;
    return position;
}

bool outbox_add(struct mirror_body *body, const struct command *command) {
    if (!outbox.open)
        return false;
    size_t size = outbox_command_size(command->op);
    if (body && body->last_write >= outbox.sealed) {
        struct entry *last = entry_at(body->last_write);
        struct command earlier;
        copy_command(&earlier, last);
        if (supersedes(command, &earlier)) {
            memcpy(last + 1, command, size);
            return false;
        }
    }
    bool destroys_foreign = body && body->foreign && command->op == COMMAND_DESTROY;
    if (destroys_foreign && !table_try_set(&outbox.destroying, body->body.handle, 0)) {
        outbox_abandon();
        return false;
    }
    uint64_t position = append(command, size, body ? body->last_write : 0);
    if (body)
        *(command->op == COMMAND_CREATE ? &body->creation : &body->last_write) = position;
    return position != 0;
}

void outbox_withdraw(const struct mirror_body *body) {
    _Static_assert(offsetof(struct body, handle) == offsetof(struct target, handle), "a body names itself");
    if (body->creation < outbox.sealed || body->creation > outbox.last_change)
        return;
    const struct command destruction = {COMMAND_DESTROY, .create = body->body};
    uint64_t position = append(&destruction, sizeof destruction, 0);
    if (position)
        entry_at(body->creation)->next = position;
}

size_t outbox_waiting(void) {
    return outbox.waiting;
}

// False if the body went before the daemon heard of it, and is not needed.
static bool fill_in_creation(struct command *command, uint64_t withdrawn, uint64_t batch) {
    if (withdrawn) {
        copy_command(command, entry_at(withdrawn));
        command->op = COMMAND_CREATE;
        return true;
    }
    struct mirror_body *body = mirror_by_handle(command->create.handle);
    if (!body)
        return false;
    body->created_in = batch;
    command->create = body->body;
    return true;
}

// Appends the last `size` of the sealed bytes.
static bool append_bytes(byte_buffer *out, size_t size) {
    if (!array_try_reserve(out, out->count + size))
        return false;
    memcpy(out->items + out->count, outbox.bytes.items + outbox.bytes.count - size, size);
    out->count += size;
    return true;
}

static bool fill_commands(struct batch *batch) {
    const struct command *given = batch->commands.count > 0 ? batch->commands.items : NULL;
    size_t count = outbox.waiting < OUTBOX_BATCH_COMMANDS ? outbox.waiting : OUTBOX_BATCH_COMMANDS;
    count = given ? batch->commands.count : count;
    if (!array_try_reserve(&outbox.commands, count))
        return false;
    batch->commands.items = outbox.commands.items;
    batch->commands.count = 0;
    for (size_t i = 0; i < count; i++) {
        struct command *command = &outbox.commands.items[batch->commands.count];
        uint64_t withdrawn = 0;
        if (given) {
            *command = given[i];
        } else {
            copy_command(command, entry_at(outbox.sealed));
            withdrawn = entry_at(outbox.sealed)->next;
            outbox.sealed = position_after(outbox.sealed);
            outbox.waiting--;
        }
        if (command->op != COMMAND_CREATE || fill_in_creation(command, withdrawn, batch->number))
            batch->commands.count++;
    }
    batch->rebuilding = batch->rebuilding && (given || outbox.waiting > 0);
    return true;
}

static bool seal(struct batch *batch, byte_buffer *out) {
    batch->number = ++outbox.last_batch;
    if (!fill_commands(batch))
        return false;
    size_t start = outbox.bytes.count;
    if (!encode_notice(&outbox.bytes, METHOD_BATCH, batch))
        return false;
    struct sealed_batch sealed = {batch->number, outbox.sealed, outbox.bytes.count - start};
    return array_try_push(&outbox.batches, sealed) && append_bytes(out, sealed.size);
}

bool outbox_can_seal(void) {
    return outbox.open && outbox.bytes.count - outbox.first_byte < OUTBOX_SEALED_BYTES;
}

void outbox_seal(struct batch *batch, byte_buffer *out) {
    if (!seal(batch, out))
        outbox_abandon();
}

bool outbox_resend(uint64_t applied, byte_buffer *out) {
    size_t kept = outbox.batches.count - outbox.first_batch;
    if (!outbox.open || applied > outbox.last_batch || outbox.last_batch - applied > kept)
        return false;
    size_t size = 0;
    for (size_t i = 0; i < outbox.last_batch - applied; i++)
        size += outbox.batches.items[outbox.batches.count - 1 - i].size;
    return size == 0 || append_bytes(out, size);
}

uint64_t outbox_last_batch(void) {
    return outbox.last_batch;
}

// Closes the gap at the front once it is as large as the rest, so that each byte moves once on average.
static bool close_gap(void *items, size_t *count, size_t gap, size_t item_size) {
    if (gap == 0 || gap < *count - gap)
        return false;
    *count -= gap;
    memmove(items, (char *)items + gap * item_size, *count * item_size);
    return true;
}

static void forget_destructions(uint64_t from, uint64_t to) {
    for (uint64_t position = from; position < to && outbox.destroying.count > 0;
         position = position_after(position)) {
        struct command command;
        copy_command(&command, entry_at(position));
        if (command.op == COMMAND_DESTROY)
            table_remove(&outbox.destroying, command.destroy.handle);
    }
}

void outbox_acknowledge(uint64_t applied) {
    uint64_t before = outbox.acknowledged;
    while (outbox.first_batch < outbox.batches.count &&
           outbox.batches.items[outbox.first_batch].number <= applied) {
        const struct sealed_batch *batch = &outbox.batches.items[outbox.first_batch++];
        outbox.acknowledged = batch->log_end;
        outbox.first_byte += batch->size;
    }
    forget_destructions(before, outbox.acknowledged);
    if (close_gap(outbox.log.items, &outbox.log.count, (size_t)(outbox.acknowledged - outbox.base), 1))
        outbox.base = outbox.acknowledged;
    if (close_gap(outbox.bytes.items, &outbox.bytes.count, outbox.first_byte, 1))
        outbox.first_byte = 0;
    if (close_gap(outbox.batches.items, &outbox.batches.count, outbox.first_batch,
                  sizeof(struct sealed_batch)))
        outbox.first_batch = 0;
}

static void replay_command(struct mirror_body *body, const struct command *command, bool only_motion) {
    if (command->op == COMMAND_SET_EXTRA) {
        if (!only_motion)
            extras_apply(&body->extras, &command->set_extra);
        return;
    }
    struct body changed = body->body;
    if ((body_apply(&changed, command) & CHANGED_MOTION) || !only_motion)
        body->body = changed;
}

bool outbox_replay(struct mirror_body *body, bool only_motion) {
    // The writes are chained from the last, and must be applied from the first.
    uint64_t first = 0;
    for (uint64_t position = body->last_write; position >= outbox.acknowledged;
         position = entry_at(position)->previous) {
        entry_at(position)->next = first;
        first = position;
    }
    for (uint64_t position = first; position; position = entry_at(position)->next) {
        struct command command;
        copy_command(&command, entry_at(position));
        replay_command(body, &command, only_motion);
    }
    return first;
}

bool outbox_is_destroying(uint64_t handle) {
    return table_get(&outbox.destroying, handle) != TABLE_ABSENT;
}

void outbox_stop(void) {
    outbox_abandon();
    array_free(&outbox.log);
    array_free(&outbox.commands);
    table_free(&outbox.destroying);
}
