// Makes a map out of a game folder, databases, loose collision files and map scripts.
// For programs only: it stops the process when memory runs out.
#pragma once

#include "map/map.h"

// Loose models that get an id from nowhere else are numbered from here.
#define IMPORT_FIRST_FREE_ID 20001
#define IMPORT_MAX_FOLDER_DEPTH 16

enum import_note {
    IMPORT_PROGRESS, // What is being read.
    IMPORT_NUMBERED, // A loose model was given a free id.
    IMPORT_SKIPPED,  // Something was left out, as is normal.
    IMPORT_PROBLEM,  // Something was left out that its author meant to be there.
    IMPORT_NOTE_KINDS
};

struct import_options {
    // `where` is a file, perhaps with a line, or "". Both texts hold the user's bytes, unescaped.
    void (*note)(void *context, enum import_note kind, const char *where, const char *text);
    void *context;
    const char *models_folder; // For AddSimpleModel. NULL: beside the script, or in the nearest "models".
    const char *const *mission_ipl; // Archived placement files to take though not streamed; ends in NULL.
    bool keep_going;                // A damaged file is a problem to note, not a failure.
};

// Only a .col or a .dff takes an id or a place. Its records get ids in rising order from `id`.
struct import_input {
    const char *path;
    bool has_id, has_place;
    int32_t id;
    transform place;
};

struct import_counts {
    uint64_t files, definitions, collision_records;
    uint64_t script_objects, script_removals, removed_placements;
    uint64_t lod_placements;           // Left out.
    uint64_t collisionless_placements; // Left out too.
    uint64_t unread_placements;        // And these, of scripts: each is in a warning.
};

struct import *import_create(struct import_options options);
void import_destroy(struct import *import);

// Takes a file or a folder. The order of inputs matters only where two give the same model: the later
// wins, and any collision file wins over a database. After a failure, only destroy the import.
bool import_add(struct import *import, struct import_input input, struct error *error);

// Call it once. NULL, with the cause, on failure.
struct map *import_finish(struct import *import, struct error *error);

struct import_counts import_counts(const struct import *import);
