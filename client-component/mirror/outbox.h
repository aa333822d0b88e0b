// The writes that the daemon has not acknowledged. They wait in a log, are sealed into numbered batches,
// and are kept in both forms: as commands to apply again over a stale state, and as bytes to send again
// after a cut.
//
// A creation is logged as a handle alone, and encoded from the mirror when it is sealed. Until then, writes
// to that body need no entry, except those to its extras. If it goes first, see outbox_withdraw().
#pragma once

#include "client-component/mirror/mirror.h"
#include "protocol/codec.h"

enum {
    // Under the protocol's limit, so that the daemon starts early on a long run.
    OUTBOX_BATCH_COMMANDS = 1024,
    OUTBOX_LOG_BYTES = 16 << 20,    // Room for over 200,000 writes.
    OUTBOX_SEALED_BYTES = 16 << 20, // Past this, writes wait in the log.
};

// Marks the writes so far. It is acknowledged once the mirror has taken a frame that includes them all, or
// once they were dropped for a rebuild.
uint64_t outbox_mark(void);
uint64_t outbox_sealed_mark(void); // Of those that are in batches.
bool outbox_is_acknowledged(uint64_t mark);

// Forgets everything, and logs from now on. False when memory runs out.
bool outbox_open(uint64_t next_batch);

// Forgets everything, and logs nothing until it is opened again, so only a rebuild can follow.
void outbox_abandon(void);
bool outbox_is_open(void);

// Whether it is time to wait for the daemon, well before the log is full.
bool outbox_is_crowded(void);

// How much of a `struct command` with that op is kept. The whole is as large as a body.
size_t outbox_command_size(enum command_op op);

// Makes room for a rebuild's commands, of at most `size` each. Abandons the outbox if memory runs out.
void outbox_reserve(uint64_t commands, size_t size);

// Logs a checked command, or abandons the outbox if it is full. `body` is NULL if the command is about none,
// and COMMAND_CREATE needs only its handle filled in. False if it made no entry of its own: a write takes the
// place of the one just before it, if that is not sealed and would leave no trace.
bool outbox_add(struct mirror_body *body, const struct command *command);

// For a body that goes before its creation is sealed. As a rule the daemon need never hear of it. But if
// other bodies changed meanwhile, it may have taken the place of one, and leaving it out would show a gap
// that no script made. Then both its creation and its end are sent.
void outbox_withdraw(const struct mirror_body *body);

// Commands that are not sealed yet.
size_t outbox_waiting(void);

// False while too much is unacknowledged.
bool outbox_can_seal(void);

// Seals the first of those into `batch`, whose other fields the caller has filled in, and appends its bytes
// to `out`. `rebuilding` is cleared if none is left. Abandons the outbox if memory runs out. A batch that
// comes with commands takes those, ahead of the log.
void outbox_seal(struct batch *batch, byte_buffer *out);

// Appends the sealed batches after `applied`. False if some of them are not here.
bool outbox_resend(uint64_t applied, byte_buffer *out);

// The number of the last batch that was sealed.
uint64_t outbox_last_batch(void);

void outbox_acknowledge(uint64_t applied);

// Applies the body's unacknowledged writes again: all of them, or only those that a motion undoes.
// Gives whether there were any.
bool outbox_replay(struct mirror_body *body, bool only_motion);

// Whether this shard destroyed that foreign body, and the daemon may not know yet.
bool outbox_is_destroying(uint64_t handle);

void outbox_stop(void);
