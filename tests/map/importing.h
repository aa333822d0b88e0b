// Runs imports for tests, and keeps what they say.
#pragma once

#include "map/import/import.h"

struct outcome {
    struct map *map; // NULL after a failure.
    struct error error;
    struct import_counts counts;
    char *notes[IMPORT_NOTE_KINDS]; // Lines of "where: text".
};

// The outcome is good until the next call. `paths` ends in NULL.
const struct outcome *import_inputs(struct import_options options, const struct import_input *inputs,
                                    size_t count);
const struct outcome *import_paths(struct import_options options, const char *const *paths);

#define IMPORT(...) import_paths((struct import_options){0}, (const char *const[]){__VA_ARGS__, NULL})

// The placement whose origin is there. Fails the test unless there is exactly one.
struct map_placement placement_at_spot(const struct map *map, vec3 origin);

// Imports a script called map.pwn, with the sample model of writer.h as 700. Fails the test if that fails.
const struct outcome *import_script(const void *text, size_t size);
const struct outcome *import_script_text(const char *text);
