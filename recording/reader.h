// Reads the file of recording/format.h.
#pragma once

#include "recording/format.h"

struct recording;

// Reads the start. NULL with the path and the cause.
struct recording *recording_open(const char *path, struct error *error);
void recording_close(struct recording *recording);

const struct recording_start *recording_start_of(const struct recording *recording);

enum recording_status {
    READING_ENTRY,
    READING_END,
    READING_CUT,     // The file stops before its end, as after a crash.
    READING_DAMAGED, // The error gives the path, the place and the cause.
};

struct recording_entry {
    enum entry_kind kind;
    const void *record; // Good until the next entry. Its commands are fit for an engine.
};

enum recording_status recording_next(struct recording *recording, struct recording_entry *entry,
                                     struct error *error);

// Where the next entry starts.
uint64_t recording_tell(const struct recording *recording);
void recording_seek(struct recording *recording, uint64_t offset);
