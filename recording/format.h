// The file of a recording: 8 bytes of magic, a 32-bit version, then entries. An entry is three 32-bit
// numbers (its kind in the top byte of its size, a check of that word, a check of the payload) and one record
// of protocol/records/inspect.def as MessagePack. Numbers are little-endian. Readers skip unknown kinds.
//
// After the start come the shards and the writes that rebuild the space, then BEGUN. Each step is its
// models, compounds, writes, ghosts and results, closed by STEP. A file with no END was cut short.
#pragma once

#include "protocol/codec.h"

#define RECORDING_MAGIC "a3d-rec\n"

enum { RECORDING_VERSION = 1, RECORDING_PREAMBLE_BYTES = 12, ENTRY_HEADER_BYTES = 12 };

// For `recording_start.physics_revision`. Add 1 whenever the engine's results change, as when the hashes of
// tests/sim/test_pinned.c are renewed; tests/debug/test_replay.py insists on that.
enum { PHYSICS_REVISION = 6 };

// Released kinds keep their numbers.
enum entry_kind {
    ENTRY_START = 1, // recording_start
    ENTRY_SHARDS,    // recorded_shards
    ENTRY_MODEL,     // custom_model
    ENTRY_WRITES,    // recorded_writes
    ENTRY_BEGUN,     // nothing
    ENTRY_GHOSTS,    // ghost_news
    ENTRY_RESULTS,   // recorded_results
    ENTRY_STEP,      // recorded_step
    ENTRY_END,       // nothing
    ENTRY_COMPOUND,  // compound_spec
};

struct entry_header {
    enum entry_kind kind;
    uint32_t size, check;
};

// NULL for a kind of a later release.
const struct schema *entry_schema(enum entry_kind kind);

void recording_put_preamble(byte_buffer *out);

// The record must keep to the limits of the table.
void recording_put(byte_buffer *out, enum entry_kind kind, const void *record);

// False if the header fails its own check.
bool entry_header_read(const uint8_t bytes[ENTRY_HEADER_BYTES], struct entry_header *header);
uint32_t entry_check(const void *payload, size_t size);

// What `recording_start.machine` says for this program.
const char *recording_machine(void);
